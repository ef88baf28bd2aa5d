//! Tries a script on a suite of positions.

use std::collections::BTreeSet;
use std::fmt;
use std::path::PathBuf;

use plotwright_arena::suites::{SuiteFile, Trial, suite_of};
use plotwright_arena::{EntrantSpec, Order, Roster, RosterOptions, Update};
use plotwright_core::text::counted;
use plotwright_core::{Error, Result, cancel};
use plotwright_files::FileStamps;
use plotwright_ui::text::suite;
use serde_json::Value;

use super::options::Options;
use super::progress::Stage;
use crate::Entrant;

/// Checks a script's moves in the positions of a suite: `plotwright test`.
///
/// ```no_run
/// let tested = plotwright::Test::new("mine.rhai").suite("endings.ron").run()?;
/// assert_eq!(tested.failed, 0, "{tested}");
/// # Ok::<(), plotwright::Error>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Test {
    entry: EntrantSpec,
    pub(crate) suite: Option<PathBuf>,
    pub(crate) options: Options,
}

/// The result of a [`Test`]. It displays as the command prints it.
#[derive(Clone, Debug)]
pub struct Tested {
    /// How many cases the script passed.
    pub passed: usize,
    /// How many cases it failed, through a wrong move, plot or answer, or through an error of its own.
    pub failed: usize,
    text: String,
    json: Value,
}

impl Test {
    /// Prepares to test `script`, by default on `NAME.suite.ron` beside it.
    pub fn new(script: impl Into<Entrant>) -> Self {
        Self { entry: script.into().0, suite: None, options: Options::default() }
    }

    setters! {
        /// The suite: a RON file, or a chess suite that ends in `.epd`.
        suite(file: impl Into<PathBuf>) => |it| it.suite = Some(file.into());
        /// How many cases are tried at once; by default, one for each core.
        threads(threads: usize) => |it| it.options.threads = Some(threads);
    }
    common_setters!();

    /// Tries every case. A case that fails is no error.
    ///
    /// # Errors
    /// If the script does not load, the suite has a mistake, or it is cancelled.
    pub fn run(&self) -> Result<Tested> {
        self.options.run(|| self.try_cases(&mut BTreeSet::new()))
    }

    /// Runs the suite now, and again whenever the script, the suite or a file that they name is saved. It shows each
    /// outcome to `on_outcome`, and returns the last one when it is cancelled.
    ///
    /// # Errors
    /// If the last run failed as [`Test::run`] does.
    pub fn run_at_each_save(&self, mut on_outcome: impl FnMut(&Result<Tested>) + Send) -> Result<Tested> {
        self.options.run(|| {
            let mut files = BTreeSet::new();
            let mut last = Err(cancel::error());
            loop {
                // Files are stamped before they are read, so that a save during a run starts another.
                let mut stamps = FileStamps::of(&files);
                let outcome = self.try_cases(&mut files);
                if cancel::is_cancelled() {
                    return last;
                }
                stamps.add(&files);
                on_outcome(&outcome);
                last = outcome;
                if files.is_empty() || !stamps.wait_for_a_change() {
                    return last;
                }
            }
        })
    }

    /// Adds the files that it reads to `files`, even if it fails.
    fn try_cases(&self, files: &mut BTreeSet<PathBuf>) -> Result<Tested> {
        let options = &self.options;
        let loading = options.loading();
        let script = loading.script_named(&self.entry)?;
        let path = self.suite.clone().unwrap_or_else(|| suite_of(&script));
        files.extend(script.path().map(PathBuf::from).into_iter().chain([path.clone()]));
        if self.suite.is_none() && !path.exists() {
            return Err(Error::input(format!("there is no suite {}", path.display()))
                .help("name one after the script, or start this one with `explain --add-to` or `t` in `watch`"));
        }
        let mut suite = SuiteFile::read(&path, &loading.registry)?;
        let loading = RosterOptions { rules: loading.rules.clone().or(suite.rules.clone()), ..loading };
        let loaded = Roster::one(&self.entry, &loading).inspect_err(|error| {
            files.extend(error.place().map(|place| place.source.name().into()));
        });
        let strategy = loaded?.strategy;
        strategy.announce(&options.log());
        let game = strategy.rules().game_text().and_then(|text| text.path.as_deref());
        files.extend(strategy.paths().chain(strategy.model_path()).chain(game).map(PathBuf::from));

        let seed = options.seed.unwrap_or(0);
        let cases = suite.cases(&strategy, seed, &|notice| options.note(notice));
        files.extend(suite.board_files);
        let cases = cases?;
        let idle = Vec::from_iter(cases.iter().filter(|case| case.expects_nothing()));
        if let Some(first) = idle.first() {
            let count = counted(idle.len() as u64, "case");
            options.note(format_args!(
                "{count} can fail only by an error, for want of `best`, `avoid` or `plot`; see line {}",
                first.line()
            ));
        }

        let mut tried = Vec::new();
        let try_case = |case, _: &_| Ok((case, Trial::of(&strategy, case, seed)?));
        options.pool().run(Order::Given, cases.iter(), try_case, |update| {
            match update {
                Update::Done((case, trial)) => {
                    trial.prints.iter().for_each(|text| options.tell(format_args!("case {}: {text}", tried.len() + 1)));
                    tried.push((case, trial));
                }
                Update::Tick => {
                    options.report(Stage::Checking, tried.len() as u64, Some(cases.len() as u64), String::new())
                }
            }
            Ok(true)
        })?;
        cancel::check()?;
        let passed = tried.iter().filter(|(_, trial)| trial.has_passed()).count();
        Ok(Tested { passed, failed: tried.len() - passed, text: suite::text(&tried)?, json: suite::json(&tried)? })
    }
}

impl Tested {
    /// `passed`, `failed` and each of the `cases`, as `--json` prints them.
    pub fn json(&self) -> Value {
        self.json.clone()
    }
}

impl fmt::Display for Tested {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}
