//! A script's tokens, its syntax tree and its outline.

pub mod fingerprint;
pub mod internals;
pub mod lexemes;
pub mod names;
pub mod outline;
pub mod tokens;
pub mod tree;
