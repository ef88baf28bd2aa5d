//! Which side plays which seat of a game.
//!
//! A side takes every seat of a team. If there are more teams than sides, the sides take the rest in turn, as
//! *stand-ins*. If there are more sides than teams, each takes a seat, and partners still win together. In a race each
//! side has a match of its own, and takes all its seats.

use plotwright_core::{Contest, Match, Panel, Result, Rules, Teams};

/// One seat of one match, and the side that plays it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SeatAssignment {
    pub side: usize,
    pub match_index: usize,
    /// The seat's number within its match.
    pub seat: usize,
}

#[derive(Clone)]
pub struct Seating {
    /// All the seats: each side's first seat, in the order of the sides, and then the remaining ones.
    pub assignments: Vec<SeatAssignment>,
    /// For each match, the index in `assignments` of each of its seats.
    pub by_match: Vec<Vec<usize>>,
    pub sides: usize,
}

impl Seating {
    pub fn new(rules: &Rules, teams: &Teams, sides: usize) -> Self {
        let fewest = *rules.properties().seats.start();
        let is_race = rules.properties().contest == Contest::Race;
        let (matches, seats) = if is_race { (sides, fewest) } else { (1, sides.max(fewest)) };
        let takes_teams = sides <= teams.count(seats);
        let mut assignments = Vec::new();
        for match_index in 0..matches {
            for seat in 0..seats {
                let party = if takes_teams { teams.team_of(seat) } else { seat };
                let side = if is_race { match_index } else { party % sides };
                assignments.push(SeatAssignment { side, match_index, seat });
            }
        }
        let firsts: Vec<SeatAssignment> =
            (0..sides).filter_map(|side| assignments.iter().find(|assigned| assigned.side == side)).copied().collect();
        assignments.retain(|assigned| !firsts.contains(assigned));
        assignments.splice(..0, firsts);

        let mut by_match = vec![vec![0; seats]; matches];
        for (place, assigned) in assignments.iter().enumerate() {
            by_match[assigned.match_index][assigned.seat] = place;
        }
        Self { assignments, by_match, sides }
    }

    /// The display panel of each seat, in the order of `assignments`.
    pub fn panels(&self, matches: &[Box<dyn Match>]) -> Result<Vec<Panel>> {
        let panels: Vec<Vec<Panel>> = matches.iter().map(|game| game.panels()).collect::<Result<_>>()?;
        Ok(self.in_order(panels.into_iter()))
    }

    /// Flattens the per-seat values of each match into the order of `assignments`.
    pub fn in_order<T>(&self, of_matches: impl Iterator<Item = Vec<T>>) -> Vec<T> {
        let mut placed: Vec<(usize, T)> = self.by_match.iter().flatten().copied().zip(of_matches.flatten()).collect();
        placed.sort_by_key(|&(place, _)| place);
        placed.into_iter().map(|(_, item)| item).collect()
    }
}
