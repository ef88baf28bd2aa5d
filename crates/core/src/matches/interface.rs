//! A game in progress, and the programs at its seats.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::keys::Key;
use super::question::Question;
use crate::{Choice, Move, Panel, Position, Turn};

/// The referee of one game. `Referee` is one for any game in which the seats simply take turns.
pub trait Match: Send {
    /// Plays one turn or tick. Does nothing while a turn waits for a person's keys.
    fn advance(&mut self, agents: &mut dyn Agents);
    fn is_over(&self) -> bool;
    /// Each seat's result so far.
    fn outcomes(&self) -> Vec<Outcome>;
    /// One for each seat.
    fn panels(&self) -> Vec<Panel>;
    /// A key from the person at `seat`. True if a move now waits for `advance`, with no clock to bring it.
    fn press(&mut self, seat: usize, key: Key) -> bool;
    /// The moves that the person at `seat` may make now; none if it is not for them to move.
    fn choices(&self, seat: usize) -> Vec<Move>;
    /// One of `choices`, in place of the keys that would make it. It returns what `press` does.
    fn pick(&mut self, seat: usize, mv: Move) -> bool;
    /// A copy, with the same luck to come.
    fn fork(&self) -> Box<dyn Match>;
    /// What `seat` knows of the game now.
    fn view(&self, seat: usize) -> Box<dyn Position>;
    /// Those of the last tick or turn.
    fn blows(&self) -> &[Blow] {
        &[]
    }
}

/// One seat has attacked another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Blow {
    pub from: usize,
    pub to: usize,
    /// As the game counts it, such as in lines of garbage.
    pub size: u32,
}

pub struct Setup {
    pub seed: u64,
    pub seats: Vec<SeatControl>,
    pub max_moves: Option<u64>,
    /// Whether outcomes carry tapes.
    pub record: bool,
    /// Where every seat begins, from `RuleSet::set_up` with no seed. `None` for the usual start.
    pub start: Option<Arc<dyn Position>>,
    /// How many of the seats' first moves are made at random. Only a `Referee` makes any.
    pub opening: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SeatControl {
    Agent,
    Keys,
    /// Replays what an earlier game recorded.
    Tape(String),
}

/// The seat gives up the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Forfeit;

/// The programs at the seats.
pub trait Agents {
    fn decide(&mut self, turn: Turn<'_>) -> Result<Choice, Forfeit>;
    /// `None` leaves the answer to the game's default.
    fn answer(&mut self, _turn: Turn<'_>, _question: &Question<'_>) -> Result<Option<Vec<Move>>, Forfeit> {
        Ok(None)
    }
    /// A seat that a tape plays is about to make this move, or to forfeit. A game that tapes keys does not tell.
    fn witness(&mut self, _turn: Turn<'_>, _played: Option<Move>) {}
    /// Whether the seat's program thinks between its decisions, in real time.
    fn thinks_ahead(&self, _seat: usize) -> bool {
        false
    }
    /// Under a clock, such a program is told of its next position as soon as that is known, and again if it changes.
    fn foretell(&mut self, _turn: Turn<'_>) {}
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Outcome {
    pub moves: u64,
    pub score: i64,
    pub end: End,
    /// The turn or tick at which the seat went out; later is better.
    pub lasted: u64,
    /// The game's own figures.
    pub details: serde_json::Map<String, serde_json::Value>,
    pub tape: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum End {
    /// Still playing, or stopped by the user.
    #[default]
    Unfinished,
    Lost,
    /// The last one standing.
    Survived,
    /// A game that payoffs decide has come to its end.
    Finished,
    Capped,
    Forfeit,
}

impl End {
    pub fn name(self) -> &'static str {
        match self {
            Self::Unfinished => "unfinished",
            Self::Lost => "lost",
            Self::Survived => "survived",
            Self::Finished => "finished",
            Self::Capped => "capped",
            Self::Forfeit => "forfeit",
        }
    }
}
