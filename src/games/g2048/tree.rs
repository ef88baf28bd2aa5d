//! The slides and spawns ahead of a board, in either representation.

use std::sync::Arc;

use fearless_simd::{Level, dispatch};

use super::primitives::Table;
use super::rules::tile_of;
use super::tiles::{DIRECTIONS, Mechanics, Tiles};
use crate::game::{Chance, Grid, LineScores, Lookahead, Moment, Move, MoveBatch, NodeId, Tree};

pub struct SlideTree<T> {
    /// Boards after a move, each with whether a tile spawns next.
    nodes: Vec<(T, bool)>,
    batch: Batch<T>,
}

#[derive(Clone)]
pub struct Batch<T> {
    pub mechanics: Arc<Mechanics>,
    level: Level,
    /// Room for the largest batch; the first `len` lanes are in use.
    before: Vec<T>,
    after: Vec<T>,
    moves: Vec<Move>,
    len: usize,
    lost: Vec<usize>,
}

impl<T: Tiles> SlideTree<T> {
    pub fn new(mechanics: Arc<Mechanics>) -> Self {
        Self { nodes: Vec::new(), batch: Batch::still(mechanics, T::default()) }
    }

    pub fn reset(&mut self, root: T) {
        self.nodes.clear();
        self.nodes.push((root, false));
    }

    fn node(&self, before: T, after: T) -> (T, bool) {
        (after, self.batch.mechanics.rules.spawns_before_move || after != before)
    }
}

impl<T: Tiles> Batch<T> {
    /// A board alone, for reading its primitives.
    pub fn still(mechanics: Arc<Mechanics>, board: T) -> Self {
        let (before, after, moves) = (vec![board], vec![board], vec![Move(0)]);
        Self { mechanics, level: Level::new(), before, after, moves, len: 1, lost: Vec::new() }
    }

    pub fn boards(&self, moment: Moment) -> &[T] {
        &(if moment == Moment::Before { &self.before } else { &self.after })[..self.len]
    }

    /// Fills the batch with the legal slides of `board`, or of each board that a spawn makes of it.
    #[inline(always)]
    fn generate(&mut self, board: T, mut chances: Option<&mut Vec<Chance>>) {
        let rules = &self.mechanics.rules;
        let room = 4 * if chances.is_some() { rules.size * rules.size * rules.spawns.len() } else { 1 };
        if self.moves.len() < room {
            self.before.resize(room, board);
            self.after.resize(room, board);
            self.moves.resize(room, Move(0));
        }
        let (before, after, moves) = (&mut self.before[..room], &mut self.after[..room], &mut self.moves[..room]);
        let mut len = 0;
        let mut push = |board: T, slides: [T; 4]| {
            let may_idle = rules.idle_moves && (rules.full_board_loses || slides != [board; 4]);
            let (after, moves) = (&mut after[len..len + 4], &mut moves[len..len + 4]);
            before[len..len + 4].fill(board);
            // Writing every slide and keeping the legal ones spares a branch that cannot be predicted.
            let mut kept = 0;
            for (direction, slid) in slides.into_iter().enumerate() {
                (after[kept & 3], moves[kept & 3]) = (slid, Move(direction as u32));
                kept += usize::from(may_idle | (slid != board));
            }
            len += kept;
            len
        };
        match &mut chances {
            Some(chances) => board.for_each_spawn(
                &self.mechanics,
                #[inline(always)]
                |probability, spawned, slides| chances.push(Chance { probability, end: push(spawned, slides) }),
            ),
            None => drop(push(board, board.slides(&self.mechanics))),
        }
        self.len = len;
        if rules.full_board_loses {
            self.lost.clear();
            self.lost.extend((0..len).filter(|&lane| self.after[lane].empty_cells() == 0));
        }
    }
}

impl<T: Tiles> Tree for SlideTree<T> {
    fn lookahead(&self) -> Lookahead {
        Lookahead::Chance
    }

    fn expand(&mut self, node: NodeId) -> &dyn MoveBatch {
        self.batch.generate(self.nodes[node].0, None);
        &self.batch
    }

    fn expand_chances(&mut self, node: NodeId, chances: &mut Vec<Chance>) -> &dyn MoveBatch {
        let ((board, spawns), known) = (self.nodes[node], chances.len());
        if spawns {
            dispatch!(self.batch.level, _ => self.batch.generate(board, Some(chances)));
        }
        if chances.len() == known {
            self.batch.generate(board, None);
            chances.push(Chance { probability: 1.0, end: self.batch.len });
        }
        &self.batch
    }

    fn child(&mut self, node: NodeId, mv: Move) -> NodeId {
        let before = self.nodes[node].0;
        self.nodes.push(self.node(before, before.slid(&self.batch.mechanics, mv.0 as usize)));
        self.nodes.len() - 1
    }

    fn key(&self, node: NodeId) -> u64 {
        let (board, spawns) = &self.nodes[node];
        if *spawns { board.key() } else { !board.key() }
    }

    fn truncate(&mut self, node: NodeId) {
        self.nodes.truncate(node);
    }

    fn keep_batch(&mut self) -> NodeId {
        let first = self.nodes.len();
        for lane in 0..self.batch.len {
            self.nodes.push(self.node(self.batch.before[lane], self.batch.after[lane]));
        }
        first
    }
}

impl<T: Tiles> MoveBatch for Batch<T> {
    fn moves(&self) -> &[Move] {
        &self.moves[..self.len]
    }

    fn lost(&self) -> &[usize] {
        &self.lost
    }

    fn fill(&self, primitive: usize, moment: Moment, out: &mut [f64]) {
        (Table::<T>::ENTRIES[primitive].1)(self, moment, out);
    }

    fn cell(&self, primitive: usize, moment: Moment, lane: usize, row: i64, column: i64) -> Option<i64> {
        let board = &self.boards(moment)[lane];
        let inside = 0..board.size() as i64;
        let rank =
            (inside.contains(&row) && inside.contains(&column)).then(|| board.rank(row as usize, column as usize))?;
        Some(if Table::<T>::ENTRIES[primitive].0.name == "rank" { rank.into() } else { tile_of(rank) as i64 })
    }

    fn line_total(&self, moment: Moment, scores: &mut dyn LineScores, out: &mut [f64]) {
        let boards = self.boards(moment);
        if scores.table().is_some_and(|table| dispatch!(self.level, _ => T::line_totals(boards, table, out))) {
            return;
        }
        for (total, board) in out.iter_mut().zip(boards) {
            // The same order of additions as the table's, for the same bits.
            let mut sum = |is_column: bool| {
                let lines = (0..board.size()).map(|index| scores.score(&board.line(index, is_column)[..board.size()]));
                lines.reduce(|sum, score| sum + score).unwrap_or_default()
            };
            *total = sum(false) + sum(true);
        }
    }

    fn share(&self) -> Arc<dyn MoveBatch> {
        let (before, after) = (self.boards(Moment::Before).to_vec(), self.boards(Moment::After).to_vec());
        let (mechanics, moves, lost) = (self.mechanics.clone(), self.moves().to_vec(), self.lost.clone());
        Arc::new(Self { mechanics, before, after, moves, lost, ..*self })
    }

    fn label(&self, lane: usize) -> String {
        DIRECTIONS[self.moves[lane].0 as usize].to_owned()
    }

    fn grid(&self, lane: usize) -> Grid {
        self.after[lane].grid()
    }
}
