use std::io;
use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, ValueEnum};
use plotwright_arena::{EntrantSpec, Roster, RosterOptions};
use plotwright_core::text::printable;
use plotwright_core::{Error, Registry, Rules};
use plotwright_files::find_rules;
use plotwright_protocols::{lines, tbp};
use plotwright_search::SettingValue;

use crate::cli::console;
use crate::cli::options::Loading;

/// Serve a script as a bot on standard input and output
#[derive(Args)]
#[command(after_help = "The script is followed as it is edited.

By the Tetris Bot Protocol, the rules are the script's if they are timed, and otherwise default to guideline. \
Under timed rules the bot thinks all the time. By the line protocol, each game's `start` message gives the rules.

Examples:
  plotwright bot duelist
  plotwright bot champion --rules ppt
  plotwright bot champion --search nodes=20000
  plotwright bot connoisseur --protocol lines")]
pub struct Bot {
    /// A script's path, or a bundled name
    strategy: PathBuf,
    /// The Tetris Bot Protocol, as `tbp:` speaks it, or the line protocol of `run:`, which is for any game
    #[arg(long, value_enum, default_value_t = Protocol::Tbp)]
    protocol: Protocol,
    /// Seeds the script's random numbers; with `lines`, give the run's own seed to draw as if seated directly
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    loading: Loading,
}

#[derive(Clone, Copy, ValueEnum)]
enum Protocol {
    Tbp,
    Lines,
}

impl Bot {
    pub fn run(self, registry: &Registry) -> Result<()> {
        let options = self.loading.options(registry)?.loading();
        match self.protocol {
            Protocol::Tbp => self.serve_tbp(options),
            Protocol::Lines => self.serve_lines(&options),
        }
    }

    fn serve_lines(&self, options: &RosterOptions) -> Result<()> {
        let entry = EntrantSpec::new(&self.strategy);
        let script = Roster::one(&entry, options)?;
        let own_rules = script.strategy.rules();
        let load = |rules: &Rules| match rules.difference(own_rules) {
            None => script.following(&console::log()),
            Some(_) => Roster::one(&entry, &options.under(rules))?.following(&console::log()),
        };
        let served = lines::serve(own_rules, &load, self.seed, io::stdin().lock(), io::stdout().lock());
        // The other end quotes the last lines of standard error, so the cause must come last.
        Ok(served.map_err(|error| Error::new(error.kind(), error.brief()))?)
    }

    fn serve_tbp(&self, mut options: RosterOptions) -> Result<()> {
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
                options.rules = Some(find_rules(&options.registry, tbp::USUAL_RULES)?);
                Roster::one(&entry, &options)?
            }
        };
        let contestant = script.following(&console::log())?;
        let rules = script.strategy.rules();
        Ok(tbp::serve(&*contestant, rules, self.seed.unwrap_or(0), io::stdin().lock(), io::stdout().lock(), complain)?)
    }
}

fn complain(text: String) {
    let lines: Vec<String> = text.lines().map(printable).collect();
    console::notice(format_args!("error: {}", lines.join("\n")));
}
