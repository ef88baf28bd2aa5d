//! A position: the one model of a game, whether it is played alone or not, with chance or secrets or neither.

use std::any::Any;
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::moves::{Action, Actor, Move};
use crate::{Error, Grid, MoveBatch, Observation, Panel, Readout, Result, Rng, Tree, cancel};

/// A value that can be copied and played on. It holds no luck, so no copy can tell what will be dealt.
///
/// The rules of a game may be a user's script, so whatever runs them can fail, with an error of the kind `Game`.
pub trait Position: Any + Send + Sync {
    fn actor(&self) -> Actor;

    /// What the actor may do, in the game's documented order, which breaks ties.
    fn moves(&self) -> Vec<Move>;

    /// The number that stands for one of `moves` in every position of the game.
    fn action(&self, mv: Move) -> Action {
        Action(mv.0.into())
    }

    /// What `seat` knows, as numbers.
    fn observe(&self, seat: usize) -> Result<Observation>;

    /// Where chance acts, the probability of each of its moves.
    fn odds(&self) -> Result<Vec<f64>>;

    /// Plays one of `moves`.
    fn play(&mut self, mv: Move) -> Result<()>;

    /// Where chance acts, plays one of its moves at random.
    fn sample(&mut self, rng: &mut Rng) -> Result<()> {
        let drawn = rng.weighted(self.odds()?.into_iter());
        self.play(self.moves()[drawn])
    }

    /// What the game is worth to a seat if it ends here. Higher is better.
    fn payoff(&self, seat: usize) -> i64;

    /// The position without what `seat` may not know; `None` if it may know everything.
    fn view(&self, seat: usize) -> Result<Option<Box<dyn Position>>>;

    fn fork(&self) -> Box<dyn Position>;

    /// The fast way to look ahead, with primitives measured for `seat`. It may reuse the memory of `spare`.
    fn tree(&self, seat: usize, spare: Option<Box<dyn Tree>>) -> Result<Box<dyn Tree>>;

    fn moves_made(&self, seat: usize) -> u64;

    /// How many seats take turns in it.
    fn seats(&self) -> usize {
        1
    }

    /// `perft`, if the game has a quicker way to it than copies.
    fn count_lines(&self, _depth: u32) -> Option<Result<u64>> {
        None
    }

    /// What a script reads from `turn`: `board`, `score`, and the game's `GameInfo::turn_fields`.
    fn turn_fields(&self, seat: usize) -> Result<TurnFields>;

    /// The game's own figures for a seat, as results store them. `GameInfo::statistics` says how they add up.
    fn details(&self, _seat: usize) -> serde_json::Map<String, serde_json::Value> {
        serde_json::Map::new()
    }

    /// A few words on a move of the seat that acts.
    fn move_name(&self, mv: Move) -> Result<String>;

    fn draw(&self, seat: usize) -> Result<Panel>;

    /// The same, showing a move that `seat` is about to play.
    fn draw_plan(&self, seat: usize, mv: Move) -> Result<Panel> {
        let mut panel = self.draw(seat)?;
        panel.readouts.push(Readout::new("move", self.move_name(mv)?));
        Ok(panel)
    }

    /// What `RuleSet::set_up` needs to make it again, as `seat` faces it. `None` if the game has no words for it.
    fn written(&self, _seat: usize) -> Result<Option<WrittenPosition>> {
        Ok(None)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct WrittenPosition {
    pub board: Option<String>,
    /// Of `GameInfo::position_options`, by name. A flag's value is empty.
    pub options: BTreeMap<String, String>,
}

/// A decision that a seat faces. The position is that seat's view.
#[derive(Clone, Copy)]
pub struct Turn<'a> {
    pub position: &'a dyn Position,
    pub seat: usize,
}

impl Turn<'_> {
    /// Counts the seat's own moves, from 1.
    pub fn move_number(&self) -> u64 {
        self.position.moves_made(self.seat) + 1
    }

    /// The seat's score so far, which against rivals is not its payoff.
    pub fn score(&self) -> Result<i64> {
        match self.position.turn_fields(self.seat)?.into_iter().find(|(name, _)| name == "score") {
            Some((_, TurnValue::Int(score))) => Ok(score),
            _ => Ok(0),
        }
    }

    /// A batch of one lane.
    pub fn board(&self) -> Result<Arc<dyn MoveBatch>> {
        match self.position.turn_fields(self.seat)?.into_iter().find(|(name, _)| name == "board") {
            Some((_, TurnValue::Board(board))) => Ok(board),
            _ => Err(Error::input("this game shows no board")),
        }
    }
}

/// Named values that a script can read.
pub type TurnFields = Vec<(Cow<'static, str>, TurnValue)>;

#[derive(Clone)]
pub enum TurnValue {
    Nothing,
    Int(i64),
    Word(Cow<'static, str>),
    Words(Vec<Cow<'static, str>>),
    /// A batch of one lane, whose board after is the one meant.
    Board(Arc<dyn MoveBatch>),
    /// Each has the game's `GameInfo::rival_fields`.
    Rivals(Vec<TurnFields>),
}

/// A copy of what `seat` knows of a position.
pub fn view_of(position: &dyn Position, seat: usize) -> Result<Box<dyn Position>> {
    Ok(position.view(seat)?.unwrap_or_else(|| position.fork()))
}

/// Counts the lines of exactly `depth` moves, chance's included: the standard check of a game's rules.
pub fn perft(position: &dyn Position, depth: u32) -> Result<u64> {
    if depth == 0 {
        return Ok(1);
    }
    if let Some(lines) = position.count_lines(depth) {
        return lines;
    }
    cancel::check()?;
    let moves = position.moves();
    if depth == 1 {
        return Ok(moves.len() as u64);
    }
    let mut lines = 0;
    for mv in moves {
        let mut next = position.fork();
        next.play(mv)?;
        lines += perft(&*next, depth - 1)?;
    }
    Ok(lines)
}

impl dyn Position + '_ {
    /// The board as a seat sees it. Seats that see the same board share one drawing, which is the first seat's.
    pub fn board_seen_by(&self, seat: usize) -> Result<Grid> {
        let own = self.draw(seat)?.grid;
        Ok(if own.0.is_empty() { self.draw(0)?.grid } else { own })
    }

    /// The legal move that an action stands for.
    pub fn legal_move(&self, action: Action) -> Result<Move> {
        let moves = self.moves();
        moves.iter().copied().find(|&mv| self.action(mv) == action).ok_or_else(|| {
            let legal: Vec<String> = moves.iter().map(|&mv| self.action(mv).0.to_string()).collect();
            let help = if legal.is_empty() {
                "the game is over".to_owned()
            } else {
                format!("choose from: {}", legal.join(", "))
            };
            Error::input(format!("the action {} is not legal here", action.0)).help(help)
        })
    }
}
