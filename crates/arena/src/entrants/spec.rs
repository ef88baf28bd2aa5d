//! An entrant as the user names it, in a file or on the command line.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use plotwright_core::text::Place;
use plotwright_core::{Error, Rules};
use plotwright_script::{Overrides, Strategy};

use super::contestant::{Contestant, Human};

#[derive(Clone, Default)]
pub struct EntrantSpec {
    /// A bundled name, a path, a folder of scripts, `human`, or a protocol's prefix and a command.
    pub script: PathBuf,
    /// What paths are relative to.
    pub folder: PathBuf,
    pub name: Option<String>,
    /// In a class, the subfolder that it was handed in as.
    pub home: Option<PathBuf>,
    pub overrides: Overrides,
    /// Where a file lists it.
    pub place: Option<Place>,
    /// `Some` if a user of the library has made it already, and `script` is then only its name.
    pub ready: Option<Ready>,
}

#[derive(Clone)]
pub enum Ready {
    Strategy(Strategy),
    /// It makes a contestant for the rules that the run turns out to have.
    Program(Arc<dyn Fn(&Rules) -> Arc<dyn Contestant> + Send + Sync>),
}

impl EntrantSpec {
    pub fn new(script: &Path) -> Self {
        Self { script: script.to_owned(), ..Self::default() }
    }

    pub fn is_human(&self) -> bool {
        self.ready.is_none() && self.script.as_os_str().eq_ignore_ascii_case(Human::NAME)
    }

    /// Points an error at the entry, unless it has a place of its own.
    pub fn place(&self, error: Error) -> Error {
        match &self.place {
            Some(place) => error.at(&place.source, place.span.clone()),
            None => error,
        }
    }
}
