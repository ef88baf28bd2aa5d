//! The root moves, and the iterative deepening that finds their values.

use plotwright_core::Result;

use super::descent::{Descent, PathState};
use super::ordering::spread;
use super::value::{Bound, Value, Window};
use crate::budget::{Budget, Stop};
use crate::cutoff::Cutoff;
use crate::{Query, SearchResult, Steering, Walker};

#[derive(Clone, Default)]
pub struct Roots {
    /// The root moves with their values from the last completed pass, with the best move first.
    pub moves: Vec<RootMove>,
    /// The depth of the last completed pass.
    pub depth: u32,
    /// True if that pass solved the game, in which case `depth` was only an upper limit.
    pub is_solved: bool,
    /// True if the probability cutoff stopped or sampled any line in that pass.
    pub is_approximate: bool,
    /// True if every move has an exact value. Otherwise, all but the best may have only upper bounds.
    pub has_every_value: bool,
    /// True if the most recent pass, completed or not, exceeded the query's node cap.
    was_capped: bool,
    /// The best move's value in the pass before the last, or NaN.
    older_value: f64,
    // Scratch space, kept to avoid allocation.
    valued: Vec<RootMove>,
    rewards: Vec<f64>,
}

#[derive(Clone, Copy)]
pub struct RootMove {
    pub index: usize,
    pub reward: f64,
    pub value: f64,
}

/// The limits on iterative deepening.
#[derive(Clone, Copy)]
pub struct PassLimits {
    pub deepest: u32,
    pub budget: Budget,
    pub cap: u64,
    pub wants_every_value: bool,
}

impl Roots {
    /// Starts a search by listing the allowed root moves. Returns false if there are none.
    pub fn list(&mut self, walker: &mut Walker<'_>, query: &Query<'_>) -> Result<bool> {
        self.rewards.clear();
        walker.add_rewards(walker.seat, 1, &mut self.rewards)?;
        self.depth = 0;
        self.moves.clear();
        for index in walker.allowed_moves(query) {
            self.moves.push(RootMove { index, reward: self.rewards[index], value: f64::NAN });
        }
        if self.moves.len() > 1 && walker.steers(Steering::Prior) {
            let logits = walker.steer(Steering::Prior, walker.seat, 1)?;
            self.moves.sort_by(|a, b| logits[b.index].total_cmp(&logits[a.index]));
        }
        self.older_value = f64::NAN;
        Ok(!self.moves.is_empty())
    }

    /// The result of the search, without a ranking.
    pub fn found(&self, walker: &Walker<'_>, cap: u64) -> SearchResult {
        let RootMove { index, value, .. } = self.moves[0];
        let nodes = if self.was_capped { cap } else { walker.nodes };
        SearchResult { best: Some(walker.line.move_at(index)), value, nodes, ..SearchResult::default() }
    }

    /// Runs deeper and deeper passes, and stops early once no deeper pass could change the wanted values.
    pub fn deepen<V: Value>(&mut self, descent: &mut Descent<'_, '_, V>, passes: PassLimits) -> Result<()> {
        if self.depth == 0 && descent.follows_noisy {
            // Noisy moves can be too many for the budget, so the pass that must finish leaves them out.
            descent.follows_noisy = false;
            self.pass(descent, 1, passes)?;
            descent.memory.table.clear();
            descent.follows_noisy = true;
            descent.follows_noisy = self.pass(descent, 1, passes)?;
        }
        while self.depth < passes.deepest && self.pass(descent, self.depth + 1, passes)? {
            let wanted = if passes.wants_every_value { &self.moves[..] } else { &self.moves[..1] };
            if descent.horizons_met == 0 || wanted.iter().all(|root| descent.is_decisive(root.value)) {
                break;
            }
        }
        Ok(())
    }

