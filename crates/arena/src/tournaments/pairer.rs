//! Generates the pairings of each round from the results of the earlier rounds.

use std::cmp::Reverse;

use plotwright_core::{Contest, Ranking};

use super::schedule::{Format, Pairing, Round, Schedule};
use crate::Record;
use crate::stats::{Finish, GameScore, ScoreRange};

pub struct Pairer {
    schedule: Schedule,
    /// Each entrant's totals over all rounds so far.
    points: Vec<Points>,
    /// Each entrant's totals in the current round.
    round_points: Vec<Points>,
    rounds: Vec<Round>,
    /// The entrants still in a knockout, in bracket order. An entrant that is paired with `None` has a bye.
    pub bracket: Vec<Option<usize>>,
    /// The entrants that have advanced in a knockout, once for each round.
    pub winners: Vec<usize>,
    byes: Vec<u64>,
    /// In a race one side's forfeit does not cut the other's game short.
    is_race: bool,
    score_range: ScoreRange,
}

/// An entrant's totals over some games.
#[derive(Clone, Copy, Default)]
struct Points {
    half_points: u64,
    /// The sum of the raw final scores.
    score: i128,
    /// The sum of the scores in games that nobody forfeited.
    played_score: i128,
    games: u64,
    forfeits: u64,
    walkovers: u64,
}

/// How many times each two entrants have been paired.
struct MeetingCounts(Vec<Vec<u64>>);

impl Pairer {
    pub fn new(schedule: &Schedule, entrants: usize, contest: Contest) -> Self {
        // The first two entrants can meet only in the final, the first four in the semi-finals, and so on.
        let mut seeds = vec![0];
        while seeds.len() < entrants {
            seeds = seeds.iter().flat_map(|&seed| [seed, 2 * seeds.len() - 1 - seed]).collect();
        }
        Self {
            schedule: schedule.clone(),
            points: vec![Points::default(); entrants],
            round_points: vec![Points::default(); entrants],
            is_race: contest == Contest::Race,
            score_range: ScoreRange::default(),
            rounds: Vec::new(),
            bracket: seeds.into_iter().map(|seed| (seed < entrants).then_some(seed)).collect(),
            winners: Vec::new(),
            byes: vec![0; entrants],
        }
    }

    /// Counts a game of the current round.
    pub fn count(&mut self, record: &Record) {
        let [a, b] = &record.sides[..] else { return };
        for (side, rival) in [(a, b), (b, a)] {
            let is_level = self.schedule.double_forfeits_draw;
            let half_points = if is_level { side.half_points_by_place(rival) } else { side.half_points(rival) };
            let earned = side.earned((!self.is_race).then_some(rival));
            self.score_range.note(earned.score);
            self.points[side.entrant].add(half_points, earned);
            self.round_points[side.entrant].add(half_points, earned);
        }
    }

    /// An entrant's half points in the current round.
    pub fn half_points(&self, entrant: usize) -> u64 {
        self.round_points[entrant].half_points
    }

    /// An entrant's total score in the current round.
    pub fn score(&self, entrant: usize) -> i128 {
        self.total_score(self.round_points[entrant])
    }

    /// The total score. When ranking by score, forfeits and walkovers are valued as `ScoreRange` describes.
    fn total_score(&self, points: Points) -> i128 {
        if self.schedule.rank == Ranking::Wins {
            return points.score;
        }
        let worth = |finish: Finish| i128::from(self.score_range.score_of(GameScore { score: 0, finish }));
        points.played_score
            + i128::from(points.forfeits) * worth(Finish::Forfeited)
            + i128::from(points.walkovers) * worth(Finish::Walkover)
    }

    /// An entrant's sort key for Swiss pairing. By score, one with only byes or walkovers so far goes to the top.
    fn standing(&self, entrant: usize) -> f64 {
        let points = self.points[entrant];
        match self.schedule.rank {
            Ranking::Wins => points.half_points as f64,
            Ranking::Score if points.games == points.walkovers => f64::INFINITY,
            Ranking::Score => {
                self.total_score(Points { walkovers: 0, ..points }) as f64 / (points.games - points.walkovers) as f64
            }
        }
    }

