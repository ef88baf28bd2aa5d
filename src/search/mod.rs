//! Looking ahead: beam search where the future is known, expectimax where chance acts.

mod beam;
mod expectimax;
mod settings;
#[cfg(test)]
mod tests;

pub use settings::Settings;

use crate::game::{Lookahead, Move, MoveBatch, ROOT, Tree};
use crate::text::grouped;
use crate::{Error, Result};

/// A strategy's opinion of moves and positions.
pub trait Scorer {
    /// Scores a batch of moves that stand at `depth` in their lines. Without `evaluate`, the
    /// values may be left out.
    fn score(&mut self, steps: &dyn MoveBatch, depth: u32, evaluate: bool) -> Result<Scores<'_>>;
}

/// A number for each lane, or `None` where all are zero.
#[derive(Clone, Copy)]
pub struct Scores<'a> {
    pub rewards: Option<&'a [f64]>,
    pub values: &'a [f64],
}

impl Scores<'_> {
    #[inline]
    fn reward(&self, lane: usize) -> f64 {
        self.rewards.map_or(0.0, |rewards| rewards[lane])
    }
}

/// What a search made of one move from the root.
#[derive(Clone, Debug, PartialEq)]
pub struct RankedMove {
    pub value: f64,
    /// How many moves deep the value looks. A beam drops weak moves early.
    pub depth: u32,
    /// The move, and those expected to follow it.
    pub line: Vec<Move>,
    /// The line ends in a lost game, so its last board was not evaluated.
    pub is_lost: bool,
}

/// Working memory, kept between decisions so that search allocates nothing per node.
#[derive(Default)]
pub struct Searcher {
    beam: beam::Beam,
    expectimax: expectimax::Expectimax,
    /// Moves scored by every search so far.
    pub nodes: u64,
}

impl Searcher {
    /// The best move, or `None` if there is no legal one.
    pub fn best(&mut self, tree: &mut dyn Tree, scorer: &mut dyn Scorer, settings: &Settings) -> Result<Option<Move>> {
        match tree.lookahead() {
            Lookahead::Known(known) if settings.depth().min(known) == 1 => self.best_step(tree, scorer, settings),
            _ => self.search(tree, scorer, settings),
        }
    }

    /// What a beam one move deep would choose, without keeping its candidates.
    fn best_step(&mut self, tree: &mut dyn Tree, scorer: &mut dyn Scorer, settings: &Settings) -> Result<Option<Move>> {
        let steps = tree.expand(ROOT);
        let moves = steps.moves();
        if moves.is_empty() || !steps.lost().is_empty() {
            return self.search(tree, scorer, settings);
        }
        self.nodes += moves.len() as u64;
        let scores = scorer.score(steps, 1, true)?;
        let (mut best, mut highest) = (0, f64::NEG_INFINITY);
        for (lane, value) in scores.values.iter().enumerate() {
            let total = scores.reward(lane) + value;
            best = std::hint::select_unpredictable(total > highest, lane, best);
            highest = if total > highest { total } else { highest };
        }
        Ok(Some(moves[best]))
    }

    fn search(&mut self, tree: &mut dyn Tree, scorer: &mut dyn Scorer, settings: &Settings) -> Result<Option<Move>> {
        let (best, nodes) = match tree.lookahead() {
            Lookahead::Known(known) => (self.beam.search(tree, scorer, settings, known)?, self.beam.nodes),
            Lookahead::Chance => (self.expectimax.search(tree, scorer, settings)?, self.expectimax.nodes),
        };
        self.nodes += nodes;
        Ok(best)
    }

    /// Every legal move, best first.
    pub fn rank(
        &mut self,
        tree: &mut dyn Tree,
        scorer: &mut dyn Scorer,
        settings: &Settings,
    ) -> Result<Vec<RankedMove>> {
        self.search(tree, scorer, settings)?;
        Ok(match tree.lookahead() {
            Lookahead::Known(_) => self.beam.verdicts(settings),
            Lookahead::Chance => self.expectimax.verdicts(),
        })
    }
}

fn too_large(limit: u64, breadth: &str) -> Error {
    Error::script(format!("one decision searched more than {} moves", grouped(limit)))
        .help(format!("lower `depth` or {breadth}, or give `nodes` a budget"))
}
