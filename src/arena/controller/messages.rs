//! What a front end says to the match controller, and what it hears back.

use serde::{Deserialize, Serialize};

use crate::arena::Side;
use crate::game::{End, Key, KeyBinding, Panel};
use crate::script::Explanation;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "command", rename_all = "snake_case")]
pub enum Command {
    /// Plays one turn or tick.
    Step,
    /// Plays the game to its end.
    Finish,
    /// Starts the next game, whether or not this one has ended.
    NextGame,
    /// From the person who plays.
    Press { key: Key },
    /// From now on, explains each decision of this seat, or of none.
    Explain { seat: Option<usize> },
    /// Asks for a frame.
    Show,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum MatchEvent {
    GameStarted(GameStart),
    Frame {
        seats: Vec<SeatFrame>,
    },
    Explained {
        seat: usize,
        explanation: Explanation,
    },
    /// The move stands, but its explanation failed.
    NotExplained {
        seat: usize,
        reason: String,
    },
    Forfeited {
        seat: usize,
        reason: String,
    },
    /// The game's own script made a mistake. No game counts or starts until its file is mended.
    GameFailed {
        file: String,
        reason: String,
    },
    /// A side for each seat that is no stand-in.
    GameEnded {
        sides: Vec<Side>,
    },
    /// Here and below, `message` is ready to be shown.
    Printed {
        strategy: String,
        message: String,
    },
    Warning {
        message: String,
    },
    Reloaded {
        strategy: String,
        message: String,
    },
    /// A save failed, and an earlier one plays on.
    Rejected {
        strategy: String,
        message: String,
    },
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct GameStart {
    /// From 1.
    pub game: u64,
    pub is_last: bool,
    pub rules: String,
    /// The game's file has changed, so the results so far do not go with those to come.
    pub has_new_rules: bool,
    /// Of the whole run.
    pub seed: u64,
    /// How long a step lasts, if it is one of a clock rather than a turn.
    pub tick: Option<std::time::Duration>,
    pub key_bindings: Vec<KeyBinding>,
    pub seats: Vec<SeatInfo>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct SeatInfo {
    pub name: String,
    pub is_human: bool,
    pub is_stand_in: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct SeatFrame {
    pub panel: Panel,
    /// Empty if no plot is in force.
    pub plot: String,
    /// Which save of the script is playing.
    pub version: Option<u32>,
    pub end: End,
}
