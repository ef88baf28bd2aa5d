//! The two fast interfaces that searches use: `Tree` expands a batch at a time, and `Line` makes and unmakes moves.

pub mod batch;
pub mod forked_line;
pub mod line;
pub mod memo;
pub mod tree;
