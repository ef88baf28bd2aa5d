//! The fast path of looking ahead: positions packed in the game's own form, and expanded a batch at a time.

use std::any::Any;
use std::ops::Range;

use super::batch::{MoveBatch, RowScoreTable};
use super::line::Line;
use super::memo::EvaluatorId;
use crate::{Move, Result};

/// A position held by a `Tree`.
pub type NodeId = usize;
pub const ROOT: NodeId = 0;

/// How many of its own moves a seat can look ahead.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Horizon {
    /// The number of moves before chance or a rival acts.
    pub certain: u32,
    /// The number of moves when chance is followed through `Tree::expand_chances`.
    pub furthest: u32,
    /// In a game with previews, the number of moves that need no `Tree::deal`, whichever are played. At least 1.
    pub before_dealing: Option<u32>,
}

/// One outcome of a chance node. Its replies are the batch's lanes from the previous outcome's `end` to its own.
#[derive(Clone, Copy, Debug)]
pub struct Chance {
    pub probability: f64,
    pub end: usize,
}

/// A callback that writes the value of each lane's board. It must not read the moves, or the boards before them.
type BoardValues<'a> = dyn FnMut(&dyn MoveBatch, &mut [f64]) -> Result<()> + 'a;

/// The leaf evaluator of a strategy that has no rewards, so that a move's value is just the value of its board.
pub struct BoardEvaluator<'a> {
    pub values: &'a mut BoardValues<'a>,
    pub shortcuts: LeafFastPath<'a>,
    /// `loss` is the value of an outcome with no legal reply, and `floor` is a lower bound on every outcome's value.
    pub loss: f64,
    pub floor: f64,
}

/// Lets a game avoid calling a `BoardEvaluator`'s function, by caching its values or reading them from a table.
#[derive(Clone, Copy)]
pub struct LeafFastPath<'a> {
    /// The id under which the evaluator's values may be cached in a `ValueCache`.
    pub evaluator_id: EvaluatorId,
    /// A table of finite scores for rows and columns, if a board's value is simply the sum of those scores.
    pub row_table: Option<&'a RowScoreTable>,
}

impl BoardEvaluator<'_> {
    /// The value of a chance outcome, given the value of its best reply, which is minus infinity if there is no reply.
    #[inline(always)]
    pub fn worth(&self, best: f64) -> f64 {
        larger(if best == f64::NEG_INFINITY { self.loss } else { best }, self.floor)
    }
}

/// The larger of two numbers in one instruction. `f64::max` takes several, because it must handle NaN.
#[inline(always)]
pub fn larger(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

/// The expected value of a chance node.
pub struct Mean {
    pub value: f64,
    /// The number of replies that the value covers, which the search counts as nodes.
    pub moves: u64,
}

/// Stores the positions of one search, without allocating for each node. `Position::tree` makes one, and it must give
/// the same results as playing on copies of that position.
pub trait Tree: Any + Send + Sync {
    fn horizon(&self) -> Horizon;

    /// The legal moves from `node`, in the order of `Position::moves`.
    fn expand(&mut self, node: NodeId) -> Result<&dyn MoveBatch>;

    /// An optional fast path: the moves from up to `MOST_POSITIONS_IN_A_BATCH` nodes as one batch, which `keep_batch`
    /// cannot keep. `ends` receives the end of each node's lanes.
    fn expand_each(&mut self, _nodes: &[NodeId], _ends: &mut Vec<usize>) -> Option<&dyn MoveBatch> {
        None
    }

    /// Lists every legal reply to every chance outcome at `node`, as one batch. A tree that does not model chance gives
    /// one certain outcome, with the replies that do not depend on chance.
    fn expand_chances(&mut self, node: NodeId, chances: &mut Vec<Chance>) -> Result<&dyn MoveBatch> {
        let batch = self.expand(node)?;
        chances.push(Chance { probability: 1.0, end: batch.moves().len() });
        Ok(batch)
    }

    /// An optional fast path for the expected value of the best reply. It must match `expand_chances` bit for bit.
    fn mean_of_best_boards(&mut self, _node: NodeId, _judge: &mut BoardEvaluator<'_>) -> Result<Option<Mean>> {
        Ok(None)
    }

    /// Adds a node for each equally likely deal at `node`, such as each next piece. If that is known, returns `node`.
    fn deal(&mut self, node: NodeId) -> Range<NodeId> {
        node..node + 1
    }

    /// Adds the position that `mv` leads to, before chance acts.
    fn child(&mut self, node: NodeId, mv: Move) -> Result<NodeId>;

    /// Adds a node for every lane of the last batch, in order, and returns the id of the first.
    fn keep_batch(&mut self) -> NodeId;

    /// A hash of the position, which is equal for transpositions: positions that play alike from here on.
    fn key(&self, node: NodeId) -> u64;

    /// Removes `node` and every node that was added after it.
    fn truncate(&mut self, node: NodeId);

    /// A `Line` that starts at the root, if the game has a faster one than `ForkedLine`.
    fn line(&mut self) -> Result<Option<&mut dyn Line>> {
        Ok(None)
    }
}

/// The spare tree, if it is of this type.
#[inline]
pub fn reuse<T: Tree>(spare: Option<Box<dyn Tree>>) -> Option<Box<T>> {
    let spare: Box<dyn Any> = spare?;
    spare.downcast().ok()
}
