//! Trains a script's `MODEL` by playing, and writes its file.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use plotwright_arena::{Contestant, EntrantSpec, OutsideBot, Ready, Roster, RosterOptions, silent};
use plotwright_core::text::{counted, grouped, printable};
use plotwright_core::{Contest, Error, ErrorKind, Interests, LearningGoal, Ranking, Result, cancel, limits};
use plotwright_language::{LoadOptions, ModelChoice};
use plotwright_learn::{Budget, EvaluationResult, ModelOutput, Plan, SaveStatus, TrainingEvent, goal_of, ranking_of};
use plotwright_script::{Strategy, StrategySpec};
use plotwright_ui::format::{figure, with_error};
use plotwright_ui::text::curve;
use serde_json::{Value, json};

use super::options::{Options, check_range};
use super::progress::Stage;
use crate::Entrant;

const DEFAULT_MINUTES: f64 = 1.0;
/// The final evaluation takes this fraction of the training time, within the limits below.
const EVALUATION_TIME_FRACTION: f64 = 0.1;
const EVALUATION_SECONDS: [f64; 2] = [2.0, 60.0];

/// Trains a script's `MODEL`: `plotwright train`. The model's file is saved periodically, and running it again resumes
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
    /// Called periodically with the training's progress. Training stops if it returns false.
    pub(crate) on_tick: Option<OnTick>,
    /// Called when training has ended, and the model is in its file.
    pub(crate) on_saved: Option<OnSaved>,
    pub(crate) options: Options,
}

type OnTick = Arc<dyn Fn(&plotwright_learn::Progress) -> bool + Send + Sync>;
type OnSaved = Arc<dyn Fn(&plotwright_model::History) + Send + Sync>;

