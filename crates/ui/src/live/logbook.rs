//! The contents of the log pane: recent messages, and the current errors of scripts.

use std::collections::{BTreeMap, VecDeque};

use serde::Serialize;

const ENTRIES_KEPT: usize = 100;

#[derive(Default, Serialize)]
pub struct Logbook {
    entries: VecDeque<LogEntry>,
    /// Each script's current error, by name. It stays visible until it is fixed, however much else is logged.
    pub mistakes: BTreeMap<String, LogEntry>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct LogEntry {
    pub tone: Tone,
    /// The message, which may span several lines.
    pub text: String,
    /// The game whose result this is, for as long as a rewind may forget that game.
    #[serde(skip)]
    pub result_of: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Tone {
    Plain,
    Good,
    Warning,
    Bad,
}

impl LogEntry {
    pub fn new(tone: Tone, text: String) -> Self {
        Self { tone, text, result_of: None }
    }
}

impl Logbook {
    /// Writes what came of saving something: its message, or else its error.
    pub fn write_outcome(&mut self, outcome: plotwright_core::Result<String>) {
        match outcome {
            Ok(message) => self.write(Tone::Good, message),
            Err(error) => self.write(Tone::Warning, format!("not saved: {error}")),
        }
    }

    pub fn write(&mut self, tone: Tone, text: String) {
        self.push(LogEntry::new(tone, text));
    }

    pub fn write_result(&mut self, game: u64, text: String) {
        self.push(LogEntry { result_of: Some(game), ..LogEntry::new(Tone::Plain, text) });
    }

    pub fn forget_results_after(&mut self, game: u64) {
        self.entries.retain(|entry| entry.result_of.is_none_or(|own| own <= game));
    }

    /// Keeps the results so far for good, when a new series of games starts its numbers again.
    #[cfg(feature = "pages")]
    pub fn keep_results(&mut self) {
        self.entries.iter_mut().for_each(|entry| entry.result_of = None);
    }

    fn push(&mut self, entry: LogEntry) {
        if self.entries.len() == ENTRIES_KEPT {
            self.entries.pop_front();
        }
        self.entries.push_back(entry);
    }

    pub fn pin_mistake(&mut self, strategy: String, text: String) {
        self.mistakes.insert(strategy, LogEntry::new(Tone::Bad, text));
    }

    pub fn entries(&self) -> Vec<LogEntry> {
        self.entries.iter().chain(self.mistakes.values()).cloned().collect()
    }
}
