//! The script host: loading, checks, the sandbox, compiling, and reloading.

mod answers;
mod bindings;
mod bounded;
mod columns;
mod compile;
mod constants;
mod declarations;
mod engine;
mod event;
mod explain;
mod faults;
mod files;
mod follow;
mod hook;
mod internals;
mod line;
mod link;
mod lint;
mod live;
mod maths;
mod meter;
mod mind;
mod program;
mod receivers;
mod scorer;
mod shares;
mod strategy;
mod syntax;
#[cfg(test)]
mod tests;
mod tokens;
mod units;
mod weights;

pub use bindings::TURN_FIELDS;
pub use engine::{silence_caught_panics, take_prints, without_prints};
pub use event::{Event, Log};
pub use explain::{Candidate, Explanation};
pub use files::{ScriptSource, scripts_in};
pub use follow::{FileWatcher, Follower};
pub use internals::is_plain_name;
pub use live::{LiveStrategy, Version};
pub use meter::MeteredAllocator;
pub use mind::ScriptAgent;
pub use program::LoadOptions;
pub use shares::Share;
pub use strategy::{Overrides, Strategy, StrategySpec};