/// The result of a [`Train`]. It displays as the command prints it.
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
    /// Prepares to train `script`, by default for one minute.
    pub fn new(script: impl Into<Entrant>) -> Self {
        let (entry, budget) = (script.into().0, time_budget(DEFAULT_MINUTES));
        Self {
            entry,
            budget,
            rivals: Vec::new(),
            test_games: None,
            on_tick: None,
            on_saved: None,
            options: Options::default(),
        }
    }

    setters! {
        /// Trains for this many minutes, on top of any earlier training.
        minutes(minutes: f64) => |it| it.budget = time_budget(minutes);
        /// Trains on this many more games instead of for a time. On one thread, the same seed gives the same model.
        games(games: u64) => |it| it.budget = games_budget(games);
        /// Adds a rival to play against, in place of the script itself. A model with a policy meets it only in the
        /// test.
        against(rival: impl Into<Entrant>) => |it| it.rivals.push(rival.into());
        /// Hands the games of a model with a policy to an executor, as jobs. The model is still trained here.
        executor(executor: impl crate::Executor + 'static) => |it| it.options.executor = Some(Arc::new(executor));
        /// Sets the number of games in the final evaluation. By default it lasts a tenth of the training time.
        test_games(games: u64) => |it| it.test_games = Some(games);
        /// Sets whether the model learns to win or to score. By default that follows the game's [`Goal`](crate::Goal).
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
        let has_policy = strategy.program().policy_shape().is_some();
        if options.executor.is_some() && !has_policy {
            return Err(Error::usage("only a `MODEL` with `policy: true` is trained on a cluster")
                .help("other models learn from each move as it is played, so they train on this machine's cores"));
        }
        let is_solved = goal == LearningGoal::Equilibrium;
        let own_ranking = strategy.rules().properties().objective.ranking;
        if (has_policy || is_solved) && options.rank.is_some_and(|rank| rank != own_ranking) {
            return Err(Error::usage("this model learns what its game is played for, which `--rank` cannot change")
                .help("set `GOAL` in the game"));
        }
        let mut output = ModelOutput::claim(&strategy)?;
        let seed = options.seed_or(output.earlier_history().map(|earlier| earlier.seed));
        let ranking = ranking_of(&strategy, options.rank, &output);
        // A mixed strategy varies its games by itself.
        let config = if is_solved { options.config(strategy.rules()) } else { options.varied_config(strategy.rules()) };
        let opening = config?.opening;
        let max_moves = options.max_moves;
        let plan = Plan { strategy: &strategy, spec: &spec, goal, ranking, rivals: &rivals, seed, max_moves, opening };
        announce(&plan, &output, options);

        let started = Instant::now();
        let history = plotwright_learn::train(&plan, budget, &options.pool(), &mut output, |event| match event {
            TrainingEvent::Tick(progress) => {
                options.report_share(Stage::Training, progress.share_spent(), String::new());
                self.on_tick.as_ref().is_none_or(|on_tick| on_tick(progress))
            }
            TrainingEvent::Saved(status) => {
                options.tell(status_line(status));
                true
            }
        })?;
        if let Some(on_saved) = &self.on_saved {
            on_saved(&history);
        }
        let seconds = started.elapsed().as_secs_f64();
        let file = output.path.to_string_lossy();
        let cancelled = |message: String| Err(Error::new(ErrorKind::Cancelled, message));
        if cancel::is_cancelled() {
            return cancelled(format!(
                "interrupted; what was learned is in {file}, and the same command goes on from there"
            ));
        }
        let trained = StrategySpec {
            options: LoadOptions { model: ModelChoice::Declared, ..spec.options.clone() },
            ..spec.clone()
        };
        let test = || trained.load().and_then(|trained| Ok((self.evaluate(&plan, &trained, seconds)?, trained)));
        let Some((evaluation, trained)) = cancel::unless_cancelled(test())? else {
            return cancelled(format!("the final measurement was interrupted; the model is in {file}"));
        };
        let unit = &evaluation.unit;
        let test_mean = evaluation.metrics.mean();
        let mut json = json!({
            "file": file,
            "goal": goal,
            "rank": ranking,
            "seed": seed,
            "seconds": seconds,
            "games": history.games,
            "moves": history.moves,
            "curve": history.curve,
            "curve_unit": history.unit,
            "curve_has_search": history.curve_has_search,
            "test": {
                "unit": unit,
                "games": evaluation.metrics.count,
                "unfinished": evaluation.unfinished,
                "mean": test_mean,
                "stderr": evaluation.metrics.stderr(),
            },
        });
        let mut text = curve::text(&history);
        if let Some(situations) = trained.model().and_then(|model| model.shape.situations()) {
            let exact = if history.is_sampled { None } else { history.curve.last().map(|point| point.mean) };
            json["situations"] = situations.count().into();
            json["exploitability"] = exact.into();
            text += &format!("It tells {} apart", counted(situations.count() as u64, "situation"));
            text += &exact.map_or_else(
                || "; `plotwright exploit` bounds its exploitability.\n".to_owned(),
                |exact| format!(", and has {} {}.\n", figure(exact), history.unit),
            );
        }
        text += &format!("{}Wrote {}\n", verdict(&evaluation, unit), printable(&file));
        Ok(Trained { file: output.path.clone(), games: history.games, test_mean, text, json })
    }

    fn rivals(&self, strategy: &Strategy) -> Result<Vec<Arc<dyn Contestant>>> {
        if !self.rivals.is_empty() && strategy.rules().properties().contest == Contest::Race {
            return Err(Error::usage("these rules are played alone, so there is no place for `--against`"));
        }
        let loading = self.options.loading().for_rivals_of(strategy);
        let rival = |Entrant(entry): &Entrant| match &entry.ready {
            Some(Ready::Program(make)) => {
                let agent = OutsideBot { name: entry.script.to_string_lossy().into(), program: make(strategy.rules()) };
                Ok(agent.contestant(&self.options.log()))
            }
            _ => Ok(silent(Roster::one(entry, &loading)?.strategy)),
        };
        self.rivals.iter().map(rival).collect()
    }

    fn evaluate(&self, plan: &Plan<'_>, trained: &Strategy, seconds: f64) -> Result<EvaluationResult> {
        let [least, most] = EVALUATION_SECONDS;
        let time = Duration::from_secs_f64((EVALUATION_TIME_FRACTION * seconds).clamp(least, most));
        let tick = |games: u64| self.options.report(Stage::Testing, games, self.test_games, String::new());
        let result = plan.evaluate(trained, self.test_games, time, &self.options.pool(), tick)?;
        cancel::check().map(|()| result)
    }
}

