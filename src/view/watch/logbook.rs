//! What the log pane holds. Scripts and the file watcher write to it from their own threads.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use super::Shared;
use crate::script::{Event, Log};
use crate::view::screen::{Entry, Tone};

const ENTRIES_KEPT: usize = 100;

#[derive(Clone, Default)]
pub struct Logbook(Shared<Pages>);

#[derive(Default)]
struct Pages {
    entries: VecDeque<Entry>,
    /// Each script's mistake stays in sight until it is mended, however much else is printed.
    mistakes: BTreeMap<String, Entry>,
}

impl Logbook {
    /// A log that writes here.
    pub fn log(&self) -> Log {
        let logbook = self.clone();
        Arc::new(move |event| {
            let text = event.to_string();
            match event {
                Event::Printed { .. } => logbook.write(Tone::Plain, text),
                Event::Warning { .. } => logbook.write(Tone::Warning, text),
                Event::Rejected { name, .. } => logbook.pin(name, text),
                Event::Reloaded { name, .. } => {
                    logbook.0.lock().mistakes.remove(&name);
                    logbook.write(Tone::Good, text);
                }
            }
        })
    }

    pub fn notice(&self, text: String) {
        self.write(Tone::Plain, text);
    }

    pub(super) fn write(&self, tone: Tone, text: String) {
        let entries = &mut self.0.lock().entries;
        if entries.len() == ENTRIES_KEPT {
            entries.pop_front();
        }
        entries.push_back(Entry { tone, text });
    }

    pub(super) fn pin(&self, name: String, text: String) {
        self.0.lock().mistakes.insert(name, Entry { tone: Tone::Bad, text });
    }

    pub(super) fn has_mistake(&self, name: &str) -> bool {
        self.0.lock().mistakes.contains_key(name)
    }

    pub(super) fn entries(&self) -> Vec<Entry> {
        let pages = self.0.lock();
        pages.entries.iter().chain(pages.mistakes.values()).cloned().collect()
    }
}
