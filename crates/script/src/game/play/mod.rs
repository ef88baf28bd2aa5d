//! Implements the core's game traits for a scripted game, on top of the functions that `game::program` compiles.

mod batch;
mod encoding;
mod game;
mod given_moves;
mod guesser;
mod objective;
mod path;
mod position;
mod route;
pub mod rule_set;
mod trail;
mod tree;
pub mod trial;
