//! Plays one entrant's games alone, and sums them up.

use std::fmt;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::Instant;

use plotwright_arena::controller::{MatchEvent, ReloadLineup, RulesReloader};
use plotwright_arena::{
    EntrantSpec, Games, Ledger, Lineup, MatchConfig, MatchRunner, Order, Record, Roster, RosterOptions, SeatedGame,
    Side, Standings, Update, game_seed, smoke_test,
};
use plotwright_core::text::{grouped, printable};
use plotwright_core::{End, Error, Grid, Ranking, Result, cancel, limits};
use plotwright_files::protect_input;
use plotwright_script::Log;
use plotwright_ui::format::hooks_json;
use plotwright_ui::text::csv;
use plotwright_ui::text::summary::{Summary, game_row};
use plotwright_ui::text::trace::{GameTrace, TraceFile};

use super::options::{Callback, Options, check_range};
use super::progress::Stage;
use crate::{Entrant, Replay};

/// How many games a report can play back.
const PLAYBACKS: u64 = 8;

/// Games of one entrant alone: `plotwright play`. If the game needs several seats, the entrant takes them all, and the
/// figures are those of the first.
///
/// ```
/// let played = plotwright::Play::new("dellacherie").rule("height", "6").games(20).seed(1).run()?;
/// assert!(played.mean_score() > 10.0);
/// # Ok::<(), plotwright::Error>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Play {
    entrant: Entrant,
    games: u64,
    reloads: bool,
    keeps_playbacks: bool,
    records_all: bool,
    pub(crate) trace: Option<PathBuf>,
    pub(crate) csv: Option<PathBuf>,
    on_game: Callback<Record>,
    pub(crate) options: Options,
}

/// The statistics of the games of a [`Play`]. It displays as the command prints it.
pub struct PlaySummary {
    lineup: Lineup,
    seed: u64,
    summary: Summary,
    /// `None` unless a report is wanted.
    standings: Option<Standings>,
    playbacks: Vec<Record>,
    /// The rows of the CSV file, if one is wanted. They are kept as JSON text, which takes a tenth of the memory.
    rows: Vec<String>,
    /// The final board, which is shown if only one game is played.
    last_board: Option<Grid>,
    seconds: f64,
}

/// The state shared by all games under one set of rules.
struct SoloRun<'a> {
    lineup: &'a Lineup,
    seed: u64,
    /// The number of the first game. Earlier ones were played before the game's file was edited.
    first_game: u64,
    /// The moves made in all games so far, for reports of progress.
    moves: AtomicU64,
    trace: Option<TraceFile>,
}

/// The games of a run that are played in this process. A job is a game's number.
struct SoloGames<'a> {
    play: &'a Play,
    run: &'a SoloRun<'a>,
}

struct PlayedGame<'a> {
    record: Record,
    /// The script's error, if it failed. It is raised only after the game's trace has been written.
    verdict: Result<()>,
    trace: Option<GameTrace<'a>>,
    /// The final board, which is shown if only one game is played.
    last_board: Option<Grid>,
}

impl Play {
    /// By default it plays one game, with no cap on its moves.
    pub fn new(entrant: impl Into<Entrant>) -> Self {
        let (entrant, options) = (entrant.into(), Options::default());
        Self {
            entrant,
            games: 1,
            reloads: false,
            keeps_playbacks: false,
            records_all: false,
            trace: None,
            csv: None,
            on_game: None,
            options,
        }
    }

