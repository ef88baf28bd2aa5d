//! A grid as coloured text, at one of two sizes. Every cell can also be told apart without colour.

use plotwright_core::text::printable;
use plotwright_core::{Cell, Colour, Grid};
use ratatui::style::{Color, Style};
use ratatui::text::{Line, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scale {
    Large,
    /// Half-height: each line of text holds two rows of blocks, or one row of tiles.
    Small,
}

/// The grey of secondary text. All colours come from the 256-colour palette, which has wider support than true colour.
pub const FAINT: Color = Color::Indexed(243);
const TILE_COLOURS: [u8; 14] = [250, 230, 223, 215, 209, 203, 196, 229, 228, 227, 220, 214, 120, 117];

pub fn lines(grid: &Grid, scale: Scale, has_colour: bool) -> Vec<Line<'static>> {
    if grid.has_tiles() {
        return tiles(grid, scale, has_colour);
    }
    if grid.has_text() {
        return grid.lines().iter().map(|line| printable(line).into()).collect();
    }
    match scale {
        Scale::Large => grid.0.iter().map(|row| row.iter().map(|&cell| wide_cell(cell)).collect()).collect(),
        // Rows are paired from the bottom up, so that an unpaired row ends up at the top.
        Scale::Small => grid.0.rchunks(2).rev().map(|rows| stacked_rows(rows, has_colour)).collect(),
    }
}

fn shade(colour: Colour) -> Color {
    Color::Indexed(match colour {
        Colour::Cyan => 44,
        Colour::Yellow => 220,
        Colour::Purple => 134,
        Colour::Orange => 208,
        Colour::Blue => 33,
        Colour::Green => 76,
        Colour::Red => 197,
        Colour::Grey => 246,
    })
}

fn wide_cell(cell: Cell) -> Span<'static> {
    match cell {
        Cell::Block(_, Colour::Grey) => Span::styled("▓▓", shade(Colour::Grey)),
        Cell::Block(_, colour) => Span::styled("██", shade(colour)),
        Cell::Outline(colour) => Span::styled("[]", shade(colour)),
        Cell::Trail => Span::styled("··", FAINT),
        Cell::Empty | Cell::Tile(_) | Cell::Text(_) => Span::raw("  "),
    }
}

/// Draws one or two board rows as a single line of half-block characters.
fn stacked_rows(rows: &[Vec<Cell>], has_colour: bool) -> Line<'static> {
    let upper = |x: usize| if rows.len() == 2 { rows[0][x] } else { Cell::Empty };
    let lower = rows[rows.len() - 1].iter().enumerate();
    lower.map(|(x, &lower)| stacked_cells(upper(x), lower, has_colour)).collect()
}

fn stacked_cells(upper: Cell, lower: Cell, has_colour: bool) -> Span<'static> {
    let ink = |cell| match cell {
        Cell::Block(_, colour) => Some(shade(colour)),
        Cell::Outline(_) if has_colour => Some(Color::Indexed(239)),
        _ => None,
    };
    match (ink(upper), ink(lower)) {
        (Some(top), Some(bottom)) if has_colour => Span::styled("▀", Style::new().fg(top).bg(bottom)),
        (Some(_), Some(_)) => Span::raw("█"),
        (Some(top), None) => Span::styled("▀", top),
        (None, Some(bottom)) => Span::styled("▄", bottom),
        (None, None) => match (upper, lower) {
            (Cell::Outline(_), _) | (_, Cell::Outline(_)) => Span::raw("░"),
            (Cell::Trail, _) | (_, Cell::Trail) => Span::styled("·", FAINT),
            _ => Span::raw(" "),
        },
    }
}

fn tiles(grid: &Grid, scale: Scale, has_colour: bool) -> Vec<Line<'static>> {
    let digits = grid.0.iter().flatten().map(|cell| cell.text().len()).max().unwrap_or(1);
    let (width, height) = if scale == Scale::Large { (digits.max(5) + 2, 3) } else { (digits.max(4) + 1, 1) };
    let tile = |cell: Cell, is_middle: bool| {
        let style = match cell {
            Cell::Tile(value @ 1..) if has_colour => {
                let shade = TILE_COLOURS[(value.ilog2() as usize).min(TILE_COLOURS.len() - 1)];
                Style::new().fg(Color::Indexed(16)).bg(Color::Indexed(shade))
            }
            _ => Style::new().fg(FAINT),
        };
        Span::styled(format!("{:^width$}", if is_middle { cell.text() } else { String::new() }), style)
    };
    let line = |row: &[Cell], part: usize| row.iter().map(|&cell| tile(cell, part == height / 2)).collect();
    grid.0.iter().flat_map(|row| (0..height).map(move |part| line(row, part))).collect()
}
