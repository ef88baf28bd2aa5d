use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use clap::Args;
use plotwright_arena::stats::{Moments, Z95};
use plotwright_arena::{Contestant, Roster, RosterOptions, ScriptMember};
use plotwright_core::text::{counted, printable};
use plotwright_core::{Contest, Ranking, Registry, limits};
use plotwright_learn::{Checkpoint, Gain, PARTS_OF_A_LEAD, Space, Tuning, quoted};
use plotwright_script::Strategy;
use plotwright_ui::format::{figure, percent, with_error};
use serde_json::{Value, json};

use super::console;
use super::console::Usage;
use super::options::{Dealing, Loading, Ranked, Thinking, count};
use super::tuned_script::Output;

const INTERRUPTED: &str = "interrupted; run the same command to go on";
const BAR: &str = "{bar:30} {msg}  {elapsed}";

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
    /// Play against this rival, and not alone; may be repeated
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
    /// A game is worth its points, plus this times the lead in score as a share of both scores [default: 0.125]
    #[arg(long, value_name = "POINTS", requires = "against", value_parser = margin)]
    margin: Option<f64>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    ranked: Ranked,
    #[command(flatten)]
    thinking: Thinking,
    #[command(flatten)]
    dealing: Dealing,
    #[command(flatten)]
    loading: Loading,
}

fn margin(text: &str) -> Result<f64, &'static str> {
    match text.parse() {
        Ok(points) if (0.0..=1000.0).contains(&points) => Ok(points),
        _ => Err("it must be a number from 0 to 1000"),
    }
}

impl Tune {
    pub fn run(self, registry: &Registry) -> Result<()> {
        let options = self.loading.options(registry)?;
        let ScriptMember { spec, strategy } = Roster::one(&self.strategy, &options)?;
        strategy.announce(&console::log());
        let space = Space::new(&strategy)?;
        let rivals = self.rivals(&strategy, options)?;
        let output = Output::claim(self.out.clone().unwrap_or_else(|| beside_the_original(&strategy)))?;
        let rules = strategy.rules().clone();
        let tuning = Tuning {
            strategy: &strategy,
            rivals: &rivals,
            config: &self.dealing.varied_config(rules)?,
            seed: self.dealing.seed_or(output.earlier.as_ref().map(|earlier| earlier.seed)),
            population: self.population.map(|count| count as usize),
            games: self.games,
            margin: self.margin,
            ranking: self.ranking(&strategy, output.earlier.as_ref())?,
            pool: &self.dealing.pool()?,
        };

        let mut state = self.play_generations(&tuning, &space, &output.checkpoint)?;
        let tuned = space.strategy(&state.cma.best_guess)?;
        let gain = measure_gain(&tuning, &tuned, &state)?;

        let findings = findings(&gain, &tuning);
        let mut text = String::new();
        for line in header(&tuning, &state).iter().chain(&findings) {
            text += &format!("//! {}\n", printable(line));
        }
        text += &format!("const EXTENDS = {};\n", quoted(&output.parent(&spec.source, &strategy)?));
        text += &space.constants(&tuned)?;
        let out = output.write(&text, &mut state)?;
        if self.json {
            return console::print_json(&outcome_json(&out, &state, &tuned, &gain, &tuning));
        }
        console::print(format!("{}\nWrote {}\n", findings.join("\n"), out.display()))
    }

    /// A run that goes on keeps its aim, and `--margin` is a part of the points.
    fn ranking(&self, strategy: &Strategy, earlier: Option<&Checkpoint>) -> Result<Ranking> {
        if self.margin.is_some() && self.ranked.rank == Some(Ranking::Score) {
            bail!(Usage("`--margin` adds to the points for a win, so it has no place beside `--rank score`"));
        }
        let usual = if self.margin.is_some() { Ranking::Wins } else { strategy.rules().set.objective().ranking };
        let ranking = self.ranked.rank.or(earlier.map(|earlier| earlier.rank)).unwrap_or(usual);
        if self.ranked.rank.is_none() && ranking != usual {
            console::note(&format!(
                "this run was begun for {}, and goes on so; another `--out` starts afresh",
                ranking.name()
            ));
        }
        Ok(ranking)
    }

    fn rivals(&self, strategy: &Strategy, options: RosterOptions) -> Result<Vec<Arc<dyn Contestant>>> {
        // Against a copy with the same weights, whatever one seat gains the other loses.
        let rules = &strategy.rules().set;
        if self.against.is_empty() && rules.script().is_some() && rules.contest() == Contest::Payoff {
            console::note("with no `--against`, the rival is the script as it is");
            return Ok(vec![plotwright_arena::silent(strategy.clone())]);
        }
        let options = RosterOptions { think_ms: self.thinking.think, ..options.for_rivals_of(strategy) };
        Ok(Roster::of(&self.against, &options)?.contestants(&console::log())?)
    }

