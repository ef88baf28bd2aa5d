//! Finds the rules that a user names: a rule set, a RON file or a game's script, `NAME.game.rhai`.

use std::path::{Path, PathBuf};

use plotwright_core::text::has_extension;
use plotwright_core::text::ron::Node;
use plotwright_core::{Error, GameText, Registry, Result, Rules, extended_rules, name_of_game};

use crate::{folder_of, read_game, read_source};

const MAX_FILES_EXTENDED: usize = 16;

pub fn find_rules(registry: &Registry, name_or_path: impl AsRef<Path>) -> Result<Rules> {
    find(registry, name_or_path.as_ref(), Path::new(""), 0)
}

/// Reads the rules that a RON value gives: a name, a path relative to `folder`, or inline fields.
pub fn rules_from_node(registry: &Registry, node: Node<'_>, folder: &Path) -> Result<Rules> {
    if node.is_compound() {
        return extended_rules(node, |parent| find(registry, parent.as_ref(), folder, 0));
    }
    find(registry, node.word()?.as_ref(), folder, 0).map_err(|error| node.place(error))
}

/// `depth` is the length of the chain of `extends` so far, which is limited in order to catch cycles.
fn find(registry: &Registry, name_or_path: &Path, folder: &Path, depth: usize) -> Result<Rules> {
    let is_name = name_or_path.extension().is_none() && name_or_path.components().count() <= 1;
    if is_name {
        let name = name_or_path.to_string_lossy();
        return registry
            .named_rules(&name)
            .or_else(|unknown| registry.rules_of_script(game_named(registry, &name, folder)?.ok_or(unknown)?));
    }
    let path = folder.join(name_or_path);
    if has_extension(name_or_path, "rhai") {
        return registry.rules_of_script(read_game(&path)?);
    }
    if depth == MAX_FILES_EXTENDED {
        return Err(Error::input("these rule files extend each other in a circle"));
    }
    let folder = path.parent().unwrap_or(folder);
    extended_rules(Node::root(&read_source(&path)?), |parent| find(registry, parent.as_ref(), folder, depth + 1))
}

/// Finds the scripted game that a user means by a path or a name. Returns `None` if it is neither.
pub fn find_game(registry: &Registry, name_or_path: &Path) -> Result<Option<GameText>> {
    if name_of_game(name_or_path).is_some() {
        return read_game(name_or_path).map(Some);
    }
    game_named(registry, &name_or_path.to_string_lossy(), Path::new(""))
}

/// Finds the scripted game of this name: a file in `folder` if there is one, or else a bundled game.
fn game_named(registry: &Registry, name: &str, folder: &Path) -> Result<Option<GameText>> {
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
