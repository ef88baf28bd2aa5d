//! The interpreter, the functions that scripts may call, and the limits that they run under.

pub mod allocator;
pub mod arrays;
mod bounded;
pub mod engine;
pub mod faults;
mod floats;
mod integers;
pub mod maths;
pub mod meter;
pub mod other_languages;
pub mod prints;
pub mod random;
pub mod values;
