//! Rehearsals: short games that teach how to make a tile that ordinary games never reach.
//!
//! Tables that have never seen a 32768 learn to survive beside it, with their large tiles in an order that cannot
//! merge, and so never see one. But the moves that led to a 16384 lead to a 32768 on a board whose tiles are doubled.
//! So whenever a game makes a large tile, a few such boards are played, from shortly before that merge.

use std::ops::Range;

use plotwright_core::Rng;
use plotwright_model::TableShape;

pub const REHEARSALS_PER_TILE: usize = 8;
/// A rehearsal starts up to 2 to this power moves before the merge. Each power is as likely as the next, so that some
/// rehearsals are sure to succeed and others carry the lesson further back.
const MOST_BITS_BACK: u64 = 10;
/// The smallest doubled rank is at most this. The tiles below it stay, so the board looks like one from a real game.
const HIGHEST_FIRST_DOUBLED: u64 = 8;

/// The ranks whose making starts rehearsals: from half of the tile that begins the second stage, to half of the last
/// tile that training plays for. A model without stages has none.
pub fn rehearsed_ranks(shape: &TableShape, downgrade: Option<u8>) -> Range<u8> {
    let last = downgrade.unwrap_or(u8::MAX).min(shape.ranks as u8 - 1);
    shape.stages.first().map_or(0..0, |start| (start.max(&4).ilog2() - 1) as u8..last)
}

/// Where a rehearsal starts, in a game that has just made a large tile.
pub struct RehearsalStart {
    pub moves: u64,
    pub first_doubled: u8,
}

impl RehearsalStart {
    pub fn draw(moves_made: u64, rng: &mut Rng) -> Self {
        let least_back = 1 << rng.below(MOST_BITS_BACK);
        let moves = moves_made.saturating_sub(least_back + rng.below(least_back));
        Self { moves, first_doubled: 1 + rng.below(HIGHEST_FIRST_DOUBLED) as u8 }
    }
}
