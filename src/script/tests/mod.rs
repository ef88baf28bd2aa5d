//! The script contract, as a script's author meets it.

mod contract;
mod mistakes;
mod reload;

use std::path::Path;

use tempfile::TempDir;

use super::{LoadOptions, Origin, Recipe, Strategy};
use crate::Result;

/// A folder that holds these files.
fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| crate::stored::replace(&folder.path().join(name), text.as_bytes()).unwrap());
    folder
}

/// Under the script's own rules.
fn load(path: &Path) -> Result<Strategy> {
    Recipe::new(Origin::File(path.to_owned()), LoadOptions::default()).load()
}
