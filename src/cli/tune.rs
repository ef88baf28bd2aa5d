use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::Args;
use serde_json::json;

use super::console;
use super::options::{Dealing, Loading, Thinking, count};
use super::roster::{self, Roster};
use super::tuned_script::Output;
use crate::arena::stats::{Moments, Z95};
use crate::arena::tournament_file::Entry;
use crate::arena::tune::{Checkpoint, Gain, Space, Tuning, quoted};
use crate::arena::{Contestant, MatchConfig};
use crate::limits;
use crate::script::{ScriptSource, Strategy};
use crate::text::{counted, printable};
use crate::view::{figure, percent, with_error};

/// Find better weights by playing, and write them as a script
#[derive(Args)]
#[command(after_help = "Running the same command again resumes it, and more --generations extends it.

Examples:
  plotwright tune mine.rhai --rule height=6 --generations 40
  plotwright tune mine.rhai --against brawler --against tactician --out better.rhai")]
pub struct Tune {
    /// A script's path, or a bundled name; it is never changed
    strategy: PathBuf,
    /// How many generations to play in all
    #[arg(long, value_name = "N", default_value_t = 40, value_parser = count(1_000_000))]
    generations: u64,
    /// Aim to beat this rival, not for the mean score; may be repeated
    #[arg(long, value_name = "STRATEGY")]
    against: Vec<PathBuf>,
    /// The script to write [default: NAME_tuned.rhai, beside the original]
    #[arg(long, value_name = "FILE.rhai")]
    out: Option<PathBuf>,
    /// Candidates in a generation [default: four for each weight, from 16 to 64]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(4..=1_000))]
    population: Option<u64>,
    /// Games for each candidate [default: as many as take a few seconds a generation]
    #[arg(long, value_name = "N", value_parser = count(limits::TUNING_GAMES))]
    games: Option<u64>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    thinking: Thinking,
    #[command(flatten)]
    dealing: Dealing,
    #[command(flatten)]
    loading: Loading,
}

impl Tune {
    pub fn run(self) -> Result<()> {
        let (spec, strategy) = roster::one(&self.strategy, &self.loading)?;
        strategy.announce(&console::log());
        let (space, rivals) = (Space::new(&strategy)?, self.rivals(&strategy)?);
        let beside =
            if let ScriptSource::File(path) = &spec.origin { path.parent().unwrap_or(path) } else { Path::new("") };
        let out = self.out.clone().unwrap_or_else(|| beside.join(format!("{}_tuned.rhai", strategy.name())));
        let output = Output::claim(out)?;
        let checkpoint = &output.checkpoint;

        let config =
            MatchConfig { rules: strategy.rules().clone(), max_moves: Some(self.dealing.move_cap()), record: false };
        let (seed, pool, population) = (
            self.dealing.seed_or(output.earlier.as_ref().map(|earlier| earlier.seed)),
            self.dealing.pool()?,
            self.population.map(|count| count as usize),
        );
        let tuning = Tuning {
            strategy: &strategy,
            rivals: &rivals,
            config: &config,
            seed,
            population,
            games: self.games,
            pool: &pool,
        };
        let mut state = tuning.start(&space, checkpoint)?;
        let (weights, start) = (counted(space.keys().len() as u64, "weight"), state.generation + 1);
        console::notice(format_args!(
            "tuning {weights} with {} candidates, from generation {start}; the checkpoint is {}",
            state.population(),
            checkpoint.display()
        ));
        let bar = console::bar(100, "{bar:30} {msg}  {elapsed}");
        let tick = |share: f64| bar.set_position((100.0 * share) as u64);
        let shown = |value: f64| if rivals.is_empty() { figure(value) } else { percent(value) };
        let mut has_warned = false;
        while state.generation < self.generations {
            bar.set_message(format!("generation {} of {}", state.generation + 1, self.generations));
            let Some(progress) = tuning.advance(&space, &mut state, tick)? else {
                bail!("interrupted; run the same command to go on")
            };
            state.write(checkpoint)?;
            if let Some(notice) = progress.notice.filter(|_| !has_warned) {
                console::notice(format_args!("note: {notice}"));
                has_warned = true;
            }
            let (generation, games) = (progress.generation, counted(progress.games, "game"));
            console::notice(format_args!(
                "generation {generation}: median {}, best {} ({games} each)",
                shown(progress.median),
                shown(progress.best)
            ));
        }

        let tuned = space.strategy(&state.cma.best_guess)?;
        bar.set_message("before and after, on fresh seeds");
        let Some(gain) = tuning.test(&tuned, &state, tick)? else {
            bail!("interrupted; run the same command to go on")
        };
        drop(bar);
        let findings = findings(&gain, &tuning);
        let parent = quoted(&output.parent(&spec.origin, &strategy)?);
        let header: String = self
            .header(&tuning, &state)
            .into_iter()
            .chain(findings.clone())
            .map(|line| format!("//! {}\n", printable(&line)))
            .collect();
        let text = format!("{header}const EXTENDS = {parent};\n{}", space.constants(&tuned));
        let out = output.write(&text, &mut state)?;

        if self.json {
            let scale = if rivals.is_empty() { 1.0 } else { 0.5 };
            let figures =
                |moments: Moments| json!({ "mean": scale * moments.mean(), "stderr": scale * moments.stderr() });
            let (before, after, difference) = (figures(gain.before), figures(gain.after), figures(gain.difference));
            let weights = &tuned.overrides().weights;
            return console::print_json(
                &json!({ "out": out.to_string_lossy(), "seed": seed, "generations": state.generation, "weights": weights,
                "games": gain.after.count, "before": before, "after": after, "difference": difference, "gained": has_gained(&gain) }),
            );
        }
        console::print(format!("{}\nWrote {}\n", findings.join("\n"), out.display()))
    }

