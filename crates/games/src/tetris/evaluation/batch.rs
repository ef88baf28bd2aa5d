//! A batch of Tetris moves: every placement from one position or several, and the board that it leads to, one in each
//! lane.

use std::any::Any;
use std::sync::Arc;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use plotwright_core::{
    Error, Grid, JointMoves, Moment, Move, MoveBatch, Picture, PictureBoards, Result, SpareBatch, Successor, Turn,
    ValueType, Weighted, chance_is_due, reuse_batch,
};

use super::blocks::{BLOCK_LANES, Blocks, Field, with_blocks};
use super::locking::Plays;
use super::parent::{Parent, PieceState};
use super::primitives::{Fill, TABLE};
use super::readers::by_kernel;
use super::word::align_stack;
use crate::tetris::modes::TetrisPosition;
use crate::tetris::notation::{drawing, text};
use crate::tetris::rules::{
    Board, CEILING, Clear, Effect, Location, Mode, MoveGenerator, Piece, Placement, TetrisRules, WIDTH, locks_out,
    straight_drops,
};

pub struct Batch {
    pub rules: Arc<TetrisRules>,
    pub level: Level,
    /// The positions that the moves are made from. Their lanes follow one another.
    pub parents: Vec<Parent>,
    pub moves: Vec<Move>,
    pub(super) blocks: Blocks,
    /// The lanes whose move tops out.
    pub lost: Vec<usize>,
    /// Whether the batch holds only one parent and no move, so that a script can read that board's primitives.
    pub is_board_only: bool,
}

/// Lists the placements of many games.
pub struct JointPlacements {
    batch: Batch,
    movegen: MoveGenerator,
}

impl Batch {
    pub fn new(rules: Arc<TetrisRules>, level: Level) -> Self {
        let (parents, moves, blocks, lost) = Default::default();
        Self { rules, level, parents, moves, blocks, lost, is_board_only: false }
    }

    /// A batch of one well and no move, for reading that well's board primitives.
    pub fn still(rules: Arc<TetrisRules>, level: Level, parent: Parent) -> Self {
        let mut batch = Self { parents: vec![parent], ..Self::new(rules, level) };
        batch.stand_still();
        batch
    }

    /// Empties the batch, and takes the positions whose moves it will hold.
    #[inline(always)]
    pub fn begin(&mut self, parents: impl IntoIterator<Item = Parent>) {
        self.parents.clear();
        self.parents.extend(parents);
        self.moves.clear();
        self.lost.clear();
        self.is_board_only = false;
    }

    /// Fills the batch with its only parent's board and no move. Call `begin` first.
    fn stand_still(&mut self) {
        self.moves.push(Move::default());
        self.parents[0].end_lane = 1;
        self.is_board_only = true;
    }

    /// Fills the batch with every legal placement. Call `begin` first.
    #[inline]
    pub fn place(&mut self, movegen: &mut MoveGenerator) {
        dispatch!(self.level, simd => self.place_with(simd, movegen));
    }

    /// Replaces `ends` with the end of each parent's lanes.
    #[inline]
    pub fn list_ends(&self, ends: &mut Vec<usize>) {
        ends.clear();
        ends.extend(self.parents.iter().map(|parent| parent.end_lane));
    }

    #[inline(always)]
    fn place_with<S: Simd>(&mut self, simd: S, movegen: &mut MoveGenerator) {
        align_stack();
        let Self { rules, level, parents, moves, blocks, .. } = self;
        // No stack can end up higher than this.
        let mut ceiling = 0;
        for parent in &mut *parents {
            parent.first_lane = moves.len();
            list_placements(simd, rules, *level, parent, movegen, moves);
            parent.end_lane = moves.len();
            ceiling = ceiling.max(parent.state.board.max_height() + 4 + parent.garbage_due(rules));
        }
        let Some(&last) = moves.last() else { return };
        let lanes = moves.len();
        moves.extend([last; BLOCK_LANES]);
        blocks.play(simd, &Plays { rules, parents, moves }, ceiling);
        moves.truncate(lanes);
        if rules.is_timed() && !rules.garbage_blocking {
            self.raise_after_clears();
        }
        if ceiling >= self.rules.height && self.rules.mode != Mode::Drops {
            self.find_losses();
        }
    }

