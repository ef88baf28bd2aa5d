//! What the page may ask for. No request names a file: a script is its place among the entrants.

use plotwright_core::{Key, Move, WrittenPosition};
use plotwright_script::NumberKey;
use serde::{Deserialize, Serialize};

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Request {
    Games(GamesRequest),
    Sliders(SlidersRequest),
    Position(PositionForm),
    Job(JobRequest),
}

#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "snake_case")]
pub enum GamesRequest {
    Pause,
    /// From the decision in view.
    Play,
    /// Makes the decision in view again, and pauses at the next.
    PlayOneMove,
    Back,
    Forward,
    /// Without a moment, to the game in play.
    Seek {
        moment: Option<u64>,
    },
    NextGame,
    Speed {
        doublings: i32,
    },
    /// Whose decisions are explained.
    Follow {
        seat: Option<usize>,
    },
    Press {
        key: Key,
    },
    Pick {
        mv: Move,
    },
    Lineup {
        index: usize,
    },
    /// Makes the position in view that of the position's form.
    Examine,
    /// A page has gone or has left the games, perhaps that of a person who plays.
    Leave,
}

#[derive(Deserialize)]
pub struct SlidersRequest {
    pub script: usize,
    #[serde(flatten)]
    pub action: SlidersAction,
}

#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "snake_case")]
pub enum SlidersAction {
    Set {
        key: NumberKey,
        value: f64,
    },
    Reset,
    /// Keeps the numbers for the file as it is now.
    Keep,
    Write,
}

#[derive(Clone, Deserialize, Serialize)]
pub struct PositionForm {
    pub script: usize,
    #[serde(flatten)]
    pub position: WrittenPosition,
    /// Tells the page that typed it not to put it in its fields again.
    pub author: String,
}

#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "snake_case")]
pub enum JobRequest {
    StartLadder,
    StopLadder,
    StartTraining { script: usize, minutes: f64 },
    StopTraining,
}
