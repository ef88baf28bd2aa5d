//! Python classes as strategies: the `Interpreter` that the engine loads and calls them through.

pub mod subjects;
mod values;
mod watchdog;

use std::any::Any;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use plotwright::{Error, Result};
use plotwright_core::cancel;
use plotwright_core::text::{Place, Source};
use plotwright_language::python::{AgentClass, ClassOutline, Imported, Interpreter, PythonObject, SeatInstance};
use plotwright_language::{ScriptSource, faults, meter, prints, random};
use plotwright_script::HostValue;
use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::PyList;
use rhai::Dynamic;

use self::values::{from_python, to_python};
use crate::errors::{Cause, guarded};

/// Importing a large library for the first time can take far longer than a move may.
const TIME_TO_IMPORT: Duration = Duration::from_secs(120);

pub struct ThisPython;

/// A `plotwright._loading.LoadedAgent`.
struct LoadedAgent {
    object: Py<PyAny>,
    outline: ClassOutline,
}

/// A file's name and text, and a range of bytes in it.
type PythonPlace = (String, String, usize, usize);

fn place((name, text, start, end): PythonPlace) -> Place {
    Place { source: Source::new(&name, &text), span: start..end }
}

impl Interpreter for ThisPython {
    fn import(&self, source: &ScriptSource, unsaved: &[Source]) -> Imported {
        let mut files = Vec::new();
        let class = watchdog::attach(TIME_TO_IMPORT, |py| {
            let new_loader = || {
                let unsaved = Vec::from_iter(unsaved.iter().map(|text| (text.name(), text.text())));
                py.import("plotwright._loading")?.call_method1("Loader", (unsaved,))
            };
            let loader = new_loader().map_err(|exception| Error::script(exception.to_string()))?;
            let loaded = match source {
                ScriptSource::Object(agent) => loader.call_method1("take", (agent.object.downcast_ref::<Py<PyAny>>(),)),
                ScriptSource::Class { file, name } => loader.call_method1("run", (file, name)),
                _ => loader.call_method1("run", (source.path(),)),
            };
            let texts: Vec<(Option<PathBuf>, String, String)> =
                loader.call_method0("files").and_then(|texts| texts.extract()).unwrap_or_default();
            files.extend(texts.into_iter().map(|(path, name, text)| (path, Source::new(&name, &text))));
            let outlined = loaded.and_then(|loaded| Ok((loaded.getattr("outline")?.extract::<String>()?, loaded)));
            let (outline, loaded) = outlined.map_err(|exception| error_of(&exception, &loader))?;
            let outline = serde_json::from_str(&outline).map_err(|cause| Error::script(cause.to_string()))?;
            Ok(Arc::new(LoadedAgent { object: loaded.unbind(), outline }) as Arc<dyn AgentClass>)
        });
        Imported { files, class }
    }

    fn pickle(&self, agent: &PythonObject) -> Result<Vec<u8>> {
        Python::attach(|py| {
            let object = agent.object.downcast_ref::<Py<PyAny>>();
            py.import("plotwright._entrants")?.call_method1("pickled", (object,))?.extract()
        })
        .map_err(|cause| Error::input(format!("`{}` cannot be sent to another process: {cause}", agent.name)))
    }

    fn unpickle(&self, bytes: &[u8]) -> Result<Arc<dyn Any + Send + Sync>> {
        let load = |py: Python<'_>| Ok(py.import("pickle")?.call_method1("loads", (bytes,))?.unbind());
        match Python::attach(load) {
            Ok(agent) => Ok(Arc::new(agent)),
            Err::<_, PyErr>(cause) => Err(Error::input(format!("a Python agent cannot be unpickled: {cause}"))),
        }
    }
}

impl AgentClass for LoadedAgent {
    fn outline(&self) -> &ClassOutline {
        &self.outline
    }

    fn place_of(&self, path: &[String]) -> Option<Place> {
        Python::attach(|py| self.object.call_method1(py, "place_of", (path,)).ok()?.extract(py).ok()).map(place)
    }

    fn call(&self, seat: Option<&SeatInstance>, method: &str, arguments: Vec<Dynamic>) -> Result<Dynamic> {
        let answer = watchdog::attach(meter::time_allowed(), |py| {
            let loaded = self.object.bind(py);
            let answer = call_method(loaded, seat, method, arguments).and_then(|answer| from_python(&answer));
            answer.map_err(|exception| error_of(&exception, loaded))
        })?;
        if method == "choose" { self.checked_choice(answer) } else { Ok(answer) }
    }

