//! The search tree of 2048, and the `MoveBatch` interface through which searches and scripts read its boards.

use std::any::Any;
use std::sync::Arc;

use plotwright_core::{
    BoardEvaluator, Chance, Grid, Horizon, LANE_BLOCK, Mean, Moment, Move, MoveBatch, NodeId, Result, RowScores,
    SquareBoards, Successor, Tree, reuse,
};

use super::leaves::LeafEvaluator;
use super::primitives::{Primitives, RANK};
use super::table_leaves::TableLeafEvaluator;
use super::{Batch, Bitboard, DIRECTIONS, Mechanics, TileBoard, tile_of};
use crate::vectors::dispatch_coarsely;

pub struct SlideTree<T> {
    nodes: Vec<Node<T>>,
    batch: Batch<T>,
    leaves: LeafEvaluator,
    table_leaves: TableLeafEvaluator,
}

/// An afterstate: the board after a slide, before the new tile has spawned.
#[derive(Clone, Copy)]
struct Node<T> {
    board: T,
    spawns_next: bool,
}

impl<T: TileBoard> SlideTree<T> {
    pub fn rooted_at(
        board: T,
        spawns_next: bool,
        mechanics: &Arc<Mechanics>,
        spare: Option<Box<dyn Tree>>,
    ) -> Box<Self> {
        let fresh = || {
            Box::new(Self {
                nodes: Vec::new(),
                batch: Batch::still(mechanics.clone(), board),
                leaves: LeafEvaluator::default(),
                table_leaves: TableLeafEvaluator::default(),
            })
        };
        let reusable = reuse::<Self>(spare).filter(|tree| Arc::ptr_eq(&tree.batch.mechanics, mechanics));
        let mut tree = reusable.unwrap_or_else(fresh);
        tree.nodes.clear();
        tree.nodes.push(Node { board, spawns_next });
        tree
    }
}

impl<T: TileBoard> Node<T> {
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
        let Node { board, spawns_next } = self.nodes[node];
        let chances_before = chances.len();
        if spawns_next {
            dispatch_coarsely!(self.batch.level, _ => self.batch.generate(board, Some(chances)));
        }
        if chances.len() == chances_before {
            self.batch.generate(board, None);
            chances.push(Chance { probability: 1.0, end: self.batch.slides().len() });
        }
        Ok(&self.batch)
    }

    fn mean_of_best_boards(&mut self, node: NodeId, judge: &mut BoardEvaluator<'_>) -> Result<Option<Mean>> {
        let Node { board, spawns_next } = self.nodes[node];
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
        self.nodes.push(Node::after_slide(mechanics, before, before.slid(mechanics, mv.0 as usize)));
        Ok(self.nodes.len() - 1)
    }

    fn keep_batch(&mut self) -> NodeId {
        let first = self.nodes.len();
        let lanes = self.batch.boards(Moment::Before).iter().zip(self.batch.boards(Moment::After));
        self.nodes.extend(lanes.map(|(&before, &after)| Node::after_slide(&self.batch.mechanics, before, after)));
        first
    }

    fn key(&self, node: NodeId) -> u64 {
        let Node { board, spawns_next } = &self.nodes[node];
        if *spawns_next { board.key() } else { !board.key() }
    }

    fn truncate(&mut self, node: NodeId) {
        self.nodes.truncate(node);
    }
}

impl<T: TileBoard> MoveBatch for Batch<T> {
    fn moves(&self) -> &[Move] {
        self.slides()
    }

    fn lost(&self) -> &[usize] {
        &self.lost
    }

    fn is_board_only(&self) -> bool {
        self.is_board_only
    }

    fn fill(&self, primitive: usize, moment: Moment, out: &mut [f64]) -> Result<()> {
        (Primitives::<T>::ENTRIES[primitive].fill)(self, moment, 0, out);
        Ok(())
    }