    /// `--set` and `--plot` are about the strategy being tuned; only `--search` holds for its rivals too.
    fn rivals(&self, strategy: &Strategy) -> Result<Vec<std::sync::Arc<dyn Contestant>>> {
        let entries: Vec<Entry> = self.against.iter().map(|rival| Entry::new(rival)).collect();
        let mut roster =
            Roster::gather(&entries, Some(strategy.rules().clone()), &self.loading.for_rivals(), self.thinking)?;
        roster.broken.pop().map_or(Ok(()), |broken| Err(broken.1))?;
        Ok(roster.contestants(&console::log(), false)?)
    }

    fn header(&self, tuning: &Tuning<'_>, state: &Checkpoint) -> [String; 2] {
        let names: Vec<&str> = tuning.rivals.iter().map(|rival| rival.name()).collect();
        let aim = if names.is_empty() {
            format!("for mean {}", tuning.config.rules.set.score_name())
        } else {
            format!("against {}", names.join(", "))
        };
        let overrides = tuning.strategy.overrides();
        let search = overrides.search.iter().map(|(key, value)| format!(", search {key}={value}"));
        let settings: String = search.chain(overrides.plot.iter().map(|plot| format!(", in plot {plot}"))).collect();
        [
            format!("`{}`, tuned {aim} under {}{settings}.", tuning.strategy.name(), tuning.config.rules),
            format!(
                "CMA-ES, {} of {} candidates, seed {}.",
                counted(state.generation, "generation"),
                state.population(),
                state.seed
            ),
        ]
    }
}

fn has_gained(gain: &Gain) -> bool {
    gain.difference.mean() > Z95 * gain.difference.stderr()
}

fn findings(gain: &Gain, tuning: &Tuning<'_>) -> Vec<String> {
    let (unit, scale) =
        if tuning.rivals.is_empty() { (tuning.config.rules.set.score_name(), 1.0) } else { ("% of the points", 50.0) };
    let shown = |moments: Moments| with_error(scale * moments.mean(), scale * Z95 * moments.stderr());
    let verdict = match () {
        _ if has_gained(gain) => format!("Tuning gained {} {unit}.", shown(gain.difference)),
        _ => format!(
            "Nothing was gained that these games can show (the difference is {}): keep the original.",
            shown(gain.difference)
        ),
    };
    let forfeits = (gain.forfeits > 0).then(|| {
        format!("The tuned script failed in {}; `plotwright check` may say why.", counted(gain.forfeits, "game"))
    });
    let figures = format!(
        "In {} on unseen seeds: before {}, after {} {unit} (95% intervals).",
        counted(gain.after.count, "game"),
        shown(gain.before),
        shown(gain.after)
    );
    [figures, verdict].into_iter().chain(forfeits).collect()
}
