//! Trains a script's model, either n-tuple tables or a neural network, by reinforcement learning.

pub mod evaluation;
pub mod learner;
mod network;
pub mod output;
pub mod progress;
pub mod resume;
pub mod run;
mod tables;
#[cfg(test)]
mod tests;
