//! Counts sequences of placements: the standard check of a move generator.

use fearless_simd::{Level, Simd, dispatch};

use super::board::Board;
use super::movegen::{Moveset, Reach};
use super::piece::{Location, Piece, Spin};

const SPAWN_ROW: u32 = 19;

/// With `spins`, a T placement counts once for each kind of spin that can end in it.
pub fn perft(board: &Board, queue: &[Piece], spins: bool) -> u64 {
    let moveset = Moveset { half_turns: false, t_spins: spins, other_spins: Spin::None };
    let mut scratch = vec![Reach::default(); queue.len()];
    dispatch!(Level::new(), simd => count(simd, board, queue, moveset, &mut scratch))
}

fn count<S: Simd>(simd: S, board: &Board, queue: &[Piece], moveset: Moveset, scratch: &mut [Reach]) -> u64 {
    let Some((&piece, later)) = queue.split_first() else { return 1 };
    let Some((reach, deeper)) = scratch.split_first_mut() else { return 1 };
    let start = Location::spawn(piece, SPAWN_ROW);
    if !board.fits(start) {
        return 0;
    }
    simd.vectorize(
        #[inline(always)]
        || {
            reach.find(simd, board, start, moveset);
            if later.is_empty() {
                return reach.count(simd);
            }
            let mut total = 0;
            reach.for_each(piece, |location, _| {
                let mut next = *board;
                next.lock(location, 0);
                total += count(simd, &next, later, moveset, deeper);
            });
            total
        },
    )
}
