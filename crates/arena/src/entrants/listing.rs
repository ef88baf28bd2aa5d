//! What a folder of entrants holds, as a person would see it.

use std::path::{Path, PathBuf};

use plotwright_core::{Error, Result};

/// As when an editor has added `.txt`. A copy that an editor or `tune` keeps is none.
pub fn is_misnamed_script(path: &Path) -> bool {
    let name = name_of(path).to_lowercase();
    name.contains(".rhai.") && !path.with_extension("").exists()
}

pub fn subfolders_of(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = contents(folder)?;
    paths.retain(|path| path.is_dir() && !holds_results(path));
    Ok(paths)
}

/// A tournament that is run inside the folder of entrants leaves its results there.
fn holds_results(folder: &Path) -> bool {
    let is_results = |path: &Path| path.join("manifest.json").is_file() && path.join(".lock").is_file();
    let is_usual_parent = || contents(folder).is_ok_and(|held| held.iter().all(|path| is_results(path)));
    is_results(folder) || (name_of(folder) == "results" && is_usual_parent())
}

/// In order of name, without what systems and editors hide there.
pub fn contents(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = folder.read_dir().map_err(Error::io("read", folder))?;
    let mut paths: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).collect();
    paths.retain(|path| !name_of(path).starts_with('.') && name_of(path) != "__MACOSX");
    paths.sort();
    Ok(paths)
}

pub fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
