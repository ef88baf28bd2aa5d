use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use plotwright_core::Registry;

use crate::cli::console;
use crate::cli::game_options::GivenOptions;
use crate::cli::options::{Loading, count};
use crate::workflows::options::Options;

/// Rank the moves of one position, and show why
#[derive(Args)]
#[command(after_help = "Examples:
  plotwright explain dellacherie --board board.txt --queue T
  plotwright explain champion --board 'v115@RhF8DeF8NeAgH' --queue TIOSZ --hold L
  plotwright explain connoisseur --moves \"4 4 5\"
  plotwright explain brawler --board board.txt --bank 4 --rival-bank 9
  plotwright explain mine.rhai --from cup --game 17 --move 40 --add-to mine.suite.ron")]
pub struct Explain {
    /// A script's path, or a bundled name
    strategy: PathBuf,
    /// A board file, top row first, or a board in the game's notation [default: a game's start]
    #[arg(long, value_name = "FILE|TEXT", conflicts_with = "from")]
    board: Option<PathBuf>,
    /// Take the position from a game in this results folder
    #[arg(long, value_name = "DIR", requires = "game", conflicts_with_all = ["rules", "rule"])]
    from: Option<PathBuf>,
    /// The stored game's number
    #[arg(long, value_name = "N", requires = "from")]
    game: Option<u64>,
    /// The move to explain, from 1 [default: 1]
    #[arg(long = "move", value_name = "N", requires = "from", value_parser = count(u64::MAX))]
    move_number: Option<u64>,
    /// Whose move, from 0 [default: the side with the strategy's name, or else 0]
    #[arg(long, value_name = "N", requires = "from")]
    seat: Option<usize>,
    /// The plot that the script is in as the decision begins; its `plot` hook may change that
    #[arg(long, value_name = "NAME", conflicts_with = "from")]
    previous_plot: Option<String>,
    /// Write the whole position to a file, which --board and a suite take
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Add the position to a suite, with the move that was played as one to avoid
    #[arg(long, value_name = "SUITE.ron")]
    add_to: Option<PathBuf>,
    /// How many moves to show [default: 5; all with --json]
    #[arg(long, value_name = "N")]
    top: Option<usize>,
    /// Deals whatever is not given, and the script's random numbers [default: 0, or the stored game's]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    loading: Loading,
}

impl Explain {
    pub fn run(self, registry: &Registry, own: GivenOptions) -> Result<()> {
        let mut explain = crate::Explain::new(self.strategy);
        if let Some(folder) = self.from {
            explain = explain.stored(folder, self.game.unwrap_or(1), self.move_number.unwrap_or(1));
        }
        explain.seat = self.seat;
        explain.top = self.top;
        explain.previous_plot = self.previous_plot;
        explain.save = self.save;
        explain.add_to = self.add_to;
        explain.options =
            Options { seed: self.seed, board: self.board, position: own, ..self.loading.options(registry)? };
        let ranked = explain.run()?;
        if self.json { console::print_json(&ranked.json()) } else { console::print(ranked) }
    }
}
