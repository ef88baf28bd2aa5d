//! Beam search: at each level, the best few distinct positions are expanded.

use std::cmp::Ordering;
use std::collections::HashSet;
use std::hash::{BuildHasherDefault, Hasher};

use super::{RankedMove, Scorer, Settings};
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
    pub nodes: u64,
}

#[derive(Clone, Copy)]
struct Line {
    node: NodeId,
    rewards: f64,
    parent: u32,
    mv: Move,
    depth: u32,
    /// No move can follow: the game is lost here.
    stuck: bool,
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
    lost: bool,
}

impl Candidate {
    fn best_first(&self, other: &Self) -> Ordering {
        other.value.total_cmp(&self.value).then(self.order.cmp(&other.order))
    }
}

/// A finished line. Greater is better: by value, then by lasting longer.
#[derive(Clone, Copy)]
struct Ending {
    value: f64,
    depth: u32,
    parent: u32,
    mv: Move,
    is_lost: bool,
}

impl Beam {
    pub fn search(
        &mut self,
        tree: &mut dyn Tree,
        scorer: &mut dyn Scorer,
        settings: &Settings,
        known: u32,
    ) -> Result<Option<Move>> {
        let depth = settings.depth().min(known).max(1) as usize;
        self.nodes = 0;
        self.depth = depth;
        self.levels.resize_with(self.levels.len().max(depth), Vec::new);
        self.levels.iter_mut().for_each(Vec::clear);
        self.expanded.clear();
        self.expanded.push(Line { node: ROOT, rewards: 0.0, parent: 0, mv: Move(0), depth: 0, stuck: false });
        self.expand(0, tree, scorer, settings)?;
        for level in 1..depth {
            self.deepen(level, tree, scorer, settings)?;
        }
        tree.truncate(ROOT + 1);
        Ok(self.best(settings).map(|ending| self.moves_backwards(ending.parent).last().unwrap_or(ending.mv)))
    }

    /// Expands the best candidates of the level before, until the width or this level's share of
    /// the nodes is used.
    fn deepen(
        &mut self,
        level: usize,
        tree: &mut dyn Tree,
        scorer: &mut dyn Scorer,
        settings: &Settings,
    ) -> Result<()> {
        let mut candidates = std::mem::take(&mut self.levels[level - 1]);
        let share = settings.nodes.map(|budget| budget.saturating_sub(self.nodes) / (self.depth - level) as u64);
        let node_limit = share.map_or(u64::MAX, |share| self.nodes + share);
        let branching = self.nodes / self.expanded.len() as u64 + 1;
        let expected = settings.width().min(share.map_or(usize::MAX, |share| (share / branching) as usize));
        let (mut sorted, mut kept) = (0, 0);
        self.seen.clear();
        for index in 0..candidates.len() {
            if kept == settings.width() || (self.nodes >= node_limit && !self.levels[level].is_empty()) {
                break;
            }
            if index == sorted {
                sorted += sort_best(&mut candidates[index..], expected + expected / 2 + 2);
            }
            let Candidate { rewards, parent, mv, lost, .. } = candidates[index];
            if lost {
                continue;
            }
            let node = tree.child(self.expanded[parent as usize].node, mv);
            if !self.seen.insert(tree.key(node)) {
                tree.truncate(node);
                continue;
            }
            if self.nodes > limits::SEARCH_NODES && settings.nodes.is_none() {
                *self = Self::default();
                return Err(super::too_large(limits::SEARCH_NODES, "`width`"));
            }
            kept += 1;
            self.expanded.push(Line { node, rewards, parent, mv, depth: level as u32, stuck: false });
            self.expand(self.expanded.len() - 1, tree, scorer, settings)?;
        }
        self.levels[level - 1] = candidates;
        Ok(())
    }

    fn expand(
        &mut self,
        index: usize,
        tree: &mut dyn Tree,
        scorer: &mut dyn Scorer,
        settings: &Settings,
    ) -> Result<()> {
        let line = &mut self.expanded[index];
        let steps = tree.expand(line.node);
        let moves = steps.moves();
        line.stuck = moves.is_empty();
        if line.stuck {
            return Ok(());
        }
        let scores = scorer.score(steps, line.depth + 1, true)?;
        let level = &mut self.levels[line.depth as usize];
        let (first, so_far) = (level.len(), line.rewards);
        level.extend(moves.iter().zip(scores.values).enumerate().map(|(lane, (&mv, &value))| {
            let rewards = so_far + scores.reward(lane);
            let (parent, order) = (index as u32, (first + lane) as u32);
            Candidate { value: rewards + value, rewards, parent, mv, order, lost: false }
        }));
        for &lane in steps.lost() {
            let candidate = &mut level[first + lane];
            (candidate.value, candidate.lost) = (candidate.rewards + settings.loss, true);
        }
        self.nodes += moves.len() as u64;
        Ok(())
    }

    /// The best line that reached the full depth, unless one that ends in a loss is worth more.
    fn best(&self, settings: &Settings) -> Option<Ending> {
        let mut best: Option<Ending> = None;
        let mut consider = |ending: Ending| {
            if best.is_none_or(|best| ending.value > best.value) {
                best = Some(ending);
            }
        };
        let ending = |c: &Candidate, depth: usize| Ending {
            value: c.value,
            depth: depth as u32,
            parent: c.parent,
            mv: c.mv,
            is_lost: c.lost,
        };
        let (last, earlier) = self.levels[..self.depth].split_last()?;
        if let Some(first) = last.first() {
            let top = last.iter().fold(first, |top, c| if c.value > top.value { c } else { top });
            consider(ending(top, self.depth));
        }
        for line in self.expanded[1..].iter().rev().filter(|line| line.stuck) {
            consider(Ending {
                value: line.rewards + settings.loss,
                depth: line.depth,
                parent: line.parent,
                mv: line.mv,
                is_lost: true,
            });
        }
        // With the default `loss`, a lost line can only be best when nothing survived.
        if last.is_empty() || settings.loss != Settings::default().loss {
            for (level, candidates) in earlier.iter().enumerate().rev() {
                candidates.iter().filter(|c| c.lost).for_each(|c| consider(ending(c, level + 1)));
            }
        }
        best
    }

    fn moves_backwards(&self, line: u32) -> impl Iterator<Item = Move> {
        std::iter::successors(Some(&self.expanded[line as usize]), |line| Some(&self.expanded[line.parent as usize]))
            .take_while(|line| line.depth > 0)
            .map(|line| line.mv)
    }

    /// Each first move with its deepest, best line; the move that the search chose comes first.
    pub fn verdicts(&self, settings: &Settings) -> Vec<RankedMove> {
        let mut endings: Vec<Ending> = self.best(settings).into_iter().collect();
        for (level, candidates) in self.levels[..self.depth].iter().enumerate().rev() {
            let mut candidates = candidates.clone();
            candidates.sort_unstable_by(Candidate::best_first);
            let depth = level as u32 + 1;
            endings.extend(candidates.iter().map(|c| Ending {
                value: c.value,
                depth,
                parent: c.parent,
                mv: c.mv,
                is_lost: c.lost,
            }));
        }
        let mut first_moves = HashSet::new();
        endings.retain(|ending| first_moves.insert(self.moves_backwards(ending.parent).last().unwrap_or(ending.mv)));
        let verdict = |ending: &Ending| {
            let mut line: Vec<Move> = std::iter::once(ending.mv).chain(self.moves_backwards(ending.parent)).collect();
            line.reverse();
            RankedMove { value: ending.value, depth: ending.depth, line, is_lost: ending.is_lost }
        };
        endings.iter().map(verdict).collect()
    }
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
