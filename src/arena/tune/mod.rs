//! Finds weights by playing: candidates are drawn around the best guess so far, and all play the same seeds.

mod checkpoint;
mod cma;
mod space;

use std::path::Path;
use std::sync::Arc;

pub use self::checkpoint::Checkpoint;
pub use self::space::{Space, quoted};
use super::pool::Halt;
use super::schedule::Pairing;
use super::stats::Moments;
use super::tournament::play_game;
use super::{Contestant, MatchConfig, Order, Pool, Update};
use crate::game::{End, Rng, Stream, mix};
use crate::script::Strategy;
use crate::{Error, Result};

/// Without `--games`, a generation plays as many as fit in about this many search nodes, which is
/// a few seconds' work. Counting nodes, not time, keeps a run repeatable.
const NODES_PER_GENERATION: u64 = 120_000_000;
/// What a move costs besides its search.
const NODES_PER_MOVE: u64 = 10;
const FEWEST_GAMES: u64 = 4;
const MOST_GAMES: u64 = 2_000;
/// The games of a job; short games would otherwise be outweighed by the handing over.
const MOST_GAMES_PER_JOB: u64 = 32;
const FEWEST_TEST_GAMES: u64 = 100;

pub struct Tuning<'a> {
    pub strategy: &'a Strategy,
    /// Without any, the aim is the mean score alone.
    pub rivals: &'a [Arc<dyn Contestant>],
    pub config: &'a MatchConfig,
    pub seed: u64,
    pub population: Option<usize>,
    pub games: Option<u64>,
    pub pool: &'a Pool,
}

/// How a generation went.
pub struct Progress {
    pub generation: u64,
    pub games: u64,
    /// Of its candidates: a mean score, or a share of the points.
    pub median: f64,
    pub best: f64,
    /// Says so if many games reached the move cap, which hides who would have lasted longer.
    pub notice: Option<String>,
}

/// The original and the tuned strategy, on the same unseen seeds. The values are scores, or half points.
#[derive(Default)]
pub struct Gain {
    pub before: Moments,
    pub after: Moments,
    pub difference: Moments,
    pub forfeits: u64,
}

/// One game of one candidate.
#[derive(Default)]
struct Outcome {
    /// The score, or the half points.
    value: i64,
    /// From -1 to 1: by how much it outscored its rival. This orders candidates that win or lose alike.
    margin: f64,
    nodes: u64,
    is_capped: bool,
    fault: Option<String>,
}

