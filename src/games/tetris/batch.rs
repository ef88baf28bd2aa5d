//! The boards that all placements from one position lead to, a lane each.

use std::sync::Arc;

use fearless_simd::Level;
use fearless_simd::prelude::*;

use super::board::{Board, CEILING, WIDTH, rows_below};
use super::notation;
use super::piece::{Piece, Placement, Spin};
use super::position::{Effect, WellState};
use super::primitives::TABLE;
use super::rules::{Mode, Rules};
use crate::game::{Grid, LANE_BLOCK, Moment, Move, MoveBatch};

#[derive(Clone)]
pub struct Batch {
    pub rules: Arc<Rules>,
    pub level: Level,
    pub queue: Vec<Piece>,
    pub parent: WellState,
    pub moves: Vec<Move>,
    /// Never shrinks; only those that `moves` needs are meaningful.
    pub blocks: Vec<Block>,
    lost: Vec<usize>,
    /// One lane, in which nothing is played: the parent itself.
    pub is_still: bool,
}

pub type Lanes = [u32; LANE_BLOCK];

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct Block {
    pub columns: [Lanes; WIDTH],
    pub lines: Lanes,
    pub eroded_cells: Lanes,
    /// The piece's lowest row, and its lowest plus its highest.
    bottom: Lanes,
    pub doubled_landing: Lanes,
    /// The piece, four bits a column: eight columns, then two.
    left_nibbles: Lanes,
    right_nibbles: Lanes,
}

impl Batch {
    pub fn new(rules: Arc<Rules>, level: Level) -> Self {
        let (queue, moves, blocks, lost) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        Self { rules, level, queue, parent: WellState::default(), moves, blocks, lost, is_still: false }
    }

    /// A position alone, for reading its board primitives.
    pub fn still(rules: Arc<Rules>, level: Level, position: WellState, queue: &[Piece]) -> Self {
        let (queue, moves) = (queue.to_vec(), vec![Move::default()]);
        let blocks = vec![Block::of(&position.board)];
        Self { queue, parent: position, moves, blocks, is_still: true, ..Self::new(rules, level) }
    }

    #[inline(always)]
    pub fn begin(&mut self, parent: WellState) {
        self.parent = parent;
        self.moves.clear();
        self.lost.clear();
    }

    /// Locks each of `moves` in its lane, clears lines and raises garbage.
    #[inline(always)]
    pub fn play<S: Simd>(&mut self, simd: S) {
        let needed = self.moves.len().div_ceil(LANE_BLOCK);
        if self.blocks.len() < needed {
            self.blocks.resize(needed, Block::default());
        }
        let garbage = self.quiet_effect().garbage;
        for (block, moves) in self.blocks.iter_mut().zip(self.moves.chunks(LANE_BLOCK)) {
            for (lane, &mv) in moves.iter().enumerate() {
                let location = Placement::from(mv).location;
                let (form, lane) = (location.form(), lane % LANE_BLOCK);
                let nibbles = u64::from(form.nibbles) << (4 * (location.x + form.corner.0));
                (block.left_nibbles[lane], block.right_nibbles[lane]) = (nibbles as u32, (nibbles >> 32) as u32);
                block.bottom[lane] = location.bottom() as u32;
                block.doubled_landing[lane] = 2 * block.bottom[lane] + u32::from(form.height) - 1;
            }
        }
        for first in (0..self.moves.len()).step_by(S::u32s::LEN) {
            self.blocks[first / LANE_BLOCK].lock(simd, first % LANE_BLOCK, &self.parent, garbage);
        }
        let near_the_top = self.parent.board.max_height() + 4 + garbage >= self.rules.height;
        if near_the_top && self.rules.mode != Mode::Drops {
            let is_lost = |&lane: &usize| self.parent.foresee(&self.rules, &self.queue, self.moves[lane].into()).1;
            self.lost.extend((0..self.moves.len()).filter(is_lost));
        }
    }

    pub fn board(&self, moment: Moment, lane: usize) -> Board {
        match moment {
            Moment::Before => self.parent.board,
            Moment::After => {
                Board(self.blocks[lane / LANE_BLOCK].columns.each_ref().map(|lanes| lanes[lane % LANE_BLOCK]))
            }
        }
    }

    /// What a move that clears nothing does, which is most moves.
    #[inline]
    pub fn quiet_effect(&self) -> Effect {
        self.parent.tally.after(&self.rules, 0, Spin::None, false)
    }

