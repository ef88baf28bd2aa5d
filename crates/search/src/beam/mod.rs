//! Beam search: at each depth, only the best few distinct positions are expanded. It searches as far as the future is
//! known, and may then average over the unknown deals, such as the pieces after the previews.

mod endings;
mod leads;
mod level;
mod stage;
mod state;
mod worker;

use plotwright_core::{ROOT, Result, limits};

use self::stage::{Plan, Stage};
pub use self::state::Beam;
use crate::budget::Budget;
use crate::scorer::Best;
use crate::settings::Depths;
use crate::{SearchResult, Settings, Task, Worker};

/// Averaging costs a batch for each possible deal, so that stage gets the budget of this many levels.
const SHARES_FOR_UNKNOWN: u32 = 3;

impl Beam {
    #[inline]
    pub fn search(&mut self, workers: &mut [Worker<'_>], task: Task<'_>) -> Result<SearchResult> {
        let Task { settings, query } = task;
        let horizon = workers[0].tree.horizon();
        let depths = settings.depths(horizon.certain, horizon);
        if depths.last == 1
            && !query.wants_ranking
            && query.among.is_empty()
            && let Some(found) = best_single_move(&mut workers[0])?
        {
            return Ok(found);
        }
        self.search_levels(workers, task, depths)
    }

    fn search_levels(&mut self, workers: &mut [Worker<'_>], task: Task<'_>, depths: Depths) -> Result<SearchResult> {
        let Task { settings, query } = task;
        let budget = Budget::new(settings, if settings.has_budget() { limits::SEARCH_NODES } else { u64::MAX });
        self.reset(depths.known as usize, workers.len(), query.most_nodes());
        let grown = self.grow(workers, task, depths, budget);
        for worker in &mut *workers {
            worker.tree.truncate(ROOT + 1);
        }
        if let Err(error) = grown {
            // A search that failed may have grown very large, so free its memory. One that can be halted keeps it.
            if query.halt.is_none() {
                *self = Self::default();
            }
            return Err(error);
        }
        let best = self.best_ending(settings);
        if best.is_some_and(|best| best.is_lost) && workers.len() > 1 && settings.time.is_none() {
            // The choice among equal losses depends on how candidates were sorted, so redo it on one thread.
            return self.search_levels(&mut workers[..1], task, depths);
        }
        let ranking = if query.wants_ranking { self.ranking(best) } else { Vec::new() };
        let value = best.map_or(settings.loss, |ending| ending.value);
        let lines = self.best_lines(query.lines_wanted);
        let best = best.map(|ending| self.first_move(&ending));
        Ok(SearchResult { best, value, nodes: self.nodes, was_cut: self.was_cut, ranking, lines, kept: None })
    }

    fn grow(&mut self, workers: &mut [Worker<'_>], task: Task<'_>, depths: Depths, budget: Budget) -> Result<()> {
        let Task { settings, query } = task;
        let root = &mut self.levels[0].shards[0];
        self.nodes = root.expand(&mut workers[0], self.lines[0], 0, settings.loss)?.unwrap_or(0);
        root.candidates.retain(|candidate| query.allows(candidate.mv));
        let shares_after = if depths.last > depths.known { SHARES_FOR_UNKNOWN } else { 0 };
        for depth in 1..depths.known {
            let share = budget.share(self.nodes, depths.known - depth + shares_after);
            Stage::new(self, settings, Plan { depth, mean_to: None, width: settings.width(), budget: share })
                .with_leads(query.leads, workers)?
                .run(workers)?;
            if self.was_cut {
                let has_progress = self.levels[depth as usize].candidates().next().is_some();
                self.depth = depth as usize + usize::from(has_progress);
                return Ok(());
            }
        }
        if depths.last > depths.known {
            self.average_over_deals(workers, settings, depths, budget)?;
        }
        Ok(())
    }

    /// Averages over unknown deals. With a budget it deepens one deal at a time, and an unfinished pass is discarded
    /// unless it is the first.
    fn average_over_deals(
        &mut self,
        workers: &mut [Worker<'_>],
        settings: &Settings,
        depths: Depths,
        budget: Budget,
    ) -> Result<()> {
        let first_line = self.lines.len();
        let first_depth = if settings.has_budget() { depths.known + 1 } else { depths.last };
        let mut width = settings.width();
        // Averaging stores no candidates, so the `SEARCH_NODES` limit on memory does not apply.
        let budget = Budget { nodes: settings.nodes.unwrap_or(limits::DECISION_NODES), ..budget };
        for last_depth in first_depth..=depths.last {
            let shallower = std::mem::take(&mut self.means);
            self.levels[self.depth - 1].rewind();
            self.drop_lines_from(first_line);
            let plan = Plan { depth: depths.known, mean_to: Some(last_depth), width, budget: budget.less(self.nodes) };
            let is_complete = Stage::new(self, settings, plan).run(workers)?;
            if !is_complete {
                if last_depth > first_depth {
                    self.means = shallower;
                }
                break;
            }
            width = settings.width_past_known();
        }
        Ok(())
    }
}

/// A fast path for depth 1 that stores no candidates. Returns `None` if there is no move, or if any move loses.
#[inline]
fn best_single_move(worker: &mut Worker<'_>) -> Result<Option<SearchResult>> {
    let batch = worker.tree.expand(ROOT)?;
    let moves = batch.moves();
    if moves.is_empty() || !batch.lost().is_empty() {
        return Ok(None);
    }
    let scores = worker.scorer.score(batch, 1, true)?;
    let Best { lane, worth } = scores.best();
    Ok(Some(SearchResult { best: Some(moves[lane]), value: worth, nodes: scores.nodes, ..SearchResult::default() }))
}
