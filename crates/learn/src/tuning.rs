//! Finds weights by playing: candidates are drawn around the best guess so far, and all play the same seeds.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use plotwright_arena::stats::Moments;
use plotwright_arena::{Contestant, Entrant, Halt, MatchConfig, Order, Pairing, Pool, Side, Update};
use plotwright_core::{End, Error, Ranking, Result, Rng, Stream, mix};
use plotwright_script::Strategy;

use crate::cma::Sample;
use crate::{Checkpoint, Space};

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
/// Enough to order candidates that win or lose alike.
const USUAL_MARGIN: f64 = 0.125;
/// `Moments` sums whole numbers.
pub const PARTS_OF_A_LEAD: f64 = 1e6;

pub struct Tuning<'a> {
    pub strategy: &'a Strategy,
    /// Without any, the aim is the mean score alone.
    pub rivals: &'a [Arc<dyn Contestant>],
    pub config: &'a MatchConfig,
    pub seed: u64,
    pub population: Option<usize>,
    pub games: Option<u64>,
    /// The points that outscoring a rival by everything to nothing is worth, if the user has said.
    pub margin: Option<f64>,
    /// Against rivals: whether the aim is to beat them, or to score the most.
    pub ranking: Ranking,
    pub pool: &'a Pool,
}

/// How a generation went.
pub struct Progress {
    pub generation: u64,
    pub games: u64,
    /// Of its candidates: a mean score, or a share of the points.
    pub median: f64,
    pub best: f64,
    /// Their mean lead in score, as a share of both scores.
    pub lead: f64,
    /// Says so if many games reached the move cap, which hides who would have lasted longer.
    pub notice: Option<String>,
}

/// The original and the tuned strategy, on the same unseen seeds. The values are scores, or half points.
#[derive(Default)]
pub struct Gain {
    pub before: Moments,
    pub after: Moments,
    pub difference: Moments,
    /// What the lead in score grew by, in `PARTS_OF_A_LEAD`.
    pub lead: Moments,
    pub forfeits: u64,
}

/// One game of one candidate.
#[derive(Default)]
struct Outcome {
    /// The score, or the half points.
    value: i64,
    /// From -1 to 1: by how much it outscored its rival.
    margin: f64,
    nodes: u64,
    is_capped: bool,
    fault: Option<String>,
}

/// All of one candidate's games.
#[derive(Clone, Default)]
struct Totals {
    faults: u64,
    value: f64,
    margin: f64,
}

/// All of one generation's games.
#[derive(Default)]
struct Generation {
    candidates: Vec<Totals>,
    nodes: u64,
    capped: u64,
    first_fault: Option<String>,
}

/// Some of one candidate's games.
struct Job {
    candidate: usize,
    games: Range<u64>,
}

