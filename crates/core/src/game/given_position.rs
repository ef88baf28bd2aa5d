//! A position as a user describes it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::moves::Actor;
use super::position::Position;
use crate::text::{Source, grouped};
use crate::{Error, Result, Rng};

/// The name of the position option that lists the moves leading to the position.
pub const MOVES_OPTION: &str = "moves";
/// An option that starts with this describes the first rival, as `rival-bank` does.
pub const RIVAL_PREFIX: &str = "rival-";
/// The option that holds the text of the first rival's board.
pub const RIVAL_BOARD_OPTION: &str = "rival-board";

/// A position as plain text, from which it can be set up again.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct WrittenPosition {
    pub board: Option<String>,
    /// The values of the game's options for a position, by name. A flag has an empty value.
    pub options: BTreeMap<String, String>,
    /// The board and the options of each rival, in a game where every seat has a board of its own.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rivals: Vec<WrittenPosition>,
    /// The plot that the script was in as the decision began, before its `plot` hook ran.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub previous_plot: Option<String>,
}

#[derive(Clone, Default)]
pub struct GivenPosition<'a> {
    pub board: Option<Source>,
    /// The game-specific options that the user gave, by name. A flag has an empty value.
    pub options: BTreeMap<String, String>,
    /// Only their boards and options count.
    pub rivals: Vec<GivenPosition<'a>>,
    pub previous_plot: Option<String>,
    /// The seed for dealing whatever the description leaves out. With `None`, the position stays at a chance node.
    pub seed: Option<u64>,
    /// True if games will start from this position, so it may fix future chance events that no seat can see yet.
    pub starts_games: bool,
    /// Receives notices for the user about how the board was interpreted.
    pub on_notice: Option<&'a dyn Fn(&str)>,
}

impl From<WrittenPosition> for GivenPosition<'_> {
    fn from(WrittenPosition { board, options, rivals, previous_plot }: WrittenPosition) -> Self {
        let board = board.filter(|text| !text.trim().is_empty()).map(|text| Source::new("board", &text));
        Self { board, options, rivals: rivals.into_iter().map(Self::from).collect(), previous_plot, ..Self::default() }
    }
}

impl GivenPosition<'_> {
    pub fn option(&self, name: &str) -> Option<&str> {
        self.options.get(name).map(String::as_str)
    }

    /// Reads an option that is a whole number. It is 0 if it was not given.
    pub fn count(&self, name: &str, most: u64) -> Result<u64> {
        let text = self.option(name).unwrap_or("0");
        text.trim().parse().ok().filter(|&count| count <= most).ok_or_else(|| {
            Error::input(format!("`--{name}` takes a whole number from 0 to {}, not `{text}`", grouped(most)))
        })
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
