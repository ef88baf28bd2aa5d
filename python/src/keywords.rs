//! Reads the arguments of a call from Python, with errors that name the argument.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use plotwright::{Error, Format, Ranking, Rules};
use plotwright_core::text::Source;
use plotwright_language::ScriptSource;
use plotwright_language::python::PythonObject;
use plotwright_script::Overrides;
use plotwright_search::SettingValue;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyList, PyMapping, PyString, PyTuple};

use crate::errors::{guarded, raised, raised_as, wrong_type};
use crate::game::Game;
use crate::running;

/// A type that an argument may have.
pub trait Argument: Sized {
    fn read(name: &str, value: &Bound<'_, PyAny>) -> PyResult<Self>;
}

macro_rules! plain_arguments {
    ($($type:ty: $wanted:literal),*) => {$(
        impl Argument for $type {
            fn read(name: &str, value: &Bound<'_, PyAny>) -> PyResult<Self> {
                value.extract().map_err(|_| wrong_type(name, $wanted, value))
            }
        }
    )*};
}

plain_arguments! {
    u64: "a whole number that is not negative",
    u32: "a whole number that is not negative",
    usize: "a whole number that is not negative",
    i64: "a whole number",
    f64: "a number",
    bool: "True or False",
    String: "a string",
    PathBuf: "a path"
}

impl<T: Argument> Argument for BTreeMap<String, T> {
    fn read(name: &str, value: &Bound<'_, PyAny>) -> PyResult<Self> {
        let mapping = value.cast::<PyMapping>().map_err(|_| wrong_type(name, "a dict", value))?;
        let entry = |item: Bound<'_, PyAny>| {
            let key = item.get_item(0)?;
            let key: String = key.extract().map_err(|_| wrong_type(name, "a dict whose keys are strings", value))?;
            let read = T::read(&key, &item.get_item(1)?)?;
            Ok((key, read))
        };
        mapping.items()?.iter().map(entry).collect()
    }
}

impl Argument for SettingValue {
    fn read(name: &str, value: &Bound<'_, PyAny>) -> PyResult<Self> {
        if Self::is_word_for(name) {
            String::read(name, value).map(Self::Word)
        } else {
            f64::read(name, value).map(Self::Number)
        }
    }
}

/// The values that `vary` lists for one key.
pub struct Values(pub Vec<SettingValue>);

impl Argument for Values {
    fn read(name: &str, value: &Bound<'_, PyAny>) -> PyResult<Self> {
        let (Ok(items), false) = (value.try_iter(), value.is_instance_of::<PyString>()) else {
            return Err(wrong_type(name, "a list of values", value));
        };
        // One more than the limit is enough for the refusal, and an endless iterator must not be read to its end.
        let items = items.take(plotwright_core::limits::ENTRANTS + 1);
        items.map(|item| SettingValue::read(name, &item?)).collect::<PyResult<_>>().map(Self)
    }
}

impl Argument for Ranking {
    fn read(name: &str, value: &Bound<'_, PyAny>) -> PyResult<Self> {
        one_of(name, value, &Self::NAMED)
    }
}

impl Argument for Format {
    fn read(name: &str, value: &Bound<'_, PyAny>) -> PyResult<Self> {
        one_of(name, value, &Self::CHOICES)
    }
}

fn one_of<T: Copy>(name: &str, value: &Bound<'_, PyAny>, choices: &[(&str, T)]) -> PyResult<T> {
    let word = String::read(name, value)?;
    let found = choices.iter().find(|(choice, _)| choice.eq_ignore_ascii_case(&word.replace('-', "_")));
    let unknown = || Error::usage(format!("`{name}` cannot be `{word}`")).suggest(&word, choices.iter().map(|it| it.0));
    found.map(|&(_, choice)| choice).ok_or_else(|| raised(unknown()))
}

impl Argument for Rules {
    fn read(name: &str, value: &Bound<'_, PyAny>) -> PyResult<Self> {
        if let Ok(game) = value.cast::<Game>() {
            return Ok(game.get().0.clone());
        }
        let path: PathBuf = value.extract().map_err(|_| wrong_type(name, "a name, a path or a `Game`", value))?;
        value.py().detach(|| guarded(|| Self::load(path)))
    }
}

/// The value of a field of the rules, as RON. A string is passed on as it is, like the text after `--rule KEY=`.
pub struct Ron(pub String);

impl Argument for Ron {
    fn read(name: &str, value: &Bound<'_, PyAny>) -> PyResult<Self> {
        ron(name, value, 0).map(Self)
    }
}

