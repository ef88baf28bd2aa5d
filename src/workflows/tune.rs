//! Finds better weights by playing, and writes them as a script.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use plotwright_arena::{Contestant, EntrantSpec, Roster, ScriptMember};
use plotwright_core::text::counted;
use plotwright_core::{Contest, Error, ErrorKind, Ranking, Result, cancel, limits};
use plotwright_language::ScriptSource;
use plotwright_learn::{Checkpoint, Space, Tuning};
use plotwright_script::Strategy;
use serde_json::Value;

use super::options::{Options, check_range};
use super::progress::Stage;
use super::tuned_script::Output;
use super::tuning_text::{
    Tests, advice, findings, generation_line, handicaps_text, header, is_significant_gain, outcome_json,
};
use crate::Entrant;

/// Tunes a script's weights by CMA-ES: `plotwright tune`. The original is never changed. A checkpoint is kept beside
/// the new script, so a second run resumes the first, and can add more generations.
///
/// ```no_run
/// let tuned = plotwright::Tune::new("mine.rhai").against("brawler").generations(20).run()?;
/// println!("{:?} are in {}", tuned.weights, tuned.script.display());
/// # Ok::<(), plotwright::Error>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Tune {
    entry: EntrantSpec,
    generations: u64,
    rivals: Vec<EntrantSpec>,
    pub(crate) out: Option<PathBuf>,
    pub(crate) population: Option<u64>,
    pub(crate) games: Option<u64>,
    pub(crate) margin: Option<f64>,
    allows_handicap: bool,
    pub(crate) options: Options,
}

/// The result of a [`Tune`]. It displays as the command prints it.
#[derive(Clone, Debug)]
pub struct Tuned {
    /// The script that was written.
    pub script: PathBuf,
    /// The tuned weights, by name.
    pub weights: BTreeMap<String, f64>,
    /// Whether the tuned script beat the original on unseen seeds, with 95% confidence.
    pub has_gained: bool,
    findings: Vec<String>,
    json: Value,
}

impl Tune {
    /// Prepares to tune `script`, by default for 40 generations.
    pub fn new(script: impl Into<Entrant>) -> Self {
        Self {
            entry: script.into().0,
            generations: 40,
            rivals: Vec::new(),
            out: None,
            population: None,
            games: None,
            margin: None,
            allows_handicap: true,
            options: Options::default(),
        }
    }

    setters! {
        /// How many generations to play in all.
        generations(generations: u64) => |it| it.generations = generations;
        /// Adds a rival to play against.
        against(rival: impl Into<Entrant>) => |it| it.rivals.push(rival.into().0);
        /// The script to write. By default `NAME_tuned.rhai` or `NAME_tuned.py`, beside the original.
        out(script: impl Into<PathBuf>) => |it| it.out = Some(script.into());
        /// Sets the number of candidates per generation. By default it is four per weight, from 16 to 64.
        population(candidates: u64) => |it| it.population = Some(candidates);
        /// Sets the games per candidate. By default it is chosen so that a generation takes a few seconds.
        games(games: u64) => |it| it.games = Some(games);
        /// Adds `points` × (own score − rival's score) / (sum of both) to the points for each game against a rival.
        margin(points: f64) => |it| it.margin = Some(points);
        /// By default a rival that always wins makes some moves at random, until it need not. `false` forbids that.
        handicap(is_allowed: bool) => |it| it.allows_handicap = is_allowed;
    }
    contest_setters!();

    /// Plays the generations, tests the result on unseen seeds, and writes the script.
    ///
    /// # Errors
    /// If an option is wrong, a script does not load, the files cannot be written, or it is cancelled. Every finished
    /// generation is kept.
    pub fn run(&self) -> Result<Tuned> {
        check_range("population", self.population, 4..=1_000)?;
        check_range("games", self.games, 1..=limits::TUNING_GAMES)?;
        if self.margin.is_some_and(|points| !(0.0..=1000.0).contains(&points) || self.rivals.is_empty()) {
            return Err(Error::usage("`--margin` must be a number from 0 to 1000, and needs `--against`"));
        }
        let tuned = cancel::unless_cancelled(self.options.run(|| self.tune()))?;
        tuned.ok_or_else(|| Error::new(ErrorKind::Cancelled, "interrupted; run the same command to go on"))
    }

