//! What a game is played for: its goal, its teams, and what a finished game is worth to each seat.
//!
//! Searches, rankings and training all ask here, so that they agree on who has done well.

use serde::{Deserialize, Serialize};

/// What each seat of a game tries to maximise.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// Only the order of the payoffs counts. Search seeks the best chance of winning, and entrants are rated by wins.
    Win,
    /// The size of the payoff counts. Search maximises the expected payoff, and entrants are ranked by mean score.
    Score,
}

/// How entrants are ranked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ranking {
    /// By ratings, which count who finished ahead of whom.
    #[default]
    Wins,
    /// By mean score.
    Score,
}

/// How the teams' payoffs are related. A seat with no partner is a team of one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interests {
    /// There are two teams, and what one gains the other loses: a zero-sum game.
    Opposed,
    /// Every seat gets the same payoff, as in a game that is cooperative or played alone.
    Shared,
    /// Any other general-sum game, such as the prisoner's dilemma or a three-player race.
    Mixed,
}

/// Seats that win together. By default there are none.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Teams {
    /// The seats of each team, in order of their first seats. Empty if each seat plays for itself.
    seats: Vec<Vec<usize>>,
    /// If true, a team's payoff is the sum of its members' payoffs. If false, all members get the same payoff.
    adds_payoffs: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Objective {
    pub goal: Goal,
    pub teams: Teams,
    pub interests: Interests,
    /// The default ranking, which the user may override.
    pub ranking: Ranking,
}

impl Goal {
    pub const NAMED: [(&str, Self); 2] = [("win", Self::Win), ("score", Self::Score)];
}

impl Ranking {
    pub const NAMED: [(&str, Self); 2] = [("wins", Self::Wins), ("score", Self::Score)];

    pub fn name(self) -> &'static str {
        Self::NAMED[self as usize].0
    }
}

impl Teams {
    pub const NONE: Self = Self { seats: Vec::new(), adds_payoffs: false };

    /// Each of the game's `seat_count` seats must be in exactly one team. The error says what is wrong with them.
    pub fn new(mut seats: Vec<Vec<usize>>, seat_count: usize) -> Result<Self, String> {
        if let Some(seat) = seats.iter().flatten().find(|&&seat| seat >= seat_count) {
            return Err(format!("names seat {seat}, and the seats go from 0 to {}", seat_count - 1));
        }
        for seat in 0..seat_count {
            match seats.iter().flatten().filter(|&&named| named == seat).count() {
                0 => return Err(format!("leaves seat {seat} out")),
                1 => {}
                _ => return Err(format!("names seat {seat} twice")),
            }
        }
        if seats.iter().any(Vec::is_empty) {
            return Err("has a team with no seats".to_owned());
        }
        if seats.len() == seat_count {
            return Ok(Self::NONE);
        }
        for team in &mut seats {
            team.sort_unstable();
        }
        seats.sort_unstable();
        Ok(Self { seats, adds_payoffs: false })
    }

    pub(crate) fn adding_payoffs(self) -> Self {
        Self { adds_payoffs: true, ..self }
    }

    pub fn is_empty(&self) -> bool {
        self.seats.is_empty()
    }

    /// The seats of each team. Empty if each seat plays for itself.
    pub fn seats(&self) -> &[Vec<usize>] {
        &self.seats
    }

    /// How many teams a game with this many seats has.
    pub fn count(&self, seats: usize) -> usize {
        if self.is_empty() { seats } else { self.seats.len() }
    }

    #[inline]
    pub fn team_of(&self, seat: usize) -> usize {
        self.seats.iter().position(|team| team.contains(&seat)).unwrap_or(seat)
    }

    /// Whether two seats are in the same team. A seat counts as its own partner.
    #[inline]
    pub fn are_partners(&self, a: usize, b: usize) -> bool {
        self.team_of(a) == self.team_of(b)
    }

    /// A team's payoff, given the payoff of each seat.
    #[inline]
    pub fn payoff(&self, team: usize, payoffs: &[i64]) -> i64 {
        let Some(seats) = self.seats.get(team) else { return payoffs[team] };
        let total: i128 = seats.iter().filter_map(|&seat| payoffs.get(seat)).map(|&payoff| i128::from(payoff)).sum();
        let payoff = if self.adds_payoffs { total } else { total / seats.len().max(1) as i128 };
        payoff.clamp(i64::MIN.into(), i64::MAX.into()) as i64
    }
}

impl Objective {
    /// The objective of a game in which a search sees no other seat move, such as Tetris or 2048.
    pub const ALONE: Self =
        Self { goal: Goal::Score, teams: Teams::NONE, interests: Interests::Shared, ranking: Ranking::Wins };

    /// Whether only winning counts, and not the size of the payoff. This needs a rival to beat.
    pub fn plays_to_win(&self) -> bool {
        self.goal == Goal::Win && self.interests != Interests::Shared
    }

    /// The utility of a finished game for a seat: its `result` when playing to win, and otherwise its `score`.
    #[inline]
    pub fn worth(&self, payoffs: &[i64], seat: usize) -> f64 {
        if self.plays_to_win() { self.result(payoffs, seat) } else { self.score(payoffs, seat) as f64 }
    }

    /// The payoff of the seat's team.
    #[inline]
    pub fn score(&self, payoffs: &[i64], seat: usize) -> i64 {
        self.teams.payoff(self.teams.team_of(seat), payoffs)
    }

    /// 1 if the seat's team alone comes first, and -1 if another does better. Teams that tie for first place share one
    /// win, so a tie of two is worth 0, and a tie of three -1/3.
    #[inline]
    pub fn result(&self, payoffs: &[i64], seat: usize) -> f64 {
        let own = self.score(payoffs, seat);
        let mut level = 0;
        for team in 0..self.teams.count(payoffs.len()) {
            let payoff = self.teams.payoff(team, payoffs);
            if payoff > own {
                return -1.0;
            }
            level += u32::from(payoff == own);
        }
        2.0 / f64::from(level) - 1.0
    }

    /// How much `other` gains when `seat` gains 1: 1 for a partner, -1 for a zero-sum opponent, and otherwise `None`.
    #[inline]
    pub fn stake_in(&self, seat: usize, other: usize) -> Option<f64> {
        match self.interests {
            Interests::Shared => Some(1.0),
            _ if self.teams.are_partners(seat, other) => Some(1.0),
            Interests::Opposed => Some(-1.0),
            Interests::Mixed => None,
        }
    }
}
