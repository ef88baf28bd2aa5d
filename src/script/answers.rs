//! Reads and checks what `plot`, `choose` and `attack` return.

use std::sync::Arc;

use rhai::{Dynamic, Map};

use super::bindings::{SharedBatch, Step, Turn};
use super::declarations::{Declarations, Slot, describe, number};
use crate::game::{Attack, Move};
use crate::{Error, Result};

/// The plot to change to, if any, and the weights to set for this decision.
type PlotAnswer = (Option<Option<usize>>, Vec<(Slot, f64)>);

pub fn plot(declarations: &Declarations, answer: Dynamic) -> Result<PlotAnswer> {
    let plot = |name: &Dynamic| match name.as_immutable_string_ref() {
        Ok(name) if name.is_empty() => Ok(Some(None)),
        Ok(name) => declarations.plot_index(&name).map(|plot| Some(Some(plot))),
        Err(_) if name.is_unit() => Ok(None),
        Err(_) => Err(Error::script(format!(
            "`plot` must return a plot's name, `()` or `#{{ plot, set }}`, and returned {}",
            describe(name)
        ))),
    };
    if !answer.is_map() {
        return Ok((plot(&answer)?, Vec::new()));
    }
    let [name, set] = fields(answer.cast(), ["plot", "set"])?;
    let change = |name: &str, value: &Dynamic| {
        let number = number(value).ok_or_else(|| {
            Error::script(format!("`{name}` must be set to a finite number, not {}", describe(value)))
        })?;
        Ok((declarations.slot(name)?, number))
    };
    let changes = match set.as_map_ref() {
        Ok(set) => set.iter().map(|(name, value)| change(name, value)).collect::<Result<_>>()?,
        Err(_) if set.is_unit() => Vec::new(),
        Err(_) => return Err(Error::script(format!("`set` must be a map of weights, not {}", describe(&set)))),
    };
    Ok((plot(&name)?, changes))
}

pub fn choice(moves: &Arc<SharedBatch>, answer: &Dynamic) -> Result<Option<Move>> {
    let legal = moves.steps.moves();
    if answer.is_unit() {
        return Ok(None);
    }
    if let Some(step) = answer.read_lock::<Step>() {
        let is_current = Arc::ptr_eq(&step.board.batch, moves);
        return if is_current {
            Ok(Some(legal[step.board.lane]))
        } else {
            Err(Error::script("`choose` returned a move that is not from its own `turn.moves`"))
        };
    }
    let Ok(name) = answer.as_immutable_string_ref() else {
        return Err(Error::script(format!(
            "`choose` must return one of `turn.moves`, a move's name or `()`, and returned {}",
            describe(answer)
        )));
    };
    let labels = || (0..legal.len()).map(|lane| moves.steps.label(lane));
    match labels().position(|label| label.eq_ignore_ascii_case(name.trim())) {
        Some(lane) => Ok(Some(legal[lane])),
        None => Err(Error::script(format!("`choose` returned \"{}\", which is not a legal move here", *name))
            .suggest(&name, labels())),
    }
}

pub fn attacks(turn: &Turn, answer: Dynamic) -> Result<Vec<Attack>> {
    let whole = |value: &Dynamic| number(value).filter(|number| number.fract() == 0.0 && *number >= 0.0);
    let seat_of = |rival: &Dynamic| whole(rival.read_lock::<Turn>()?.field("seat")?);
    let seats: Vec<f64> = turn
        .field("rivals")
        .and_then(|rivals| Some(rivals.as_array_ref().ok()?.iter().filter_map(seat_of).collect()))
        .unwrap_or_default();
    let (mut bank, mut attacks) = (turn.field("bank").and_then(whole).unwrap_or(0.0), Vec::new());
    for order in answer
        .try_cast_result::<rhai::Array>()
        .unwrap_or_else(|single| vec![single])
        .into_iter()
        .filter(|order| !order.is_unit())
    {
        let wrong = |other: Dynamic| {
            Error::script(format!(
                "`attack` must return `()`, `#{{ target, lines }}` or an array of those, and returned {}",
                describe(&other)
            ))
        };
        let [target, lines] = fields(order.try_cast_result().map_err(wrong)?, ["target", "lines"])?;
        let seat = whole(&target).filter(|seat| seats.contains(seat));
        let seat = seat.ok_or_else(|| {
            Error::script(format!("`target` must be the `seat` of a living rival, not {}", describe(&target)))
        })?;
        let lines = if lines.is_unit() { Some(bank) } else { whole(&lines).filter(|&lines| lines <= bank) }
            .ok_or_else(|| {
                Error::script(format!(
                    "`lines` must be a whole number from 0 to the {bank} banked, not {}",
                    describe(&lines)
                ))
            })?;
        bank -= lines;
        attacks.extend((lines > 0.0).then_some(Attack { target: seat as usize, lines: lines as u32 }));
    }
    Ok(attacks)
}

/// The values of a returned map, which may have no other keys.
fn fields<const N: usize>(mut map: Map, keys: [&str; N]) -> Result<[Dynamic; N]> {
    let values = keys.map(|key| map.remove(key).unwrap_or_default());
    match map.keys().next() {
        Some(key) => Err(Error::script(format!("the returned map has an unknown key `{key}`")).suggest(key, keys)),
        None => Ok(values),
    }
}
