//! A position as a user describes it.

use std::collections::BTreeMap;

use super::moves::Actor;
use super::position::Position;
use crate::text::Source;
use crate::{Result, Rng};

/// The option of a `GivenPosition` that names the moves that lead to it.
pub const MOVES_OPTION: &str = "moves";

#[derive(Default)]
pub struct GivenPosition<'a> {
    pub board: Option<Source>,
    /// The game's own options that were given, by name. A flag's value is empty.
    pub options: BTreeMap<String, String>,
    /// For whatever is left out. `None` leaves that for chance to deal.
    pub seed: Option<u64>,
    /// Games are to start from it, so it may say more of their luck than a seat can see.
    pub starts_games: bool,
    /// Hears what the user should know of how the board was read.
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
