//! Improving a strategy by playing.

mod checkpoint;
mod cma;
mod space;
mod tuning;

pub use checkpoint::Checkpoint;
pub use space::{Space, quoted};
pub use tuning::{Gain, PARTS_OF_A_LEAD, Tuning};
