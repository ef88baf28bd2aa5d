//! Reads a `MODEL` that is a set of n-tuple tables: its `tuples`, `ranks`, `stages` and `downgrade`.

use plotwright_core::{Error, Result, Rules, limits};
use plotwright_model::TableShape;

use crate::check::part::Part;

pub fn read(model: &Part<'_>, rules: &Rules) -> Result<TableShape> {
    let (Some(square), Some(given)) = (rules.properties().square, model.get("tuples")) else {
        let error = Error::script(format!("{} has no square of cells to take `tuples` from", rules.info().name));
        return Err(model.place_at(error.help("a network works in any game: give primitives as `inputs`"), "tuples"));
    };
    let tuples = given.items("`tuples`", limits::TUPLES, "[[0, 1, 2, 3], [4, 5, 6, 7]]")?;
    let tuples = tuples.iter().map(|tuple| read_tuple(tuple, square.side)).collect::<Result<_>>()?;
    let ranks =
        model.get("ranks").map_or(Ok(TableShape::USUAL_RANKS), |ranks| ranks.whole("`ranks`", 2..=limits::RANKS))?;
    Ok(TableShape { side: square.side, tuples, ranks, stages: read_stages(model)? })
}

fn read_stages(model: &Part<'_>) -> Result<Vec<u64>> {
    let mut stages = Vec::new();
    let Some(given) = model.get("stages") else { return Ok(stages) };
    if given.value.as_array_ref().is_ok_and(|items| items.is_empty()) {
        return Ok(stages);
    }
    for item in given.items("`stages`", limits::STAGES, "[16384, 16384 + 8192]")? {
        let start = item.whole("the start of a stage", 4..=u32::MAX as usize)? as u64;
        if stages.last().is_some_and(|&earlier| earlier >= start) {
            return Err(item.place(Error::script("each stage must start at a larger number than the one before it")));
        }
        stages.push(start);
    }
    Ok(stages)
}

/// The rank from which tiles are halved. `true` stands for the highest that the tables tell apart.
pub fn read_downgrade(model: &Part<'_>, shape: &TableShape) -> Result<Option<u8>> {
    let Some(given) = model.get("downgrade") else { return Ok(None) };
    match (given.value.as_bool(), given.value.as_int()) {
        (Ok(is_wanted), _) => Ok(is_wanted.then_some(shape.ranks as u8 - 1)),
        (_, Ok(tile @ 8..)) if tile.count_ones() == 1 => Ok(Some(tile.trailing_zeros() as u8)),
        _ => Err(given.place(Error::script("`downgrade` must be a tile from 8 up, such as 32768; or true or false"))),
    }
}

fn read_tuple(tuple: &Part<'_>, side: usize) -> Result<Vec<usize>> {
    let last = side * side - 1;
    let numbering = format!("cells count along the rows, from 0 at the top left to {last} at the bottom right");
    let mut cells = Vec::new();
    for item in tuple.items("a tuple", limits::TUPLES, "[0, 1, 2, 3]")? {
        if let Ok(cell) = item.value.as_int()
            && !(0..=last as i64).contains(&cell)
        {
            let error = Error::script(format!("cell {cell} is off the {side}×{side} board"));
            return Err(item.place(error.help(numbering)));
        }
        let cell = item.whole("a cell", 0..=last).map_err(|error| error.help(&numbering))?;
        if cells.contains(&cell) {
            return Err(item.place(Error::script(format!("cell {cell} is in this tuple twice"))));
        }
        cells.push(cell);
    }
    Ok(cells)
}
