use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use plotwright_core::{Registry, limits};

use crate::cli::console;
use crate::cli::options::{Contesting, count};

/// Find better weights by playing, and write them as a script
#[derive(Args)]
#[command(after_help = "Running the same command again resumes it, and more --generations extends it.

Examples:
  plotwright tune mine.rhai --rule height=6 --generations 40
  plotwright tune mine.rhai --against brawler --against tactician --out better.rhai")]
pub struct Tune {
    /// A script's path, or a bundled name; it is never changed
    strategy: PathBuf,
    /// How many generations to play in all
    #[arg(long, value_name = "N", default_value_t = 40, value_parser = count(1_000_000))]
    generations: u64,
    /// Play against this rival, and not alone; may be repeated
    #[arg(long, value_name = "STRATEGY")]
    against: Vec<PathBuf>,
    /// The script to write [default: NAME_tuned.rhai, beside the original]
    #[arg(long, value_name = "FILE.rhai")]
    out: Option<PathBuf>,
    /// Candidates in a generation [default: four for each weight, from 16 to 64]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(4..=1_000))]
    population: Option<u64>,
    /// Games for each candidate [default: as many as take a few seconds a generation]
    #[arg(long, value_name = "N", value_parser = count(limits::TUNING_GAMES))]
    games: Option<u64>,
    /// A game is worth its points, plus this times the lead in score as a share of both scores [default: 0.125]
    #[arg(long, value_name = "POINTS", requires = "against", value_parser = margin)]
    margin: Option<f64>,
    /// Leave a rival at full strength, even if it always wins
    #[arg(long)]
    no_handicap: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    contest: Contesting,
}

fn margin(text: &str) -> Result<f64, &'static str> {
    match text.parse() {
        Ok(points) if (0.0..=1000.0).contains(&points) => Ok(points),
        _ => Err("it must be a number from 0 to 1000"),
    }
}

impl Tune {
    pub fn run(self, registry: &Registry) -> Result<()> {
        let mut tune = crate::Tune::new(self.strategy).generations(self.generations).handicap(!self.no_handicap);
        tune = self.against.into_iter().fold(tune, crate::Tune::against);
        (tune.out, tune.population, tune.games, tune.margin) = (self.out, self.population, self.games, self.margin);
        tune.options = self.contest.options(registry)?;
        let tuned = tune.run()?;
        if self.json { console::print_json(&tuned.json()) } else { console::print(tuned) }
    }
}
