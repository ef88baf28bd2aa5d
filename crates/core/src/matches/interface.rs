//! The `Match` trait for a game in progress, and the types that it exchanges with its caller.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::menu::Key;
use super::move_list::ListedMove;
use crate::{Choice, Error, Move, Panel, Player, Position, Result, Turn};

/// Runs one game. A match never calls a player: it reports what it is waiting for, and its caller brings the reply.
/// `Referee` implements this trait for any game in which the seats simply take turns.
pub trait Match: Send + Sync {
    /// Runs until the match needs a reply, has an event to report, or ends a step (a turn, or a tick of the clock). It
    /// repeats a request until that has been answered.
    fn advance(&mut self) -> Result<Status<'_>>;

    /// The turn of the `Decide` that `advance` last gave, while that has not been answered.
    fn pending_turn(&self) -> Turn<'_>;

    /// Takes the reply to the `Decide` or `Ask` that `advance` last gave.
    fn reply(&mut self, reply: Reply);

    fn is_over(&self) -> bool;
    /// Each seat's result so far.
    fn outcomes(&self) -> Vec<Outcome>;
    /// Draws one panel for each seat.
    fn panels(&self) -> Result<Vec<Panel>>;
    /// Handles a key press by the person at `seat`. Returns true if the caller must now call `advance` to play a move.
    fn press(&mut self, seat: usize, key: Key) -> Result<bool>;
    /// The moves that the person at `seat` may make now. Empty if it is not their turn.
    fn choices(&self, seat: usize) -> Vec<Move>;
    /// Plays one of `choices` directly, without key presses. The result means the same as that of `press`.
    fn pick(&mut self, seat: usize, mv: Move) -> bool;
    /// Copies the match with its random generators, so the copy gets the same future chance events.
    fn fork(&self) -> Box<dyn Match>;
    /// Hands each seat that is replaying a tape over to an agent. Call it between steps.
    fn stop_replaying(&mut self);
    /// The current position, as far as `seat` knows it.
    fn view(&self, seat: usize) -> Result<Box<dyn Position>>;
    /// Every move so far, in order. Empty unless `Setup::lists_moves` was set.
    fn listed_moves(&self) -> &[ListedMove];
    /// The attacks that were made in the last tick or turn.
    fn blows(&self) -> &[AttackEvent] {
        &[]
    }
}

/// An attack by one seat on another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct AttackEvent {
    pub from: usize,
    pub to: usize,
    /// The attack's strength in the game's own unit, such as rows of garbage.
    pub size: u32,
}

