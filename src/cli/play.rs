use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::Instant;

use anyhow::Result;
use clap::Args;
use plotwright_arena::controller::{Cast, MatchEvent, Renewal};
use plotwright_arena::{
    Contestant, Halt, Ledger, MatchConfig, MatchRunner, Order, Pool, Record, Roster, Update, rehearsal,
};
use plotwright_core::text::{counted, grouped, printable};
use plotwright_core::{End, Grid, Ranking, Registry, interrupt, limits};
use plotwright_files::protect_input;
use plotwright_script::Strategy;
use plotwright_ui::format::hooks_json;
use plotwright_ui::text::summary;
use plotwright_ui::text::summary::Summary;
use plotwright_ui::text::trace::{GameTrace, TraceFile};
use plotwright_ui::web::Report;
use serde_json::json;

use super::casting::Casting;
use super::console;
use super::game_options::GivenOptions;
use super::options::{Dealing, Loading, count};
use super::start::Start;

/// How many moves a game plays between reports of its progress.
const MOVES_PER_REPORT: u64 = 64;
/// The games that a report can play back.
const PLAYBACKS: u64 = 8;

/// Play games alone, and summarise them
#[derive(Args)]
#[command(after_help = "Examples:
  plotwright play dellacherie --rule height=10 --games 100
  plotwright play expectimax --search depth=2 --games 200 --html report.html
  plotwright play mine.rhai --reload
  plotwright play champion --board board.txt --queue TIO --max-moves 50 --trace moves.csv")]
pub struct Play {
    /// A script's path, or a bundled name
    strategy: PathBuf,
    /// How many games to play
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = count(limits::GAMES))]
    games: u64,
    /// Follow edits to the script, in the games under way, and to its game's file from the next
    #[arg(long)]
    reload: bool,
    /// Write a report with charts and a few games
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Write a CSV file with a row for each decision
    #[arg(long, value_name = "FILE.csv")]
    trace: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    dealing: Dealing,
    #[command(flatten)]
    start: Start,
    #[command(flatten)]
    loading: Loading,
}

/// What every game of the run is played with.
struct SoloRun<'a> {
    contestant: &'a dyn Contestant,
    config: MatchConfig,
    seed: u64,
    /// Those before it were played under other rules.
    first_game: u64,
    /// Of all games so far, for the progress bar.
    moves: AtomicU64,
    trace: Option<TraceFile>,
}

struct PlayedGame<'a> {
    record: Record,
    /// If the script failed, its trace is still written.
    verdict: plotwright_core::Result<()>,
    trace: Option<GameTrace<'a>>,
    /// Only if it is the one game.
    last_board: Option<Grid>,
}

struct PlayedGames {
    summary: Summary,
    /// Only for a report.
    ledger: Ledger,
    playbacks: Vec<Record>,
    /// Each game as JSON, with commas between. As values, a million of them would take a gigabyte.
    listed: String,
    last_board: Option<Grid>,
    seconds: f64,
    /// If the game's file has new rules.
    next: Option<Cast>,
}

impl Play {
    pub fn run(self, registry: &Registry, own: GivenOptions) -> Result<()> {
        for path in [&self.html, &self.trace].into_iter().flatten() {
            protect_input(path)?;
        }
        let options = self.loading.options(registry)?;
        let script = Roster::one(&self.strategy, &options)?;
        let log = console::log();
        let contestant = if self.reload {
            script.following(&log)?
        } else {
            script.strategy.announce(&log);
            plotwright_arena::fixed(script.strategy.clone(), log.clone())
        };
        let casting = Casting {
            entrants: vec![self.strategy.clone()],
            options,
            start: self.start.clone(),
            own,
            max_moves: self.dealing.max_moves,
            opening: self.dealing.opening,
        };
        let rules = script.strategy.rules();
        let mut cast = Cast { config: casting.config(rules)?, contestants: vec![contestant] };
        let mut renewal = if self.reload { Renewal::new(rules, casting.recast(log)) } else { None };
        let seed = self.dealing.seed_or(None);
        let pool = self.dealing.pool()?;
        let mut first_game = 0;
        loop {
            let run = self.solo_run(&cast, seed, first_game)?;
            let played = self.play_all(&run, &pool, &mut renewal)?;
            first_game += played.summary.games();
            match self.conclude(played, &run, first_game)? {
                Some(next) => cast = next,
                None => return Ok(()),
            }
        }
    }

