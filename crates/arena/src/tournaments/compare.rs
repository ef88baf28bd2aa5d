//! Plays two strategies in pairs of games until a sequential test decides between them.

use plotwright_core::{Contest, End, Ranking, Result};

use super::ledger::capped_notice;
use super::repeats;
use super::schedule::Pairing;
use crate::stats::{Differences, LLR_BOUND, Lead, Moments, Pentanomial, ScoreRange};
use crate::{Lineup, MatchConfig, Pool, SeatedGame, Side, Update};

/// If the first this many pairs show no difference in any move, the two strategies are declared identical.
const PAIRS_TO_BE_IDENTICAL: u64 = 100;
/// If the first this many pairs all repeat the same two games, the test stops, since more would add nothing.
const PAIRS_TO_BE_REPEATED: u64 = 20;

pub struct SequentialTest {
    /// A lineup of exactly two contestants, with recording turned on.
    pub lineup: Lineup,
    pub seed: u64,
    pub max_pairs: u64,
    pub ranking: Ranking,
    /// The first contestant's lead under H0 and under H1: in Elo, or in normalised Elo when ranking by score.
    pub elo0: f64,
    pub elo1: f64,
}

/// The result of a sequential probability ratio test between two entrants.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Verdict {
    /// The test reached its limit of games, or was cancelled, before it could decide.
    #[default]
    Undecided,
    /// The null hypothesis is accepted: the first entrant is no better, with a lead nearer to `elo0` than to `elo1`.
    H0,
    /// The alternative is accepted: the first entrant is better, with a lead nearer to `elo1` than to `elo0`.
    H1,
    /// The two entrants made the same moves in every game.
    Identical,
    /// Every pair of games was the same, since neither the game nor the entrants use chance.
    Repeated,
}

#[derive(Clone, Debug, Default)]
pub struct Comparison {
    /// The results of the pairs, from the first strategy's point of view.
    pub pairs: Pentanomial,
    pub llr: f64,
    pub verdict: Verdict,
    pub sides: [SideTotals; 2],
    /// The first strategy's score minus the second's, averaged over each pair of games.
    pub score_lead: Differences,
    score_range: ScoreRange,
    /// The hashes of the first pair's games, as long as every pair has repeated them. Only for games without chance.
    sole_pair: Option<[u64; 2]>,
    capped: u64,
    has_differed: bool,
}

#[derive(Clone, Debug, Default)]
pub struct SideTotals {
    pub score: Moments,
    half_points: u64,
    moves: u64,
    microseconds: u64,
    pub forfeits: u64,
    pub first_fault: Option<String>,
}

impl SideTotals {
    fn add(&mut self, side: &Side, rival: &Side, score: i64) {
        self.score.add(score);
        self.half_points += u64::from(side.half_points(rival));
        self.moves += side.moves;
        self.microseconds += side.microseconds;
        self.forfeits += u64::from(side.end == End::Forfeit);
        if self.first_fault.is_none() {
            self.first_fault.clone_from(&side.fault);
        }
    }

    pub fn ms_per_move(&self) -> f64 {
        // A forfeit counts as a move here, since the failed decision took time too.
        if self.moves == 0 { 0.0 } else { self.microseconds as f64 / 1e3 / (self.moves + self.forfeits) as f64 }
    }

    /// The side's share of the available points, from 0 to 1.
    pub fn points(&self) -> f64 {
        self.half_points as f64 / (2 * self.score.count).max(1) as f64
    }
}

impl Verdict {
    /// The verdict in lower case, as JSON output gives it, such as `"h1"`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Undecided => "undecided",
            Self::H0 => "h0",
            Self::H1 => "h1",
            Self::Identical => "identical",
            Self::Repeated => "repeated",
        }
    }
}

impl SequentialTest {
    /// How the two are compared. In a cooperative game they would always tie, so each plays alone, as in a race.
    pub fn contest(&self) -> Contest {
        let rules = self.lineup.config.rules.properties();
        if rules.is_cooperative() { Contest::Race } else { rules.contest }
    }

