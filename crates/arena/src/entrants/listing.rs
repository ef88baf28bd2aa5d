//! Lists a folder of entrants, skipping hidden files and results folders.

use std::path::{Path, PathBuf};

use plotwright_core::{Error, Result};

/// Whether a file is named like `bot.rhai.txt`. A backup that lies beside the real `bot.rhai` does not count.
pub fn is_misnamed_script(path: &Path) -> bool {
    let name = name_of(path).to_lowercase();
    name.contains(".rhai.") && !path.with_extension("").exists()
}

pub fn subfolders_of(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = contents(folder)?;
    paths.retain(|path| path.is_dir() && !holds_results(path));
    Ok(paths)
}

/// Whether a folder holds results, which a tournament that is run inside the entrants' folder leaves there.
fn holds_results(folder: &Path) -> bool {
    let is_results = |path: &Path| path.join("manifest.json").is_file() && path.join(".lock").is_file();
    let is_usual_parent = || contents(folder).is_ok_and(|held| held.iter().all(|path| is_results(path)));
    is_results(folder) || (name_of(folder) == "results" && is_usual_parent())
}

/// Lists a folder in order of name, without dotfiles and `__MACOSX`.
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
