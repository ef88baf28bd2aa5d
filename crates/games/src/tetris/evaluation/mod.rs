//! Looking ahead in batches, and the primitives that measure them.

pub mod batch;
mod blocks;
mod kernels;
mod onward;
mod patterns;
mod pictures;
pub mod primitives;
mod readers;
pub mod synonyms;
pub mod tree;
mod word;
