//! Looking ahead. Each method is a folder here, works on any game's `Tree`, and is picked by `Settings::method`.

mod beam;
mod budget;
mod expectimax;
mod found;
mod halt;
mod scorer;
mod searcher;
mod settings;
#[cfg(test)]
mod tests;
mod unknown;
mod workers;

pub use found::{Found, Query, RankedMove};
pub use scorer::{Scorer, Scores};
pub use searcher::Searcher;
pub use settings::{Method, SettingValue, Settings};
pub use workers::Worker;
