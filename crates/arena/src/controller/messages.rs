//! The commands that a front end sends to the match controller, and the events that it gets back.

use plotwright_core::{AttackEvent, End, Explanation, Key, KeyBinding, Move, Panel, Ranking, Result, Rules};
use serde::{Deserialize, Serialize};

use crate::{SeatView, Side};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "command", rename_all = "snake_case")]
pub enum Command {
    /// Plays one turn or tick. After a rewind, play resumes from that moment and the later ones are discarded.
    Step,
    /// Plays the game to its end.
    Finish,
    /// Starts the next game, whether or not this one has ended.
    NextGame,
    /// A key press by the human player.
    Press { key: Key },
    /// The human player's choice among the moves of `MatchController::offer`.
    Pick { mv: Move },
    /// Explains each decision of this seat from now on. `None` turns explanations off.
    Explain { seat: Option<usize> },
    /// Marks the worst moments of this seat from now on. `None` turns the marks off.
    Appraise { seat: Option<usize> },
    /// Shows the decision before the one in view.
    Back,
    /// Shows the decision after the one in view.
    Forward,
    /// Shows a moment of the timeline, or the live game if `None`.
    Seek { moment: Option<u64> },
    /// Reruns and explains the decision in view with the current script. Play then resumes from that decision.
    DecideAgain,
    /// Asks for a frame.
    Show,
}

#[derive(Debug, Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum MatchEvent {
    /// A game has started, or has resumed from an earlier moment.
    GameStarted(GameStart),
    /// Play resumes from an earlier moment. The results of the games after this many are forgotten.
    Rewound {
        games_kept: u64,
    },
    Frame(Frame),
    Explained {
        seat: usize,
        explanation: Explanation,
        /// The position that the seat was shown.
        #[serde(skip)]
        view: SeatView,
    },
    /// A decision could not be explained. The move itself is unaffected.
    NotExplained {
        seat: usize,
        reason: String,
    },
    Forfeited {
        seat: usize,
        reason: String,
    },
    /// The game's own script has failed. No game counts or starts until its file is fixed.
    GameFailed {
        file: String,
        reason: String,
    },
    /// The game is over, with one result for each side.
    GameEnded {
        sides: Vec<Side>,
    },
    /// A script has printed. In this event and those below, `message` is ready to display.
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
    /// An edited file failed to load, so the previous version keeps playing.
    Rejected {
        strategy: String,
        message: String,
    },
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct GameStart {
    /// The game's number, from 1.
    pub game: u64,
    /// Its number in a results folder, if it came from one.
    pub stored_game: Option<u64>,
    pub is_last: bool,
    pub rules: String,
    /// The seed of the whole run, not of this game.
    pub seed: u64,
    /// The duration of one step in a real-time game, or `None` in a turn-based one.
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
    /// The game's number, from 1.
    pub game: u64,
    pub seats: Vec<SeatFrame>,
    /// The result, if this frame shows the end of the game.
    pub sides: Option<Vec<Side>>,
    pub score: Score,
    /// The attacks made in the last few moves.
    pub blows: Vec<AttackEvent>,
    pub place: TimelinePlace,
}

/// The running score over the games that have finished under the current rules.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Score {
    pub games: u64,
    /// Each side's total score if it plays alone or the game is ranked by score, and otherwise its wins.
    pub totals: Vec<i64>,
    pub counts_wins: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct TimelinePlace {
    /// Whether the viewer has rewound to this moment.
    pub is_past: bool,
    pub moment: u64,
    /// The number of turns or ticks played before this moment.
    pub step: u64,
    /// The first and last moments of this game that are still in the timeline.
    pub first: u64,
    pub last: u64,
    pub has_earlier_game: bool,
    pub has_later_game: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct SeatFrame {
    pub panel: Panel,
    /// The name of the active plot, or empty if there is none.
    pub plot: String,
    /// The version of a hot-reloading script that is playing.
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
