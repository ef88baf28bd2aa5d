//! Many games of 2048 at once, for training.

use std::sync::Arc;

use plotwright_core::{BatchedGames, Moment, MoveBatch, Rng};

use super::{Batch, Bitboard, ByteBoard, Mechanics, TileBoard, tile_of};
use crate::vectors::dispatch_coarsely;

struct Games<T> {
    empty: T,
    boards: Vec<T>,
    records: Vec<Record<T>>,
    batch: Batch<T>,
}

#[derive(Default)]
struct Record<T> {
    /// The board before each move so far, which `rewind` returns to.
    earlier: Vec<T>,
    merged: u64,
}

/// `ranks` is the number of tile ranks that the model being trained distinguishes. Up to 16 fit a bitboard.
pub fn games(mechanics: &Arc<Mechanics>, ranks: usize) -> Box<dyn BatchedGames> {
    let empty = ByteBoard::empty(mechanics.rules.size);
    match Bitboard::new(&empty, mechanics) {
        Some(bitboard) if ranks <= 1 << Bitboard::CELL_BITS => Box::new(Games::new(mechanics, bitboard)),
        _ => Box::new(Games::new(mechanics, empty)),
    }
}

impl<T: TileBoard> Games<T> {
    fn new(mechanics: &Arc<Mechanics>, empty: T) -> Self {
        Self { empty, boards: Vec::new(), records: Vec::new(), batch: Batch::still(mechanics.clone(), empty) }
    }

    #[inline(always)]
    fn with_new_tile(&self, board: T, rng: &mut Rng) -> T {
        if board.empty_mask() == 0 { board } else { board.with_random_tile(&self.batch.mechanics, rng) }
    }
}

impl<T: TileBoard> BatchedGames for Games<T> {
    fn add(&mut self, rng: &mut Rng) {
        let rules = &self.batch.mechanics.rules;
        let mut board = self.empty;
        for _ in 0..rules.start_tiles + u32::from(rules.spawns_before_move) {
            board = self.with_new_tile(board, rng);
        }
        self.boards.push(board);
        self.records.push(Record::default());
    }

    fn add_doubled(&mut self, game: usize, moves: usize, from_rank: u8) {
        let original = self.records[game].earlier[moves];
        let mut board = self.empty;
        for row in 0..board.size() {
            for column in 0..board.size() {
                let rank = original.rank(row, column);
                board = board.with(row, column, rank + u8::from(rank >= from_rank));
            }
        }
        self.boards.push(board);
        self.records.push(Record::default());
    }

    fn highest_rank(&self, game: usize) -> u8 {
        self.boards[game].max_rank()
    }

    fn score(&self, game: usize) -> i64 {
        let scores_max_tile = self.batch.mechanics.rules.scores_max_tile;
        (if scores_max_tile { tile_of(self.boards[game].max_rank()) } else { self.records[game].merged }) as i64
    }

    fn remove(&mut self, game: usize) {
        self.boards.swap_remove(game);
        self.records.swap_remove(game);
    }

    fn rewind(&mut self, game: usize, moves: usize) {
        self.boards[game] = self.records[game].earlier[moves];
        self.records[game].earlier.truncate(moves);
    }

    fn expand(&mut self, ends: &mut Vec<usize>) -> &dyn MoveBatch {
        dispatch_coarsely!(self.batch.level, _ => self.batch.generate_for_each(&self.boards, ends));
        &self.batch
    }

    fn play(&mut self, game: usize, lane: usize, rng: &mut Rng) -> bool {
        dispatch_coarsely!(self.batch.level, _ => {
            let direction = self.batch.moves()[lane].0 as usize;
            self.records[game].earlier.push(self.boards[game]);
            self.records[game].merged += self.boards[game].gained(&self.batch.mechanics, direction);
            let after = self.batch.boards(Moment::After)[lane];
            self.boards[game] = if self.batch.spawns_after(lane) { self.with_new_tile(after, rng) } else { after };
            !self.boards[game].may_overflow()
        })
    }
}
