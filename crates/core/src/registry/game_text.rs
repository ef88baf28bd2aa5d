//! The source code of a scripted game, and the naming of its file.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::text::Source;

pub const GAME_ENDING: &str = ".game.rhai";

#[derive(Clone, Debug)]
pub struct GameText {
    pub name: String,
    pub source: Source,
    /// The files that the script imports, directly or not, by `module_key`. With them it needs nothing else to run.
    pub modules: BTreeMap<String, Source>,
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
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub modules: BTreeMap<String, String>,
}

impl StoredGame {
    pub fn digest(&self) -> u64 {
        twox_hash::XxHash3_64::oneshot(self.text.as_bytes())
    }

    /// Strips the `GOAL`, `TEAMS` and `UNIT` constants, so that scripts that differ only in those compare as equal.
    pub fn without_objective(self) -> Self {
        let declares = |line: &str, name: &str| {
            line.starts_with(&format!("const {name} ="))
                && line.matches(';').count() == 1
                && self.text.matches(name).count() == 1
        };
        let kept = self.text.lines().filter(|line| !["GOAL", "TEAMS", "UNIT"].iter().any(|name| declares(line, name)));
        Self { text: kept.collect::<Vec<_>>().join("\n"), ..self }
    }
}

impl GameText {
    /// Wraps a script that has no file. Messages show `<place>` instead of a folder.
    pub fn without_file(place: &str, name: &str, text: &str) -> Self {
        let source = Source::new(&format!("<{place}>/{name}{GAME_ENDING}"), text);
        Self { name: name.to_owned(), source, modules: BTreeMap::new(), path: None, is_stored: false }
    }

    pub fn of_stored(game: &StoredGame) -> Self {
        let module = |(key, text): (&String, &String)| (key.clone(), Source::new(&format!("<stored>/{key}"), text));
        Self {
            is_stored: true,
            modules: game.modules.iter().map(module).collect(),
            ..Self::without_file("stored", &game.name, &game.text)
        }
    }

    pub fn file_name(&self) -> String {
        format!("{}{GAME_ENDING}", self.name)
    }

    pub fn stored(&self) -> StoredGame {
        let modules = self.modules.iter().map(|(key, source)| (key.clone(), source.text().to_owned())).collect();
        StoredGame { name: self.name.clone(), text: self.source.text().to_owned(), modules }
    }

    /// Whether the two have the same code, under the same file names.
    pub fn is_same_as(&self, other: &Self) -> bool {
        self.source == other.source && self.modules == other.modules
    }
}

/// The path, from the game's folder, of the file that an `import` names. `importer` is the key of the file that has the
/// `import`, or empty for the game's own. Returns `None` if the path leads out of that folder.
pub fn module_key(importer: &str, name: &str) -> Option<String> {
    let mut parts: Vec<&str> = importer.split('/').collect();
    parts.pop();
    if name.starts_with(['/', '\\']) || name.contains(':') {
        return None;
    }
    for part in name.split(['/', '\\']).filter(|part| !["", "."].contains(part)) {
        if part == ".." { _ = parts.pop()? } else { parts.push(part) }
    }
    Some(parts.join("/") + if name.to_lowercase().ends_with(".rhai") { "" } else { ".rhai" })
}

/// Extracts `NAME` from a file called `NAME.game.rhai`, whose ending may be in any letter case.
pub fn name_of_game(path: &Path) -> Option<String> {
    let file = path.file_name()?.to_string_lossy();
    let (name, ending) = file.split_at_checked(file.len().checked_sub(GAME_ENDING.len())?)?;
    (!name.is_empty() && ending.eq_ignore_ascii_case(GAME_ENDING)).then(|| name.to_owned())
}
