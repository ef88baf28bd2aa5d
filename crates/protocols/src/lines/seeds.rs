//! The seed that a bot is given.
//!
//! A game's own seed would tell a bot every card and die, and its rivals' random choices. So it gets a keyed hash of
//! that seed instead, from which the game's cannot be worked out.

use plotwright_arena::game_seed;
use siphasher::sip::SipHasher;

/// How many games of a run are searched for the one that a bot's seed came from.
const GAMES_SEARCHED: u64 = 1 << 20;
/// Games arrive in nearly their order, so a search starts this many before the last one found.
const GAMES_OUT_OF_ORDER: u64 = 64;

/// It has 32 bits, which every language's generator accepts.
pub fn seed_for_bot(game_seed: u64, seat: usize) -> u32 {
    SipHasher::new_with_keys(game_seed, 0).hash(&(seat as u64).to_le_bytes()) as u32
}

/// Finds the seeds of games again, for a bot whose user has told it the seed of the whole run.
pub struct KnownRun {
    seed: u64,
    last_found: u64,
}

impl KnownRun {
    pub fn new(seed: u64) -> Self {
        Self { seed, last_found: 0 }
    }

    pub fn game_seed_behind(&mut self, given: u32, seat: usize) -> Option<u64> {
        let first = self.last_found.saturating_sub(GAMES_OUT_OF_ORDER);
        let mut numbers = (first..first + GAMES_SEARCHED).chain(0..first);
        self.last_found = numbers.find(|&number| seed_for_bot(game_seed(self.seed, number), seat) == given)?;
        Some(game_seed(self.seed, self.last_found))
    }
}
