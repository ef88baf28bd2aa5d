//! Counts sequences of placements: the standard check of a move generator.

use fearless_simd::{Level, Simd};

use super::board::Board;
use super::fields::{Mode, TetrisRules};
use super::movegen::Reach;
use super::piece::{Location, Piece};
use crate::vectors::dispatch_coarsely;

/// The convention's: pieces spawn in its top row.
pub const HEIGHT: u32 = 20;

/// Whether pieces move as these rules have it, rather than by the convention.
pub fn follows(rules: &TetrisRules) -> bool {
    rules.is_timed() || !rules.turns_by_srs()
}

/// With `spins`, a placement counts once for each kind of spin that can end in it.
pub fn perft(rules: &TetrisRules, board: &Board, queue: &[Piece], spins: bool) -> u64 {
    let mut counted = TetrisRules { height: HEIGHT, ..TetrisRules::default() };
    if follows(rules) {
        counted = rules.clone();
    }
    counted.mode = if spins { Mode::Turns } else { Mode::Ticks };
    if !spins {
        counted.all_spins = None;
    }
    let mut scratch = vec![Reach::default(); queue.len()];
    dispatch_coarsely!(Level::new(), simd => count(simd, board, queue, &counted, &mut scratch))
}

fn count<S: Simd>(simd: S, board: &Board, queue: &[Piece], rules: &TetrisRules, scratch: &mut [Reach]) -> u64 {
    let Some((&piece, later)) = queue.split_first() else { return 1 };
    let Some((reach, deeper)) = scratch.split_first_mut() else { return 1 };
    simd.vectorize(
        #[inline(always)]
        || {
            if !find(simd, board, piece, rules, reach) {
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
                    total += count(simd, next, later, rules, deeper);
                } else if find(simd, next, later[0], rules, &mut deeper[0]) {
                    total += deeper[0].count(simd);
                }
            }
            total
        },
    )
}

/// False if the piece cannot spawn.
#[inline(always)]
fn find<S: Simd>(simd: S, board: &Board, piece: Piece, rules: &TetrisRules, reach: &mut Reach) -> bool {
    let start = Location::spawn(piece, rules.spawn_row());
    let can_spawn = board.max_height() <= rules.spawn_row() || board.fits(start);
    if can_spawn {
        reach.find_under(rules, simd.level(), board, start);
    }
    can_spawn
}
