//! A position as a user describes it.

use std::collections::BTreeMap;

use super::moves::Actor;
use super::position::Position;
use crate::text::Source;
use crate::{Result, Rng};

/// The name of the position option that lists the moves leading to the position.
pub const MOVES_OPTION: &str = "moves";

#[derive(Default)]
pub struct GivenPosition<'a> {
    pub board: Option<Source>,
    /// The game-specific options that the user gave, by name. A flag has an empty value.
    pub options: BTreeMap<String, String>,
    /// The seed for dealing whatever the description leaves out. With `None`, the position stays at a chance node.
    pub seed: Option<u64>,
    /// True if games will start from this position, so it may fix future chance events that no seat can see yet.
    pub starts_games: bool,
    /// Receives notices for the user about how the board was interpreted.
    pub on_notice: Option<&'a dyn Fn(&str)>,
}

impl GivenPosition<'_> {
    pub fn option(&self, name: &str) -> Option<&str> {
        self.options.get(name).map(String::as_str)
    }

    /// Lets chance act until a seat is to move, if there is a seed.
    pub fn deal(&self, position: &mut dyn Position, luck: &mut Rng) -> Result<()> {
        while self.seed.is_some() && position.actor() == Actor::Chance {
            position.sample(luck)?;
        }
        Ok(())
    }

    pub fn luck(&self) -> Rng {
        Rng::seeded(self.seed.unwrap_or(0))
    }

    pub fn tell(&self, notice: &str) {
        if let Some(on_notice) = self.on_notice {
            on_notice(notice);
        }
    }
}
