//! The `turn`, `board`, `step` and `w` that an agent's methods are given.

use plotwright::{Action, Error};
use plotwright_language::engine;
use plotwright_script::{HostKind, HostValue};
use pyo3::exceptions::PyAttributeError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyDict, PyString, PyTuple};
use pyo3::{IntoPyObjectExt, intern};
use rhai::{Array, Dynamic};

use super::values::{from_python, to_python};
use crate::errors::{catching_panics, guarded, raised, raised_as};
use crate::game::State;
use crate::keywords::Argument;

/// Something whose attributes the engine computes when they are read. `dir()` lists them.
#[pyclass(frozen, subclass, module = "plotwright._core")]
pub struct Subject(pub HostValue);

/// A board. Its attributes are the game's board primitives, which `plotwright primitives GAME` lists.
#[pyclass(frozen, extends = Subject, module = "plotwright")]
pub struct Board;

/// A legal move. Its attributes are the game's step primitives, and `board`, `before` and `depth`. It equals its name.
#[pyclass(frozen, extends = Subject, module = "plotwright")]
pub struct Step;

/// A decision. It has `board`, `moves`, `move_number`, `score` and `seat`, and the game's own fields, such as `piece`.
#[pyclass(frozen, extends = Subject, module = "plotwright")]
pub struct Turn;

/// What a rival's screen shows.
#[pyclass(frozen, extends = Subject, module = "plotwright")]
pub struct Rival;

/// The weights and parameters in force, as attributes, and the name of the plot, as `plot`.
#[pyclass(frozen, extends = Subject, module = "plotwright")]
pub struct Weights;

pub fn wrapped(py: Python<'_>, value: HostValue) -> PyResult<Bound<'_, PyAny>> {
    let kind = value.kind;
    let base = PyClassInitializer::from(Subject(value));
    Ok(match kind {
        HostKind::Board => Bound::new(py, base.add_subclass(Board))?.into_any(),
        HostKind::Step => Bound::new(py, base.add_subclass(Step))?.into_any(),
        HostKind::Turn => Bound::new(py, base.add_subclass(Turn))?.into_any(),
        HostKind::Rival => Bound::new(py, base.add_subclass(Rival))?.into_any(),
        HostKind::Weights => Bound::new(py, base.add_subclass(Weights))?.into_any(),
    })
}

/// Runs engine code for an agent. A user may also keep a board, and read it later on a thread with a small stack.
fn on_engine<T: Send>(work: impl FnOnce() -> plotwright::Result<T> + Send) -> plotwright::Result<T> {
    catching_panics(|| if super::watchdog::is_watching() { work() } else { engine::isolated(work) })
}

fn host<'a, T>(subject: &'a Bound<'_, T>) -> &'a HostValue
where
    T: pyo3::PyClass<BaseType = Subject>,
{
    &subject.as_super().get().0
}

fn call<'py>(py: Python<'py>, subject: &HostValue, method: &str, arguments: Array) -> PyResult<Bound<'py, PyAny>> {
    to_python(py, on_engine(|| subject.call(method, arguments)).map_err(raised)?)
}

fn weighted<'py>(py: Python<'py>, subject: &HostValue, w: Option<&Bound<'py, Weights>>) -> PyResult<Bound<'py, PyAny>> {
    call(py, subject, "weighted", vec![w.map_or_else(|| subject.weights().value, |w| host(w).value.clone())])
}

