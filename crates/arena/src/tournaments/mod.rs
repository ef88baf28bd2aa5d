//! Schedules tournaments, plays their games and computes the standings.

pub mod admission;
pub mod compare;
#[cfg(test)]
mod coverage;
pub mod figures;
pub mod file;
pub mod game_set;
pub mod ledger;
pub mod pairer;
mod repeats;
pub mod run;
pub mod schedule;
pub mod standings;
pub mod versions;
