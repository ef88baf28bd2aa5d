//! Detects pairings that repeat the same game, as happens when neither the game nor the players use chance.

use std::collections::{BTreeMap, BTreeSet};

use plotwright_core::{Contest, mix};

use crate::Side;

#[derive(Default)]
pub struct Repeats {
    /// Keyed by the entrants in seat order.
    seatings: BTreeMap<Vec<usize>, Seating>,
}

struct Seating {
    first_game: u64,
    first_block: u64,
    games: u64,
    is_varied: bool,
}

/// Hashes a game, to detect repeats. Tapes are left out in a race, since most of its records do not hold them.
pub fn game_hash(sides: &[Side], contest: Contest) -> u64 {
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
        let game = game_hash(sides, contest);
        let entrants = sides.iter().map(|side| side.entrant).collect();
        let new = Seating { first_game: game, first_block: block, games: 0, is_varied: false };
        let seating = self.seatings.entry(entrants).or_insert(new);
        seating.first_block = seating.first_block.min(block);
        seating.games += 1;
        seating.is_varied |= game != seating.first_game;
    }

    /// The blocks in which a melee first used each seat order. Two sides need only one block to play both orders.
    pub fn blocks_with_new_seatings(&self) -> BTreeSet<u64> {
        let melees = self.seatings.iter().filter(|(entrants, _)| entrants.len() > 2);
        melees.map(|(_, seating)| seating.first_block).collect()
    }

    /// The pairs of entrants, lower index first, that met repeatedly in the same seats and always played the same game.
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
