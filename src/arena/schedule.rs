//! Who plays whom, in which seat and on which seed.

use serde::{Deserialize, Serialize};

use super::Record;
use crate::game::{Contest, Rng, Stream};
use crate::text::grouped;
use crate::{Error, Result, limits};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Format {
    #[default]
    RoundRobin,
    /// The first entrant meets each of the others.
    Gauntlet,
    Swiss,
    Knockout,
    /// Everyone on one field.
    Melee,
    /// A live ladder, which makes its own pairings.
    Live,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Schedule {
    pub format: Format,
    /// For each pairing.
    pub games: u64,
    /// Of a Swiss tournament.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rounds: Option<u64>,
    pub seed: u64,
}

/// The `index`th of `count` parts of a schedule, from 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shard {
    pub index: u64,
    pub count: u64,
}

/// Pairings that can all be played without knowing each other's results.
#[derive(Clone, Debug)]
pub struct Round {
    pub pairings: Vec<Pairing>,
    /// The games of earlier rounds.
    pub games_before: u64,
}

#[derive(Clone, Debug)]
pub struct Pairing {
    pub entrants: Vec<usize>,
    /// Past the games of any earlier meeting, which would only be repeated.
    pub first_number: u64,
}

impl Format {
    pub const CHOICES: [(&str, Self); 5] = [
        ("round_robin", Self::RoundRobin),
        ("gauntlet", Self::Gauntlet),
        ("swiss", Self::Swiss),
        ("knockout", Self::Knockout),
        ("melee", Self::Melee),
    ];

    pub fn name(self) -> &'static str {
        ["round-robin", "gauntlet", "Swiss", "knockout", "melee", "live ladder"][self as usize]
    }

    /// Whether every game is known from the start.
    pub fn is_fixed(self) -> bool {
        matches!(self, Self::RoundRobin | Self::Gauntlet | Self::Melee)
    }
}

/// Games that share a seed: one of a race, and in a fight one for each rotation of the seats.
pub fn deal(contest: Contest, sides: usize, number: u64) -> u64 {
    if contest == Contest::Race { number } else { number / sides as u64 }
}

impl Pairing {
    pub fn of(entrants: impl Into<Vec<usize>>) -> Self {
        Self { entrants: entrants.into(), first_number: 0 }
    }

    /// The seed and the seating of the pairing's `number`th game.
    pub fn seating(&self, contest: Contest, run_seed: u64, number: u64) -> (u64, Vec<usize>) {
        let (mut seats, sides) = (self.entrants.clone(), self.entrants.len());
        let seed = super::game_seed(run_seed, deal(contest, sides, number));
        if sides > 2 {
            // Rotation alone would always leave a fighter the same neighbours.
            let mut rng = Rng::new(seed, Stream::Schedule, 0);
            (1..sides).for_each(|seat| seats.swap(seat, rng.below(seat as u64 + 1) as usize));
        }
        if contest != Contest::Race {
            seats.rotate_left((number % sides as u64) as usize);
        }
        (seed, seats)
    }
}

impl Round {
    /// Every pairing plays its first game before any plays its second, so more games only add to the end.
    pub fn game(&self, pairing: usize, index: u64) -> u64 {
        self.games_before + index * self.pairings.len() as u64 + pairing as u64 + 1
    }
}

impl Shard {
    pub const WHOLE: Self = Self { index: 1, count: 1 };

    /// A race is split by seed, so that each solo game is played by one shard only.
    pub fn has(self, contest: Contest, game: u64, number: u64) -> bool {
        (if contest == Contest::Race { number } else { game - 1 }) % self.count == self.index - 1
    }
}

