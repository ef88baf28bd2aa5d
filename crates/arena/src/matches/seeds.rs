//! Makes seeds. They stay below 2^53, so that JSON and spreadsheets keep every digit.

use plotwright_core::mix;

/// Derives a run's `number`th game seed. It depends on nothing else, so adding an entrant or a shard changes no game.
pub fn game_seed(run_seed: u64, number: u64) -> u64 {
    mix(mix(run_seed, 0), number) >> 11
}

/// A random seed for a run that was given none, short enough to type again.
pub fn draw_seed() -> u64 {
    rand::random_range(0..1_000_000_000)
}

/// A number that nobody can guess, to mix into a run's seed.
pub fn draw_salt() -> u64 {
    rand::random::<u64>() >> 11
}
