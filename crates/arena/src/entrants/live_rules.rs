//! Follows edits to a game's file. A game under way keeps its rules, so whoever starts games asks between them.

use std::time::{Duration, Instant};

use plotwright_core::text::Source;
use plotwright_core::{Error, Result, Rules};
use plotwright_files::read_source;

const BETWEEN_LOOKS: Duration = Duration::from_millis(100);
/// Editors write in several steps, so the file must look the same twice, this far apart.
const SETTLE: Duration = Duration::from_millis(10);

pub struct LiveRules {
    rules: Rules,
    /// `None` if the file could not be read.
    seen: Option<Source>,
    last_look: Instant,
}

impl LiveRules {
    /// `None` unless the game is a file.
    pub fn following(rules: &Rules) -> Option<Self> {
        let text = rules.game_text().filter(|text| text.path.is_some())?;
        Some(Self { rules: rules.clone(), seen: Some(text.source.clone()), last_look: Instant::now() })
    }

    /// The game's file, as messages call it.
    pub fn name(&self) -> String {
        self.rules.game_text().map(|text| text.file_name()).unwrap_or_default()
    }

    /// What to tell of a save that does not load.
    pub fn refusal(&self, error: &Error) -> String {
        format!("error: {error}\nthe last good {} plays on", self.name())
    }

    /// `look_now`, unless it has only just looked.
    pub fn look(&mut self) -> Option<Result<Rules>> {
        if self.last_look.elapsed() < BETWEEN_LOOKS {
            return None;
        }
        self.look_now()
    }

    /// The outcome of loading the file and trying it out, if it has changed since the last look.
    pub fn look_now(&mut self) -> Option<Result<Rules>> {
        self.last_look = Instant::now();
        let path = self.rules.game_text()?.path.as_deref()?;
        let first = read_source(path).ok();
        if first == self.seen {
            return None;
        }
        std::thread::sleep(SETTLE);
        let now = read_source(path);
        if now.as_ref().ok() != first.as_ref() {
            return None;
        }
        self.seen = first;
        Some(now.and_then(|source| self.rules.rewritten(source)))
    }
}
