//! The lines of play that a beam follows, and the rest of its working memory.

use std::collections::HashSet;
use std::hash::BuildHasherDefault;

use plotwright_core::{Move, NodeId, ROOT};

use super::level::Level;
use super::worker::WorkerMemory;
use crate::IdentityHasher;

/// A line of play in the beam, stored as its last move and the index of its parent line.
#[derive(Clone, Copy)]
pub struct Line {
    /// The line's position, as a node of the first worker's tree.
    pub node: NodeId,
    pub rewards: f64,
    pub parent: u32,
    pub mv: Move,
    pub depth: u32,
    /// True if no legal move follows, so that the game is lost here.
    pub is_stuck: bool,
}

/// A finished line, with its final value.
#[derive(Clone, Copy)]
pub struct FinishedLine {
    pub value: f64,
    pub depth: u32,
    pub parent: u32,
    pub mv: Move,
    pub is_lost: bool,
}

#[derive(Default)]
pub struct Beam {
    /// The lines that were followed; the first is the empty one.
    pub(super) lines: Vec<Line>,
    /// The candidates that end at each level.
    pub(super) levels: Vec<Level>,
    /// The number of `levels` in use.
    pub(super) depth: usize,
    /// The lines whose values were averaged over unknown deals.
    pub(super) means: Vec<FinishedLine>,
    /// For each lead, the index of its line in the latest stage, or `None` once it cannot be followed.
    pub(super) lead_lines: Vec<Option<u32>>,
    pub(super) seen: HashSet<u64, BuildHasherDefault<IdentityHasher>>,
    pub(super) memories: Vec<WorkerMemory>,
    /// The end of each line's lanes, in a batch of several lines.
    pub(super) ends: Vec<usize>,
    pub(super) nodes: u64,
    /// The node cap, from `Query::cap`.
    pub(super) cap: u64,
    pub(super) was_cut: bool,
}

impl Beam {
    pub(super) fn reset(&mut self, depth: usize, workers: usize, cap: u64) {
        self.nodes = 0;
        self.cap = cap;
        self.was_cut = false;
        self.depth = depth;
        // The extra level is the output of the averaging stage, which makes no candidates, so it stays empty.
        self.levels.resize_with(self.levels.len().max(depth + 1), Level::default);
        for level in &mut self.levels {
            level.reset(workers);
        }
        self.memories.resize_with(workers, WorkerMemory::default);
        self.means.clear();
        self.drop_lines_from(0);
        self.lines.push(Line { node: ROOT, rewards: 0.0, parent: 0, mv: Move(0), depth: 0, is_stuck: false });
    }

    /// Drops the lines from this index on. The workers forget them too, because their indexes will be reused.
    pub(super) fn drop_lines_from(&mut self, line: usize) {
        self.lines.truncate(line);
        for memory in &mut self.memories {
            memory.nodes.truncate(line);
        }
    }
}
