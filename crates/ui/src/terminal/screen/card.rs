//! One seat on the screen: its name, its board and its readouts.

use plotwright_core::Readout;
use plotwright_core::text::printable;
use ratatui::buffer::Buffer;
use ratatui::layout::{Rect, Size};
use ratatui::style::{Color, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, Paragraph, Widget};

use super::board;
use super::board::{FAINT, Scale};
use super::contents::SeatDisplay;

/// The width of the readouts is fixed, so that the layout does not shift as the numbers grow.
const READOUTS_WIDTH: u16 = 16;

#[derive(Clone, Copy, Debug)]
pub struct CardLayout {
    pub scale: Scale,
    pub readouts_beside: bool,
}

pub struct Card<'a> {
    seat: &'a SeatDisplay,
    board: Vec<Line<'static>>,
    readouts_beside: bool,
}

impl<'a> Card<'a> {
    pub fn new(seat: &'a SeatDisplay, layout: CardLayout, has_colour: bool) -> Self {
        let board = board::lines(&seat.panel.grid, layout.scale, has_colour);
        Self { seat, board, readouts_beside: layout.readouts_beside }
    }

    pub fn size(&self) -> Size {
        let frame = self.frame();
        let readouts = self.seat.panel.readouts.len() as u16;
        if self.readouts_beside {
            Size::new(frame.width + 1 + READOUTS_WIDTH, frame.height.max(readouts + 1))
        } else {
            Size::new(frame.width.max(READOUTS_WIDTH), frame.height + readouts + 1)
        }
    }

    /// The size of the board with its border. It is zero for a seat that shares another seat's board.
    fn frame(&self) -> Size {
        if self.board.is_empty() {
            return Size::ZERO;
        }
        let clamped = |cells: usize| cells.min(1_000) as u16 + 2;
        Size::new(clamped(self.board.iter().map(Line::width).max().unwrap_or(0)), clamped(self.board.len()))
    }
}

impl Widget for Card<'_> {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        let size = self.frame();
        let frame = Rect { width: size.width, height: size.height, ..area };
        let readouts = if self.readouts_beside {
            Rect::new(frame.right() + 1, area.y, READOUTS_WIDTH, area.height)
        } else {
            Rect::new(area.x, frame.bottom(), area.width, area.height.saturating_sub(size.height))
        };
        let mut border = Block::bordered().border_style(if self.seat.is_broken { Color::Red } else { FAINT });
        if let Some(result) = self.seat.result {
            border = border.title_bottom(Line::from(format!(" {result} ").reset().reversed()).centered());
        }
        let mut title = Line::from(printable(&self.seat.name).bold());
        if self.board.is_empty() {
            title.extend(self.seat.result.into_iter().flat_map(|result| [" ".into(), result.reversed()]));
        }
        Paragraph::new(self.board).block(border).render(frame.intersection(area), buffer);

        let mut lines = vec![title];
        lines.extend(self.seat.panel.readouts.iter().map(readout_line));
        Paragraph::new(lines).render(readouts.intersection(area), buffer);
    }
}

/// Summarises the seat in one line, for a terminal that is too small for boards.
pub fn summary(seat: &SeatDisplay) -> Line<'static> {
    let mut line = Line::from(printable(&seat.name).bold());
    line.extend(seat.result.map(|result| Span::raw(format!(" ({result})"))));
    for readout in &seat.panel.readouts {
        line.push_span(format!("  {} {}", readout.label, printable(&readout.value)));
    }
    line
}

fn readout_line(Readout { label, value, .. }: &Readout) -> Line<'static> {
    let value = printable(value);
    let room = usize::from(READOUTS_WIDTH).saturating_sub(value.chars().count() + 1).min(8);
    Line::from(vec![format!("{label:room$} ").fg(FAINT), value.into()])
}
