//! A game, and its positions to step by hand.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::OnceLock;

use plotwright::{Action, Actor, Error, Result, Rng, Rules};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyDict, PyList, PyString, PyTuple};

use crate::agents::subjects::Step;
use crate::errors::{described, guarded, raised, raised_as};
use crate::keywords::{Argument, Ron};
use crate::pickling::{self, Reduced};

pub const CHANCE: i64 = -1;

/// A game under one set of rules: a rule set's name, a game's name, a `.ron` file or a `.game.rhai` file.
///
/// `rule` changes fields of the rules, as in `Game("classic", rule={"height": 10})`.
#[pyclass(frozen, module = "plotwright")]
pub struct Game(pub Rules);

#[pymethods]
impl Game {
    #[new]
    #[pyo3(signature = (rules, rule = None))]
    fn new(rules: &Bound<'_, PyAny>, rule: Option<&Bound<'_, PyAny>>) -> PyResult<Self> {
        let rules = Rules::read("rules", rules)?;
        let changes = rule.map(|rule| BTreeMap::read("rule", rule)).transpose()?.unwrap_or_default();
        guarded(|| rules.with_all(changes.into_iter().map(|(field, Ron(value))| (field, value)))).map(Self)
    }

    /// The game's name, as an agent gives it in `game`.
    #[getter]
    fn name(&self) -> &str {
        self.0.game()
    }

    /// The fewest seats that a game may have. `start` gives this many.
    #[getter]
    fn seats(&self) -> usize {
        *self.0.seats().start()
    }

    /// The most seats that a game may have.
    #[getter]
    fn max_seats(&self) -> usize {
        *self.0.seats().end()
    }

    /// Every seat's action is a number below this, so it is the length of an action mask.
    #[getter]
    fn action_count(&self) -> PyResult<usize> {
        guarded(|| self.0.action_count())
    }

    /// The first position. With a `seed`, chance moves by itself, here and after each move. Without one, chance is one
    /// more player, whose moves you pick.
    #[pyo3(signature = (seed = None))]
    fn start(&self, seed: Option<&Bound<'_, PyAny>>) -> PyResult<State> {
        let luck = seed.map(|seed| u64::read("seed", seed)).transpose()?.map(Rng::seeded);
        guarded(|| State::new(self.0.start()?, luck))
    }

    fn __repr__(&self) -> String {
        format!("<Game {}>", self.0)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Reduced<'py>> {
        pickling::reduce_game(py, &self.0)
    }

    fn __deepcopy__(slf: Py<Self>, _memo: &Bound<'_, PyAny>) -> Py<Self> {
        slf
    }
}

/// A position of a game. It never changes: `play` gives a new one.
#[pyclass(frozen, module = "plotwright")]
pub struct State {
    inner: plotwright::State,
    /// The random stream from which chance moves by itself, if it does.
    luck: Option<Rng>,
    names: OnceLock<Vec<String>>,
}

impl State {
    pub fn new(mut inner: plotwright::State, mut luck: Option<Rng>) -> Result<Self> {
        luck.as_mut().map_or(Ok(()), |luck| inner.sample(luck))?;
        Ok(Self { inner, luck, names: OnceLock::new() })
    }

    fn names(&self) -> Result<&[String]> {
        if let Some(names) = self.names.get() {
            return Ok(names);
        }
        let names = self.inner.action_names()?;
        Ok(self.names.get_or_init(|| names))
    }

    fn after(&self, action: Action) -> Result<Self> {
        let mut next = self.inner.clone();
        next.apply(action)?;
        Self::new(next, self.luck.clone())
    }

    /// The given seat, or else the one to move.
    fn seat(&self, given: Option<&Bound<'_, PyAny>>) -> PyResult<usize> {
        match (given, self.inner.actor()) {
            (Some(seat), _) => usize::read("seat", seat),
            (None, Actor::Seat(seat)) => Ok(seat),
            (None, _) if self.inner.seats() == 1 => Ok(0),
            (None, _) => Err(raised(Error::usage("no seat is to move, so say whose view is wanted"))),
        }
    }

    fn key(&self) -> PyResult<String> {
        guarded(|| Ok(format!("{:?} {}", self.inner.actor(), self.inner.to_json()?)))
    }
}

#[pymethods]
impl State {
    /// The seat to move, `CHANCE`, or `None` once the game is over.
    #[getter]
    fn to_move(&self) -> PyResult<Option<i64>> {
        guarded(|| {
            Ok(match self.inner.actor() {
                Actor::Seat(seat) => Some(seat as i64),
                Actor::Chance => Some(CHANCE),
                Actor::Nobody => None,
            })
        })
    }

    /// Whether the game has ended.
    #[getter]
    fn is_over(&self) -> PyResult<bool> {
        guarded(|| Ok(self.inner.is_over()))
    }

