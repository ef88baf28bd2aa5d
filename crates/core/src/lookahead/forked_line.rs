//! A fallback `Line` for games that do not implement one. It copies the position at every move.

use std::sync::Arc;

use super::batch::MoveBatch;
use super::line::Line;
use super::tree::{ROOT, Tree};
use crate::{Action, Actor, Move, Position, Result, Rng, Secrets, Turn, limits, view_of};

struct ForkedLine {
    seat: usize,
    /// True if the game has hidden information and cannot determinize, so moves are played on an incomplete view.
    is_blind: bool,
    /// True if the positions are the real ones, and not one seat's view.
    sees_all: bool,
    /// The positions before `top`, oldest first.
    earlier: Vec<Ply>,
    top: Ply,
    tree: Option<Box<dyn Tree>>,
    board: Option<Arc<dyn MoveBatch>>,
}

struct Ply {
    position: Box<dyn Position>,
    actor: Actor,
    /// The number in each legal `Move`.
    moves: Vec<i64>,
}

impl Ply {
    fn at(position: Box<dyn Position>) -> Self {
        Self { actor: position.actor(), moves: position.moves().iter().map(|mv| mv.0.into()).collect(), position }
    }
}

impl ForkedLine {
    fn new(position: &dyn Position) -> Self {
        let top = Ply::at(position.fork());
        Self { seat: 0, is_blind: false, sees_all: false, earlier: Vec::new(), top, tree: None, board: None }
    }

    fn push_changed(&mut self, change: impl FnOnce(&mut dyn Position) -> Result<()>) -> Result<()> {
        let mut next = self.top.position.fork();
        change(&mut *next)?;
        let mut ply = Ply::at(next);
        if self.is_blind {
            // An incomplete view cannot tell who moves next or who has won, so the line ends here undecided.
            ply.actor = Actor::Chance;
        }
        self.earlier.push(std::mem::replace(&mut self.top, ply));
        Ok(())
    }

    fn tree(&mut self, seat: usize) -> Result<&mut dyn Tree> {
        let tree = self.top.position.tree(seat, self.tree.take())?;
        Ok(&mut **self.tree.insert(tree))
    }
}

impl Line for ForkedLine {
    fn seats(&self) -> usize {
        self.top.position.seats()
    }

    fn restart(&mut self, _rng: &mut Rng) -> Result<()> {
        self.earlier.truncate(1);
        self.take_back();
        Ok(())
    }

    fn actor(&self) -> Actor {
        self.top.actor
    }

    fn move_count(&self) -> usize {
        self.top.moves.len()
    }

    fn move_at(&self, index: usize) -> Move {
        Move(self.top.moves[index] as u32)
    }

    fn move_codes(&self) -> &[i64] {
        &self.top.moves
    }

    fn actions(&self, out: &mut Vec<Action>) {
        out.extend((0..self.move_count()).map(|index| self.top.position.action(self.move_at(index))));
    }

    fn odds(&mut self, out: &mut Vec<f64>) -> Result<()> {
        out.extend(self.top.position.odds()?);
        Ok(())
    }

    fn play(&mut self, index: usize) -> Result<()> {
        let mv = self.move_at(index);
        self.push_changed(|position| position.play(mv))
    }

    fn take_back(&mut self) {
        if let Some(before) = self.earlier.pop() {
            self.top = before;
        }
    }

    fn sample(&mut self, rng: &mut Rng) -> Result<()> {
        self.push_changed(|position| position.sample(rng))
    }

    fn play_out(&mut self, rng: &mut Rng, most: u64) -> Result<u64> {
        let mut made = 0;
        let mut made_by_seats = 0;
        self.push_changed(|position| {
            while made_by_seats < most && made < limits::MOVES_OF_A_SEAT {
                match position.actor() {
                    Actor::Nobody => break,
                    Actor::Chance => position.sample(rng)?,
                    Actor::Seat(_) => {
                        let moves = position.moves();
                        position.play(moves[rng.below(moves.len() as u64) as usize])?;
                        made_by_seats += 1;
                    }
                }
                made += 1;
            }
            Ok(())
        })?;
        Ok(made)
    }

    fn key(&mut self) -> Result<u64> {
        Ok(self.tree(self.seat)?.key(ROOT))
    }

    fn view_key(&mut self, seat: usize) -> Result<u64> {
        view_of(&*self.top.position, seat)?.view_key(seat)
    }

    fn payoff(&mut self, seat: usize) -> Result<i64> {
        Ok(self.top.position.payoff(seat))
    }

    fn board(&mut self, seat: usize) -> Result<&dyn MoveBatch> {
        let view = if self.sees_all { self.top.position.view(seat)? } else { None };
        let board = Turn { position: view.as_deref().unwrap_or(&*self.top.position), seat }.board()?;
        Ok(&**self.board.insert(board))
    }

    fn steps(&mut self, seat: usize) -> Result<&dyn MoveBatch> {
        self.tree(seat)?.expand(ROOT)
    }
}

/// The tree's own `Line`, or if it has none a `ForkedLine`, which is put in `home`. The tree's root must be `turn`.
pub fn line_of<'a>(
    turn: Turn<'_>,
    secrets: Secrets,
    tree: &'a mut dyn Tree,
    home: &'a mut Option<Box<dyn Line>>,
) -> Result<&'a mut dyn Line> {
    if let Some(line) = tree.line()? {
        return Ok(line);
    }
    let line = ForkedLine { seat: turn.seat, is_blind: secrets == Secrets::Kept, ..ForkedLine::new(turn.position) };
    Ok(&mut **home.insert(Box::new(line)))
}

/// A line through the real positions that follow this one, for a solver, which plays every seat. Its boards show only
/// the view of the seat that they are measured for.
pub fn referee_line(position: &dyn Position) -> Box<dyn Line> {
    position.fast_referee_line().unwrap_or_else(|| Box::new(ForkedLine { sees_all: true, ..ForkedLine::new(position) }))
}
