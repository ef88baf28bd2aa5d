//! One stage of a beam: the best candidates of a level are followed, until the width or the budget is used.
//!
//! Threads follow many lines at once, and the results are then accepted in order. Any result that a single thread would
//! not have reached is dropped, so the number of threads does not affect the outcome.

use std::time::Instant;

use plotwright_core::{Move, Result, Tree, limits};

use super::level::Candidate;
use super::state::{Beam, FinishedLine, Line};
use super::worker::{BeamWorker, LineResult, Outcome};
use crate::budget::{Budget, Stop};
use crate::found::too_large;
use crate::unknown::DealLimits;
use crate::{Settings, Worker, run_jobs};

/// With fewer nodes than this, starting threads would take longer than scoring them.
const MIN_NODES_FOR_THREADS: u64 = 4096;
/// Early lines may be far cheaper than later ones, so a round takes at most this many times the lines done so far.
const MAX_ROUND_GROWTH: usize = 8;
/// With more lines than this in one batch, its columns would outgrow the processor's first cache.
const LINES_IN_A_BATCH: u64 = 4;
/// A line joins a batch only if the budget has room for this many moves, which is far more than a position has in play.
const MOST_JOINED_MOVES: u64 = 512;

#[derive(Clone, Copy)]
pub struct Plan {
    /// The depth of the lines that the stage follows.
    pub depth: u32,
    /// If the stage averages over unknown deals, the depth to which it does so.
    pub mean_to: Option<u32>,
    pub width: usize,
    pub budget: Budget,
}

pub struct Stage<'a> {
    beam: &'a mut Beam,
    settings: &'a Settings,
    plan: Plan,
    /// When the stage began. The clock is read only if there is a deadline.
    started: Option<Instant>,
    first_line: usize,
    nodes: u64,
    /// True once some line has had a legal move. Until then, the stage continues whatever its budget.
    has_progress: bool,
}

impl<'a> Stage<'a> {
    pub fn new(beam: &'a mut Beam, settings: &'a Settings, plan: Plan) -> Self {
        let started = plan.budget.deadline.map(|_| Instant::now());
        let first_line = beam.lines.len();
        Self { beam, settings, plan, started, first_line, nodes: 0, has_progress: false }
    }

