//! Teaches a script's `MODEL` by playing, and writes its file.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use plotwright_arena::{Contestant, EntrantSpec, Ready, Roster, RosterOptions, silent};
use plotwright_core::text::{counted, grouped, printable};
use plotwright_core::{Contest, Error, ErrorKind, LearningGoal, Ranking, Result, cancel, limits};
use plotwright_language::ModelChoice;
use plotwright_learn::{Budget, Exam, ExamResult, ModelOutput, Plan, SaveStatus, TrainingNews, goal_of, ranking_of};
use plotwright_script::{Strategy, StrategySpec};
use plotwright_ui::format::with_error;
use plotwright_ui::text::curve;
use serde_json::{Value, json};

use super::options::{Options, check_range};
use super::progress::Stage;
use crate::Entrant;

const USUAL_MINUTES: f64 = 1.0;
/// The final measurement takes this share of the training's time, within bounds.
const SHARE_FOR_THE_EXAM: f64 = 0.1;
const EXAM_SECONDS: [f64; 2] = [2.0, 60.0];

/// Trains a script's `MODEL`: `plotwright train`. The model's file is saved as it goes, and running it again goes on
/// from that file.
///
/// ```no_run
/// let trained = plotwright::Train::new("tiles.rhai").minutes(5.0).run()?;
/// println!("{} now scores {}", trained.file.display(), trained.test_mean);
/// # Ok::<(), plotwright::Error>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Train {
    entry: EntrantSpec,
    budget: Result<Budget>,
    rivals: Vec<Entrant>,
    pub(crate) test_games: Option<u64>,
    /// Is shown the learning curve as it grows, and says whether to go on.
    pub(crate) on_tick: Option<OnTick>,
    pub(crate) options: Options,
}

type OnTick = Arc<dyn Fn(&plotwright_learn::Progress) -> bool + Send + Sync>;

/// What a [`Train`] came to. It displays as the command prints it.
#[derive(Clone, Debug)]
pub struct Trained {
    /// The model's file.
    pub file: PathBuf,
    /// The games that the model has learned from, in all its runs.
    pub games: u64,
    /// How the script did on unseen seeds: its mean score, or against rivals its percentage of the points.
    pub test_mean: f64,
    text: String,
    json: Value,
}

impl Train {
    /// For one minute.
    pub fn new(script: impl Into<Entrant>) -> Self {
        let (entry, options) = (script.into().0, Options::default());
        Self { entry, budget: time_budget(USUAL_MINUTES), rivals: Vec::new(), test_games: None, on_tick: None, options }
    }

    setters! {
        /// Trains for this much longer.
        minutes(minutes: f64) => |it| it.budget = time_budget(minutes);
        /// Trains on this many more games, in place of a time. On one thread, a seed then repeats the model.
        games(games: u64) => |it| it.budget = check_range("games", Some(games), 1..=limits::GAMES).map(|()| Budget::Games(games));
        /// Adds a rival to play against, in place of the script itself.
        against(rival: impl Into<Entrant>) => |it| it.rivals.push(rival.into());
        /// Games for the closing test. By default, as many as take a tenth of the training's time, and at least 10.
        test_games(games: u64) => |it| it.test_games = Some(games);
        /// Whether it learns to win or to score. By default that follows the game's [`Goal`](crate::Goal).
        rank(ranking: Ranking) => |it| it.options.rank = Some(ranking);
    }
    game_setters!();

    /// Trains, and then tests the script on unseen seeds.
    ///
    /// # Errors
    /// If an option is wrong, the script has no model of its own or fails, the file cannot be written, or it is
    /// cancelled. What was learned until then is saved.
    pub fn run(&self) -> Result<Trained> {
        self.options.run(|| {
            let without_model = RosterOptions { model: ModelChoice::Unread, ..self.options.loading() };
            self.train(Roster::one(&self.entry, &without_model)?.spec)
        })
    }