    setters! {
        /// How many games to play.
        games(games: u64) => |it| it.games = games;
        /// With `true`, follows edits to the script in the games under way, and to its game's file from the next game.
        reload(reloads: bool) => |it| it.reloads = reloads;
        /// With `true`, keeps the games that `PlaySummary::write_report` needs.
        for_report(keeps: bool) => |it| it.keeps_playbacks = keeps;
        /// With `true`, records the moves of every game, for [`PlaySummary::replay`].
        record(records: bool) => |it| it.records_all = records;
        /// Writes a CSV file with a row for each game.
        csv(file: impl Into<PathBuf>) => |it| it.csv = Some(file.into());
        /// Writes a CSV file with a row for each decision.
        trace(file: impl Into<PathBuf>) => |it| it.trace = Some(file.into());
        /// Sets a callback that is given each finished game, in order.
        on_game(tell: impl Fn(&Record) + Send + Sync + 'static) => |it| it.on_game = Some(Arc::new(tell));
    }
    position_setters!();
    game_setters!();
    outside_setters!();

    /// Plays the games. If it is cancelled, those under way count as they stand.
    ///
    /// # Errors
    /// If an option is wrong, the entrant does not load or fails in play, or the game's own rules fail.
    pub fn run(&self) -> Result<PlaySummary> {
        let options = &self.options;
        check_range("games", Some(self.games), 1..=limits::GAMES)?;
        [&self.trace, &self.csv].into_iter().flatten().try_for_each(|path| protect_input(path))?;
        if options.executor.is_some() && (self.reloads || self.trace.is_some()) {
            return Err(Error::usage("`--reload` and `--trace` need the games to be played in this process"));
        }
        options.run(|| {
            let (mut lineup, mut rules_reloader) = self.load()?;
            let seed = options.seed_or(None);
            let mut first_game = 0;
            loop {
                let (played, next) = self.play_all(&lineup, seed, first_game, &mut rules_reloader)?;
                first_game += played.games();
                if cancel::is_cancelled() {
                    options.tell("interrupted: the summary counts unfinished games as they stand");
                }
                let Some(next) = next.filter(|_| first_game < self.games && !cancel::is_cancelled()) else {
                    return self.write_csv(&played).map(|()| played);
                };
                options.tell(format_args!("under the rules until now:\n{played}"));
                lineup = next;
            }
        })
    }

    fn write_csv(&self, played: &PlaySummary) -> Result<()> {
        let rows = || played.rows.iter().filter_map(|row| serde_json::from_str(row).ok());
        self.csv.as_deref().map_or(Ok(()), |path| csv::write_rows(rows, path))
    }

    fn load(&self) -> Result<(Lineup, Option<RulesReloader>)> {
        let (options, entry) = (&self.options, &self.entrant.0);
        let loading = options.loading();
        if entry.ready.is_none() && loading.outside_command(entry).is_none() {
            loading.script_named(entry)?;
        }
        let roster = Roster::of(std::slice::from_ref(entry), &loading)?;
        let contestants =
            if self.reloads { Roster::live_contestants } else { Roster::contestants }(&roster, &options.log())?;
        let lineup = Lineup { config: options.config_capped_at(&roster.rules, options.max_moves)?, contestants };
        let reload = || reloader(vec![entry.clone()], options.clone(), options.loading(), options.log());
        Ok((lineup, self.reloads.then(|| RulesReloader::new(&roster.rules, reload())).flatten()))
    }

    /// Plays the games from `first_game` on. If the game's file is edited, it starts no more of them, and also returns
    /// the lineup for the new rules.
    fn play_all(
        &self,
        lineup: &Lineup,
        seed: u64,
        first_game: u64,
        rules_reloader: &mut Option<RulesReloader>,
    ) -> Result<(PlaySummary, Option<Lineup>)> {
        let (rules, contestant) = (&lineup.config.rules, &lineup.contestants[0]);
        let columns = contestant.strategy().map(|strategy| strategy.names_of_primitives_read()).unwrap_or_default();
        let trace = self.trace.as_deref().map(|path| TraceFile::create(path, columns)).transpose()?;
        let run = SoloRun { lineup, seed, first_game, moves: AtomicU64::new(0), trace };
        let mut played = PlaySummary {
            lineup: lineup.clone(),
            seed,
            summary: Summary::new(rules.info()),
            standings: None,
            playbacks: Vec::new(),
            rows: Vec::new(),
            last_board: None,
            seconds: 0.0,
        };
        let mut ledger =
            self.keeps_playbacks.then(|| Ledger::new(rules, Ranking::Wins, [contestant.name().to_owned()]));
        let mut next = None;
        let started = Instant::now();
        let has_new_rules = AtomicBool::new(false);
        let numbers = (first_game..self.games).take_while(|_number| !has_new_rules.load(Ordering::Relaxed));
        self.play_each(&run, numbers, |update| {
            if let Update::Done(game) = update {
                ledger.iter_mut().for_each(|ledger| ledger.add(&game.record));
                return self.count(game, &mut played).map(|()| true);
            }
            let moves = format!("{} moves", grouped(run.moves.load(Ordering::Relaxed)));
            self.options.report(Stage::Playing, first_game + played.games(), Some(self.games), moves);
            if let Some(lineup) = rules_reloader.as_mut().and_then(|rules_reloader| self.new_lineup(rules_reloader)) {
                has_new_rules.store(true, Ordering::Relaxed);
                next = Some(lineup);
            }
            Ok(true)
        })?;
        played.seconds = started.elapsed().as_secs_f64();
        played.standings = ledger.map(|ledger| Standings { notices: Vec::new(), ..ledger.standings() });
        Ok((played, next))
    }

    /// Plays the games with these numbers, and passes them to `consume` in order.
    fn play_each<'a>(
        &'a self,
        run: &'a SoloRun<'_>,
        numbers: impl Iterator<Item = u64> + Send,
        mut consume: impl FnMut(Update<PlayedGame<'a>>) -> Result<bool>,
    ) -> Result<()> {
        let pool = self.options.pool();
        if pool.executor.is_none() {
            let outcome = pool.play_games(&SoloGames { play: self, run }, Order::Given, numbers, consume);
            run.lineup.stop_idle_processes();
            return outcome;
        }
        // The last board of a single game is found by playing its moves again.
        let record = self.records_all || self.keeps_playbacks || self.games == 1;
        let lineup = Lineup { config: MatchConfig { record, ..run.lineup.config.clone() }, ..run.lineup.clone() };
        let task = |number: u64| (number, vec![SeatedGame { seed: game_seed(run.seed, number), entrants: vec![0] }]);
        pool.play(&lineup, numbers.map(task), |update| match update {
            Update::Done((number, mut games)) => {
                consume(Update::Done(self.played_elsewhere(run, number, games.remove(0))?))
            }
            Update::Tick => consume(Update::Tick),
        })
    }

    fn played_elsewhere<'a>(&self, run: &'a SoloRun<'_>, number: u64, sides: Vec<Side>) -> Result<PlayedGame<'a>> {
        let seed = game_seed(run.seed, number);
        let Side { moves, fault, stats_fault, .. } = &sides[0];
        run.moves.fetch_add(*moves, Ordering::Relaxed);
        let place = format!("in game {} with `--seed {}`", number + 1, run.seed);
        let verdict = fault.as_ref().or(stats_fault.as_ref()).map_or(Ok(()), |it| Err(Error::script(it).note(place)));
        let mut last_board = None;
        if self.games == 1 && verdict.is_ok() {
            let mut runner = MatchRunner::replay(&run.lineup.config, seed, &sides)?;
            runner.finish(|_| true)?;
            last_board = Some(runner.panels()?.remove(0).grid);
        }
        Ok(PlayedGame { record: Record::new(number + 1, number, seed, sides), verdict, trace: None, last_board })
    }

    fn count(&self, game: PlayedGame<'_>, played: &mut PlaySummary) -> Result<()> {
        let side = &game.record.sides[0];
        if let Some(trace) = game.trace {
            trace.end(side.score)?;
        }
        game.verdict?;
        played.summary.add(side);
        played.last_board = game.last_board;
        self.on_game.iter().for_each(|tell| tell(&game.record));
        if self.csv.is_some() {
            played.rows.push(serde_json::Value::from(game_row(&game.record)).to_string());
        }
        if !side.tape.is_empty() && side.end != End::Unfinished && played.playbacks.len() < PLAYBACKS as usize {
            played.playbacks.push(game.record);
        }
        Ok(())
    }

    fn new_lineup(&self, rules_reloader: &mut RulesReloader) -> Option<Lineup> {
        let mut events = Vec::new();
        let lineup = rules_reloader.take(&mut events);
        for event in events {
            if let MatchEvent::Reloaded { message, .. } | MatchEvent::Rejected { message, .. } = event {
                self.options.tell(message);
            }
        }
        lineup
    }
}

impl<'a> Games for SoloGames<'a> {
    type Job = u64;
    type Notes = (u64, Option<GameTrace<'a>>);
    type Output = PlayedGame<'a>;

    fn start(&self, number: u64) -> Result<ControlFlow<Self::Output, (MatchRunner, Self::Notes)>> {
        let Self { play, run } = *self;
        // A game's recorded moves take memory, so a report records only the games that it shows.
        let record = play.records_all || (play.keeps_playbacks && number - run.first_game < PLAYBACKS);
        let config = MatchConfig { record, ..run.lineup.config.clone() };
        let mut runner = MatchRunner::new(&config, game_seed(run.seed, number), &[&*run.lineup.contestants[0]])?;
        let trace = run.trace.as_ref().map(|file| file.game(number + 1));
        runner.seats_mut()[0].traced = trace.is_some().then(Vec::new);
        Ok(ControlFlow::Continue((runner, (number, trace))))
    }

    fn note_progress(&self, runner: &mut MatchRunner, (_, trace): &mut Self::Notes, decisions: u64) -> Result<()> {
        self.run.moves.fetch_add(decisions, Ordering::Relaxed);
        let (Some(trace), Some(traced)) = (trace, &mut runner.seats_mut()[0].traced) else { return Ok(()) };
        traced.drain(..).try_for_each(|decision| trace.add(decision))
    }

    fn end(&self, runner: MatchRunner, (number, trace): Self::Notes) -> Result<Self::Output> {
        let record = Record::new(number + 1, number, game_seed(self.run.seed, number), runner.sides());
        let verdict = smoke_test::check_no_fault(&runner, self.run.seed, number);
        let last_panels = (self.play.games == 1).then(|| cancel::regardless(|| runner.panels())).transpose()?;
        Ok(PlayedGame { record, verdict, trace, last_board: last_panels.map(|mut panels| panels.remove(0).grid) })
    }
}

/// Makes the callback that loads the entrants again whenever their game's file has new rules.
pub fn reloader(entries: Vec<EntrantSpec>, options: Options, loading: RosterOptions, log: Log) -> ReloadLineup {
    Arc::new(move |rules: &plotwright_core::Rules| {
        let contestants = Roster::of(&entries, &loading.under(rules))?.live_contestants(&log)?;
        Ok(Lineup { config: options.config_capped_at(rules, options.max_moves)?, contestants })
    })
}

impl PlaySummary {
    /// How many games were played.
    pub fn games(&self) -> u64 {
        self.summary.games()
    }

