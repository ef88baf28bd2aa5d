//! What a match controller is to play.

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
    /// `None` goes on for ever.
    pub games: Option<u64>,
    /// The one whose log the contestants were given.
    pub inbox: Inbox,
    /// Without it, edits to the game's own file are not followed.
    pub recast: Option<Recast>,
}

impl Programme {
    /// `game` counts from 0.
    pub(super) fn runner(&self, game: u64) -> Result<MatchRunner> {
        let contestants: Vec<&dyn Contestant> = self.contestants.iter().map(|contestant| &**contestant).collect();
        MatchRunner::new(&self.config, game_seed(self.seed, game), &contestants)
    }
}
