//! The options that the workflows share, and the builder methods that set them.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use plotwright_arena::{Executor, MatchConfig, Openings, Pool, RosterOptions, RuleChange, draw_seed};
use plotwright_core::text::{counted, grouped};
use plotwright_core::{
    CancelToken, Contest, Error, GameInfo, GameOption, GivenPosition, RIVAL_BOARD_OPTION, Ranking, Registry, Result,
    Rules, WrittenPosition, cancel, limits, threads,
};
use plotwright_files::{read_board, read_source};
use plotwright_language::ModelChoice;
use plotwright_script::{Log, Overrides};
use plotwright_search::SettingValue;

use super::progress::{Progress, Stage};

/// How many random moves open each game, if the rules have no luck and the workflow needs its games to differ.
const USUAL_OPENING: u32 = 4;

pub type Callback<T> = Option<Arc<dyn Fn(&T) + Send + Sync>>;

#[derive(Clone, Default)]
pub struct Options {
    pub registry: Option<Registry>,
    pub rules: Option<Rules>,
    pub rule_changes: Vec<RuleChange>,
    pub overrides: Overrides,
    pub allow_programs: bool,
    pub interpret: bool,
    pub script_root: Option<PathBuf>,
    pub think_ms: Option<u64>,

    pub seed: Option<u64>,
    pub draws_seed: bool,
    /// The seed that is used if none is given, resumed or drawn.
    pub default_seed: u64,
    pub max_moves: Option<u64>,
    pub opening: Option<u32>,
    pub openings: Option<PathBuf>,
    pub threads: Option<usize>,
    pub rank: Option<Ranking>,
    /// The board to start from: a file's path, or the board's own text.
    pub board: Option<PathBuf>,
    /// The game's own options for the starting position, such as `queue`, by name.
    pub position: BTreeMap<String, String>,

    pub cancel: Option<CancelToken>,
    pub on_message: Callback<str>,
    pub on_progress: Callback<Progress>,
    pub executor: Option<Arc<dyn Executor>>,
}

