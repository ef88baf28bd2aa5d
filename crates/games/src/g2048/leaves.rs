//! The last chance node of expectimax, for a strategy whose evaluation depends on the board and not on the move.
//!
//! A gap is a run of empty cells in a row. Wherever a tile spawns within one gap, a slide along that row gives the same
//! board, so each gap is slid only once. Evaluations are cached by the board's hash.

use plotwright_core::{BoardEvaluator, Mean, Result, ValueCache, larger};

use super::{Batch, MAX_SIZE, Mechanics, TileBoard};
use crate::vectors::dispatch_coarsely;

/// The cache's size: enough for a few decisions at depth 3, and small enough to stay in the CPU cache.
const CACHE_ENTRIES: usize = 1 << 14;
/// The index in `values` that stands for a slide that moves nothing. Its value is minus infinity.
const ILLEGAL: u16 = 0;

/// For each direction and spawn cell, the index in `values` of the board after that slide. Vertical slides number the
/// cells column by column. The array is padded so that a whole row can be written starting at any cell.
type Replies = [[u16; MAX_SIZE * (MAX_SIZE + 1)]; 4];

#[derive(Default)]
pub struct LeafEvaluator {
    /// One table for each kind of tile that may spawn.
    replies: Vec<Replies>,
    /// The evaluation of each listed board, starting at index 1. Index 0 is `ILLEGAL`.
    values: Vec<f64>,
    cache: ValueCache,
    /// The boards that were not in the cache. `miss_values` receives their evaluations.
    misses: Vec<CacheMiss>,
    miss_values: Vec<f64>,
}

#[derive(Clone, Copy, Default)]
struct CacheMiss {
    key: u64,
    place: usize,
}

/// How many boards have been listed so far, and how many slides were illegal.
#[derive(Clone, Copy, Default)]
struct Counts {
    boards: usize,
    illegal: u64,
}

impl LeafEvaluator {
    /// The expected value of the best slide after a random spawn on `board`. The board must have an empty cell, and the
    /// rules must forbid slides that move nothing.
    pub fn mean<T: TileBoard>(
        &mut self,
        board: T,
        batch: &mut Batch<T>,
        judge: &mut BoardEvaluator<'_>,
    ) -> Result<Mean> {
        let level = batch.level;
        let counts = dispatch_coarsely!(level, _ => self.list_boards(board, batch));
        if self.values.len() <= counts.boards {
            self.values.resize(counts.boards + 1, f64::NEG_INFINITY);
        }
        self.evaluate_boards(counts.boards, batch, judge)?;
        Ok(dispatch_coarsely!(level, _ => self.average(board, &batch.mechanics, judge, counts.illegal)))
    }

    #[inline(always)]
    fn list_boards<T: TileBoard>(&mut self, board: T, batch: &mut Batch<T>) -> Counts {
        let spawns = batch.mechanics.spawns.len();
        if self.replies.len() < spawns {
            self.replies.resize(spawns, [[ILLEGAL; _]; 4]);
        }
        let (mechanics, boards) = batch.room_for_spawns(board);
        let vertical = self.slide_gaps(board.transposed(), 0, mechanics, boards, Counts::default());
        let all = self.slide_gaps(board, 2, mechanics, boards, vertical);
        for board in &mut boards[..vertical.boards] {
            *board = board.transposed();
        }
        all
    }