impl Schedule {
    pub fn check(&self, entrants: usize, contest: Contest) -> Result<()> {
        let problem = match (self.format, contest) {
            _ if entrants < 2 => "a tournament needs at least two entrants".to_owned(),
            _ if entrants > limits::ENTRANTS => {
                format!("a tournament takes at most {} entrants", grouped(limits::ENTRANTS))
            }
            (Format::Melee, Contest::Race) => {
                "a melee needs rules in which the sides fight, such as `battle`".to_owned()
            }
            (Format::Melee, Contest::Fight { seats }) if !(3..=seats).contains(&entrants) => {
                format!("a melee takes 3 to {seats} fighters, not {entrants}")
            }
            (format, _) if format != Format::Swiss && self.rounds.is_some() => {
                "only a Swiss tournament takes `rounds`".to_owned()
            }
            _ if self.games == 0 => "a tournament needs at least one game for each pairing".to_owned(),
            _ if self.total_games(entrants) > limits::GAMES => {
                format!("a tournament has at most {} games", grouped(limits::GAMES))
            }
            _ => return Ok(()),
        };
        Err(Error::input(problem))
    }

    pub fn total_games(&self, entrants: usize) -> u64 {
        let entrants = entrants as u64;
        self.games.saturating_mul(match self.format {
            Format::RoundRobin => entrants * entrants.saturating_sub(1) / 2,
            Format::Gauntlet | Format::Knockout => entrants.saturating_sub(1),
            Format::Swiss => self.swiss_rounds(entrants as usize).saturating_mul(entrants / 2),
            Format::Melee => 1,
            Format::Live => return limits::GAMES,
        })
    }

    fn swiss_rounds(&self, entrants: usize) -> u64 {
        self.rounds.unwrap_or((entrants.next_power_of_two().ilog2() as u64 + 1).min(entrants.max(2) as u64 - 1))
    }
}

/// Makes the rounds of a schedule, each from the results of those before it.
pub struct Pairer {
    schedule: Schedule,
    /// Half points and total score from each game so far: of all rounds in a Swiss, and of this one in a knockout.
    tallies: Vec<(u64, i128)>,
    rounds: Vec<Round>,
    /// A knockout's bracket, with `None` for a bye.
    bracket: Vec<Option<usize>>,
    byes: Vec<u64>,
}

impl Pairer {
    pub fn new(schedule: &Schedule, entrants: usize) -> Self {
        // The first two entrants can meet only in the final, the first four in the semi-finals, and so on.
        let mut seeds = vec![0];
        while seeds.len() < entrants {
            seeds = seeds.iter().flat_map(|&seed| [seed, 2 * seeds.len() - 1 - seed]).collect();
        }
        let bracket = seeds.into_iter().map(|seed| (seed < entrants).then_some(seed)).collect();
        Self {
            schedule: schedule.clone(),
            tallies: vec![(0, 0); entrants],
            rounds: Vec::new(),
            bracket,
            byes: vec![0; entrants],
        }
    }

    /// Counts a game of the current round.
    pub fn count(&mut self, record: &Record) {
        if let [a, b] = &record.sides[..] {
            for (side, rival) in [(a, b), (b, a)] {
                let tally = &mut self.tallies[side.entrant];
                *tally = (tally.0 + u64::from(side.half_points(rival)), tally.1 + i128::from(side.score));
            }
        }
    }

    pub fn next_round(&mut self) -> Option<Round> {
        let entrants = self.tallies.len();
        let pairings: Vec<Pairing> = match self.schedule.format {
            Format::Swiss if (self.rounds.len() as u64) < self.schedule.swiss_rounds(entrants) => self.swiss(),
            Format::Knockout => self.knockout(),
            _ if !self.rounds.is_empty() => return None,
            Format::RoundRobin => (0..entrants).flat_map(|b| (0..b).map(move |a| Pairing::of([a, b]))).collect(),
            Format::Gauntlet => (1..entrants).map(|rival| Pairing::of([0, rival])).collect(),
            Format::Melee => vec![Pairing::of((0..entrants).collect::<Vec<_>>())],
            Format::Swiss | Format::Live => return None,
        };
        let games_before = self.rounds.last().map_or(0, |last| last.game(0, self.schedule.games) - 1);
        let round = Some(Round { pairings, games_before }).filter(|round| !round.pairings.is_empty())?;
        self.rounds.push(round.clone());
        Some(round)
    }

