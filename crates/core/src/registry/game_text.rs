//! The source code of a scripted game, and the naming of its file.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::text::Source;

pub const GAME_ENDING: &str = ".game.rhai";

#[derive(Clone, Debug)]
pub struct GameText {
    pub name: String,
    pub source: Source,
    /// The script's file. It is `None` for a bundled game, and for one that was stored with results.
    pub path: Option<PathBuf>,
    /// True if the script comes from a results folder or a checkpoint, where the user cannot edit it.
    pub is_stored: bool,
}

/// A scripted game in the form that results and checkpoints store.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StoredGame {
    pub name: String,
    pub text: String,
}

impl StoredGame {
    /// Strips the `GOAL`, `TEAMS` and `UNIT` constants, so that scripts that differ only in those compare as equal.
    pub fn without_objective(self) -> Self {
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
    /// Wraps a script that has no file. Messages show `<place>` instead of a folder.
    pub fn without_file(place: &str, name: &str, text: &str) -> Self {
        let source = Source::new(&format!("<{place}>/{name}{GAME_ENDING}"), text);
        Self { name: name.to_owned(), source, path: None, is_stored: false }
    }

    /// Wraps the unsaved text of an editor's buffer.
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

/// Extracts `NAME` from a file called `NAME.game.rhai`, whose ending may be in any letter case.
pub fn name_of_game(path: &Path) -> Option<String> {
    let file = path.file_name()?.to_string_lossy();
    let (name, ending) = file.split_at_checked(file.len().checked_sub(GAME_ENDING.len())?)?;
    (!name.is_empty() && ending.eq_ignore_ascii_case(GAME_ENDING)).then(|| name.to_owned())
}
