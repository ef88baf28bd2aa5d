//! Tunes weights by CMA-ES. All candidates of a generation play the same seeds, which reduces the noise between them.

use std::cmp::Reverse;
use std::path::Path;
use std::sync::Arc;

use plotwright_arena::stats::Moments;
use plotwright_arena::{Contestant, Lineup, MatchConfig, Pairing, Pool, SeatedGame, Side, Update, silent};
use plotwright_core::{End, Error, Ranking, Result, Rng, Stream, cancel, mix};
use plotwright_script::Strategy;

use crate::cma::Sample;
use crate::{Checkpoint, Space, handicap};

/// Without `--games`, a generation plays as many as fit in about this many search nodes, which is
/// a few seconds' work. Counting nodes, not time, keeps a run repeatable.
const NODES_PER_GENERATION: u64 = 120_000_000;
/// The cost of making a move, in search nodes, on top of the nodes searched.
const NODES_PER_MOVE: u64 = 10;
const FEWEST_GAMES: u64 = 4;
const MOST_GAMES: u64 = 2_000;
/// Games are grouped into tasks of up to this many, so that scheduling overhead does not dominate short games.
const MOST_GAMES_PER_TASK: u64 = 32;
const FEWEST_TEST_GAMES: u64 = 100;
/// The games against each rival that show whether a handicap is enough.
const GAMES_OF_A_PROBE: u64 = 32;
/// The default weight of the score margin. It is small, so it mainly breaks ties between equal win rates.
const DEFAULT_MARGIN: f64 = 0.125;
/// Leads are multiplied by this and stored in fixed point, because `Moments` accumulates integers.
pub const LEAD_SCALE: f64 = 1e6;

pub struct Tuning<'a> {
    pub strategy: &'a Strategy,
    /// The opponents. If there are none, the objective is the mean score of solo games.
    pub rivals: &'a [Arc<dyn Contestant>],
    pub config: &'a MatchConfig,
    pub seed: u64,
    pub population: Option<usize>,
    pub games: Option<u64>,
    /// The weight of the score margin, from `--margin`: the bonus points for the largest possible lead.
    pub margin: Option<f64>,
    /// Whether the objective against rivals is to win or to maximise the score.
    pub ranking: Ranking,
    /// Whether a rival that always wins is weakened.
    pub allows_handicap: bool,
    pub pool: &'a Pool,
}

pub struct GenerationReport {
    pub games: u64,
    /// The median candidate's mean score, or its share of the points when tuning for wins.
    pub median: f64,
    pub best: f64,
    /// The candidates' mean lead in score, as a fraction of the sum of both sides' scores.
    pub lead: f64,
    /// A warning if many games reached the move cap, which hides which candidate would have lasted longer.
    pub notice: Option<String>,
    /// The handicap that each rival played with.
    pub handicaps: Vec<f64>,
    /// True if the candidates took next to no points, although the rivals cannot be weakened further.
    pub is_hopeless: bool,
    /// True if every candidate did exactly as well as every other.
    pub is_flat: bool,
}

/// Compares the original and the tuned strategy on the same unseen seeds, in scores or half points (2 for a win).
#[derive(Default)]
pub struct Gain {
    pub before: Moments,
    pub after: Moments,
    pub difference: Moments,
    /// The increase in the score lead, multiplied by `LEAD_SCALE`.
    pub lead: Moments,
    pub forfeits: u64,
}

/// The games that each candidate is to play.
struct Games<'a> {
    seed: u64,
    count: u64,
    handicaps: &'a [f64],
}

/// One game of one candidate.
#[derive(Default)]
struct Outcome {
    /// The score, or when tuning for wins the half points: 2 for a win, 1 for a draw.
    value: i64,
    /// The score lead over the rival, normalised to between -1 and 1.
    margin: f64,
    /// The moves that it made, if it lost.
    resistance: u64,
    rival: usize,
    nodes: u64,
    is_capped: bool,
    fault: Option<String>,
}

/// All of one candidate's games.
#[derive(Clone, Default, PartialEq)]
struct Totals {
    faults: u64,
    value: f64,
    margin: f64,
    resistance: u64,
}

