//! A game in progress, and the programs at its seats.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::keys::Key;
use super::question::Question;
use crate::{Choice, Move, Panel, Player, Position, Result, Turn};

/// The referee of one game. It never calls a player: it says what it waits for, and its caller brings the reply.
/// `Referee` is one for any game in which the seats simply take turns.
pub trait Match: Send + Sync {
    /// Plays on until it needs a reply, has something to tell, or ends a step. A step is a turn, or a tick of a clock.
    /// Until it gets the reply that it has asked for, it asks again.
    fn advance(&mut self) -> Result<Status<'_>>;

    /// Takes the reply to the `Decide` or `Ask` that `advance` last gave.
    fn reply(&mut self, reply: Reply);

    fn is_over(&self) -> bool;
    /// Each seat's result so far.
    fn outcomes(&self) -> Vec<Outcome>;
    /// One for each seat.
    fn panels(&self) -> Result<Vec<Panel>>;
    /// A key from the person at `seat`. True if a move now waits for `advance`, with no clock to bring it.
    fn press(&mut self, seat: usize, key: Key) -> Result<bool>;
    /// The moves that the person at `seat` may make now; none if it is not for them to move.
    fn choices(&self, seat: usize) -> Vec<Move>;
    /// One of `choices`, in place of the keys that would make it. It returns what `press` does.
    fn pick(&mut self, seat: usize, mv: Move) -> bool;
    /// A copy, with the same luck to come.
    fn fork(&self) -> Box<dyn Match>;
    /// What `seat` knows of the game now.
    fn view(&self, seat: usize) -> Result<Box<dyn Position>>;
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
    /// Its decisions are brought to `Match::reply`.
    Agent,
    /// An agent that also thinks between its decisions, and so wants each `Status::Forecast`.
    PonderingAgent,
    /// A person, through `Match::press` and `Match::pick`.
    Keys,
    /// Replays what an earlier game recorded.
    Tape(String),
}

impl SeatControl {
    /// For a seat whose decisions are brought to the match, by this player if there is one.
    pub fn of_agent(player: Option<&dyn Player>) -> Self {
        if player.is_some_and(Player::thinks_ahead) { Self::PonderingAgent } else { Self::Agent }
    }
}

/// Where `Match::advance` has stopped. Each `Turn` holds only its seat's view.
pub enum Status<'a> {
    /// It waits for this seat's move.
    Decide(Turn<'a>),
    /// It waits for this seat's answer to a question other than its move.
    Ask(Turn<'a>, Question),
    /// A seat that is played from a tape makes this move, or with `None` forfeits. A game that tapes keys does not tell.
    Replayed(Turn<'a>, Option<Move>),
    /// For a `SeatControl::PonderingAgent`: the position that it will face next, as far as that is known yet.
    Forecast(Turn<'a>),
    /// A step has ended. It is also the status of a game that is over, or that waits for a person's keys.
    StepEnded,
}

#[derive(Clone, Debug)]
pub enum Reply {
    Move(Choice),
    /// To a question. `None` leaves it to the game's default.
    Answer(Option<Vec<Move>>),
    Forfeit,
}

impl Reply {
    /// `None` unless it is a move.
    #[inline]
    pub fn choice(&self) -> Option<Choice> {
        if let Self::Move(choice) = self { Some(*choice) } else { None }
    }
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
