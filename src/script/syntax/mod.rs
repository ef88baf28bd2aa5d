//! A script as tokens and as a tree.

pub mod fingerprint;
pub mod internals;
pub mod names;
pub mod tokens;
pub mod tree;
