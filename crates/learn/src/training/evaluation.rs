//! Evaluates a model on games that it was not trained on.

use std::sync::Arc;
use std::time::{Duration, Instant};

use plotwright_arena::stats::Moments;
use plotwright_arena::{Contestant, MatchConfig, MatchRunner, Order, Pool, Side, Update};
use plotwright_core::cancel::CancelToken;
use plotwright_core::text::printable;
use plotwright_core::{Contest, End, LearningGoal, Result};
use plotwright_script::Strategy;

use super::Plan;

/// The default move cap, so that a game that the model never loses still ends.
pub(super) const MAX_EVALUATION_MOVES: u64 = 10_000_000;
const FEWEST_GAMES: u64 = 10;
const MOST_GAMES: u64 = 10_000;
/// Games still running after this multiple of the evaluation's time limit are stopped.
const OVERTIME: u32 = 4;

/// How a model's strength is measured: which statistic, and against which opponents.
pub struct Measure {
    metric: Metric,
    /// The opponents, played in rotation. If there are none, the model plays alone or against itself.
    pub(super) rivals: Vec<Arc<dyn Contestant>>,
    /// Whether the learning curve's games use the script's search, as the final evaluation does. They do in turn-based
    /// games, where the opponent may search too.
    pub(super) curve_has_search: bool,
}

#[derive(Clone, Copy)]
enum Metric {
    Score,
    /// The number of moves survived in self-play, when the goal is survival.
    Moves,
    /// The percentage of points won, where a draw counts as half a win.
    Points,
}

#[derive(Default)]
pub struct EvaluationResult {
    pub unit: String,
    pub metrics: Moments,
    /// How many games were stopped early, and scored at that point.
    pub unfinished: u64,
}

/// The contestants of one game, and the index of the model among them.
type Seating<'a> = (Vec<&'a dyn Contestant>, usize);

impl Measure {
    pub fn of(plan: &Plan<'_>) -> Self {
        let rules = plan.strategy.rules().properties();
        let takes_turns = rules.contest == Contest::Payoff;
        let mut rivals = plan.rivals.to_vec();
        // Self-play in a zero-sum game shows no progress, so the opponent is the script with an untrained model.
        if rivals.is_empty() && takes_turns && !rules.is_cooperative() {
            rivals.push(plotwright_arena::silent(plan.strategy.named("itself untrained")));
        }
        let metric = match rules.contest {
            _ if !rivals.is_empty() && !plan.counts_score() => Metric::Points,
            Contest::Survival if rivals.is_empty() && plan.goal == LearningGoal::Survival => Metric::Moves,
            _ => Metric::Score,
        };
        Self { metric, rivals, curve_has_search: takes_turns }
    }

    /// The metric's unit, for display.
    pub fn unit(&self, plan: &Plan<'_>) -> String {
        let counted = match self.metric {
            Metric::Score => &*plan.strategy.rules().properties().score_name,
            Metric::Moves => "moves a game",
            Metric::Points => "percent of the points",
        };
        let names: Vec<&str> = self.rivals.iter().map(|rival| rival.name()).collect();
        if names.is_empty() {
            counted.to_owned()
        } else {
            format!("{counted} against {}", printable(&names.join(", ")))
        }
    }

    /// The metric's value for `side` in one game. `sides` must have been ranked already.
    pub(super) fn metric(&self, sides: &[Side], side: usize) -> i64 {
        match self.metric {
            Metric::Score => sides[side].score,
            Metric::Moves => sides[side].moves as i64,
            Metric::Points => 50 * i64::from(sides[side].half_points_in(sides)),
        }
    }

    /// Seats the model and its opponent for game `number`. Consecutive games swap the sides.
    pub(super) fn seated<'a>(&'a self, plan: &Plan<'_>, own: &'a dyn Contestant, number: u64) -> Seating<'a> {
        let sides = plan.sides();
        let side = number as usize % sides;
        let mut contestants = vec![own; sides];
        if !self.rivals.is_empty() {
            contestants[1 - side] = &*self.rivals[(number / sides as u64) as usize % self.rivals.len()];
        }
        (contestants, side)
    }
}

impl Plan<'_> {
    /// The match settings for evaluation games.
    pub(super) fn evaluation_config(&self) -> MatchConfig {
        let config = MatchConfig::new(self.strategy.rules().clone(), self.max_moves.or(Some(MAX_EVALUATION_MOVES)));
        MatchConfig { opening: self.opening, ..config }
    }

    /// Evaluates `trained` on the seeds of `play --seed`, which training never uses. If `games` is `None`, it plays as
    /// many games as can be started within `time`.
    pub fn evaluate(
        &self,
        trained: &Strategy,
        games: Option<u64>,
        time: Duration,
        pool: &Pool,
        mut tick: impl FnMut(u64),
    ) -> Result<EvaluationResult> {
        let measure = Measure::of(self);
        let config = self.evaluation_config();
        let own = plotwright_arena::silent(trained.clone());
        let started = Instant::now();
        let has_time = |times: u32| games.is_some() || started.elapsed() < times * time;
        let is_wanted = |&number: &u64| has_time(if number < FEWEST_GAMES { OVERTIME } else { 1 });
        let numbers = (0..games.unwrap_or(MOST_GAMES)).take_while(is_wanted);

        let play = |number: u64, halt: &CancelToken| {
            let (contestants, side) = measure.seated(self, &*own, number);
            // Both games of a pair, with the sides swapped, share a seed.
            let seed = plotwright_arena::game_seed(self.seed, number / self.sides() as u64);
            let mut runner = MatchRunner::new(&config, seed, &contestants)?;
            runner.finish(|_| !halt.is_cancelled() && has_time(OVERTIME))?;
            runner.check_no_fault()?;
            let sides = runner.sides();
            Ok((measure.metric(&sides, side), sides[side].end))
        };
        let mut result = EvaluationResult { unit: measure.unit(self), ..EvaluationResult::default() };
        pool.run(Order::Finished, numbers, play, |update| {
            match update {
                Update::Done((metric, end)) => {
                    result.metrics.add(metric);
                    result.unfinished += u64::from(matches!(end, End::Unfinished | End::Capped));
                }
                Update::Tick => tick(result.metrics.count),
            }
            Ok(true)
        })?;
        Ok(result)
    }
}