    fn find_losses(&mut self) {
        let Self { rules, parents, moves, lost, blocks, .. } = self;
        // Every piece spawns within the cells of a flat I, and the rows above them.
        let spawn_cells = Location::spawn(Piece::I, rules.spawn_row()).cells();
        let covers_spawn =
            |lane: usize| spawn_cells.iter().any(|&(x, y)| blocks.read(Field::Height(x as usize), lane) > y as u32);
        for parent @ Parent { state, queue, .. } in &*parents {
            let reach = state.board.max_height() + 4 + parent.garbage_due(rules);
            let is_lost = |&lane: &usize| {
                let placement = Placement::from(moves[lane]);
                let may_be_lost = reach > CEILING || locks_out(rules, placement.location) || covers_spawn(lane);
                may_be_lost && state.predict(rules, queue, placement).is_lost
            };
            if reach >= rules.height {
                lost.extend(parent.lanes().filter(is_lost));
            }
        }
    }

    /// Recomputes the lanes that clear lines, for rules without garbage blocking. How much garbage rises in such a lane
    /// depends on how much its attack cancels.
    fn raise_after_clears(&mut self) {
        let Self { rules, parents, moves, blocks, .. } = self;
        for parent in parents.iter().filter(|parent| parent.garbage_due(rules) > 0) {
            for lane in parent.lanes() {
                if blocks.read(Field::Lines, lane) > 0 {
                    blocks.set_board(lane, &parent.state.after(rules, &parent.queue, moves[lane].into()).board);
                }
            }
        }
    }

    #[inline]
    pub fn parent_of(&self, lane: usize) -> &Parent {
        &self.parents[self.parents.partition_point(|parent| parent.end_lane <= lane).min(self.parents.len() - 1)]
    }

    /// A batch with no move has only the board before one.
    #[inline(always)]
    fn available(&self, moment: Moment) -> Moment {
        if self.is_board_only { Moment::Before } else { moment }
    }

    #[inline]
    fn column(&self, moment: Moment, lane: usize, x: usize) -> u32 {
        match self.available(moment) {
            Moment::Before => self.parent_of(lane).state.board.0[x],
            Moment::After => self.blocks.read(Field::Column(x), lane),
        }
    }

    /// Calls `visit` for each lane that clears lines, with the lane, the number of lines and the move's effect.
    #[inline(always)]
    pub fn for_each_clear(&self, mut visit: impl FnMut(usize, u32, Effect)) {
        if self.is_board_only {
            return;
        }
        let rules = &*self.rules;
        for (index, moves) in self.moves.chunks(BLOCK_LANES).enumerate() {
            let visit = |lane: usize, lines: u32, empties_board: bool| {
                let placement = Placement::from(moves[lane]);
                let lane = index * BLOCK_LANES + lane;
                let Parent { state, queue, .. } = self.parent_of(lane);
                // The batch's boards do not show whether a garbage row was cleared, or whether garbage rose after a
                // perfect clear. If either can matter, the move is played again on a copy of the parent.
                let effect = if rules.garbage_clear_attack > 0 || (rules.is_timed() && state.counters.incoming > 0) {
                    state.clone().lock(rules, queue, placement)
                } else {
                    let clear = Clear { lines, spin: placement.spin, empties_board, takes_garbage: false };
                    state.counters.after(rules, clear)
                };
                visit(lane, lines, effect);
            };
            with_blocks!(self.blocks, blocks => blocks[index].for_each_clear(moves.len(), visit));
        }
    }
}

