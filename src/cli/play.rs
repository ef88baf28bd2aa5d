use std::fmt::Write;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

use anyhow::Result;
use clap::Args;
use serde_json::json;

use super::options::{Dealing, Loading, count};
use super::{console, roster};
use crate::arena::{self, Halt, Ledger, MatchConfig, MatchRunner, Order, Record, Update};
use crate::game::{End, Grid};
use crate::script::LiveStrategy;
use crate::text::{counted, grouped, printable};
use crate::view::html::{PLAYBACKS, Report};
use crate::view::summary::{self, Summary};
use crate::{Strategy, limits};

/// How many moves a game plays between reports of its progress.
const MOVES_PER_REPORT: u64 = 64;

/// Play games alone, and summarise them
#[derive(Args)]
#[command(after_help = "Examples:
  plotwright play dellacherie --rule height=10 --games 100
  plotwright play expectimax --search depth=2 --games 200 --html report.html
  plotwright play mine.rhai --reload")]
pub struct Play {
    /// A script's path, or a bundled name
    strategy: PathBuf,
    /// How many games to play
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = count(limits::GAMES))]
    games: u64,
    /// Follow edits to the script, in the games under way
    #[arg(long)]
    reload: bool,
    /// Write a report with charts and a few games
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    dealing: Dealing,
    #[command(flatten)]
    loading: Loading,
}

#[derive(Default)]
struct Played {
    summary: Summary,
    /// Each game as JSON, with commas between.
    listed: String,
    films: Vec<Record>,
    last_board: Option<Grid>,
}

impl Play {
    pub fn run(self) -> Result<()> {
        let ((spec, strategy), log) = (roster::one(&self.strategy, &self.loading)?, console::log());
        strategy.announce(&log);
        let contestant = match self.reload {
            true => arena::following(LiveStrategy::from_spec(spec, log.clone())?, log),
            false => arena::fixed(strategy.clone(), log),
        };
        let (seed, pool, bar) = (self.dealing.seed_or(None), self.dealing.pool()?, console::games_bar(self.games));
        let config = MatchConfig { rules: strategy.rules().clone(), max_moves: self.dealing.max_moves, record: false };
        let (moves, started) = (AtomicU64::new(0), Instant::now());
        let work = |number: u64, halt: &Halt| {
            // A tape grows with its game, so only the games that a report shows have one.
            let config = MatchConfig { record: self.html.is_some() && number < PLAYBACKS as u64, ..config.clone() };
            let (game_seed, mut unreported) = (arena::game_seed(seed, number), 0);
            let mut runner = MatchRunner::new(&config, game_seed, &[&*contestant]);
            runner.finish(|made| {
                unreported += made;
                if unreported >= MOVES_PER_REPORT {
                    moves.fetch_add(std::mem::take(&mut unreported), Ordering::Relaxed);
                }
                !halt.is_set()
            });
            let board = (self.games == 1).then(|| runner.panels().remove(0).grid);
            arena::trial::failure(&runner, seed, number)
                .map_or(Ok((Record::new(number + 1, number, game_seed, runner.sides()), board)), Err)
        };
        let (mut played, mut ledger) = (Played::default(), Ledger::new(&config.rules, [strategy.name().to_owned()]));
        pool.run(Order::Given, 0..self.games, work, |update| {
            match update {
                Update::Done(outcome) => {
                    let (record, board) = outcome?;
                    self.html.iter().for_each(|_| ledger.add(&record));
                    played.add(record, board, self.json);
                }
                Update::Tick => {
                    bar.set_position(played.summary.games());
                    bar.set_message(format!("{} moves", grouped(moves.load(Ordering::Relaxed))));
                }
            }
            Ok(true)
        })?;
        drop(bar);
        let seconds = started.elapsed().as_secs_f64();
        if crate::interrupt::is_requested() {
            console::notice("interrupted: the summary counts unfinished games as they stand");
        }
        self.print(&played, &contestant.strategy().unwrap_or(strategy.clone()), seed, seconds)?;
        if let Some(path) = &self.html {
            let subtitle = format!("{} under {}, seed {seed}", counted(played.summary.games(), "game"), config.rules);
            let mut standings = ledger.standings();
            standings.notices.clear();
            Report {
                title: strategy.name().to_owned(),
                subtitle,
                config: &config,
                standings: &standings,
                games: &played.films,
            }
            .write(path)?;
        }
        Ok(())
    }

    fn print(&self, played: &Played, strategy: &Strategy, seed: u64, seconds: f64) -> Result<()> {
        let (summary, rules) = (&played.summary, strategy.rules());
        if self.json {
            let hooks: serde_json::Map<_, _> =
                strategy.hooks().into_iter().map(|(hook, engine)| (hook.to_owned(), engine.into())).collect();
            let head = json!({ "strategy": strategy.name(), "rules": rules.to_string(), "seed": seed, "seconds": seconds, "nodes": summary.nodes, "hooks": hooks, "summary": summary.json() });
            // The games are text already: as values, a million of them would take a gigabyte.
            let head = head.to_string();
            return console::print_json(&format_args!("{},\"games\":[{}]}}", &head[..head.len() - 1], played.listed));
        }
        let board = played.last_board.iter().flat_map(Grid::lines).map(|line| line + "\n").collect::<String>();
        let title = format!("{} under {rules}, seed {seed}", printable(strategy.name()));
        console::print(format!("{board}{title}\n{}", summary.text(rules.set.score_name(), seconds)))
    }
}

impl Played {
    fn add(&mut self, record: Record, board: Option<Grid>, lists_games: bool) {
        let side = &record.sides[0];
        self.summary.add(side);
        self.last_board = board;
        if lists_games {
            let _ =
                write!(self.listed, "{}{}", if self.listed.is_empty() { "" } else { "," }, summary::game_json(side));
        }
        if !side.tape.is_empty() && side.end != End::Unfinished {
            self.films.push(record);
        }
    }
}
