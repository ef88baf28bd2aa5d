//! Lets Python pickle games and states, as `multiprocessing` does.

use std::sync::{Mutex, PoisonError};

use plotwright::{Error, Rng, Rules};
use plotwright_core::{PackedRules, Viewer, WrittenView};
use pyo3::prelude::*;
use pyo3::types::{PyString, PyTuple};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::errors::guarded;
use crate::game::{Game, State};

/// The rules that were unpickled last, so that a table of states does not compile its game again for each of them.
static LAST_RULES: Mutex<Option<(PackedRules, Rules)>> = Mutex::new(None);

/// What `__reduce__` returns: a function of this module, and its arguments.
pub type Reduced<'py> = (Bound<'py, PyAny>, Bound<'py, PyTuple>);

/// The rules as text. It is interned, so that a pickle of many states holds their game's script only once.
fn rules_text<'py>(py: Python<'py>, rules: &Rules) -> Bound<'py, PyString> {
    PyString::intern(py, &text(&rules.pack()))
}

fn text(value: &impl Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default()
}

fn parsed<T: DeserializeOwned>(text: &str) -> plotwright::Result<T> {
    serde_json::from_str(text).map_err(|cause| Error::stored(format!("this pickle cannot be read: {cause}")))
}

pub fn reduce_game<'py>(py: Python<'py>, rules: &Rules) -> PyResult<Reduced<'py>> {
    Ok((py.import("plotwright._core")?.getattr("unpickle_game")?, PyTuple::new(py, [rules_text(py, rules)])?))
}

pub fn reduce_state<'py>(py: Python<'py>, state: &plotwright::State, luck: Option<&Rng>) -> PyResult<Reduced<'py>> {
    let (written, viewer) = guarded(|| state.written())?;
    let arguments = (rules_text(py, &Rules::of_state(state)), text(&(written, viewer, luck)));
    Ok((py.import("plotwright._core")?.getattr("unpickle_state")?, arguments.into_pyobject(py)?))
}

#[pyfunction]
pub fn unpickle_game(rules: &str) -> PyResult<Game> {
    guarded(|| {
        let packed: PackedRules = parsed(rules)?;
        let mut last = LAST_RULES.lock().unwrap_or_else(PoisonError::into_inner);
        let known = last.take().filter(|(known, _)| *known == packed).map(|(_, rules)| Ok(rules));
        let rules = known.unwrap_or_else(|| Rules::from_packed(&packed))?;
        *last = Some((packed, rules.clone()));
        Ok(Game(rules))
    })
}

#[pyfunction]
pub fn unpickle_state(rules: &str, state: &str) -> PyResult<State> {
    let Game(rules) = unpickle_game(rules)?;
    guarded(|| {
        let (written, viewer, luck): (WrittenView, Viewer, Option<Rng>) = parsed(state)?;
        State::new(rules.state_of(&written, viewer)?, luck)
    })
}
