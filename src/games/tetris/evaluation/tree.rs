//! The placements ahead of a well, with the pieces that are known.

use std::sync::Arc;

use fearless_simd::{Level, dispatch};

use super::batch::{Batch, PieceState};
use super::primitives::TABLE;
use super::readers::by_kernel;
use crate::Result;
use crate::game::{Grid, Horizon, Moment, Move, MoveBatch, NodeId, Onward, Picture, ROOT, Tree, ValueType, mix};
use crate::games::tetris::notation::{drawing, text};
use crate::games::tetris::rules::bag::Bag;
use crate::games::tetris::rules::board::{CEILING, WIDTH};
use crate::games::tetris::rules::fields::TetrisRules;
use crate::games::tetris::rules::movegen::Reach;
use crate::games::tetris::rules::piece::Piece;
use crate::games::tetris::rules::state::WellState;

pub struct PlacementTree {
    nodes: Vec<WellState>,
    /// Of the root.
    piece: PieceState,
    reach: Reach,
    batch: Batch,
}

impl PlacementTree {
    pub fn new(rules: Arc<TetrisRules>, level: Level) -> Self {
        Self { nodes: Vec::new(), piece: PieceState::FRESH, reach: Reach::default(), batch: Batch::new(rules, level) }
    }

    pub fn has_rules(&self, rules: &Arc<TetrisRules>) -> bool {
        Arc::ptr_eq(&self.batch.rules, rules)
    }

    #[inline]
    pub fn reset(&mut self, root: WellState, queue: &[Piece], bag: Bag, piece: PieceState) {
        self.nodes.clear();
        self.nodes.push(root);
        self.batch.queue.clear();
        self.batch.queue.extend_from_slice(queue);
        self.batch.bag = bag;
        self.piece = piece;
    }
}

impl Tree for PlacementTree {
    fn horizon(&self) -> Horizon {
        let known = self.batch.queue.len() as u32;
        Horizon { certain: known, furthest: known }
    }

    fn expand(&mut self, node: NodeId) -> &dyn MoveBatch {
        self.batch.begin(self.nodes[node]);
        self.batch.piece = if node == ROOT { self.piece } else { PieceState::FRESH };
        dispatch!(self.batch.level, simd => self.batch.place(simd, &mut self.reach));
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

    /// `filled(x, y)` is the boolean, and `row(y)` the other. Above the well all is empty.
    fn cell(&self, primitive: usize, moment: Moment, lane: usize, a: i64, b: i64) -> Option<i64> {
        let bit = |x: usize, y: i64| i64::from(self.column(moment, lane, x) >> y.min(CEILING.into()) & 1);
        if matches!(TABLE[primitive].primitive.value_type, ValueType::Cell { is_bool: true, .. }) {
            return ((0..WIDTH as i64).contains(&a) && b >= 0).then(|| bit(a as usize, b));
        }
        (a >= 0).then(|| (0..WIDTH).map(|x| bit(x, a) << x).sum())
    }

    fn count_picture(&self, picture: &Picture, moment: Moment, out: &mut [f64]) {
        by_kernel(self, moment, picture, out);
    }

    fn go_on(&self, moment: Moment, lane: usize, how: Onward<'_>, into: &mut Option<Box<dyn MoveBatch>>) -> Result<()> {
        self.go_on_from(moment, lane, how, into)
    }

    fn share(&self) -> Arc<dyn MoveBatch> {
        Arc::new(self.trimmed())
    }

    fn label(&self, lane: usize) -> String {
        text::describe(self.moves[lane].into())
    }

    fn grid(&self, lane: usize) -> Grid {
        drawing::grid(&self.board_after(lane), self.rules.height)
    }
}
