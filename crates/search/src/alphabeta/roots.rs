//! The moves that may be chosen, and the passes that find their values.

use plotwright_core::Result;

use super::descent::{Descent, Place};
use super::value::{Value, Window};
use crate::budget::{Budget, Stop};
use crate::cutoff::Cutoff;
use crate::{Found, Query, Walker};

#[derive(Default)]
pub struct Roots {
    /// As the last whole pass left them, with the best first.
    pub moves: Vec<RootMove>,
    /// Of that pass.
    pub depth: u32,
    /// It had to reach every end of the game, so its depth was only a limit.
    pub is_solved: bool,
    /// Some of its lines were too unlikely to follow in full.
    pub is_rough: bool,
    /// Otherwise, the values of all but the best may be only bounds.
    pub has_every_value: bool,
    /// The last pass that was begun ran past the cap.
    was_capped: bool,
    // Working memory.
    valued: Vec<RootMove>,
    rewards: Vec<f64>,
}

#[derive(Clone, Copy)]
pub struct RootMove {
    pub index: usize,
    pub reward: f64,
    pub value: f64,
}

/// How far to search.
#[derive(Clone, Copy)]
pub struct Passes {
    pub deepest: u32,
    pub budget: Budget,
    pub cap: u64,
    pub wants_every_value: bool,
}

impl Roots {
    /// Starts a search. False if there is no move to choose.
    pub fn list(&mut self, walker: &mut Walker<'_>, query: Query<'_>) -> Result<bool> {
        self.rewards.clear();
        walker.add_rewards(walker.seat, 1, &mut self.rewards)?;
        self.depth = 0;
        self.moves.clear();
        for index in walker.allowed_moves(query) {
            self.moves.push(RootMove { index, reward: self.rewards[index], value: f64::NAN });
        }
        Ok(!self.moves.is_empty())
    }

    /// Without a ranking.
    pub fn found(&self, walker: &Walker<'_>, cap: u64) -> Found {
        let best = self.moves[0];
        let nodes = if self.was_capped { cap } else { walker.nodes };
        Found { best: Some(walker.line.move_at(best.index)), value: best.value, nodes, ..Found::default() }
    }

    /// It stops early once no deeper pass can change the values that are wanted.
    pub fn deepen<V: Value>(&mut self, descent: &mut Descent<'_, '_, V>, passes: Passes) -> Result<()> {
        while self.depth < passes.deepest && self.pass(descent, self.depth + 1, passes)? {
            let wanted = if passes.wants_every_value { &self.moves[..] } else { &self.moves[..1] };
            if descent.horizons_met == 0 || wanted.iter().all(|root| descent.is_decisive(root.value)) {
                break;
            }
        }
        Ok(())
    }

    /// Makes the last pass again with every line followed in full, if the budget covers that.
    pub fn refine<V: Value>(&mut self, descent: &mut Descent<'_, '_, V>, passes: Passes) -> Result<()> {
        let rough = descent.change_cutoff(Cutoff::EXACT);
        // An explanation needs every value, and must not pay an unbounded price for them later.
        if !self.pass(descent, self.depth, Passes { wants_every_value: true, ..passes })? {
            descent.change_cutoff(rough);
        }
        Ok(())
    }

    /// False, with the values as they were, if the budget cut it short. The pass of depth 1 is always finished.
    pub fn pass<V: Value>(&mut self, descent: &mut Descent<'_, '_, V>, depth: u32, passes: Passes) -> Result<bool> {
        let is_first = self.depth == 0 && descent.widest_tree.is_none();
        descent.begin_pass(depth, if is_first { Budget::ENDLESS } else { passes.budget.within(passes.cap) });
        self.valued.clone_from(&self.moves);
        let outcome = value_roots(descent, &mut self.valued, passes.wants_every_value);
        self.was_capped = !is_first && descent.walker.nodes > passes.cap;
        match outcome {
            Err(Stop::Failed(error)) if !self.was_capped && (is_first || !error.is_over_budget()) => return Err(error),
            Ok(()) if !self.was_capped => {}
            _ => return Ok(false),
        }
        std::mem::swap(&mut self.moves, &mut self.valued);
        self.depth = depth;
        self.is_solved = descent.widest_tree.is_some();
        self.is_rough = descent.lines_cut > 0;
        self.has_every_value = passes.wants_every_value;
        Ok(true)
    }
}

/// Puts the best first. Of equals, that is the first legal one.
fn value_roots<V: Value>(
    descent: &mut Descent<'_, '_, V>,
    roots: &mut [RootMove],
    wants_every_value: bool,
) -> Result<(), Stop> {
    let earlier_value = roots[0].value;
    roots[0].value = descent.value_of_move(roots[0].index, roots[0].reward, Place::START, Window::WHOLE)?.own();
    // A payoff is worth no less for coming later, so a longer way to the same one could be taken for ever.
    let keeps_ties = descent.walker.scale.win.is_none() && roots[0].value == earlier_value;
    let mut best = 0;
    for place in 1..roots.len() {
        let RootMove { index, reward, .. } = roots[place];
        let wins_ties = index < roots[best].index && !(keeps_ties && best == 0);
        let to_beat = if wins_ties { roots[best].value.next_down() } else { roots[best].value };
        let window = if wants_every_value { Window::WHOLE } else { Window { alpha: to_beat, ..Window::WHOLE } };
        roots[place].value = descent.value_of_move(index, reward, Place::START, window)?.own();
        if roots[place].value > to_beat {
            best = place;
        }
    }
    roots[..=best].rotate_right(1);
    Ok(())
}
