//! The make/unmake interface, through which a search plays and takes back the moves of every seat and of chance.

use super::batch::{MoveBatch, Weighted};
use crate::{Action, Actor, Move, Result, Rng};

/// A line of play that starts at one seat's turn, and knows only what that seat knows. A move is given by its index
/// among the legal moves.
pub trait Line: Send {
    fn seats(&self) -> usize;

    /// Returns to the start, with a fresh determinization: a new random guess at the information hidden from the seat.
    fn restart(&mut self, rng: &mut Rng) -> Result<()>;

    /// Determinizes the current position again from the view of the seat to move, discarding what only others know.
    fn redeterminize(&mut self, _rng: &mut Rng) -> Result<()> {
        Ok(())
    }

    fn actor(&self) -> Actor;

    fn move_count(&self) -> usize;

    /// The `Move` that `Position::moves` has at this index.
    fn move_at(&self, index: usize) -> Move;

    /// For each legal move, a code that usually identifies it in other positions too. The history heuristic is keyed by
    /// it.
    fn move_codes(&self) -> &[i64];

    /// Appends the action of each legal move of a seat to `out`.
    fn actions(&self, out: &mut Vec<Action>);

    /// Appends the probability of each outcome to `out`, at a chance node.
    fn odds(&mut self, out: &mut Vec<f64>) -> Result<()>;

    fn play(&mut self, index: usize) -> Result<()>;

    fn take_back(&mut self);

    /// Plays a random outcome at a chance node.
    fn sample(&mut self, rng: &mut Rng) -> Result<()>;

    /// Plays a random rollout until the game ends or the seats have made `most` moves. Returns the number of moves
    /// made, including chance's. They cannot be taken back.
    fn play_out(&mut self, rng: &mut Rng, most: u64) -> Result<u64>;

    /// A hash of the information set: it is equal for positions that the seat to move cannot tell apart.
    fn key(&mut self) -> Result<u64>;

    /// The `Position::view_key` of a seat's view of the current position.
    fn view_key(&mut self, seat: usize) -> Result<u64>;

    fn has_joint_moves(&self) -> bool {
        false
    }

    /// If the seat to move is choosing at the same time as others, a hash of what those before it have chosen, which
    /// `key` leaves out. It is 0 for the first to choose.
    fn joint_move(&mut self) -> Result<Option<u64>> {
        Ok(None)
    }

    /// If the game has ended by repetition only because of the moves on this line, the number of moves that led to the
    /// earliest of the positions that it takes.
    fn repeats_since(&self) -> Option<u32> {
        None
    }

    /// Sets whether positions on this line count towards a repetition, as those of the real game always do. The current
    /// position is judged again.
    fn count_repetitions(&mut self, _counts: bool) -> Result<()> {
        Ok(())
    }

    /// The seat's payoff if the game ended in this position.
    fn payoff(&mut self, seat: usize) -> Result<i64>;

    /// Names the terms that `sum` adds up.
    fn prepare_sum(&mut self, _terms: &[Weighted]) {}

    /// The weighted sum of the position's primitives for `seat`, without the cost of a batch. On `None` the caller uses
    /// `board`, which gives the same sum, and also reports any error in the game's code.
    fn sum(&mut self, _seat: usize) -> Option<f64> {
        None
    }

    /// The `sum` after a legal move, without the cost of making the move and taking it back. It is `None` as well if
    /// the move ends the game.
    fn sum_after(&mut self, _index: usize, _seat: usize) -> Option<f64> {
        None
    }

    /// The position as a batch of one lane, measured for `seat`.
    fn board(&mut self, seat: usize) -> Result<&dyn MoveBatch>;

    /// The current position's legal moves as a batch, measured for `seat`.
    fn steps(&mut self, seat: usize) -> Result<&dyn MoveBatch>;
}
