//! Measuring a model on games that it has not learned from.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::learner::Plan;
use crate::Result;
use crate::arena::stats::Moments;
use crate::arena::{self, Contestant, Halt, MatchConfig, MatchRunner, Order, Pool, Side, Update};
use crate::game::{Contest, End, Goal};
use crate::script::Strategy;
use crate::text::printable;

/// So that a game that is never lost still ends.
pub(super) const LONGEST_GAME: u64 = 10_000_000;
const FEWEST_GAMES: u64 = 10;
const MOST_GAMES: u64 = 10_000;
/// Games that are under way after so many times the exam's time are stopped.
const OVERTIME: u32 = 4;

/// What shows how well a model plays.
pub enum Measure {
    /// Alone, or against itself.
    Score,
    /// How long it lasts against itself, where the score is not what it is after.
    Moves,
    /// The percentage of the points that it takes from these, in turn.
    Points(Vec<Arc<dyn Contestant>>),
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
        if !plan.rivals.is_empty() {
            return Self::Points(plan.rivals.to_vec());
        }
        match plan.strategy.rules().set.contest() {
            Contest::Survival if plan.goal == Goal::Survival => Self::Moves,
            Contest::Race | Contest::Survival => Self::Score,
            // What one copy wins, the other loses.
            Contest::Payoff => Self::Points(vec![arena::silent(plan.strategy.named("itself untrained"))]),
        }
    }

    /// What its figures count.
    pub fn unit(&self, plan: &Plan<'_>) -> String {
        match self {
            Self::Score => plan.strategy.rules().set.score_name().to_owned(),
            Self::Moves => "moves a game".to_owned(),
            Self::Points(rivals) => {
                let names: Vec<&str> = rivals.iter().map(|rival| rival.name()).collect();
                format!("percent of the points against {}", printable(&names.join(", ")))
            }
        }
    }

    pub(super) fn rivals(&self) -> &[Arc<dyn Contestant>] {
        if let Self::Points(rivals) = self { rivals } else { &[] }
    }

    /// `sides` have their places.
    pub(super) fn figure(&self, sides: &[Side], seat: usize) -> i64 {
        match self {
            Self::Score => sides[seat].score,
            Self::Moves => sides[seat].moves as i64,
            Self::Points(_) => 50 * i64::from(sides[seat].half_points(&sides[(seat + 1) % sides.len()])),
        }
    }
}

impl Exam<'_> {
    /// Its games are those of `play --seed`, which training never deals.
    pub fn run(&self, pool: &Pool, mut tick: impl FnMut(u64)) -> Result<ExamResult> {
        let measure = Measure::of(self.plan);
        let config = MatchConfig::new(self.trained.rules().clone(), self.plan.max_moves.or(Some(LONGEST_GAME)));
        let config = MatchConfig { opening: self.plan.opening, ..config };
        let own = arena::silent(self.trained.clone());
        let started = Instant::now();
        let has_time = |times: u32| self.games.is_some() || started.elapsed() < times * self.time;
        let is_wanted = |&number: &u64| has_time(if number < FEWEST_GAMES { OVERTIME } else { 1 });
        let numbers = (0..self.games.unwrap_or(MOST_GAMES)).take_while(is_wanted);

        let play = |number: u64, halt: &Halt| {
            let mut contestants = vec![&*own; seats_in_a_game(self.plan).min(2)];
            let seat = number as usize % contestants.len();
            let deal = number / contestants.len() as u64;
            if let rivals @ [_, ..] = measure.rivals() {
                contestants[1 - seat] = &*rivals[deal as usize % rivals.len()];
            }
            let mut runner = MatchRunner::new(&config, arena::game_seed(self.plan.seed, deal), &contestants);
            runner.finish(|_| !halt.is_set() && has_time(OVERTIME));
            runner.check_no_fault()?;
            let sides = runner.sides();
            Ok((measure.figure(&sides, seat), sides[seat].end))
        };
        let mut result = ExamResult::default();
        pool.run(Order::Finished, numbers, play, |update| {
            match update {
                Update::Done(game) => {
                    let (figure, end) = game?;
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
    let rules = &plan.strategy.rules().set;
    if rules.contest() == Contest::Race { 1 } else { 2.clamp(*rules.seats().start(), *rules.seats().end()) }
}
