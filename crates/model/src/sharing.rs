//! Loads models from files or from the program itself, and keeps only one copy of each in memory.

use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::time::SystemTime;

use plotwright_core::{BuiltInModel, Result};

use crate::{Model, Shape, file};

#[derive(Clone, Debug)]
pub enum ModelSource {
    BuiltIn(BuiltInModel),
    File(PathBuf),
}

/// A file's size and timestamps, which show that it has been rewritten without the cost of reading it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FileStamp {
    bytes: u64,
    modified: Option<SystemTime>,
    created: Option<SystemTime>,
}

#[derive(PartialEq)]
enum Identity {
    BuiltIn(&'static str),
    File(PathBuf, Option<FileStamp>),
}

/// Every model that is still in use, with where it was loaded from.
static IN_MEMORY: Mutex<Vec<(Identity, Weak<Model>)>> = Mutex::new(Vec::new());

impl FileStamp {
    /// Returns `None` if the file does not exist.
    pub fn of(path: &Path) -> Option<Self> {
        let file = path.metadata().ok()?;
        Some(Self { bytes: file.len(), modified: file.modified().ok(), created: file.created().ok() })
    }
}

impl ModelSource {
    pub fn path(&self) -> Option<&Path> {
        if let Self::File(path) = self { Some(path) } else { None }
    }

    pub fn load(&self, shape: &Shape) -> Result<Arc<Model>> {
        let identity = match self {
            Self::BuiltIn(built_in) => Identity::BuiltIn(built_in.file),
            Self::File(path) => Identity::File(path.canonicalize().unwrap_or_default(), FileStamp::of(path)),
        };
        let mut in_memory = IN_MEMORY.lock().unwrap_or_else(PoisonError::into_inner);
        in_memory.retain(|(_, model)| model.strong_count() > 0);
        let mut from_here = in_memory.iter().filter(|(known, _)| *known == identity);
        let fits = |model: &Arc<Model>| shape.is_fitted_by(&model.shape);
        if let Some(model) = from_here.find_map(|(_, model)| model.upgrade().filter(fits)) {
            return Ok(model);
        }

        let read = match self {
            Self::BuiltIn(built_in) => file::read(Cursor::new(built_in.bytes), shape, built_in.file)?,
            Self::File(path) => file::read_file(path, shape)?,
        };
        let is_duplicate = |model: &Arc<Model>| {
            model.fingerprint == read.fingerprint && model.shape == read.shape && model.history == read.history
        };
        let duplicate = in_memory.iter().filter_map(|(_, model)| model.upgrade()).find(is_duplicate);
        let model = duplicate.unwrap_or_else(|| Arc::new(read));
        in_memory.push((identity, Arc::downgrade(&model)));
        Ok(model)
    }
}
