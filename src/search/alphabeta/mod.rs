//! Alpha-beta with means at chance, deepening a pass at a time.

mod descent;
mod ordering;
mod table;

use self::descent::{Descent, Memory, Place, Window};
use super::budget::{Budget, Stop};
use super::found::{Found, Query, RankedMove};
use super::settings::Settings;
use super::walker::Walker;
use crate::Result;
use crate::game::Actor;

/// What a ranking may spend on the other moves, once the best is certain.
const NODES_TO_RANK_DEEPER: u64 = 20_000_000;

#[derive(Default)]
pub struct AlphaBeta {
    memory: Memory,
    roots: Roots,
    rewards: Vec<f64>,
}

#[derive(Default)]
struct Roots {
    /// As the last whole pass left them, with the best first.
    moves: Vec<RootMove>,
    depth: u32,
    /// The same, in the pass in hand.
    valued: Vec<RootMove>,
}

#[derive(Clone, Copy)]
struct RootMove {
    index: usize,
    reward: f64,
    /// Of any but the best, it may be only a bound.
    value: f64,
}

/// How far to deepen.
#[derive(Clone, Copy)]
struct Goal {
    deepest: u32,
    budget: Budget,
    cap: u64,
    wants_every_value: bool,
}

impl AlphaBeta {
    /// The first pass is always finished, and a later one that the budget cuts short is dropped.
    pub fn search(
        &mut self,
        mut walker: Walker<'_>,
        settings: &Settings,
        query: Query<'_>,
        deepest: u32,
    ) -> Result<Found> {
        let budget = Budget::new(settings, u64::MAX);
        self.rewards.clear();
        walker.add_rewards(walker.seat, 1, &mut self.rewards)?;
        let roots = &mut self.roots;
        roots.depth = 0;
        roots.moves.clear();
        for index in walker.allowed_moves(query) {
            roots.moves.push(RootMove { index, reward: self.rewards[index], value: f64::NAN });
        }
        if roots.moves.is_empty() {
            return Ok(Found { value: settings.loss, ..Found::default() });
        }

        let has_no_choice = roots.moves.len() == 1 && settings.has_budget() && !query.pays_for_ranking;
        let mut descent = Descent::new(walker, &mut self.memory, settings);
        let goal = Goal { deepest, budget, cap: query.most_nodes(), wants_every_value: query.pays_for_ranking };
        let nodes = roots.deepen(&mut descent, if has_no_choice { Goal { deepest: 1, ..goal } } else { goal })?;
        let best = roots.moves[0];
        let mv = descent.walker.line.move_at(best.index);
        let mut found = Found { best: Some(mv), value: best.value, nodes, ..Found::default() };
        if !query.wants_ranking {
            return Ok(found);
        }

        if !settings.has_budget() && !query.pays_for_ranking {
            let budget = Budget { nodes: nodes + NODES_TO_RANK_DEEPER, ..Budget::ENDLESS };
            roots.deepen(&mut descent, Goal { budget, wants_every_value: true, ..goal })?;
        }
        descent.begin_pass(roots.depth, Budget::ENDLESS);
        match ranking(&mut descent, &mut roots.moves, query.pays_for_ranking) {
            Ok(ranking) => found.ranking = ranking,
            Err(Stop::Failed(error)) if !error.is_over_budget() => return Err(error),
            Err(_) => {}
        }
        Ok(found)
    }
}

impl Roots {
    /// It stops early once no deeper pass can change the values that are wanted. Returns the nodes that count.
    fn deepen(&mut self, descent: &mut Descent<'_, '_>, goal: Goal) -> Result<u64> {
        let Goal { deepest, budget, cap, wants_every_value } = goal;
        while self.depth < deepest {
            let is_first = self.depth == 0;
            descent.begin_pass(self.depth + 1, if is_first { Budget::ENDLESS } else { budget.within(cap) });
            self.valued.clone_from(&self.moves);
            let pass = value_roots(descent, &mut self.valued, wants_every_value);
            if !is_first && descent.walker.nodes > cap {
                return Ok(cap);
            }
            match pass {
                Ok(()) => std::mem::swap(&mut self.moves, &mut self.valued),
                Err(Stop::Failed(error)) if is_first || !error.is_over_budget() => return Err(error),
                Err(_) => break,
            }
            self.depth += 1;
            let wanted = if wants_every_value { &self.moves[..] } else { &self.moves[..1] };
            if descent.horizons_met == 0 || wanted.iter().all(|root| descent.is_decisive(root.value)) {
                break;
            }
        }
        Ok(descent.walker.nodes)
    }
}

/// Puts the best first. Of equals, that is the first legal one.
fn value_roots(descent: &mut Descent<'_, '_>, roots: &mut [RootMove], wants_every_value: bool) -> Result<(), Stop> {
    let earlier_value = roots[0].value;
    roots[0].value = descent.value_of_move(roots[0].index, roots[0].reward, Place::START, Window::WHOLE)?;
    // Alone, a longer way to the same end could be put off for ever.
    let keeps_ties = !descent.plays_to_win() && roots[0].value == earlier_value;
    let mut best = 0;
    for place in 1..roots.len() {
        let RootMove { index, reward, .. } = roots[place];
        let wins_ties = index < roots[best].index && !(keeps_ties && best == 0);
        let to_beat = if wins_ties { roots[best].value.next_down() } else { roots[best].value };
        let window = if wants_every_value { Window::WHOLE } else { Window { alpha: to_beat, ..Window::WHOLE } };
        roots[place].value = descent.value_of_move(index, reward, Place::START, window)?;
        if roots[place].value > to_beat {
            best = place;
        }
    }
    roots[..=best].rotate_right(1);
    Ok(())
}

/// Unless they have their values, each move is searched again for its own, and for the line that is expected.
fn ranking(descent: &mut Descent<'_, '_>, roots: &mut [RootMove], has_values: bool) -> Result<Vec<RankedMove>, Stop> {
    if !has_values {
        for root in &mut roots[1..] {
            root.value = descent.value_of_move(root.index, root.reward, Place::START, Window::WHOLE)?;
        }
    }
    // Adding zero makes -0 and 0 a tie.
    roots[1..].sort_by(|a, b| (b.value + 0.0).total_cmp(&(a.value + 0.0)).then(a.index.cmp(&b.index)));
    let mut ranking = Vec::new();
    for root in roots {
        let line = vec![descent.walker.line.move_at(root.index)];
        let mut ranked = RankedMove { value: root.value, depth: descent.depth, line, is_lost: false, rest: None };
        if !has_values {
            follow(descent, root.index, Place::START, &mut ranked)?;
        }
        ranking.push(ranked);
    }
    Ok(ranking)
}

/// Adds the moves that are expected after this one, until chance acts, and says how they end.
fn follow(descent: &mut Descent<'_, '_>, index: usize, place: Place, ranked: &mut RankedMove) -> Result<(), Stop> {
    descent.walker.play(index)?;
    let place = place.after_move();
    match descent.walker.line.actor() {
        Actor::Nobody if descent.plays_to_win() => {
            let ending = ["loses the game", "draws the game", "wins the game"][(descent.result()? + 1) as usize];
            ranked.rest = Some(ending.to_owned());
        }
        Actor::Nobody => ranked.rest = Some("payoff".to_owned()),
        Actor::Seat(mover) if place.depth < descent.depth => {
            let next = descent.expected_move(mover, place)?;
            ranked.line.push(descent.walker.line.move_at(next));
            follow(descent, next, place, ranked)?;
        }
        Actor::Seat(_) | Actor::Chance => {}
    }
    descent.walker.line.take_back();
    Ok(())
}
