//! Beam search: at each level, the best few distinct positions are expanded. It looks only as far as is certain.

use std::cmp::Ordering;
use std::collections::HashSet;
use std::hash::{BuildHasherDefault, Hasher};

use super::found::{Found, Query, RankedMove, too_large};
use super::scorer::Scorer;
use super::settings::{DEFAULT_LOSS, Settings};
use crate::game::{Move, NodeId, ROOT, Tree};
use crate::{Result, limits};

#[derive(Default)]
pub struct Beam {
    /// The lines that were expanded; the first is the empty one.
    expanded: Vec<Line>,
    /// The candidates that end at each level.
    levels: Vec<Vec<Candidate>>,
    depth: usize,
    seen: HashSet<u64, BuildHasherDefault<KeyHasher>>,
    nodes: u64,
}

#[derive(Clone, Copy)]
struct Line {
    node: NodeId,
    rewards: f64,
    parent: u32,
    mv: Move,
    depth: u32,
    /// No move can follow: the game is lost here.
    is_stuck: bool,
}

/// A line and one more move.
#[derive(Clone, Copy)]
struct Candidate {
    value: f64,
    rewards: f64,
    parent: u32,
    mv: Move,
    /// The order of generation, which breaks ties.
    order: u32,
    is_lost: bool,
}

/// A finished line.
#[derive(Clone, Copy)]
struct Ending {
    value: f64,
    depth: u32,
    parent: u32,
    mv: Move,
    is_lost: bool,
}

/// What one search works with.
struct Task<'a> {
    tree: &'a mut dyn Tree,
    scorer: &'a mut dyn Scorer,
    settings: &'a Settings,
}

impl Beam {
    pub fn search(
        &mut self,
        tree: &mut dyn Tree,
        scorer: &mut dyn Scorer,
        settings: &Settings,
        query: Query<'_>,
    ) -> Result<Found> {
        let depth = settings.depth().min(tree.horizon().certain).max(1) as usize;
        let mut task = Task { tree, scorer, settings };
        if depth == 1
            && !query.wants_ranking
            && query.among.is_empty()
            && let Some(found) = best_single_move(&mut task)?
        {
            return Ok(found);
        }
        self.reset(depth);
        self.expand(0, &mut task)?;
        self.levels[0].retain(|candidate| query.allows(candidate.mv));
        for level in 1..depth {
            self.deepen(level, &mut task)?;
        }
        task.tree.truncate(ROOT + 1);
        let best = self.best_ending(settings);
        let ranking = if query.wants_ranking { self.ranking(best) } else { Vec::new() };
        let value = best.map_or(settings.loss, |ending| ending.value);
        Ok(Found { best: best.map(|ending| self.first_move(&ending)), value, nodes: self.nodes, ranking })
    }

    fn reset(&mut self, depth: usize) {
        self.nodes = 0;
        self.depth = depth;
        self.levels.resize_with(self.levels.len().max(depth), Vec::new);
        for level in &mut self.levels {
            level.clear();
        }
        self.expanded.clear();
        self.expanded.push(Line { node: ROOT, rewards: 0.0, parent: 0, mv: Move(0), depth: 0, is_stuck: false });
    }

    /// Expands the best candidates of the level before, until the width or this level's share of
    /// the nodes is used.
    fn deepen(&mut self, level: usize, task: &mut Task<'_>) -> Result<()> {
        let width = task.settings.width();
        let share = task.settings.nodes.map(|budget| budget.saturating_sub(self.nodes) / (self.depth - level) as u64);
        let node_limit = share.map_or(u64::MAX, |share| self.nodes + share);
        let branching = self.nodes / self.expanded.len() as u64 + 1;
        let expected = width.min(share.map_or(usize::MAX, |share| (share / branching) as usize));

        let mut candidates = std::mem::take(&mut self.levels[level - 1]);
        let mut sorted = 0;
        let mut kept = 0;
        self.seen.clear();
        for index in 0..candidates.len() {
            let is_out_of_nodes = self.nodes >= node_limit && !self.levels[level].is_empty();
            if kept == width || is_out_of_nodes {
                break;
            }
            // Only as many are sorted as are likely to be needed.
            if index == sorted {
                sorted += sort_best(&mut candidates[index..], expected + expected / 2 + 2);
            }
            let Candidate { rewards, parent, mv, is_lost, .. } = candidates[index];
            if is_lost {
                continue;
            }
            let node = task.tree.child(self.expanded[parent as usize].node, mv);
            if !self.seen.insert(task.tree.key(node)) {
                task.tree.truncate(node);
                continue;
            }
            if self.nodes > limits::SEARCH_NODES && task.settings.nodes.is_none() {
                *self = Self::default();
                return Err(too_large(limits::SEARCH_NODES, "`width`"));
            }
            kept += 1;
            self.expanded.push(Line { node, rewards, parent, mv, depth: level as u32, is_stuck: false });
            self.expand(self.expanded.len() - 1, task)?;
        }
        self.levels[level - 1] = candidates;
        Ok(())
    }

