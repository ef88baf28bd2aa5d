//! Finds entrants that are plain copies: the same code, whatever its comments, layout and file names.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;

use plotwright_core::text::printable;
use plotwright_files::is_same_file;
use plotwright_language::token_hash;
use plotwright_script::Strategy;
use serde::{Deserialize, Serialize};

use super::program::Launch;
use super::program_files::with_needed_files;
use super::roster::{Member, Roster};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlainCopy {
    pub name: String,
    /// A bundled strategy, or an entrant that is listed earlier.
    pub of: String,
    pub is_of_bundled: bool,
    /// The name of the copied file, if the copy is a file that the entrant loads and not its main script.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
}

impl PlainCopy {
    pub fn all_in(roster: &Roster) -> Vec<Self> {
        let registry = &roster.rules.registry;
        let mut bundled = HashMap::new();
        for strategy in registry.strategy_names().filter_map(|name| registry.strategy(name)) {
            bundled.extend(token_hash(&strategy.text).map(|token_hash| (token_hash, strategy.name.to_string())));
        }
        let mut earlier: HashMap<_, Vec<&Strategy>> = HashMap::new();
        let mut copies = Vec::new();
        for strategy in roster.members.iter().filter_map(Member::strategy) {
            let code: Vec<u64> = strategy.rhai_texts().filter_map(token_hash).collect();
            // A class's digest misses the modules that its methods import as they run.
            let of_class = strategy.stand_in().map(|stand_in| {
                let modules = stand_in.files.iter().rev().skip(1).map(|(_, source)| source.text());
                (&stand_in.class.outline().digest, Vec::from_iter(modules))
            });
            let alike = earlier.entry((code, of_class, strategy.model().map(|model| &model.fingerprint))).or_default();
            copies.extend(Self::of_bundled(strategy, &bundled).or_else(|| Self::of_entrant(strategy, alike)));
            alike.push(strategy);
        }
        copies.extend(Self::among_bots(roster));
        copies
    }

    /// Finds the outside bots whose files hold the same words as those of an earlier one.
    fn among_bots(roster: &Roster) -> Vec<Self> {
        let mut earlier = HashMap::new();
        let mut copies = Vec::new();
        for member in &roster.members {
            let Member::Bot(bot) = member else { continue };
            let Some(launch) = bot.program.launch().filter(|launch| !launch.files.is_empty()) else { continue };
            let files = Vec::from_iter(launch.files.iter().map(|file| launch.folder.join(file)));
            let Some(key) = words_hash(launch, &files) else { continue };
            let (of, original) = earlier.entry(key).or_insert((&bot.name, files.clone()));
            if !files.iter().zip(&*original).all(|(own, other)| is_same_file(own, other)) {
                copies.push(Self { name: bot.name.clone(), of: (*of).clone(), is_of_bundled: false, file: None });
            }
        }
        copies
    }

    fn of_bundled(strategy: &Strategy, bundled: &HashMap<u64, String>) -> Option<Self> {
        let texts: Vec<_> = strategy.texts_on_disk().collect();
        texts.iter().rev().enumerate().find_map(|(index, source)| {
            let of = bundled.get(&token_hash(source.text())?)?.clone();
            let file = (index > 0).then(|| source.file_name().to_owned());
            Some(Self { name: strategy.name().to_owned(), of, is_of_bundled: true, file })
        })
    }

    /// Finds an earlier entrant with the same code. One file that the organiser enters twice is not a copy.
    fn of_entrant(strategy: &Strategy, alike: &[&Strategy]) -> Option<Self> {
        let is_original =
            |other: &&&Strategy| other.overrides() == strategy.overrides() && other.path() != strategy.path();
        let of = alike.iter().find(is_original)?.name().to_owned();
        Some(Self { name: strategy.name().to_owned(), of, is_of_bundled: false, file: None })
    }

    pub fn sentence(&self) -> String {
        let [name, of] = [&self.name, &self.of].map(|text| printable(text));
        match &self.file {
            Some(file) => format!("{name} builds on {}, a copy of the bundled strategy {of}", printable(file)),
            None if self.is_of_bundled => format!("{name} is a copy of the bundled strategy {of}"),
            // Nothing tells which of them came first.
            None => format!("{name} and {of} have the same script: one is a copy of the other"),
        }
    }
}

/// Hashes a bot's command without the names of its files, and those files without their layout.
fn words_hash(launch: &Launch, files: &[PathBuf]) -> Option<u64> {
    let mut hasher = DefaultHasher::new();
    let without_name = |entry: String, file: &PathBuf| entry.replace(&*file.to_string_lossy(), "");
    launch.files.iter().fold(launch.entry.clone(), without_name).replace(['\'', '"'], "").hash(&mut hasher);
    for path in with_needed_files(files) {
        let bytes = std::fs::read(path).ok()?;
        String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').split_whitespace().for_each(|word| {
            word.hash(&mut hasher);
        });
    }
    Some(hasher.finish())
}