fn ron(name: &str, value: &Bound<'_, PyAny>, depth: usize) -> PyResult<String> {
    const DEEPEST: usize = 16;
    let wrong = || wrong_type(name, "a number, a bool, a string, or a list or dict of them", value);
    if depth > DEEPEST {
        return Err(wrong());
    }
    if let Ok(flag) = value.cast::<PyBool>() {
        return Ok(flag.is_true().to_string());
    }
    if let Ok(text) = value.cast::<PyString>() {
        return text.extract();
    }
    if let Ok(fields) = value.cast::<PyDict>() {
        let field = |(key, item)| Ok(format!("{key}: {}", ron(name, &item, depth + 1)?));
        return Ok(format!("({})", fields.iter().map(field).collect::<PyResult<Vec<_>>>()?.join(", ")));
    }
    if value.is_instance_of::<PyList>() || value.is_instance_of::<PyTuple>() {
        let items = value.try_iter()?.map(|item| ron(name, &item?, depth + 1)).collect::<PyResult<Vec<_>>>()?;
        return Ok(format!("[{}]", items.join(", ")));
    }
    let whole = value.extract::<i64>().map(|number| number.to_string());
    whole.or_else(|_| value.extract::<f64>().map(|number| format!("{number:?}"))).map_err(|_| wrong())
}

/// The keyword arguments of a call. `finish` refuses any that nothing has asked for.
pub struct Keywords<'py> {
    given: Bound<'py, PyDict>,
    known: Vec<&'static str>,
}

impl<'py> Keywords<'py> {
    pub fn new(given: Bound<'py, PyDict>) -> Self {
        Self { given, known: Vec::new() }
    }

    /// Names keywords that the Python side has already taken out, so that an error can suggest them.
    pub fn beside(self, names: &[&'static str]) -> Self {
        Self { known: [&self.known, names].concat(), ..self }
    }

    /// `None` if the keyword is missing, or is `None`.
    pub fn get<T: Argument>(&mut self, name: &'static str) -> PyResult<Option<T>> {
        self.known.push(name);
        self.given.get_item(name)?.filter(|value| !value.is_none()).map(|value| T::read(name, &value)).transpose()
    }

    /// The entries of a keyword that takes a dict.
    pub fn entries<T: Argument>(&mut self, name: &'static str) -> PyResult<BTreeMap<String, T>> {
        self.get(name).map(Option::unwrap_or_default)
    }

    pub fn finish(self, function: &str) -> PyResult<()> {
        let mut names = self.given.keys().into_iter().map(|key| key.to_string());
        let Some(unknown) = names.find(|name| !self.known.contains(&name.as_str())) else { return Ok(()) };
        let error = Error::usage(format!("{function} has no option `{unknown}`")).suggest(&unknown, &self.known);
        Err(raised_as("ArgumentError", error))
    }
}

/// A player of any kind, as `plotwright._entrants` hands it to a workflow.
#[pyclass(frozen, from_py_object, module = "plotwright._core")]
#[derive(Clone)]
pub struct Entrant {
    pub inner: plotwright::Entrant,
    /// Its name in tables, unless another entrant has that too.
    #[pyo3(get)]
    name: String,
    /// Whether playing it may call into Python.
    pub is_python: bool,
}

impl Entrant {
    fn of_source(source: ScriptSource) -> Self {
        Self { name: source.name(), is_python: source.is_python(), inner: plotwright::Entrant::from_source(source) }
    }
}

#[pymethods]
impl Entrant {
    #[staticmethod]
    fn named(name_or_path: PathBuf) -> Self {
        let is_python = name_or_path.to_string_lossy().to_lowercase().contains(".py");
        let name = name_or_path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        Self { inner: name_or_path.into(), name, is_python }
    }

    #[staticmethod]
    fn of_text(name: &str, text: &str) -> Self {
        Self::of_source(ScriptSource::Cell(Source::new(name, text)))
    }

    #[staticmethod]
    fn of_object(name: String, object: Py<PyAny>) -> Self {
        Self::of_source(ScriptSource::Object(PythonObject { name, object: Arc::new(object), folder: PathBuf::new() }))
    }

    /// A copy with the `name`, `set`, `search` and `plot` of `settings`.
    fn with_settings(&self, settings: Bound<'_, PyDict>) -> PyResult<Self> {
        let mut keywords = Keywords::new(settings);
        let (weights, search) = (keywords.entries("set")?, keywords.entries("search")?);
        let overrides = Overrides { weights, search, plot: keywords.get("plot")?, ..Overrides::default() };
        let inner = self.inner.clone().with_overrides(overrides);
        Ok(match keywords.get::<String>("name")? {
            Some(name) => Self { inner: inner.named(&name), name, ..*self },
            None => Self { inner, ..self.clone() },
        })
    }

    /// Raises the script's first mistake, if it has any.
    fn check(&self, py: Python<'_>, rules: Option<&Bound<'_, PyAny>>) -> PyResult<()> {
        let rules = rules.map(|rules| Rules::read("rules", rules)).transpose()?;
        let entrant = self.inner.clone();
        running::run(py, None, move |_| entrant.check(rules.as_ref()))
    }
}
