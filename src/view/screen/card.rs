//! One seat on the screen: its name, its board and its facts.

use ratatui::buffer::Buffer;
use ratatui::layout::{Rect, Size};
use ratatui::style::{Color, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, Paragraph, Widget};

use super::board::{self, FAINT, Scale};
use super::scene::Seat;
use crate::text::printable;

/// Fixed, so that the layout holds still while the numbers grow.
const FACTS_WIDTH: u16 = 16;

#[derive(Clone, Copy, Debug)]
pub struct Design {
    pub scale: Scale,
    pub facts_beside: bool,
}

pub struct Card<'a> {
    seat: &'a Seat,
    board: Vec<Line<'static>>,
    facts_beside: bool,
}

impl<'a> Card<'a> {
    pub fn new(seat: &'a Seat, design: Design, has_colour: bool) -> Self {
        Self {
            seat,
            board: board::lines(&seat.panel.grid, design.scale, has_colour),
            facts_beside: design.facts_beside,
        }
    }

    pub fn size(&self) -> Size {
        let (frame, facts) = (self.frame(), self.seat.panel.facts.len() as u16);
        match self.facts_beside {
            true => Size::new(frame.width + 1 + FACTS_WIDTH, frame.height.max(facts + 1)),
            false => Size::new(frame.width.max(FACTS_WIDTH), frame.height + facts + 1),
        }
    }

    fn frame(&self) -> Size {
        let clamped = |cells: usize| cells.min(1_000) as u16 + 2;
        Size::new(clamped(self.board.first().map_or(0, Line::width)), clamped(self.board.len()))
    }
}

impl Widget for Card<'_> {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        let size = self.frame();
        let frame = Rect { width: size.width, height: size.height, ..area };
        let facts = match self.facts_beside {
            true => Rect::new(frame.right() + 1, area.y, FACTS_WIDTH, area.height),
            false => Rect::new(area.x, frame.bottom(), area.width, area.height.saturating_sub(size.height)),
        };
        let mut border = Block::bordered().border_style(if self.seat.is_broken { Color::Red } else { FAINT });
        if let Some(result) = self.seat.result {
            border = border.title_bottom(Line::from(format!(" {result} ").reset().reversed()).centered());
        }
        Paragraph::new(self.board).block(border).render(frame.intersection(area), buffer);

        let mut lines = vec![Line::from(printable(&self.seat.name).bold())];
        lines.extend(self.seat.panel.facts.iter().map(|(label, value)| fact(label, value)));
        Paragraph::new(lines).render(facts.intersection(area), buffer);
    }
}

/// The seat in one line, for a terminal too small for boards.
pub fn summary(seat: &Seat) -> Line<'static> {
    let mut line = Line::from(printable(&seat.name).bold());
    line.extend(seat.result.map(|result| Span::raw(format!(" ({result})"))));
    line.extend(seat.panel.facts.iter().map(|(label, value)| Span::raw(format!("  {label} {}", printable(value)))));
    line
}

fn fact(label: &str, value: &str) -> Line<'static> {
    let value = printable(value);
    let room = usize::from(FACTS_WIDTH).saturating_sub(value.chars().count() + 1).min(8);
    Line::from(vec![format!("{label:room$} ").fg(FAINT), value.into()])
}
