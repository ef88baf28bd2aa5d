//! A batch of 2048 moves, one in each lane: the slides of a board, or of every board that a new tile can make of it.

use std::sync::Arc;

use fearless_simd::Level;
use plotwright_core::{
    Chance, Grid, LANE_BLOCK, Moment, Move, MoveBatch, Result, RowScores, SpareBatch, SquareBoards, Successor,
    chance_is_due, no_moves_of, reuse_batch,
};

use super::primitives::{Primitives, RANK};
use super::rules::TileRules;
use super::{ByteBoard, DIRECTIONS, Mechanics, TileBoard, tile_of};
use crate::vectors::dispatch_coarsely;

pub struct Batch<T> {
    pub mechanics: Arc<Mechanics>,
    pub level: Level,
    /// The board before each lane's move. The three vectors only grow, and their first `len` lanes are in use.
    before: Vec<T>,
    after: Vec<T>,
    moves: Vec<Move>,
    len: usize,
    /// The lanes whose move loses the game.
    pub lost: Vec<usize>,
    /// Whether the batch holds one board and no move, so that a script can read that board's primitives.
    pub is_board_only: bool,
}

/// A view of a batch's vectors through which its lanes are written.
struct Lanes<'a, T> {
    rules: &'a TileRules,
    before: &'a mut [T],
    after: &'a mut [T],
    moves: &'a mut [Move],
    len: usize,
}

impl<T: TileBoard> Lanes<'_, T> {
    /// Appends the legal slides of `board`, and returns the number of lanes written so far.
    #[inline(always)]
    fn push(&mut self, board: T, slides: [T; 4]) -> usize {
        let may_idle = self.rules.idle_moves && (self.rules.full_board_loses || slides != [board; 4]);
        let after = &mut self.after[self.len..self.len + 4];
        let moves = &mut self.moves[self.len..self.len + 4];
        self.before[self.len..self.len + 4].fill(board);
        // Writing every slide and counting only the legal ones avoids an unpredictable branch.
        let mut kept = 0;
        for (direction, slid) in slides.into_iter().enumerate() {
            after[kept & 3] = slid;
            moves[kept & 3] = Move(direction as u32);
            kept += usize::from(may_idle | (slid != board));
        }
        self.len += kept;
        self.len
    }
}

impl<T: TileBoard> Batch<T> {
    /// A batch of one board and no move, for reading that board's primitives.
    pub fn still(mechanics: Arc<Mechanics>, board: T) -> Self {
        Self {
            mechanics,
            level: Level::new(),
            before: vec![board],
            after: vec![board],
            moves: vec![Move(0)],
            len: 1,
            lost: Vec::new(),
            is_board_only: true,
        }
    }

    /// Resets the batch to one board and no move. Panics on a copy that `share` made of an empty batch.
    #[inline]
    pub fn stand_still(&mut self, board: T, is_lost: bool) {
        self.clear();
        self.before[0] = board;
        self.after[0] = board;
        self.len = 1;
        self.is_board_only = true;
        if is_lost {
            self.lost.push(0);
        }
    }

    #[inline]
    pub fn clear(&mut self) {
        self.len = 0;
        self.lost.clear();
    }

    /// Whether a new tile spawns after this lane's move, provided that a cell is empty.
    #[inline]
    pub fn spawns_after(&self, lane: usize) -> bool {
        !self.is_board_only && self.mechanics.spawns_after(self.before[lane], self.after[lane])
    }

    #[inline]
    pub fn boards(&self, moment: Moment) -> &[T] {
        match moment {
            Moment::Before => &self.before[..self.len],
            Moment::After => &self.after[..self.len],
        }
    }

    /// The mechanics, and a buffer large enough for every slide after every possible spawn on this board.
    #[inline(always)]
    pub fn room_for_spawns(&mut self, board: T) -> (&Mechanics, &mut [T]) {
        let room = self.make_room(self.most_spawns(board));
        (&self.mechanics, &mut self.after[..room])
    }

    #[inline(always)]
    pub fn boards_mut(&mut self, count: usize) -> &mut [T] {
        &mut self.after[..count]
    }

    /// Keeps the first `count` boards written to that buffer. Their moves are stale, so only the boards may be read.
    #[inline(always)]
    pub fn keep_boards(&mut self, count: usize) -> &Self {
        self.clear();
        self.len = count;
        self
    }

