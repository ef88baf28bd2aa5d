//! Converts between a script's values and Python's.

use plotwright::Error;
use plotwright_core::limits;
use plotwright_script::HostValue;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyFloat, PyList, PyMapping, PyString, PyTuple};
use rhai::{Array, Dynamic, Map};

use super::subjects::{Subject, wrapped};
use crate::errors::{described, raised};

pub fn to_python(py: Python<'_>, value: Dynamic) -> PyResult<Bound<'_, PyAny>> {
    if let Ok(whole) = value.as_int() {
        return whole.into_bound_py_any(py);
    }
    if let Ok(number) = value.as_float() {
        return number.into_bound_py_any(py);
    }
    if let Ok(flag) = value.as_bool() {
        return flag.into_bound_py_any(py);
    }
    if value.is_unit() {
        return Ok(py.None().into_bound(py));
    }
    if value.is_array() {
        let items = value.cast::<Array>().into_iter().map(|item| to_python(py, item));
        return items.collect::<PyResult<Vec<_>>>()?.into_bound_py_any(py);
    }
    if value.is_map() {
        let dict = PyDict::new(py);
        for (key, item) in value.cast::<Map>() {
            dict.set_item(key.as_str(), to_python(py, item)?)?;
        }
        return Ok(dict.into_any());
    }
    HostValue::new(value).map_or_else(|other| other.to_string().into_bound_py_any(py), |host| wrapped(py, host))
}

pub fn from_python(value: &Bound<'_, PyAny>) -> PyResult<Dynamic> {
    converted(value, 0)
}

fn converted(value: &Bound<'_, PyAny>, depth: usize) -> PyResult<Dynamic> {
    if depth > limits::KEPT_VALUE_DEPTH {
        let limit = limits::KEPT_VALUE_DEPTH;
        return Err(raised(Error::script(format!("a value is nested more deeply than the limit of {limit}"))));
    }
    if let Ok(number) = value.cast::<PyFloat>() {
        return Ok(number.value().into());
    }
    if let Ok(subject) = value.cast::<Subject>() {
        return Ok(subject.get().0.value.clone());
    }
    if let Ok(text) = value.cast::<PyString>() {
        return Ok(text.to_str()?.into());
    }
    if value.is_none() {
        return Ok(Dynamic::UNIT);
    }
    if let Ok(flag) = value.cast::<PyBool>() {
        return Ok(flag.is_true().into());
    }
    if value.is_instance_of::<PyList>() || value.is_instance_of::<PyTuple>() {
        return Ok(value.try_iter()?.map(|item| converted(&item?, depth + 1)).collect::<PyResult<Array>>()?.into());
    }
    if let Ok(whole) = value.extract::<i64>() {
        return Ok(whole.into());
    }
    if let Ok(mapping) = value.cast::<PyMapping>() {
        let entry = |item: Bound<'_, PyAny>| {
            Ok((item.get_item(0)?.str()?.to_str()?.into(), converted(&item.get_item(1)?, depth + 1)?))
        };
        return Ok(mapping.items()?.iter().map(entry).collect::<PyResult<Map>>()?.into());
    }
    // NumPy's and PyTorch's numbers, and integers too large for 64 bits.
    value.extract::<f64>().map(Dynamic::from).map_err(|_| {
        let error = Error::script(format!("Plotwright cannot use the value {}", described(value)));
        raised(error.help("it takes moves, numbers, strings, `None`, and lists and dicts of them"))
    })
}
