use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use plotwright_arena::EntrantSpec;
use plotwright_core::{Registry, limits};

use crate::cli::console;
use crate::cli::options::{Loading, count};
use crate::workflows::options::Options;

/// List an entrant's worst moments in a tournament, and say how it loses
#[derive(Args)]
#[command(after_help = "--set, --search, --budget and --plot apply to the judge.

Examples:
  plotwright review cup --entrant mine
  plotwright review cup --entrant mine --judge warlord
  plotwright review cup --entrant mine --judge mine.rhai --search depth=4 --game 17")]
pub struct Review {
    /// A results folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// A name from the standings, or its script [default: the only one that is not bundled]
    #[arg(long, value_name = "NAME")]
    entrant: Option<PathBuf>,
    /// List the moves at which this script would have done much better
    #[arg(long, value_name = "STRATEGY")]
    judge: Option<PathBuf>,
    /// Review only this game
    #[arg(long, value_name = "N")]
    game: Option<u64>,
    /// How many moments to list [default: 5]
    #[arg(long, value_name = "N", value_parser = count(limits::MISTAKES_LISTED))]
    top: Option<u64>,
    /// Games reviewed at once [default: all cores]
    #[arg(long, value_name = "N", value_parser = count(limits::THREADS as u64))]
    threads: Option<u64>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    loading: Loading,
}

impl Review {
    pub fn run(self, registry: &Registry) -> Result<()> {
        let mut review = crate::Review::new(self.folder);
        review.entrant = self.entrant.as_deref().map(EntrantSpec::new);
        review.judge = self.judge.as_deref().map(EntrantSpec::new);
        review.game = self.game;
        review.top = self.top.map(|top| top as usize);
        let threads = self.threads.map(|threads| threads as usize);
        review.options = Options { threads, ..self.loading.options(registry)? };
        let reviewed = review.run()?;
        if self.json { console::print_json(&reviewed.json()) } else { console::print(reviewed) }
    }
}
