//! What a front end says to the match controller, and what it hears back.

use plotwright_core::{Blow, End, Explanation, Key, KeyBinding, Move, Panel, Ranking, Result, Rules};
use serde::{Deserialize, Serialize};

use crate::{SeatView, Side};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "command", rename_all = "snake_case")]
pub enum Command {
    /// Plays one turn or tick. After going back, it plays on from there, and what came later is forgotten.
    Step,
    /// Plays the game to its end.
    Finish,
    /// Starts the next game, whether or not this one has ended.
    NextGame,
    /// From the person who plays.
    Press { key: Key },
    /// From that person too: one of the moves on offer.
    Pick { mv: Move },
    /// From now on, explains each decision of this seat, or of none.
    Explain { seat: Option<usize> },
    /// Shows the decision before the one in view.
    Back,
    /// Shows the decision after it.
    Forward,
    /// Shows a moment of the timeline, or the game in play.
    Seek { moment: Option<u64> },
    /// Explains the decision in view as its script would make it now. Playing on starts with that decision.
    DecideAgain,
    /// Asks for a frame.
    Show,
}

#[derive(Debug, Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum MatchEvent {
    /// Also when a game goes on from an earlier moment.
    GameStarted(GameStart),
    Frame(Frame),
    Explained {
        seat: usize,
        explanation: Explanation,
        /// What the seat was shown.
        #[serde(skip)]
        view: SeatView,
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

#[derive(Clone, Debug, Default, Serialize)]
pub struct Frame {
    /// From 1.
    pub game: u64,
    pub seats: Vec<SeatFrame>,
    /// The result, if this is the end.
    pub sides: Option<Vec<Side>>,
    pub score: Score,
    /// Of the last few moves.
    pub blows: Vec<Blow>,
    pub place: TimelinePlace,
}

/// Of the games that have ended under the rules in force.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Score {
    pub games: u64,
    /// Each side's total score if it plays alone or the game is ranked by score, and otherwise its wins.
    pub totals: Vec<i64>,
    pub counts_wins: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct TimelinePlace {
    /// The viewer has gone back to it.
    pub is_past: bool,
    pub moment: u64,
    /// The turns or ticks before it.
    pub step: u64,
    /// The moments that are kept of its game.
    pub first: u64,
    pub last: u64,
    pub has_earlier_game: bool,
    pub has_later_game: bool,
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

impl MatchEvent {
    pub(super) fn of_explanation(seat: usize, explanation: Result<Explanation>, view: SeatView) -> Self {
        match explanation {
            Ok(explanation) => Self::Explained { seat, explanation, view },
            Err(error) => Self::NotExplained { seat, reason: error.brief() },
        }
    }
}

impl Score {
    pub(super) fn new(sides: usize, rules: &Rules) -> Self {
        let counts_wins = sides > 1 && rules.properties().objective.ranking == Ranking::Wins;
        Self { games: 0, totals: vec![0; sides], counts_wins }
    }

    pub(super) fn add(&mut self, sides: &[Side]) {
        self.games += 1;
        for (total, side) in self.totals.iter_mut().zip(sides) {
            let gain = if self.counts_wins { (side.half_points_in(sides) == 2).into() } else { side.score };
            *total = total.saturating_add(gain);
        }
    }
}
