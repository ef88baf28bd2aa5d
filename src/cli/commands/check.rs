use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::Args;
use plotwright_arena::{EntrantSpec, Found, RosterOptions, bots_in, smoke_test, submissions_in};
use plotwright_core::text::{counted, grouped, has_extension, printable};
use plotwright_core::{Error, Registry, limits};
use plotwright_language::{Diagnostic, ScriptSource, Severity, python, strategies_in};
use plotwright_script::{Analysis, Strategy, StrategySpec, Symbol};
use plotwright_ui::format::hooks_json;
use plotwright_ui::text::analysis;
use serde_json::{Value, json};

use super::{check_bot, check_game};
use crate::cli::console;
use crate::cli::options::{Loading, Thinking};

pub const GAMES: u64 = 3;
const NARROWEST_NAMES: usize = 8;
/// With several scripts to check, the prints of one must not bury the verdicts of the rest.
const PRINTS_AMONG_OTHERS: usize = 10;

/// Find every mistake in scripts, try them, and say which hooks are compiled
#[derive(Args)]
#[command(after_help = "Examples:
  plotwright check mine.rhai
  plotwright check mine.game.rhai
  plotwright check run:mybot.c --rules holdem
  plotwright check students/ --rules battle")]
pub struct Check {
    /// Strategies and games: files, bundled names, folders of files, or `run:COMMAND`
    #[arg(required = true, value_name = "STRATEGY")]
    strategies: Vec<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    thinking: Thinking,
    #[command(flatten)]
    loading: Loading,
}

/// What is known of a script before it plays.
struct Examined {
    path: PathBuf,
    diagnostics: Vec<Diagnostic>,
    symbols: Vec<Symbol>,
    strategy: plotwright_core::Result<Strategy>,
}

impl Examined {
    fn failed(path: PathBuf, error: Error) -> Self {
        Self { path, diagnostics: Vec::new(), symbols: Vec::new(), strategy: Err(error) }
    }
}

/// A script that has played.
struct Tried {
    strategy: Strategy,
    decisions: u64,
}

impl Check {
    pub fn run(self, registry: &Registry) -> Result<()> {
        let options = RosterOptions { think_ms: self.thinking.think, ..self.loading.options(registry)?.loading() };
        let mut reports = Vec::new();
        let listening = OnceCell::new();
        for named in &self.strategies {
            let is_folder = named.is_dir() && ScriptSource::find(named, Path::new(""), registry).is_err();
            let checked_before = reports.len();
            let Contents { bots, scripts } = Contents::of(named, is_folder, &options)?;
            for (bot, shown) in bots {
                // A bot has a process group of its own, so Ctrl-C would otherwise end us and leave it running.
                listening.get_or_init(console::listen_for_interrupt);
                reports.push(check_bot::try_and_tell(&bot, &shown, &options, self.json)?);
            }
            if options.outside_command(&EntrantSpec::new(named)).is_some() {
                continue;
            }
            let games = check_game::games_named(named, registry)?;
            for text in &games {
                reports.push(check_game::try_and_tell(text, &options, self.json)?);
            }
            if !games.is_empty() && !named.is_dir() {
                continue;
            }
            for examined in scripts.into_iter().chain(examine_all(named, is_folder, &options)?) {
                reports.push(self.try_and_tell(examined)?);
            }
            if reports.len() == checked_before {
                console::note(&format!("{} holds nothing to check", printable(&named.to_string_lossy())));
            }
        }
        let failed = reports.iter().filter(|report| report["ok"] == false).count();
        if self.json {
            console::print_json(&json!({ "scripts": reports }))?;
        }
        if failed > 0 {
            bail!("{failed} of {} failed", counted(reports.len() as u64, "script"));
        }
        Ok(())
    }

    /// Plays a few games with the script, prints the verdict, and returns the script's entry in the JSON.
    fn try_and_tell(&self, examined: Examined) -> Result<Value> {
        let Examined { path, mut diagnostics, symbols, strategy } = examined;
        // A script that loads prints its own warnings, when it is tried.
        let mut untold = if strategy.is_ok() { Vec::new() } else { diagnostics.clone() };
        let tried = strategy.and_then(|strategy| self.playtest(strategy, &path));
        // Play may add to the warnings.
        if let Ok(Tried { strategy, .. }) = &tried {
            diagnostics = strategy.warnings().into_iter().map(Diagnostic::warning).collect();
        }
        if let Err(error) = &tried
            && !diagnostics.iter().any(|known| known.severity == Severity::Error)
        {
            let failure = Diagnostic::error(error.clone());
            untold.push(failure.clone());
            diagnostics.push(failure);
        }
        if !untold.is_empty() {
            console::notice(analysis::texts(untold));
        }

        let name = printable(&path.to_string_lossy());
        if !self.json {
            console::print(verdict(&name, &tried))?;
        }
        Ok(analysis::with_findings(verdict_json(&name, &tried), diagnostics, &symbols))
    }

    fn playtest(&self, strategy: Strategy, path: &Path) -> plotwright_core::Result<Tried> {
        let is_alone = self.strategies == [path];
        let cap = if is_alone { limits::PRINTS_PER_ENTRANT } else { PRINTS_AMONG_OTHERS };
        let log = plotwright_arena::with_print_cap(console::log(), cap);
        strategy.announce(&log);
        let decisions =
            smoke_test::play_short_games(&*plotwright_arena::fixed(strategy.clone(), log), strategy.rules(), GAMES)?;
        Ok(Tried { strategy, decisions })
    }
}

