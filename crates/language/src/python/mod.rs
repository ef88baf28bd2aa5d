//! Strategies that are Python classes.
//!
//! A class is loaded as a short Rhai script that stands in for it: the class's declarations become constants, and each
//! of its hooks becomes a function that calls the method. So checks, plots, search, tuning and reloading treat it like
//! any other script. This crate does not link to Python; the extension module supplies an [`Interpreter`].

pub mod files;
pub mod stand_in;

use std::any::Any;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use plotwright_core::text::{Place, Source};
use plotwright_core::{Error, Result};
use rhai::Dynamic;

use crate::ScriptSource;

/// The Python that this process runs in. The program that Cargo builds has none.
pub static INTERPRETER: OnceLock<&dyn Interpreter> = OnceLock::new();

pub trait Interpreter: Sync {
    /// Runs a Python file and finds its agent class, or takes a class that is already in memory. `unsaved` holds texts
    /// to use in place of the files on disk.
    fn import(&self, source: &ScriptSource, unsaved: &[Source]) -> Imported;

    /// Serialises an agent that is in memory, with the user's code that it needs, for another process.
    fn pickle(&self, agent: &PythonObject) -> Result<Vec<u8>>;

    /// The inverse of `pickle`. It gives a `PythonObject::object`.
    fn unpickle(&self, bytes: &[u8]) -> Result<Arc<dyn Any + Send + Sync>>;
}

pub struct Imported {
    /// The Python files that were read, even if the import failed. The class's own is last. A class from memory has one
    /// text and no path.
    pub files: Vec<(Option<PathBuf>, Source)>,
    pub class: Result<Arc<dyn AgentClass>>,
}

/// A subclass of `plotwright.Agent`.
pub trait AgentClass: Send + Sync {
    fn outline(&self) -> &ClassOutline;

    /// Where the class writes a method, or a key of a declaration such as `["PLOTS", "dig"]`.
    fn place_of(&self, path: &[String]) -> Option<Place>;

    /// Calls a method of the seat's instance. Outside a game there is no seat, and a shared instance is used.
    fn call(&self, seat: Option<&SeatInstance>, method: &str, arguments: Vec<Dynamic>) -> Result<Dynamic>;

    /// The edit that makes `text`, the class's own file, declare `value` at `path`.
    fn edit_for(&self, text: &str, path: &[&str], value: &str) -> Result<(Range<usize>, String)>;
}

#[derive(serde::Deserialize)]
pub struct ClassOutline {
    pub name: String,
    /// The declarations, merged over the class's bases, under the names that a script gives them.
    pub constants: serde_json::Map<String, serde_json::Value>,
    pub methods: Vec<Method>,
    /// A hash of the class's code and of the data that it reads.
    pub digest: String,
}

#[derive(serde::Deserialize)]
pub struct Method {
    pub name: String,
    /// The names of its positional parameters after `self`.
    pub parameters: Vec<String>,
    /// How many of them have no default.
    pub required: usize,
    /// A hash of its code.
    pub digest: String,
}

/// The instance of the class that plays one seat of one game. It is made at the first call, and clones share it.
#[derive(Clone, Default)]
pub struct SeatInstance(pub Arc<OnceLock<Box<dyn Any + Send + Sync>>>);

/// A class, instance or factory that is already in memory, such as one that a notebook has defined.
#[derive(Clone)]
pub struct PythonObject {
    pub name: String,
    pub object: Arc<dyn Any + Send + Sync>,
    /// The folder that it loads Rhai files from. It is empty for the working directory.
    pub folder: PathBuf,
}

impl PartialEq for PythonObject {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.object, &other.object)
    }
}

impl Eq for PythonObject {}

impl std::fmt::Debug for PythonObject {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.name)
    }
}

/// The error for a Python file that was found in a folder, where the user may not have read it.
pub fn not_allowed(source: &ScriptSource) -> Error {
    Error::input(format!("{} is a program, and runs only with `--allow-programs`", source.as_typed()))
        .help("programs are not sandboxed, so read it first")
}

/// The interpreter, or an error that says that the strategy called `name` needs one.
pub fn interpreter_for(name: &str) -> Result<&'static dyn Interpreter> {
    INTERPRETER.get().copied().ok_or_else(|| {
        Error::input(format!("{name} is Python, and this `plotwright` was built without it"))
            .help("install the Python package, whose `plotwright` command runs both; see docs/python.md")
    })
}