#[pymethods]
impl Subject {
    fn __getattr__<'py>(slf: &Bound<'py, Self>, name: &str) -> PyResult<Bound<'py, PyAny>> {
        let (py, subject) = (slf.py(), &slf.get().0);
        // Libraries probe for special names, such as `__array__`.
        if name.starts_with('_') {
            return Err(PyAttributeError::new_err(name.to_owned()));
        }
        match on_engine(|| subject.get(name)) {
            Ok(Some(value)) => to_python(py, value),
            Ok(None) => py.import("functools")?.call_method1("partial", (slf.getattr(intern!(py, "_call"))?, name)),
            Err(error) if error.place().is_some() || error.is_fatal() || error.is_over_budget() => Err(raised(error)),
            Err(error) => Err(raised_as("UnknownAttribute", error)),
        }
    }

    fn __dir__(slf: &Bound<'_, Self>) -> PyResult<Vec<String>> {
        let mut names: Vec<String> = slf.get_type().dir()?.extract()?;
        names.extend(slf.get().0.names());
        Ok(names)
    }

    fn __deepcopy__(slf: Py<Self>, _memo: &Bound<'_, PyAny>) -> Py<Self> {
        slf
    }

    /// Calls a primitive that takes arguments, such as `board.height(x)`.
    #[pyo3(signature = (name, *arguments))]
    fn _call<'py>(&self, name: &str, arguments: &Bound<'py, PyTuple>) -> PyResult<Bound<'py, PyAny>> {
        let place = |argument: Bound<'_, PyAny>| Ok(Dynamic::from(i64::read(name, &argument)?));
        call(arguments.py(), &self.0, name, arguments.iter().map(place).collect::<PyResult<_>>()?)
    }

    /// The answer of the hook of the script that the class `extends`, in a tuple. Empty if there is no such hook.
    fn _inherited<'py>(&self, py: Python<'py>, hook: &str) -> PyResult<Bound<'py, PyTuple>> {
        let answer = py.detach(|| on_engine(|| self.0.call_inherited(hook))).map_err(raised)?;
        PyTuple::new(py, answer.map(|answer| to_python(py, answer)).transpose()?)
    }

    /// The weights and the parameters in force, as two dicts.
    fn _numbers<'py>(&self, py: Python<'py>) -> PyResult<[Bound<'py, PyDict>; 2]> {
        let w = self.0.weights();
        let numbers = [PyDict::new(py), PyDict::new(py)];
        for name in w.names() {
            let value = to_python(py, on_engine(|| w.get(&name)).map_err(raised)?.unwrap_or_default())?;
            numbers[usize::from(w.is_parameter(&name))].set_item(name, value)?;
        }
        Ok(numbers)
    }
}

#[pymethods]
impl Board {
    /// The sum of weight times primitive, over the board primitives.
    #[pyo3(signature = (w = None))]
    fn weighted<'py>(slf: &Bound<'py, Self>, w: Option<&Bound<'py, Weights>>) -> PyResult<Bound<'py, PyAny>> {
        weighted(slf.py(), host(slf), w)
    }

    /// The legal steps from this board. In Tetris, `piece` gives the placements of that piece.
    #[pyo3(signature = (piece = None))]
    fn moves<'py>(slf: &Bound<'py, Self>, piece: Option<String>) -> PyResult<Bound<'py, PyAny>> {
        call(slf.py(), host(slf), "moves", piece.into_iter().map(Dynamic::from).collect())
    }

    /// The board after the next random event, drawn from `turn.random`.
    fn sample<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        call(slf.py(), host(slf), "sample", Array::new())
    }

    fn __repr__(slf: &Bound<'_, Self>) -> PyResult<String> {
        let board = host(slf);
        on_engine(|| board.text()).map_err(raised)
    }
}

#[pymethods]
impl Step {
    /// The move's name.
    #[getter]
    fn name(slf: &Bound<'_, Self>) -> PyResult<String> {
        let step = host(slf);
        on_engine(|| step.text()).map_err(raised)
    }

    /// The sum of weight times primitive, over the step primitives.
    #[pyo3(signature = (w = None))]
    fn weighted<'py>(slf: &Bound<'py, Self>, w: Option<&Bound<'py, Weights>>) -> PyResult<Bound<'py, PyAny>> {
        weighted(slf.py(), host(slf), w)
    }

