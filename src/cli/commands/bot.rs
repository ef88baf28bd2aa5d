use std::io;
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use plotwright_arena::{EntrantSpec, Roster};
use plotwright_core::Registry;
use plotwright_core::text::printable;
use plotwright_files::find_rules;
use plotwright_protocols::tbp;
use plotwright_search::SettingValue;

use crate::cli::console;
use crate::cli::options::Loading;

/// Serve a script as a Tetris Bot Protocol bot on standard input and output
#[derive(Args)]
#[command(after_help = "The rules are the script's if they are timed, and otherwise default to guideline. Under timed
rules the bot thinks all the time. The script is followed as it is edited.

Examples:
  plotwright bot duelist
  plotwright bot champion --rules ppt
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
    pub fn run(self, registry: &Registry) -> Result<()> {
        let mut options = self.loading.options(registry)?.loading();
        let entry = EntrantSpec::new(&self.strategy);
        // `--search nodes=N` also limits the search between moves, unless `ponder` is given too.
        if let Some(nodes) = options.overrides.search.get("nodes").cloned()
            && nodes != SettingValue::Number(0.0)
        {
            options.overrides.search.entry("ponder".to_owned()).or_insert(nodes);
        }
        let script = match Roster::one(&entry, &options) {
            Ok(script) if tbp::is_timed(script.strategy.rules()) => script,
            loaded if options.rules.is_some() => loaded?,
            _ => {
                options.rules = Some(find_rules(registry, tbp::USUAL_RULES)?);
                Roster::one(&entry, &options)?
            }
        };
        let contestant = script.following(&console::log())?;
        let rules = script.strategy.rules();
        Ok(tbp::serve(&*contestant, rules, self.seed, io::stdin().lock(), io::stdout().lock(), complain)?)
    }
}

fn complain(text: String) {
    let lines: Vec<String> = text.lines().map(printable).collect();
    console::notice(format_args!("error: {}", lines.join("\n")));
}
