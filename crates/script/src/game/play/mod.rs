//! Implements the core's game traits for a scripted game, on top of the functions that `game::program` compiles.

mod batch;
mod determinize;
mod display;
mod encoding;
mod game;
mod given_board;
mod given_moves;
mod history;
mod keys;
mod objective;
pub mod playtest;
mod position;
pub mod rule_set;
mod state_stack;
mod tree;
mod variation;
