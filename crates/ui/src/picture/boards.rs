//! Paints a panel's board: its scene if it has one, and otherwise its blocks, tiles or text.

use plotwright_core::scene::{Align, Area, Point, Rgb};
use plotwright_core::text::printable;
use plotwright_core::{Cell, Colour, GameInfo, Grid, Look, Panel};

use super::drawing::{Drawing, FAINT_INK, Figure, Paint, Text};
use super::{SeatNames, scenes};

const BLOCK: f32 = 0.4;
const SMALL_BLOCK: f32 = 0.24;
const TILE: f32 = 1.4;
const LETTER: f32 = 0.34;
const EMPTY: Rgb = Rgb::hex(0x2a3244);
/// The colours of the tiles from 2 on. Larger ones start again.
const TILE_COLOURS: [u32; 11] =
    [0xf4efd8, 0xf3e3b5, 0xf7c98b, 0xf6ab6f, 0xf58f6b, 0xf2736b, 0xee8ba6, 0xe58ed6, 0xc79af0, 0x9fa8f5, 0x7cc6f2];

pub fn paint(panel: &Panel, game: &GameInfo, names: &SeatNames) -> Drawing {
    if let Some(scene) = &panel.scene {
        return scenes::paint(scene, names);
    }
    let mut drawing = if panel.grid.has_tiles() {
        tiles(&panel.grid)
    } else if panel.grid.has_text() {
        text(&panel.grid)
    } else {
        well(panel, game)
    };
    drawing.cover(drawing.bounds().grown(0.2));
    drawing
}

fn cells(grid: &Grid, size: f32) -> impl Iterator<Item = (Area, Cell)> {
    grid.0.iter().enumerate().flat_map(move |(y, row)| {
        let area = move |x: usize| Area::around(Point { x: x as f32 * size, y: y as f32 * size }, size, size);
        row.iter().enumerate().map(move |(x, &cell)| (area(x), cell))
    })
}

fn well(panel: &Panel, game: &GameInfo) -> Drawing {
    let mut drawing = Drawing::default();
    if let Some(whole) = cells(&panel.grid, BLOCK).map(|(area, _)| area).reduce(Area::joined) {
        drawing.figure(Figure::Box(whole, 0.0), Paint::fill(Rgb::BLACK));
    }
    blocks(&mut drawing, &panel.grid, BLOCK);
    let well = drawing.bounds();
    let mut corner = well.top_left().moved(well.width + 0.2, 0.0);
    for tray in panel.readouts.iter().filter(|readout| readout.look == Look::Shapes) {
        drawing.text(Text::new(&*tray.label, corner.moved(0.0, 0.15), 0.26, FAINT_INK).aligned(Align::Left));
        corner = corner.moved(0.0, 0.45);
        for letter in tray.value.chars() {
            let mut piece = Drawing::default();
            let shape = game.shapes.iter().find(|shape| shape.letter == letter);
            shape.into_iter().for_each(|shape| blocks(&mut piece, &shape.grid, SMALL_BLOCK));
            drawing.place(piece, corner);
            corner = corner.moved(0.0, 3.0 * SMALL_BLOCK);
        }
        drawing.cover(Area::between(corner, corner.moved(4.0 * SMALL_BLOCK, 0.0)));
    }
    drawing
}

fn blocks(drawing: &mut Drawing, grid: &Grid, size: f32) {
    for (area, cell) in cells(grid, size) {
        let square = Figure::Box(area.grown(-0.05 * size), 0.0);
        match cell {
            Cell::Block(_, colour) => drawing.figure(square, Paint::fill(shade(colour))),
            Cell::Outline(colour) => drawing.figure(square, Paint::stroke(shade(colour), 0.08 * size)),
            _ => {}
        }
    }
}

fn shade(colour: Colour) -> Rgb {
    Rgb::hex(match colour {
        Colour::Grey => 0x8b93a3,
        Colour::Cyan => 0x2fd0dd,
        Colour::Yellow => 0xf5d033,
        Colour::Purple => 0xb069e0,
        Colour::Orange => 0xf58f2b,
        Colour::Blue => 0x3f83f0,
        Colour::Green => 0x5fcf4a,
        Colour::Red => 0xf04a62,
    })
}

fn tiles(grid: &Grid) -> Drawing {
    let mut drawing = Drawing::default();
    for (area, cell) in cells(grid, TILE) {
        let square = Figure::Box(area.grown(-0.05), 0.1);
        let Cell::Tile(number @ 2..) = cell else {
            drawing.figure(square, Paint::fill(EMPTY));
            continue;
        };
        let colour = TILE_COLOURS[(number.ilog2() as usize - 1) % TILE_COLOURS.len()];
        drawing.figure(square, Paint::fill(Rgb::hex(colour)));
        drawing.text(Text::new(number.to_string(), area.centre, 0.42 * TILE, Rgb::BLACK).within(0.72 * TILE));
    }
    drawing
}

fn text(grid: &Grid) -> Drawing {
    let mut drawing = Drawing::default();
    for (row, line) in grid.lines().iter().enumerate() {
        let at = Point { x: 0.0, y: row as f32 * 1.35 * LETTER };
        drawing.text(Text {
            is_monospaced: true,
            ..Text::new(printable(line), at, LETTER, Rgb::WHITE).aligned(Align::Left)
        });
    }
    drawing
}
