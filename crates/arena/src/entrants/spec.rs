//! An entrant as the user names it, in a file or on the command line.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use plotwright_core::text::{Place, quoted_for_a_shell};
use plotwright_core::{Error, Rules};
use plotwright_files::folder_of;
use plotwright_language::ScriptSource;
use plotwright_script::{Overrides, Strategy};

use super::contestant::Human;
use super::folders::name_of;
use super::program::Program;
use super::program_files::RUN_PREFIX;
use super::variations::Variation;

#[derive(Clone, Default)]
pub struct EntrantSpec {
    /// A bundled name, a path, a folder of scripts, `human`, or a protocol's prefix and a command.
    pub script: PathBuf,
    /// The folder that `script` is relative to.
    pub folder: PathBuf,
    pub name: Option<String>,
    /// The entrant's own submission folder, if it is part of a class.
    pub home: Option<PathBuf>,
    pub overrides: Overrides,
    /// If there are any, the script is entered once for each combination of their values.
    pub variations: Vec<Variation>,
    /// The entry's location in a tournament file, for error messages.
    pub place: Option<Place>,
    /// An entrant that a library user has already built. `script` is then only its name.
    pub ready: Option<Ready>,
    /// True for a ready strategy whose file must be neither followed nor edited, such as a results folder's copy.
    pub is_frozen: bool,
}

#[derive(Clone)]
pub enum Ready {
    Strategy(Strategy),
    /// A script or a Python class in memory, to be loaded once the run's rules are known.
    Source(ScriptSource),
    /// A factory that makes the program once the run's rules are known.
    Program(Arc<MakeProgram>),
}

type MakeProgram = dyn Fn(&Rules) -> Arc<dyn Program> + Send + Sync;

impl EntrantSpec {
    pub fn new(script: &Path) -> Self {
        Self { script: script.to_owned(), ..Self::default() }
    }

    /// The entry that runs a bot's file, in the file's own folder.
    pub fn of_bot(file: &Path) -> Self {
        let command = quoted_for_a_shell(&format!("./{}", name_of(file)));
        Self { script: format!("{RUN_PREFIX}{command}").into(), folder: folder_of(file).into(), ..Self::default() }
    }

    pub fn is_human(&self) -> bool {
        self.ready.is_none() && self.script.as_os_str().eq_ignore_ascii_case(Human::NAME)
    }

    /// Attaches the entry's location in its file to an error, unless the error already has a location.
    pub fn place(&self, error: Error) -> Error {
        match &self.place {
            Some(place) => error.at(&place.source, place.span.clone()),
            None => error,
        }
    }
}
