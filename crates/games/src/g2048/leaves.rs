//! The last level of expectimax, for a strategy that judges boards alone.
//!
//! Wherever a tile appears within one gap of a row, a slide along that row ends in the same board. So each gap is
//! slid once, and a board that has been judged before is not judged again.

use plotwright_core::{Judge, Mean, Memo, Result, larger};

use super::batch::Batch;
use super::mechanics::Mechanics;
use super::rules::MAX_SIZE;
use super::tiles::Tiles;
use crate::vectors::dispatch_coarsely;

/// Enough for the boards of a few decisions at depth 3, and small enough to stay in the processor's cache.
const MOST_REMEMBERED: usize = 1 << 14;
/// The place in `values` of a slide that moves nothing.
const ILLEGAL: u16 = 0;

/// For each direction and cell, the place in `values` of the board that follows a tile there. The cells of a vertical
/// slide go column by column. There is room to write a whole row from any cell on.
type Replies = [[u16; MAX_SIZE * (MAX_SIZE + 1)]; 4];

#[derive(Default)]
pub struct Leaves {
    /// For each tile that may spawn.
    replies: Vec<Replies>,
    /// `ILLEGAL`, then one for each board.
    values: Vec<f64>,
    memo: Memo,
    /// The boards that the memo does not hold, and then their values.
    fresh: Vec<Fresh>,
    fresh_values: Vec<f64>,
}

#[derive(Clone, Copy, Default)]
struct Fresh {
    key: u64,
    place: usize,
}

/// The boards listed so far, and the slides found illegal.
#[derive(Clone, Copy, Default)]
struct Counts {
    boards: usize,
    illegal: u64,
}

impl Leaves {
    /// The board must have an empty cell, and the rules must count only slides that move something.
    pub fn mean<T: Tiles>(&mut self, board: T, batch: &mut Batch<T>, judge: &mut Judge<'_>) -> Result<Mean> {
        let level = batch.level;
        let counts = dispatch_coarsely!(level, _ => self.list_boards(board, batch));
        if self.values.len() <= counts.boards {
            self.values.resize(counts.boards + 1, f64::NEG_INFINITY);
        }
        self.judge_fresh(counts.boards, batch, judge)?;
        Ok(dispatch_coarsely!(level, _ => self.average(board, &batch.mechanics, judge, counts.illegal)))
    }

    #[inline(always)]
    fn list_boards<T: Tiles>(&mut self, board: T, batch: &mut Batch<T>) -> Counts {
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

    /// Lists the boards that slides along the rows make. `direction` is the one that goes towards their starts.
    #[inline(always)]
    fn slide_gaps<T: Tiles>(
        &mut self,
        board: T,
        direction: usize,
        mechanics: &Mechanics,
        boards: &mut [T],
        mut counts: Counts,
    ) -> Counts {
        let slid = board.rows_slid(mechanics);
        let empty = board.empty_marks();
        let mut firsts = empty & !(empty << T::MARK_BITS & !T::FIRST_COLUMN);
        let mut lasts = empty & !((empty & !T::FIRST_COLUMN) >> T::MARK_BITS);
        while firsts != 0 {
            let ends = [T::first_marked(firsts), T::first_marked(lasts)];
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
                    // Only a tile at the end of its gap can stay where it is.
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

    fn judge_fresh<T: Tiles>(&mut self, count: usize, batch: &mut Batch<T>, judge: &mut Judge<'_>) -> Result<()> {
        let opinion = judge.shortcuts.opinion;
        if self.fresh.len() < count {
            self.fresh.resize(count, Fresh::default());
            self.fresh_values.resize(count, 0.0);
        }
        let boards = batch.boards_mut(count);
        let mut fresh = 0;
        for index in 0..count {
            let key = boards[index].key();
            let recalled = self.memo.get(opinion, key);
            self.values[index + 1] = recalled.value;
            boards[fresh] = boards[index];
            self.fresh[fresh] = Fresh { key, place: index + 1 };
            fresh += usize::from(!recalled.is_known);
        }
        if fresh == 0 {
            return Ok(());
        }
        (judge.values)(batch.alone(fresh), &mut self.fresh_values[..fresh])?;
        for (&Fresh { key, place }, &value) in self.fresh[..fresh].iter().zip(&self.fresh_values) {
            self.values[place] = value;
            self.memo.put(opinion, key, value, MOST_REMEMBERED);
        }
        Ok(())
    }

    /// In the order of `Tiles::for_each_spawn`, for the same bits.
    #[inline(always)]
    fn average<T: Tiles>(&self, board: T, mechanics: &Mechanics, judge: &Judge<'_>, illegal: u64) -> Mean {
        let mut empty = board.empty_marks();
        let cells = empty.count_ones();
        let share = 1.0 / f64::from(cells);
        let mut total = 0.0;
        while empty != 0 {
            let in_row = T::first_marked(empty);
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