    fn play_generations(&self, tuning: &Tuning<'_>, space: &Space, checkpoint: &Path) -> Result<Checkpoint> {
        let mut state = tuning.start(space, checkpoint)?;
        console::notice(format_args!(
            "tuning {} with {} candidates, from generation {}; the checkpoint is {}",
            counted(space.keys().len() as u64, "weight"),
            state.population(),
            state.generation + 1,
            checkpoint.display()
        ));
        let bar = console::bar(100, BAR);
        let tick = |share: f64| bar.set_position((100.0 * share) as u64);
        let shown = |value: f64| if tuning.is_for_score() { figure(value) } else { percent(value) };
        // With a margin, a game that is capped still counts.
        let mut has_warned = self.margin.is_some();
        while state.generation < self.generations {
            bar.set_message(format!("generation {} of {}", state.generation + 1, self.generations));
            let progress = tuning.advance(space, &mut state, tick)?.context(INTERRUPTED)?;
            state.write(checkpoint)?;
            if !has_warned && let Some(notice) = &progress.notice {
                console::note(notice);
                has_warned = true;
            }
            let lead = self.margin.map_or(String::new(), |_| format!(", mean lead {}", percent(progress.lead)));
            console::notice(format_args!(
                "generation {}: median {}, best {}{lead} ({} each)",
                progress.generation,
                shown(progress.median),
                shown(progress.best),
                counted(progress.games, "game")
            ));
        }
        Ok(state)
    }
}

fn beside_the_original(strategy: &Strategy) -> PathBuf {
    let folder = strategy.path().and_then(Path::parent).unwrap_or(Path::new(""));
    folder.join(format!("{}_tuned.rhai", strategy.name()))
}

fn measure_gain(tuning: &Tuning<'_>, tuned: &Strategy, state: &Checkpoint) -> Result<Gain> {
    let bar = console::bar(100, BAR).with_message("before and after, on fresh seeds");
    tuning.test(tuned, state, |share| bar.set_position((100.0 * share) as u64))?.context(INTERRUPTED)
}

fn header(tuning: &Tuning<'_>, state: &Checkpoint) -> [String; 2] {
    let names: Vec<&str> = tuning.rivals.iter().map(|rival| rival.name()).collect();
    let for_score = tuning.is_for_score().then(|| format!("for mean {}", tuning.config.rules.set.score_name()));
    let against = (!names.is_empty()).then(|| format!("against {}", names.join(", ")));
    let aim = for_score.into_iter().chain(against).collect::<Vec<_>>().join(" ");
    let overrides = tuning.strategy.overrides();
    let mut settings: String = overrides.search.iter().map(|(key, value)| format!(", search {key}={value}")).collect();
    if let Some(budget) = overrides.caps.budget {
        settings += &format!(", budget {budget}");
    }
    if let Some(plot) = &overrides.plot {
        settings += &format!(", in plot {plot}");
    }
    if let Some(margin) = tuning.margin {
        settings += &format!(", margin {margin}");
    }
    let generations = counted(state.generation, "generation");
    [
        format!("`{}`, tuned {aim} under {}{settings}.", tuning.strategy.name(), tuning.config.rules),
        format!("CMA-ES, {generations} of {} candidates, seed {}.", state.population(), state.seed),
    ]
}

fn is_surely_positive(values: Moments) -> bool {
    values.mean() > Z95 * values.stderr()
}

fn findings(gain: &Gain, tuning: &Tuning<'_>) -> Vec<String> {
    let unit = if tuning.is_for_score() { tuning.config.rules.set.score_name() } else { "% of the points" };
    let scale = if tuning.is_for_score() { 1.0 } else { 50.0 };
    let shown = |moments: Moments| with_error(scale * moments.mean(), scale * Z95 * moments.stderr());
    let mut findings = vec![format!(
        "In {} on unseen seeds: before {}, after {} {unit} (95% intervals).",
        counted(gain.after.count, "game"),
        shown(gain.before),
        shown(gain.after)
    )];
    let difference = shown(gain.difference);
    if tuning.margin.is_some() {
        let scale = 100.0 / PARTS_OF_A_LEAD;
        let change = with_error(scale * gain.lead.mean(), scale * Z95 * gain.lead.stderr());
        findings.push(format!(
            "Its lead in {} changed by {change} % of both scores.",
            tuning.config.rules.set.score_name()
        ));
    }
    findings.push(if is_surely_positive(gain.difference) {
        format!("Tuning gained {difference} {unit}.")
    } else if tuning.margin.is_some() && is_surely_positive(gain.lead) {
        format!("Its points show no gain (the difference is {difference}): `compare` the two in whole games.")
    } else {
        format!("Nothing was gained that these games can show (the difference is {difference}): keep the original.")
    });
    if gain.forfeits > 0 {
        let games = counted(gain.forfeits, "game");
        findings.push(format!("The tuned script failed in {games}; `plotwright check` may say why."));
    }
    findings
}

fn outcome_json(out: &Path, state: &Checkpoint, tuned: &Strategy, gain: &Gain, tuning: &Tuning<'_>) -> Value {
    let scale = if tuning.is_for_score() { 1.0 } else { 0.5 };
    let figures = |moments: Moments| json!({ "mean": scale * moments.mean(), "stderr": scale * moments.stderr() });
    json!({
        "out": out.to_string_lossy(),
        "seed": state.seed,
        "rank": if tuning.is_for_score() { Ranking::Score } else { Ranking::Wins },
        "generations": state.generation,
        "weights": tuned.overrides().weights,
        "games": gain.after.count,
        "before": figures(gain.before),
        "after": figures(gain.after),
        "difference": figures(gain.difference),
        "gained": is_surely_positive(gain.difference),
    })
}