impl Tuning<'_> {
    pub fn start(&self, space: &Space, checkpoint: &Path) -> Result<Checkpoint> {
        Checkpoint::start(self, space).resume(checkpoint)
    }

    /// Plays one generation. `None`, with the state unchanged, if the pool is interrupted.
    pub fn advance(
        &self,
        space: &Space,
        state: &mut Checkpoint,
        mut tick: impl FnMut(f64),
    ) -> Result<Option<Progress>> {
        let seed = mix(mix(self.seed, Stream::Tuning as u64), state.generation);
        let samples = state.cma.sample(state.population(), &mut Rng::new(seed, Stream::Tuning, 0));
        // Weights that a `line` hook cannot handle make a candidate that loses, like any other failure.
        let strategies: Vec<Result<Strategy>> = samples.iter().map(|sample| space.strategy(&sample.point)).collect();
        let games =
            self.games.unwrap_or(state.games.max(FEWEST_GAMES)).next_multiple_of(2 * self.rivals.len().max(1) as u64);
        let (mut totals, mut nodes, mut capped, mut fault) = (vec![(0u64, 0.0, 0.0); samples.len()], 0, 0, None);
        let finished = self.play(&strategies, seed, games, &mut tick, |candidate, outcome| {
            let (faults, value, margin) = &mut totals[candidate];
            (*faults, *value, *margin) =
                (*faults + u64::from(outcome.fault.is_some()), *value + outcome.value as f64, *margin + outcome.margin);
            (nodes, capped) = (nodes + outcome.nodes, capped + u64::from(outcome.is_capped));
            fault = fault.take().or(outcome.fault);
        })?;
        if !finished {
            return Ok(None);
        }
        if let Some(fault) = fault.filter(|_| totals.iter().all(|total| total.0 == games)) {
            return Err(Error::script(format!("every candidate failed in every game: {fault}"))
                .help("`TUNE` can keep weights where the script works"));
        }
        let merit = |candidate: usize| totals[candidate].1 + totals[candidate].2 / 4.0;
        let mut order: Vec<usize> = (0..samples.len()).collect();
        order.sort_by(|&a, &b| totals[a].0.cmp(&totals[b].0).then(merit(b).total_cmp(&merit(a))));
        state.cma.update(&order.iter().map(|&candidate| &samples[candidate]).collect::<Vec<_>>(), state.generation);
        state.generation += 1;
        // Better candidates last longer, so the number of games rises with care.
        state.games = (games.saturating_mul(NODES_PER_GENERATION) / nodes.max(1))
            .clamp(FEWEST_GAMES, MOST_GAMES.min(4 * games).max(FEWEST_GAMES));
        let figure =
            |rank: usize| totals[order[rank]].1 / games as f64 / if self.rivals.is_empty() { 1.0 } else { 2.0 };
        let notice = super::standings::capped_notice(&self.config.rules, capped, games * samples.len() as u64);
        Ok(Some(Progress {
            generation: state.generation,
            games,
            median: figure(order.len() / 2),
            best: figure(0),
            notice,
        }))
    }

    /// Plays both strategies on seeds that no generation used. `None` if the pool is interrupted.
    pub fn test(&self, tuned: &Strategy, state: &Checkpoint, mut tick: impl FnMut(f64)) -> Result<Option<Gain>> {
        let games = (self.games.unwrap_or(state.games) * state.population() as u64 / 2).max(FEWEST_TEST_GAMES);
        let (mut values, mut gain) = ([Vec::new(), Vec::new()], Gain::default());
        let strategies = [Ok(self.strategy.clone()), Ok(tuned.clone())];
        let finished = self.play(
            &strategies,
            mix(mix(self.seed, Stream::Tuning as u64), u64::MAX),
            games,
            &mut tick,
            |candidate, outcome| {
                values[candidate].push(outcome.value);
                gain.forfeits += u64::from(candidate == 1 && outcome.fault.is_some());
            },
        )?;
        for (&before, &after) in values[0].iter().zip(&values[1]) {
            gain.before.add(before);
            gain.after.add(after);
            gain.difference.add(after.saturating_sub(before));
        }
        Ok(finished.then_some(gain))
    }

    /// Hands `count` every game of every strategy, in a fixed order. Returns whether all were played.
    fn play(
        &self,
        strategies: &[Result<Strategy>],
        seed: u64,
        games: u64,
        tick: &mut dyn FnMut(f64),
        mut count: impl FnMut(usize, Outcome),
    ) -> Result<bool> {
        let contestants: Vec<_> = strategies
            .iter()
            .map(|strategy| strategy.clone().map(|strategy| super::fixed(strategy, Arc::new(drop))))
            .collect();
        let (per_job, total, mut played) =
            ((games / 16).clamp(1, MOST_GAMES_PER_JOB), games * strategies.len() as u64, 0);
        let jobs = (0..strategies.len()).flat_map(|candidate| {
            (0..games).step_by(per_job as usize).map(move |first| (candidate, first..games.min(first + per_job)))
        });
        let work = |(candidate, numbers): (usize, std::ops::Range<u64>), halt: &Halt| {
            let game = |number: u64| match &contestants[candidate] {
                Ok(contestant) => self.game(&**contestant, seed, number, halt),
                Err(error) => Some(Outcome { fault: Some(error.brief()), ..Outcome::default() }),
            };
            (candidate, numbers.map_while(game).collect::<Vec<Outcome>>())
        };
        self.pool.run(Order::Given, jobs, work, |update| {
            match update {
                Update::Done((candidate, outcomes)) => {
                    played += outcomes.len() as u64;
                    outcomes.into_iter().for_each(|outcome| count(candidate, outcome));
                }
                Update::Tick => tick(played as f64 / total as f64),
            }
            Ok(true)
        })?;
        Ok(played == total)
    }

    fn game(&self, candidate: &dyn Contestant, run_seed: u64, number: u64, halt: &Halt) -> Option<Outcome> {
        let rival = self.rivals.get((number / 2) as usize % self.rivals.len().max(1));
        let sides: Vec<&dyn Contestant> = std::iter::once(candidate).chain(rival.map(|rival| &**rival)).collect();
        let (seed, seats) = Pairing::of((0..sides.len()).collect::<Vec<_>>()).seating(
            self.config.rules.set.contest(),
            run_seed,
            number,
        );
        let mut sides = play_game(self.config, seed, &seats.iter().map(|&seat| sides[seat]).collect::<Vec<_>>(), halt)?;
        sides.rotate_left(seats[0]);
        let nodes = sides.iter().map(|side| side.nodes + NODES_PER_MOVE * side.moves).sum();
        let (own, rival) = (&sides[0], sides.get(1));
        let margin = rival.map_or(0.0, |rival| {
            (own.score as f64 - rival.score as f64) / ((own.score as f64).abs() + (rival.score as f64).abs() + 1.0)
        });
        let fault = own.fault.clone().filter(|_| own.end == End::Forfeit);
        Some(Outcome {
            value: rival.map_or(own.score, |rival| own.half_points(rival).into()),
            margin,
            nodes,
            is_capped: own.end == End::Capped,
            fault,
        })
    }
}