    /// Scores every move that can follow a line.
    fn expand(&mut self, index: usize, task: &mut Task<'_>) -> Result<()> {
        let line = &mut self.expanded[index];
        let batch = task.tree.expand(line.node);
        let moves = batch.moves();
        line.is_stuck = moves.is_empty();
        if line.is_stuck {
            return Ok(());
        }
        let scores = task.scorer.score(batch, line.depth + 1, true)?;
        let level = &mut self.levels[line.depth as usize];
        let first = level.len();
        let rewards_so_far = line.rewards;
        level.extend(moves.iter().zip(scores.values).enumerate().map(|(lane, (&mv, &value))| {
            let rewards = rewards_so_far + scores.reward(lane);
            let order = (first + lane) as u32;
            Candidate { value: rewards + value, rewards, parent: index as u32, mv, order, is_lost: false }
        }));
        for &lane in batch.lost() {
            let candidate = &mut level[first + lane];
            candidate.value = candidate.rewards + task.settings.loss;
            candidate.is_lost = true;
        }
        self.nodes += scores.nodes;
        Ok(())
    }

    /// The best line that reached the full depth, unless one that ends in a loss is worth more.
    /// Of equals, the one that lasts longer wins.
    fn best_ending(&self, settings: &Settings) -> Option<Ending> {
        let mut best: Option<Ending> = None;
        let mut consider = |ending: Ending| {
            if best.is_none_or(|best| ending.value > best.value) {
                best = Some(ending);
            }
        };
        let (last, earlier) = self.levels[..self.depth].split_last()?;
        if let Some(top) = last.iter().reduce(|top, other| if other.value > top.value { other } else { top }) {
            consider(top.ending(self.depth));
        }
        for line in self.expanded[1..].iter().rev().filter(|line| line.is_stuck) {
            let Line { depth, parent, mv, .. } = *line;
            consider(Ending { value: line.rewards + settings.loss, depth, parent, mv, is_lost: true });
        }
        // With the default `loss`, a lost line can only be best when nothing survived.
        if last.is_empty() || settings.loss != DEFAULT_LOSS {
            for (level, candidates) in earlier.iter().enumerate().rev() {
                for candidate in candidates.iter().filter(|candidate| candidate.is_lost) {
                    consider(candidate.ending(level + 1));
                }
            }
        }
        best
    }

    /// Each first move with its deepest, best line; `best` comes first.
    fn ranking(&self, best: Option<Ending>) -> Vec<RankedMove> {
        let mut endings: Vec<Ending> = best.into_iter().collect();
        for (level, candidates) in self.levels[..self.depth].iter().enumerate().rev() {
            let mut candidates = candidates.clone();
            candidates.sort_unstable_by(Candidate::best_first);
            endings.extend(candidates.iter().map(|candidate| candidate.ending(level + 1)));
        }
        let mut first_moves = HashSet::new();
        endings.retain(|ending| first_moves.insert(self.first_move(ending)));
        let ranked = |ending: &Ending| {
            let mut line: Vec<Move> = self.moves_backwards(ending).collect();
            line.reverse();
            RankedMove { value: ending.value, depth: ending.depth, line, is_lost: ending.is_lost }
        };
        endings.iter().map(ranked).collect()
    }

    fn first_move(&self, ending: &Ending) -> Move {
        self.moves_backwards(ending).last().unwrap_or(ending.mv)
    }

    fn moves_backwards(&self, ending: &Ending) -> impl Iterator<Item = Move> {
        let parent = &self.expanded[ending.parent as usize];
        let lines = std::iter::successors(Some(parent), |line| Some(&self.expanded[line.parent as usize]));
        std::iter::once(ending.mv).chain(lines.take_while(|line| line.depth > 0).map(|line| line.mv))
    }
}

impl Candidate {
    fn best_first(&self, other: &Self) -> Ordering {
        other.value.total_cmp(&self.value).then(self.order.cmp(&other.order))
    }

    fn ending(&self, depth: usize) -> Ending {
        Ending { value: self.value, depth: depth as u32, parent: self.parent, mv: self.mv, is_lost: self.is_lost }
    }
}

/// What a beam one move deep would choose, without keeping its candidates. `None` where a move may lose.
#[inline]
fn best_single_move(task: &mut Task<'_>) -> Result<Option<Found>> {
    let batch = task.tree.expand(ROOT);
    let moves = batch.moves();
    if moves.is_empty() || !batch.lost().is_empty() {
        return Ok(None);
    }
    let scores = task.scorer.score(batch, 1, true)?;
    let mut best = 0;
    let mut highest = f64::NEG_INFINITY;
    for (lane, value) in scores.values.iter().enumerate() {
        let total = scores.reward(lane) + value;
        best = std::hint::select_unpredictable(total > highest, lane, best);
        highest = if total > highest { total } else { highest };
    }
    Ok(Some(Found { best: Some(moves[best]), value: highest, nodes: scores.nodes, ranking: Vec::new() }))
}

/// Brings the best `count` candidates to the front, in order, and returns how many that is.
fn sort_best(candidates: &mut [Candidate], count: usize) -> usize {
    let count = count.min(candidates.len());
    if count < candidates.len() {
        candidates.select_nth_unstable_by(count, Candidate::best_first);
    }
    candidates[..count].sort_unstable_by(Candidate::best_first);
    count
}

/// Position keys are well mixed already.
#[derive(Default)]
struct KeyHasher(u64);

impl Hasher for KeyHasher {
    fn finish(&self) -> u64 {
        self.0
    }

    fn write(&mut self, bytes: &[u8]) {
        self.0 = bytes.iter().fold(self.0, |key, &byte| key << 8 | u64::from(byte));
    }

    fn write_u64(&mut self, key: u64) {
        self.0 = key;
    }
}
