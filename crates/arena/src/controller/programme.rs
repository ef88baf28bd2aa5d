//! The games that a match controller is to play.

use std::sync::Arc;

use plotwright_core::Result;

use super::inbox::Inbox;
use super::renewal::Recast;
use crate::{Contestant, MatchConfig, MatchRunner, game_seed};

#[derive(Clone)]
pub struct Programme {
    pub config: MatchConfig,
    pub contestants: Vec<Arc<dyn Contestant>>,
    pub seed: u64,
    /// The number of games to play, or `None` for no limit.
    pub games: Option<u64>,
    /// The inbox whose `log` the contestants write to.
    pub inbox: Inbox,
    /// Reloads the contestants after an edit to the game's file. If `None`, such edits are ignored.
    pub recast: Option<Recast>,
}

impl Programme {
    /// Starts a game by its number, from 0.
    pub(super) fn runner(&self, game: u64) -> Result<MatchRunner> {
        let contestants: Vec<&dyn Contestant> = self.contestants.iter().map(|contestant| &**contestant).collect();
        MatchRunner::new(&self.config, game_seed(self.seed, game), &contestants)
    }
}
