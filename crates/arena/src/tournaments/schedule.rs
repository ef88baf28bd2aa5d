//! Who plays whom, in which seat and on which seed.

use std::ops::Range;

use plotwright_core::text::grouped;
use plotwright_core::{Contest, Error, Ranking, Result, Rng, Rules, Stream, limits};
use serde::{Deserialize, Serialize};

use crate::{SeatedGame, game_seed};

/// A tournament's format, which decides who plays whom.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Format {
    /// Every entrant plays every other.
    #[default]
    RoundRobin,
    /// The first entrant meets each of the others.
    Gauntlet,
    /// In each round, entrants play rivals with similar results so far. Nobody is eliminated.
    Swiss,
    /// Single elimination: the winner of each pairing advances to the next round.
    Knockout,
    /// All entrants play in the same game at once. The rules must allow three or more seats.
    Melee,
    /// The format of a live ladder's results. A ladder makes its own pairings, so this cannot be scheduled.
    Live,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Schedule {
    pub format: Format,
    /// The number of games for each pairing.
    pub games: u64,
    /// The number of rounds in a Swiss tournament, if the user chose it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rounds: Option<u64>,
    pub seed: u64,
    /// Whether wins or scores order the standings and decide the pairings of a Swiss or a knockout.
    #[serde(default)]
    pub rank: Ranking,
    /// Whether a double forfeit counts as a draw when pairing rounds, as it does in version 1 results folders.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub double_forfeits_draw: bool,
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
    /// The number of games in earlier rounds.
    pub games_before: u64,
}

#[derive(Clone, Debug)]
pub struct Pairing {
    pub entrants: Vec<usize>,
    /// The number of the pairing's first game. A rematch starts after the earlier games, so that it gets new seeds.
    pub first_number: u64,
}

impl Format {
    #[doc(hidden)]
    pub const CHOICES: [(&str, Self); 5] = [
        ("round_robin", Self::RoundRobin),
        ("gauntlet", Self::Gauntlet),
        ("swiss", Self::Swiss),
        ("knockout", Self::Knockout),
        ("melee", Self::Melee),
    ];

    /// The format's name as reports print it, such as `"round-robin"`.
    pub fn name(self) -> &'static str {
        match self {
            Self::RoundRobin => "round-robin",
            Self::Gauntlet => "gauntlet",
            Self::Swiss => "Swiss",
            Self::Knockout => "knockout",
            Self::Melee => "melee",
            Self::Live => "live ladder",
        }
    }

    /// Whether the results of one round decide who meets in the next.
    pub fn has_rounds(self) -> bool {
        matches!(self, Self::Swiss | Self::Knockout)
    }

    /// Whether every game is known from the start.
    pub fn is_fixed(self) -> bool {
        matches!(self, Self::RoundRobin | Self::Gauntlet | Self::Melee)
    }
}

/// The block of a pairing's `number`th game. A block is the games that share a seed: one game in a race, and otherwise
/// one for each rotation of the seats.
pub fn block_of(contest: Contest, sides: usize, number: u64) -> u64 {
    if contest == Contest::Race { number } else { number / sides as u64 }
}

impl Pairing {
    pub fn of(entrants: impl Into<Vec<usize>>) -> Self {
        Self { entrants: entrants.into(), first_number: 0 }
    }

    /// The seed and the seat order of the pairing's `number`th game.
    pub fn seating(&self, contest: Contest, run_seed: u64, number: u64) -> SeatedGame {
        let mut entrants = self.entrants.clone();
        let sides = entrants.len();
        let seed = game_seed(run_seed, block_of(contest, sides, number));
        if sides > 2 {
            // Rotation alone would always leave a fighter the same neighbours.
            let mut rng = Rng::new(seed, Stream::SCHEDULE, 0);
            for seat in 1..sides {
                entrants.swap(seat, rng.below(seat as u64 + 1) as usize);
            }
        }
        if contest != Contest::Race {
            entrants.rotate_left((number % sides as u64) as usize);
        }
        SeatedGame { seed, entrants }
    }
}

impl Round {
    /// The schedule-wide number of a pairing's `index`th game. Pairings are interleaved, so extra games go at the end.
    pub fn game(&self, pairing: usize, index: u64) -> u64 {
        self.games_before + index * self.pairings.len() as u64 + pairing as u64 + 1
    }

    pub fn games(&self, schedule: &Schedule) -> Range<u64> {
        self.game(0, 0)..self.game(0, schedule.games)
    }
}

impl Shard {
    pub const WHOLE: Self = Self { index: 1, count: 1 };

    /// Whether this shard plays the game. A race is split by seed, so that each solo run is played by one shard only.
    pub fn has(self, contest: Contest, game: u64, number: u64) -> bool {
        let position = if contest == Contest::Race { number } else { game - 1 };
        position % self.count == self.index - 1
    }
}

impl Schedule {
    /// A schedule with seed 0 and the rules' default ranking.
    pub fn new(format: Format, games: u64, rules: &Rules) -> Self {
        let rank = rules.properties().objective.ranking;
        Self { format, games, rounds: None, seed: 0, rank, double_forfeits_draw: false }
    }

    pub fn check(&self, entrants: usize, rules: &Rules) -> Result<()> {
        if entrants < 2 {
            return Err(Error::input("a tournament needs at least two entrants"));
        }
        if entrants > limits::ENTRANTS {
            return Err(Error::input(format!("a tournament takes at most {} entrants", grouped(limits::ENTRANTS))));
        }
        if self.format == Format::Live {
            return Err(Error::usage("a live ladder has no schedule; `plotwright tournament --live` runs one"));
        }
        if self.format == Format::Melee {
            check_melee(entrants, rules)?;
        }
        if self.format == Format::Knockout && rules.properties().is_cooperative() {
            let message = format!("all seats of {rules} are paid alike, so every match of a knockout is level");
            let help = "choose another `--format`; or make them one of `TEAMS`, so that each entrant plays alone";
            return Err(Error::input(message).help(help));
        }
        if self.format != Format::Swiss && self.rounds.is_some() {
            return Err(Error::input("only a Swiss tournament takes `rounds`"));
        }
        if self.games == 0 {
            return Err(Error::input("a tournament needs at least one game for each pairing"));
        }
        if self.total_games(entrants) > limits::GAMES {
            return Err(Error::input(format!("a tournament has at most {} games", grouped(limits::GAMES))));
        }
        Ok(())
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

    pub fn swiss_rounds(&self, entrants: usize) -> u64 {
        let enough_to_rank = u64::from(entrants.next_power_of_two().ilog2()) + 1;
        let rivals = entrants.max(2) as u64 - 1;
        self.rounds.unwrap_or(enough_to_rank.min(rivals))
    }
}

fn check_melee(entrants: usize, rules: &Rules) -> Result<()> {
    let seats = *rules.properties().seats.end();
    if rules.properties().contest == Contest::Race {
        let message = format!("a melee needs rules in which the sides fight, and under `{rules}` each plays alone");
        return Err(Error::input(message));
    }
    if seats < 3 {
        return Err(Error::input(format!("a melee needs three seats or more, and `{rules}` has {seats}")));
    }
    if !(3..=seats).contains(&entrants) {
        let allowed = if seats == 3 { "3".to_owned() } else { format!("3 to {seats}") };
        return Err(Error::input(format!("a melee takes {allowed} fighters, not {entrants}")));
    }
    Ok(())
}