    #[inline(always)]
    fn most_spawns(&self, board: T) -> usize {
        board.size() * board.size() * self.mechanics.spawns.len()
    }

    /// Grows the vectors to hold the slides of this many boards, and returns that number of lanes.
    #[inline(always)]
    fn make_room(&mut self, boards: usize) -> usize {
        let room = 4 * boards;
        if self.moves.len() < room {
            self.before.resize(room, T::default());
            self.after.resize(room, T::default());
            self.moves.resize(room, Move(0));
        }
        room
    }

    /// Fills the batch with the legal slides of `board`. If `chances` is given, it uses the slides after every possible
    /// spawn instead, and appends each spawn's probability and end lane to `chances`.
    #[inline(always)]
    pub fn generate(&mut self, board: T, chances: Option<&mut Vec<Chance>>) {
        let boards = if chances.is_some() { self.most_spawns(board) } else { 1 };
        self.write_lanes(
            boards,
            #[inline(always)]
            |lanes, mechanics| match chances {
                Some(chances) => board.for_each_spawn(
                    mechanics,
                    #[inline(always)]
                    |probability, spawned, slides| {
                        chances.push(Chance { probability, end: lanes.push(spawned, slides) })
                    },
                ),
                None => {
                    lanes.push(board, board.slides(mechanics));
                }
            },
        );
    }

    /// Fills the batch with the legal slides of several boards. `ends` receives the lane after each board's last slide.
    #[inline(always)]
    pub fn generate_for_each(&mut self, boards: &[T], ends: &mut Vec<usize>) {
        ends.clear();
        self.write_lanes(
            boards.len(),
            #[inline(always)]
            |lanes, mechanics| {
                for &board in boards {
                    ends.push(lanes.push(board, board.slides(mechanics)));
                }
            },
        );
    }

    #[inline(always)]
    fn write_lanes(&mut self, most_boards: usize, write: impl FnOnce(&mut Lanes<'_, T>, &Mechanics)) {
        let room = self.make_room(most_boards);
        let rules = &self.mechanics.rules;
        let mut lanes = Lanes {
            rules,
            before: &mut self.before[..room],
            after: &mut self.after[..room],
            moves: &mut self.moves[..room],
            len: 0,
        };
        write(&mut lanes, &self.mechanics);
        self.len = lanes.len;
        self.is_board_only = false;
        self.lost.clear();
        if rules.full_board_loses {
            self.lost.extend((0..self.len).filter(|&lane| self.after[lane].empty_cells() == 0));
        }
    }
}

impl<T: TileBoard> MoveBatch for Batch<T> {
    #[inline]
    fn moves(&self) -> &[Move] {
        &self.moves[..self.len]
    }

    fn lost(&self) -> &[usize] {
        &self.lost
    }

    fn is_board_only(&self) -> bool {
        self.is_board_only
    }

    fn fill(&self, primitive: usize, moment: Moment, out: &mut [f64]) -> Result<()> {
        (Primitives::<T>::ENTRIES[primitive].fill)(self, moment, 0, out);
        Ok(())
    }

    fn read_lane(&self, primitive: usize, moment: Moment, lane: usize) -> Option<f64> {
        let mut value = [0.0];
        (Primitives::<T>::ENTRIES[primitive].fill)(self, moment, lane, &mut value);
        Some(value[0])
    }

    fn cell(&self, primitive: usize, moment: Moment, lane: usize, row: i64, column: i64) -> Option<i64> {
        let board = &self.boards(moment)[lane];
        let inside = 0..board.size() as i64;
        if !inside.contains(&row) || !inside.contains(&column) {
            return None;
        }
        let rank = board.rank(row as usize, column as usize);
        Some(if primitive == RANK { rank.into() } else { tile_of(rank) as i64 })
    }

    fn squares(&self) -> Option<&dyn SquareBoards> {
        Some(self)
    }

