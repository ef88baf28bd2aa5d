//! Expectimax: the best reply to each thing that chance may do, averaged by probability.

use super::{RankedMove, Scorer, Settings};
use crate::game::{Chance, Move, NodeId, ROOT, Tree};
use crate::{Error, Result, limits};

#[derive(Default)]
pub struct Expectimax {
    /// The root's moves, with their values from the deepest finished pass.
    roots: Vec<(Move, f64)>,
    /// Those of them that lose at once.
    losing_roots: Vec<Move>,
    depth: u32,
    // Stacks: each level of the recursion keeps its own on top.
    chances: Vec<Chance>,
    replies: Vec<Reply>,
    table: Table,
    pub nodes: u64,
}

#[derive(Clone, Copy)]
struct Reply {
    reward: f64,
    /// The value if the line ends here.
    value: f64,
    lost: bool,
}

/// One pass at a fixed depth.
struct Pass<'a> {
    tree: &'a mut dyn Tree,
    scorer: &'a mut dyn Scorer,
    settings: &'a Settings,
    depth: u32,
    node_limit: u64,
    /// Whether any line was ended by the depth, so that a deeper pass would see more.
    reached_depth: bool,
}

enum Stop {
    OutOfNodes,
    Failed(Error),
}

impl Expectimax {
    pub fn search(
        &mut self,
        tree: &mut dyn Tree,
        scorer: &mut dyn Scorer,
        settings: &Settings,
    ) -> Result<Option<Move>> {
        self.nodes = 0;
        self.roots.clear();
        let first_depth = if settings.nodes.is_some() { 1 } else { settings.depth() };
        let node_limit = settings.nodes.unwrap_or(limits::DECISION_NODES);
        let mut pass = Pass { tree, scorer, settings, depth: 0, node_limit, reached_depth: false };
        for depth in first_depth..=settings.depth() {
            (pass.depth, pass.reached_depth) = (depth, false);
            let finished = self.root(&mut pass);
            pass.tree.truncate(ROOT + 1);
            match finished {
                Ok(()) if pass.reached_depth => {}
                Ok(()) => break,
                Err(Stop::OutOfNodes) if settings.nodes.is_some() => break,
                Err(Stop::OutOfNodes) => return Err(super::too_large(limits::DECISION_NODES, "the reach of `cutoff`")),
                Err(Stop::Failed(error)) => return Err(error),
            }
        }
        let best = self.roots.iter().reduce(|best, root| if root.1 > best.1 { root } else { best });
        Ok(best.map(|&(mv, _)| mv))
    }

    pub fn verdicts(&self) -> Vec<RankedMove> {
        let mut roots = self.roots.clone();
        roots.sort_by(|a, b| b.1.total_cmp(&a.1));
        roots
            .into_iter()
            .map(|(mv, value)| RankedMove {
                value,
                depth: self.depth,
                line: vec![mv],
                is_lost: self.losing_roots.contains(&mv),
            })
            .collect()
    }

