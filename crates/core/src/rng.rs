//! Portable random streams. Stored games depend on every bit of this file.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use rand::Rng as _;
use rand_pcg::Pcg64Mcg;

/// A seeded source of random numbers that is the same on every platform and in every release.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Rng(Pcg64Mcg);

/// Each use of randomness has its own stream, so that one side's choices never change another's random numbers. A game
/// may define further streams with the numbers 2, 4, or 16 and up.
#[derive(Clone, Copy, Debug)]
pub struct Stream(pub u64);

impl Stream {
    /// The game's chance events, such as dice and new pieces.
    pub const CHANCE: Self = Self(1);
    pub const SCRIPT: Self = Self(3);
    pub const SCHEDULE: Self = Self(5);
    pub const TUNING: Self = Self(6);
    pub const TRAINING: Self = Self(7);
    pub const OPENING: Self = Self(8);
    /// A search's playouts and determinizations.
    pub const SEARCH: Self = Self(9);
}

/// Hashes a value with fixed keys, so that the result is the same in every run.
pub(crate) fn hash_of(value: &impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}

/// Combines two numbers into one that looks unrelated to both (the SplitMix64 finaliser).
#[inline]
pub fn mix(a: u64, b: u64) -> u64 {
    let mut z = a.rotate_left(29) ^ b.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ (z >> 31)
}

impl Rng {
    /// Makes a generator from a seed. The same seed always gives the same numbers.
    pub fn seeded(seed: u64) -> Self {
        Self::new(seed, Stream::CHANCE, 0)
    }

    #[doc(hidden)]
    pub fn new(seed: u64, stream: Stream, index: usize) -> Self {
        let high = mix(mix(seed, stream.0), index as u64);
        Self(Pcg64Mcg::new(u128::from(high) << 64 | u128::from(mix(high, seed))))
    }

    /// A number from 0 up to, and not including, `bound`.
    #[inline]
    pub fn below(&mut self, bound: u64) -> u64 {
        ((u128::from(self.0.next_u64()) * u128::from(bound)) >> 64) as u64
    }

    /// A number from 0 up to, and not including, 1.
    #[inline]
    pub fn unit(&mut self) -> f64 {
        (self.0.next_u64() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// Draws one of chance's outcomes, each of which comes with its probability. There must be at least one.
    pub(crate) fn outcome<T>(&mut self, mut outcomes: Vec<(f64, T)>) -> T {
        let drawn = self.weighted(outcomes.iter().map(|&(probability, _)| probability));
        outcomes.swap_remove(drawn).1
    }

    /// Draws a random index, with probability proportional to its weight.
    pub fn weighted(&mut self, weights: impl Iterator<Item = f64> + Clone) -> usize {
        let mut rest = self.unit() * weights.clone().sum::<f64>();
        let mut last = 0;
        for (index, weight) in weights.enumerate() {
            rest -= weight;
            if rest < 0.0 {
                return index;
            }
            last = index;
        }
        last
    }
}
