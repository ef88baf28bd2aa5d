use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::Args;
use serde_json::{Value, json};

use super::options::Loading;
use super::{console, roster};
use crate::script::{ScriptSource, Strategy, scripts_in};
use crate::text::{counted, grouped, printable};
use crate::{arena, limits};

const GAMES: u64 = 3;
/// With several scripts to check, the prints of one must not bury the verdicts of the rest.
const PRINTS_AMONG_OTHERS: usize = 10;

/// Load, lint and try scripts, and say which hooks are compiled
#[derive(Args)]
#[command(after_help = "Examples:
  plotwright check mine.rhai
  plotwright check students/ --rules battle")]
pub struct Check {
    /// Scripts, bundled names, or folders of scripts
    #[arg(required = true, value_name = "STRATEGY")]
    strategies: Vec<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    loading: Loading,
}

impl Check {
    pub fn run(self) -> Result<()> {
        let mut outcomes = Vec::new();
        for named in &self.strategies {
            let is_folder = named.is_dir() && ScriptSource::find(named, Path::new("")).is_err();
            let scripts = if is_folder { scripts_in(named)? } else { vec![named.clone()] };
            let loads: Vec<_> =
                scripts.iter().map(|script| roster::one(script, &self.loading).map(|(_, strategy)| strategy)).collect();
            let is_helper = |script: &Path| loads.iter().flatten().any(|strategy| strategy.builds_on(script));
            for (script, loaded) in
                scripts.iter().zip(&loads).filter(|(script, loaded)| loaded.is_ok() || !is_helper(script))
            {
                outcomes.push(self.check(script, loaded.clone())?);
            }
        }
        let failed = outcomes.iter().filter(|outcome| outcome["ok"] == false).count();
        if self.json {
            console::print_json(&json!({ "scripts": outcomes }))?;
        }
        if failed > 0 {
            bail!("{failed} of {} failed", counted(outcomes.len() as u64, "script"));
        }
        Ok(())
    }

    fn check(&self, script: &Path, loaded: crate::Result<Strategy>) -> Result<Value> {
        let name = printable(&script.to_string_lossy());
        let is_alone = self.strategies == [script];
        let cap = if is_alone { limits::PRINTS_PER_ENTRANT } else { PRINTS_AMONG_OTHERS };
        let log = arena::with_print_cap(console::log(), cap);
        let tried = loaded.and_then(|strategy| {
            strategy.announce(&log);
            let decisions = arena::trial::rehearse(&*arena::fixed(strategy.clone(), log), strategy.rules(), GAMES)?;
            Ok((strategy, decisions))
        });
        let (text, outcome) = match tried {
            Ok((strategy, decisions)) => {
                let hooks: String =
                    strategy.hooks().iter().map(|(hook, engine)| format!("  {hook:9}{engine}\n")).collect();
                let hooks = if hooks.is_empty() {
                    "  no hooks: the weights alone decide, at full speed\n".to_owned()
                } else {
                    hooks
                };
                let engines: serde_json::Map<_, _> =
                    strategy.hooks().into_iter().map(|(hook, engine)| (hook.to_owned(), engine.into())).collect();
                let warnings: Vec<String> = strategy.warnings().iter().map(crate::Error::brief).collect();
                let text = format!(
                    "{name}: ok, {} decisions in {GAMES} short games under {}\n{hooks}",
                    grouped(decisions),
                    strategy.rules()
                );
                (text, json!({ "script": name, "ok": true, "hooks": engines, "warnings": warnings }))
            }
            Err(error) => {
                console::notice(format_args!("error: {error}"));
                (format!("{name}: failed\n"), json!({ "script": name, "ok": false, "error": error.brief() }))
            }
        };
        console::print(if self.json { "" } else { &text })?;
        Ok(outcome)
    }
}
