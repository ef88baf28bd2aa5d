//! The requests that the page can send. None names a file: a script is identified by its index among the entrants.

use plotwright_arena::suites::Expectation;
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
    /// Resumes play from the decision in view.
    Play,
    /// Makes the decision in view again, and pauses at the next.
    PlayOneMove,
    Back,
    Forward,
    /// Steps by the headings of the scenes, such as from hand to hand.
    ChapterBack,
    ChapterForward,
    /// Goes to a moment on the timeline, or to the live position if `moment` is `None`.
    Seek {
        moment: Option<u64>,
    },
    NextGame,
    Speed {
        doublings: i32,
    },
    /// Chooses the seat whose decisions are explained.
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
    /// Copies the position in view to the position editor.
    Examine,
    AddCase(CaseRequest),
    /// A page was closed or has left the Games tab. This pauses a real-time game that a human is playing.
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
    /// Accepts that the file has changed since the sliders were moved, so that `Write` is allowed again.
    Keep,
    Write,
}

#[derive(Clone, Deserialize, Serialize)]
pub struct PositionForm {
    pub script: usize,
    #[serde(flatten)]
    pub position: WrittenPosition,
    /// Identifies the sender, so that a page does not overwrite its fields with the echo of its own request.
    pub author: String,
    /// Asks, once, for the position to be added to the suite.
    #[serde(default, skip_serializing)]
    pub add_case: Option<CaseRequest>,
}

/// What a new case of the suite is to expect.
#[derive(Clone, Deserialize)]
pub struct CaseRequest {
    pub expectation: Expectation,
    /// The name of the move that it is about. By default, the move that was played.
    pub label: Option<String>,
}

#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "snake_case")]
pub enum JobRequest {
    StartLadder,
    StopLadder,
    StartTraining { script: usize, minutes: f64 },
    StopTraining,
}
