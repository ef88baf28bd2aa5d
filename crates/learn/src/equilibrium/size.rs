//! Estimates the size of a game's tree from random games (Knuth, 1975): a game in which there were 3, 2 and 4 moves to
//! choose from suggests a tree of 1 + 3 + 3·2 + 3·2·4 positions.

use std::fmt;

use plotwright_core::text::grouped;
use plotwright_core::{Actor, Result, Rng, cancel, limits};

use super::walk::{Game, Walk};

const MOST_GAMES: usize = 300;
const MOST_MOVES: usize = 100_000;

/// A number of positions, as its logarithm to the base 10, since it may be far too large for a float.
#[derive(Clone, Copy)]
pub struct Size(f64);

impl Size {
    pub fn estimate(game: &Game) -> Result<Self> {
        let mut walk = Walk::new(game);
        let mut rng = Rng::seeded(0);
        let mut total = f64::NEG_INFINITY;
        let mut games = 0;
        let mut moves = 0;
        while games < MOST_GAMES && moves < MOST_MOVES {
            cancel::check()?;
            let mut width = 0.0;
            total = sum_of_logarithms(total, width);
            while walk.actor() != Actor::Nobody && walk.path.len() < limits::SOLVED_GAME_MOVES {
                width += libm::log10(walk.move_count() as f64);
                total = sum_of_logarithms(total, width);
                walk.play(rng.below(walk.move_count() as u64) as usize)?;
            }
            games += 1;
            moves += walk.path.len();
            while !walk.path.is_empty() {
                walk.take_back();
            }
        }
        Ok(Self(total - libm::log10(games as f64)))
    }

    /// Whether it is worth trying to build the whole tree. The estimate may be several times too high.
    pub fn may_fit(self) -> bool {
        self.0 < libm::log10(3.0 * limits::WHOLE_TREE_POSITIONS as f64)
    }
}

fn sum_of_logarithms(a: f64, b: f64) -> f64 {
    a.max(b) + libm::log10(1.0 + libm::exp10(a.min(b) - a.max(b)))
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "about 10^{} positions", grouped(self.0.round()))
    }
}
