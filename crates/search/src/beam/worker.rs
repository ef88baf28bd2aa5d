//! One thread's work in a beam search: expanding a line, or averaging over the deals that may follow it.

use plotwright_core::{NodeId, ROOT, Result};

use super::level::{Candidate, Shard};
use super::state::Line;
use crate::budget::Stop;
use crate::unknown::{DealAverager, DealLimits};
use crate::{Settings, Worker};

/// The memory that a worker keeps from one stage to the next.
#[derive(Default)]
#[repr(align(128))]
pub struct WorkerMemory {
    /// For each line that this worker has replayed, its node in the worker's own tree.
    nodes: Vec<Option<NodeId>>,
    unknown: DealAverager,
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

impl WorkerMemory {
    /// Forgets the lines from this index on, because they were dropped and their indexes will be reused.
    pub fn forget_from(&mut self, line: usize) {
        self.nodes.truncate(line);
    }
}

impl BeamWorker<'_, '_> {
    pub fn expand(&mut self, lines: &[Line], index: usize, settings: &Settings) -> LineResult {
        match self.node_of(lines, index).and_then(|node| expand(self.worker, node, lines, index, settings, self.shard))
        {
            Ok(Some(nodes)) => LineResult { nodes, outcome: Ok(Outcome::Expanded) },
            Ok(None) => LineResult { nodes: 0, outcome: Ok(Outcome::Stuck) },
            Err(error) => LineResult { nodes: 0, outcome: Err(Stop::Failed(error)) },
        }
    }

    pub fn average(&mut self, lines: &[Line], index: usize, deals: &DealLimits<'_>) -> LineResult {
        let node = self.node_of(lines, index).map_err(Stop::Failed);
        let mean = node.and_then(|node| self.memory.unknown.mean(self.worker, node, lines[index].depth + 1, deals));
        LineResult { nodes: self.memory.unknown.nodes, outcome: mean.map(Outcome::Mean) }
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

/// Scores every move after a line, and adds them to `shard`. Returns the nodes, or `None` if there is no move.
#[inline]
pub fn expand(
    worker: &mut Worker<'_>,
    node: NodeId,
    lines: &[Line],
    index: usize,
    settings: &Settings,
    shard: &mut Shard,
) -> Result<Option<u64>> {
    let line = lines[index];
    let batch = worker.tree.expand(node)?;
    let moves = batch.moves();
    if moves.is_empty() {
        return Ok(None);
    }
    let scores = worker.scorer.score(batch, line.depth + 1, true)?;
    let candidates = &mut shard.candidates;
    let first = candidates.len();
    candidates.extend(moves.iter().zip(scores.values).enumerate().map(|(lane, (&mv, &value))| {
        let rewards = line.rewards + scores.reward(lane);
        Candidate { value: rewards + value, rewards, parent: index as u32, lane: lane as u32, mv, is_lost: false }
    }));
    for &lane in batch.lost() {
        let candidate = &mut candidates[first + lane];
        candidate.value = candidate.rewards + settings.loss;
        candidate.is_lost = true;
    }
    Ok(Some(scores.nodes))
}
