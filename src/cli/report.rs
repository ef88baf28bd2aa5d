use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;
use plotwright_arena::{Results, Standings};
use plotwright_core::Registry;
use plotwright_files::protect_input;
use plotwright_ui::text::{csv, standings};
use plotwright_ui::web;
use serde_json::{Map, Value};

use super::console;
use super::options::Ranked;

/// Show the standings of one or more results folders
#[derive(Args)]
#[command(after_help = "Examples:
  plotwright report cup --csv games.csv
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
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    ranked: Ranked,
}

impl Report {
    pub fn run(self, registry: &Registry) -> Result<()> {
        let results = Results::open(&self.folders, registry)?;
        for path in [&self.html, &self.csv].into_iter().flatten() {
            results.protect(path)?;
            protect_input(path)?;
        }
        let standings = results.standings_by(self.ranked.rank.unwrap_or(results.manifest.schedule.rank))?;
        if let Some(path) = &self.html {
            write_page(&results, &standings, path)?;
        }
        if let Some(path) = &self.csv {
            csv::write(&results, path)?;
        }
        print(&results, &standings, self.json.then(Map::new))
    }
}

/// As JSON if `extra` is given, which holds further fields.
pub fn print(results: &Results, standings: &Standings, extra: Option<Map<String, Value>>) -> Result<()> {
    match extra {
        Some(extra) => console::print_json(&standings::Json::of_results(results, standings, extra))?,
        None => console::print(standings::text(results, standings))?,
    }
    for notice in &standings.notices {
        console::note(notice);
    }
    Ok(())
}

pub fn write_page(results: &Results, standings: &Standings, path: &Path) -> Result<()> {
    web::Report::of_tournament(results, standings)?.write(path)?;
    Ok(results.config.rules.check_no_fault()?)
}
