//! Perft: counts the sequences of placements for a queue, which is the standard check of a move generator.

use fearless_simd::{Level, Simd};

use super::{Board, Location, Mode, MoveGenerator, Piece, TetrisRules};
use crate::vectors::dispatch_coarsely;

/// The board height in the conventional perft that Tetris programs compare. Pieces spawn in its top row.
pub const HEIGHT: u32 = 20;

/// Whether perft moves pieces by these rules, rather than by the convention (SRS, 20 rows, no half turns).
pub fn follows_rules(rules: &TetrisRules) -> bool {
    rules.is_timed() || !rules.turns_by_srs()
}

/// Counts the ways to place `queue`. If `spins` is set, a placement counts once for each kind of spin that reaches it.
pub fn perft(rules: &TetrisRules, board: &Board, queue: &[Piece], spins: bool) -> u64 {
    let mut counted = TetrisRules { height: HEIGHT, ..TetrisRules::default() };
    if follows_rules(rules) {
        counted = rules.clone();
    }
    counted.mode = if spins { Mode::Turns } else { Mode::Ticks };
    if !spins {
        counted.all_spins = None;
    }
    let mut scratch = vec![MoveGenerator::default(); queue.len()];
    dispatch_coarsely!(Level::new(), simd => count(simd, board, queue, &counted, &mut scratch))
}

fn count<S: Simd>(simd: S, board: &Board, queue: &[Piece], rules: &TetrisRules, scratch: &mut [MoveGenerator]) -> u64 {
    let Some((&piece, later)) = queue.split_first() else { return 1 };
    let Some((movegen, deeper)) = scratch.split_first_mut() else { return 1 };
    simd.vectorize(
        #[inline(always)]
        || {
            if !find(simd, board, piece, rules, movegen) {
                return 0;
            }
            if later.is_empty() {
                return movegen.count(simd);
            }
            // Build all the boards first, because a vector load of a board that was only just written stalls the CPU.
            let mut boards = Vec::with_capacity(64);
            movegen.for_each(piece, |location, _| {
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

/// Generates the piece's placements into `movegen`. Returns false if the piece cannot spawn.
#[inline(always)]
fn find<S: Simd>(simd: S, board: &Board, piece: Piece, rules: &TetrisRules, movegen: &mut MoveGenerator) -> bool {
    let start = Location::spawn(piece, rules.spawn_row());
    let can_spawn = board.max_height() <= rules.spawn_row() || board.fits(start);
    if can_spawn {
        movegen.find_by_rules(rules, simd.level(), board, start);
    }
    can_spawn
}
