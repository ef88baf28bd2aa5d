//! One thread's work in a beam search: expanding a line, or averaging over the deals that may follow it.

use plotwright_core::{NodeId, ROOT, Result};

use super::level::Shard;
use super::state::Line;
use crate::budget::Stop;
use crate::unknown::{DealAverager, DealLimits, DealReply};
use crate::{Settings, Worker};

/// The memory that a worker keeps from one stage to the next.
#[derive(Default)]
#[repr(align(128))]
pub struct WorkerMemory {
    /// For each line that this worker has replayed, its node in the worker's own tree.
    pub nodes: Vec<Option<NodeId>>,
    deal_replies: Vec<DealReply>,
}

pub struct BeamWorker<'a, 'w> {
    pub worker: &'a mut Worker<'w>,
    pub memory: &'a mut WorkerMemory,
    pub shard: &'a mut Shard,
    /// True for the first worker, whose tree is the one that `Line::node` refers to.
    pub is_first: bool,
}

/// The result of following one line, and the nodes that it cost.
pub struct LineResult {
    pub nodes: u64,
    pub outcome: Result<Outcome, Stop>,
}

pub enum Outcome {
    /// The line's candidates were added to the worker's shard.
    Expanded,
    /// The line has no legal move.
    Stuck,
    /// The line's expected value over the unknown deals.
    Mean(f64),
}

impl BeamWorker<'_, '_> {
    pub fn expand(&mut self, lines: &[Line], index: usize, settings: &Settings) -> LineResult {
        let line = self.node_of(lines, index).map(|node| Line { node, ..lines[index] });
        match line.and_then(|line| self.shard.expand(self.worker, line, index, settings.loss)) {
            Ok(Some(nodes)) => LineResult { nodes, outcome: Ok(Outcome::Expanded) },
            Ok(None) => LineResult { nodes: 0, outcome: Ok(Outcome::Stuck) },
            Err(error) => LineResult { nodes: 0, outcome: Err(Stop::Failed(error)) },
        }
    }

    pub fn average(&mut self, lines: &[Line], index: usize, limits: &DealLimits<'_>) -> LineResult {
        let node = self.node_of(lines, index).map_err(Stop::Failed);
        let mut deals = DealAverager::new(self.worker, &mut self.memory.deal_replies, limits);
        let mean = node.and_then(|node| deals.mean(node, lines[index].depth + 1));
        LineResult { nodes: deals.nodes, outcome: mean.map(Outcome::Mean) }
    }

    /// Finds a line's node in this worker's tree. Every worker but the first must replay the line's moves to get it.
    fn node_of(&mut self, lines: &[Line], index: usize) -> Result<NodeId> {
        let line = &lines[index];
        if self.is_first || line.node == ROOT {
            return Ok(line.node);
        }
        self.memory.nodes.resize(lines.len().max(self.memory.nodes.len()), None);
        if let Some(node) = self.memory.nodes[index] {
            return Ok(node);
        }
        let parent = self.node_of(lines, line.parent as usize)?;
        Ok(*self.memory.nodes[index].insert(self.worker.tree.child(parent, line.mv)?))
    }
}
