//! The `unknown` setting: searching past the previews, by averaging the best reply to every possible deal.

use plotwright_core::{Move, NodeId, larger};

use crate::budget::{Budget, Stop};
use crate::{Settings, Worker};

#[derive(Default)]
pub struct DealAverager {
    /// A stack of sorted replies, with a range for each node on the current path.
    replies: Vec<Reply>,
    /// The number of nodes that the last call of `mean` cost.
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
struct Reply {
    /// The move's reward plus its board's evaluation.
    worth: f64,
    reward: f64,
    mv: Move,
}

impl DealAverager {
    /// The expected value of `node` over the possible deals, whose replies are the moves at `depth`.
    pub fn mean(
        &mut self,
        worker: &mut Worker<'_>,
        node: NodeId,
        depth: u32,
        limits: &DealLimits<'_>,
    ) -> Result<f64, Stop> {
        self.replies.clear();
        self.nodes = 0;
        self.mean_of_deals(worker, node, depth, limits)
    }

    fn mean_of_deals(
        &mut self,
        worker: &mut Worker<'_>,
        node: NodeId,
        depth: u32,
        limits: &DealLimits<'_>,
    ) -> Result<f64, Stop> {
        if limits.budget.is_past_deadline() {
            return Err(Stop::OutOfBudget);
        }
        let deals = worker.tree.deal(node);
        let mut total = 0.0;
        for dealt in deals.clone() {
            let best = self.best_reply(worker, dealt, depth, limits)?;
            // Divide each term, and not the total, so that a sum of huge losses cannot overflow.
            total += larger(best, limits.settings.floor) / deals.len() as f64;
        }
        if deals.start > node {
            worker.tree.truncate(deals.start);
        }
        Ok(total)
    }

    fn best_reply(
        &mut self,
        worker: &mut Worker<'_>,
        node: NodeId,
        depth: u32,
        limits: &DealLimits<'_>,
    ) -> Result<f64, Stop> {
        let Settings { loss, floor, .. } = *limits.settings;
        let batch = worker.tree.expand(node)?;
        if batch.moves().is_empty() {
            return Ok(loss);
        }
        let scores = worker.scorer.score(batch, depth, true)?;
        self.nodes += scores.nodes;
        if self.nodes > limits.budget.nodes {
            return Err(Stop::OutOfBudget);
        }
        let is_last = depth == limits.last_depth;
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
                self.replies.push(Reply { worth: reward + value, reward, mv });
            }
        }
        self.replies[first..].sort_by(|a, b| b.worth.total_cmp(&a.worth));
        self.replies.truncate(first.saturating_add(limits.width));
        for index in first..self.replies.len() {
            let Reply { reward, mv, .. } = self.replies[index];
            let child = worker.tree.child(node, mv)?;
            best = larger(best, reward + self.mean_of_deals(worker, child, depth + 1, limits)?);
            worker.tree.truncate(child);
        }
        self.replies.truncate(first);
        Ok(best)
    }
}
