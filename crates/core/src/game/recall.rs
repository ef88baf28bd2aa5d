//! What a seat knows at one of its turns: its information set. That is all its views so far, and its own moves.
//!
//! Solved models store these hashes, so they must stay the same in every release.

use crate::{Action, mix};

/// An odd number with no pattern in its bits: 2^64 divided by the golden ratio.
pub const HASH_FACTOR: u64 = 0x9e37_79b9_7f4a_7c15;

/// A hash of what a seat saw at its earlier turns, and of what it did. The default is for its first turn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Recall(u64);

/// What a seat recalls, together with what it sees now.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Knowledge {
    view: u64,
    all: u64,
}

impl Recall {
    /// Adds the present turn. `view_key` is that of `Position::view_key`, and `actions` are the legal ones.
    #[inline]
    pub fn seeing(self, seat: usize, view_key: u64, actions: &[Action]) -> Knowledge {
        let view = actions.iter().fold(mix(seat as u64, view_key), |hash, action| mix(hash, action.0.cast_unsigned()));
        Knowledge { view, all: mix(self.0, view) }
    }
}

impl Knowledge {
    /// What the seat recalls at its next turn, if it takes this action.
    #[inline]
    pub fn after(self, action: Action) -> Recall {
        Recall(mix(self.all, action.0.cast_unsigned()))
    }

    /// The situation of a script that has no `situation` of its own.
    #[inline]
    pub fn as_situation(self) -> [i64; 2] {
        [self.view, self.all].map(u64::cast_signed)
    }
}

/// Adds one number to a hash, which starts as 0. An array or a map adds its items, and then its length.
#[inline]
pub fn hash_step(hash: u64, number: u64) -> u64 {
    let product = (hash ^ number).wrapping_add(1).wrapping_mul(HASH_FACTOR);
    product ^ (product >> 32)
}

/// The hash under which a situation is looked up. Compiled code computes the same without building the array.
#[inline]
pub fn situation_key(numbers: &[i64]) -> u64 {
    hash_step(numbers.iter().fold(0, |hash, number| hash_step(hash, number.cast_unsigned())), numbers.len() as u64)
}
