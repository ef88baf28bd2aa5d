use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;

use super::console;
use crate::arena::{Results, Standings};
use crate::game::Registry;
use crate::stored::protect_input;
use crate::text::counted;
use crate::view::text::{csv, standings};
use crate::view::web;

/// Show the standings of one or more results folders
#[derive(Args)]
#[command(after_help = "Examples:
  plotwright report cup --csv games.csv
  plotwright report shards/* --html report.html")]
pub struct Report {
    /// Results folders; the shards of one run are merged
    #[arg(required = true, value_name = "DIR")]
    folders: Vec<PathBuf>,
    /// Write a report with charts and a few games
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Write a row for each game
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl Report {
    pub fn run(self, registry: &Registry) -> Result<()> {
        let results = Results::open(&self.folders, registry)?;
        for path in [&self.html, &self.csv].into_iter().flatten() {
            results.protect(path)?;
            protect_input(path)?;
        }
        let standings = results.standings()?;
        if let Some(path) = &self.html {
            write_page(&results, &standings, path)?;
        }
        if let Some(path) = &self.csv {
            csv::write(&results, path)?;
        }
        print(&results, &standings, None, self.json)
    }
}

fn subtitle(results: &Results, standings: &Standings) -> String {
    let schedule = &results.manifest.schedule;
    format!(
        "{} under {}: {}, seed {}",
        schedule.format.name(),
        results.config.rules,
        counted(standings.games(), "game"),
        schedule.seed
    )
}

pub fn print(results: &Results, standings: &Standings, folder: Option<&Path>, is_json: bool) -> Result<()> {
    if is_json {
        let schedule = &results.manifest.schedule;
        let mut extra = serde_json::Map::new();
        extra.insert("seed".to_owned(), schedule.seed.into());
        extra.insert("format".to_owned(), serde_json::json!(schedule.format));
        extra.insert("rules".to_owned(), results.config.rules.to_string().into());
        if let Some(folder) = folder {
            extra.insert("folder".to_owned(), folder.to_string_lossy().into());
        }
        console::print_json(&standings::Json { standings, extra })?;
    } else {
        console::print(format!("{}\n\n{}", subtitle(results, standings), standings::text(standings)))?;
    }
    for notice in &standings.notices {
        console::note(notice);
    }
    Ok(())
}

/// The page plays back the first game of each of the best few entrants.
pub fn write_page(results: &Results, standings: &Standings, path: &Path) -> Result<()> {
    let mut wanted: Vec<u64> = Vec::new();
    for game in standings.rows().iter().filter_map(|row| row.tally.first_game).chain(1..=web::PLAYBACKS as u64) {
        if wanted.len() < web::PLAYBACKS && !wanted.contains(&game) {
            wanted.push(game);
        }
    }
    let title = "Plotwright tournament".to_owned();
    let subtitle = subtitle(results, standings);
    web::Report { title, subtitle, config: &results.config, standings, games: &results.games(&wanted)? }.write(path)?;
    Ok(results.config.rules.check_no_fault()?)
}
