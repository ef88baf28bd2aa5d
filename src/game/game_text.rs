//! The text of a game that is a script, and the names of such files.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::stored::folder_of;
use crate::text::Source;
use crate::{Error, Result};

pub const GAME_ENDING: &str = ".game.rhai";

#[derive(Clone, Debug)]
pub struct GameText {
    pub name: String,
    pub source: Source,
    /// `None` for a bundled game, and for one that was stored with results.
    pub path: Option<PathBuf>,
    /// It comes from a results folder or a checkpoint, where nobody can mend it.
    pub is_stored: bool,
}

/// A game as results and checkpoints keep it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StoredGame {
    pub name: String,
    pub text: String,
}

impl StoredGame {
    /// Without the lines that only say what it is played for, so that adding one makes it no other game.
    pub fn without_aims(self) -> Self {
        let declares = |line: &str, name: &str| {
            line.starts_with(&format!("const {name} ="))
                && line.matches(';').count() == 1
                && self.text.matches(name).count() == 1
        };
        let kept = self.text.lines().filter(|line| !["GOAL", "TEAMS", "UNIT"].iter().any(|name| declares(line, name)));
        Self { text: kept.collect::<Vec<_>>().join("\n"), name: self.name }
    }
}

impl GameText {
    pub fn read(path: &Path) -> Result<Self> {
        let Some(name) = name_of_game(path) else {
            let message = format!("{} is not named as a game is", path.display());
            return Err(Error::input(message).help(format!("a game's file is called NAME{GAME_ENDING}")));
        };
        Ok(Self { name, source: Source::read(path)?, path: Some(path.to_owned()), is_stored: false })
    }

    /// `place` stands for its folder in messages.
    pub fn without_file(place: &str, name: &str, text: &str) -> Self {
        let source = Source::new(&format!("<{place}>/{name}{GAME_ENDING}"), text);
        Self { name: name.to_owned(), source, path: None, is_stored: false }
    }

    /// As an editor holds it.
    pub fn unsaved(name: &str, source: &Source) -> Self {
        Self { name: name.to_owned(), source: source.clone(), path: None, is_stored: false }
    }

    pub fn of_stored(game: &StoredGame) -> Self {
        Self { is_stored: true, ..Self::without_file("stored", &game.name, &game.text) }
    }

    pub fn file_name(&self) -> String {
        format!("{}{GAME_ENDING}", self.name)
    }

    pub fn stored(&self) -> StoredGame {
        StoredGame { name: self.name.clone(), text: self.source.text().to_owned() }
    }
}

/// `None` unless the file is called `NAME.game.rhai`, in any letter case.
pub fn name_of_game(path: &Path) -> Option<String> {
    let file = path.file_name()?.to_string_lossy();
    let (name, ending) = file.split_at_checked(file.len().checked_sub(GAME_ENDING.len())?)?;
    (!name.is_empty() && ending.eq_ignore_ascii_case(GAME_ENDING)).then(|| name.to_owned())
}

/// The file of the game of this name, directly in `folder`. One in the same letter case comes first.
pub fn game_file_in(folder: &Path, name: &str) -> Option<PathBuf> {
    let mut named = game_files_in(folder);
    named.retain(|path| name_of_game(path).is_some_and(|found| found.eq_ignore_ascii_case(name)));
    named.into_iter().min_by_key(|path| name_of_game(path).as_deref() != Some(name))
}

/// In order of name. Editors' hidden files are left out.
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