impl Trained {
    /// All statistics, including the learning curve, as `--json` prints them.
    pub fn json(&self) -> Value {
        self.json.clone()
    }
}

impl fmt::Display for Trained {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

pub(super) fn games_budget(games: u64) -> Result<Budget> {
    check_range("games", Some(games), 1..=limits::GAMES)?;
    Ok(Budget::Games(games))
}

pub(super) fn time_budget(minutes: f64) -> Result<Budget> {
    if !(0.001..=limits::TRAINING_MINUTES).contains(&minutes) {
        return Err(Error::usage("give a number of minutes from 0.001 to a million"));
    }
    Ok(Budget::Time(Duration::from_secs_f64(60.0 * minutes)))
}

fn announce(plan: &Plan<'_>, output: &ModelOutput, options: &Options) {
    if let Some(warning) = &output.lock.warning {
        options.tell(warning);
    }
    let has_policy = plan.strategy.program().policy_shape().is_some();
    let aim = match plan.goal {
        _ if has_policy => "which moves to try and how a game will end",
        LearningGoal::Reward => "the rewards still to come",
        LearningGoal::Survival => "how to survive",
        LearningGoal::Result => "how a game will end",
        LearningGoal::Equilibrium => "how often to play each move",
    };
    let is_solved = plan.goal == LearningGoal::Equilibrium;
    let rules = plan.strategy.rules().to_string();
    // The size of a policy network depends on the numbers that its inputs turn out to hold.
    let is_self_taught = has_policy || is_solved;
    let size = if is_self_taught {
        "by self-play".to_owned()
    } else {
        format!("({} numbers)", grouped(output.shape.numbers()))
    };
    options.tell(format_args!("training {} {size} under {rules}, to learn {aim}", output.path.display()));
    if is_self_taught && !plan.rivals.is_empty() {
        options.note("this model learns from its own games, and meets `--against` only in the closing test");
    }
    let properties = plan.strategy.rules().properties();
    if is_solved && (*properties.seats.end() != 2 || properties.objective.interests != Interests::Opposed) {
        options.note("this is not a game of two opposed seats, so nothing is guaranteed: it may reach no equilibrium");
    }
    let Some(earlier) = output.earlier_history() else { return };
    options.tell(format_args!("going on from {}", counted(earlier.games, earlier.counts())));
    if earlier.rules != rules {
        options.note(format!("it was last trained under {}", printable(&earlier.rules)));
    }
    if earlier.goal == LearningGoal::Result && plan.ranking != plan.strategy.rules().properties().objective.ranking {
        options.note(format!(
            "it has learned to play for {}, and goes on so; another `file` starts afresh",
            plan.ranking.name()
        ));
    }
    if is_solved {
        return;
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

fn status_line(SaveStatus { elapsed, history, scores }: &SaveStatus) -> String {
    let seconds = elapsed.as_secs();
    let mut line =
        format!("{:>3}:{:02}  saved after {}", seconds / 60, seconds % 60, counted(history.games, history.counts()));
    line += &format!(" and {}", counted(history.moves, "move"));
    if scores.count > 0 {
        line += &format!("; lately {} {}", with_error(scores.mean(), scores.stderr()), history.unit);
    } else if let Some(point) = history.curve.last()
        && (history.has_policy || history.goal == LearningGoal::Equilibrium)
    {
        line += &format!("; {} {}", with_error(point.mean, point.stderr), history.unit);
    }
    line
}

fn verdict(evaluation: &EvaluationResult, unit: &str) -> String {
    if evaluation.metrics.count == 0 {
        return String::new();
    }
    let games = counted(evaluation.metrics.count, "game");
    let mean = with_error(evaluation.metrics.mean(), evaluation.metrics.stderr());
    let mut text =
        format!("In {games} on unseen seeds, as the script plays: {mean} {unit} (mean and standard error).\n");
    if evaluation.unfinished > 0 {
        text += &format!("{} of them did not end in time, and count as they stood.\n", grouped(evaluation.unfinished));
    }
    text
}
