//! One thread's part in a beam: following a line one stage further.

use plotwright_core::{NodeId, ROOT, Result};

use super::level::{Candidate, Shard};
use super::line::Line;
use crate::budget::Stop;
use crate::unknown::{Sight, Unknown};
use crate::{Settings, Worker};

/// What a worker keeps from one stage to the next.
#[derive(Default)]
#[repr(align(128))]
pub struct Kit {
    /// Of the lines that it has come across, in its own tree.
    nodes: Vec<Option<NodeId>>,
    unknown: Unknown,
}

pub struct Hand<'a, 'w> {
    pub worker: &'a mut Worker<'w>,
    pub kit: &'a mut Kit,
    pub shard: &'a mut Shard,
    /// Its tree is the one that the lines name.
    pub is_first: bool,
}

/// What following a line gave.
pub struct Followed {
    pub nodes: u64,
    pub outcome: Result<Outcome, Stop>,
}

pub enum Outcome {
    /// Its candidates are in the hand's shard.
    Expanded,
    Stuck,
    Mean(f64),
}

impl Kit {
    /// The lines from this one on were dropped, and others will take their places.
    pub fn forget_from(&mut self, line: usize) {
        self.nodes.truncate(line);
    }
}

impl Hand<'_, '_> {
    pub fn expand(&mut self, lines: &[Line], index: usize, settings: &Settings) -> Followed {
        match self.node_of(lines, index).and_then(|node| expand(self.worker, node, lines, index, settings, self.shard))
        {
            Ok(Some(nodes)) => Followed { nodes, outcome: Ok(Outcome::Expanded) },
            Ok(None) => Followed { nodes: 0, outcome: Ok(Outcome::Stuck) },
            Err(error) => Followed { nodes: 0, outcome: Err(Stop::Failed(error)) },
        }
    }

    pub fn average(&mut self, lines: &[Line], index: usize, sight: &Sight<'_>) -> Followed {
        let node = self.node_of(lines, index).map_err(Stop::Failed);
        let mean = node.and_then(|node| self.kit.unknown.mean(self.worker, node, lines[index].depth + 1, sight));
        Followed { nodes: self.kit.unknown.nodes, outcome: mean.map(Outcome::Mean) }
    }

    /// Any hand but the first plays the line's moves in its own tree.
    fn node_of(&mut self, lines: &[Line], index: usize) -> Result<NodeId> {
        let line = &lines[index];
        if self.is_first || line.node == ROOT {
            return Ok(line.node);
        }
        self.kit.nodes.resize(lines.len().max(self.kit.nodes.len()), None);
        if let Some(node) = self.kit.nodes[index] {
            return Ok(node);
        }
        let parent = self.node_of(lines, line.parent as usize)?;
        Ok(*self.kit.nodes[index].insert(self.worker.tree.child(parent, line.mv)?))
    }
}

/// Scores every move that can follow a line, and counts the nodes. `None` if there is no move.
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
