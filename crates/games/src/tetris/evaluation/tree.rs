//! The search tree of Tetris.

use std::ops::Range;
use std::sync::Arc;

use fearless_simd::Level;
use plotwright_core::{Horizon, Move, MoveBatch, NodeId, ROOT, Result, Tree, mix};

use super::batch::Batch;
use super::parent::{Parent, PieceState, Queue};
use crate::tetris::rules::{Bag, MoveGenerator, Piece, TetrisRules, WellState};

pub struct PlacementTree {
    nodes: Vec<Node>,
    known: Queue,
    /// The node whose moves the batch holds.
    expanded: NodeId,
    /// The state of the current piece at the root.
    piece: PieceState,
    movegen: MoveGenerator,
    batch: Batch,
}

#[derive(Clone, Copy)]
struct Node {
    state: WellState,
    /// The piece that chance dealt to this node, if the known pieces have run out.
    dealt: Option<Piece>,
    bag: Bag,
}

impl Node {
    #[inline(always)]
    fn queue(&self, known: Queue) -> Queue {
        self.dealt.map_or(known, |piece| known.with(piece))
    }

    #[inline]
    fn after(self, rules: &TetrisRules, known: Queue, mv: Move) -> Self {
        let mut state = self.state.after(rules, &self.queue(known), mv.into());
        // A dealt piece is dropped from the queue once played, so the next one dealt will have the same index.
        state.next -= u8::from(self.dealt.is_some());
        Self { state, dealt: None, bag: self.bag }
    }
}

impl PlacementTree {
    pub fn new(rules: Arc<TetrisRules>, level: Level) -> Self {
        Self {
            nodes: Vec::new(),
            known: Queue::of(&[]),
            expanded: ROOT,
            piece: PieceState::FRESH,
            movegen: MoveGenerator::default(),
            batch: Batch::new(rules, level),
        }
    }

    pub fn has_rules(&self, rules: &Arc<TetrisRules>) -> bool {
        Arc::ptr_eq(&self.batch.rules, rules)
    }

    #[inline]
    pub fn reset(&mut self, root: WellState, queue: &[Piece], bag: Bag, piece: PieceState) {
        self.nodes.clear();
        self.nodes.push(Node { state: root, dealt: None, bag });
        self.known = Queue::of(queue);
        self.piece = piece;
    }

    #[inline(always)]
    fn place_from(&mut self, nodes: &[NodeId]) {
        self.batch.begin(nodes.iter().map(|&id| {
            let node = &self.nodes[id];
            let piece = if id == ROOT { self.piece } else { PieceState::FRESH };
            Parent::new(node.state, node.queue(self.known), node.bag, piece)
        }));
        self.batch.place(&mut self.movegen);
    }
}

impl Tree for PlacementTree {
    fn horizon(&self) -> Horizon {
        let known = self.known.len() as u32;
        // Holding with an empty hold uses up an extra piece of the queue.
        let spare = u32::from(self.batch.rules.hold && self.nodes[ROOT].state.hold.is_none());
        Horizon { certain: known, furthest: known, before_dealing: Some(known.saturating_sub(spare).max(1)) }
    }

    fn expand(&mut self, node: NodeId) -> Result<&dyn MoveBatch> {
        self.expanded = node;
        self.place_from(&[node]);
        Ok(&self.batch)
    }

    fn expand_each(&mut self, nodes: &[NodeId], ends: &mut Vec<usize>) -> Option<&dyn MoveBatch> {
        self.place_from(nodes);
        self.batch.list_ends(ends);
        Some(&self.batch)
    }

    fn deal(&mut self, node: NodeId) -> Range<NodeId> {
        let Node { state, bag, .. } = self.nodes[node];
        if usize::from(state.next) < self.known.len() {
            return node..node + 1;
        }
        let first = self.nodes.len();
        for piece in bag.pieces() {
            let mut bag = bag;
            bag.deal(piece, self.batch.rules.randomizer);
            self.nodes.push(Node { state, dealt: Some(piece), bag });
        }
        first..self.nodes.len()
    }

    fn child(&mut self, node: NodeId, mv: Move) -> Result<NodeId> {
        self.nodes.push(self.nodes[node].after(&self.batch.rules, self.known, mv));
        Ok(self.nodes.len() - 1)
    }

    fn keep_batch(&mut self) -> NodeId {
        let first = self.nodes.len();
        let parent = self.nodes[self.expanded];
        self.nodes.extend(self.batch.moves.iter().map(|&mv| parent.after(&self.batch.rules, self.known, mv)));
        first
    }

    /// The key leaves out the dealt piece and the bag, because searches look up only nodes in which nothing was dealt.
    fn key(&self, node: NodeId) -> u64 {
        let WellState { board, solid, garbage_rows, next, hold, counters } = self.nodes[node].state;
        let packed = [
            counters.combo,
            counters.bank,
            counters.incoming,
            u16::from(solid) << 1 | u16::from(counters.back_to_back()),
        ];
        let packed = packed.iter().fold(0, |word, &counter| word << 16 | u64::from(counter));
        let mut pieces = u64::from(next) << 3 | hold.map_or(7, |piece| piece as u64);
        if self.batch.rules.surge_from > 0 {
            pieces |= u64::from(counters.b2b_chain) << 16;
        }
        if self.batch.rules.garbage_clear_attack > 0 {
            pieces |= u64::from(garbage_rows) << 32;
        }
        pieces |= u64::from(counters.opener_sent) << 40;
        let pairs = board.0.chunks_exact(2).map(|pair| u64::from(pair[0]) << 32 | u64::from(pair[1]));
        pairs.fold(mix(packed, pieces), mix)
    }

    fn truncate(&mut self, node: NodeId) {
        self.nodes.truncate(node);
    }
}
