//! A small network: a first layer over the inputs and their one-hot codes, further ReLU layers, and one output.

mod backward;
mod codes;
mod forward;
mod weights;

pub(crate) use forward::sum_by_halves;
pub use forward::{Activations, Inputs};
pub use weights::Network;
pub(crate) use weights::transfer;
