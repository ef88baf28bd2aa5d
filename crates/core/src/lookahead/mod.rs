//! The two fast interfaces through which a search explores a game: a `Tree` of batches, and a `Line`.

pub mod batch;
pub mod forked_line;
pub mod line;
pub mod memo;
pub mod tree;