/// Writes a builder method for each `name(parameters) => |builder| change;`.
macro_rules! setters {
    ($($(#[$doc:meta])* $name:ident($($parameter:ident: $type:ty),*) => |$builder:ident| $change:expr;)*) => {$(
        $(#[$doc])*
        pub fn $name(self, $($parameter: $type),*) -> Self {
            let mut $builder = self;
            $change;
            $builder
        }
    )*};
}

/// The methods of every workflow.
macro_rules! common_setters {
    () => {
        setters! {
            /// The registry in which names of games and strategies are looked up. By default, the one that the rules
            /// came from.
            registry(registry: &crate::Registry) => |it| it.options.registry = Some(registry.0.clone());
            /// The rules to play under. By default, those that the first strategy names or was loaded for.
            rules(rules: &crate::Rules) => |it| it.options.rules = Some(rules.0.clone());
            /// Changes one field of the rules, as `--rule` does. `value` is RON.
            rule(field: &str, value: &str) => |it| it.options.change_rule(field, value);
            /// Changes a weight of every script that has it, as `--set` does.
            set(weight: &str, value: f64) => |it| it.options.overrides.weights.insert(weight.to_owned(), value);
            /// Changes a key of every script's `SEARCH` to a number or a method's name, as `--search` does.
            search(key: &str, value: impl ToString) => |it| it.options.change_search(key, value.to_string());
            /// Limits every script to this many nodes a move, counting both the search and the script's own lookahead.
            budget(nodes: u64) => |it| it.options.overrides.caps.budget = Some(nodes);
            /// Forces this plot on every script that has a plot of this name.
            plot(name: &str) => |it| it.options.overrides.plot = Some(name.to_owned());
            /// With `true`, compiles nothing. The games are the same, but slower.
            interpret(interpret: bool) => |it| it.options.interpret = interpret;
            /// With `true`, the Python files in a folder of entrants are run. They are not sandboxed.
            allow_programs(allows: bool) => |it| it.options.allow_programs = allows;
            /// Lets scripts import and extend files anywhere under this folder.
            script_root(folder: impl Into<std::path::PathBuf>) => |it| it.options.script_root = Some(folder.into());
            /// The seed of all luck: the same scripts, rules and seed give the same games. By default it is 0, or the
            /// seed of the run that is resumed.
            seed(seed: u64) => |it| it.options.seed = Some(seed);
            /// Stops the work soon after the token is cancelled. The documentation of `run` says what is kept.
            cancel_with(token: &crate::CancelToken) => |it| it.options.cancel = Some(token.clone());
            /// Sets a callback for what the command would write to standard error: notes, warnings and the scripts'
            /// prints. By default they are dropped.
            on_message(tell: impl Fn(&str) + Send + Sync + 'static) =>
                |it| it.options.on_message = Some(std::sync::Arc::new(tell));
            /// Sets a callback for reports of progress.
            on_progress(tell: impl Fn(&crate::Progress) + Send + Sync + 'static) =>
                |it| it.options.on_progress = Some(std::sync::Arc::new(tell));
        }
    };
}

/// The methods of every workflow that plays whole games.
macro_rules! game_setters {
    () => {
        common_setters!();
        setters! {
            /// With `true`, a run that is given no seed draws a random one and reports it in a message, as the commands
            /// do.
            draw_seed(draws: bool) => |it| it.options.draws_seed = draws;
            /// Ends a game after this many moves. Solo games are then compared by score, and a battle is a draw.
            max_moves(max_moves: u64) => |it| it.options.max_moves = Some(max_moves);
            /// Starts each pair of games with this many random moves, in a game that payoffs decide.
            opening(moves: u32) => |it| it.options.opening = Some(moves);
            /// How many games are played at once; by default, one for each core. Only training's result depends on it.
            threads(threads: usize) => |it| it.options.threads = Some(threads);
        }
    };
}

/// The methods of every workflow that sets entrants against each other.
macro_rules! contest_setters {
    () => {
        game_setters!();
        setters! {
            /// Whether wins or the mean score count. By default that follows the game's [`Goal`](crate::Goal).
            rank(ranking: crate::Ranking) => |it| it.options.rank = Some(ranking);
            /// A file of starting positions, which the pairs of games take in turn. Each line is a record of moves, or
            /// a board.
            openings(file: impl Into<std::path::PathBuf>) => |it| it.options.openings = Some(file.into());
        }
        outside_setters!();
    };
}

/// The methods of every workflow that can involve other processes.
macro_rules! outside_setters {
    () => {
        setters! {
            /// The milliseconds that an outside bot has for a move. For a `tbp:` entrant under timed rules, a frame.
            think(milliseconds: u64) => |it| it.options.think_ms = Some(milliseconds);
            /// Hands the games to an executor, as jobs. The results are the same as without one.
            executor(executor: impl crate::Executor + 'static) =>
                |it| it.options.executor = Some(std::sync::Arc::new(executor));
        }
    };
}

/// The methods of every workflow that can start from a given position.
macro_rules! position_setters {
    () => {
        setters! {
            /// The board to start from: a file, or a board's text, as `--board` takes it.
            board(board: impl Into<std::path::PathBuf>) => |it| it.options.board = Some(board.into());
            /// Sets one of the game's own options for a position, such as `moves` or Tetris's `queue`.
            position(option: &str, value: &str) => |it| it.options.position.insert(option.to_owned(), value.to_owned());
        }
    };
}

impl Options {
    pub fn change_rule(&mut self, field: &str, value: &str) {
        self.rule_changes.push(RuleChange { field: field.to_owned(), value: value.to_owned() });
    }

    pub fn change_search(&mut self, key: &str, value: String) {
        self.overrides.search.insert(key.to_owned(), setting_value(value));
    }

    /// Checks the options, and runs a workflow under its cancel token.
    pub fn run<T: Send>(&self, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
        check_range("budget", self.overrides.caps.budget, 1..=limits::SEARCH_NODES)?;
        check_range("max_moves", self.max_moves, 1..=u64::MAX)?;
        check_range("think", self.think_ms, 1..=limits::THINK_MILLISECONDS)?;
        check_range("opening", self.opening.map(u64::from), 0..=limits::OPENING_MOVES)?;
        cancel::under(&self.cancel.clone().unwrap_or_else(cancel::current), || threads::with_large_stack(work))
    }

    pub fn tell(&self, message: impl fmt::Display) {
        if let Some(on_message) = &self.on_message {
            on_message(&message.to_string());
        }
    }

    pub fn note(&self, text: impl fmt::Display) {
        self.tell(format_args!("note: {text}"));
    }

    /// Where scripts' prints and warnings go.
    pub fn log(&self) -> Log {
        let only_messages = Self { on_message: self.on_message.clone(), ..Self::default() };
        Arc::new(move |event| only_messages.tell(event))
    }

    pub fn report(&self, stage: Stage, done: u64, total: Option<u64>, detail: String) {
        if let Some(on_progress) = &self.on_progress {
            on_progress(&Progress { stage, done, total, detail });
        }
    }

    pub fn report_share(&self, stage: Stage, share: f64, detail: String) {
        self.report(stage, (100.0 * share) as u64, Some(100), detail);
    }

    pub fn loading(&self) -> RosterOptions {
        let of_rules = || self.rules.as_ref().map(|rules| rules.registry.clone());
        RosterOptions {
            registry: self.registry.clone().or_else(of_rules).unwrap_or_else(crate::bundled::registry),
            protocols: plotwright_protocols::FOR_ENTRANTS,
            rules: self.rules.clone(),
            rule_changes: self.rule_changes.clone(),
            overrides: self.overrides.clone(),
            allow_bundled: true,
            allow_programs: self.allow_programs,
            interpret: self.interpret,
            script_root: self.script_root.clone(),
            model: ModelChoice::Declared,
            think_ms: self.think_ms,
        }
    }

    /// The run's seed: the given one, or else `stored` (that of a run being resumed), or else a drawn or default one.
    pub fn seed_or(&self, stored: Option<u64>) -> u64 {
        let draw = || {
            let seed = draw_seed();
            self.tell(format_args!("seed {seed} (deal these games again with `--seed {seed}`)"));
            seed
        };
        self.seed.or(stored).or_else(|| self.draws_seed.then(draw)).unwrap_or(self.default_seed)
    }

    pub fn pool(&self) -> Pool {
        let threads = self.threads.map(|threads| threads.clamp(1, limits::THREADS));
        Pool { executor: self.executor.clone(), log: self.log(), ..Pool::new(threads) }
    }

    /// The settings of each match, with the default cap on moves unless another is given.
    pub fn config(&self, rules: &Rules) -> Result<MatchConfig> {
        self.config_capped_at(rules, Some(self.max_moves.unwrap_or(limits::DEFAULT_MOVES)))
    }

    pub fn config_capped_at(&self, rules: &Rules, max_moves: Option<u64>) -> Result<MatchConfig> {
        let has_start = self.board.is_some() || !self.position.is_empty();
        let on_notice = |notice: &str| self.note(notice);
        let given = self.given_position(rules, None, &on_notice)?;
        let board = given.board.as_ref().map(|source| source.text().to_owned());
        let written = WrittenPosition { board, options: given.options.clone(), ..WrittenPosition::default() };
        let written_start = has_start.then_some(written);
        let start = has_start.then(|| rules.set_up(given)).transpose()?.map(Arc::from);
        let openings = self.openings.as_deref().map(|file| Openings::read(&read_source(file)?, rules)).transpose()?;
        MatchConfig {
            start,
            written_start,
            openings: openings.unwrap_or_default(),
            ..MatchConfig::new(rules.clone(), max_moves)
        }
        .with_opening(self.opening.unwrap_or(0))
    }

    /// Like `config`, but a game with no luck gets a random opening, since one game played again and again would
    /// teach nothing.
    pub fn varied_config(&self, rules: &Rules) -> Result<MatchConfig> {
        let config = self.config(rules)?;
        if self.opening.is_some() || config.has_luck() || rules.properties().contest != Contest::Payoff {
            return Ok(config);
        }
        for opening in (1..=USUAL_OPENING).rev() {
            match config.clone().with_opening(opening) {
                Ok(varied) => {
                    let moves = counted(opening.into(), "random move");
                    self.note(format_args!(
                        "{rules} has no luck, so games start with {moves}; `--opening` changes that"
                    ));
                    return Ok(varied);
                }
                Err(error) if error.is_fatal() => return Err(error),
                Err(_too_long) => {}
            }
        }
        Ok(config)
    }

    /// The position that the options describe, with its files read. What they leave open, such as the next pieces, is
    /// dealt from `seed`. Without a seed it is the start of games, each of which deals that for itself.
    pub fn given_position<'a>(
        &self,
        rules: &Rules,
        seed: Option<u64>,
        on_notice: &'a dyn Fn(&str),
    ) -> Result<GivenPosition<'a>> {
        let info = rules.info();
        let declared = if seed.is_some() { info.options_for_a_decision() } else { info.options_for_a_start() };
        check_game_options(&self.position, &declared, info)?;
        let read = |board: &Path| read_board(board, Path::new(""), rules);
        let mut options = self.position.clone();
        if let Some(board) = options.get_mut(RIVAL_BOARD_OPTION) {
            *board = read(board.as_ref())?.text().to_owned();
        }
        Ok(GivenPosition {
            board: self.board.as_deref().map(read).transpose()?,
            options,
            seed,
            starts_games: seed.is_none(),
            on_notice: Some(on_notice),
            ..GivenPosition::default()
        })
    }
}

pub fn setting_value(text: String) -> SettingValue {
    text.parse().map_or(SettingValue::Word(text), SettingValue::Number)
}

pub fn check_range(option: &str, value: Option<u64>, range: RangeInclusive<u64>) -> Result<()> {
    if value.is_none_or(|value| range.contains(&value)) {
        return Ok(());
    }
    if range.start() == range.end() {
        return Err(Error::usage(format!("`{option}` must be {}", range.start())));
    }
    Err(Error::usage(format!("`{option}` must be from {} to {}", grouped(range.start()), grouped(range.end()))))
}

/// Refuses an option that the game has not `declared`.
pub fn check_game_options(given: &BTreeMap<String, String>, declared: &[GameOption], game: &GameInfo) -> Result<()> {
    match given.keys().find(|name| declared.iter().all(|option| option.name != *name)) {
        Some(name) => Err(Error::input(format!("{} has no `--{name}`", game.name))),
        None => Ok(()),
    }
}
