//! Which side plays which seat of a game.
//!
//! A side takes every seat of a team. If there are more teams than sides, the sides take the rest in turn, as
//! *stand-ins*. If there are more sides than teams, each takes a seat, and partners still win together. In a race each
//! side has a match of its own, and takes all its seats.

use plotwright_core::{Contest, Rules, Teams};

/// A seat of one of a game's matches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Chair {
    pub side: usize,
    pub match_index: usize,
    /// As its match numbers it.
    pub seat: usize,
}

pub struct Seating {
    /// Each side's first seat, in the order of the sides, and then all the others.
    pub chairs: Vec<Chair>,
    /// For each match, the place in `chairs` of each of its seats.
    pub by_match: Vec<Vec<usize>>,
    pub sides: usize,
}

impl Seating {
    pub fn new(rules: &Rules, teams: &Teams, sides: usize) -> Self {
        let fewest = *rules.properties().seats.start();
        let is_race = rules.properties().contest == Contest::Race;
        let (matches, seats) = if is_race { (sides, fewest) } else { (1, sides.max(fewest)) };
        let takes_teams = sides <= teams.count(seats);
        let mut chairs = Vec::new();
        for match_index in 0..matches {
            for seat in 0..seats {
                let party = if takes_teams { teams.team_of(seat) } else { seat };
                chairs.push(Chair { side: if is_race { match_index } else { party % sides }, match_index, seat });
            }
        }
        let firsts: Vec<Chair> =
            (0..sides).filter_map(|side| chairs.iter().find(|chair| chair.side == side)).copied().collect();
        chairs.retain(|chair| !firsts.contains(chair));
        chairs.splice(..0, firsts);

        let mut by_match = vec![vec![0; seats]; matches];
        for (place, chair) in chairs.iter().enumerate() {
            by_match[chair.match_index][chair.seat] = place;
        }
        Self { chairs, by_match, sides }
    }

    /// Puts what each match gives for its seats in the order of `chairs`.
    pub fn in_order<T>(&self, of_matches: impl Iterator<Item = Vec<T>>) -> Vec<T> {
        let mut placed: Vec<(usize, T)> = self.by_match.iter().flatten().copied().zip(of_matches.flatten()).collect();
        placed.sort_by_key(|&(place, _)| place);
        placed.into_iter().map(|(_, item)| item).collect()
    }
}
