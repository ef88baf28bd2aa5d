//! Games that are scripts, as the game model has them. `script::rules` compiles their functions.

mod batch;
mod encoding;
mod game;
mod given_moves;
mod guesser;
mod names;
mod objective;
mod path;
mod position;
mod route;
pub mod rule_set;
mod trail;
mod tree;
pub mod trial;
