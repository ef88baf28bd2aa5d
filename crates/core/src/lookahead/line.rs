//! One line of play, which a search walks down and back up, making the moves of every seat and of chance.

use super::batch::MoveBatch;
use crate::{Actor, Move, Result, Rng};

/// It starts at one seat's turn, and knows only what that seat does. A move is its index among the legal ones.
pub trait Line: Send {
    fn seats(&self) -> usize;

    /// Goes back to the start, with a fresh guess at whatever the seat may not know.
    fn restart(&mut self, rng: &mut Rng) -> Result<()>;

    /// Replaces the position in hand with a fresh guess at it by the seat to move, which forgets what only others know.
    fn guess_again(&mut self, _rng: &mut Rng) -> Result<()> {
        Ok(())
    }

    fn actor(&self) -> Actor;

    fn move_count(&self) -> usize;

    /// As `Position::moves` gives it.
    fn move_at(&self, index: usize) -> Move;

    /// Likely to be equal for the same move in another position.
    fn move_code(&self, index: usize) -> u64;

    /// Where chance acts, adds the probability of each of its moves to `out`.
    fn odds(&mut self, out: &mut Vec<f64>) -> Result<()>;

    fn play(&mut self, index: usize) -> Result<()>;

    fn take_back(&mut self);

    /// Where chance acts, plays one of its moves at random.
    fn sample(&mut self, rng: &mut Rng) -> Result<()>;

    /// Plays at random until the game ends, or the seats have made `most` moves. Returns the moves made, with those of
    /// chance. They cannot be taken back.
    fn play_out(&mut self, rng: &mut Rng, most: u64) -> Result<u64>;

    /// Equal for positions that the seat to move cannot tell apart.
    fn key(&mut self) -> Result<u64>;

    /// What the game is worth to a seat if it ends here.
    fn payoff(&mut self, seat: usize) -> Result<i64>;

    /// The position as a batch of one lane, measured for `seat`.
    fn board(&mut self, seat: usize) -> Result<&dyn MoveBatch>;

    /// Its legal moves, measured for the seat whose line it is.
    fn steps(&mut self) -> Result<&dyn MoveBatch>;
}
