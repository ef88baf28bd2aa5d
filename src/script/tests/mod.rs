//! The script contract, as a script's author meets it.

mod compiler;
mod declarations;
mod editing;
mod engines;
mod generator;
mod lookahead;
mod mistakes;
mod own_primitives;
mod reload;
mod shortcuts;

use std::path::Path;

use tempfile::TempDir;

use super::{LoadOptions, ScriptSource, Strategy, StrategySpec};
use crate::{Registry, Result};

/// A folder that holds these files.
fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files.iter() {
        crate::stored::replace(&folder.path().join(name), text.as_bytes()).unwrap();
    }
    folder
}

/// Under the script's own rules.
fn load(path: &Path) -> Result<Strategy> {
    StrategySpec::new(ScriptSource::File(path.to_owned()), LoadOptions::new(&Registry::bundled())).load()
}