    fn read_lane(&self, primitive: usize, moment: Moment, lane: usize) -> Option<f64> {
        let mut value = [0.0];
        (Primitives::<T>::ENTRIES[primitive].fill)(self, moment, lane, &mut value);
        Some(value[0])
    }

    fn cell(&self, primitive: usize, moment: Moment, lane: usize, row: i64, column: i64) -> Option<i64> {
        let board = &self.boards(moment)[lane];
        let inside = 0..board.size() as i64;
        if !inside.contains(&row) || !inside.contains(&column) {
            return None;
        }
        let rank = board.rank(row as usize, column as usize);
        Some(if primitive == RANK { rank.into() } else { tile_of(rank) as i64 })
    }

    fn squares(&self) -> Option<&dyn SquareBoards> {
        Some(self)
    }

    fn successors(
        &self,
        moment: Moment,
        lane: usize,
        how: Successor<'_>,
        into: &mut Option<Box<dyn MoveBatch>>,
    ) -> Result<()> {
        self.successors_of(moment, lane, how, into)
    }

    fn share(&self) -> Arc<dyn MoveBatch> {
        Arc::new(self.trimmed())
    }

    fn label(&self, lane: usize) -> Result<String> {
        Ok(DIRECTIONS[self.slides()[lane].0 as usize].to_owned())
    }

    fn grid(&self, lane: usize) -> Result<Grid> {
        Ok(self.boards(Moment::After)[lane].grid())
    }
}

#[inline(always)]
fn fill_cells<T: TileBoard>(boards: &[T], out: &mut [i64], value: impl Fn(u8) -> i64) {
    let Some(size) = boards.first().map(T::size) else { return };
    for (cells, board) in out.chunks_exact_mut(size * size).zip(boards) {
        for (row, cells) in cells.chunks_exact_mut(size).enumerate() {
            for (column, cell) in cells.iter_mut().enumerate() {
                *cell = value(board.rank(row, column));
            }
        }
    }
}

#[inline(always)]
fn fill_ranks<T: TileBoard>(boards: &[T], out: &mut [[u32; LANE_BLOCK]]) {
    let block: [T; LANE_BLOCK] = std::array::from_fn(|lane| boards[lane.min(boards.len() - 1)]);
    let size = block[0].size();
    for (row, out) in out.chunks_exact_mut(size).enumerate() {
        let lines = block.map(|board| board.row(row));
        for (column, ranks) in out.iter_mut().enumerate() {
            *ranks = lines.map(|line| (line >> (column * T::CELL_BITS)) as u32 & ((1 << T::CELL_BITS) - 1));
        }
    }
}

impl<T: TileBoard> SquareBoards for Batch<T> {
    fn fill_cells(&self, primitive: usize, moment: Moment, first: usize, out: &mut [i64]) {
        let boards = &self.boards(moment)[first..];
        if primitive == RANK {
            dispatch_coarsely!(self.level, _ => fill_cells(boards, out, i64::from));
        } else {
            dispatch_coarsely!(self.level, _ => fill_cells(boards, out, |rank| tile_of(rank) as i64));
        }
    }

    fn fill_ranks(&self, moment: Moment, first: usize, out: &mut [[u32; LANE_BLOCK]]) {
        dispatch_coarsely!(self.level, _ => fill_ranks(&self.boards(moment)[first..], out));
    }

    fn sum_rows(&self, moment: Moment, scores: &mut dyn RowScores, out: &mut [f64]) {
        let boards = self.boards(moment);
        if let Some(table) = scores.table()
            && dispatch_coarsely!(self.level, _ => T::line_totals(boards, table, out))
        {
            return;
        }
        dispatch_coarsely!(self.level, _ => {
            for (total, board) in out.iter_mut().zip(boards) {
                // Add in the same order as `line_totals` does, so that the results are bit-identical.
                let rows = scores.sum(&board.rows_as_bytes()[..board.size()]);
                *total = rows + scores.sum(&board.transposed().rows_as_bytes()[..board.size()]);
            }
        });
    }
}
