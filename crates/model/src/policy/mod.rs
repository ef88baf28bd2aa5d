//! A network with a policy and a value, for the seat that is to move.
//!
//! Most of its inputs are 0, and so are most of its units after ReLU. So a layer is computed as a sum of the few rows
//! of weights that are selected, one position at a time, and a search never has to wait for a batch to fill.

mod backward;
mod forward;
mod shape;
#[cfg(test)]
mod tests;
mod weights;

pub use backward::Example;
pub use forward::{Feature, Pass};
pub use shape::{Code, PolicyInput, PolicyShape};
pub use weights::{PolicyNetwork, Scales};
