//! Reads and checks what `plot`, `choose` and a game's own hooks return.

use std::sync::Arc;

use rhai::Dynamic;

use super::subjects::{SharedBatch, Step};
use super::weights::Term;
use crate::game::{Answer, Move, check_answer_keys};
use crate::script::check::declarations::Declarations;
use crate::script::sandbox::values::{describe, number};
use crate::{Error, Result};

pub struct PlotAnswer {
    pub change: PlotChange,
    /// Weights for this decision alone.
    pub set: Vec<Term>,
}

pub enum PlotChange {
    Stay,
    /// `None` for the plain weights.
    To(Option<usize>),
}

pub fn plot(declarations: &Declarations, answer: &Dynamic) -> Result<PlotAnswer> {
    let Ok(map) = answer.as_map_ref() else {
        return Ok(PlotAnswer { change: plot_change(declarations, answer)?, set: Vec::new() });
    };
    check_answer_keys(map.keys().map(|key| key.as_str()), &["plot", "set"])?;
    let set = weights_to_set(declarations, map.get("set").unwrap_or(&Dynamic::UNIT))?;
    let change = plot_change(declarations, map.get("plot").unwrap_or(&Dynamic::UNIT))?;
    Ok(PlotAnswer { change, set })
}

fn plot_change(declarations: &Declarations, name: &Dynamic) -> Result<PlotChange> {
    if name.is_unit() {
        return Ok(PlotChange::Stay);
    }
    let Ok(name) = name.as_immutable_string_ref() else {
        let expected = "`plot` must return a plot's name, `()` or `#{ plot, set }`";
        return Err(Error::script(format!("{expected}, and returned {}", describe(name))));
    };
    if name.is_empty() {
        return Ok(PlotChange::To(None));
    }
    Ok(PlotChange::To(Some(declarations.plot_index(&name)?)))
}

fn weights_to_set(declarations: &Declarations, set: &Dynamic) -> Result<Vec<Term>> {
    if set.is_unit() {
        return Ok(Vec::new());
    }
    let Ok(map) = set.as_map_ref() else {
        return Err(Error::script(format!("`set` must be a map of weights, not {}", describe(set))));
    };
    let mut terms = Vec::new();
    for (name, value) in map.iter() {
        let Some(weight) = number(value) else {
            return Err(Error::script(format!("`{name}` must be set to a finite number, not {}", describe(value))));
        };
        terms.push(Term { slot: declarations.slot(name)?, weight });
    }
    Ok(terms)
}

/// `None` leaves the choice to the search.
pub fn choice(moves: &Arc<SharedBatch>, answer: &Dynamic) -> Result<Option<Move>> {
    let legal = moves.batch.moves();
    if answer.is_unit() {
        return Ok(None);
    }
    if let Some(step) = answer.read_lock::<Step>() {
        if !Arc::ptr_eq(&step.board.shared, moves) {
            return Err(Error::script("`choose` returned a move that is not from its own `turn.moves`"));
        }
        return Ok(Some(legal[step.board.lane]));
    }
    let Ok(name) = answer.as_immutable_string_ref() else {
        let expected = "`choose` must return one of `turn.moves`, a move's name or `()`";
        return Err(Error::script(format!("{expected}, and returned {}", describe(answer))));
    };
    let labels = || (0..legal.len()).map(|lane| moves.batch.label(lane));
    match labels().position(|label| label.eq_ignore_ascii_case(name.trim())) {
        Some(lane) => Ok(Some(legal[lane])),
        None => {
            let error = Error::script(format!("`choose` returned \"{}\", which is not a legal move here", *name));
            Err(error.suggest(&name, labels()))
        }
    }
}

/// A returned value, for the game to read.
pub struct Returned(pub Dynamic);

impl Answer for Returned {
    fn is_nothing(&self) -> bool {
        self.0.is_unit()
    }

    fn number(&self) -> Option<f64> {
        number(&self.0)
    }

    fn items(&self) -> Option<Vec<Box<dyn Answer>>> {
        let items = self.0.as_array_ref().ok()?;
        Some(items.iter().map(|item| Box::new(Self(item.flatten_clone())) as Box<dyn Answer>).collect())
    }

    fn keys(&self) -> Option<Vec<String>> {
        Some(self.0.as_map_ref().ok()?.keys().map(ToString::to_string).collect())
    }

    fn field(&self, key: &str) -> Box<dyn Answer> {
        let value = self.0.as_map_ref().ok().and_then(|map| map.get(key).map(Dynamic::flatten_clone));
        Box::new(Self(value.unwrap_or_default()))
    }

    fn describe(&self) -> String {
        describe(&self.0)
    }
}
