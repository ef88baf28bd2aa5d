//! Hot-reloads a game's script file. A running game keeps its rules, so the caller polls between games.

use std::time::{Duration, Instant};

use plotwright_core::{Error, GameText, Result, Rules, StoredGame};
use plotwright_files::read_game;

const POLL_INTERVAL: Duration = Duration::from_millis(100);
/// Editors save in several steps, so a change counts only if two reads this far apart give the same text.
const SETTLE: Duration = Duration::from_millis(10);

pub struct LiveRules {
    rules: Rules,
    /// The game's code at the last poll, or `None` if it could not be read.
    seen: Option<StoredGame>,
    last_poll: Instant,
}

impl LiveRules {
    /// Starts to watch the game's file. Returns `None` if the game is not defined by a file.
    pub fn following(rules: &Rules) -> Option<Self> {
        let text = rules.game_text().filter(|text| text.path.is_some())?;
        Some(Self { rules: rules.clone(), seen: Some(text.stored()), last_poll: Instant::now() })
    }

    /// The name of the game's file, for messages.
    pub fn name(&self) -> String {
        self.rules.game_text().map(|text| text.file_name()).unwrap_or_default()
    }

    /// The message to show when a saved version fails to load.
    pub fn refusal(&self, error: &Error) -> String {
        format!("error: {error}\nthe last good {} plays on", self.name())
    }

    /// Like `look_now`, but returns `None` at once if the last poll was less than `POLL_INTERVAL` ago.
    pub fn look(&mut self) -> Option<Result<Rules>> {
        if self.last_poll.elapsed() < POLL_INTERVAL {
            return None;
        }
        self.look_now()
    }

    /// Polls the file. If it has changed since the last poll, loads and checks it, and returns the result.
    pub fn look_now(&mut self) -> Option<Result<Rules>> {
        self.last_poll = Instant::now();
        let path = self.rules.game_text()?.path.as_deref()?;
        let first = read_game(path).ok().as_ref().map(GameText::stored);
        if first == self.seen {
            return None;
        }
        std::thread::sleep(SETTLE);
        let now = read_game(path);
        if now.as_ref().ok().map(GameText::stored) != first {
            return None;
        }
        self.seen = first;
        Some(now.and_then(|text| self.rules.rewritten(text)))
    }
}
