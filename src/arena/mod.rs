//! Games between strategies: matches, schedules, results folders, ratings and tuning.

pub mod compare;
#[cfg(test)]
mod coverage;
mod folder;
mod game_set;
mod journal;
pub mod ladder;
mod manifest;
mod player;
mod playthrough;
mod pool;
mod record;
mod results;
pub mod retrospect;
mod runner;
mod schedule;
mod seeds;
mod standings;
pub mod stats;
mod tournament;
pub mod tournament_file;
pub mod trial;
pub mod tune;

pub use folder::Folder;
pub use game_set::GameSet;
pub use manifest::{Entrant, Manifest};
pub use player::{Contestant, Player, fixed, following, unused_name, with_print_cap};
pub use playthrough::Playthrough;
pub use pool::{Halt, Order, Pool, Update};
pub use record::{Record, Side};
pub use results::Results;
pub use runner::{MatchConfig, MatchRunner};
pub use schedule::{Format, Schedule, Shard};
pub use seeds::{draw_seed, game_seed};
pub use standings::{Ledger, Standing, Standings};
pub use tournament::{Run, Tournament};
