use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use plotwright_core::Registry;
use serde_json::{Map, Value};

use crate::Results;
use crate::cli::console;
use crate::cli::options::Ranked;

/// Show the standings of one or more results folders
#[derive(Args)]
#[command(after_help = "Examples:
  plotwright report cup --csv games.csv --moves moves.csv
  plotwright report shards/* --html report.html")]
pub struct Report {
    /// Results folders; the shards of one run are merged
    #[arg(required = true, value_name = "DIR")]
    folders: Vec<PathBuf>,
    /// Write the report, a page that needs no network
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Write a row for each game
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write a row for each move of every seat and of chance
    #[arg(long, value_name = "FILE.csv")]
    moves: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    ranked: Ranked,
}

impl Report {
    pub fn run(self, registry: &Registry) -> Result<()> {
        let results = Results::open_all(&crate::Registry(registry.clone()), &self.folders, self.ranked.rank)?;
        [&self.html, &self.csv, &self.moves].into_iter().flatten().try_for_each(|path| results.protect(path))?;
        self.html.map_or(Ok(()), |path| results.write_report(path))?;
        self.csv.map_or(Ok(()), |path| results.write_csv(path))?;
        self.moves.map_or(Ok(()), |path| results.write_moves(path))?;
        print(&results, self.json.then(Map::new))
    }
}

/// Prints the standings: as JSON with the further fields `more` if those are given, and otherwise as a table.
pub fn print(results: &Results, more: Option<Map<String, Value>>) -> Result<()> {
    match more {
        Some(more) => console::print_json(&results.json_with(more))?,
        None => console::print(results)?,
    }
    results.standings().notices().iter().for_each(|notice| console::note(notice));
    Ok(())
}
