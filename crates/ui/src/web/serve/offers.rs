//! The moves that a person may choose from, in the format of `OfferedMove` in `workbench/data.js`.

use plotwright_core::scene::{Area, Spot};
use plotwright_core::{Cell, Grid, Move, Result, Rules, Turn};
use serde_json::{Value, json};

use crate::picture::PIXELS_PER_CELL;
use crate::web::board;

/// In a game with at most this many actions, each has a place of its own in the row of buttons.
const MOST_SLOTS: usize = 13;

pub fn slots(rules: &Rules) -> Option<usize> {
    rules.set.action_count().ok().filter(|&count| count <= MOST_SLOTS)
}

pub fn described(Turn { position, seat }: Turn<'_>, moves: &[Move], rules: &Rules) -> Result<Value> {
    let has_shapes = !rules.info().shapes.is_empty();
    let scene = position.scene(seat)?.unwrap_or_default();
    let described = |&mv: &Move| {
        let name = position.move_name(mv)?;
        let spot = |Spot { from, at }| json!({ "from": from.map(in_pixels), "at": in_pixels(at) });
        Ok(json!({
            "mv": mv,
            "action": position.action(mv).0,
            "caption": scene.button(mv).unwrap_or(&name),
            "name": name,
            "outline": if has_shapes { outline_in(&position.draw_plan(seat, mv)?.grid) } else { Vec::new() },
            "spots": scene.spots(mv).into_iter().map(spot).collect::<Value>(),
        }))
    };
    moves.iter().map(described).collect()
}

fn in_pixels(area: Area) -> Value {
    let [x, y, width, height] =
        [area.centre.x, area.centre.y, area.width, area.height].map(|cells| (cells * PIXELS_PER_CELL).round());
    json!({ "x": x, "y": y, "width": width, "height": height })
}

/// The column, row and letter of each cell that is an outline.
fn outline_in(grid: &Grid) -> Vec<Value> {
    let mut cells = Vec::new();
    for (y, row) in grid.0.iter().enumerate() {
        for (x, cell) in row.iter().enumerate() {
            if let Cell::Outline(colour) = cell {
                cells.push(json!([x, y, board::letter(*colour).to_ascii_uppercase()]));
            }
        }
    }
    cells
}