/// The outside bots that an argument names, and the scripts of a class's subfolders.
#[derive(Default)]
struct Contents {
    bots: Vec<(EntrantSpec, PathBuf)>,
    scripts: Vec<Examined>,
}

impl Contents {
    fn of(named: &Path, is_folder: bool, options: &RosterOptions) -> Result<Self> {
        let submissions = if is_folder { submissions_in(named, options)? } else { Vec::new() };
        if submissions.is_empty() {
            return Ok(Self { bots: bots_named(named, options)?, scripts: Vec::new() });
        }
        let mut contents = Self::default();
        for (home, entry) in submissions {
            match entry {
                Err(error) => contents.scripts.push(Examined::failed(home, error)),
                Ok(entry) if !options.allow_programs && !has_extension(entry.path(), "rhai") => {
                    note_not_allowed(entry.path().into());
                }
                Ok(Found::Script(path)) => contents.scripts.push(examine(path, options)),
                Ok(Found::Bot(path)) => {
                    contents.bots.push((EntrantSpec { home: Some(home), ..EntrantSpec::of_bot(&path) }, path));
                }
            }
        }
        Ok(contents)
    }
}

/// The outside bot that an argument names, or those in the folder that it names, each with its name for the verdict.
fn bots_named(named: &Path, options: &RosterOptions) -> Result<Vec<(EntrantSpec, PathBuf)>> {
    let entry = EntrantSpec::new(named);
    if options.outside_command(&entry).is_some() {
        return Ok(vec![(entry, named.to_owned())]);
    }
    let files = if named.is_dir() { bots_in(named)? } else { Vec::new() };
    if options.allow_programs {
        return Ok(files.into_iter().map(|file| (EntrantSpec::of_bot(&file), file)).collect());
    }
    files.into_iter().for_each(note_not_allowed);
    Ok(Vec::new())
}

fn note_not_allowed(program: PathBuf) {
    console::note(python::not_allowed(&ScriptSource::File(program)).message());
}

/// Analyses one script, or all those in a folder. A file that is only a module for another script to import is left
/// out.
fn examine_all(named: &Path, is_folder: bool, options: &RosterOptions) -> Result<Vec<Examined>> {
    let mut paths = if is_folder { strategies_in(named)? } else { vec![named.to_owned()] };
    if is_folder && !options.allow_programs {
        paths.extract_if(.., |path| has_extension(path, "py")).for_each(note_not_allowed);
    }
    let mut all: Vec<Examined> = paths.into_iter().map(|path| examine(path, options)).collect();
    let loaded: Vec<Strategy> = all.iter().filter_map(|examined| examined.strategy.clone().ok()).collect();
    all.retain(|examined| examined.strategy.is_ok() || !loaded.iter().any(|other| other.builds_on(&examined.path)));
    Ok(all)
}

fn examine(path: PathBuf, options: &RosterOptions) -> Examined {
    let (spec, analysis) = match analyse(&path, options) {
        Ok(analysed) => analysed,
        Err(error) => return Examined::failed(path, error),
    };
    let strategy = analysis.checked.and_then(|checked| spec.build(checked));
    let diagnostics = match &strategy {
        Ok(strategy) => strategy.warnings().into_iter().map(Diagnostic::warning).collect(),
        Err(_) => analysis.diagnostics,
    };
    Examined { path, diagnostics, symbols: analysis.symbols, strategy }
}

fn analyse(path: &Path, options: &RosterOptions) -> plotwright_core::Result<(StrategySpec, Analysis)> {
    let mut spec = StrategySpec::new(options.script_named(&EntrantSpec::new(path))?, options.load_options()?);
    spec.overrides = options.overrides.clone();
    let mut rules = options.rules.clone();
    if rules.is_none() && !options.rule_changes.is_empty() {
        rules = spec.analyse()?.rules;
    }
    spec.options.rules = rules.map(|rules| options.settle(rules)).transpose()?;
    let analysis = spec.analyse()?;
    Ok((spec, analysis))
}

fn verdict(name: &str, tried: &plotwright_core::Result<Tried>) -> String {
    let Ok(Tried { strategy, decisions }) = tried else { return format!("{name}: failed\n") };
    let decisions = grouped(decisions);
    let mut text = format!("{name}: ok, {decisions} decisions in {GAMES} short games under {}\n", strategy.rules());
    let hooks = strategy.hooks();
    let width = hooks.iter().map(|hook| hook.name.chars().count()).fold(NARROWEST_NAMES, usize::max);
    for hook in &hooks {
        text += &format!("  {:width$} {}\n", printable(&hook.name), hook.engine);
    }
    let helpers = Vec::from_iter(strategy.compiled_helpers());
    if !helpers.is_empty() {
        text += &format!("  compiled helpers: {}\n", printable(&helpers.join(", ")));
    }
    for reason in strategy.reasons_to_interpret() {
        text += &format!("  {}\n", printable(&reason.brief()));
    }
    if hooks.is_empty() {
        text += "  no hooks: weights and search decide, at full speed\n";
    }
    text
}

fn verdict_json(name: &str, tried: &plotwright_core::Result<Tried>) -> Value {
    match tried {
        Ok(Tried { strategy, .. }) => {
            let warnings: Vec<String> = strategy.warnings().iter().map(Error::brief).collect();
            let (hooks, helpers) = (hooks_json(strategy), strategy.compiled_helpers());
            json!({ "script": name, "ok": true, "hooks": hooks, "compiled_helpers": helpers, "warnings": warnings })
        }
        Err(error) => json!({ "script": name, "ok": false, "error": error.brief() }),
    }
}