    /// The games' mean score, as the rules count it.
    pub fn mean_score(&self) -> f64 {
        self.summary.mean_score()
    }

    /// One of the games that [`Play::on_game`] was given, to be played again. It needs [`Play::record`].
    pub fn replay(&self, record: &Record) -> Replay {
        Replay { config: self.lineup.config.clone(), record: record.clone() }
    }

    /// Every figure, as `--json` prints them before the list of games.
    pub fn json(&self) -> serde_json::Value {
        let contestant = &self.lineup.contestants[0];
        serde_json::json!({
            "strategy": contestant.name(),
            "rules": self.lineup.config.rules.to_string(),
            "seed": self.seed,
            "seconds": self.seconds,
            "nodes": self.summary.nodes,
            "hooks": contestant.strategy().map(|strategy| hooks_json(&strategy)),
            "summary": self.summary.json(),
        })
    }

    /// Writes a report with charts and a few games to play back.
    ///
    /// # Errors
    /// Unless the games were played [`for_report`](Play::for_report), or if the file cannot be written.
    #[cfg(feature = "pages")]
    pub fn write_report(&self, path: impl AsRef<std::path::Path>) -> Result<()> {
        let path = path.as_ref();
        let Some(standings) = &self.standings else {
            return Err(crate::Error::usage("a report needs games that were played `for_report`"));
        };
        protect_input(path)?;
        let report = || plotwright_ui::web::Report::of_solo_games(&self.lineup, self.seed, standings, &self.playbacks);
        cancel::regardless(|| plotwright_core::threads::with_large_stack(|| report()?.write(path)))
    }
}

impl fmt::Display for PlaySummary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rules = &self.lineup.config.rules;
        self.last_board.iter().flat_map(Grid::lines).try_for_each(|line| writeln!(f, "{line}"))?;
        let is_shared = *rules.properties().seats.start() > 1;
        let whose = if is_shared { "; it takes every seat, and these are the results of seat 0" } else { "" };
        writeln!(f, "{} under {rules}, seed {}{whose}", printable(self.lineup.contestants[0].name()), self.seed)?;
        f.write_str(&self.summary.text(&rules.properties().score_name, self.seconds))
    }
}