    /// Expands the leads before any other line. They do not count against the stage's width or budget.
    pub fn with_leads(mut self, leads: &[Vec<Move>], workers: &mut [Worker<'_>]) -> Result<Self> {
        if leads.is_empty() {
            return Ok(self);
        }
        self.beam.add_leads(leads, self.plan.depth, workers[0].tree)?;
        let Beam { lines, levels, nodes, .. } = &mut *self.beam;
        let shard = &mut levels[self.plan.depth as usize].shards[0];
        for (index, line) in lines.iter_mut().enumerate().skip(self.first_line) {
            let scored = shard.expand(&mut workers[0], *line, index, self.settings.loss)?;
            line.is_stuck = scored.is_none();
            *nodes += scored.unwrap_or(0);
        }
        self.first_line = lines.len();
        Ok(self)
    }

    /// Runs the stage. Returns false if the budget cut it short.
    pub fn run(mut self, workers: &mut [Worker<'_>]) -> Result<bool> {
        let is_complete = self.follow_the_best(workers)?;
        self.beam.nodes += self.nodes;
        Ok(is_complete)
    }

    fn follow_the_best(&mut self, workers: &mut [Worker<'_>]) -> Result<bool> {
        let likely = self.likely_candidates();
        self.beam.levels[self.plan.depth as usize - 1].prepare(likely);
        self.beam.seen.clear();
        while self.followed() < self.plan.width {
            if self.is_out_of_nodes() || (self.has_progress && self.plan.budget.is_past_deadline()) {
                return Ok(false);
            }
            let first = self.beam.lines.len();
            let joined = self.lines_in_a_batch(workers);
            for _ in 0..joined.max(self.lines_at_once(workers.len())) {
                let Some(line) = self.next_line(workers[0].tree, likely)? else { break };
                self.beam.lines.push(line);
            }
            if self.beam.lines.len() == first {
                break;
            }
            let is_within_budget = if joined > 1 && self.expand_together(first, &mut workers[0])? {
                self.take_together(first)?
            } else {
                self.follow_from(first, workers)?
            };
            if !is_within_budget {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn followed(&self) -> usize {
        self.beam.lines.len() - self.first_line
    }

    fn nodes_to_cap(&self) -> u64 {
        self.beam.cap.saturating_sub(self.beam.nodes + self.nodes)
    }

    fn is_out_of_nodes(&self) -> bool {
        self.has_progress && self.settings.has_budget() && self.nodes >= self.plan.budget.nodes
    }

    /// Estimates how many candidates the stage will take, with a margin for losing moves and transpositions.
    fn likely_candidates(&self) -> usize {
        let Beam { nodes, lines, .. } = &*self.beam;
        let branching = nodes / lines.len() as u64 + 1;
        let mut likely = self.plan.width.min((self.plan.budget.nodes / branching) as usize);
        if self.plan.budget.deadline.is_some() {
            // Each stage gets about as much time as the last, so expect a similar number of lines, with room to grow.
            let in_last_stage = lines.iter().rev().take_while(|line| line.depth + 1 == self.plan.depth).count();
            likely = likely.min(2 * in_last_stage + 512);
        }
        likely + likely / 2 + 2
    }

    /// How many lines one thread may expand as one batch. It takes only lines that it would certainly reach one by one.
    fn lines_in_a_batch(&self, workers: &[Worker<'_>]) -> usize {
        let [worker] = workers else { return 1 };
        if self.plan.mean_to.is_some() || !worker.scorer.is_pure() || self.settings.time.is_some() {
            return 1;
        }
        let budget_left = if self.settings.has_budget() { self.plan.budget.less(self.nodes).nodes } else { u64::MAX };
        let affordable = budget_left.min(self.nodes_to_cap()) / MOST_JOINED_MOVES;
        (self.plan.width - self.followed()).min(affordable.min(LINES_IN_A_BATCH) as usize).max(1)
    }

    /// Expands the lines from index `first` on as one batch. Returns false if the game cannot.
    fn expand_together(&mut self, first: usize, worker: &mut Worker<'_>) -> Result<bool> {
        let Beam { lines, levels, ends, .. } = &mut *self.beam;
        let lines = &lines[first..];
        let nodes: [_; LINES_IN_A_BATCH as usize] = std::array::from_fn(|index| lines[index.min(lines.len() - 1)].node);
        let Some(batch) = worker.tree.expand_each(&nodes[..lines.len()], ends) else { return Ok(false) };
        if !batch.moves().is_empty() {
            let scores = worker.scorer.score(batch, self.plan.depth + 1, true)?;
            levels[self.plan.depth as usize].shards[0].add(batch, scores, lines, first, ends, self.settings.loss);
        }
        Ok(true)
    }

    /// Accepts each line of `expand_together`, as `take` does.
    fn take_together(&mut self, first: usize) -> Result<bool> {
        let mut start = 0;
        for offset in 0..self.beam.ends.len() {
            let end = self.beam.ends[offset];
            let outcome = Ok(if start == end { Outcome::Stuck } else { Outcome::Expanded });
            if !self.take(first + offset, LineResult { nodes: (end - start) as u64, outcome })? {
                return Ok(false);
            }
            start = end;
        }
        Ok(true)
    }

    /// How many lines to follow in the next round. This is 1 unless enough work seems to be left to use threads.
    fn lines_at_once(&self, workers: usize) -> usize {
        if workers == 1 || !self.has_progress {
            return 1;
        }
        let followed = self.followed();
        let nodes_each = self.nodes / followed as u64 + 1;
        let mut nodes_left = self.plan.budget.nodes - self.nodes;
        if self.plan.mean_to.is_none() {
            nodes_left = nodes_left.min(limits::SEARCH_NODES.saturating_sub(self.beam.nodes + self.nodes));
        }
        let mut lines = (self.plan.width - followed).min((nodes_left / nodes_each) as usize);
        lines = lines.min(MAX_ROUND_GROWTH * followed);
        if let (Some(started), Some(deadline)) = (self.started, self.plan.budget.deadline) {
            let parts_left = deadline.saturating_duration_since(Instant::now()).div_duration_f64(started.elapsed());
            lines = lines.min((parts_left * (followed * workers) as f64) as usize);
        }
        if lines as u64 * nodes_each < MIN_NODES_FOR_THREADS { 1 } else { lines.max(1) }
    }

    /// Takes the best remaining candidate that neither loses nor transposes to a position already taken.
    fn next_line(&mut self, tree: &mut dyn Tree, likely: usize) -> Result<Option<Line>> {
        let Beam { levels, lines, seen, .. } = &mut *self.beam;
        loop {
            let Some(candidate) = levels[self.plan.depth as usize - 1].take_best(likely) else { return Ok(None) };
            if candidate.is_lost {
                continue;
            }
            let node = tree.child(lines[candidate.parent as usize].node, candidate.mv)?;
            if seen.insert(tree.key(node)) {
                let Candidate { rewards, parent, mv, .. } = candidate;
                return Ok(Some(Line { node, rewards, parent, mv, depth: self.plan.depth, is_stuck: false }));
            }
            tree.truncate(node);
        }
    }

    /// Follows the lines from index `first` on, in parallel if there are several. Returns false if the budget ran out.
    fn follow_from(&mut self, first: usize, workers: &mut [Worker<'_>]) -> Result<bool> {
        let Self { settings, has_progress, .. } = *self;
        let Plan { mean_to, budget, .. } = self.plan;
        let allowance = budget.less(self.nodes).within(self.nodes_to_cap());
        let width = settings.width_past_known();
        let deals = mean_to.map(|last_depth| DealLimits { settings, last_depth, width, budget: allowance });
        let Beam { lines, levels, memories, .. } = &mut *self.beam;
        let jobs = lines.len() - first;
        let follow = |thread: &mut BeamWorker<'_, '_>, job: usize| match &deals {
            Some(deals) => thread.average(lines, first + job, deals),
            None if has_progress && jobs > 1 && budget.is_past_deadline() => {
                LineResult { nodes: 0, outcome: Err(Stop::OutOfBudget) }
            }
            None => thread.expand(lines, first + job, settings),
        };
        let parts = workers.iter_mut().zip(memories).zip(&mut levels[self.plan.depth as usize].shards).enumerate();
        let mut threads = parts.map(|(number, ((worker, memory), shard))| BeamWorker {
            worker,
            memory,
            shard,
            is_first: number == 0,
        });
        if jobs == 1
            && let Some(mut thread) = threads.next()
        {
            let result = follow(&mut thread, 0);
            return self.take(first, result);
        }
        let results = run_jobs(threads, jobs, follow, |followed| followed.outcome.is_err());
        for (job, result) in results.into_iter().enumerate() {
            if !self.take(first + job, result)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Accepts one line's result. If it is over budget, drops it and every later line, and returns false.
    fn take(&mut self, index: usize, followed: LineResult) -> Result<bool> {
        let has_budget = self.settings.has_budget();
        let takes_means = self.plan.mean_to.is_some();
        if self.is_out_of_nodes() {
            return Ok(self.drop_from(index));
        }
        let has_run_over = followed.outcome.as_ref().is_err_and(Stop::is_over_budget);
        if has_run_over || followed.nodes > self.nodes_to_cap() {
            self.beam.was_cut = true;
            return Ok(self.drop_from(index));
        }
        if !has_budget && !takes_means && self.beam.nodes + self.nodes > limits::SEARCH_NODES {
            return Err(too_large(limits::SEARCH_NODES, "`depth` or `width`"));
        }
        self.nodes += followed.nodes;
        if takes_means && self.nodes > self.plan.budget.nodes {
            if !has_budget {
                return Err(too_large(limits::DECISION_NODES, "`unknown` or `width`"));
            }
            // Report exactly the budget, since how far the threads overshot it is not deterministic.
            self.nodes = self.plan.budget.nodes;
            return Ok(self.drop_from(index));
        }
        let outcome = match followed.outcome {
            Ok(outcome) => outcome,
            Err(Stop::OutOfBudget | Stop::Overtaken) => return Ok(self.drop_from(index)),
            Err(Stop::Failed(error)) => return Err(error),
        };
        let line = &mut self.beam.lines[index];
        line.is_stuck = matches!(outcome, Outcome::Stuck);
        self.has_progress |= !line.is_stuck;
        if let (Outcome::Mean(mean), Some(depth)) = (outcome, self.plan.mean_to) {
            let Line { rewards, parent, mv, .. } = *line;
            self.beam.means.push(FinishedLine { value: rewards + mean, depth, parent, mv, is_lost: false });
        }
        Ok(true)
    }

    /// Drops the lines from this index on, and returns false for the caller to pass on.
    fn drop_from(&mut self, line: usize) -> bool {
        self.beam.drop_lines_from(line);
        self.beam.levels[self.plan.depth as usize].drop_from(line);
        false
    }
}