    /// Repeats the last pass without sampling chance. If the budget runs out, the earlier values are kept.
    pub fn refine<V: Value>(&mut self, descent: &mut Descent<'_, '_, V>, passes: PassLimits) -> Result<()> {
        let approximate = descent.change_cutoff(Cutoff::EXACT);
        // Get every value now, within the budget, since an explanation would otherwise compute them with no limit.
        if !self.pass(descent, self.depth, PassLimits { wants_every_value: true, ..passes })? {
            descent.change_cutoff(approximate);
        }
        Ok(())
    }

    /// Runs one pass. If the budget runs out, keeps the old values and returns false. The first pass has no budget.
    pub fn pass<V: Value>(&mut self, descent: &mut Descent<'_, '_, V>, depth: u32, passes: PassLimits) -> Result<bool> {
        let is_first = self.depth == 0 && descent.max_tree_size.is_none();
        descent.begin_pass(depth, if is_first { Budget::UNLIMITED } else { passes.budget.within(passes.cap) });
        self.valued.clone_from(&self.moves);
        let outcome = descent.value_roots(&mut self.valued, self.older_value, passes.wants_every_value);
        self.was_capped = !is_first && descent.walker.nodes > passes.cap;
        match outcome {
            Err(Stop::Failed(error)) if !self.was_capped && (is_first || !error.is_over_budget()) => return Err(error),
            Ok(()) if !self.was_capped => {}
            _ => return Ok(false),
        }
        self.older_value = self.moves[0].value;
        std::mem::swap(&mut self.moves, &mut self.valued);
        self.depth = depth;
        self.is_solved = descent.max_tree_size.is_some();
        self.is_approximate = descent.lines_cut > 0;
        self.has_every_value = passes.wants_every_value;
        Ok(true)
    }
}

impl<V: Value> Descent<'_, '_, V> {
    /// Searches every root move and moves the best to the front. Ties go to the earliest move in the game's order.
    fn value_roots(&mut self, roots: &mut [RootMove], older_value: f64, wants_every_value: bool) -> Result<(), Stop> {
        let earlier_value = roots[0].value;
        roots[0].value = self.aspire(roots[0], older_value)?;
        // Payoffs are not discounted, so keep the earlier best move on a tie, or the player could stall forever.
        let keeps_ties = self.walker.scale.win.is_none() && roots[0].value == earlier_value;
        let mut best = 0;
        let mut places = std::mem::take(&mut self.memory.places);
        places.clear();
        places.extend(1..roots.len());
        spread(&mut places, self.exchange.thread, self.exchange.threads);
        for &place in &places {
            let RootMove { index, reward, .. } = roots[place];
            let wins_ties = index < roots[best].index && !(keeps_ties && best == 0);
            let to_beat = if wins_ties { roots[best].value.next_down() } else { roots[best].value };
            let window = if wants_every_value { Window::FULL } else { Window { alpha: to_beat, ..Window::FULL } };
            roots[place].value = if self.scouts && self.depth > 1 && !wants_every_value {
                self.scout(index, reward, PathState::START, window, true)?.own()
            } else {
                self.value_of_move(index, reward, PathState::START, window)?.own()
            };
            if roots[place].value > to_beat {
                best = place;
            }
        }
        self.memory.places = places;
        roots[..=best].rotate_right(1);
        Ok(())
    }

    /// The exact value of the move that was best. It is first sought near the last two passes' values, since a narrow
    /// window (an aspiration window) prunes more.
    fn aspire(&mut self, root: RootMove, older_value: f64) -> Result<f64, Stop> {
        let margin = (root.value - older_value).abs();
        let mut window = Window::FULL;
        if self.scouts && margin > 0.0 {
            window = Window { alpha: root.value.min(older_value) - margin, beta: root.value.max(older_value) + margin };
        }
        loop {
            let value = self.value_of_move(root.index, root.reward, PathState::START, window)?.own();
            match window.bound_of(value) {
                Bound::Upper if window.alpha.is_finite() => window.alpha = f64::NEG_INFINITY,
                Bound::Lower if window.beta.is_finite() => window.beta = f64::INFINITY,
                _ => return Ok(value),
            }
        }
    }
}
