//! Draws a `Screen`, with a layout that fits the size of the terminal.

mod board;
mod card;
mod contents;
mod panes;

use plotwright_core::text::printable;
use ratatui::buffer::Buffer;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect, Size};
use ratatui::style::{Color, Stylize};
use ratatui::text::Line;
use ratatui::widgets::{Paragraph, Widget};

use self::board::{FAINT, Scale};
use self::card::{Card, CardLayout};
pub use self::contents::{KeyHint, Reasons, Screen, SeatDisplay};

const GAP: u16 = 1;
/// The minimum width for placing the text panes beside the boards.
const PANE_WIDTH: u16 = 38;
/// The layouts to try, in order of preference.
const LAYOUTS: [CardLayout; 4] = [
    CardLayout { scale: Scale::Large, readouts_beside: true },
    CardLayout { scale: Scale::Large, readouts_beside: false },
    CardLayout { scale: Scale::Small, readouts_beside: true },
    CardLayout { scale: Scale::Small, readouts_beside: false },
];

pub fn draw(screen: &Screen, has_colour: bool, buffer: &mut Buffer) {
    let [header, body, footer] = Layout::vertical([Length(1), Fill(1), Length(1)]).areas(buffer.area);
    let [title, status] = Layout::horizontal([Fill(1), Length(screen.status.len() as u16 + 1)]).areas(header);
    Line::from(printable(&screen.title).bold()).render(title, buffer);
    Line::from(screen.status.as_str()).right_aligned().render(status, buffer);
    key_line(&screen.keys, footer.width).render(footer, buffer);

    let rest = draw_seats(screen, has_colour, body, buffer);
    match &screen.reasons {
        Some(reasons) => {
            let halves = if rest.width >= 2 * PANE_WIDTH && rest.height < 24 {
                Layout::horizontal([Fill(1), Fill(1)]).spacing(2)
            } else {
                Layout::vertical([Fill(3), Fill(2)])
            };
            let [first, second] = halves.areas(rest);
            panes::draw_reasons(reasons, first, buffer);
            panes::draw_log(&screen.log, second, buffer);
        }
        None => panes::draw_log(&screen.log, rest, buffer),
    }
    if !has_colour {
        for cell in &mut buffer.content {
            cell.set_fg(Color::Reset).set_bg(Color::Reset);
        }
    }
}

/// Draws the boards as large as possible while leaving room for the text panes. Returns the area left for those.
fn draw_seats(screen: &Screen, has_colour: bool, body: Rect, buffer: &mut Buffer) -> Rect {
    let pane_height = if screen.reasons.is_some() { 9 } else { 6 };
    for (least_height, layout) in [pane_height, 1].into_iter().flat_map(|height| LAYOUTS.map(|layout| (height, layout)))
    {
        let cards: Vec<Card> = screen.seats.iter().map(|seat| Card::new(seat, layout, has_colour)).collect();
        let largest = |side: fn(Size) -> u16| cards.iter().map(|card| side(card.size())).max().unwrap_or(0);
        let size = Size::new(largest(|size| size.width) + GAP, largest(|size| size.height));
        // Seats that share a board belong in one row with it.
        let row = Size::new(cards.iter().map(|card| card.size().width + GAP).sum(), size.height);
        if screen.seats.iter().any(|seat| seat.panel.grid.0.is_empty())
            && let Some((_, rest)) = arrange(1, row, body, least_height)
        {
            let widths: Vec<_> = cards.iter().map(|card| Length(card.size().width)).collect();
            let places = Layout::horizontal(widths).spacing(GAP).split(Rect { height: row.height, ..body });
            for (card, &place) in cards.into_iter().zip(places.iter()) {
                card.render(place, buffer);
            }
            return rest;
        }
        let Some((columns, rest)) = arrange(cards.len() as u16, size, body, least_height) else {
            continue;
        };
        for (card, index) in cards.into_iter().zip(0..) {
            let x = body.x + index % columns * size.width;
            let y = body.y + index / columns * size.height;
            card.render(Rect::new(x, y, size.width - GAP, size.height), buffer);
        }
        return rest;
    }
    let mut lines: Vec<Line> = screen.seats.iter().map(card::summary).collect();
    lines.push(Line::from("Enlarge the terminal to see the boards.".fg(FAINT)));
    let [seats, rest] = Layout::vertical([Length(lines.len() as u16), Fill(1)]).areas(body);
    Paragraph::new(lines).render(seats, buffer);
    rest
}

/// Fits `count` cards into a grid with as many columns as possible. Returns the number of columns, and the area left
/// for the text panes: below the cards or beside them, whichever is larger.
fn arrange(count: u16, card: Size, body: Rect, least_height: u16) -> Option<(u16, Rect)> {
    (1..=count).rev().find_map(|columns| {
        let spare_width = body.width.checked_sub(card.width.checked_mul(columns)? - GAP)?.saturating_sub(GAP);
        let spare_height = body.height.checked_sub(card.height.checked_mul(count.div_ceil(columns))?)?;
        let below = Rect { y: body.bottom() - spare_height, height: spare_height, ..body };
        let beside = Rect { x: body.right() - spare_width, width: spare_width, ..body };
        let usable = [(spare_height >= least_height).then_some(below), (spare_width >= PANE_WIDTH).then_some(beside)];
        let rest = usable.into_iter().flatten().max_by_key(|space| space.area())?;
        Some((columns, rest))
    })
}

/// The help line at the bottom of the screen, with as many key hints as fit in full.
fn key_line(hints: &[KeyHint], width: u16) -> Line<'static> {
    let mut line = Line::default();
    for &(keys, action) in hints {
        if line.width() + keys.chars().count() + 1 + action.len() > width.into() {
            break;
        }
        line.extend([keys.bold(), format!(" {action}  ").fg(FAINT)]);
    }
    line
}
