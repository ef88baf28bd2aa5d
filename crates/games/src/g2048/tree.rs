//! The search tree of 2048.

use std::any::Any;
use std::sync::Arc;

use plotwright_core::{BoardEvaluator, Chance, Horizon, Mean, Moment, Move, MoveBatch, NodeId, Result, Tree, reuse};

use super::leaves::LeafEvaluator;
use super::table_leaves::TableLeafEvaluator;
use super::{Batch, Bitboard, Mechanics, TileBoard};
use crate::vectors::dispatch_coarsely;

pub struct SlideTree<T> {
    nodes: Vec<Afterstate<T>>,
    batch: Batch<T>,
    leaves: LeafEvaluator,
    table_leaves: TableLeafEvaluator,
}

/// A node of the tree: the board after a slide, before the new tile has spawned.
#[derive(Clone, Copy)]
pub struct Afterstate<T> {
    pub board: T,
    pub spawns_next: bool,
}

impl<T: TileBoard> SlideTree<T> {
    pub fn rooted_at(root: Afterstate<T>, mechanics: &Arc<Mechanics>, spare: Option<Box<dyn Tree>>) -> Box<Self> {
        let fresh = || {
            Box::new(Self {
                nodes: Vec::new(),
                batch: Batch::still(mechanics.clone(), root.board),
                leaves: LeafEvaluator::default(),
                table_leaves: TableLeafEvaluator::default(),
            })
        };
        let reusable = reuse::<Self>(spare).filter(|tree| Arc::ptr_eq(&tree.batch.mechanics, mechanics));
        let mut tree = reusable.unwrap_or_else(fresh);
        tree.nodes.clear();
        tree.nodes.push(root);
        tree
    }
}

impl<T: TileBoard> Afterstate<T> {
    #[inline]
    fn after_slide(mechanics: &Mechanics, before: T, after: T) -> Self {
        Self { board: after, spawns_next: mechanics.spawns_after(before, after) }
    }
}

impl<T: TileBoard> Tree for SlideTree<T> {
    fn horizon(&self) -> Horizon {
        Horizon { certain: 1, furthest: u32::MAX, before_dealing: None }
    }

    fn expand(&mut self, node: NodeId) -> Result<&dyn MoveBatch> {
        self.batch.generate(self.nodes[node].board, None);
        Ok(&self.batch)
    }

    fn expand_chances(&mut self, node: NodeId, chances: &mut Vec<Chance>) -> Result<&dyn MoveBatch> {
        let Afterstate { board, spawns_next } = self.nodes[node];
        let chances_before = chances.len();
        if spawns_next {
            dispatch_coarsely!(self.batch.level, _ => self.batch.generate(board, Some(chances)));
        }
        if chances.len() == chances_before {
            self.batch.generate(board, None);
            chances.push(Chance { probability: 1.0, end: self.batch.moves().len() });
        }
        Ok(&self.batch)
    }

    fn mean_of_best_boards(&mut self, node: NodeId, judge: &mut BoardEvaluator<'_>) -> Result<Option<Mean>> {
        let Afterstate { board, spawns_next } = self.nodes[node];
        let rules = &self.batch.mechanics.rules;
        if !spawns_next || board.empty_mask() == 0 || rules.idle_moves || rules.full_board_loses {
            return Ok(None);
        }
        if let Some(table) = judge.shortcuts.row_table
            && let Some(&bitboard) = (&board as &dyn Any).downcast_ref::<Bitboard>()
        {
            let Self { batch, table_leaves, .. } = self;
            let Batch { mechanics, level, .. } = &*batch;
            let mean = dispatch_coarsely!(*level, simd => table_leaves.mean(simd, bitboard, mechanics, table, judge));
            return Ok(Some(mean));
        }
        self.leaves.mean(board, &mut self.batch, judge).map(Some)
    }

    fn child(&mut self, node: NodeId, mv: Move) -> Result<NodeId> {
        let mechanics = &self.batch.mechanics;
        let before = self.nodes[node].board;
        self.nodes.push(Afterstate::after_slide(mechanics, before, before.slid(mechanics, mv.0 as usize)));
        Ok(self.nodes.len() - 1)
    }

    fn keep_batch(&mut self) -> NodeId {
        let first = self.nodes.len();
        let lanes = self.batch.boards(Moment::Before).iter().zip(self.batch.boards(Moment::After));
        self.nodes.extend(lanes.map(|(&before, &after)| Afterstate::after_slide(&self.batch.mechanics, before, after)));
        first
    }

    fn key(&self, node: NodeId) -> u64 {
        let Afterstate { board, spawns_next } = &self.nodes[node];
        if *spawns_next { board.key() } else { !board.key() }
    }

    fn truncate(&mut self, node: NodeId) {
        self.nodes.truncate(node);
    }
}
