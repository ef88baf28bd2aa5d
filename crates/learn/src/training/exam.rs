//! Measuring a model on games that it has not learned from.

use std::sync::Arc;
use std::time::{Duration, Instant};

use plotwright_arena::stats::Moments;
use plotwright_arena::{Contestant, MatchConfig, MatchRunner, Order, Pool, Side, Update};
use plotwright_core::cancel::CancelToken;
use plotwright_core::text::printable;
use plotwright_core::{Contest, End, LearningGoal, Result};
use plotwright_script::Strategy;

use super::learner::Plan;

/// So that a game that is never lost still ends.
pub(super) const LONGEST_GAME: u64 = 10_000_000;
const FEWEST_GAMES: u64 = 10;
const MOST_GAMES: u64 = 10_000;
/// Games that are under way after so many times the exam's time are stopped.
const OVERTIME: u32 = 4;

/// What shows how well a model plays.
pub struct Measure {
    figure: Figure,
    /// It meets these in turn. Without any, it plays alone or against itself.
    pub(super) rivals: Vec<Arc<dyn Contestant>>,
    /// A rival that takes turns may search, so the learning curve must let the model search too. It then shows the same
    /// as the closing exam.
    pub(super) curve_has_search: bool,
}

#[derive(Clone, Copy)]
enum Figure {
    Score,
    /// How long it lasts against itself, where the score is not what it is after.
    Moves,
    /// The percentage of the points that it takes.
    Points,
}

pub struct Exam<'a> {
    pub plan: &'a Plan<'a>,
    /// With its model.
    pub trained: &'a Strategy,
    /// `None` for as many as can be begun in `time`.
    pub games: Option<u64>,
    pub time: Duration,
}

#[derive(Default)]
pub struct ExamResult {
    pub figures: Moments,
    /// Games that were counted as they stood.
    pub unfinished: u64,
}

impl Measure {
    pub fn of(plan: &Plan<'_>) -> Self {
        let rules = plan.strategy.rules().properties();
        let takes_turns = rules.contest == Contest::Payoff;
        let mut rivals = plan.rivals.to_vec();
        // Against a copy of itself, what one gains the other would lose.
        if rivals.is_empty() && takes_turns && !rules.is_cooperative() {
            rivals.push(plotwright_arena::silent(plan.strategy.named("itself untrained")));
        }
        let figure = match rules.contest {
            _ if !rivals.is_empty() && !plan.counts_score() => Figure::Points,
            Contest::Survival if rivals.is_empty() && plan.goal == LearningGoal::Survival => Figure::Moves,
            _ => Figure::Score,
        };
        Self { figure, rivals, curve_has_search: takes_turns }
    }

    /// What its figures count.
    pub fn unit(&self, plan: &Plan<'_>) -> String {
        let counted = match self.figure {
            Figure::Score => &*plan.strategy.rules().properties().score_name,
            Figure::Moves => "moves a game",
            Figure::Points => "percent of the points",
        };
        let names: Vec<&str> = self.rivals.iter().map(|rival| rival.name()).collect();
        if names.is_empty() {
            counted.to_owned()
        } else {
            format!("{counted} against {}", printable(&names.join(", ")))
        }
    }

    /// `sides` have their places.
    pub(super) fn figure(&self, sides: &[Side], side: usize) -> i64 {
        match self.figure {
            Figure::Score => sides[side].score,
            Figure::Moves => sides[side].moves as i64,
            Figure::Points => 50 * i64::from(sides[side].half_points_in(sides)),
        }
    }

    /// The model's own contestant, and its rival, in their seats for the `number`th game.
    pub(super) fn seated<'a>(&'a self, plan: &Plan<'_>, own: &'a dyn Contestant, number: u64) -> Seated<'a> {
        let mut contestants = vec![own; if plan.has_rivals() { 2 } else { 1 }];
        let side = number as usize % contestants.len();
        let deal = number / contestants.len() as u64;
        if !self.rivals.is_empty() {
            contestants[1 - side] = &*self.rivals[deal as usize % self.rivals.len()];
        }
        Seated { contestants, side, deal }
    }
}

pub(super) struct Seated<'a> {
    pub contestants: Vec<&'a dyn Contestant>,
    /// The model's.
    pub side: usize,
    /// Both games of a pair have the same.
    pub deal: u64,
}

impl Plan<'_> {
    /// For games that measure a model.
    pub(super) fn exam_config(&self) -> MatchConfig {
        let config = MatchConfig::new(self.strategy.rules().clone(), self.max_moves.or(Some(LONGEST_GAME)));
        MatchConfig { opening: self.opening, ..config }
    }
}

impl Exam<'_> {
    /// Its games are those of `play --seed`, which training never deals.
    pub fn run(&self, pool: &Pool, mut tick: impl FnMut(u64)) -> Result<ExamResult> {
        let measure = Measure::of(self.plan);
        let config = self.plan.exam_config();
        let own = plotwright_arena::silent(self.trained.clone());
        let started = Instant::now();
        let has_time = |times: u32| self.games.is_some() || started.elapsed() < times * self.time;
        let is_wanted = |&number: &u64| has_time(if number < FEWEST_GAMES { OVERTIME } else { 1 });
        let numbers = (0..self.games.unwrap_or(MOST_GAMES)).take_while(is_wanted);

        let play = |number: u64, halt: &CancelToken| {
            let Seated { contestants, side, deal } = measure.seated(self.plan, &*own, number);
            let mut runner =
                MatchRunner::new(&config, plotwright_arena::game_seed(self.plan.seed, deal), &contestants)?;
            runner.finish(|_| !halt.is_cancelled() && has_time(OVERTIME))?;
            runner.check_no_fault()?;
            let sides = runner.sides();
            Ok((measure.figure(&sides, side), sides[side].end))
        };
        let mut result = ExamResult::default();
        pool.run(Order::Finished, numbers, play, |update| {
            match update {
                Update::Done((figure, end)) => {
                    result.figures.add(figure);
                    result.unfinished += u64::from(matches!(end, End::Unfinished | End::Capped));
                }
                Update::Tick => tick(result.figures.count),
            }
            Ok(true)
        })?;
        Ok(result)
    }
}

pub(super) fn seats_in_a_game(plan: &Plan<'_>) -> usize {
    let rules = plan.strategy.rules().properties();
    let wanted = if plan.has_rivals() { 2 } else { 1 };
    wanted.clamp(*rules.seats.start(), *rules.seats.end())
}