/// All of one generation's games.
#[derive(Default)]
struct Generation {
    candidates: Vec<Totals>,
    /// The half points that the candidates took from each rival.
    against: Vec<Moments>,
    nodes: u64,
    capped: u64,
    first_fault: Option<String>,
}

impl Tuning<'_> {
    /// Whether a game counts as the candidate's score, and not as the points that it takes from a rival.
    pub fn is_for_score(&self) -> bool {
        self.rivals.is_empty() || self.ranking == Ranking::Score
    }

    /// Resumes from the checkpoint, if there is one.
    pub fn start(&self, space: &Space, checkpoint: &Path) -> Result<Checkpoint> {
        Checkpoint::new(self, space.keys()).resume(checkpoint, &self.config.rules.registry)
    }

    /// Finds the handicaps with which the untuned script takes some points from each rival.
    pub fn find_handicaps(&self, state: &mut Checkpoint) -> Result<()> {
        let mut handicaps = vec![0.0; self.rivals.len()];
        let mut has_grown = (0..self.rivals.len()).any(|rival| self.can_handicap(rival));
        while std::mem::take(&mut has_grown) {
            let mut played = Generation::new(1, self.rivals.len());
            let games = Games {
                seed: self.seed_of(u64::MAX - 1),
                count: GAMES_OF_A_PROBE * self.rivals.len() as u64,
                handicaps: &handicaps,
            };
            self.play(
                &[Ok(self.strategy.clone())],
                games,
                |_| {},
                |candidate, outcome| played.add(candidate, outcome),
            )?;
            for rival in (0..self.rivals.len()).filter(|&rival| self.can_handicap(rival)) {
                if let Some(larger) = handicap::doubled(handicaps[rival], played.points_from(rival)) {
                    handicaps[rival] = larger;
                    has_grown = true;
                }
            }
        }
        state.handicaps = handicaps;
        Ok(())
    }

    fn can_handicap(&self, rival: usize) -> bool {
        self.allows_handicap && !self.is_for_score() && self.rivals[rival].strategy().is_some()
    }

    /// Plays one generation. If it is cancelled, the state is unchanged.
    pub fn advance(&self, space: &Space, state: &mut Checkpoint, tick: impl FnMut(f64)) -> Result<GenerationReport> {
        let seed = self.seed_of(state.generation);
        let mut rng = Rng::new(seed, Stream::TUNING, 0);
        let samples = state.cma.sample(state.population, &mut rng);
        // A candidate whose weights make the script fail to load is ranked last, instead of stopping the run.
        let strategies = Vec::from_iter(samples.iter().map(|sample| space.candidate(&sample.point, &mut rng)));
        let games_per_round = 2 * self.rivals.len().max(1) as u64;
        let games = self.games.unwrap_or(state.games.max(FEWEST_GAMES)).next_multiple_of(games_per_round);

        let handicaps = self.handicaps_in(state);
        let mut played = Generation::new(samples.len(), self.rivals.len());
        let to_play = Games { seed, count: games, handicaps: &handicaps };
        self.play(&strategies, to_play, tick, |candidate, outcome| played.add(candidate, outcome))?;
        if let Some(fault) = &played.first_fault
            && played.candidates.iter().all(|totals| totals.faults == games)
        {
            return Err(Error::script(format!("every candidate failed in every game: {fault}"))
                .help("`TUNE` can keep weights where the script works"));
        }

        let order = played.best_first(self.margin.unwrap_or(DEFAULT_MARGIN));
        let ranked: Vec<&Sample> = order.iter().map(|&candidate| &samples[candidate]).collect();
        state.cma.update(&ranked, state.generation);
        state.generation += 1;
        state.games = next_games(games, played.nodes);
        let rivals = 0..self.rivals.len();
        state.handicaps =
            rivals.clone().map(|rival| handicap::adjusted(handicaps[rival], played.points_from(rival))).collect();
        state.handicaps = self.handicaps_in(state);
        let is_out_of_reach =
            |rival: usize| played.points_from(rival) < handicap::HOPELESS && state.handicaps[rival] == handicaps[rival];

        let all_games = games * samples.len() as u64;
        let values_per_point = if self.is_for_score() { 1.0 } else { 2.0 };
        let figure = |rank: usize| played.candidates[order[rank]].value / games as f64 / values_per_point;
        Ok(GenerationReport {
            games,
            median: figure(order.len() / 2),
            best: figure(0),
            lead: played.candidates.iter().map(|totals| totals.margin).sum::<f64>() / all_games as f64,
            notice: plotwright_arena::capped_notice(&self.config.rules, played.capped, all_games),
            is_hopeless: !self.is_for_score() && rivals.into_iter().all(is_out_of_reach),
            is_flat: played.candidates.iter().all(|totals| *totals == played.candidates[0]),
            handicaps,
        })
    }

    /// The handicap of each rival, which is 0 for those that may not have one.
    pub fn handicaps_in(&self, state: &Checkpoint) -> Vec<f64> {
        let of_rival = |rival: usize| state.handicaps.get(rival).copied().unwrap_or(0.0);
        (0..self.rivals.len()).map(|rival| if self.can_handicap(rival) { of_rival(rival) } else { 0.0 }).collect()
    }

    /// Plays both strategies on seeds that no generation used, against the rivals with these handicaps.
    pub fn test(&self, tuned: &Strategy, state: &Checkpoint, handicaps: &[f64], tick: impl FnMut(f64)) -> Result<Gain> {
        let games = (self.games.unwrap_or(state.games) * state.population as u64 / 2).max(FEWEST_TEST_GAMES);
        let strategies = [Ok(self.strategy.clone()), Ok(tuned.clone())];
        let mut outcomes = [Vec::new(), Vec::new()];
        let mut gain = Gain::default();
        let count = |candidate: usize, outcome: Outcome| {
            gain.forfeits += u64::from(candidate == 1 && outcome.fault.is_some());
            outcomes[candidate].push(outcome);
        };
        self.play(&strategies, Games { seed: self.seed_of(u64::MAX), count: games, handicaps }, tick, count)?;
        for (before, after) in outcomes[0].iter().zip(&outcomes[1]) {
            gain.before.add(before.value);
            gain.after.add(after.value);
            gain.difference.add(after.value.saturating_sub(before.value));
            gain.lead.add((LEAD_SCALE * (after.margin - before.margin)) as i64);
        }
        Ok(gain)
    }

    fn seed_of(&self, generation: u64) -> u64 {
        mix(mix(self.seed, Stream::TUNING.0), generation)
    }

    /// Plays each strategy's games and passes the outcomes to `count`, in a fixed order. A strategy that failed to load
    /// fails all its games.
    fn play(
        &self,
        strategies: &[Result<Strategy>],
        Games { seed, count: games, handicaps }: Games<'_>,
        mut tick: impl FnMut(f64),
        mut count: impl FnMut(usize, Outcome),
    ) -> Result<()> {
        // The rivals come first, so a candidate's place in the lineup is after them.
        let candidates = strategies.iter().map(|strategy| silent(strategy.as_ref().unwrap_or(self.strategy).clone()));
        let contestants = handicap::applied(self.rivals, handicaps)?.into_iter().chain(candidates).collect();
        let lineup = Lineup { config: self.config.clone(), contestants };
        let per_task = (games / 16).clamp(1, MOST_GAMES_PER_TASK);
        let firsts = |candidate: usize| (0..games).step_by(per_task as usize).map(move |first| (candidate, first));
        let task = |(candidate, first): (usize, u64)| {
            let place = self.rivals.len() + candidate;
            let seated =
                Vec::from_iter((first..games.min(first + per_task)).map(|number| self.game(place, seed, number)));
            let own_sides = Vec::from_iter(seated.iter().map(|game| usize::from(game.entrants[0] != place)));
            ((candidate, first, own_sides), if strategies[candidate].is_ok() { seated } else { Vec::new() })
        };
        let total = games * strategies.len() as u64;
        let mut played = 0;
        self.pool.play(&lineup, (0..strategies.len()).flat_map(firsts).map(task), |update| {
            let Update::Done(((candidate, first, own_sides), results)) = update else {
                tick(played as f64 / total as f64);
                return Ok(true);
            };
            played += own_sides.len() as u64;
            if let Err(error) = &strategies[candidate] {
                own_sides
                    .iter()
                    .for_each(|_| count(candidate, Outcome { fault: Some(error.brief()), ..Outcome::default() }));
            }
            for ((mut sides, own_side), number) in results.into_iter().zip(own_sides).zip(first..) {
                sides.rotate_left(own_side);
                let rival = self.rival_in(number).unwrap_or(0);
                count(candidate, Outcome { rival, ..Outcome::of_first(&sides, self.is_for_score()) });
            }
            Ok(true)
        })?;
        cancel::check()
    }

    /// The `number`th game of the candidate at this place in the lineup.
    fn game(&self, candidate: usize, seed: u64, number: u64) -> SeatedGame {
        let pairing = Pairing::of(Vec::from_iter([candidate].into_iter().chain(self.rival_in(number))));
        self.config.seated(&pairing, seed, number)
    }

    fn rival_in(&self, number: u64) -> Option<usize> {
        ((number / 2) as usize).checked_rem(self.rivals.len())
    }
}

