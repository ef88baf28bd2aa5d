use anyhow::Result;
use clap::Args;

use super::console;
use crate::game::Registry;
use crate::view::text::primitives;

/// List what a game's scripts can read
#[derive(Args)]
#[command(after_help = "Example:\n  plotwright primitives tetris")]
pub struct Primitives {
    /// A game's name, as `plotwright list` gives it
    game: String,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl Primitives {
    pub fn run(self, registry: &Registry) -> Result<()> {
        let game = registry.game(&self.game)?.info();
        if self.json { console::print_json(&primitives::json(game)) } else { console::print(primitives::text(game)) }
    }
}