    fn edit_for(&self, text: &str, path: &[&str], value: &str) -> Result<(Range<usize>, String)> {
        Python::attach(|py| {
            let loaded = self.object.bind(py);
            let edit = loaded.call_method1("edit_for", (text, path, value)).and_then(|edit| edit.extract());
            let (start, end, text) = edit.map_err(|exception| error_of(&exception, loaded))?;
            Ok((start..end, text))
        })
    }
}

impl LoadedAgent {
    /// Catches two slips that are easy to make in Python, and that would otherwise play the wrong move.
    fn checked_choice(&self, answer: Dynamic) -> Result<Dynamic> {
        if let Ok(number) = answer.as_int() {
            return Err(Error::script(format!("`choose` returned the number {number}, which is no move")).help(format!(
                "return one of `turn.moves`, or its name as a string; for the action {number}, `turn.move({number})`"
            )));
        }
        let ClassOutline { constants, methods, .. } = &self.outline;
        let can_search = || {
            ["WEIGHTS", "EXTENDS", "SEARCH", "MODEL", "PLOTS"].iter().any(|&name| constants.contains_key(name))
                || methods.iter().any(|method| ["evaluate", "reward", "line"].contains(&method.name.as_str()))
        };
        if answer.is_unit() && !can_search() {
            return Err(Error::script("`choose` returned `None`, and the class has no weights to choose by")
                .help("is a `return` missing? To let the search choose anyway, return `turn.moves`"));
        }
        Ok(answer)
    }
}

fn call_method<'py>(
    loaded: &Bound<'py, PyAny>,
    seat: Option<&SeatInstance>,
    method: &str,
    arguments: Vec<Dynamic>,
) -> PyResult<Bound<'py, PyAny>> {
    let py = loaded.py();
    // The Python side keeps the seat's instance in this list, so that no lock is held while its `__init__` runs.
    let holder = seat.map(|SeatInstance(slot)| slot.get_or_init(|| Box::new(PyList::empty(py).unbind())));
    let holder = holder.and_then(|holder| holder.downcast_ref::<Py<PyList>>());
    let weights_id = arguments.last().and_then(|last| HostValue::new(last.clone()).ok()).map(|w| w.weights_id());
    let arguments = to_python(py, arguments.into())?;
    loaded.call_method1(intern!(py, "call"), (holder, method, weights_id, arguments))
}

/// Converts an exception from a user's code. `describer` is the `Loader` or `LoadedAgent` that knows the code's files.
fn error_of(exception: &PyErr, describer: &Bound<'_, PyAny>) -> Error {
    let py = describer.py();
    let value = exception.value(py);
    let cause = value.getattr("_cause").ok().and_then(|cause| Some(cause.cast::<Cause>().ok()?.get().0.clone()));
    if let Some(cause) = cause.as_ref().filter(|cause| cause.is_fatal() || cause.is_over_budget()) {
        return cause.clone();
    }
    if exception.is_instance_of::<PyKeyboardInterrupt>(py) {
        cancel::current().cancel_all();
    }
    if cancel::is_cancelled() {
        return cancel::error();
    }
    type Description = (String, Option<String>, Option<PythonPlace>, Option<String>);
    let described = describer.call_method1("describe", (value, exception.traceback(py)));
    let Ok((message, help, found, traceback)) = described.and_then(|it| it.extract::<Description>()) else {
        return Error::script(exception.to_string());
    };
    let mut error = cause.map_or_else(|| Error::script(message), Error::in_script);
    if let Some(help) = help {
        error = error.help(help);
    }
    if let Some(Place { source, span }) = found.map(place) {
        error = error.at(&source, span);
    }
    traceback.into_iter().fold(error, Error::note)
}

/// Reads a Python file as a script is read, whatever encoding and line endings its editor gave it.
#[pyfunction]
pub fn read_text(path: PathBuf) -> PyResult<String> {
    guarded(|| Ok(plotwright_files::read_source(&path)?.text().to_owned()))
}

/// Sends a line that an agent has printed to the log. Returns false if no agent is running on this thread.
#[pyfunction]
pub fn log_line(line: &str) -> bool {
    let is_in_agent = watchdog::is_watching();
    if is_in_agent {
        prints::note_print(line);
    }
    is_in_agent
}

/// Draws from the random stream of the seat whose hook is running.
fn draw<T>(draw: impl FnOnce(&mut plotwright::Rng) -> T) -> PyResult<T> {
    guarded(|| random::draw("turn.random", draw).map_err(|fault| faults::run_error(&fault)))
}

#[pyfunction]
pub fn random_below(bound: u64) -> PyResult<u64> {
    draw(|rng| rng.below(bound))
}

#[pyfunction]
pub fn random_unit() -> PyResult<f64> {
    draw(plotwright::Rng::unit)
}
