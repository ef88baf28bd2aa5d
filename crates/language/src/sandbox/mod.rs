//! The interpreter, what scripts may call in it, and the limits that they run under.

pub mod allocator;
mod bounded;
pub mod engine;
pub mod faults;
mod floats;
pub mod foreign;
pub mod guards;
pub mod maths;
pub mod meter;
pub mod prints;
pub mod random;
pub mod values;
