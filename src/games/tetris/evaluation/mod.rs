//! Looking ahead in batches, and the primitives that measure them.

pub mod batch;
mod kernels;
mod patterns;
pub mod primitives;
mod readers;
pub mod synonyms;
pub mod tree;