    /// The lanes that clear lines, with their effects.
    pub fn clears(&self) -> impl Iterator<Item = (usize, Effect)> {
        let blocks = self.blocks.iter().zip(self.moves.chunks(LANE_BLOCK)).enumerate();
        blocks.filter(|(_, (block, _))| block.lines.iter().fold(0, |any, lines| any | lines) != 0).flat_map(
            move |(index, (block, moves))| {
                moves.iter().zip(&block.lines).enumerate().filter(|(_, (_, lines))| **lines > 0).map(
                    move |(lane, (&mv, &lines))| {
                        let emptied = block.columns.iter().all(|lanes| lanes[lane] == 0);
                        (
                            index * LANE_BLOCK + lane,
                            self.parent.tally.after(&self.rules, lines, Placement::from(mv).spin, emptied),
                        )
                    },
                )
            },
        )
    }
}

impl Block {
    /// The same board in every lane.
    pub fn of(board: &Board) -> Self {
        Self { columns: board.0.map(|column| [column; LANE_BLOCK]), ..Self::default() }
    }

    #[inline(always)]
    fn lock<S: Simd>(&mut self, simd: S, first: usize, parent: &WellState, garbage: u32) {
        let lanes = first..first + S::u32s::LEN;
        let zero = S::u32s::splat(simd, 0);
        let bottom = S::u32s::from_slice(simd, &self.bottom[lanes.clone()]);
        let left = S::u32s::from_slice(simd, &self.left_nibbles[lanes.clone()]);
        let right = S::u32s::from_slice(simd, &self.right_nibbles[lanes.clone()]);
        let mut columns = [zero; WIDTH];
        let mut full = S::u32s::splat(simd, !rows_below(parent.solid.into()));
        for (x, column) in columns.iter_mut().enumerate() {
            let nibbles = if x < 8 { left } else { right };
            *column = ((nibbles >> (x as u32 % 8 * 4)) & 15) << bottom | parent.board.0[x];
            full &= *column;
        }
        let (mut lines, mut eroded_cells) = (zero, zero);
        if full.simd_ne(zero).any_true() {
            lines = full.count_ones();
            // The cleared rows, repeated in every nibble, pick out the piece's own cells in them.
            let rows = ((full >> bottom) & 15) * 0x1111_1111;
            eroded_cells = lines * ((left & rows).count_ones() + (right & rows).count_ones());
            while full.simd_ne(zero).any_true() {
                // In a lane with no full row left, every row counts as below it, and nothing moves.
                let below = !full & (full - 1);
                for column in &mut columns {
                    *column = (*column & below) | ((*column >> 1u32) & !below);
                }
                full = (full & (full - 1)) >> 1u32;
            }
        }
        if garbage > 0 {
            let quiet = lines.simd_eq(zero);
            for column in &mut columns {
                *column = quiet.select((*column << garbage | rows_below(garbage)) & rows_below(CEILING), *column);
            }
        }
        for (column, stored) in columns.iter().zip(&mut self.columns) {
            column.store_slice(&mut stored[lanes.clone()]);
        }
        lines.store_slice(&mut self.lines[lanes.clone()]);
        eroded_cells.store_slice(&mut self.eroded_cells[lanes]);
    }
}

impl MoveBatch for Batch {
    fn moves(&self) -> &[Move] {
        &self.moves
    }

    fn lost(&self) -> &[usize] {
        &self.lost
    }

    fn fill(&self, primitive: usize, moment: Moment, out: &mut [f64]) {
        (TABLE[primitive].1)(self, if self.is_still { Moment::Before } else { moment }, out);
    }

    /// `filled(x, y)`, the only primitive of this shape.
    fn cell(&self, _primitive: usize, moment: Moment, lane: usize, x: i64, y: i64) -> Option<i64> {
        let rows = if self.rules.mode == Mode::Drops { self.rules.height } else { CEILING };
        let inside = (0..WIDTH as i64).contains(&x) && (0..rows.into()).contains(&y);
        inside.then(|| match moment {
            Moment::Before => self.parent.board.filled(x as usize, y as u32).into(),
            Moment::After => (self.blocks[lane / LANE_BLOCK].columns[x as usize][lane % LANE_BLOCK] >> y & 1).into(),
        })
    }

    fn share(&self) -> Arc<dyn MoveBatch> {
        Arc::new(self.clone())
    }

    fn label(&self, lane: usize) -> String {
        notation::describe(self.moves[lane].into())
    }

    fn grid(&self, lane: usize) -> Grid {
        notation::grid(&self.board(Moment::After, lane), self.rules.height)
    }
}
