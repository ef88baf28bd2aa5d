//! The `Contestant` trait, for anything that can play. A contestant lasts a whole run and makes a `Player` per game.

use plotwright_core::{Error, Player};
use plotwright_script::{Event, LiveStrategy, Strategy};

use super::program::Program;

pub trait Contestant: Send + Sync {
    fn name(&self) -> &str;
    /// Makes a player for one game. A human has none, and plays through `MatchRunner::press`. A player that cannot
    /// start returns the error from its first decision, and so forfeits.
    fn player(&self, seed: u64, seat: usize) -> Option<Box<dyn Player>>;
    /// Identifies how the contestant plays, so that a results folder never mixes the games of two versions.
    fn fingerprint(&self) -> String;
    /// The current version of the contestant's script, if it is a script.
    fn strategy(&self) -> Option<Strategy> {
        None
    }
    /// Called when one of its players has forfeited a game of a run, whose record keeps only one line of the error.
    fn note_forfeit(&self, _error: &Error) {}
    /// The program that plays, if the contestant is no script.
    fn program(&self) -> Option<&dyn Program> {
        None
    }
    /// Passes on a print or a warning from a copy of this contestant in another process.
    fn relay(&self, _event: Event) {}
    /// Whether a person plays, with keys or a pointer.
    fn is_human(&self) -> bool {
        false
    }
    /// The hot-reloading script, if the contestant is one.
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

    fn is_human(&self) -> bool {
        true
    }
}

/// `name`, or else the first of `name#2`, `name#3`, ... that is not taken.
pub fn unused_name(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let numbered = (2..).map(|number| format!("{name}#{number}"));
    std::iter::once(name.to_owned()).chain(numbered).find(|name| !is_taken(name)).unwrap_or_default()
}
