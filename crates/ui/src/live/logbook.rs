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
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Tone {
    Plain,
    Good,
    Warning,
    Bad,
}

impl Logbook {
    pub fn write(&mut self, tone: Tone, text: String) {
        if self.entries.len() == ENTRIES_KEPT {
            self.entries.pop_front();
        }
        self.entries.push_back(LogEntry { tone, text });
    }

    pub fn pin_mistake(&mut self, strategy: String, text: String) {
        self.mistakes.insert(strategy, LogEntry { tone: Tone::Bad, text });
    }

    pub fn entries(&self) -> Vec<LogEntry> {
        self.entries.iter().chain(self.mistakes.values()).cloned().collect()
    }
}
