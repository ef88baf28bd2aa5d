//! A batch of Tetris moves: every placement from one position and the board that it leads to, one in each lane.

use std::sync::Arc;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use plotwright_core::{Moment, Move};

use super::blocks::{BLOCK_LANES, Blocks, Plays, with_blocks};
use super::word::align_stack;
use crate::tetris::rules::{
    Bag, Board, Clear, Effect, Location, Mode, MoveGenerator, Piece, Placement, TetrisRules, WellState, straight_drops,
};

pub struct Batch {
    pub rules: Arc<TetrisRules>,
    pub level: Level,
    pub queue: Vec<Piece>,
    /// The pieces that may be dealt after the queue.
    pub bag: Bag,
    pub parent: WellState,
    /// The state of the parent position's current piece.
    pub piece: PieceState,
    pub moves: Vec<Move>,
    pub(super) blocks: Blocks,
    /// The lanes whose move tops out.
    pub lost: Vec<usize>,
    /// Whether the batch holds only the parent and no move, so that a script can read that board's primitives.
    pub is_board_only: bool,
}

/// Where the current piece is. Only in `battle` can a decision be asked for after the piece has left its spawn.
#[derive(Clone, Copy)]
pub struct PieceState {
    /// The piece's location, or `None` if it has only just spawned.
    pub falling: Option<Location>,
    pub may_hold: bool,
}

impl PieceState {
    pub const FRESH: Self = Self { falling: None, may_hold: true };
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
            blocks: Blocks::default(),
            lost: Vec::new(),
            is_board_only: false,
        }
    }

    /// A batch of one well and no move, for reading that well's board primitives.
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
        self.is_board_only = false;
    }

    pub fn use_rules_of(&mut self, other: &Self) {
        if !Arc::ptr_eq(&self.rules, &other.rules) {
            self.rules = other.rules.clone();
        }
        self.level = other.level;
    }

    /// Fills the batch with the parent board and no move. Call `begin` first.
    pub fn stand_still(&mut self) {
        self.moves.push(Move::default());
        self.blocks.set_single(&self.parent.board);
        self.is_board_only = true;
    }

    /// Fills the batch with every legal placement. Call `begin` first.
    #[inline]
    pub fn place(&mut self, movegen: &mut MoveGenerator) {
        dispatch!(self.level, simd => self.place_with(simd, movegen));
    }

    #[inline(always)]
    fn place_with<S: Simd>(&mut self, simd: S, movegen: &mut MoveGenerator) {
        align_stack();
        let Self { rules, level, queue, parent, moves, .. } = self;
        let PieceState { falling, may_hold } = self.piece;
        let current = queue.get(usize::from(parent.next)).copied();
        let alternative = if may_hold { parent.alternative(rules, queue) } else { None };
        for (piece, held) in [(current, false), (alternative, true)] {
            let Some(piece) = piece else { continue };
            if rules.mode == Mode::Drops {
                straight_drops(simd, &parent.board, piece, held, rules.height, moves);
                continue;
            }
            let start = if held || falling.is_none() { parent.spawn(rules, piece) } else { falling };
            let Some(start) = start else {
                if rules.hold_saves {
                    continue;
                }
                break;
            };
            movegen.find_by_rules(rules, *level, &parent.board, start);
            movegen.for_each(piece, |location, spin| moves.push(Placement { location, spin, held }.into()));
        }
        self.play(simd, [current, alternative].map(|piece| piece.unwrap_or(Piece::I)));
    }

    /// Locks each of `moves` in its lane, clears lines and raises garbage.
    #[inline(always)]
    fn play<S: Simd>(&mut self, simd: S, pieces: [Piece; 2]) {
        let Some(&first) = self.moves.first() else { return };
        let garbage = self.effect_without_clear().garbage;
        let ceiling = self.parent.board.max_height() + 4 + garbage;
        let lanes = self.moves.len();
        self.moves.extend([first; BLOCK_LANES]);
        self.blocks.play(simd, &Plays { parent: &self.parent, moves: &self.moves, pieces, garbage }, ceiling);
        self.moves.truncate(lanes);
        if garbage > 0 && self.rules.is_timed() && !self.rules.garbage_blocking {
            self.raise_after_clears();
        }
        let near_the_top = ceiling >= self.rules.height;
        if near_the_top && self.rules.mode != Mode::Drops {
            let is_lost =
                |&lane: &usize| self.parent.predict(&self.rules, &self.queue, self.moves[lane].into()).is_lost;
            self.lost.extend((0..self.moves.len()).filter(is_lost));
        }
    }

    /// Recomputes the lanes that clear lines, for rules without garbage blocking. How much garbage rises in such a lane
    /// depends on how much its attack cancels.
    #[cold]
    fn raise_after_clears(&mut self) {
        for lane in 0..self.moves.len() {
            if self.blocks.lines(lane) > 0 {
                let board = self.parent.after(&self.rules, &self.queue, self.moves[lane].into()).board;
                self.blocks.set_board(lane, &board);
            }
        }
    }

    #[inline]
    pub fn column(&self, moment: Moment, lane: usize, x: usize) -> u32 {
        match moment {
            Moment::Before => self.parent.board.0[x],
            Moment::After => self.blocks.column(lane, x),
        }
    }

    pub fn board_after(&self, lane: usize) -> Board {
        Board(std::array::from_fn(|x| self.column(Moment::After, lane, x)))
    }

    /// The effect of any move that clears no lines, as most moves do.
    #[inline]
    pub fn effect_without_clear(&self) -> Effect {
        self.parent.counters.after(&self.rules, Clear::NONE)
    }

    /// Calls `visit` for each lane that clears lines, with the lane, the number of lines and the move's effect.
    #[inline(always)]
    pub fn for_each_clear(&self, mut visit: impl FnMut(usize, u32, Effect)) {
        // The batch's boards do not show whether a garbage row was cleared, or whether garbage rose after a perfect
        // clear. If either can matter, the move is played again on a copy of the parent.
        let must_replay =
            self.rules.garbage_clear_attack > 0 || (self.rules.is_timed() && self.parent.counters.incoming > 0);
        for (index, moves) in self.moves.chunks(BLOCK_LANES).enumerate() {
            let visit = |lane: usize, lines: u32, empties_board: bool| {
                let placement = Placement::from(moves[lane]);
                let effect = if must_replay {
                    self.parent.clone().lock(&self.rules, &self.queue, placement)
                } else {
                    let clear = Clear { lines, spin: placement.spin, empties_board, takes_garbage: false };
                    self.parent.counters.after(&self.rules, clear)
                };
                visit(index * BLOCK_LANES + lane, lines, effect);
            };
            with_blocks!(self.blocks, blocks => blocks[index].for_each_clear(moves.len(), visit));
        }
    }

    /// A copy that holds only the lanes in use.
    pub fn trimmed(&self) -> Self {
        Self {
            rules: self.rules.clone(),
            queue: self.queue.clone(),
            moves: self.moves.clone(),
            blocks: self.blocks.trimmed(self.moves.len()),
            lost: self.lost.clone(),
            ..*self
        }
    }
}
