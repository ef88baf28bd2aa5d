//! The rules and the contestants that many games have in common.

use std::sync::Arc;

use plotwright_core::{Error, Result};
use serde::{Deserialize, Serialize};

use crate::{Contestant, MatchConfig, Side, play_game};

#[derive(Clone)]
pub struct Lineup {
    pub config: MatchConfig,
    pub contestants: Vec<Arc<dyn Contestant>>,
}

/// One game of a lineup. Its result is the same wherever it is played.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SeatedGame {
    pub seed: u64,
    /// Indexes into the lineup's contestants, in seat order.
    pub entrants: Vec<usize>,
}

impl Lineup {
    /// Plays a game on this thread. A player that fails forfeits, which is part of the result.
    pub fn play(&self, SeatedGame { seed, entrants }: &SeatedGame) -> Result<Vec<Side>> {
        let seated: Option<Vec<&dyn Contestant>> =
            entrants.iter().map(|&entrant| Some(&**self.contestants.get(entrant)?)).collect();
        let has_room = (1..=self.config.most_sides().unwrap_or(usize::MAX)).contains(&entrants.len());
        match seated {
            Some(seated) if has_room => play_game(&self.config, *seed, &seated),
            _ => Err(Error::input("the game is for another lineup")),
        }
    }

    /// Ends the processes of outside bots that are waiting for their next game.
    pub fn stop_idle_processes(&self) {
        self.contestants.iter().filter_map(|contestant| contestant.program()).for_each(|it| it.stop_idle_processes());
    }
}