impl Outcome {
    fn of_first(sides: &[Side], is_for_score: bool) -> Self {
        let own = &sides[0];
        let mut outcome = Self {
            value: own.score,
            nodes: sides.iter().map(|side| side.nodes + NODES_PER_MOVE * side.moves).sum(),
            is_capped: own.end == End::Capped,
            fault: own.fault.clone(),
            ..Self::default()
        };
        if let Some(rival) = sides.get(1)
            && !is_for_score
        {
            let own_score = own.score as f64;
            let rival_score = rival.score as f64;
            outcome.value = own.half_points(rival).into();
            outcome.margin = (own_score - rival_score) / (own_score.abs() + rival_score.abs() + 1.0);
            outcome.resistance = if outcome.value == 0 { own.moves } else { 0 };
        }
        outcome
    }
}

impl Generation {
    fn new(candidates: usize, rivals: usize) -> Self {
        Self {
            candidates: vec![Totals::default(); candidates],
            against: vec![Moments::default(); rivals],
            ..Self::default()
        }
    }

    /// The share of the points that the candidates took from a rival.
    fn points_from(&self, rival: usize) -> f64 {
        self.against[rival].mean() / 2.0
    }

    fn add(&mut self, candidate: usize, outcome: Outcome) {
        let totals = &mut self.candidates[candidate];
        totals.faults += u64::from(outcome.fault.is_some());
        totals.value += outcome.value as f64;
        totals.margin += outcome.margin;
        totals.resistance += outcome.resistance;
        if let (Some(against), None) = (self.against.get_mut(outcome.rival), &outcome.fault) {
            against.add(outcome.value);
        }
        self.nodes += outcome.nodes;
        self.capped += u64::from(outcome.is_capped);
        if self.first_fault.is_none() {
            self.first_fault = outcome.fault;
        }
    }

    /// Ranks the candidates: fewest failed games first, then highest fitness, and then the slowest to lose.
    fn best_first(&self, margin: f64) -> Vec<usize> {
        let faults = |candidate: usize| self.candidates[candidate].faults;
        let fitness =
            |candidate: usize| self.candidates[candidate].value / 2.0 + margin * self.candidates[candidate].margin;
        let mut order: Vec<usize> = (0..self.candidates.len()).collect();
        order.sort_by_key(|&candidate| Reverse(self.candidates[candidate].resistance));
        order.sort_by(|&a, &b| faults(a).cmp(&faults(b)).then(fitness(b).total_cmp(&fitness(a))));
        order
    }
}

/// Sizes the next generation to the node budget. The count at most quadruples, as better candidates play longer games.
fn next_games(games: u64, nodes_spent: u64) -> u64 {
    let affordable = games.saturating_mul(NODES_PER_GENERATION) / nodes_spent.max(1);
    affordable.min(4 * games).clamp(FEWEST_GAMES, MOST_GAMES)
}
