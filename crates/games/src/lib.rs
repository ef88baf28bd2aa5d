//! The games that are written in Rust: Tetris and 2048. They do no I/O.

pub mod g2048;
pub mod tetris;
mod vectors;
