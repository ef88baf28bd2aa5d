use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use plotwright_core::text::grouped;
use plotwright_core::{Registry, limits};

use crate::cli::console;
use crate::cli::options::{Cluster, Loading, Playing, Ranked, count, finite};
use crate::workflows::options::Options;

/// Teach a script's MODEL by playing, and write its file
#[derive(Args)]
#[command(after_help = "Running it again goes on from the file. `watch` picks up each save.

Examples:
  plotwright train scholar_large --minutes 60
  plotwright train mine.rhai --rule height=10 --minutes 5
  plotwright train mine.rhai --rules guideline --against dt20")]
pub struct Train {
    /// A script with a MODEL, or a bundled name; only the model's file is changed
    strategy: PathBuf,
    /// Train for this much longer [default: 1]
    #[arg(long, value_name = "N", value_parser = minutes, conflicts_with = "games")]
    minutes: Option<f64>,
    /// Train on this many more games, or iterations of a solver; on one thread, a seed then repeats the model
    #[arg(long, value_name = "N", value_parser = count(limits::GAMES))]
    games: Option<u64>,
    /// Where the game has rivals, play this script and not itself; may be repeated
    #[arg(long, value_name = "STRATEGY")]
    against: Vec<PathBuf>,
    /// Games for the final measurement [default: as many as take a tenth of the training's time, and at least 10]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(0..=limits::GAMES))]
    test_games: Option<u64>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    ranked: Ranked,
    #[command(flatten)]
    playing: Playing,
    #[command(flatten)]
    cluster: Cluster,
    #[command(flatten)]
    loading: Loading,
}

pub(super) fn minutes(text: &str) -> Result<f64, String> {
    match finite(text) {
        Ok(minutes) if (0.001..=limits::TRAINING_MINUTES).contains(&minutes) => Ok(minutes),
        _ => Err(format!("it must be a number from 0.001 to {}, with no unit", grouped(limits::TRAINING_MINUTES))),
    }
}

impl Train {
    pub fn run(self, registry: &Registry) -> Result<()> {
        let mut train = self.against.into_iter().fold(crate::Train::new(self.strategy), crate::Train::against);
        train = self.minutes.into_iter().fold(train, crate::Train::minutes);
        train = self.games.into_iter().fold(train, crate::Train::games);
        train.test_games = self.test_games;
        let options = Options { rank: self.ranked.rank, ..self.playing.options(&self.loading, registry)? };
        train.options = self.cluster.added_to(options)?;
        let _saving = console::allow_time_to_stop();
        let trained = train.run()?;
        if self.json { console::print_json(&trained.json()) } else { console::print(trained) }
    }
}
