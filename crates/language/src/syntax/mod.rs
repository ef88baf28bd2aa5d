//! A script as tokens and as a tree.

pub mod fingerprint;
pub mod internals;
pub mod lexemes;
pub mod names;
pub mod outline;
pub mod tokens;
pub mod tree;
