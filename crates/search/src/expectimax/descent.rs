//! The recursive part of expectimax: one thread's share of a pass to a fixed depth.

use plotwright_core::{BoardEvaluator, Chance, MoveBatch, NodeId, Result, larger};

use super::table::{TableHit, TranspositionTable};
use crate::budget::{Budget, Stop};
use crate::unknown::{DealAverager, DealLimits, DealReply};
use crate::{Scorer, Settings, Worker};

#[derive(Default)]
#[repr(align(128))]
pub struct Descent {
    // `chances` and `replies` are stacks, with a range for each node on the current path.
    chances: Vec<Chance>,
    replies: Vec<Reply>,
    table: TranspositionTable,
    deal_replies: Vec<DealReply>,
    pub nodes: u64,
    /// The node count at which the budget is next checked.
    next_check: u64,
    /// Whether any line reached the depth limit.
    pub reached_depth: bool,
    /// The number of times that the probability cutoff ended a line.
    pub lines_cut: u64,
}

#[derive(Clone, Copy)]
pub struct Pass<'a> {
    pub settings: &'a Settings,
    pub depth: u32,
    /// The last depth at which the pieces are known. Deeper moves need `Tree::deal`.
    pub known_depth: u32,
    pub budget: Budget,
    /// Lines that are less likely than this are evaluated as leaves.
    pub cutoff: f64,
    pub threads: usize,
}

#[derive(Clone, Copy)]
pub struct ChanceNode {
    pub node: NodeId,
    /// The depth of the moves that reply to the node's outcomes.
    pub depth: u32,
    /// The probability that chance leads to the node.
    pub probability: f64,
}

#[derive(Clone, Copy)]
pub struct Reply {
    reward: f64,
    /// The value of the position after the move: first its evaluation, and later its searched value.
    pub value: f64,
    pub is_lost: bool,
}

impl Descent {
    pub fn begin(&mut self, pass: &Pass<'_>) {
        self.chances.clear();
        self.replies.clear();
        self.table.reset(pass.depth, pass.settings.time);
        self.nodes = 0;
        self.next_check = 0;
        self.reached_depth = false;
        self.lines_cut = 0;
    }

    /// The expected value of a chance node.
    pub fn average(&mut self, worker: &mut Worker<'_>, pass: &Pass<'_>, at: ChanceNode) -> Result<f64, Stop> {
        let ChanceNode { node, depth, probability } = at;
        let key = worker.tree.key(node);
        if let Some(known) = self.table.get(key, depth, probability) {
            self.lines_cut += u64::from(known.has_cut_lines);
            return Ok(known.value);
        }
        let cut_before = self.lines_cut;
        if self.nodes >= self.next_check {
            self.next_check = pass.budget.check(self.nodes)?;
        }
        let value = if depth > pass.known_depth {
            self.average_of_deals(worker, pass, at)?
        } else if depth == pass.depth {
            self.average_of_leaves(worker, pass, at)?
        } else {
            self.average_of_lines(worker, pass, at)?
        };
        self.table.put(key, depth, probability, TableHit { value, has_cut_lines: self.lines_cut > cut_before });
        Ok(value)
    }

    #[inline(never)]
    fn average_of_deals(&mut self, worker: &mut Worker<'_>, pass: &Pass<'_>, at: ChanceNode) -> Result<f64, Stop> {
        self.reached_depth = true;
        let Pass { settings, depth: last_depth, .. } = *pass;
        let budget = pass.budget.less(self.nodes);
        let limits = DealLimits { settings, last_depth, width: settings.width_past_known(), budget };
        let mut deals = DealAverager::new(worker, &mut self.deal_replies, &limits);
        let mean = deals.mean(at.node, at.depth);
        self.nodes += deals.nodes;
        mean
    }

    /// Evaluates the last level of the tree, where nearly all the time is spent.
    #[inline(always)]
    fn average_of_leaves(&mut self, worker: &mut Worker<'_>, pass: &Pass<'_>, at: ChanceNode) -> Result<f64> {
        self.reached_depth = true;
        if let Some(shortcuts) = worker.shortcuts {
            let Settings { loss, floor, .. } = *pass.settings;
            let mut values = |batch: &dyn MoveBatch, out: &mut [f64]| {
                out.copy_from_slice(worker.scorer.score(batch, at.depth, true)?.values);
                Ok(())
            };
            let mut judge = BoardEvaluator { values: &mut values, shortcuts, loss, floor };
            if let Some(mean) = worker.tree.mean_of_best_boards(at.node, &mut judge)? {
                self.nodes += mean.moves;
                return Ok(mean.value);
            }
        }
        self.average_of_last_moves(worker, pass.settings, at)
    }

