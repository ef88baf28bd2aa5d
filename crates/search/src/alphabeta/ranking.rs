//! Ranks every root move by value, and extracts its principal variation for explanations.

use plotwright_core::{Actor, Result};

use super::descent::{Descent, PathState};
use super::roots::Roots;
use super::value::{Value, Window};
use crate::budget::{Budget, Stop};
use crate::{Query, RankedMove, UNBOUNDED_WIN};

impl<V: Value> Descent<'_, '_, V> {
    /// The ranking that the query asks for. It is empty if the budget runs out while it is made.
    pub fn ranking(&mut self, roots: &mut Roots, query: &Query<'_>) -> Result<Vec<RankedMove>> {
        match self.rank_roots(roots, query.pays_for_ranking) {
            Err(Stop::Failed(error)) if !error.is_over_budget() => Err(error),
            ranking => Ok(ranking.unwrap_or_default()),
        }
    }

    /// Ranks the root moves. For a script, it leaves out the principal variations and does not rescale wins.
    fn rank_roots(&mut self, roots: &mut Roots, is_for_script: bool) -> Result<Vec<RankedMove>, Stop> {
        self.begin_pass(roots.depth, Budget::UNLIMITED);
        if !roots.has_every_value {
            for root in &mut roots.moves[1..] {
                root.value = self.value_of_move(root.index, root.reward, PathState::START, Window::FULL)?.own();
            }
        }
        // A search that reduces moves is not exact, so a second look can put a move above the one that was chosen.
        let best = roots.moves[0].value;
        // Adding zero turns -0 into 0, so that the two compare as equal.
        roots.moves[1..].sort_by(|a, b| (b.value + 0.0).total_cmp(&(a.value + 0.0)).then(a.index.cmp(&b.index)));
        let mut ranking = Vec::new();
        for root in &roots.moves {
            let line = vec![self.walker.line.move_at(root.index)];
            let mut ranked =
                RankedMove { value: root.value, depth: roots.depth, line, is_lost: false, rest: None, prior: None };
            if !is_for_script {
                self.follow(root.index, self.after_move(PathState::START, root.reward), &mut ranked)?;
            }
            if self.reduce_after != u32::MAX && ranked.value > best {
                (ranked.value, ranked.rest) = (best, Some("looking ahead".to_owned()));
            }
            ranking.push(ranked);
        }
        if roots.is_solved {
            let longest = ranking.iter().map(|ranked| ranked.line.len() as u32).max().unwrap_or(1);
            for ranked in &mut ranking {
                ranked.depth = longest;
                ranked.rest.get_or_insert_with(|| "mean over every ending".to_owned());
            }
        }
        if !is_for_script && self.walker.scale.win == Some(UNBOUNDED_WIN) {
            rescale_wins(&mut ranking);
        }
        Ok(ranking)
    }

    /// Plays move `index`, appends the principal variation up to the next chance node, and describes how it ends.
    fn follow(&mut self, index: usize, path: PathState, ranked: &mut RankedMove) -> Result<(), Stop> {
        self.walker.play(index)?;
        let path = self.on_arrival(path)?;
        if let Actor::Seat(mover) = self.walker.line.actor()
            && (path.depth < self.depth || self.follows_noisy)
            && let Some((next, next_path)) = self.expected_move(mover, path)?
        {
            ranked.line.push(self.walker.line.move_at(next));
            self.follow(next, next_path, ranked)?;
            self.walker.line.take_back();
            return Ok(());
        }
        let walker = &mut *self.walker;
        let rest = match walker.line.actor() {
            Actor::Nobody if walker.scale.win.is_none() => Some("payoff"),
            Actor::Nobody => Some(match walker.result(walker.seat)? {
                1.0 => "wins the game",
                -1.0 => "loses the game",
                _ => "draws the game",
            }),
            _ if path.depth < self.depth => None,
            _ if walker.goes_by_running_payoffs() => Some("payoff so far"),
            _ => walker.scale.compresses(ranked.value).then_some("all but decided"),
        };
        if let Some(rest) = rest {
            ranked.rest = Some(rest.to_owned());
        }
        self.walker.line.take_back();
        Ok(())
    }
}

/// Rescales wins and losses for display, from `UNBOUNDED_WIN` to the first power of ten above every evaluation.
fn rescale_wins(ranking: &mut [RankedMove]) {
    let is_ending = |value: f64| value.abs() > UNBOUNDED_WIN / 100.0;
    let evaluations = ranking.iter().map(|ranked| ranked.value).filter(|&value| !is_ending(value));
    let largest = evaluations.fold(0.0, |largest, value| value.abs().max(largest));
    let mut win = 1.0;
    while win <= largest {
        win *= 10.0;
    }
    for ranked in ranking.iter_mut().filter(|ranked| is_ending(ranked.value)) {
        ranked.value *= win / UNBOUNDED_WIN;
    }
}
