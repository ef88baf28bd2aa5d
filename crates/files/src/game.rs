//! Reading a game's script, with the files that it imports.

use std::collections::BTreeMap;
use std::path::Path;

use plotwright_core::text::Source;
use plotwright_core::{Error, GAME_ENDING, GameText, Result, limits, module_key, name_of_game};

use crate::{folder_of, read_source};

pub fn read_game(path: &Path) -> Result<GameText> {
    let name = name_in(path)?;
    with_modules(name, read_source(path)?, path)
}

/// The game that would be read from `path`, if `source` were saved there.
pub fn unsaved_game(path: &Path, source: &Source) -> Result<GameText> {
    with_modules(name_in(path)?, source.clone(), path)
}

fn name_in(path: &Path) -> Result<String> {
    name_of_game(path).ok_or_else(|| {
        let message = format!("{} is not named as a game is", path.display());
        Error::input(message).help(format!("a game's file is called NAME{GAME_ENDING}"))
    })
}

/// A file that is missing, or lies outside the game's folder, is left out. Loading the game then points at its
/// `import`.
fn with_modules(name: String, source: Source, path: &Path) -> Result<GameText> {
    let is_inside = |file: &Path| match (file.canonicalize(), folder_of(path).canonicalize()) {
        (Ok(file), Ok(folder)) => file.starts_with(folder) && file.is_file(),
        _ => false,
    };
    let mut modules = BTreeMap::new();
    let mut waiting = vec![(String::new(), source.clone())];
    while let Some((importer, text)) = waiting.pop() {
        for key in imported_names(text.text()).filter_map(|name| module_key(&importer, name)) {
            let file = path.with_file_name(&key);
            if !modules.contains_key(&key) && modules.len() < limits::SCRIPT_FILES && is_inside(&file) {
                let module = read_source(&file)?;
                modules.insert(key.clone(), module.clone());
                waiting.push((key, module));
            }
        }
    }
    Ok(GameText { name, source, modules, path: Some(path.to_owned()), is_stored: false })
}

/// The quoted text after each `import`. One inside a block comment or a string costs only a needless copy.
fn imported_names(text: &str) -> impl Iterator<Item = &str> {
    text.match_indices("import").filter_map(|(at, word)| {
        let is_comment = text[..at].rsplit('\n').next()?.trim_start().starts_with("//");
        let (name, _) = text[at + word.len()..].trim_start().strip_prefix(['"', '`'])?.split_once(['"', '`'])?;
        (!is_comment).then_some(name)
    })
}
