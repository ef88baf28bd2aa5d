//! Tetris and 2048 against known answers, and the suite that every game goes through.

mod conformance;
mod g2048;
mod rule_files;
mod tetris;