impl Tuning<'_> {
    /// Whether a game counts as the candidate's score, and not as the points that it takes from a rival.
    pub fn is_for_score(&self) -> bool {
        self.rivals.is_empty() || self.ranking == Ranking::Score
    }

    /// Resumes from the checkpoint, if there is one.
    pub fn start(&self, space: &Space, checkpoint: &Path) -> Result<Checkpoint> {
        let mut entrants = vec![Entrant::of(&*plotwright_arena::silent(self.strategy.clone()))];
        entrants.extend(self.rivals.iter().map(|rival| Entrant::of(&**rival)));
        let weights = space.keys();
        let population = self.population.unwrap_or((4 * weights.len()).clamp(16, 64));
        let fresh = Checkpoint::new(self.config, self.seed, entrants, weights, population, self.margin, self.ranking);
        fresh.resume(checkpoint, &self.config.rules.registry)
    }

    /// Plays one generation. `None`, with the state unchanged, if the pool is interrupted.
    pub fn advance(&self, space: &Space, state: &mut Checkpoint, tick: impl FnMut(f64)) -> Result<Option<Progress>> {
        let seed = self.seed_of(state.generation);
        let samples = state.cma.sample(state.population(), &mut Rng::new(seed, Stream::TUNING, 0));
        // Weights that a hook cannot handle at load make a candidate that loses, like any other failure.
        let strategies: Vec<Result<Strategy>> = samples.iter().map(|sample| space.strategy(&sample.point)).collect();
        let games_per_round = 2 * self.rivals.len().max(1) as u64;
        let games = self.games.unwrap_or(state.games.max(FEWEST_GAMES)).next_multiple_of(games_per_round);

        let mut played = Generation { candidates: vec![Totals::default(); samples.len()], ..Generation::default() };
        if !self.play(&strategies, seed, games, tick, |candidate, outcome| played.add(candidate, outcome))? {
            return Ok(None);
        }
        played.check_some_game_was_played(games)?;

        let order = played.best_first(self.margin.unwrap_or(USUAL_MARGIN));
        let ranked: Vec<&Sample> = order.iter().map(|&candidate| &samples[candidate]).collect();
        state.cma.update(&ranked, state.generation);
        state.generation += 1;
        state.games = next_games(games, played.nodes);

        let all_games = games * samples.len() as u64;
        let values_per_point = if self.is_for_score() { 1.0 } else { 2.0 };
        let figure = |rank: usize| played.candidates[order[rank]].value / games as f64 / values_per_point;
        Ok(Some(Progress {
            generation: state.generation,
            games,
            median: figure(order.len() / 2),
            best: figure(0),
            lead: played.candidates.iter().map(|totals| totals.margin).sum::<f64>() / all_games as f64,
            notice: plotwright_arena::capped_notice(&self.config.rules, played.capped, all_games),
        }))
    }

    /// Plays both strategies on seeds that no generation used. `None` if the pool is interrupted.
    pub fn test(&self, tuned: &Strategy, state: &Checkpoint, tick: impl FnMut(f64)) -> Result<Option<Gain>> {
        let games = (self.games.unwrap_or(state.games) * state.population() as u64 / 2).max(FEWEST_TEST_GAMES);
        let strategies = [Ok(self.strategy.clone()), Ok(tuned.clone())];
        let mut outcomes = [Vec::new(), Vec::new()];
        let mut gain = Gain::default();
        let count = |candidate: usize, outcome: Outcome| {
            gain.forfeits += u64::from(candidate == 1 && outcome.fault.is_some());
            outcomes[candidate].push(outcome);
        };
        if !self.play(&strategies, self.seed_of(u64::MAX), games, tick, count)? {
            return Ok(None);
        }
        for (before, after) in outcomes[0].iter().zip(&outcomes[1]) {
            gain.before.add(before.value);
            gain.after.add(after.value);
            gain.difference.add(after.value.saturating_sub(before.value));
            gain.lead.add((PARTS_OF_A_LEAD * (after.margin - before.margin)) as i64);
        }
        Ok(Some(gain))
    }

    fn seed_of(&self, generation: u64) -> u64 {
        mix(mix(self.seed, Stream::TUNING.0), generation)
    }

    /// Hands `count` every game of every strategy, in a fixed order. Returns whether all were played.
    fn play(
        &self,
        strategies: &[Result<Strategy>],
        seed: u64,
        games: u64,
        mut tick: impl FnMut(f64),
        mut count: impl FnMut(usize, Outcome),
    ) -> Result<bool> {
        let contestants: Vec<Result<Arc<dyn Contestant>>> =
            strategies.iter().map(|strategy| strategy.clone().map(plotwright_arena::silent)).collect();
        let work = |job: Job, halt: &Halt| {
            let game = |number: u64| match &contestants[job.candidate] {
                Ok(contestant) => self.game(&**contestant, seed, number, halt),
                Err(error) => Some(Outcome { fault: Some(error.brief()), ..Outcome::default() }),
            };
            (job.candidate, job.games.map_while(game).collect::<Vec<Outcome>>())
        };
        let total = games * strategies.len() as u64;
        let mut played = 0;
        self.pool.run(Order::Given, jobs(strategies.len(), games), work, |update| {
            self.config.rules.check_no_fault()?;
            match update {
                Update::Done((candidate, outcomes)) => {
                    played += outcomes.len() as u64;
                    for outcome in outcomes {
                        count(candidate, outcome);
                    }
                }
                Update::Tick => tick(played as f64 / total as f64),
            }
            Ok(true)
        })?;
        Ok(played == total)
    }

    fn game(&self, candidate: &dyn Contestant, run_seed: u64, number: u64, halt: &Halt) -> Option<Outcome> {
        let mut entrants = vec![candidate];
        if !self.rivals.is_empty() {
            entrants.push(&*self.rivals[(number / 2) as usize % self.rivals.len()]);
        }
        let pairing = Pairing::of((0..entrants.len()).collect::<Vec<usize>>());
        let seating = pairing.seating(self.config.rules.set.contest(), run_seed, number);
        let seated: Vec<&dyn Contestant> = seating.entrants.iter().map(|&entrant| entrants[entrant]).collect();
        let mut sides = plotwright_arena::play_game(self.config, seating.seed, &seated, halt)?;
        sides.rotate_left(seating.entrants[0]);
        Some(Outcome::of_first(&sides, self.is_for_score()))
    }
}

