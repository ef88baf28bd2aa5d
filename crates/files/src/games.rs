//! The files of games that are scripts: `NAME.game.rhai`.

use std::path::{Path, PathBuf};

use plotwright_core::{Error, GAME_ENDING, GameText, Registry, Result, name_of_game};

use crate::{folder_of, read_source};

pub fn read_game(path: &Path) -> Result<GameText> {
    let Some(name) = name_of_game(path) else {
        let message = format!("{} is not named as a game is", path.display());
        return Err(Error::input(message).help(format!("a game's file is called NAME{GAME_ENDING}")));
    };
    Ok(GameText { name, source: read_source(path)?, path: Some(path.to_owned()), is_stored: false })
}

/// Finds the scripted game that a user means by a path or a name. Returns `None` if it is neither.
pub fn find_game(registry: &Registry, name_or_path: &Path) -> Result<Option<GameText>> {
    if name_of_game(name_or_path).is_some() {
        return read_game(name_or_path).map(Some);
    }
    game_named(registry, &name_or_path.to_string_lossy(), Path::new(""))
}

/// Finds the scripted game of this name: a file in `folder` if there is one, or else a bundled game.
pub fn game_named(registry: &Registry, name: &str, folder: &Path) -> Result<Option<GameText>> {
    match game_file_in(folder, name) {
        Some(path) => read_game(&path).map(Some),
        None => Ok(registry.game_script(name)),
    }
}

/// Finds the named game's file directly in `folder`, ignoring letter case but preferring an exact match.
pub fn game_file_in(folder: &Path, name: &str) -> Option<PathBuf> {
    let mut named = game_files_in(folder);
    named.retain(|path| name_of_game(path).is_some_and(|found| found.eq_ignore_ascii_case(name)));
    named.into_iter().min_by_key(|path| name_of_game(path).as_deref() != Some(name))
}

/// Lists the game files in `folder`, sorted by name. Hidden files, such as editors' backups, are left out.
pub fn game_files_in(folder: &Path) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    for entry in folder_of(&folder.join("any")).read_dir().into_iter().flatten().flatten() {
        let path = folder.join(entry.file_name());
        if name_of_game(&path).is_some_and(|name| !name.starts_with('.')) && path.is_file() {
            paths.push(path);
        }
    }
    paths.sort();
    paths
}
