//! A small network: a first layer over numbers and their codes, ReLU layers, and one output.

mod backward;
mod codes;
mod forward;
mod weights;

pub use forward::{Activations, Inputs};
pub use weights::Network;