    /// Whoever is still in a knockout.
    pub fn survivors(&self) -> impl Iterator<Item = usize> {
        self.bracket.iter().flatten().copied()
    }

    /// A level match goes to the higher total score, and then to the entrant listed first.
    fn knockout(&mut self) -> Vec<Pairing> {
        if !self.rounds.is_empty() {
            let winner = |pair: &[Option<usize>]| {
                pair.iter()
                    .flatten()
                    .copied()
                    .max_by_key(|&entrant| (self.tallies[entrant], std::cmp::Reverse(entrant)))
            };
            self.bracket = self.bracket.chunks(2).map(winner).collect();
            self.tallies.fill((0, 0));
        }
        self.bracket
            .chunks_exact(2)
            .filter_map(|pair| Some(Pairing::of([pair[0]?.min(pair[1]?), pair[0]?.max(pair[1]?)])))
            .collect()
    }

    /// From the top down, each meets the nearest in points of those it has met least.
    fn swiss(&mut self) -> Vec<Pairing> {
        let mut met = vec![vec![0; self.tallies.len()]; self.tallies.len()];
        for pairing in self.rounds.iter().flat_map(|round| &round.pairings) {
            met[pairing.entrants[0]][pairing.entrants[1]] += 1;
        }
        let meetings = |a: usize, b: usize| met[a][b] + met[b][a];
        let mut waiting: Vec<usize> = (0..self.tallies.len()).collect();
        waiting.sort_by_key(|&entrant| std::cmp::Reverse(self.tallies[entrant].0));
        if let Some(place) =
            (0..waiting.len()).rev().min_by_key(|&place| self.byes[waiting[place]]).filter(|_| waiting.len() % 2 == 1)
        {
            let resting = waiting.remove(place);
            self.byes[resting] += 1;
            self.tallies[resting].0 += 2 * self.schedule.games;
        }
        let mut pairs: Vec<[usize; 2]> = Vec::new();
        while let Some(place) = (1..waiting.len()).min_by_key(|&place| meetings(waiting[0], waiting[place])) {
            let (b, a) = (waiting.remove(place), waiting.remove(0));
            // Those left at the bottom may have met already; then they swap partners with the nearest pair that helps.
            let swaps = (0..pairs.len()).rev().flat_map(|index| [(index, 0), (index, 1)]);
            let mut better = swaps.filter(|&(index, side)| {
                let (c, d) = (pairs[index][side], pairs[index][1 - side]);
                meetings(a, c) + meetings(b, d) < meetings(a, b) + meetings(c, d)
            });
            match better.next() {
                Some((index, side)) => {
                    let other = std::mem::replace(&mut pairs[index][1 - side], a);
                    pairs.push([other, b]);
                }
                None => pairs.push([a, b]),
            }
        }
        let games = self.schedule.games.next_multiple_of(2);
        pairs
            .into_iter()
            .map(|[a, b]| Pairing { entrants: vec![a.min(b), a.max(b)], first_number: meetings(a, b) * games })
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arena::Side;

    /// Plays a draw out, with the higher-numbered entrant always winning.
    fn meetings(format: Format, entrants: usize) -> (Vec<Vec<usize>>, Pairer) {
        let schedule = Schedule { format, games: 2, rounds: None, seed: 1 };
        let (mut pairer, mut all) = (Pairer::new(&schedule, entrants), Vec::new());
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
            assert_eq!(meetings(Format::Knockout, entrants).1.survivors().collect::<Vec<_>>(), [entrants - 1]);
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
        let games: Vec<_> = (5..10)
            .map(|number| Pairing::of([0, 1, 2, 3, 4]).seating(Contest::Fight { seats: 8 }, 7, number))
            .collect();
        assert!(games.iter().all(|game| game.0 == games[0].0));
        for seat in 0..5 {
            assert_eq!(games.iter().map(|game| 1 << game.1[seat]).sum::<u32>(), 31);
        }
    }
}
