use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::Args;
use plotwright_core::{Registry, limits};

use crate::Tested;
use crate::cli::console;
use crate::cli::console::AlreadyTold;
use crate::cli::options::{Loading, count};
use crate::workflows::options::Options;

/// Check a script's moves in a suite of positions
#[derive(Args)]
#[command(after_help = "A suite is a RON file, as in (cases: [(moves: \"4 4 5\", best: [\"3\", \"6\"])]).
The exit status is 1 if any case fails.

Examples:
  plotwright test mine.rhai
  plotwright test mine.rhai endings.ron --reload
  plotwright test strategist tactics.epd --search nodes=1000000")]
pub struct Test {
    /// A script's path, or a bundled name
    strategy: PathBuf,
    /// A RON file, or a chess suite in EPD [default: NAME.suite.ron, beside the script]
    #[arg(value_name = "SUITE")]
    suite: Option<PathBuf>,
    /// Run again at each save of the script or the suite, until Ctrl-C
    #[arg(long)]
    reload: bool,
    /// Deals whatever a case does not give, and the script's random numbers [default: 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Cases tried at once [default: all cores]
    #[arg(long, value_name = "N", value_parser = count(limits::THREADS as u64))]
    threads: Option<u64>,
    /// Print one JSON object; with --reload, one line for each run
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    loading: Loading,
}

impl Test {
    pub fn run(self, registry: &Registry) -> Result<()> {
        let mut test = crate::Test::new(&self.strategy);
        test.suite.clone_from(&self.suite);
        let threads = self.threads.map(|threads| threads as usize);
        test.options = Options { seed: self.seed, threads, ..self.loading.options(registry)? };
        let has_passed = if self.reload {
            console::listen_for_interrupt()?;
            test.run_at_each_save(|outcome| self.show(outcome)).is_ok_and(|tested| tested.failed == 0)
        } else {
            let tested = test.run()?;
            self.print(&tested)?;
            tested.failed == 0
        };
        if !has_passed {
            bail!(AlreadyTold);
        }
        Ok(())
    }

    fn print(&self, tested: &Tested) -> Result<()> {
        if self.json { console::print_json(&tested.json()) } else { console::print(tested) }
    }

    fn show(&self, outcome: &crate::Result<Tested>) {
        if let Err(error) = outcome.clone().map_err(Into::into).and_then(|tested| self.print(&tested)) {
            console::notice(format_args!("error: {error:#}"));
        }
        console::notice("--- waiting for a save; Ctrl-C ends this ---");
    }
}