    fn root(&mut self, pass: &mut Pass<'_>) -> Result<(), Stop> {
        self.chances.clear();
        self.replies.clear();
        self.table.reset(pass.depth);
        let steps = pass.tree.expand(ROOT);
        if self.roots.is_empty() {
            self.roots.extend(steps.moves().iter().map(|&mv| (mv, 0.0)));
            self.losing_roots.clear();
            self.losing_roots.extend(steps.lost().iter().map(|&lane| steps.moves()[lane]));
        }
        self.push_replies(steps, pass.scorer, pass.settings, 1, pass.depth == 1)?;
        let first = pass.tree.keep_batch();
        pass.reached_depth = pass.depth == 1;
        for lane in 0..self.roots.len() {
            if pass.depth > 1 && !self.replies[lane].lost {
                self.replies[lane].value = self.average(pass, first + lane, 2, 1.0)?;
            }
        }
        for (root, reply) in self.roots.iter_mut().zip(&self.replies) {
            root.1 = reply.reward + reply.value;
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
        let value = match depth == pass.depth {
            true => self.average_of_leaves(pass, node, depth)?,
            false => self.average_of_lines(pass, node, depth, probability)?,
        };
        self.table.put(key, depth, value);
        Ok(value)
    }

    /// The last level, where nearly all the time goes.
    fn average_of_leaves(&mut self, pass: &mut Pass<'_>, node: NodeId, depth: u32) -> Result<f64, Stop> {
        pass.reached_depth = true;
        let Settings { loss, floor, .. } = *pass.settings;
        let (first_chance, first_reply) = (self.chances.len(), self.replies.len());
        let steps = pass.tree.expand_chances(node, &mut self.chances);
        let total = if steps.lost().is_empty() && !steps.moves().is_empty() {
            self.nodes += steps.moves().len() as u64;
            let scores = pass.scorer.score(steps, depth, true).map_err(Stop::Failed)?;
            let (chances, values) = (&self.chances[first_chance..], scores.values);
            match scores.rewards {
                None => expectation(chances, loss, floor, |lane| values[lane]),
                Some(rewards) => expectation(chances, loss, floor, |lane| rewards[lane] + values[lane]),
            }
        } else {
            self.push_replies(steps, pass.scorer, pass.settings, depth, true)?;
            let replies = &self.replies[first_reply..];
            expectation(&self.chances[first_chance..], loss, floor, |lane| replies[lane].reward + replies[lane].value)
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
        let (first_chance, first_reply) = (self.chances.len(), self.replies.len());
        let steps = pass.tree.expand_chances(node, &mut self.chances);
        let last_chance = self.chances.len();
        let some_end_here = self.chances[first_chance..].iter().any(|c| probability * c.probability < cutoff);
        self.push_replies(steps, pass.scorer, pass.settings, depth, some_end_here)?;
        let first_node = pass.tree.keep_batch();
        let mut start = 0;
        for index in first_chance..last_chance {
            let chance = self.chances[index];
            let likelihood = probability * chance.probability;
            for lane in start..chance.end {
                if likelihood >= cutoff && !self.replies[first_reply + lane].lost {
                    let value = self.average(pass, first_node + lane, depth + 1, likelihood)?;
                    self.replies[first_reply + lane].value = value;
                }
            }
            start = chance.end;
        }
        let replies = &self.replies[first_reply..];
        let total = expectation(&self.chances[first_chance..], loss, floor, |l| replies[l].reward + replies[l].value);
        pass.tree.truncate(first_node);
        self.chances.truncate(first_chance);
        self.replies.truncate(first_reply);
        Ok(total)
    }

    fn push_replies(
        &mut self,
        steps: &dyn crate::game::MoveBatch,
        scorer: &mut dyn Scorer,
        settings: &Settings,
        depth: u32,
        evaluate: bool,
    ) -> Result<(), Stop> {
        let (first, lanes) = (self.replies.len(), steps.moves().len());
        if lanes == 0 {
            return Ok(());
        }
        self.nodes += lanes as u64;
        let scores = scorer.score(steps, depth, evaluate).map_err(Stop::Failed)?;
        self.replies.extend((0..lanes).map(|lane| {
            let value = if evaluate { scores.values[lane] } else { 0.0 };
            Reply { reward: scores.reward(lane), value, lost: false }
        }));
        for &lane in steps.lost() {
            let reply = &mut self.replies[first + lane];
            (reply.value, reply.lost) = (settings.loss.max(settings.floor), true);
        }
        Ok(())
    }
}

/// The probability-weighted sum of each outcome's best reply.
#[inline(always)]
fn expectation(chances: &[Chance], loss: f64, floor: f64, worth: impl Fn(usize) -> f64) -> f64 {
    let larger = |a: f64, b: f64| if a > b { a } else { b };
    let (mut total, mut start) = (0.0, 0);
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

/// Values already found in this pass. A newer entry replaces an older, so the size is bounded; it
/// depends on the depth alone, so that no decision depends on those before it.
#[derive(Default)]
struct Table {
    entries: Vec<Entry>,
    shift: u32,
    pass: u32,
}

#[derive(Clone, Copy, Default)]
struct Entry {
    key: u64,
    value: f64,
    pass: u32,
    depth: u32,
}

impl Table {
    fn reset(&mut self, depth: u32) {
        let bits = (4 * depth).saturating_sub(2).min(20);
        self.shift = 64 - bits;
        self.pass = self.pass.wrapping_add(1);
        if self.entries.len() < 1 << bits || self.pass == 0 {
            (self.entries, self.pass) = (vec![Entry::default(); 1 << bits], 1);
        }
    }

    #[inline]
    fn get(&self, key: u64, depth: u32) -> Option<f64> {
        let entry = &self.entries[(key >> self.shift) as usize];
        (entry.key == key && entry.pass == self.pass && entry.depth == depth).then_some(entry.value)
    }

    #[inline]
    fn put(&mut self, key: u64, depth: u32, value: f64) {
        self.entries[(key >> self.shift) as usize] = Entry { key, value, pass: self.pass, depth };
    }
}