    /// Runs the test. Pairs are counted in schedule order, so the verdict does not depend on thread timing.
    pub fn run(&self, pool: &Pool, mut progress: impl FnMut(&Comparison)) -> Result<Comparison> {
        let mut comparison = Comparison::default();
        let contest = self.contest();
        let sides_in_a_match = if contest == Contest::Race { 1 } else { 2 };
        let task = |pair: u64| {
            let seatings = [2 * pair, 2 * pair + 1]
                .map(|number| self.lineup.config.seated(&Pairing::of([0, 1]), self.seed, number));
            let mut games = Vec::new();
            for &SeatedGame { seed, ref entrants } in &seatings {
                games.extend(
                    entrants.chunks(sides_in_a_match).map(|seated| SeatedGame { seed, entrants: seated.into() }),
                );
            }
            (seatings.map(|seating| seating.entrants[0]), games)
        };
        pool.play(&self.lineup, (0..self.max_pairs).map(task), |update| {
            match update {
                Update::Done((first_seated, played)) => {
                    let mut sides = played.into_iter().flatten();
                    let games = first_seated.map(|first| {
                        let mut game = [(); 2].map(|()| sides.next().unwrap_or_default());
                        if contest == Contest::Race {
                            Side::rank(&mut game, contest);
                        }
                        game.rotate_left(first);
                        game
                    });
                    comparison.add(&games, self);
                }
                Update::Tick => progress(&comparison),
            }
            comparison.judge(self);
            Ok(comparison.verdict == Verdict::Undecided)
        })?;
        Ok(comparison)
    }
}

impl Comparison {
    fn add(&mut self, games: &[[Side; 2]; 2], test: &SequentialTest) {
        let rules = &test.lineup.config.rules;
        let contest = test.contest();
        let pair = games.each_ref().map(|sides| repeats::game_hash(sides, contest));
        let is_sole = !rules.properties().has_luck && (self.games() == 0 || self.sole_pair == Some(pair));
        self.sole_pair = is_sole.then_some(pair);
        let [[a, b], [next_a, next_b]] = games;
        self.pairs.0[usize::from(a.half_points_by_place(b) + next_a.half_points_by_place(next_b))] += 1;
        // Match up the games in which the two had the same luck: the same seed in a race, and otherwise the same seat.
        let same_luck = if contest == Contest::Race { [(a, b), (next_a, next_b)] } else { [(a, next_b), (next_a, b)] };
        self.has_differed |= same_luck.iter().any(|(a, b)| a.tape != b.tape || a.end != b.end || a.end == End::Forfeit);
        for side in games.as_flattened() {
            self.score_range.note(side.score);
        }
        let mut lead = 0.0;
        for sides @ [first, second] in games {
            self.capped += u64::from(sides.iter().any(|side| side.end == End::Capped));
            let [own, other] = [(first, second), (second, first)].map(|(side, rival)| match test.ranking {
                Ranking::Wins => side.score,
                Ranking::Score => self.score_range.score_of(side.earned((contest != Contest::Race).then_some(rival))),
            });
            self.sides[0].add(first, second, own);
            self.sides[1].add(second, first, other);
            lead += (own as f64 - other as f64) / 2.0;
        }
        self.score_lead.add(lead);
    }

    fn judge(&mut self, test: &SequentialTest) {
        self.llr = match test.ranking {
            Ranking::Wins => self.pairs.llr(test.elo0, test.elo1),
            Ranking::Score => self.score_lead.llr(test.elo0, test.elo1),
        };
        self.verdict = if !self.has_differed {
            let is_sure = self.pairs.pairs() >= PAIRS_TO_BE_IDENTICAL.min(test.max_pairs);
            if is_sure { Verdict::Identical } else { Verdict::Undecided }
        } else if self.sole_pair.is_some() {
            let is_sure = self.pairs.pairs() >= PAIRS_TO_BE_REPEATED.min(test.max_pairs.max(2));
            if is_sure { Verdict::Repeated } else { Verdict::Undecided }
        } else if self.llr >= LLR_BOUND {
            Verdict::H1
        } else if self.llr <= -LLR_BOUND {
            Verdict::H0
        } else {
            Verdict::Undecided
        };
    }

    pub fn lead(&self) -> Lead {
        match self.verdict {
            Verdict::Identical => Lead { elo: 0.0, error: 0.0, low: Some(0.0), high: Some(0.0) },
            Verdict::Repeated => Pentanomial(self.pairs.0.map(|count| count.min(1))).lead(),
            _ => self.pairs.lead(),
        }
    }

    pub fn games(&self) -> u64 {
        2 * self.pairs.pairs()
    }

    pub fn notice(&self, config: &MatchConfig) -> Option<String> {
        capped_notice(&config.rules, self.capped, self.games())
    }
}