/// Appends the placements of the current piece, and then those of the piece that holding brings.
#[inline(always)]
fn list_placements<S: Simd>(
    simd: S,
    rules: &TetrisRules,
    level: Level,
    parent: &Parent,
    movegen: &mut MoveGenerator,
    moves: &mut Vec<Move>,
) {
    let Parent { state, queue, piece: PieceState { falling, may_hold }, .. } = parent;
    let current = queue.get(usize::from(state.next)).copied();
    let alternative = if *may_hold { state.alternative(rules, queue) } else { None };
    for (piece, held) in [(current, false), (alternative, true)] {
        let Some(piece) = piece else { continue };
        if rules.mode == Mode::Drops {
            straight_drops(simd, &state.board, piece, held, rules.height, moves);
            continue;
        }
        let start = if held || falling.is_none() { state.spawn(rules, piece) } else { *falling };
        let Some(start) = start else {
            if rules.hold_saves {
                continue;
            }
            break;
        };
        movegen.find_by_rules(rules, level, &state.board, start);
        movegen.for_each(piece, |location, spin| moves.push(Placement { location, spin, held }.into()));
    }
}

impl JointPlacements {
    pub fn new(rules: Arc<TetrisRules>, level: Level) -> Self {
        Self { batch: Batch::new(rules, level), movegen: MoveGenerator::default() }
    }
}

impl JointMoves for JointPlacements {
    fn expand(&mut self, turns: &[Turn<'_>], ends: &mut Vec<usize>) -> &dyn MoveBatch {
        self.batch.begin(turns.iter().map(|turn| {
            let position: &TetrisPosition = (turn.position as &dyn Any).downcast_ref().expect("the turn is of Tetris");
            Parent::of(&position.wells[turn.seat], position.piece_of(turn.seat))
        }));
        self.batch.place(&mut self.movegen);
        self.batch.list_ends(ends);
        &self.batch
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
        let moment = self.available(moment);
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
        let rules = &self.rules;
        let placement = (self.available(moment) == Moment::After).then(|| self.moves[lane].into());
        let mut parent = self.parent_of(lane).continued(rules, placement);
        let is_lost = moment == Moment::After && self.lost.contains(&lane);
        let stops_at_board = matches!(how, Successor::Sample(_));
        match how {
            Successor::MovesOf(name) => parent.put_in_play(rules, piece_named(name)?),
            _ if is_lost || !parent.queue.is_empty() => {}
            Successor::Sample(rng) | Successor::MovesAfterSample(rng) => {
                parent.put_in_play(rules, parent.bag.piece(rng.below(parent.bag.count() as u64) as usize));
                parent.piece = PieceState::FRESH;
            }
            Successor::Moves => return Err(chance_is_due("the known pieces have run out")),
        }
        let next = reuse_batch(into, || Self::new(rules.clone(), self.level));
        if !Arc::ptr_eq(&next.rules, rules) {
            next.rules = rules.clone();
        }
        next.level = self.level;
        next.begin([parent]);
        if stops_at_board {
            next.stand_still();
            next.lost.extend(is_lost.then_some(0));
        } else if !is_lost {
            next.place(&mut MoveGenerator::default());
        }
        Ok(())
    }

    /// The copy holds only the lanes in use.
    fn share(&self) -> Arc<dyn MoveBatch> {
        Arc::new(Self {
            rules: self.rules.clone(),
            parents: self.parents.clone(),
            moves: self.moves.clone(),
            blocks: self.blocks.trimmed(if self.is_board_only { 0 } else { self.moves.len() }),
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
        by_kernel(self, self.available(moment), picture, None, out);
    }
}

fn piece_named(name: &str) -> Result<Piece> {
    let found = Piece::ALL.into_iter().find(|piece| piece.name().eq_ignore_ascii_case(name));
    found.ok_or_else(|| {
        Error::script(format!("\"{name}\" is not a piece")).help("the pieces are I, O, T, L, J, S and Z")
    })
}
