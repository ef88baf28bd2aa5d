//! The script contract, as a script's author meets it.

mod compiler;
mod declarations;
mod engines;
mod generator;
mod lookahead;
mod mistakes;
mod own_primitives;
mod reload;
mod shortcuts;

use std::path::Path;

use plotwright_core::Result;
use plotwright_language::{LoadOptions, ScriptSource};
use plotwright_script::{Strategy, StrategySpec};
use plotwright_testing::bundled;
use tempfile::TempDir;

/// A folder that holds these files.
fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files.iter() {
        plotwright_files::replace(&folder.path().join(name), text.as_bytes()).unwrap();
    }
    folder
}

/// Loads a script under the rules that it names itself.
fn load(path: &Path) -> Result<Strategy> {
    StrategySpec::new(ScriptSource::File(path.to_owned()), LoadOptions::new(&bundled())).load()
}
