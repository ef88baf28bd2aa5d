//! Game-tree search. Each method has a folder here, and `Settings::method` picks one. Beam search and expectimax work
//! on a game's `Tree`, and alpha-beta and Monte Carlo tree search on its `Line`.

mod alphabeta;
mod beam;
mod budget;
mod calibration;
mod cutoff;
mod exchange;
mod expectimax;
mod found;
mod greedy;
mod mcts;
mod method;
mod scale;
mod scorer;
mod searcher;
mod settings;
mod unknown;
mod walker;
mod workers;

pub use calibration::calibrate_win_value;
use found::Task;
pub use found::{Query, RankedMove, SearchResult};
pub use greedy::Greedy;
pub use mcts::{KeptTree, Study};
pub use method::Method;
pub use scale::{Scale, UNBOUNDED_WIN};
pub use scorer::{Advice, Scorer, Scores, Steering};
pub use searcher::Searcher;
pub use settings::{DEFAULT_LOSS, SettingValue, Settings};
pub use walker::Walker;
pub use workers::{Worker, run_jobs};

/// Uses a position's key as its own hash, since keys are hashes already.
#[derive(Default)]
struct IdentityHasher(u64);

impl std::hash::Hasher for IdentityHasher {
    fn finish(&self) -> u64 {
        self.0
    }

    fn write(&mut self, bytes: &[u8]) {
        self.0 = bytes.iter().fold(self.0, |key, &byte| key << 8 | u64::from(byte));
    }

    fn write_u64(&mut self, key: u64) {
        self.0 = key;
    }
}