    fn __eq__(slf: &Bound<'_, Self>, other: &Bound<'_, PyAny>) -> PyResult<bool> {
        let has_a_name = other.is_instance_of::<Self>() || other.is_instance_of::<PyString>();
        Ok(has_a_name && other.str()?.to_str()? == Self::name(slf)?)
    }

    fn __hash__(slf: &Bound<'_, Self>) -> PyResult<isize> {
        slf.str()?.hash()
    }

    fn __str__(slf: &Bound<'_, Self>) -> PyResult<String> {
        Self::name(slf)
    }

    fn __repr__(slf: &Bound<'_, Self>) -> PyResult<String> {
        Ok(format!("<Step {}>", Self::name(slf)?))
    }
}

#[pymethods]
impl Turn {
    /// The legal steps.
    #[getter]
    fn moves<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        Subject::__getattr__(slf.as_super(), "moves")
    }

    /// The seat that is to decide, from 0.
    #[getter]
    fn seat(slf: &Bound<'_, Self>) -> PyResult<usize> {
        guarded(|| Ok(host(slf).state()?.0))
    }

    /// A `random.Random` that follows the game's seed, so that the game can be repeated.
    #[getter]
    fn random<'py>(&self, py: Python<'py>) -> PyResult<&Bound<'py, PyAny>> {
        static RANDOM: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
        RANDOM.import(py, "plotwright._agent", "SEAT_RANDOM")
    }

    /// What the seat knows, as a `State` to play on.
    #[getter]
    fn state(slf: &Bound<'_, Self>) -> PyResult<State> {
        guarded(|| State::new(host(slf).state()?.1, None))
    }

    /// What the seat knows, as the flat array that the environments give.
    #[getter]
    fn observation<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        Self::state(slf)?.observation(slf.py(), Some(&Self::seat(slf)?.into_bound_py_any(slf.py())?))
    }

    /// An array with a 1 at each legal action, as the environments give.
    #[getter]
    fn action_mask<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        Self::state(slf)?.action_mask(slf.py())
    }

    /// The number of each of `moves`, as the environments count actions.
    #[getter]
    fn actions(slf: &Bound<'_, Self>) -> PyResult<Vec<i64>> {
        guarded(|| Ok(host(slf).actions().into_iter().map(|action| action.0).collect()))
    }

    /// The step that has this action number.
    fn r#move<'py>(slf: &Bound<'py, Self>, action: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        let action = Action(i64::read("action", action)?);
        let illegal = || Error::script(format!("the action {} is not legal here", action.0)).help("see `turn.actions`");
        let index = guarded(|| host(slf).actions().iter().position(|&legal| legal == action).ok_or_else(illegal))?;
        Self::moves(slf)?.get_item(index)
    }

    /// Runs the built-in search with the weights in force, over all the legal moves or over `moves`. `keys` change the
    /// search, as in `depth=3`. Gives `(step, value, depth)` for each move, best first.
    #[pyo3(signature = (moves = None, **keys))]
    fn search<'py>(
        slf: &Bound<'py, Self>,
        moves: Option<&Bound<'py, PyAny>>,
        keys: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let (py, turn) = (slf.py(), host(slf));
        let arguments = moves.into_iter().chain(keys.map(Bound::as_any)).map(from_python).collect::<PyResult<_>>()?;
        let ranked = py.detach(|| on_engine(|| turn.call("search", arguments))).map_err(raised)?;
        py.import("plotwright._agent")?.call_method1("ranked_moves", (to_python(py, ranked)?,))
    }

    /// How many more nodes the agent may look at in this decision.
    fn nodes_left<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        call(slf.py(), host(slf), "nodes_left", Array::new())
    }
}

#[pymethods]
impl Weights {
    fn __getitem__<'py>(slf: &Bound<'py, Self>, name: &str) -> PyResult<Bound<'py, PyAny>> {
        Subject::__getattr__(slf.as_super(), name)
    }
}