    pub fn next_round(&mut self) -> Option<Round> {
        let entrants = self.points.len();
        let pairings: Vec<Pairing> = match self.schedule.format {
            Format::Swiss if (self.rounds.len() as u64) < self.schedule.swiss_rounds(entrants) => self.swiss(),
            Format::Knockout => self.knockout(),
            _ if !self.rounds.is_empty() => return None,
            Format::RoundRobin => (0..entrants).flat_map(|b| (0..b).map(move |a| Pairing::of([a, b]))).collect(),
            Format::Gauntlet => (1..entrants).map(|rival| Pairing::of([0, rival])).collect(),
            Format::Melee => vec![Pairing::of((0..entrants).collect::<Vec<_>>())],
            Format::Swiss | Format::Live => return None,
        };
        if pairings.is_empty() {
            return None;
        }
        self.round_points.fill(Points::default());
        let games_before = self.rounds.last().map_or(0, |last| last.games(&self.schedule).end - 1);
        let round = Round { pairings, games_before };
        self.rounds.push(round.clone());
        Some(round)
    }

    fn knockout(&mut self) -> Vec<Pairing> {
        if !self.rounds.is_empty() {
            self.bracket = self.bracket.chunks(2).map(|pair| self.winner_of(pair)).collect();
            self.winners.extend(self.bracket.iter().flatten());
        }
        let pairs = self.bracket.chunks_exact(2).filter_map(|pair| pair[0].zip(pair[1]));
        pairs.map(|(a, b)| Pairing::of([a.min(b), a.max(b)])).collect()
    }

    /// Decides a knockout match by points or by total score, as `rank` says. The other of the two breaks a tie, and
    /// after that the entrant listed first wins.
    fn winner_of(&self, pair: &[Option<usize>]) -> Option<usize> {
        let merit = |entrant: usize| match self.schedule.rank {
            Ranking::Wins => [self.half_points(entrant).into(), self.score(entrant)],
            Ranking::Score => [self.score(entrant), self.half_points(entrant).into()],
        };
        pair.iter().flatten().copied().max_by_key(|&entrant| (merit(entrant), Reverse(entrant)))
    }

    /// Pairs a Swiss round from the top down: each entrant gets the nearest-ranked of the rivals that it has met least.
    fn swiss(&mut self) -> Vec<Pairing> {
        let meetings = MeetingCounts::of(&self.rounds, self.points.len());
        let mut waiting: Vec<usize> = (0..self.points.len()).collect();
        waiting.sort_by(|&a, &b| self.standing(b).total_cmp(&self.standing(a)));
        if waiting.len() % 2 == 1 {
            self.give_bye(&mut waiting);
        }
        let mut pairs: Vec<[usize; 2]> = Vec::new();
        while let Some(place) = (1..waiting.len()).min_by_key(|&place| meetings.between(waiting[0], waiting[place])) {
            let rival = waiting.remove(place);
            add_pair(&mut pairs, [waiting.remove(0), rival], &meetings);
        }
        let games = self.schedule.games.next_multiple_of(2);
        let pairing = |[a, b]: [usize; 2]| Pairing {
            entrants: vec![a.min(b), a.max(b)],
            first_number: meetings.between(a, b) * games,
        };
        pairs.into_iter().map(pairing).collect()
    }

    /// Gives the bye to the lowest-ranked of the entrants that have had the fewest byes.
    fn give_bye(&mut self, waiting: &mut Vec<usize>) {
        let Some(place) = (0..waiting.len()).rev().min_by_key(|&place| self.byes[waiting[place]]) else { return };
        let resting = waiting.remove(place);
        self.byes[resting] += 1;
        self.points[resting].half_points += 2 * self.schedule.games;
    }
}

