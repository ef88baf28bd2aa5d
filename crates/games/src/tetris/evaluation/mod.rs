//! The search tree of Tetris, its batches of moves, and the primitives (board features) that scripts evaluate.

pub mod batch;
mod blocks;
mod kernels;
mod locking;
pub mod parent;
mod patterns;
mod pictures;
pub mod primitives;
mod readers;
pub mod tree;
mod word;
