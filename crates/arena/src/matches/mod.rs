//! Plays or replays one game, and runs many games in parallel.

pub mod choosers;
pub mod hall;
pub mod lineup;
pub mod openings;
pub mod played_moves;
pub mod pool;
pub mod record;
pub mod rerun;
pub mod runner;
pub mod saved_game;
pub mod seat;
mod seating;
pub mod seeds;
pub mod smoke_test;
mod stepping;
mod work_sharing;
