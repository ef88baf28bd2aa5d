use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use clap::Args;
use plotwright_arena::{Contestant, Pool, Roster, RosterOptions, ScriptMember};
use plotwright_core::text::{counted, grouped, printable};
use plotwright_core::{Contest, LearningGoal, Registry, interrupt, limits};
use plotwright_language::ModelChoice;
use plotwright_learn::{Budget, Exam, ExamResult, ModelOutput, Plan, Status, TrainingNews};
use plotwright_model::History;
use plotwright_script::Strategy;
use plotwright_ui::format::with_error;
use plotwright_ui::text::curve;
use serde_json::json;

use super::console;
use super::console::Usage;
use super::options::{Dealing, Loading, Ranked, count, finite};

const USUAL_MINUTES: f64 = 1.0;
/// The final measurement takes this share of the training's time, within bounds.
const SHARE_FOR_THE_EXAM: f64 = 0.1;
const EXAM_SECONDS: [f64; 2] = [2.0, 60.0];

/// Teach a script's MODEL by playing, and write its file
#[derive(Args)]
#[command(after_help = "Running it again goes on from the file. `watch` picks up each save.

Examples:
  plotwright train scholar_large --minutes 60
  plotwright train mine.rhai --rule height=10 --minutes 5
  plotwright train mine.rhai --rules guideline --against dt20")]
pub struct Train {
    /// A script with a MODEL, or a bundled name; only the model's file is changed
    strategy: PathBuf,
    /// Train for this much longer [default: 1]
    #[arg(long, value_name = "N", value_parser = minutes, conflicts_with = "games")]
    minutes: Option<f64>,
    /// Train on this many more games; on one thread, a seed then repeats the model
    #[arg(long, value_name = "N", value_parser = count(limits::GAMES))]
    games: Option<u64>,
    /// Where the game has rivals, play this script and not itself; may be repeated
    #[arg(long, value_name = "STRATEGY")]
    against: Vec<PathBuf>,
    /// Games for the final measurement [default: as many as take a tenth of the training's time, and at least 10]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(0..=limits::GAMES))]
    test_games: Option<u64>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    ranked: Ranked,
    #[command(flatten)]
    dealing: Dealing,
    #[command(flatten)]
    loading: Loading,
}

fn minutes(text: &str) -> Result<f64, String> {
    match finite(text) {
        Ok(minutes) if (0.001..=limits::TRAINING_MINUTES).contains(&minutes) => Ok(minutes),
        _ => Err(format!("it must be a number from 0.001 to {}, with no unit", grouped(limits::TRAINING_MINUTES))),
    }
}

impl Train {
    pub fn run(self, registry: &Registry) -> Result<()> {
        let options = self.loading.options(registry)?;
        let without_model = RosterOptions { model: ModelChoice::Unread, ..options.clone() };
        let ScriptMember { spec, strategy } = Roster::one(&self.strategy, &without_model)?;
        strategy.announce(&console::log());
        let goal = plotwright_learn::goal_of(&strategy)?;
        let rivals = self.rivals(&strategy, options)?;
        let mut output = ModelOutput::claim(&strategy)?;
        let seed = self.dealing.seed_or(output.earlier_history().map(|earlier| earlier.seed));
        let ranking = plotwright_learn::ranking_of(&strategy, self.ranked.rank, &output);
        let opening = self.dealing.varied_config(strategy.rules().clone())?.opening;
        let plan = Plan {
            strategy: &strategy,
            spec: &spec,
            goal,
            ranking,
            rivals: &rivals,
            seed,
            max_moves: self.dealing.max_moves,
            opening,
        };
        announce(&plan, &output);

        let pool = self.dealing.pool()?;
        let started = Instant::now();
        let history = self.learn(&plan, &pool, &mut output)?;
        let unit = &history.unit;
        let seconds = started.elapsed().as_secs_f64();
        let file = output.path.to_string_lossy();
        if interrupt::is_requested() {
            bail!("interrupted; what was learned is in {file}, and the same command goes on from there");
        }
        let exam = self.examine(&plan, &pool, seconds)?;
        if interrupt::is_requested() {
            bail!("the final measurement was interrupted; the model is in {file}");
        }

        if self.json {
            return console::print_json(&json!({
                "file": file,
                "goal": goal,
                "rank": ranking,
                "seed": seed,
                "seconds": seconds,
                "games": history.games,
                "moves": history.moves,
                "curve": history.curve,
                "curve_has_search": history.curve_has_search,
                "test": {
                    "unit": unit,
                    "games": exam.figures.count,
                    "unfinished": exam.unfinished,
                    "mean": exam.figures.mean(),
                    "stderr": exam.figures.stderr(),
                },
            }));
        }
        console::print(format!("{}{}Wrote {}\n", curve::text(&history), verdict(&exam, unit), printable(&file)))
    }

