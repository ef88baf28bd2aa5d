//! Training a script's model by playing.

pub mod exam;
pub mod learner;
pub mod lineage;
mod network;
pub mod output;
pub mod progress;
pub mod run;
mod tables;
#[cfg(test)]
mod tests;