#[derive(Default)]
pub struct Setup {
    pub seed: u64,
    pub seats: Vec<SeatControl>,
    pub max_moves: Option<u64>,
    /// Whether to record each seat's moves in `Outcome::tape`, for replays.
    pub record: bool,
    /// Whether to keep `Match::listed_moves`.
    pub lists_moves: bool,
    /// The starting position, made by `RuleSet::set_up` with no seed. `None` gives the game's normal start.
    pub start: Option<Arc<dyn Position>>,
    /// The number of opening moves that are played at random. Only `Referee` supports this.
    pub opening: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SeatControl {
    /// A program, whose decisions the caller passes to `Match::reply`.
    Agent,
    /// A program that also searches between its decisions, and so needs each `Status::Forecast`.
    PonderingAgent,
    /// A person, through `Match::press` and `Match::pick`.
    Keys,
    /// Replays what an earlier game recorded.
    Tape(String),
}

impl SeatControl {
    /// The control for a seat that a program plays: `PonderingAgent` if `player` ponders, and otherwise `Agent`.
    pub fn of_agent(player: Option<&dyn Player>) -> Self {
        if player.is_some_and(Player::thinks_ahead) { Self::PonderingAgent } else { Self::Agent }
    }
}

/// Where `Match::advance` has stopped. Each `Turn` holds only its seat's view.
pub enum Status<'a> {
    /// The match is waiting for this seat's move.
    Decide(Turn<'a>),
    /// The match is waiting for this seat's answer to a question other than its move.
    Ask(Turn<'a>, Question),
    /// A replayed seat is making this move, or forfeiting if it is `None`. Games that record key presses omit this.
    Replayed(Turn<'a>, Option<Move>),
    /// Shows a `SeatControl::PonderingAgent` the position that it will face next, as far as that is known yet.
    Forecast(Turn<'a>),
    /// A step has ended. It is also the status of a game that is over, or that waits for a person's keys.
    StepEnded,
}

#[derive(Clone, Debug)]
pub enum Reply {
    Move(Choice),
    /// The answer to a `Status::Ask`. `None` accepts the game's default.
    Answer(Option<Vec<Move>>),
    Forfeit,
}

impl Reply {
    /// The chosen move, if the reply is a move.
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
    /// The turn or tick at which the seat was eliminated. Later is better.
    pub lasted: u64,
    /// Game-specific statistics, from `Position::details`.
    pub details: serde_json::Map<String, serde_json::Value>,
    pub tape: String,
}

/// How a game ended for one seat.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum End {
    /// The game is still going on, or the user stopped it.
    #[default]
    Unfinished,
    /// The seat lost, as by topping out in Tetris or running out of moves in 2048.
    Lost,
    /// The seat was the last one standing.
    Survived,
    /// The game reached its normal end, and payoffs decide the result.
    Finished,
    /// The game was stopped at the limit on moves.
    Capped,
    /// The seat's player failed, or made an illegal move.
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

/// A question that a match may ask a seat besides its move. A script answers through a hook that the game declares.
#[derive(Clone, Copy, Debug)]
pub struct Question {
    /// The name of a `HookKind::Question` hook.
    pub hook: &'static str,
    /// Converts the hook's return value into moves, or says what is wrong with it.
    pub read: fn(Turn<'_>, &dyn Answer) -> Result<Vec<Move>>,
    /// The inverse of `read`, for an answer that is sent to another process.
    pub write: fn(&[Move]) -> serde_json::Value,
    /// The game's default answer at this turn, or `None` if the question does not arise there.
    pub default_answer: fn(Turn<'_>) -> Option<Vec<Move>>,
    /// The size of an answer in the game's own unit, such as the lines that it sends.
    pub amount: fn(&[Move]) -> u64,
    /// An answer in words, such as "sends 4 lines to seat 1".
    pub describe: fn(&[Move]) -> String,
}

/// How a script answers a `Question` in one position.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Answered {
    pub hook: String,
    pub answer: serde_json::Value,
    pub amount: u64,
    pub text: String,
    /// True if the script has no such hook, so that the game answered for it.
    pub is_default: bool,
}

/// A value that a script returned, as far as a game needs to look into it.
pub trait Answer {
    fn is_nothing(&self) -> bool;
    /// An integer or a finite float.
    fn number(&self) -> Option<f64>;
    /// The items of an array.
    fn items(&self) -> Option<Vec<Box<dyn Answer>>>;
    /// The keys of a map.
    fn keys(&self) -> Option<Vec<String>>;
    /// A map's value for `key`. If there is none, the result `is_nothing`.
    fn field(&self, key: &str) -> Box<dyn Answer>;
    /// Describes the value for an error message, as in `"abc"`, `NaN`, `nothing` or `an array`.
    fn describe(&self) -> String;
}

/// An outside bot's answer.
impl Answer for serde_json::Value {
    fn is_nothing(&self) -> bool {
        self.is_null()
    }

    fn number(&self) -> Option<f64> {
        self.as_f64()
    }

    fn items(&self) -> Option<Vec<Box<dyn Answer>>> {
        Some(self.as_array()?.iter().map(|item| Box::new(item.clone()) as Box<dyn Answer>).collect())
    }

    fn keys(&self) -> Option<Vec<String>> {
        Some(self.as_object()?.keys().cloned().collect())
    }

    fn field(&self, key: &str) -> Box<dyn Answer> {
        Box::new(self[key].clone())
    }

    fn describe(&self) -> String {
        self.to_string()
    }
}

/// Refuses a returned map that has a key other than those `known`.
pub fn check_answer_keys<'a>(keys: impl IntoIterator<Item = &'a str>, known: &[&str]) -> Result<()> {
    match keys.into_iter().find(|key| !known.contains(key)) {
        Some(key) => Err(Error::script(format!("the returned map has an unknown key `{key}`")).suggest(key, known)),
        None => Ok(()),
    }
}
