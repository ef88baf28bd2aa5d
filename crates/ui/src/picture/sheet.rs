//! One moment of a game as a whole picture: the boards, and who plays on them.

use plotwright_core::scene::{Align, Area, Point, Rgb};
use plotwright_core::text::printable;
use plotwright_core::{GameInfo, Look, Panel};

use super::drawing::{Drawing, FAINT_INK, Figure, Paint, Text};
use super::{SeatNames, boards, shortened};

const BOARDS_IN_A_ROW: usize = 4;
const NAME_CHARS: usize = 30;
const LINE_HEIGHT: f32 = 0.46;
/// The most readouts that are shown under a board.
const READOUTS: usize = 2;

pub struct SeatOnSheet<'a> {
    pub name: &'a str,
    /// Empty while the seat is still playing.
    pub result: &'a str,
    pub panel: &'a Panel,
}

pub fn paint(seats: &[SeatOnSheet<'_>], game: &GameInfo, footer: &str) -> Drawing {
    let names = SeatNames::of(seats.iter().map(|seat| (seat.panel, seat.name)));
    let with_boards = Vec::from_iter(seats.iter().filter(|seat| !seat.panel.grid.0.is_empty()));
    let is_shared = with_boards.len() < seats.len();
    let mut sheet = Drawing::default();
    for row in with_boards.chunks(BOARDS_IN_A_ROW) {
        let mut corner = Point { x: 0.0, y: sheet.bounds().bottom_right().y };
        for &seat in row {
            let mut card = boards::paint(seat.panel, game, &names);
            if is_shared {
                seats.iter().for_each(|seat| add_legend(&mut card, seat));
            } else {
                add_legend(&mut card, seat);
                add_readouts(&mut card, seat.panel);
            }
            corner.x = sheet.place(card, corner).bottom_right().x;
        }
    }
    add_line(&mut sheet, footer, 0.24, FAINT_INK, 0.0);
    sheet.cover(sheet.bounds().grown(0.1));
    sheet
}

fn add_legend(card: &mut Drawing, seat: &SeatOnSheet<'_>) {
    let name = shortened(seat.name, NAME_CHARS);
    let line = if seat.result.is_empty() { name } else { format!("{name}: {}", seat.result) };
    let start = add_line(card, &line, 0.32, Rgb::WHITE, if seat.panel.seat_colour.is_some() { 0.42 } else { 0.0 });
    if let Some(own) = seat.panel.seat_colour {
        card.figure(Figure::Circle(start.moved(0.15, 0.0), 0.15), Paint::fill(own.colour).outlined(FAINT_INK, 0.02));
    }
}

fn add_readouts(card: &mut Drawing, panel: &Panel) {
    let written = panel.readouts.iter().filter(|readout| readout.look == Look::Text && readout.label != "seat");
    let parts = written.take(READOUTS).map(|readout| format!("{} {}", readout.label, printable(&readout.value)));
    add_line(card, &Vec::from_iter(parts).join(", "), 0.26, FAINT_INK, 0.0);
}

/// Writes a line under a drawing, and no wider than it. Returns where the line starts, before its indent.
fn add_line(drawing: &mut Drawing, line: &str, size: f32, colour: Rgb, indent: f32) -> Point {
    let bounds = drawing.bounds();
    let start = bounds.top_left().moved(0.2, bounds.height + LINE_HEIGHT / 2.0);
    let room = (bounds.width - 0.4 - indent).max(3.0);
    drawing.text(Text::new(line, start.moved(indent, 0.0), size, colour).aligned(Align::Left).within(room));
    drawing.cover(Area::around(start, 0.0, LINE_HEIGHT));
    start
}
