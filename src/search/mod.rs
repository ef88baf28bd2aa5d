//! Looking ahead. Each method is a file here, works on any game's `Tree`, and is picked by `Settings::method`.

mod beam;
mod expectimax;
mod found;
mod scorer;
mod searcher;
mod settings;
mod table;
#[cfg(test)]
mod tests;

pub use found::{Query, RankedMove};
pub use scorer::{Reads, Scorer, Scores};
pub use searcher::Searcher;
pub use settings::{Method, SettingValue, Settings};
