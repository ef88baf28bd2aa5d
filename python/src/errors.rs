//! Turns Plotwright's errors, and any panic, into Python exceptions.

use std::panic::{AssertUnwindSafe, catch_unwind};

use plotwright::{Error, ErrorKind};
use pyo3::prelude::*;

/// The error behind an exception. If the exception passes through an agent's method, it becomes this error again.
#[pyclass(frozen, module = "plotwright._core")]
pub struct Cause(pub Error);

/// The exception of the class that suits the error's kind.
pub fn raised(error: Error) -> PyErr {
    let class = match error.kind() {
        ErrorKind::Script => "ScriptError",
        ErrorKind::Game => "GameError",
        ErrorKind::Stored | ErrorKind::Io => "FileError",
        ErrorKind::Cancelled => "Interrupted",
        _ => "InputError",
    };
    raised_as(class, error)
}

/// An exception of this class from `plotwright._errors`.
pub fn raised_as(class: &str, error: Error) -> PyErr {
    Python::attach(|py| {
        let module = py.import("plotwright._errors")?;
        let exception = module.call_method1("from_rust", (class, error.to_string(), Cause(error)))?;
        Ok(PyErr::from_value(exception))
    })
    .unwrap_or_else(|failure: PyErr| failure)
}

/// The exception for an argument of the wrong type.
pub fn wrong_type(name: &str, wanted: &str, given: &Bound<'_, PyAny>) -> PyErr {
    raised_as("ArgumentError", Error::usage(format!("`{name}` must be {wanted}, not {}", described(given))))
}

pub fn described(value: &Bound<'_, PyAny>) -> String {
    value.repr().map_or_else(|_| "this object".to_owned(), |text| text.to_string_lossy().into_owned())
}

/// Turns a panic into an error. PyO3 would raise it as a `BaseException`, which `except Exception` does not catch.
pub fn catching_panics<T>(work: impl FnOnce() -> plotwright::Result<T>) -> plotwright::Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
        Err(Error::new(ErrorKind::Game, format!("Plotwright has a bug: {}", text.unwrap_or("it panicked"))))
    })
}

/// Runs a short piece of Rust for Python.
#[inline]
pub fn guarded<T>(work: impl FnOnce() -> plotwright::Result<T>) -> PyResult<T> {
    catching_panics(work).map_err(raised)
}
