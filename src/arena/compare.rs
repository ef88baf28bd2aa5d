//! Plays two strategies in pairs of games until a sequential test decides between them.

use super::pool::Halt;
use super::schedule::Pairing;
use super::stats::{LLR_BOUND, Lead, Moments, Pentanomial};
use super::tournament::play_game;
use super::{Contestant, MatchConfig, Order, Pool, Side, Update, standings};
use crate::Result;
use crate::game::{Contest, End};

/// This many pairs in a row from the start, move for move the same, mean that the two play alike.
const PAIRS_TO_BE_IDENTICAL: u64 = 100;

pub struct Trial<'a> {
    pub config: &'a MatchConfig,
    pub contestants: [&'a dyn Contestant; 2],
    pub seed: u64,
    pub max_pairs: u64,
    /// The two leads in Elo to decide between.
    pub hypotheses: (f64, f64),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Verdict {
    #[default]
    Undecided,
    H0,
    H1,
    Identical,
}

#[derive(Clone, Debug, Default)]
pub struct Comparison {
    /// From the first strategy's side.
    pub pairs: Pentanomial,
    pub llr: f64,
    pub verdict: Verdict,
    pub scores: [Moments; 2],
    /// The first's score less the second's, game by game.
    pub score_lead: Moments,
    pub moves: [u64; 2],
    pub microseconds: [u64; 2],
    /// How many games each forfeited, and why it first did.
    pub forfeits: [(u64, Option<String>); 2],
    capped: u64,
    has_differed: bool,
}

impl Verdict {
    pub fn name(self) -> &'static str {
        ["undecided", "h0", "h1", "identical"][self as usize]
    }
}

impl Trial<'_> {
    /// Pairs are counted in their own order, so the verdict does not depend on the threads.
    pub fn run(&self, pool: &Pool, mut progress: impl FnMut(&Comparison)) -> Result<Comparison> {
        let (config, mut comparison) = (MatchConfig { record: true, ..self.config.clone() }, Comparison::default());
        let contest = config.rules.set.contest();
        let game = |number: u64, halt: &Halt| {
            let (seed, seats) = Pairing::of([0, 1]).seating(contest, self.seed, number);
            let mut sides = play_game(&config, seed, &[self.contestants[seats[0]], self.contestants[seats[1]]], halt)?;
            sides.rotate_left(seats[0]);
            <[Side; 2]>::try_from(sides).ok()
        };
        let work = |pair: u64, halt: &Halt| Some([game(2 * pair, halt)?, game(2 * pair + 1, halt)?]);
        pool.run(Order::Given, 0..self.max_pairs, work, |update| {
            match update {
                Update::Done(Some(games)) => comparison.add(&games, contest),
                Update::Done(None) => return Ok(false),
                Update::Tick => progress(&comparison),
            }
            comparison.judge(self);
            Ok(comparison.verdict == Verdict::Undecided)
        })?;
        Ok(comparison)
    }
}

impl Comparison {
    fn add(&mut self, games: &[[Side; 2]; 2], contest: Contest) {
        let [[a, b], [next_a, next_b]] = games;
        self.pairs.0[usize::from(a.half_points(b) + next_a.half_points(next_b))] += 1;
        // Each is set beside the other on the same luck: the same seed in a race, the same seat in a fight.
        let twins = if contest == Contest::Race { [(a, b), (next_a, next_b)] } else { [(a, next_b), (next_a, b)] };
        self.has_differed |= twins.iter().any(|(a, b)| a.tape != b.tape || a.end != b.end || a.end == End::Forfeit);
        for sides in games {
            self.score_lead.add(sides[0].score.saturating_sub(sides[1].score));
            self.capped += u64::from(sides.iter().any(|side| side.end == End::Capped));
            for (index, side) in sides.iter().enumerate() {
                self.scores[index].add(side.score);
                self.moves[index] += side.moves;
                self.microseconds[index] += side.microseconds;
                let (count, reason) = &mut self.forfeits[index];
                (*count, *reason) =
                    (*count + u64::from(side.end == End::Forfeit), reason.take().or_else(|| side.fault.clone()));
            }
        }
    }

    fn judge(&mut self, trial: &Trial<'_>) {
        self.llr = self.pairs.llr(trial.hypotheses.0, trial.hypotheses.1);
        self.verdict = match self.llr {
            _ if !self.has_differed && self.pairs.pairs() >= PAIRS_TO_BE_IDENTICAL.min(trial.max_pairs) => {
                Verdict::Identical
            }
            llr if self.has_differed && llr >= LLR_BOUND => Verdict::H1,
            llr if self.has_differed && llr <= -LLR_BOUND => Verdict::H0,
            _ => Verdict::Undecided,
        };
    }

    pub fn lead(&self) -> Lead {
        if self.verdict == Verdict::Identical {
            return Lead { elo: 0.0, error: 0.0, low: Some(0.0), high: Some(0.0) };
        }
        self.pairs.lead()
    }

    pub fn games(&self) -> u64 {
        2 * self.pairs.pairs()
    }

    /// The first strategy's share of the points.
    pub fn points(&self) -> f64 {
        self.pairs.0.iter().zip(0..).map(|(count, halves)| count * halves).sum::<u64>() as f64
            / (2 * self.games()).max(1) as f64
    }

    pub fn notice(&self, config: &MatchConfig) -> Option<String> {
        standings::capped_notice(&config.rules, self.capped, self.games())
    }
}