impl Outcome {
    fn of_first(sides: &[Side], is_for_score: bool) -> Self {
        let own = &sides[0];
        let mut outcome = Self {
            value: own.score,
            margin: 0.0,
            nodes: sides.iter().map(|side| side.nodes + NODES_PER_MOVE * side.moves).sum(),
            is_capped: own.end == End::Capped,
            fault: own.fault.clone(),
        };
        if let Some(rival) = sides.get(1)
            && !is_for_score
        {
            let own_score = own.score as f64;
            let rival_score = rival.score as f64;
            outcome.value = own.half_points(rival).into();
            outcome.margin = (own_score - rival_score) / (own_score.abs() + rival_score.abs() + 1.0);
        }
        outcome
    }
}

impl Generation {
    fn add(&mut self, candidate: usize, outcome: Outcome) {
        let totals = &mut self.candidates[candidate];
        totals.faults += u64::from(outcome.fault.is_some());
        totals.value += outcome.value as f64;
        totals.margin += outcome.margin;
        self.nodes += outcome.nodes;
        self.capped += u64::from(outcome.is_capped);
        if self.first_fault.is_none() {
            self.first_fault = outcome.fault;
        }
    }

    fn check_some_game_was_played(&self, games_each: u64) -> Result<()> {
        if let Some(fault) = &self.first_fault
            && self.candidates.iter().all(|totals| totals.faults == games_each)
        {
            return Err(Error::script(format!("every candidate failed in every game: {fault}"))
                .help("`TUNE` can keep weights where the script works"));
        }
        Ok(())
    }

    /// Fewest failures first, and then by merit.
    fn best_first(&self, margin: f64) -> Vec<usize> {
        let faults = |candidate: usize| self.candidates[candidate].faults;
        let merit =
            |candidate: usize| self.candidates[candidate].value / 2.0 + margin * self.candidates[candidate].margin;
        let mut order: Vec<usize> = (0..self.candidates.len()).collect();
        order.sort_by(|&a, &b| faults(a).cmp(&faults(b)).then(merit(b).total_cmp(&merit(a))));
        order
    }
}

/// Better candidates last longer, so the number of games rises with care.
fn next_games(games: u64, nodes_spent: u64) -> u64 {
    let affordable = games.saturating_mul(NODES_PER_GENERATION) / nodes_spent.max(1);
    affordable.min(4 * games).clamp(FEWEST_GAMES, MOST_GAMES)
}

fn jobs(candidates: usize, games: u64) -> impl Iterator<Item = Job> {
    let per_job = (games / 16).clamp(1, MOST_GAMES_PER_JOB);
    (0..candidates).flat_map(move |candidate| {
        let job = move |first: u64| Job { candidate, games: first..games.min(first + per_job) };
        (0..games).step_by(per_job as usize).map(job)
    })
}
