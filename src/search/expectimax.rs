//! Expectimax: the best reply to each thing that chance may do, averaged by probability.

use super::found::{Found, Query, RankedMove, too_large};
use super::scorer::{Reads, Scorer};
use super::settings::Settings;
use super::table::TranspositionTable;
use crate::game::{Chance, Judge, Move, MoveBatch, NodeId, ROOT, Tree};
use crate::{Error, Result, limits};

#[derive(Default)]
pub struct Expectimax {
    /// With their values from the deepest finished pass.
    roots: Vec<RootMove>,
    /// Of that pass.
    depth: u32,
    // Stacks: each level of the recursion keeps its own on top.
    chances: Vec<Chance>,
    replies: Vec<Reply>,
    table: TranspositionTable,
    nodes: u64,
}

#[derive(Clone, Copy)]
struct RootMove {
    mv: Move,
    value: f64,
    is_lost: bool,
}

#[derive(Clone, Copy)]
struct Reply {
    reward: f64,
    /// The value if the line ends here.
    value: f64,
    is_lost: bool,
}

/// One pass at a fixed depth.
struct Pass<'a> {
    tree: &'a mut dyn Tree,
    scorer: &'a mut dyn Scorer,
    settings: &'a Settings,
    query: Query<'a>,
    depth: u32,
    node_limit: u64,
    reads: Reads,
    /// Whether any line was ended by the depth, so that a deeper pass would see more.
    reached_depth: bool,
}

enum Stop {
    OutOfNodes,
    Failed(Error),
}

impl Expectimax {
    /// With a budget of nodes, it deepens a pass at a time.
    pub fn search(
        &mut self,
        tree: &mut dyn Tree,
        scorer: &mut dyn Scorer,
        settings: &Settings,
        query: Query<'_>,
    ) -> Result<Found> {
        self.nodes = 0;
        self.roots.clear();
        let last_depth = settings.depth().min(tree.horizon().furthest).max(1);
        let first_depth = if settings.nodes.is_some() { 1 } else { last_depth };
        let node_limit = settings.nodes.unwrap_or(limits::DECISION_NODES);
        let reads = scorer.reads();
        let mut pass = Pass { tree, scorer, settings, query, depth: 0, node_limit, reads, reached_depth: false };
        for depth in first_depth..=last_depth {
            pass.depth = depth;
            let finished = self.value_roots(&mut pass);
            pass.tree.truncate(ROOT + 1);
            match finished {
                Ok(()) if pass.reached_depth => {}
                Ok(()) => break,
                Err(Stop::OutOfNodes) if settings.nodes.is_some() => break,
                Err(Stop::OutOfNodes) => return Err(too_large(limits::DECISION_NODES, "the reach of `cutoff`")),
                Err(Stop::Failed(error)) => return Err(error),
            }
        }
        self.roots.retain(|root| query.allows(root.mv));
        let best = self.roots.iter().reduce(|best, root| if root.value > best.value { root } else { best });
        let ranking = if query.wants_ranking { self.ranking() } else { Vec::new() };
        let value = best.map_or(settings.loss, |root| root.value);
        Ok(Found { best: best.map(|root| root.mv), value, nodes: self.nodes, ranking })
    }

    fn ranking(&self) -> Vec<RankedMove> {
        let mut roots = self.roots.clone();
        // Adding zero makes -0 and 0 a tie, as they are when the best is picked.
        roots.sort_by(|a, b| (b.value + 0.0).total_cmp(&(a.value + 0.0)));
        let ranked = |RootMove { mv, value, is_lost }| RankedMove { value, depth: self.depth, line: vec![mv], is_lost };
        roots.into_iter().map(ranked).collect()
    }

    fn value_roots(&mut self, pass: &mut Pass<'_>) -> Result<(), Stop> {
        self.chances.clear();
        self.replies.clear();
        self.table.reset(pass.depth);
        pass.reached_depth = pass.depth == 1;
        let batch = pass.tree.expand(ROOT);
        if self.roots.is_empty() {
            self.roots.extend(batch.moves().iter().map(|&mv| RootMove { mv, value: 0.0, is_lost: false }));
        }
        self.push_replies(batch, pass.scorer, pass.settings, 1, pass.depth == 1)?;
        if pass.depth > 1 {
            let first_node = pass.tree.keep_batch();
            for lane in 0..self.roots.len() {
                if !self.replies[lane].is_lost && pass.query.allows(self.roots[lane].mv) {
                    self.replies[lane].value = self.average(pass, first_node + lane, 2, 1.0)?;
                }
            }
        }
        for (root, reply) in self.roots.iter_mut().zip(&self.replies) {
            root.value = reply.worth();
            root.is_lost = reply.is_lost;
        }
        self.depth = pass.depth;
        Ok(())
    }

    /// The value of `node` before chance acts, when the next move stands at `depth` in its line.
    fn average(&mut self, pass: &mut Pass<'_>, node: NodeId, depth: u32, probability: f64) -> Result<f64, Stop> {
        let key = pass.tree.key(node);
        if let Some(value) = self.table.get(key, depth) {
            return Ok(value);
        }
        if self.nodes >= pass.node_limit {
            return Err(Stop::OutOfNodes);
        }
        let value = if depth == pass.depth {
            self.average_of_leaves(pass, node, depth)?
        } else {
            self.average_of_lines(pass, node, depth, probability)?
        };
        self.table.put(key, depth, value);
        Ok(value)
    }

