//! How `play` and `watch` set up their games: at the start, and again when the game's own file is edited.

use std::path::PathBuf;
use std::sync::Arc;

use plotwright_arena::controller::{Cast, Recast};
use plotwright_arena::{MatchConfig, Roster, RosterOptions};
use plotwright_core::{Result, Rules};
use plotwright_script::Log;

use super::game_options::GivenOptions;
use super::start::Start;

pub struct Casting {
    pub entrants: Vec<PathBuf>,
    pub options: RosterOptions,
    pub start: Start,
    pub own: GivenOptions,
    pub max_moves: Option<u64>,
    pub opening: Option<u32>,
}

impl Casting {
    pub fn config(&self, rules: &Rules) -> Result<MatchConfig> {
        let start = self.start.position(rules, self.own.clone())?;
        MatchConfig { start, ..MatchConfig::new(rules.clone(), self.max_moves) }.with_opening(self.opening.unwrap_or(0))
    }

    pub fn recast(self, log: Log) -> Recast {
        Arc::new(move |rules: &Rules| {
            let roster = Roster::of(&self.entrants, &self.options.under(rules))?;
            Ok(Cast { config: self.config(rules)?, contestants: roster.live_contestants(&log)? })
        })
    }
}
