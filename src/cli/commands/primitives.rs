use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use clap::Args;
use plotwright_core::{GameInfo, Registry};
use plotwright_files::find_game;
use plotwright_ui::text::primitives;

use crate::cli::console;

/// List what a game's scripts can read
#[derive(Args)]
#[command(after_help = "Example:\n  plotwright primitives tetris")]
pub struct Primitives {
    /// A game's name, as `plotwright list` gives it, or its .game.rhai file
    game: String,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl Primitives {
    pub fn run(self, registry: &Registry) -> Result<()> {
        let game = &self.info(registry)?;
        if self.json { console::print_json(&primitives::json(game)) } else { console::print(primitives::text(game)) }
    }

    fn info(&self, registry: &Registry) -> plotwright_core::Result<Arc<GameInfo>> {
        let in_rust = registry.game(&self.game).map(|game| game.blank.info().clone());
        if in_rust.is_ok() {
            return in_rust;
        }
        match find_game(registry, Path::new(&self.game))? {
            Some(text) => Ok(registry.rules_of_script(text)?.info().clone()),
            None => in_rust,
        }
    }
}
