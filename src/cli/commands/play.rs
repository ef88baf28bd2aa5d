use std::path::PathBuf;
use std::sync::mpsc;

use anyhow::Result;
use clap::Args;
use plotwright_core::{Registry, limits};
use plotwright_files::protect_input;
use plotwright_ui::text::summary;
use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};

use crate::cli::console;
use crate::cli::game_options::GivenOptions;
use crate::cli::options::{Cluster, Loading, Playing, Start, Thinking, count};
use crate::workflows::options::Options;

/// Play games alone, and summarise them
#[derive(Args)]
#[command(after_help = "Examples:
  plotwright play dellacherie --rule height=10 --games 100
  plotwright play expectimax --search depth=2 --games 200 --html report.html
  plotwright play mine.rhai --reload
  plotwright play champion --board board.txt --queue TIO --max-moves 50 --trace moves.csv")]
pub struct Play {
    /// A script's path, a bundled name, or `run:COMMAND`
    strategy: PathBuf,
    /// How many games to play
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = count(limits::GAMES))]
    games: u64,
    /// Follow edits to the script, in the games under way, and to its game's file from the next
    #[arg(long)]
    reload: bool,
    /// Write a report with charts and a few games
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Write a CSV file with a row for each game
    #[arg(long, value_name = "FILE.csv")]
    csv: Option<PathBuf>,
    /// Write a CSV file with a row for each decision
    #[arg(long, value_name = "FILE.csv")]
    trace: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    thinking: Thinking,
    #[command(flatten)]
    playing: Playing,
    #[command(flatten)]
    cluster: Cluster,
    #[command(flatten)]
    start: Start,
    #[command(flatten)]
    loading: Loading,
}

/// The games are kept as text, since as JSON values a million of them would take a gigabyte.
#[derive(Serialize)]
struct PlayJson<'a> {
    #[serde(flatten)]
    summary: serde_json::Value,
    games: &'a [Box<RawValue>],
}

impl Play {
    pub fn run(self, registry: &Registry, own: GivenOptions) -> Result<()> {
        [&self.html, &self.csv].into_iter().flatten().try_for_each(|path| protect_input(path))?;
        let mut play =
            crate::Play::new(self.strategy).games(self.games).reload(self.reload).for_report(self.html.is_some());
        play.trace = self.trace;
        play.csv = self.csv;
        let options = self.playing.options(&self.loading, registry)?;
        let options = Options { board: self.start.board, position: own, think_ms: self.thinking.think, ..options };
        play.options = self.cluster.added_to(options)?;
        let (lister, listed) = mpsc::channel();
        if self.json {
            play = play.on_game(move |game| drop(lister.send(to_raw_value(&summary::game_json(&game.sides[0])))));
        }
        let played = play.run()?;
        if self.json {
            let games: Vec<Box<RawValue>> = listed.try_iter().collect::<Result<_, _>>()?;
            // If the game's rules were edited, the summary is of the games since then.
            let games = &games[games.len() - played.games() as usize..];
            console::print_json(&PlayJson { summary: played.json(), games })?;
        } else {
            console::print(&played)?;
        }
        Ok(self.html.map_or(Ok(()), |path| played.write_report(path))?)
    }
}