    #[inline(never)]
    fn average_of_last_moves(&mut self, worker: &mut Worker<'_>, settings: &Settings, at: ChanceNode) -> Result<f64> {
        let first_chance = self.chances.len();
        let first_reply = self.replies.len();
        let batch = worker.tree.expand_chances(at.node, &mut self.chances)?;
        let chances = &self.chances[first_chance..];
        let total = if batch.lost().is_empty() && !batch.moves().is_empty() {
            // No move loses, so the scores can be used directly, without copying them into `replies`.
            let scores = worker.scorer.score(batch, at.depth, true)?;
            self.nodes += scores.nodes;
            let values = scores.values;
            match scores.rewards {
                None => expectation(chances, settings, |lane| values[lane]),
                Some(rewards) => expectation(chances, settings, |lane| rewards[lane] + values[lane]),
            }
        } else {
            self.nodes += Reply::push_all(&mut self.replies, batch, worker.scorer, settings, at.depth, true)?;
            expectation(chances, settings, |lane| self.replies[first_reply + lane].worth())
        };
        self.chances.truncate(first_chance);
        self.replies.truncate(first_reply);
        Ok(total)
    }

    #[inline(never)]
    fn average_of_lines(&mut self, worker: &mut Worker<'_>, pass: &Pass<'_>, at: ChanceNode) -> Result<f64, Stop> {
        let ChanceNode { node, depth, probability } = at;
        let cutoff = pass.cutoff;
        let first_chance = self.chances.len();
        let first_reply = self.replies.len();
        let batch = worker.tree.expand_chances(node, &mut self.chances)?;
        let last_chance = self.chances.len();
        let some_end_here = self.chances[first_chance..].iter().any(|chance| probability * chance.probability < cutoff);
        self.lines_cut += u64::from(some_end_here);
        self.nodes += Reply::push_all(&mut self.replies, batch, worker.scorer, pass.settings, depth, some_end_here)?;
        let first_node = worker.tree.keep_batch();

        let mut start = 0;
        for index in first_chance..last_chance {
            let chance = self.chances[index];
            let likelihood = probability * chance.probability;
            for lane in start..chance.end {
                if likelihood >= cutoff && !self.replies[first_reply + lane].is_lost {
                    let next = ChanceNode { node: first_node + lane, depth: depth + 1, probability: likelihood };
                    self.replies[first_reply + lane].value = self.average(worker, pass, next)?;
                }
            }
            start = chance.end;
        }

        let replies = &self.replies[first_reply..];
        let total = expectation(&self.chances[first_chance..], pass.settings, |lane| replies[lane].worth());
        worker.tree.truncate(first_node);
        self.chances.truncate(first_chance);
        self.replies.truncate(first_reply);
        Ok(total)
    }
}

impl Reply {
    /// Scores a batch and pushes a reply for each lane. Returns the number of nodes that this cost.
    pub fn push_all(
        replies: &mut Vec<Self>,
        batch: &dyn MoveBatch,
        scorer: &mut dyn Scorer,
        settings: &Settings,
        depth: u32,
        evaluate: bool,
    ) -> Result<u64> {
        let lanes = batch.moves().len();
        if lanes == 0 {
            return Ok(0);
        }
        let scores = scorer.score(batch, depth, evaluate)?;
        let first = replies.len();
        replies.extend((0..lanes).map(|lane| {
            let value = if evaluate { scores.values[lane] } else { 0.0 };
            Self { reward: scores.reward(lane), value, is_lost: false }
        }));
        for &lane in batch.lost() {
            let reply = &mut replies[first + lane];
            reply.value = settings.loss.max(settings.floor);
            reply.is_lost = true;
        }
        Ok(scores.nodes)
    }

    #[inline(always)]
    pub fn worth(&self) -> f64 {
        self.reward + self.value
    }
}

/// The probability-weighted sum of each outcome's best reply.
#[inline(always)]
fn expectation(chances: &[Chance], settings: &Settings, worth: impl Fn(usize) -> f64) -> f64 {
    let Settings { loss, floor, .. } = *settings;
    let mut total = 0.0;
    let mut start = 0;
    for chance in chances {
        let best = match chance.end - start {
            0 => loss,
            // Always read four lanes, repeating the last, to avoid a loop whose length the CPU cannot predict.
            1..=4 => (1..4).fold(worth(start), |best, i| larger(best, worth((start + i).min(chance.end - 1)))),
            _ => (start + 1..chance.end).fold(worth(start), |best, lane| larger(best, worth(lane))),
        };
        total += chance.probability * larger(best, floor);
        start = chance.end;
    }
    total
}
