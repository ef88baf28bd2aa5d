//! The `unknown` setting: searching past the previews, by averaging the best reply to every possible deal.

use plotwright_core::{Move, NodeId, larger};

use crate::budget::{Budget, Stop};
use crate::{Settings, Worker};

pub struct DealAverager<'a, 'w> {
    worker: &'a mut Worker<'w>,
    /// A stack of sorted replies, with a range for each node on the current path.
    replies: &'a mut Vec<DealReply>,
    limits: &'a DealLimits<'a>,
    /// The number of nodes searched so far.
    pub nodes: u64,
}

/// The limits on one search over unknown deals.
#[derive(Clone, Copy)]
pub struct DealLimits<'a> {
    pub settings: &'a Settings,
    pub last_depth: u32,
    /// The number of replies to each deal that are searched deeper.
    pub width: usize,
    pub budget: Budget,
}

#[derive(Clone, Copy)]
pub struct DealReply {
    /// The move's reward plus its board's evaluation.
    worth: f64,
    reward: f64,
    mv: Move,
}

impl<'a, 'w> DealAverager<'a, 'w> {
    pub fn new(worker: &'a mut Worker<'w>, replies: &'a mut Vec<DealReply>, limits: &'a DealLimits<'a>) -> Self {
        replies.clear();
        Self { worker, replies, limits, nodes: 0 }
    }

    /// The expected value of `node` over the possible deals, whose replies are the moves at `depth`.
    pub fn mean(&mut self, node: NodeId, depth: u32) -> Result<f64, Stop> {
        if self.limits.budget.is_past_deadline() {
            return Err(Stop::OutOfBudget);
        }
        let deals = self.worker.tree.deal(node);
        let mut total = 0.0;
        for dealt in deals.clone() {
            let best = self.best_reply(dealt, depth)?;
            // Divide each term, and not the total, so that a sum of huge losses cannot overflow.
            total += larger(best, self.limits.settings.floor) / deals.len() as f64;
        }
        if deals.start > node {
            self.worker.tree.truncate(deals.start);
        }
        Ok(total)
    }

    fn best_reply(&mut self, node: NodeId, depth: u32) -> Result<f64, Stop> {
        let Settings { loss, floor, .. } = *self.limits.settings;
        let batch = self.worker.tree.expand(node)?;
        if batch.moves().is_empty() {
            return Ok(loss);
        }
        let scores = self.worker.scorer.score(batch, depth, true)?;
        self.nodes += scores.nodes;
        if self.nodes > self.limits.budget.nodes {
            return Err(Stop::OutOfBudget);
        }
        let is_last = depth == self.limits.last_depth;
        if is_last && batch.lost().is_empty() {
            return Ok(scores.best().worth);
        }

        let first = self.replies.len();
        let mut best = f64::NEG_INFINITY;
        let mut lost = batch.lost().iter().peekable();
        for (lane, (&mv, value)) in batch.moves().iter().zip(scores.values).enumerate() {
            let reward = scores.reward(lane);
            if lost.next_if_eq(&&lane).is_some() {
                best = larger(best, reward + larger(loss, floor));
            } else if is_last {
                best = larger(best, reward + value);
            } else {
                self.replies.push(DealReply { worth: reward + value, reward, mv });
            }
        }
        self.replies[first..].sort_by(|a, b| b.worth.total_cmp(&a.worth));
        self.replies.truncate(first.saturating_add(self.limits.width));
        for index in first..self.replies.len() {
            let DealReply { reward, mv, .. } = self.replies[index];
            let child = self.worker.tree.child(node, mv)?;
            best = larger(best, reward + self.mean(child, depth + 1)?);
            self.worker.tree.truncate(child);
        }
        self.replies.truncate(first);
        Ok(best)
    }
}