    /// Lists the boards made by a spawn and then a slide along the rows. `direction` is the index of the slide towards
    /// the rows' starts, and `direction + 1` is the opposite one.
    #[inline(always)]
    fn slide_gaps<T: TileBoard>(
        &mut self,
        board: T,
        direction: usize,
        mechanics: &Mechanics,
        boards: &mut [T],
        mut counts: Counts,
    ) -> Counts {
        let slid = board.rows_slid(mechanics);
        let empty = board.empty_mask();
        let mut firsts = empty & !(empty << T::MASK_STRIDE & !T::FIRST_COLUMN);
        let mut lasts = empty & !((empty & !T::FIRST_COLUMN) >> T::MASK_STRIDE);
        while firsts != 0 {
            let ends = [T::first_cell(firsts), T::first_cell(lasts)];
            firsts &= firsts - 1;
            lasts &= lasts.wrapping_sub(1);
            let row = ends[0] / T::ROW_CELLS;
            let others_move = [board.differs_outside(&slid[0], row), board.differs_outside(&slid[1], row)];
            for (spawn, replies) in mechanics.spawns.iter().zip(&mut self.replies) {
                let with_tile =
                    |cell: usize| board.row(row) | u64::from(spawn.rank) << (cell % T::ROW_CELLS * T::CELL_BITS);
                let lines = board.slide_row(mechanics, with_tile(ends[0]));
                for side in 0..2 {
                    boards[counts.boards] = slid[side];
                    boards[counts.boards].set_row(row, lines[side]);
                    // The slide can be illegal only if the new tile is at the end of its gap, where it does not move.
                    let is_legal = others_move[side] | (lines[side] != with_tile(ends[side]));
                    let place = counts.boards as u16 + 1;
                    let places = &mut replies[direction + side];
                    places[ends[0]..][..T::ROW_CELLS].fill(place);
                    places[ends[side]] = place * u16::from(is_legal);
                    counts.illegal += u64::from(!is_legal);
                    counts.boards += usize::from(is_legal | (ends[0] != ends[1]));
                }
            }
        }
        counts
    }

    fn evaluate_boards<T: TileBoard>(
        &mut self,
        count: usize,
        batch: &mut Batch<T>,
        judge: &mut BoardEvaluator<'_>,
    ) -> Result<()> {
        let evaluator_id = judge.shortcuts.evaluator_id;
        if self.misses.len() < count {
            self.misses.resize(count, CacheMiss::default());
            self.miss_values.resize(count, 0.0);
        }
        let boards = batch.boards_mut(count);
        let mut misses = 0;
        for index in 0..count {
            let key = boards[index].key();
            let cached = self.cache.get(evaluator_id, key);
            self.values[index + 1] = cached.value;
            boards[misses] = boards[index];
            self.misses[misses] = CacheMiss { key, place: index + 1 };
            misses += usize::from(!cached.is_known);
        }
        if misses == 0 {
            return Ok(());
        }
        (judge.values)(batch.keep_boards(misses), &mut self.miss_values[..misses])?;
        for (&CacheMiss { key, place }, &value) in self.misses[..misses].iter().zip(&self.miss_values) {
            self.values[place] = value;
            self.cache.put(evaluator_id, key, value, CACHE_ENTRIES);
        }
        Ok(())
    }

    /// Averages the best slides over all spawns. It adds in the order of `TileBoard::for_each_spawn`, so that the
    /// result is bit-identical to that of the general search.
    #[inline(always)]
    fn average<T: TileBoard>(&self, board: T, mechanics: &Mechanics, judge: &BoardEvaluator<'_>, illegal: u64) -> Mean {
        let mut empty = board.empty_mask();
        let cells = empty.count_ones();
        let share = 1.0 / f64::from(cells);
        let mut total = 0.0;
        while empty != 0 {
            let in_row = T::first_cell(empty);
            let in_column = in_row % T::ROW_CELLS * T::ROW_CELLS + in_row / T::ROW_CELLS;
            empty &= empty - 1;
            for (spawn, replies) in mechanics.spawns.iter().zip(&self.replies) {
                let value = |direction: usize, cell: usize| self.values[usize::from(replies[direction][cell])];
                let vertical = larger(value(0, in_column), value(1, in_column));
                let across = larger(value(2, in_row), value(3, in_row));
                total += spawn.share * share * judge.worth(larger(vertical, across));
            }
        }
        Mean { value: total, moves: 4 * u64::from(cells) * mechanics.spawns.len() as u64 - illegal }
    }
}
