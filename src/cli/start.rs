//! The position that every game of `play` or `watch` starts from.

use std::path::PathBuf;
use std::sync::Arc;

use clap::Args;
use plotwright_core::{GivenPosition, Position, Result, Rules};

use super::console;
use super::game_options::{GameOptions, GivenOptions, board_source};

#[derive(Args, Clone)]
pub struct Start {
    /// Start every game from this board: a file, top row first, or a board in the game's notation
    #[arg(long, value_name = "FILE|TEXT", help_heading = "Games")]
    board: Option<PathBuf>,
}

impl Start {
    pub const GAME_OPTIONS: GameOptions = GameOptions(|game| &game.position_options);

    /// `None` if the user has asked for none.
    pub fn position(&self, rules: &Rules, own: GivenOptions) -> Result<Option<Arc<dyn Position>>> {
        own.check(rules.info())?;
        if self.board.is_none() && own.values.is_empty() {
            return Ok(None);
        }
        let given = GivenPosition {
            board: self.board.as_deref().map(|board| board_source(board, rules)).transpose()?,
            options: own.values,
            seed: None,
            starts_games: true,
            on_notice: Some(&console::note),
        };
        Ok(Some(rules.set_up(given)?.into()))
    }
}
