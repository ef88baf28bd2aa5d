//! The placements ahead of a well, with the pieces that are known.

use std::sync::Arc;

use fearless_simd::{Level, Simd, dispatch};

use super::batch::Batch;
use super::primitives::TABLE;
use crate::game::{Grid, Horizon, Moment, Move, MoveBatch, NodeId, ROOT, Tree, mix};
use crate::games::tetris::notation::{drawing, text};
use crate::games::tetris::rules::board::{CEILING, WIDTH};
use crate::games::tetris::rules::drops::straight_drops;
use crate::games::tetris::rules::fields::{Mode, TetrisRules};
use crate::games::tetris::rules::movegen::Reach;
use crate::games::tetris::rules::piece::{Location, Piece, Placement};
use crate::games::tetris::rules::state::WellState;

pub struct PlacementTree {
    nodes: Vec<WellState>,
    /// Of the root.
    piece: PieceState,
    reach: Reach,
    batch: Batch,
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

impl PlacementTree {
    pub fn new(rules: Arc<TetrisRules>, level: Level) -> Self {
        Self { nodes: Vec::new(), piece: PieceState::FRESH, reach: Reach::default(), batch: Batch::new(rules, level) }
    }

    pub fn has_rules(&self, rules: &Arc<TetrisRules>) -> bool {
        Arc::ptr_eq(&self.batch.rules, rules)
    }

    #[inline]
    pub fn reset(&mut self, root: WellState, queue: &[Piece], piece: PieceState) {
        self.nodes.clear();
        self.nodes.push(root);
        self.batch.queue.clear();
        self.batch.queue.extend_from_slice(queue);
        self.piece = piece;
    }

    #[inline(always)]
    fn generate<S: Simd>(&mut self, simd: S, node: NodeId) {
        let state = self.nodes[node];
        let PieceState { falling, may_hold } = if node == ROOT { self.piece } else { PieceState::FRESH };
        let batch = &mut self.batch;
        batch.begin(state);
        let current = batch.queue.get(usize::from(state.next)).copied();
        let alternative = if may_hold { state.alternative(&batch.rules, &batch.queue) } else { None };
        for (piece, held) in [(current, false), (alternative, true)] {
            let Some(piece) = piece else { continue };
            let moves = &mut batch.moves;
            if batch.rules.mode == Mode::Drops {
                straight_drops(&state.board, piece, held, batch.rules.height, moves);
                continue;
            }
            let start = if held || falling.is_none() { state.spawn(&batch.rules, piece) } else { falling };
            // A blocked spawn is a loss, whatever is in the hold.
            let Some(start) = start else { break };
            self.reach.find(simd, &state.board, start, batch.rules.moveset());
            self.reach.for_each(piece, |location, spin| moves.push(Placement { location, spin, held }.into()));
        }
        batch.play(simd);
    }
}

impl Tree for PlacementTree {
    fn horizon(&self) -> Horizon {
        let known = self.batch.queue.len() as u32;
        Horizon { certain: known, furthest: known }
    }

    fn expand(&mut self, node: NodeId) -> &dyn MoveBatch {
        dispatch!(self.batch.level, simd => self.generate(simd, node));
        &self.batch
    }

    fn child(&mut self, node: NodeId, mv: Move) -> NodeId {
        self.nodes.push(self.nodes[node].after(&self.batch.rules, &self.batch.queue, mv.into()));
        self.nodes.len() - 1
    }

    fn keep_batch(&mut self) -> NodeId {
        let first = self.nodes.len();
        let Batch { parent, rules, queue, moves, .. } = &self.batch;
        self.nodes.extend(moves.iter().map(|&mv| parent.after(rules, queue, mv.into())));
        first
    }

    fn key(&self, node: NodeId) -> u64 {
        let WellState { board, solid, next, hold, tally } = self.nodes[node];
        let counters = [tally.combo, tally.bank, tally.incoming, u16::from(solid) << 1 | u16::from(tally.back_to_back)];
        let counters = counters.iter().fold(0, |word, &counter| word << 16 | u64::from(counter));
        let pieces = u64::from(next) << 3 | hold.map_or(7, |piece| piece as u64);
        let pairs = board.0.chunks_exact(2).map(|pair| u64::from(pair[0]) << 32 | u64::from(pair[1]));
        pairs.fold(mix(counters, pieces), mix)
    }

    fn truncate(&mut self, node: NodeId) {
        self.nodes.truncate(node);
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
        let moment = if self.is_still { Moment::Before } else { moment };
        (TABLE[primitive].fill)(self, moment, out);
    }

    /// `filled(x, y)`, the only primitive of this type.
    fn cell(&self, _primitive: usize, moment: Moment, lane: usize, x: i64, y: i64) -> Option<i64> {
        let rows = if self.rules.mode == Mode::Drops { self.rules.height } else { CEILING };
        if !(0..WIDTH as i64).contains(&x) || !(0..rows.into()).contains(&y) {
            return None;
        }
        Some((self.column(moment, lane, x as usize) >> y & 1).into())
    }

    fn share(&self) -> Arc<dyn MoveBatch> {
        Arc::new(self.clone())
    }

    fn label(&self, lane: usize) -> String {
        text::describe(self.moves[lane].into())
    }

    fn grid(&self, lane: usize) -> Grid {
        drawing::grid(&self.board_after(lane), self.rules.height)
    }
}
