//! The last chance node of expectimax on a bitboard, for an evaluation that sums a look-up table over rows and columns.
//!
//! Each of the four slides takes one SIMD lane. A board and its transpose have the same total, so vertical slides are
//! done as horizontal slides of the transpose. Each step is a separate loop, so that the CPU can overlap the outcomes.

use fearless_simd::prelude::*;
use fearless_simd::{f64x4, u8x16, u8x32, u16x16, u64x4};
use plotwright_core::{BoardEvaluator, Mean, RowScoreTable, larger};

use super::bitboard::{COLUMN, ROW, transposed};
use super::{Bitboard, Mechanics, TileBoard};

#[derive(Default)]
pub struct TableLeafEvaluator {
    outcomes: Vec<Outcome>,
}

/// One possible spawn (a tile on a cell), with the boards that the four slides make after it.
#[derive(Clone, Copy, Default)]
#[repr(C, align(32))]
struct Outcome {
    /// The four rows of each slide's board. `columns` has their columns.
    rows: [u16; 16],
    columns: [u16; 16],
    /// The evaluation of each slide. It starts as 0, or as minus infinity if the slide is illegal.
    totals: [f64; 4],
    probability: f64,
}

impl TableLeafEvaluator {
    /// The expected value of the best slide after a random spawn, with the preconditions of `LeafEvaluator::mean`.
    #[inline(always)]
    pub fn mean<S: Simd>(
        &mut self,
        simd: S,
        board: Bitboard,
        mechanics: &Mechanics,
        table: &RowScoreTable,
        judge: &BoardEvaluator<'_>,
    ) -> Mean {
        let count = board.empty_mask().count_ones() as usize * mechanics.spawns.len();
        if self.outcomes.len() < count {
            self.outcomes.resize(count, Outcome::default());
        }
        let outcomes = &mut self.outcomes[..count];
        let moves = list_outcomes(simd, board, mechanics, outcomes);
        for Outcome { rows, columns, totals, .. } in &mut *outcomes {
            for (slide, total) in totals.iter_mut().enumerate() {
                *total += sum(&rows[4 * slide..], table) + sum(&columns[4 * slide..], table);
            }
        }
        let mut value = 0.0;
        for &Outcome { totals: [left, right, up, down], probability, .. } in &*outcomes {
            value += probability * judge.worth(larger(larger(left, right), larger(up, down)));
        }
        Mean { value, moves }
    }
}

#[inline(always)]
fn sum(lines: &[u16], table: &RowScoreTable) -> f64 {
    let score = |index: usize| table[usize::from(lines[index])];
    score(0) + score(1) + score(2) + score(3)
}

/// Fills `outcomes` and returns the number of legal slides. A new tile changes only one row of each slide.
#[inline(always)]
fn list_outcomes<S: Simd>(simd: S, board: Bitboard, mechanics: &Mechanics, outcomes: &mut [Outcome]) -> u64 {
    let slid_lines = &*mechanics.rows().slid;
    let columns = board.transposed();
    let [left, right] = board.rows_slid(mechanics);
    let [up, down] = columns.rows_slid(mechanics);
    let before = u64x4::simd_from(simd, [board.0, board.0, columns.0, columns.0]);
    let slid = u64x4::simd_from(simd, [left.0, right.0, up.0, down.0]);
    let slid_transposed = transposed!(slid);

    let mut empty = board.empty_mask();
    let share = 1.0 / f64::from(empty.count_ones());
    let mut outcomes = outcomes.iter_mut();
    let mut moves = 0;
    while empty != 0 {
        let cell = Bitboard::first_cell(empty);
        empty &= empty - 1;
        let row = cell / 4;
        let column = cell % 4;
        // The bit offsets, in each slide's lane, of the row that changes and of the new tile within that row.
        let to_row = (u64x4::splat(simd, cell as u64) << u64x4::simd_from(simd, [2, 2, 4, 4])) & 48;
        let to_cell = (u64x4::splat(simd, cell as u64) << u64x4::simd_from(simd, [2, 2, 0, 0])) & 12;
        let other_rows = slid & !(u64x4::splat(simd, ROW) << to_row);
        let other_columns = slid_transposed & !(u64x4::splat(simd, COLUMN) << (to_row >> 2u32));
        for (spawn, outcome) in mechanics.spawns.iter().zip(&mut outcomes) {
            let both_ways = |line: u64, at: usize| {
                let [to_start, to_end] = slid_lines[((line | u64::from(spawn.rank) << (4 * at)) & ROW) as usize];
                u64::from(to_start) | u64::from(to_end) << 16
            };
            let lines = both_ways(board.row(row), column) | both_ways(columns.row(column), row) << 32;
            let lines = (u64x4::splat(simd, lines) >> u64x4::simd_from(simd, [0, 16, 32, 48])) & ROW;
            let after = other_rows | lines << to_row;
            let after_transposed = other_columns | as_column(lines) << (to_row >> 2u32);
            let spawned = before | u64x4::splat(simd, spawn.rank.into()) << (to_row | to_cell);
            let is_legal = after.simd_ne(spawned);
            moves += u64::from(is_legal.to_bitmask().count_ones());
            after.bitcast::<u16x16<S>>().store_slice(&mut outcome.rows);
            after_transposed.bitcast::<u16x16<S>>().store_slice(&mut outcome.columns);
            let totals = is_legal.select(f64x4::splat(simd, 0.0), f64x4::splat(simd, f64::NEG_INFINITY));
            totals.store_slice(&mut outcome.totals);
            outcome.probability = spawn.share * share;
        }
    }
    moves
}

/// Turns the row in each lane into the leftmost column of an otherwise empty board.
#[inline(always)]
fn as_column<S: Simd>(lines: u64x4<S>) -> u64x4<S> {
    let simd = lines.simd;
    // Copy into each row the byte that holds its cell. Odd rows need that byte's high nibble, so they shift it down.
    let bytes = u8x16::simd_from(simd, [0, 2, 0, 2, 1, 2, 1, 2, 8, 2, 8, 2, 9, 2, 9, 2]);
    let rows: u64x4<S> = lines.swizzle_dyn_within_blocks(u8x32::block_splat(bytes));
    rows & 0x0000_000f_0000_000f | (rows >> 4u32) & 0x000f_0000_000f_0000
}
