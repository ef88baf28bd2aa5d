//! A game in progress, and the questions that it asks its players.

use std::any::Any;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Move, MoveBatch, Panel, Tree};

/// One game, for one or more seats.
pub trait Match: Send {
    /// Plays one turn or tick. Does nothing while a turn waits for a person's keys.
    fn advance(&mut self, agents: &mut dyn Agents);
    fn is_over(&self) -> bool;
    /// Each seat's result so far.
    fn outcomes(&self) -> Vec<Outcome>;
    fn panels(&self) -> Vec<Panel>;
    /// A key from the person at `seat`.
    fn press(&mut self, seat: usize, key: Key);
    /// Calls `visit` with the decision that `seat` faces now.
    fn with_turn(&mut self, seat: usize, visit: &mut dyn FnMut(&mut dyn Turn));
}

pub struct Setup {
    pub seed: u64,
    pub seats: Vec<Control>,
    pub max_moves: Option<u64>,
    /// Whether outcomes carry tapes.
    pub record: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Control {
    Agent,
    Keys,
    /// Replays what an earlier game recorded.
    Tape(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    Left,
    Right,
    Up,
    Down,
    TurnBack,
    TurnHalf,
    Drop,
    Hold,
}

/// The programs at the seats. `None` from either method forfeits the seat.
pub trait Agents {
    fn decide(&mut self, seat: usize, turn: &mut dyn Turn) -> Option<Decision>;
    /// A seat that a tape plays is about to make this move, or to forfeit. A game with a clock does not tell.
    fn witness(&mut self, _seat: usize, _turn: &mut dyn Turn, _played: Option<Move>) {}
    /// `Some(None)` leaves the choice to the game's default.
    fn attack(&mut self, seat: usize, turn: &mut dyn Turn) -> Option<Option<Vec<Attack>>>;
}

/// One decision, showing only what its player may know.
pub trait Turn {
    fn tree(&mut self) -> &mut dyn Tree;
    fn facts(&self) -> Facts;
    /// The game's own view of the position, for protocols that speak of one game.
    fn position(&self) -> &dyn Any;
}

/// What a script reads from `turn`, or from one of its rivals.
pub type Facts = Vec<(&'static str, Fact)>;

#[derive(Clone)]
pub enum Fact {
    Nothing,
    Int(i64),
    Word(&'static str),
    Words(Vec<&'static str>),
    /// A batch of one lane, whose board after is the one meant.
    Board(Arc<dyn MoveBatch>),
    Rivals(Vec<Facts>),
}

#[derive(Clone, Copy, Debug)]
pub struct Decision {
    pub mv: Move,
    /// Idle ticks between inputs, where the game has a clock.
    pub pause: u32,
}

/// Banked lines to send. The script host has checked the target and the amount.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Attack {
    pub target: usize,
    pub lines: u32,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Outcome {
    pub moves: u64,
    pub score: i64,
    pub end: End,
    /// The turn or tick at which the seat went out; later is better.
    pub lasted: u64,
    /// The game's own figures, such as `clears` or `max_tile`.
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
    Capped,
    Forfeit,
}

impl End {
    pub fn name(self) -> &'static str {
        match self {
            Self::Unfinished => "unfinished",
            Self::Lost => "lost",
            Self::Survived => "survived",
            Self::Capped => "capped",
            Self::Forfeit => "forfeit",
        }
    }
}
