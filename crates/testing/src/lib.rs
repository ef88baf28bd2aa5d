//! What the tests of the other crates share.
#![cfg(feature = "checkout")]

// Lets this crate include the games in `examples/`, which name the library.
extern crate plotwright_core as plotwright;

mod games;
#[path = "../../../src/bundled.rs"]
mod library;
mod properties;
mod scripted;

pub use games::{
    Agents, Bids, Deciding, Pile, at_random, bundled, finish, greedy, load_rules, nobody, outside, pig, read, rules,
    setup, step, weighted,
};
pub use properties::{levels, seeded};
pub use scripted::{DICE, NOUGHTS, REVERSI, WHIST, examples, game, try_to_load};
