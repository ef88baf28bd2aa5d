//! Notices entrants that play the same game again and again, as they do where neither they nor the game have any luck.

use std::collections::{BTreeMap, BTreeSet};

use plotwright_core::{Contest, mix};

use crate::Side;

#[derive(Default)]
pub struct Repeats {
    /// By the entrants, in the order of their seats.
    seatings: BTreeMap<Vec<usize>, Seating>,
}

struct Seating {
    first_game: u64,
    first_block: u64,
    games: u64,
    is_varied: bool,
}

/// Equal for games that went alike. In a race, only one of the games that share a side has its tape.
pub fn identity(sides: &[Side], contest: Contest) -> u64 {
    let mut hash = 0;
    for side in sides {
        hash = mix(mix(hash, side.moves), side.score as u64);
        if contest != Contest::Race {
            hash = side.tape.bytes().fold(hash, |hash, byte| mix(hash, byte.into()));
        }
    }
    hash
}

impl Repeats {
    pub fn add(&mut self, sides: &[Side], contest: Contest, block: u64) {
        let game = identity(sides, contest);
        let entrants = sides.iter().map(|side| side.entrant).collect();
        let new = Seating { first_game: game, first_block: block, games: 0, is_varied: false };
        let seating = self.seatings.entry(entrants).or_insert(new);
        seating.first_block = seating.first_block.min(block);
        seating.games += 1;
        seating.is_varied |= game != seating.first_game;
    }

    /// Two sides sit both ways in one block, but a melee takes several to sit in every order.
    pub fn blocks_with_new_seatings(&self) -> BTreeSet<u64> {
        self.seatings
            .iter()
            .filter(|(entrants, _)| entrants.len() > 2)
            .map(|(_, seating)| seating.first_block)
            .collect()
    }

    /// Each two entrants, the lower first, who met more than once in the same seats and never played another game.
    pub fn pairs(&self) -> BTreeSet<[usize; 2]> {
        let mut repeating = BTreeSet::new();
        let mut varied = BTreeSet::new();
        for (entrants, seating) in self.seatings.iter().filter(|(_, seating)| seating.games > 1) {
            let pairs = if seating.is_varied { &mut varied } else { &mut repeating };
            for (seat, &a) in entrants.iter().enumerate() {
                pairs.extend(entrants[..seat].iter().map(|&b| [a.min(b), a.max(b)]));
            }
        }
        &repeating - &varied
    }
}