    pub(crate) fn train(&self, mut spec: StrategySpec) -> Result<Trained> {
        let (options, budget) = (&self.options, self.budget.clone()?);
        spec.options.model = ModelChoice::Unread;
        let strategy = spec.load()?;
        strategy.announce(&options.log());
        let goal = goal_of(&strategy)?;
        let rivals = self.rivals(&strategy)?;
        let mut output = ModelOutput::claim(&strategy)?;
        let seed = options.seed_or(output.earlier_history().map(|earlier| earlier.seed));
        let ranking = ranking_of(&strategy, options.rank, &output);
        let opening = options.varied_config(strategy.rules())?.opening;
        let plan = Plan {
            strategy: &strategy,
            spec: &spec,
            goal,
            ranking,
            rivals: &rivals,
            seed,
            max_moves: options.max_moves,
            opening,
        };
        announce(&plan, &output, options);

        let started = Instant::now();
        let history = plotwright_learn::train(&plan, budget, &options.pool(), &mut output, |news| match news {
            TrainingNews::Tick(progress) => {
                options.report_share(Stage::Training, progress.share_spent(), String::new());
                self.on_tick.as_ref().is_none_or(|on_tick| on_tick(progress))
            }
            TrainingNews::Saved(status) => {
                options.tell(status_line(&status));
                true
            }
        })?;
        let seconds = started.elapsed().as_secs_f64();
        let file = output.path.to_string_lossy();
        let cancelled = |message: String| Err(Error::new(ErrorKind::Cancelled, message));
        if cancel::is_cancelled() {
            return cancelled(format!(
                "interrupted; what was learned is in {file}, and the same command goes on from there"
            ));
        }
        let Some(exam) = cancel::unless_cancelled(self.examine(&plan, seconds))? else {
            return cancelled(format!("the final measurement was interrupted; the model is in {file}"));
        };
        let unit = &history.unit;
        let json = json!({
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
        });
        let text = format!("{}{}Wrote {}\n", curve::text(&history), verdict(&exam, unit), printable(&file));
        Ok(Trained { file: output.path.clone(), games: history.games, test_mean: exam.figures.mean(), text, json })
    }

    fn rivals(&self, strategy: &Strategy) -> Result<Vec<Arc<dyn Contestant>>> {
        if !self.rivals.is_empty() && strategy.rules().properties().contest == Contest::Race {
            return Err(Error::usage("these rules are played alone, so there is no place for `--against`"));
        }
        let loading = self.options.loading().for_rivals_of(strategy);
        let rival = |Entrant(entry): &Entrant| match &entry.ready {
            Some(Ready::Program(make)) => Ok(make(strategy.rules())),
            _ => Ok(silent(Roster::one(entry, &loading)?.strategy)),
        };
        self.rivals.iter().map(rival).collect()
    }

    fn examine(&self, plan: &Plan<'_>, seconds: f64) -> Result<ExamResult> {
        let mut spec = plan.spec.clone();
        spec.options.model = ModelChoice::Declared;
        let time = Duration::from_secs_f64((SHARE_FOR_THE_EXAM * seconds).clamp(EXAM_SECONDS[0], EXAM_SECONDS[1]));
        let exam = Exam { plan, trained: &spec.load()?, games: self.test_games, time };
        let tick = |games: u64| self.options.report(Stage::Testing, games, self.test_games, String::new());
        let result = exam.run(&self.options.pool(), tick)?;
        cancel::check().map(|()| result)
    }
}

impl Trained {
    /// Every figure, with the learning curve, as `--json` prints them.
    pub fn json(&self) -> Value {
        self.json.clone()
    }
}

impl fmt::Display for Trained {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

fn time_budget(minutes: f64) -> Result<Budget> {
    if !(0.001..=limits::TRAINING_MINUTES).contains(&minutes) {
        return Err(Error::usage("give a number of minutes from 0.001 to a million"));
    }
    Ok(Budget::Time(Duration::from_secs_f64(60.0 * minutes)))
}

fn announce(plan: &Plan<'_>, output: &ModelOutput, options: &Options) {
    if let Some(warning) = &output.lock.warning {
        options.tell(warning);
    }
    let aim = match plan.goal {
        LearningGoal::Reward => "the rewards still to come",
        LearningGoal::Survival => "how to survive",
        LearningGoal::Result => "how a game will end",
    };
    let rules = plan.strategy.rules().to_string();
    let numbers = grouped(output.shape.numbers());
    options.tell(format_args!("training {} ({numbers} numbers) under {rules}, to learn {aim}", output.path.display()));
    let Some(earlier) = output.earlier_history() else { return };
    options.tell(format_args!("going on from {}", counted(earlier.games, "game")));
    if earlier.rules != rules {
        options.note(format!("it was last trained under {}", printable(&earlier.rules)));
    }
    if earlier.goal == LearningGoal::Result && plan.ranking != plan.strategy.rules().properties().objective.ranking {
        options.note(format!(
            "it has learned to play for {}, and goes on so; another `file` starts afresh",
            plan.ranking.name()
        ));
    }
    if let Some(edited) = plan.strategy.edits_since(&earlier.code, earlier.goal) {
        options.note(format!(
            "it was trained before a change to {edited}, and must unlearn the old values; another `file` starts afresh"
        ));
    }
    if plan.max_moves.is_some() {
        options.note("`--max-moves` keeps the rest of a game from it, and it may unlearn that");
    }
}

fn status_line(status: &SaveStatus) -> String {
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