    /// The names of the legal moves, or of chance's outcomes.
    #[getter]
    fn moves<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        PyList::new(py, guarded(|| self.names())?)
    }

    /// The number of each of `moves`. A number means the same move in every position.
    #[getter]
    fn actions<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        PyList::new(py, guarded(|| Ok(self.inner.legal_actions()))?.into_iter().map(|action| action.0))
    }

    /// The probability of each of `moves` if chance is to move, and otherwise an empty list.
    #[getter]
    fn odds(&self) -> PyResult<Vec<f64>> {
        Ok(guarded(|| self.inner.chance_outcomes())?.into_iter().map(|(_, odds)| odds).collect())
    }

    /// Each seat's payoff if the game ended here. Higher is better.
    #[getter]
    fn payoffs(&self) -> PyResult<Vec<i64>> {
        guarded(|| self.inner.payoffs())
    }

    /// An array with a 1 at each legal action of the seat to move, and 0 elsewhere.
    #[getter]
    pub fn action_mask<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let mask: Vec<u8> = guarded(|| self.inner.action_mask())?.into_iter().map(u8::from).collect();
        array(py, &mask, intern!(py, "int8"))
    }

    /// The position after the move with this name.
    fn play(&self, r#move: &Bound<'_, PyAny>) -> PyResult<Self> {
        let text = match r#move.cast::<PyString>() {
            Ok(text) => text.clone(),
            Err(_) if r#move.is_instance_of::<Step>() => r#move.str()?,
            Err(_) => {
                let error = Error::usage(format!("`play` takes a move's name, not {}", described(r#move)));
                return Err(raised_as(
                    "ArgumentError",
                    error.help("a name is a string, one of `moves`; for an action's number, use `play_action`"),
                ));
            }
        };
        let name = text.to_str()?;
        guarded(|| match self.names()?.iter().position(|legal| legal == name) {
            Some(index) => self.after(self.inner.legal_actions()[index]),
            None => self.after(self.inner.action_named(name)?),
        })
    }

    /// The position after the move with this number.
    fn play_action(&self, action: &Bound<'_, PyAny>) -> PyResult<Self> {
        let action = Action(i64::read("action", action)?);
        guarded(|| self.after(action))
    }

    /// The position after chance has moved, until a seat is to move. `random` is a `random.Random`, such as
    /// `turn.random`, or a NumPy generator. By default it is the `random` module.
    #[pyo3(signature = (random = None))]
    fn sample(&self, py: Python<'_>, random: Option<Bound<'_, PyAny>>) -> PyResult<Self> {
        let random = random.map_or_else(|| py.import("random").map(Bound::into_any), Ok)?;
        let Ok(draw) = random.getattr(intern!(py, "random")) else {
            return Err(crate::errors::wrong_type("random", "a random generator", &random));
        };
        let mut luck = Rng::seeded(draw.call0()?.extract::<f64>()?.to_bits());
        let mut next = self.inner.clone();
        guarded(|| next.sample(&mut luck).and_then(|()| Self::new(next, self.luck.clone())))
    }

    /// What a seat knows, as a dict. By default, the seat to move.
    #[pyo3(signature = (seat = None))]
    fn view<'py>(&self, py: Python<'py>, seat: Option<&Bound<'py, PyAny>>) -> PyResult<Bound<'py, PyAny>> {
        let seat = self.seat(seat)?;
        let json = guarded(|| self.inner.view(seat)?.to_json())?;
        py.import(intern!(py, "json"))?.call_method1(intern!(py, "loads"), (json.to_string(),))
    }

    /// The position in the game's own notation, such as a FEN in chess, or `None` if the game has no `to_text`.
    #[getter]
    fn text(&self) -> PyResult<Option<String>> {
        guarded(|| self.inner.text())
    }

    /// What a seat knows, as the flat array that the environments give. By default, the seat to move.
    #[pyo3(signature = (seat = None))]
    pub fn observation<'py>(&self, py: Python<'py>, seat: Option<&Bound<'py, PyAny>>) -> PyResult<Bound<'py, PyAny>> {
        let seat = self.seat(seat)?;
        array(py, &guarded(|| self.inner.observe(seat))?.values, intern!(py, "float32"))
    }

    fn __eq__(&self, other: &Self) -> PyResult<bool> {
        Ok(self.key()? == other.key()?)
    }

    fn __hash__(&self) -> PyResult<u64> {
        let mut hasher = DefaultHasher::new();
        self.key()?.hash(&mut hasher);
        Ok(hasher.finish())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Reduced<'py>> {
        pickling::reduce_state(py, &self.inner, self.luck.as_ref())
    }

    fn __copy__(slf: Py<Self>) -> Py<Self> {
        slf
    }

    fn __deepcopy__(slf: Py<Self>, _memo: &Bound<'_, PyAny>) -> Py<Self> {
        slf
    }

    fn __repr__(&self) -> PyResult<String> {
        guarded(|| Ok(self.inner.to_string()))
    }

    fn to_svg(&self) -> PyResult<String> {
        guarded(|| Ok(plotwright_ui::picture::board_svg(&self.inner.panel()?, self.inner.rules().info())))
    }

    fn _repr_html_<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        slf.py().import("plotwright._html")?.call_method1("state", (slf,))
    }
}

/// A NumPy array of its own, with a copy of `values`.
pub fn array<'py, T: bytemuck::Pod>(
    py: Python<'py>,
    values: &[T],
    dtype: &Bound<'py, PyString>,
) -> PyResult<Bound<'py, PyAny>> {
    static FROM_BUFFER: pyo3::sync::PyOnceLock<Py<PyAny>> = pyo3::sync::PyOnceLock::new();
    FROM_BUFFER.import(py, "numpy", "frombuffer")?.call1((PyByteArray::new(py, bytemuck::cast_slice(values)), dtype))
}

/// The shape of each part of an observation, by name and in order.
pub fn shapes<'py>(py: Python<'py>, parts: &[plotwright::ObservationPart]) -> PyResult<Bound<'py, PyDict>> {
    let shapes = PyDict::new(py);
    for part in parts {
        shapes.set_item(&part.name, PyTuple::new(py, &part.shape)?)?;
    }
    Ok(shapes)
}
