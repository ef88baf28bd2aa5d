//! The script contract, as a script's author meets it.

mod declarations;
mod mistakes;
mod reload;

use std::path::Path;

use tempfile::TempDir;

use super::{LoadOptions, ScriptSource, Strategy, StrategySpec};
use crate::Result;

/// A folder that holds these files.
fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| crate::stored::replace(&folder.path().join(name), text.as_bytes()).unwrap());
    folder
}

/// Under the script's own rules.
fn load(path: &Path) -> Result<Strategy> {
    StrategySpec::new(ScriptSource::File(path.to_owned()), LoadOptions::default()).load()
}
