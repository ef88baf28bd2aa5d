use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use clap::Args;
use plotwright_arena::{MatchConfig, MatchRunner, Record, Results};
use plotwright_core::{Error, Registry};
use plotwright_ui::terminal;

use crate::cli::console;
use crate::cli::game_options::GivenOptions;
use crate::workflows::options::check_game_options;

/// Step through a stored game
#[derive(Args)]
#[command(after_help = "Keys: space pauses, left and right step, up and down leap, home and end jump, q quits.

Examples:
  plotwright replay cup 17
  plotwright replay cup 17 --json
  plotwright replay cup 17 --fumen")]
pub struct Replay {
    /// A results folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The game's number, from 1
    game: u64,
    /// Start paused after this many moves, or ticks in a battle, or frames under timed rules
    #[arg(long, value_name = "N")]
    at: Option<u64>,
    /// Print the result, and every move of every seat and of chance, as one JSON object
    #[arg(long, conflicts_with = "at")]
    json: bool,
}

impl Replay {
    pub fn run(self, registry: &Registry, exports: GivenOptions) -> Result<()> {
        let results = Results::open(&[self.folder], registry)?;
        let record = results.game(self.game)?;
        let config = results.config;
        check_game_options(&exports, &config.rules.info().exports, config.rules.info())?;
        if self.json {
            if let Some(notation) = exports.keys().next() {
                bail!(Error::usage(format!("give `--json` or `--{notation}`, but not both")));
            }
            return console::print_json(&crate::Replay { config, record }.json()?);
        }
        if let Some(notation) = exports.keys().next() {
            return console::print(export(&config, &record, notation)?);
        }
        let mut show = terminal::Replay::new(config, record)?;
        if !terminal::is_available() {
            show.seek(self.at.unwrap_or(u64::MAX))?;
            return console::print(show.plain_text());
        }
        if let Some(position) = self.at {
            show.pause_at(position);
        }
        console::listen_for_interrupt()?;
        Ok(terminal::run(show)?)
    }
}

/// The game in the given notation, as one line of text for each side.
fn export(config: &MatchConfig, record: &Record, notation: &str) -> Result<String> {
    let exporter =
        || config.rules.set.notation().exporter(notation).with_context(|| format!("cannot write `{notation}`"));
    let mut exporters = record.sides.iter().map(|_| exporter()).collect::<Result<Vec<_>>>()?;
    let mut runner = MatchRunner::replay(config, record.seed, &record.sides)?;
    loop {
        for (seat, exporter) in exporters.iter_mut().enumerate() {
            let view = runner.view(seat)?;
            exporter.add(&*view.position, view.seat);
        }
        if runner.is_over() {
            return Ok(exporters.into_iter().map(|exporter| exporter.finish() + "\n").collect());
        }
        runner.advance()?;
    }
}
