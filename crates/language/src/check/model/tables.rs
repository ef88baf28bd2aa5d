//! Reads a `MODEL` that is a set of n-tuple tables: its `tuples` and `ranks`.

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
    Ok(TableShape { side: square.side, tuples, ranks })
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