    fn successors(&self, moment: Moment, lane: usize, how: Successor<'_>, into: &mut SpareBatch) -> Result<()> {
        let mut board = self.boards(moment)[lane];
        let is_lost = moment == Moment::After && self.lost.contains(&lane);
        let awaits_tile = moment == Moment::After && self.spawns_after(lane) && board.empty_cells() != 0;
        let stops_at_board = matches!(how, Successor::Sample(_));
        match how {
            Successor::MovesOf(_) => return Err(no_moves_of("2048")),
            Successor::Moves if awaits_tile => return Err(chance_is_due("a new tile appears first")),
            Successor::Sample(rng) | Successor::MovesAfterSample(rng) if awaits_tile => {
                board = board.with_random_tile(&self.mechanics, rng);
            }
            _ => {}
        }

        if stops_at_board {
            reused_batch(into, &self.mechanics, board).stand_still(board, is_lost);
        } else if is_lost {
            reused_batch(into, &self.mechanics, board).clear();
        } else if board.may_overflow() {
            let byte_board = ByteBoard::of(board);
            reused_batch(into, &self.mechanics, byte_board).generate(byte_board, None);
        } else {
            reused_batch(into, &self.mechanics, board).generate(board, None);
        }
        Ok(())
    }

    /// The copy holds only the lanes in use.
    fn share(&self) -> Arc<dyn MoveBatch> {
        Arc::new(Self {
            mechanics: self.mechanics.clone(),
            before: self.boards(Moment::Before).to_vec(),
            after: self.boards(Moment::After).to_vec(),
            moves: self.moves().to_vec(),
            lost: self.lost.clone(),
            ..*self
        })
    }

    fn label(&self, lane: usize) -> Result<String> {
        Ok(DIRECTIONS[self.moves()[lane].0 as usize].to_owned())
    }

    fn grid(&self, lane: usize) -> Result<Grid> {
        Ok(self.boards(Moment::After)[lane].grid())
    }
}

#[inline(always)]
fn fill_cells<T: TileBoard>(boards: &[T], out: &mut [i64], value: impl Fn(u8) -> i64) {
    let Some(size) = boards.first().map(T::size) else { return };
    for (cells, board) in out.chunks_exact_mut(size * size).zip(boards) {
        for (row, cells) in cells.chunks_exact_mut(size).enumerate() {
            for (column, cell) in cells.iter_mut().enumerate() {
                *cell = value(board.rank(row, column));
            }
        }
    }
}

#[inline(always)]
fn fill_ranks<T: TileBoard>(boards: &[T], out: &mut [[u32; LANE_BLOCK]]) {
    let block: [T; LANE_BLOCK] = std::array::from_fn(|lane| boards[lane.min(boards.len() - 1)]);
    let size = block[0].size();
    for (row, out) in out.chunks_exact_mut(size).enumerate() {
        let lines = block.map(|board| board.row(row));
        for (column, ranks) in out.iter_mut().enumerate() {
            *ranks = lines.map(|line| (line >> (column * T::CELL_BITS)) as u32 & ((1 << T::CELL_BITS) - 1));
        }
    }
}

impl<T: TileBoard> SquareBoards for Batch<T> {
    fn fill_cells(&self, primitive: usize, moment: Moment, first: usize, out: &mut [i64]) {
        let boards = &self.boards(moment)[first..];
        if primitive == RANK {
            dispatch_coarsely!(self.level, _ => fill_cells(boards, out, i64::from));
        } else {
            dispatch_coarsely!(self.level, _ => fill_cells(boards, out, |rank| tile_of(rank) as i64));
        }
    }

    fn fill_ranks(&self, moment: Moment, first: usize, out: &mut [[u32; LANE_BLOCK]]) {
        dispatch_coarsely!(self.level, _ => fill_ranks(&self.boards(moment)[first..], out));
    }

    fn sum_rows(&self, moment: Moment, scores: &mut dyn RowScores, out: &mut [f64]) {
        let boards = self.boards(moment);
        if let Some(table) = scores.table()
            && dispatch_coarsely!(self.level, _ => T::line_totals(boards, table, out))
        {
            return;
        }
        dispatch_coarsely!(self.level, _ => {
            for (total, board) in out.iter_mut().zip(boards) {
                // Add in the same order as `line_totals` does, so that the results are bit-identical.
                let rows = scores.sum(&board.rows_as_bytes()[..board.size()]);
                *total = rows + scores.sum(&board.transposed().rows_as_bytes()[..board.size()]);
            }
        });
    }
}

#[inline(always)]
fn reused_batch<'a, T: TileBoard>(
    spare: &'a mut Option<Box<dyn MoveBatch>>,
    mechanics: &Arc<Mechanics>,
    board: T,
) -> &'a mut Batch<T> {
    let batch = reuse_batch(spare, || Batch::still(mechanics.clone(), board));
    if !Arc::ptr_eq(&batch.mechanics, mechanics) {
        batch.mechanics = mechanics.clone();
    }
    batch
}
