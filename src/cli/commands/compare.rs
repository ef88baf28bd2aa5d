use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, value_parser};
use plotwright_core::{Registry, limits};

use crate::cli::console;
use crate::cli::options::{Contesting, finite};

/// Play two strategies until a sequential test says which is better
#[derive(Args)]
#[command(after_help = "Examples:
  plotwright compare mine.rhai brawler
  plotwright compare new.rhai old.rhai --elo0 -5 --elo1 0     is it at least no worse?")]
pub struct Compare {
    /// The strategy in question
    a: PathBuf,
    /// The one to beat
    b: PathBuf,
    /// A's lead in Elo if it is no better; by score, in normalised Elo
    #[arg(long, value_name = "ELO", default_value = "0", value_parser = finite, allow_negative_numbers = true)]
    elo0: f64,
    /// A's lead in Elo if it is better; a smaller gap takes more games
    #[arg(long, value_name = "ELO", default_value = "10", value_parser = finite, allow_negative_numbers = true)]
    elo1: f64,
    /// Stop undecided after this many games
    #[arg(long, value_name = "N", default_value_t = 50_000)]
    #[arg(value_parser = value_parser!(u64).range(2..=limits::GAMES))]
    games: u64,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    contest: Contesting,
}

impl Compare {
    pub fn run(self, registry: &Registry) -> Result<()> {
        let mut compare = crate::Compare::new(self.a, self.b).elo(self.elo0, self.elo1).games(self.games);
        compare.options = self.contest.options(registry)?;
        let found = compare.run()?;
        if self.json { console::print_json(&found.json()) } else { console::print(found) }
    }
}