/// Adds a Swiss pair. If swapping partners with an earlier pair reduces rematches, it swaps with the nearest such pair.
fn add_pair(pairs: &mut Vec<[usize; 2]>, [a, b]: [usize; 2], meetings: &MeetingCounts) {
    for index in (0..pairs.len()).rev() {
        for side in 0..2 {
            let staying = pairs[index][side];
            let leaving = pairs[index][1 - side];
            let as_they_are = meetings.between(a, b) + meetings.between(staying, leaving);
            if meetings.between(a, staying) + meetings.between(b, leaving) < as_they_are {
                pairs[index][1 - side] = a;
                pairs.push([leaving, b]);
                return;
            }
        }
    }
    pairs.push([a, b]);
}

impl Points {
    fn add(&mut self, half_points: u8, earned: GameScore) {
        self.half_points += u64::from(half_points);
        self.score += i128::from(earned.score);
        self.games += 1;
        match earned.finish {
            Finish::Played => self.played_score += i128::from(earned.score),
            Finish::Forfeited => self.forfeits += 1,
            Finish::Walkover => self.walkovers += 1,
        }
    }
}

impl MeetingCounts {
    fn of(rounds: &[Round], entrants: usize) -> Self {
        let mut counts = vec![vec![0; entrants]; entrants];
        for pairing in rounds.iter().flat_map(|round| &round.pairings) {
            counts[pairing.entrants[0]][pairing.entrants[1]] += 1;
        }
        Self(counts)
    }

    fn between(&self, a: usize, b: usize) -> u64 {
        self.0[a][b] + self.0[b][a]
    }
}

#[cfg(test)]
mod tests {
    use plotwright_testing::load_rules;

    use super::*;
    use crate::Side;

    /// Plays a schedule out, with the higher-numbered entrant always winning.
    fn meetings(format: Format, entrants: usize) -> (Vec<Vec<usize>>, Pairer) {
        let schedule = Schedule::new(format, 2, &load_rules("battle").unwrap());
        let mut pairer = Pairer::new(&schedule, entrants, Contest::Survival);
        let mut all = Vec::new();
        while let Some(round) = pairer.next_round() {
            assert_eq!(round.games_before, 2 * all.len() as u64);
            for pairing in round.pairings {
                let sides = pairing.entrants.iter().map(|&entrant| Side {
                    entrant,
                    place: entrants - entrant,
                    ..Side::default()
                });
                pairer.count(&Record::new(1, 0, 0, sides.collect()));
                all.push(pairing.entrants);
            }
        }
        assert_eq!(schedule.total_games(entrants), 2 * all.len() as u64);
        (all, pairer)
    }

    #[test]
    fn a_knockout_gives_byes_to_the_first_listed_and_ends_with_the_best() {
        assert_eq!(meetings(Format::Knockout, 5).0, [[3, 4], [0, 4], [1, 2], [2, 4]]);
        for entrants in 2..20 {
            assert_eq!(meetings(Format::Knockout, entrants).1.bracket, [Some(entrants - 1)]);
        }
    }

    #[test]
    fn a_swiss_avoids_rematches() {
        for entrants in [4, 8, 9, 16, 31] {
            let (all, _) = meetings(Format::Swiss, entrants);
            assert_eq!(all.iter().collect::<std::collections::HashSet<_>>().len(), all.len(), "{entrants}");
        }
    }

    #[test]
    fn a_melee_seats_everyone_everywhere_on_each_seed() {
        let games: Vec<_> =
            (5..10).map(|number| Pairing::of([0, 1, 2, 3, 4]).seating(Contest::Survival, 7, number)).collect();
        assert!(games.iter().all(|game| game.seed == games[0].seed));
        for seat in 0..5 {
            assert_eq!(games.iter().map(|game| 1 << game.entrants[seat]).sum::<u32>(), 31);
        }
    }
}