    /// The last level, where nearly all the time goes.
    fn average_of_leaves(&mut self, pass: &mut Pass<'_>, node: NodeId, depth: u32) -> Result<f64, Stop> {
        pass.reached_depth = true;
        let Settings { loss, floor, .. } = *pass.settings;
        if let Reads::Boards(opinion) = pass.reads {
            let mut values = |batch: &dyn MoveBatch, out: &mut [f64]| {
                out.copy_from_slice(pass.scorer.score(batch, depth, true)?.values);
                Ok(())
            };
            let mut judge = Judge { values: &mut values, opinion, loss, floor };
            if let Some(mean) = pass.tree.mean_of_best_boards(node, &mut judge).map_err(Stop::Failed)? {
                self.nodes += mean.moves;
                return Ok(mean.value);
            }
        }
        let first_chance = self.chances.len();
        let first_reply = self.replies.len();
        let batch = pass.tree.expand_chances(node, &mut self.chances);
        let total = if batch.lost().is_empty() && !batch.moves().is_empty() {
            // With no loss to put in, the scores are read where they lie.
            let scores = pass.scorer.score(batch, depth, true).map_err(Stop::Failed)?;
            self.nodes += scores.nodes;
            let chances = &self.chances[first_chance..];
            let values = scores.values;
            match scores.rewards {
                None => expectation(chances, loss, floor, |lane| values[lane]),
                Some(rewards) => expectation(chances, loss, floor, |lane| rewards[lane] + values[lane]),
            }
        } else {
            self.push_replies(batch, pass.scorer, pass.settings, depth, true)?;
            let replies = &self.replies[first_reply..];
            expectation(&self.chances[first_chance..], loss, floor, |lane| replies[lane].worth())
        };
        self.chances.truncate(first_chance);
        self.replies.truncate(first_reply);
        Ok(total)
    }

    fn average_of_lines(
        &mut self,
        pass: &mut Pass<'_>,
        node: NodeId,
        depth: u32,
        probability: f64,
    ) -> Result<f64, Stop> {
        let Settings { cutoff, loss, floor, .. } = *pass.settings;
        let first_chance = self.chances.len();
        let first_reply = self.replies.len();
        let batch = pass.tree.expand_chances(node, &mut self.chances);
        let last_chance = self.chances.len();
        let some_end_here = self.chances[first_chance..].iter().any(|chance| probability * chance.probability < cutoff);
        self.push_replies(batch, pass.scorer, pass.settings, depth, some_end_here)?;
        let first_node = pass.tree.keep_batch();

        let mut start = 0;
        for index in first_chance..last_chance {
            let chance = self.chances[index];
            let likelihood = probability * chance.probability;
            for lane in start..chance.end {
                if likelihood >= cutoff && !self.replies[first_reply + lane].is_lost {
                    let value = self.average(pass, first_node + lane, depth + 1, likelihood)?;
                    self.replies[first_reply + lane].value = value;
                }
            }
            start = chance.end;
        }

        let replies = &self.replies[first_reply..];
        let total = expectation(&self.chances[first_chance..], loss, floor, |lane| replies[lane].worth());
        pass.tree.truncate(first_node);
        self.chances.truncate(first_chance);
        self.replies.truncate(first_reply);
        Ok(total)
    }

    fn push_replies(
        &mut self,
        batch: &dyn MoveBatch,
        scorer: &mut dyn Scorer,
        settings: &Settings,
        depth: u32,
        evaluate: bool,
    ) -> Result<(), Stop> {
        let lanes = batch.moves().len();
        if lanes == 0 {
            return Ok(());
        }
        let scores = scorer.score(batch, depth, evaluate).map_err(Stop::Failed)?;
        self.nodes += scores.nodes;
        let first = self.replies.len();
        self.replies.extend((0..lanes).map(|lane| {
            let value = if evaluate { scores.values[lane] } else { 0.0 };
            Reply { reward: scores.reward(lane), value, is_lost: false }
        }));
        for &lane in batch.lost() {
            let reply = &mut self.replies[first + lane];
            reply.value = settings.loss.max(settings.floor);
            reply.is_lost = true;
        }
        Ok(())
    }
}

impl Reply {
    #[inline(always)]
    fn worth(&self) -> f64 {
        self.reward + self.value
    }
}

/// The probability-weighted sum of each outcome's best reply.
#[inline(always)]
fn expectation(chances: &[Chance], loss: f64, floor: f64, worth: impl Fn(usize) -> f64) -> f64 {
    let larger = |a: f64, b: f64| if a > b { a } else { b };
    let mut total = 0.0;
    let mut start = 0;
    for chance in chances {
        let best = match chance.end - start {
            0 => loss,
            // Reading the last lane again spares a loop whose length the CPU cannot predict.
            1..=4 => (1..4).fold(worth(start), |best, i| larger(best, worth((start + i).min(chance.end - 1)))),
            _ => (start + 1..chance.end).fold(worth(start), |best, lane| larger(best, worth(lane))),
        };
        total += chance.probability * larger(best, floor);
        start = chance.end;
    }
    total
}
