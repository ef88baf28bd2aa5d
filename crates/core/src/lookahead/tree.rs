//! The fast path of looking ahead: positions packed in the game's own form, and expanded a batch at a time.

use std::any::Any;
use std::ops::Range;

use super::batch::{LineScoreTable, MoveBatch};
use super::line::Line;
use super::memo::Opinion;
use crate::{Move, Result};

/// A position held by a `Tree`.
pub type NodeId = usize;
pub const ROOT: NodeId = 0;

/// How many of its own moves a seat can look ahead.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Horizon {
    /// Before chance or a rival has a say.
    pub certain: u32,
    /// By way of `Tree::expand_chances`.
    pub furthest: u32,
    /// In a game that deals ahead of play: how many need no `Tree::deal`, whichever moves they are. At least 1.
    pub before_dealing: Option<u32>,
}

/// One thing that chance may do. Its replies are the lanes from the last outcome's `end` to this one's.
#[derive(Clone, Copy, Debug)]
pub struct Chance {
    pub probability: f64,
    pub end: usize,
}

/// Writes the value of each lane's board. It reads nothing of the moves, nor of the boards before them.
type BoardValues<'a> = dyn FnMut(&dyn MoveBatch, &mut [f64]) -> Result<()> + 'a;

/// A strategy to which a move is worth only what its board is.
pub struct Judge<'a> {
    pub values: &'a mut BoardValues<'a>,
    pub shortcuts: Shortcuts<'a>,
    /// What an outcome with no reply is worth, and the least that any is.
    pub loss: f64,
    pub floor: f64,
}

/// What spares asking a `Judge`.
#[derive(Clone, Copy)]
pub struct Shortcuts<'a> {
    /// Under which its values may be remembered.
    pub opinion: Opinion,
    /// If a board is worth just the total of its lines in this table, which is always finite.
    pub line_table: Option<&'a LineScoreTable>,
}

impl Judge<'_> {
    /// Of an outcome, given its best reply, or minus infinity if it has none.
    #[inline(always)]
    pub fn worth(&self, best: f64) -> f64 {
        larger(if best == f64::NEG_INFINITY { self.loss } else { best }, self.floor)
    }
}

/// One instruction, where `f64::max` takes several to pass over NaN.
#[inline(always)]
pub fn larger(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

pub struct Mean {
    pub value: f64,
    /// The replies that it stands for.
    pub moves: u64,
}

/// The positions of one search. It agrees with playing on copies of its root, and allocates nothing for a node.
/// Each search has a tree of its own, from `Position::tree`.
pub trait Tree: Any + Send + Sync {
    fn horizon(&self) -> Horizon;

    /// The legal moves from `node`, in the order of `Position::moves`.
    fn expand(&mut self, node: NodeId) -> Result<&dyn MoveBatch>;

    /// Every legal reply to everything that chance may do at `node`, as one batch. A tree that does not follow
    /// chance gives one certain outcome, with the replies that do not depend on it.
    fn expand_chances(&mut self, node: NodeId, chances: &mut Vec<Chance>) -> Result<&dyn MoveBatch> {
        let batch = self.expand(node)?;
        chances.push(Chance { probability: 1.0, end: batch.moves().len() });
        Ok(batch)
    }

    /// The mean of the best reply to each outcome of `expand_chances`, to the bit, if the game has a quicker way to it.
    fn mean_of_best_boards(&mut self, _node: NodeId, _judge: &mut Judge<'_>) -> Result<Option<Mean>> {
        Ok(None)
    }

    /// Adds a position for each thing that may be dealt at `node`, all equally likely. If what comes next is known, it
    /// gives `node` itself.
    fn deal(&mut self, node: NodeId) -> Range<NodeId> {
        node..node + 1
    }

    /// Adds the position that `mv` leads to, before chance acts.
    fn child(&mut self, node: NodeId, mv: Move) -> Result<NodeId>;

    /// Adds the position of every lane of the last batch, in order, and returns the first.
    fn keep_batch(&mut self) -> NodeId;

    /// Equal for positions that play alike from here on.
    fn key(&self, node: NodeId) -> u64;

    /// Forgets the positions from `node` on.
    fn truncate(&mut self, node: NodeId);

    /// A line from the root, if the game has a quicker one than a `ForkedLine`.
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