    fn tune(&self) -> Result<Tuned> {
        let options = &self.options;
        let ScriptMember { spec, strategy, .. } = Roster::one(&self.entry, &options.loading())?;
        if matches!(spec.source, ScriptSource::Text(_)) {
            return Err(Error::input(
                "the tuned script extends the original, so that must be a file or a bundled strategy",
            ));
        }
        strategy.announce(&options.log());
        let space = Space::new(&strategy)?;
        let rivals = self.rivals(&strategy)?;
        let output = Output::claim(self.out.clone(), &strategy, options)?;
        let tuning = Tuning {
            strategy: &strategy,
            rivals: &rivals,
            config: &options.varied_config(strategy.rules())?,
            seed: options.seed_or(output.earlier.as_ref().map(|earlier| earlier.seed)),
            population: self.population.map(|count| count as usize),
            games: self.games,
            margin: self.margin,
            ranking: self.ranking(&strategy, output.earlier.as_ref())?,
            allows_handicap: self.allows_handicap,
            pool: &options.pool(),
        };
        let mut state = self.play_generations(&tuning, &space, &output.checkpoint)?;
        let tuned = space.strategy(&state.cma.best_guess)?;
        let tick =
            |share: f64| options.report_share(Stage::Tuning, share, "before and after, on fresh seeds".to_owned());
        let handicaps = tuning.handicaps_in(&state);
        let has_handicap = handicaps.iter().any(|&share| share > 0.0);
        let tests = Tests {
            gain: tuning.test(&tuned, &state, &[], tick)?,
            with_handicaps: has_handicap.then(|| tuning.test(&tuned, &state, &handicaps, tick)).transpose()?,
        };
        let findings = findings(&tests, &state, &tuning);
        let comments = header(&tuning, &state).into_iter().chain(findings.clone());
        let text = output.heading(comments, &spec.source, &strategy, options)? + space.constants(&tuned)?.as_str();
        let script = output.write(&text, &mut state, options)?;
        let json = outcome_json(&script, &state, &tuned, &tests, &tuning);
        let has_gained = is_significant_gain(tests.gain.difference);
        Ok(Tuned { script, weights: tuned.overrides().weights.clone(), has_gained, findings, json })
    }

    /// Chooses between tuning for wins and for score. A resumed run keeps its choice, and `--margin` implies wins.
    fn ranking(&self, strategy: &Strategy, earlier: Option<&Checkpoint>) -> Result<Ranking> {
        if self.margin.is_some() && self.options.rank == Some(Ranking::Score) {
            return Err(Error::usage(
                "`--margin` adds to the points for a win, so it has no place beside `--rank score`",
            ));
        }
        let usual = if self.margin.is_some() { Ranking::Wins } else { strategy.rules().properties().objective.ranking };
        let ranking = self.options.rank.or(earlier.map(|earlier| earlier.rank)).unwrap_or(usual);
        if self.options.rank.is_none() && ranking != usual {
            self.options.note(format!(
                "this run was begun for {}, and goes on so; another `--out` starts afresh",
                ranking.name()
            ));
        }
        Ok(ranking)
    }

    fn rivals(&self, strategy: &Strategy) -> Result<Vec<Arc<dyn Contestant>>> {
        // Self-play with identical weights cannot rank candidates, so the default rival is the untuned script.
        let rules = strategy.rules();
        if self.rivals.is_empty() && rules.set.script().is_some() && rules.properties().contest == Contest::Payoff {
            self.options.note("with no `--against`, the rival is the script as it is");
            return Ok(vec![plotwright_arena::silent(strategy.clone())]);
        }
        let options = self.options.loading().for_rivals_of(strategy);
        Roster::of(&self.rivals, &options)?.contestants(&self.options.log())
    }

    fn play_generations(&self, tuning: &Tuning<'_>, space: &Space, checkpoint: &Path) -> Result<Checkpoint> {
        let mut state = tuning.start(space, checkpoint)?;
        self.options.tell(format_args!(
            "tuning {} with {} candidates, from generation {}; the checkpoint is {}",
            counted(space.keys().len() as u64, "weight"),
            state.population,
            state.generation + 1,
            checkpoint.display()
        ));
        if state.generation == 0 {
            tuning.find_handicaps(&mut state)?;
            if let Some(handicaps) = handicaps_text(&state.handicaps, tuning) {
                self.options.note(format_args!(
                    "the script takes next to no points, so for now {handicaps}. That eases as the candidates improve"
                ));
            }
        }
        let mut has_advised = false;
        // With a margin, capped games still rank the candidates, so the warning about them is skipped.
        let mut has_warned = self.margin.is_some();
        while state.generation < self.generations {
            let detail = format!("generation {} of {}", state.generation + 1, self.generations);
            let tick = |share: f64| self.options.report_share(Stage::Tuning, share, detail.clone());
            let progress = tuning.advance(space, &mut state, tick)?;
            state.write(checkpoint)?;
            if !has_warned && let Some(notice) = &progress.notice {
                self.options.note(notice);
                has_warned = true;
            }
            self.options.tell(generation_line(state.generation, &progress, tuning));
            if !has_advised && let Some(advice) = advice(&progress) {
                self.options.note(advice);
                has_advised = true;
            }
        }
        Ok(state)
    }
}

impl Tuned {
    /// All statistics, as `--json` prints them.
    pub fn json(&self) -> Value {
        self.json.clone()
    }
}

impl fmt::Display for Tuned {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}\nWrote {}", self.findings.join("\n"), self.script.display())
    }
}
