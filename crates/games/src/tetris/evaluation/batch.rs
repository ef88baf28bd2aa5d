//! A batch of Tetris moves: every placement from one position and the board that it leads to, one in each lane.

use std::sync::Arc;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use plotwright_core::{
    Error, Grid, Moment, Move, MoveBatch, Picture, PictureBoards, Result, Rng, SpareBatch, Successor, ValueType,
    Weighted, chance_is_due, reuse_batch,
};

use super::blocks::{BLOCK_LANES, Blocks, Field, Plays, with_blocks};
use super::primitives::{Fill, TABLE};
use super::readers::by_kernel;
use super::word::align_stack;
use crate::tetris::notation::{drawing, text};
use crate::tetris::rules::{
    Bag, Board, CEILING, Clear, Effect, Location, Mode, MoveGenerator, Piece, Placement, TetrisRules, WIDTH, WellState,
    straight_drops,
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
            if self.blocks.read(Field::Lines, lane) > 0 {
                let board = self.parent.after(&self.rules, &self.queue, self.moves[lane].into()).board;
                self.blocks.set_board(lane, &board);
            }
        }
    }

    #[inline]
    pub fn column(&self, moment: Moment, lane: usize, x: usize) -> u32 {
        match moment {
            Moment::Before => self.parent.board.0[x],
            Moment::After => self.blocks.read(Field::Column(x), lane),
        }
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

    /// Makes one board of `other` the parent of this batch, and drops the pieces already played from the queue.
    fn start_at(&mut self, other: &Self, moment: Moment, lane: usize) {
        let mut state = other.parent;
        self.piece = other.piece;
        if moment == Moment::After && !other.is_board_only {
            state = state.after(&other.rules, &other.queue, other.moves[lane].into());
            self.piece = PieceState::FRESH;
        }
        if !Arc::ptr_eq(&self.rules, &other.rules) {
            self.rules = other.rules.clone();
        }
        self.level = other.level;
        self.queue.clear();
        self.queue.extend_from_slice(other.queue.get(usize::from(state.next)..).unwrap_or_default());
        self.bag = other.bag;
        state.next = 0;
        self.begin(state);
    }

    fn deal_if_unknown(&mut self, rng: &mut Rng) {
        if self.queue.is_empty() {
            self.put_in_play(self.bag.piece(rng.below(self.bag.count() as u64) as usize));
            self.piece = PieceState::FRESH;
        }
    }

    /// Makes `piece` the current piece and forbids hold. It replaces the next piece, or is dealt if that is unknown.
    fn put_in_play(&mut self, piece: Piece) {
        match self.queue.first_mut() {
            Some(next) if *next == piece => {}
            Some(next) => {
                *next = piece;
                self.piece.falling = None;
            }
            None => {
                self.queue.push(piece);
                self.bag.deal(piece, self.rules.randomizer);
            }
        }
        self.piece.may_hold = false;
    }
}

impl MoveBatch for Batch {
    fn moves(&self) -> &[Move] {
        &self.moves
    }

    fn lost(&self) -> &[usize] {
        &self.lost
    }

    fn is_board_only(&self) -> bool {
        self.is_board_only
    }

    fn fill(&self, primitive: usize, moment: Moment, out: &mut [f64]) -> Result<()> {
        let moment = if self.is_board_only { Moment::Before } else { moment };
        match TABLE[primitive].fill {
            Fill::Plain(fill) => fill(self, moment, out),
            Fill::Weighable(fill) => fill(self, moment, None, out),
        }
        Ok(())
    }

    fn weigh(&self, terms: &[Weighted], out: &mut [f64]) -> bool {
        if self.is_board_only || terms.iter().any(|term| matches!(TABLE[term.primitive].fill, Fill::Plain(_))) {
            return false;
        }
        out.fill(0.0);
        for term in terms {
            if let Fill::Weighable(add) = TABLE[term.primitive].fill {
                add(self, Moment::After, Some(term.weight), out);
            }
        }
        true
    }

    /// Reads `filled(a, b)` if the primitive is boolean, and otherwise `row(a)`. Cells above the ceiling are empty.
    fn cell(&self, primitive: usize, moment: Moment, lane: usize, a: i64, b: i64) -> Option<i64> {
        let bit = |x: usize, y: i64| i64::from(self.column(moment, lane, x) >> y.min(CEILING.into()) & 1);
        if matches!(TABLE[primitive].primitive.value_type, ValueType::Cell { is_bool: true, .. }) {
            return ((0..WIDTH as i64).contains(&a) && b >= 0).then(|| bit(a as usize, b));
        }
        (a >= 0).then(|| (0..WIDTH).map(|x| bit(x, a) << x).sum())
    }

    fn pictures(&self) -> Option<&dyn PictureBoards> {
        Some(self)
    }

    fn successors(&self, moment: Moment, lane: usize, how: Successor<'_>, into: &mut SpareBatch) -> Result<()> {
        let next = reuse_batch(into, || Self::new(self.rules.clone(), self.level));
        next.start_at(self, moment, lane);
        let is_lost = moment == Moment::After && self.lost.contains(&lane);
        let stops_at_board = matches!(how, Successor::Sample(_));
        match how {
            Successor::MovesOf(name) => next.put_in_play(piece_named(name)?),
            Successor::Sample(_) if is_lost => next.lost.push(0),
            _ if is_lost => {}
            Successor::Sample(rng) | Successor::MovesAfterSample(rng) => next.deal_if_unknown(rng),
            Successor::Moves if next.queue.is_empty() => return Err(chance_is_due("the known pieces have run out")),
            Successor::Moves => {}
        }
        if stops_at_board {
            next.stand_still();
        } else if !is_lost {
            next.place(&mut MoveGenerator::default());
        }
        Ok(())
    }

    /// The copy holds only the lanes in use.
    fn share(&self) -> Arc<dyn MoveBatch> {
        Arc::new(Self {
            rules: self.rules.clone(),
            queue: self.queue.clone(),
            moves: self.moves.clone(),
            blocks: self.blocks.trimmed(self.moves.len()),
            lost: self.lost.clone(),
            ..*self
        })
    }

    fn label(&self, lane: usize) -> Result<String> {
        Ok(text::describe(self.moves[lane].into()))
    }

    fn grid(&self, lane: usize) -> Result<Grid> {
        let board = Board(std::array::from_fn(|x| self.column(Moment::After, lane, x)));
        Ok(drawing::grid(&board, self.rules.height))
    }
}

impl PictureBoards for Batch {
    fn count_picture(&self, picture: &Picture, moment: Moment, out: &mut [f64]) {
        by_kernel(self, moment, picture, None, out);
    }
}

fn piece_named(name: &str) -> Result<Piece> {
    let found = Piece::ALL.into_iter().find(|piece| piece.name().eq_ignore_ascii_case(name));
    found.ok_or_else(|| {
        Error::script(format!("\"{name}\" is not a piece")).help("the pieces are I, O, T, L, J, S and Z")
    })
}