    fn solo_run<'a>(&self, cast: &'a Cast, seed: u64, first_game: u64) -> Result<SoloRun<'a>> {
        let contestant = &*cast.contestants[0];
        let columns = contestant.strategy().map(|strategy| strategy.names_of_primitives_read()).unwrap_or_default();
        let trace = self.trace.as_deref().map(|path| TraceFile::create(path, columns)).transpose()?;
        Ok(SoloRun { contestant, config: cast.config.clone(), seed, first_game, moves: AtomicU64::new(0), trace })
    }

    /// Tells of the games under one set of rules. Returns the next, if games are left to play under it.
    fn conclude(&self, mut played: PlayedGames, run: &SoloRun<'_>, games_so_far: u64) -> Result<Option<Cast>> {
        let Some(strategy) = run.contestant.strategy() else { return Ok(None) };
        if interrupt::is_requested() {
            console::notice("interrupted: the summary counts unfinished games as they stand");
        } else if games_so_far < self.games && played.next.is_some() {
            console::notice(format_args!("under the rules until now:\n{}", text_of(&played, &strategy, run.seed)));
            return Ok(played.next.take());
        }
        self.print(&played, &strategy, run.seed)?;
        if let Some(path) = &self.html {
            write_report(played, run, path)?;
        }
        run.config.rules.check_no_fault()?;
        Ok(None)
    }

    /// It starts no more games once the game's file has new rules.
    fn play_all(&self, run: &SoloRun<'_>, pool: &Pool, renewal: &mut Option<Renewal>) -> Result<PlayedGames> {
        let rules = &run.config.rules;
        let mut played = PlayedGames {
            summary: Summary::new(rules.info()),
            ledger: Ledger::new(rules, Ranking::Wins, [run.contestant.name().to_owned()]),
            playbacks: Vec::new(),
            listed: String::new(),
            last_board: None,
            seconds: 0.0,
            next: None,
        };
        let started = Instant::now();
        let bar = console::games_bar(self.games);
        let has_new_rules = AtomicBool::new(false);
        let numbers = (run.first_game..self.games).take_while(|_number| !has_new_rules.load(Ordering::Relaxed));
        let work = |number: u64, halt: &Halt| self.play_one(run, number, halt);
        pool.run(Order::Given, numbers, work, |update| {
            rules.check_no_fault()?;
            match update {
                Update::Done(game) => self.count(game?, &mut played)?,
                Update::Tick => {
                    bar.set_position(run.first_game + played.summary.games());
                    bar.set_message(format!("{} moves", grouped(run.moves.load(Ordering::Relaxed))));
                    if let Some(next) = renewal.as_mut().and_then(new_cast) {
                        has_new_rules.store(true, Ordering::Relaxed);
                        played.next = Some(next);
                    }
                }
            }
            Ok(true)
        })?;
        played.seconds = started.elapsed().as_secs_f64();
        Ok(played)
    }

    fn play_one<'a>(&self, run: &'a SoloRun<'_>, number: u64, halt: &Halt) -> plotwright_core::Result<PlayedGame<'a>> {
        // A tape grows with its game, so only the games that a report shows have one.
        let record = self.html.is_some() && number - run.first_game < PLAYBACKS;
        let config = MatchConfig { record, ..run.config.clone() };
        let seed = plotwright_arena::game_seed(run.seed, number);
        let mut runner = MatchRunner::new(&config, seed, &[run.contestant]);
        let mut trace = run.trace.as_ref().map(|file| file.game(number + 1));
        runner.seats_mut()[0].traced = trace.is_some().then(Vec::new);
        loop {
            let mut made = 0;
            runner.finish(|more| {
                made += more;
                made < MOVES_PER_REPORT && !halt.is_set()
            });
            run.moves.fetch_add(made, Ordering::Relaxed);
            if let (Some(trace), Some(decisions)) = (&mut trace, &mut runner.seats_mut()[0].traced) {
                decisions.drain(..).try_for_each(|decision| trace.add(decision))?;
            }
            if runner.is_over() || halt.is_set() {
                break;
            }
        }
        Ok(PlayedGame {
            record: Record::new(number + 1, number, seed, runner.sides()),
            verdict: rehearsal::check_no_fault(&runner, run.seed, number),
            trace,
            last_board: (self.games == 1).then(|| runner.panels().remove(0).grid),
        })
    }

    fn count(&self, game: PlayedGame<'_>, played: &mut PlayedGames) -> plotwright_core::Result<()> {
        let side = &game.record.sides[0];
        if let Some(trace) = game.trace {
            trace.end(side.score)?;
        }
        game.verdict?;
        played.summary.add(side);
        played.last_board = game.last_board;
        if self.json {
            if !played.listed.is_empty() {
                played.listed.push(',');
            }
            played.listed += &summary::game_json(side).to_string();
        }
        if self.html.is_some() {
            played.ledger.add(&game.record);
        }
        if !side.tape.is_empty() && side.end != End::Unfinished {
            played.playbacks.push(game.record);
        }
        Ok(())
    }

    fn print(&self, played: &PlayedGames, strategy: &Strategy, seed: u64) -> Result<()> {
        let summary = &played.summary;
        let rules = strategy.rules();
        if self.json {
            let head = json!({
                "strategy": strategy.name(),
                "rules": rules.to_string(),
                "seed": seed,
                "seconds": played.seconds,
                "nodes": summary.nodes,
                "hooks": hooks_json(strategy),
                "summary": summary.json(),
            });
            let head = head.to_string();
            return console::print_json(&format_args!("{},\"games\":[{}]}}", &head[..head.len() - 1], played.listed));
        }
        console::print(text_of(played, strategy, seed))
    }
}

fn text_of(played: &PlayedGames, strategy: &Strategy, seed: u64) -> String {
    let rules = strategy.rules();
    let board: String = played.last_board.iter().flat_map(Grid::lines).map(|line| line + "\n").collect();
    let is_shared = rules.set.script().is_some() && *rules.set.seats().start() > 1;
    let whose = if is_shared { "; it takes every seat, and these are the figures of seat 0" } else { "" };
    let title = format!("{} under {rules}, seed {seed}{whose}", printable(strategy.name()));
    format!("{board}{title}\n{}", played.summary.text(rules.set.score_name(), played.seconds))
}

fn new_cast(renewal: &mut Renewal) -> Option<Cast> {
    let mut events = Vec::new();
    let cast = renewal.take(&mut events);
    for event in events {
        if let MatchEvent::Reloaded { message, .. } | MatchEvent::Rejected { message, .. } = event {
            console::notice(message);
        }
    }
    cast
}

fn write_report(played: PlayedGames, run: &SoloRun<'_>, path: &Path) -> Result<()> {
    let SoloRun { contestant, config, seed, .. } = run;
    let title = contestant.name().to_owned();
    let subtitle = format!("{} under {}, seed {seed}", counted(played.summary.games(), "game"), config.rules);
    let mut standings = played.ledger.standings();
    standings.notices.clear();
    Ok(Report::of_solo_games(&title, &subtitle, config, &standings, &played.playbacks).write(path)?)
}
