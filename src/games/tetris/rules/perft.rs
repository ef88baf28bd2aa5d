//! Counts sequences of placements: the standard check of a move generator.

use fearless_simd::{Level, Simd};

use super::board::Board;
use super::movegen::{Moveset, Reach};
use super::piece::{Location, Piece, Spin};
use crate::games::vectors::dispatch_coarsely;

const SPAWN_ROW: u32 = 19;

/// With `spins`, a T placement counts once for each kind of spin that can end in it.
pub fn perft(board: &Board, queue: &[Piece], spins: bool) -> u64 {
    let moveset = Moveset { half_turns: false, t_spins: spins, other_spins: Spin::None };
    let mut scratch = vec![Reach::default(); queue.len()];
    dispatch_coarsely!(Level::new(), simd => count(simd, board, queue, moveset, &mut scratch))
}

fn count<S: Simd>(simd: S, board: &Board, queue: &[Piece], moveset: Moveset, scratch: &mut [Reach]) -> u64 {
    let Some((&piece, later)) = queue.split_first() else { return 1 };
    let Some((reach, deeper)) = scratch.split_first_mut() else { return 1 };
    simd.vectorize(
        #[inline(always)]
        || {
            if !find(simd, board, piece, moveset, reach) {
                return 0;
            }
            if later.is_empty() {
                return reach.count(simd);
            }
            // All are made first: a board that was only just written cannot be read as a vector at once.
            let mut boards = Vec::with_capacity(64);
            reach.for_each(piece, |location, _| {
                boards.push(*board);
                if let Some(next) = boards.last_mut() {
                    next.lock(location, 0);
                }
            });
            let mut total = 0;
            for next in &boards {
                if later.len() > 1 {
                    total += count(simd, next, later, moveset, deeper);
                } else if find(simd, next, later[0], moveset, &mut deeper[0]) {
                    total += deeper[0].count(simd);
                }
            }
            total
        },
    )
}

/// False if the piece cannot spawn.
#[inline(always)]
fn find<S: Simd>(simd: S, board: &Board, piece: Piece, moveset: Moveset, reach: &mut Reach) -> bool {
    let start = Location::spawn(piece, SPAWN_ROW);
    let can_spawn = board.max_height() <= SPAWN_ROW || board.fits(start);
    if can_spawn {
        reach.find(simd.level(), board, start, moveset);
    }
    can_spawn
}