    fn rivals(&self, strategy: &Strategy, options: RosterOptions) -> Result<Vec<Arc<dyn Contestant>>> {
        if !self.against.is_empty() && strategy.rules().set.contest() == Contest::Race {
            return Err(Usage("these rules are played alone, so there is no place for `--against`").into());
        }
        let options = options.for_rivals_of(strategy);
        let mut rivals = Vec::new();
        for rival in &self.against {
            rivals.push(plotwright_arena::silent(Roster::one(rival, &options)?.strategy));
        }
        Ok(rivals)
    }

    fn learn(&self, plan: &Plan<'_>, pool: &Pool, output: &mut ModelOutput) -> Result<History> {
        let time = Duration::from_secs_f64(60.0 * self.minutes.unwrap_or(USUAL_MINUTES));
        let budget = self.games.map_or(Budget::Time(time), Budget::Games);
        let bar = console::bar(1000, "{bar:30} {percent}%  {elapsed}");
        let _saving = console::allow_time_to_stop();
        let tell = |news: TrainingNews<'_>| {
            match news {
                TrainingNews::Tick(progress) => bar.set_position((1000.0 * progress.share_spent()) as u64),
                TrainingNews::Saved(status) => console::notice(status_line(&status)),
            }
            true
        };
        Ok(plotwright_learn::train(plan, budget, pool, output, tell)?)
    }

    fn examine(&self, plan: &Plan<'_>, pool: &Pool, seconds: f64) -> Result<ExamResult> {
        let mut spec = plan.spec.clone();
        spec.options.model = ModelChoice::Declared;
        let trained = spec.load()?;
        let time = Duration::from_secs_f64((SHARE_FOR_THE_EXAM * seconds).clamp(EXAM_SECONDS[0], EXAM_SECONDS[1]));
        let bar = console::bar(0, "measuring on unseen seeds: {human_pos} games  {elapsed}");
        Ok(Exam { plan, trained: &trained, games: self.test_games, time }.run(pool, |games| bar.set_position(games))?)
    }
}

fn announce(plan: &Plan<'_>, output: &ModelOutput) {
    if let Some(warning) = &output.lock.warning {
        console::notice(warning);
    }
    let aim = match plan.goal {
        LearningGoal::Reward => "the rewards still to come",
        LearningGoal::Survival => "how to survive",
        LearningGoal::Result => "how a game will end",
    };
    let rules = plan.strategy.rules().to_string();
    let numbers = grouped(output.shape.numbers());
    console::notice(format_args!(
        "training {} ({numbers} numbers) under {rules}, to learn {aim}",
        output.path.display()
    ));
    let Some(earlier) = output.earlier_history() else { return };
    console::notice(format_args!("going on from {}", counted(earlier.games, "game")));
    if earlier.rules != rules {
        console::note(&format!("it was last trained under {}", printable(&earlier.rules)));
    }
    if earlier.goal == LearningGoal::Result && plan.ranking != plan.strategy.rules().set.objective().ranking {
        console::note(&format!(
            "it has learned to play for {}, and goes on so; another `file` starts afresh",
            plan.ranking.name()
        ));
    }
    if let Some(edited) = plan.strategy.edits_since(&earlier.code, earlier.goal) {
        console::note(&format!(
            "it was trained before a change to {edited}, and must unlearn the old values; another `file` starts afresh"
        ));
    }
    if plan.max_moves.is_some() {
        console::note("`--max-moves` keeps the rest of a game from it, and it may unlearn that");
    }
}

fn status_line(status: &Status) -> String {
    let seconds = status.elapsed.as_secs();
    let mut line = format!("{:>3}:{:02}  saved after {}", seconds / 60, seconds % 60, counted(status.games, "game"));
    line += &format!(" and {}", counted(status.moves, "move"));
    if status.scores.count > 0 {
        line += &format!("; lately {} {}", with_error(status.scores.mean(), status.scores.stderr()), status.unit);
    }
    line
}

fn verdict(exam: &ExamResult, unit: &str) -> String {
    if exam.figures.count == 0 {
        return String::new();
    }
    let games = counted(exam.figures.count, "game");
    let mean = with_error(exam.figures.mean(), exam.figures.stderr());
    let mut text =
        format!("In {games} on unseen seeds, as the script plays: {mean} {unit} (mean and standard error).\n");
    if exam.unfinished > 0 {
        text += &format!("{} of them did not end in time, and count as they stood.\n", grouped(exam.unfinished));
    }
    text
}
