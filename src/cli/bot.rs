use std::io;
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::console;
use super::options::Loading;
use crate::arena::Roster;
use crate::game::Registry;
use crate::protocol::tbp;
use crate::text::printable;

/// Serve a script as a Tetris Bot Protocol bot on standard input and output
#[derive(Args)]
#[command(after_help = "The rules default to guideline, and the script is followed as it is edited.

Example:
  plotwright bot champion --search nodes=20000")]
pub struct Bot {
    /// A script's path, or a bundled name
    strategy: PathBuf,
    /// Seeds the script's random numbers
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    loading: Loading,
}

impl Bot {
    pub fn run(mut self, registry: &Registry) -> Result<()> {
        self.loading.rules.get_or_insert_with(|| tbp::USUAL_RULES.into());
        let script = Roster::one(&self.strategy, &self.loading.options(registry)?)?;
        let contestant = script.following(&console::log())?;
        let rules = script.strategy.rules();
        Ok(tbp::serve(&*contestant, rules, self.seed, io::stdin().lock(), io::stdout().lock(), complain)?)
    }
}

fn complain(text: String) {
    let lines: Vec<String> = text.lines().map(printable).collect();
    console::notice(format_args!("error: {}", lines.join("\n")));
}
