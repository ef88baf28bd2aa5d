//! The placements ahead of a position, with the pieces that are known.

use std::sync::Arc;

use fearless_simd::{Level, Simd, dispatch};

use super::batch::Batch;
use super::board::{Board, WIDTH};
use super::movegen::Reach;
use super::piece::{Location, Piece, Placement, Spin};
use super::position::WellState;
use super::rules::{Mode, Rules};
use crate::game::{Lookahead, Move, MoveBatch, NodeId, ROOT, Tree, mix};

pub struct PlacementTree {
    nodes: Vec<WellState>,
    /// Where the root's piece is, if it has left its spawn.
    falling: Option<Location>,
    may_hold: bool,
    reach: Reach,
    batch: Batch,
}

impl PlacementTree {
    pub fn new(rules: Arc<Rules>) -> Self {
        Self::with_level(rules, Level::new())
    }

    pub fn with_level(rules: Arc<Rules>, level: Level) -> Self {
        let batch = Batch::new(rules, level);
        Self { nodes: Vec::new(), falling: None, may_hold: true, reach: Reach::default(), batch }
    }

    pub fn reset(&mut self, root: WellState, queue: &[Piece], falling: Option<Location>, may_hold: bool) {
        self.nodes.clear();
        self.nodes.push(root);
        self.batch.queue.clear();
        self.batch.queue.extend_from_slice(queue);
        (self.falling, self.may_hold) = (falling, may_hold);
    }

    /// The root's legal moves.
    pub fn placements(&mut self) -> impl Iterator<Item = Placement> {
        self.expand(ROOT).moves().iter().map(|&mv| Placement::from(mv))
    }

    #[inline(always)]
    fn generate<S: Simd>(&mut self, simd: S, node: NodeId) {
        let position = self.nodes[node];
        let batch = &mut self.batch;
        batch.begin(position);
        let current = batch.queue.get(usize::from(position.next)).copied();
        let alternative = position.alternative(&batch.rules, &batch.queue).filter(|_| node != ROOT || self.may_hold);
        for (piece, held) in [(current, false), (alternative, true)] {
            let Some(piece) = piece else { continue };
            let moves = &mut batch.moves;
            if batch.rules.mode == Mode::Drops {
                straight_drops(&position.board, piece, batch.rules.height, |location| {
                    moves.push(Placement { location, spin: Spin::None, held }.into());
                });
                continue;
            }
            let falling = self.falling.filter(|_| node == ROOT && !held);
            match falling.or_else(|| position.spawn(&batch.rules, piece)) {
                Some(start) => self.reach.find(simd, &position.board, start, batch.rules.moveset()),
                // A blocked spawn is a loss, whatever is in the hold.
                None => break,
            }
            self.reach.for_each(piece, |location, spin| moves.push(Placement { location, spin, held }.into()));
        }
        batch.play(simd);
    }
}

impl Tree for PlacementTree {
    fn lookahead(&self) -> Lookahead {
        Lookahead::Known(self.batch.queue.len() as u32)
    }

    fn expand(&mut self, node: NodeId) -> &dyn MoveBatch {
        dispatch!(self.batch.level, simd => self.generate(simd, node));
        &self.batch
    }

    fn child(&mut self, node: NodeId, mv: Move) -> NodeId {
        self.nodes.push(self.nodes[node].foresee(&self.batch.rules, &self.batch.queue, mv.into()).0);
        self.nodes.len() - 1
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

    fn keep_batch(&mut self) -> NodeId {
        let (first, Batch { parent, rules, queue, moves, .. }) = (self.nodes.len(), &self.batch);
        self.nodes.extend(moves.iter().map(|&mv| parent.foresee(rules, queue, mv.into()).0));
        first
    }
}

/// Visits the drops that end below `height`, in order of rotation and x.
#[inline(always)]
fn straight_drops(board: &Board, piece: Piece, height: u32, mut visit: impl FnMut(Location)) {
    let mut heights = [0i8; 20];
    for (x, height) in heights[..WIDTH].iter_mut().enumerate() {
        *height = board.height(x) as i8;
    }
    for rotation in 0..piece.shapes() {
        let form = piece.form(rotation);
        // The centre's row for each column that the piece's left edge may take.
        let mut rows = [0i8; 16];
        for &(dx, dy) in &form.cells {
            let under = &heights[((dx - form.corner.0) & 3) as usize..][..16];
            rows = std::array::from_fn(|left| rows[left].max(under[left].wrapping_sub(dy)));
        }
        let highest = height as i8 - form.height as i8 - form.corner.1;
        for (left, &y) in rows[..=WIDTH - usize::from(form.width)].iter().enumerate() {
            if y <= highest {
                visit(Location { piece, rotation, x: left as i8 - form.corner.0, y });
            }
        }
    }
}
