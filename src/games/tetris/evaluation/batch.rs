//! The boards that all placements from one position lead to, a lane each.

use std::sync::Arc;

use fearless_simd::Level;
use fearless_simd::prelude::*;

use crate::game::{LANE_BLOCK, Moment, Move};
use crate::games::tetris::rules::bag::Bag;
use crate::games::tetris::rules::board::{Board, CEILING, WIDTH, rows_below};
use crate::games::tetris::rules::drops::straight_drops;
use crate::games::tetris::rules::fields::{Mode, TetrisRules};
use crate::games::tetris::rules::movegen::Reach;
use crate::games::tetris::rules::piece::{Location, Piece, Placement, Spin};
use crate::games::tetris::rules::state::{Effect, WellState};

#[derive(Clone)]
pub struct Batch {
    pub rules: Arc<TetrisRules>,
    pub level: Level,
    pub queue: Vec<Piece>,
    /// What may follow the queue.
    pub bag: Bag,
    pub parent: WellState,
    /// Of the parent.
    pub piece: PieceState,
    pub moves: Vec<Move>,
    /// Only those that `moves` needs are meaningful.
    pub blocks: Vec<Block>,
    pub lost: Vec<usize>,
    /// One lane, in which nothing is played: the parent itself.
    pub is_still: bool,
    /// The well is a rival's of the seat that reads it.
    pub is_rivals: bool,
}

/// How far the current piece has come. Only a clock lets a decision be made after it has moved.
#[derive(Clone, Copy)]
pub struct PieceState {
    /// `None` while it is at its spawn.
    pub falling: Option<Location>,
    pub may_hold: bool,
}

impl PieceState {
    pub const FRESH: Self = Self { falling: None, may_hold: true };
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
    pub fn new(rules: Arc<TetrisRules>, level: Level) -> Self {
        Self {
            rules,
            level,
            queue: Vec::new(),
            bag: Bag::default(),
            parent: WellState::default(),
            piece: PieceState::FRESH,
            moves: Vec::new(),
            blocks: Vec::new(),
            lost: Vec::new(),
            is_still: false,
            is_rivals: false,
        }
    }

    /// A well alone, for reading its board primitives.
    pub fn still(rules: Arc<TetrisRules>, level: Level, state: WellState, queue: &[Piece]) -> Self {
        let mut batch = Self { queue: queue.to_vec(), parent: state, ..Self::new(rules, level) };
        batch.stand_still();
        batch
    }

    #[inline(always)]
    pub fn begin(&mut self, parent: WellState) {
        self.parent = parent;
        self.moves.clear();
        self.lost.clear();
        self.is_still = false;
    }

    pub fn use_rules_of(&mut self, other: &Self) {
        if !Arc::ptr_eq(&self.rules, &other.rules) {
            self.rules = other.rules.clone();
        }
        self.level = other.level;
    }

    /// Fills a batch that has just begun with its parent alone.
    pub fn stand_still(&mut self) {
        self.moves.push(Move::default());
        self.blocks.clear();
        self.blocks.push(Block::of(&self.parent.board));
        self.is_still = true;
    }

    /// Fills a batch that has just begun with every placement.
    #[inline(always)]
    pub fn place<S: Simd>(&mut self, simd: S, reach: &mut Reach) {
        let Self { rules, queue, parent, moves, .. } = self;
        let PieceState { falling, may_hold } = self.piece;
        let current = queue.get(usize::from(parent.next)).copied();
        let alternative = if may_hold { parent.alternative(rules, queue) } else { None };
        for (piece, held) in [(current, false), (alternative, true)] {
            let Some(piece) = piece else { continue };
            if rules.mode == Mode::Drops {
                straight_drops(&parent.board, piece, held, rules.height, moves);
                continue;
            }
            let start = if held || falling.is_none() { parent.spawn(rules, piece) } else { falling };
            // A blocked spawn is a loss, whatever is in the hold.
            let Some(start) = start else { break };
            reach.find(simd, &parent.board, start, rules.moveset());
            reach.for_each(piece, |location, spin| moves.push(Placement { location, spin, held }.into()));
        }
        self.play(simd);
    }

    /// Locks each of `moves` in its lane, clears lines and raises garbage.
    #[inline(always)]
    fn play<S: Simd>(&mut self, simd: S) {
        let needed = self.moves.len().div_ceil(LANE_BLOCK);
        if self.blocks.len() < needed {
            self.blocks.resize(needed, Block::default());
        }
        let garbage = self.quiet_effect().garbage;
        for (block, moves) in self.blocks.iter_mut().zip(self.moves.chunks(LANE_BLOCK)) {
            for (lane, &mv) in moves.iter().enumerate() {
                let location = Placement::from(mv).location;
                let form = location.form();
                let lane = lane % LANE_BLOCK;
                let nibbles = u64::from(form.nibbles) << (4 * (location.x + form.corner.0));
                block.left_nibbles[lane] = nibbles as u32;
                block.right_nibbles[lane] = (nibbles >> 32) as u32;
                block.bottom[lane] = location.bottom() as u32;
                block.doubled_landing[lane] = 2 * block.bottom[lane] + u32::from(form.height) - 1;
            }
        }
        for first in (0..self.moves.len()).step_by(S::u32s::LEN) {
            self.blocks[first / LANE_BLOCK].lock(simd, first % LANE_BLOCK, &self.parent, garbage);
        }
        let near_the_top = self.parent.board.max_height() + 4 + garbage >= self.rules.height;
        if near_the_top && self.rules.mode != Mode::Drops {
            let is_lost =
                |&lane: &usize| self.parent.foresee(&self.rules, &self.queue, self.moves[lane].into()).is_lost;
            self.lost.extend((0..self.moves.len()).filter(is_lost));
        }
    }

    #[inline]
    pub fn column(&self, moment: Moment, lane: usize, x: usize) -> u32 {
        match moment {
            Moment::Before => self.parent.board.0[x],
            Moment::After => self.blocks[lane / LANE_BLOCK].columns[x][lane % LANE_BLOCK],
        }
    }

    pub fn board_after(&self, lane: usize) -> Board {
        Board(std::array::from_fn(|x| self.column(Moment::After, lane, x)))
    }

    /// What a move that clears nothing does, which is most moves.
    #[inline]
    pub fn quiet_effect(&self) -> Effect {
        self.parent.tally.after(&self.rules, 0, Spin::None, false)
    }

    /// Visits each lane that clears lines, with its effect.
    #[inline(always)]
    pub fn for_each_clear(&self, mut visit: impl FnMut(usize, Effect)) {
        for (index, (block, moves)) in self.blocks.iter().zip(self.moves.chunks(LANE_BLOCK)).enumerate() {
            let any_lines = block.lines.iter().fold(0, |any, lines| any | lines);
            if any_lines == 0 {
                continue;
            }
            for (lane, (&mv, &lines)) in moves.iter().zip(&block.lines).enumerate() {
                if lines > 0 {
                    let emptied = block.columns.iter().all(|lanes| lanes[lane] == 0);
                    let effect = self.parent.tally.after(&self.rules, lines, Placement::from(mv).spin, emptied);
                    visit(index * LANE_BLOCK + lane, effect);
                }
            }
        }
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
        let mut lines = zero;
        let mut eroded_cells = zero;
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
