//! Games that are scripts, as the game model has them. `script::rules` compiles their functions.

mod batch;
mod game;
mod given_moves;
mod guesser;
mod names;
mod objective;
mod path;
mod position;
mod route;
mod rule_set;
#[cfg(test)]
pub mod tests;
mod trail;
mod tree;
mod trial;

pub use rule_set::{ScriptedRules, scripted_games};
pub use trial::Trial;
