//! Finds entrants that are plain copies: the same code, whatever its comments, layout and file names.

use std::collections::HashMap;

use plotwright_core::text::printable;
use plotwright_language::token_hash;
use plotwright_script::Strategy;
use serde::{Deserialize, Serialize};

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
