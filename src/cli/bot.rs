use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::options::Loading;
use super::{console, roster};
use crate::script::LiveStrategy;
use crate::text::printable;
use crate::{arena, tbp};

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
    pub fn run(mut self) -> Result<()> {
        self.loading.rules.get_or_insert_with(|| "guideline".into());
        let ((spec, strategy), log) = (roster::one(&self.strategy, &self.loading)?, console::log());
        strategy.announce(&log);
        let contestant = arena::following(LiveStrategy::from_spec(spec, log.clone())?, log);
        let complain = |text: String| {
            console::notice(format_args!("error: {}", text.lines().map(printable).collect::<Vec<_>>().join("\n")))
        };
        Ok(tbp::serve(
            &*contestant,
            strategy.rules(),
            self.seed,
            std::io::stdin().lock(),
            std::io::stdout().lock(),
            complain,
        )?)
    }
}
