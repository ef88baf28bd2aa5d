//! A position: the one model of a game, whether it is played alone or not, with chance or secrets or neither.

use std::any::Any;
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::moves::{Actor, Move};
use crate::{Error, MoveBatch, Panel, Readout, Result, Rng, Tree, interrupt};

/// A value that can be copied and played on. It holds no luck, so no copy can tell what will be dealt.
pub trait Position: Any + Send + Sync {
    fn actor(&self) -> Actor;

    /// What the actor may do, in the game's documented order, which breaks ties.
    fn moves(&self) -> Vec<Move>;

    /// Where chance acts, the probability of each of its moves.
    fn odds(&self) -> Vec<f64>;

    /// Plays one of `moves`.
    fn play(&mut self, mv: Move);

    /// Where chance acts, plays one of its moves at random.
    fn sample(&mut self, rng: &mut Rng) {
        let drawn = rng.weighted(self.odds().into_iter());
        self.play(self.moves()[drawn]);
    }

    /// What the game is worth to a seat if it ends here. Higher is better.
    fn payoff(&self, seat: usize) -> i64;

    /// The position without what `seat` may not know; `None` if it may know everything.
    fn view(&self, seat: usize) -> Option<Box<dyn Position>>;

    fn fork(&self) -> Box<dyn Position>;

    /// The fast way to look ahead, with primitives measured for `seat`. It may reuse the memory of `spare`.
    fn tree(&self, seat: usize, spare: Option<Box<dyn Tree>>) -> Box<dyn Tree>;

    fn moves_made(&self, seat: usize) -> u64;

    /// How many seats take turns in it.
    fn seats(&self) -> usize {
        1
    }

    /// Whether a game that is played alone has been lost once it is over, rather than finished.
    fn ends_in_loss(&self) -> bool {
        true
    }

    /// `perft`, if the game has a quicker way to it than copies.
    fn count_lines(&self, _depth: u32) -> Option<Result<u64>> {
        None
    }

    /// What a script reads from `turn`: `board`, `score`, and the game's `GameInfo::turn_fields`.
    fn observations(&self, seat: usize) -> Observations;

    /// The game's own figures for a seat, as results store them. `GameInfo::statistics` says how they add up.
    fn details(&self, _seat: usize) -> serde_json::Map<String, serde_json::Value> {
        serde_json::Map::new()
    }

    /// A few words on a move of the seat that acts.
    fn move_name(&self, mv: Move) -> String;

    fn draw(&self, seat: usize) -> Panel;

    /// The same, showing a move that `seat` is about to play.
    fn draw_plan(&self, seat: usize, mv: Move) -> Panel {
        let mut panel = self.draw(seat);
        panel.readouts.push(Readout::new("move", self.move_name(mv)));
        panel
    }

    /// What `RuleSet::set_up` needs to make it again, as `seat` faces it. `None` if the game has no words for it.
    fn written(&self, _seat: usize) -> Option<WrittenPosition> {
        None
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
    pub fn score(&self) -> i64 {
        match self.position.observations(self.seat).into_iter().find(|(name, _)| name == "score") {
            Some((_, Observation::Int(score))) => score,
            _ => 0,
        }
    }

    /// A batch of one lane.
    pub fn board(&self) -> Result<Arc<dyn MoveBatch>> {
        match self.position.observations(self.seat).into_iter().find(|(name, _)| name == "board") {
            Some((_, Observation::Board(board))) => Ok(board),
            _ => Err(Error::input("this game shows no board")),
        }
    }
}

/// Named values that a script can read.
pub type Observations = Vec<(Cow<'static, str>, Observation)>;

#[derive(Clone)]
pub enum Observation {
    Nothing,
    Int(i64),
    Word(Cow<'static, str>),
    Words(Vec<Cow<'static, str>>),
    /// A batch of one lane, whose board after is the one meant.
    Board(Arc<dyn MoveBatch>),
    /// Each has the game's `GameInfo::rival_fields`.
    Rivals(Vec<Observations>),
}

/// A copy of what `seat` knows of a position.
pub fn view_of(position: &dyn Position, seat: usize) -> Box<dyn Position> {
    position.view(seat).unwrap_or_else(|| position.fork())
}

/// Counts the lines of exactly `depth` moves, chance's included: the standard check of a game's rules.
pub fn perft(position: &dyn Position, depth: u32) -> Result<u64> {
    if depth == 0 {
        return Ok(1);
    }
    if let Some(lines) = position.count_lines(depth) {
        return lines;
    }
    interrupt::check()?;
    let moves = position.moves();
    if depth == 1 {
        return Ok(moves.len() as u64);
    }
    let mut lines = 0;
    for mv in moves {
        let mut next = position.fork();
        next.play(mv);
        lines += perft(&*next, depth - 1)?;
    }
    Ok(lines)
}
