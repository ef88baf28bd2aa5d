//! Who can take a seat. A `Contestant` lasts for a whole run, and makes a `Player` for each game.

use plotwright_core::Player;
use plotwright_script::{LiveStrategy, Strategy};

pub trait Contestant: Send + Sync {
    fn name(&self) -> &str;
    /// A player for one game, or `None` for a person, who plays through `MatchRunner::press`.
    /// A player that cannot start says so at its first decision, and so forfeits.
    fn player(&self, seed: u64, seat: usize) -> Option<Box<dyn Player>>;
    /// Differs whenever the play may differ, so that a results folder never mixes two players.
    fn fingerprint(&self) -> String;
    /// The script in force, if a script plays.
    fn strategy(&self) -> Option<Strategy> {
        None
    }
    /// If it is a script that follows edits.
    fn live(&self) -> Option<&LiveStrategy> {
        None
    }
}

/// The person at the keyboard.
pub struct Human;

impl Human {
    pub const NAME: &str = "human";
}

impl Contestant for Human {
    fn name(&self) -> &str {
        Self::NAME
    }

    fn player(&self, _seed: u64, _seat: usize) -> Option<Box<dyn Player>> {
        None
    }

    fn fingerprint(&self) -> String {
        Self::NAME.to_owned()
    }
}

/// `name`, or else the first of `name#2`, `name#3`, ... that is not taken.
pub fn unused_name(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let numbered = (2..).map(|number| format!("{name}#{number}"));
    std::iter::once(name.to_owned()).chain(numbered).find(|name| !is_taken(name)).unwrap_or_default()
}
