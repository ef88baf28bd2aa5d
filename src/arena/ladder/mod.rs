//! The live ladder: each save of a script enters as a new version, and is rated as it plays.

mod board;
mod names;
mod pairings;
mod scout;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};
use std::time::{Duration, Instant};

use self::board::{Fixture, LadderState};
pub use self::board::{Rung, Trend};
pub use self::names::{Applicant, Names};
use self::pairings::Pairings;
use self::scout::Arrival;
pub use self::scout::Sources;
use super::pool::Halt;
use super::schedule::Pairing;
use super::tournament::play_game;
use super::{Contestant, Folder, GameSet, MatchConfig, Order, Pool, Record, Side, Update};
use crate::script::{Event, Log, Strategy};
use crate::text::grouped;
use crate::{Error, Result, interrupt, limits, threads};

const REFRESH: Duration = Duration::from_millis(250);
/// Rating a large ladder is slow, so it is done seldom enough to take one part in this many of the time.
const TIME_PER_RATING: u32 = 20;
const IDLE: Duration = Duration::from_millis(20);

pub struct Ladder<'a> {
    pub config: &'a MatchConfig,
    pub folder: &'a mut Folder,
    /// Bundled strategies and outside bots, which have one version.
    pub fixed: Vec<Arc<dyn Contestant>>,
    /// A pairing rests once it has played this many.
    pub games: u64,
    pub log: Log,
}

/// The ladder at one moment.
pub struct Snapshot {
    /// Best first.
    pub rungs: Vec<Rung>,
    pub games: u64,
    /// Every pairing has played its games.
    pub is_resting: bool,
}

impl Ladder<'_> {
    /// Runs until the pool is interrupted.
    pub fn run(mut self, sources: Sources, pool: &Pool, mut show: impl FnMut(&Snapshot)) -> Result<()> {
        let config = self.config;
        let seed = self.folder.manifest.schedule.seed;
        let shared = Mutex::new(self.resume()?);
        let board = || -> MutexGuard<'_, LadderState> { shared.lock().unwrap_or_else(PoisonError::into_inner) };
        for contestant in std::mem::take(&mut self.fixed) {
            self.admit(&mut board(), contestant.name(), &contestant.fingerprint(), |_| contestant.clone())?;
        }
        self.folder.write_manifest()?;
        let (sender, arrivals) = mpsc::channel();
        let (scouted, running) = (config.clone(), Arc::new(()));
        let wanted = Arc::downgrade(&running);
        threads::spawn(move || scout::run(sources, &scouted, &sender, &wanted))?;

        let work = |fixture: Option<Fixture>, halt: &Halt| match fixture {
            Some(fixture) => play(&fixture, config, seed, halt),
            None => {
                std::thread::sleep(IDLE);
                Vec::new()
            }
        };
        let games = self.games;
        let mut next_showing = Instant::now();
        let mut has_news = true;
        pool.run(Order::Finished, std::iter::repeat_with(|| board().next_fixture(games)), work, |update| {
            let Update::Done(records) = update else {
                self.folder.flush()?;
                let arrived: Vec<Arrival> = arrivals.try_iter().collect();
                if !arrived.is_empty() {
                    self.receive_all(&mut board(), arrived)?;
                    has_news = true;
                }
                if has_news && Instant::now() >= next_showing && !interrupt::is_requested() {
                    let started = Instant::now();
                    let snapshot = board().snapshot(games);
                    show(&snapshot);
                    next_showing = Instant::now() + REFRESH.max(TIME_PER_RATING * started.elapsed());
                    has_news = false;
                }
                return Ok(true);
            };
            for mut record in records {
                record.game = board().last_game + 1;
                self.folder.append(&record)?;
                board().count(&record);
                board().games_under_way -= 1;
                has_news = true;
            }
            Ok(true)
        })?;
        self.folder.flush()
    }

    /// The recent versions of an earlier run on this folder, with their games.
    fn resume(&mut self) -> Result<LadderState> {
        let (results, mut board) = (self.folder.results()?, LadderState::new(self.config.rules.set.contest()));
        for (index, entrant) in results.manifest.entrants.iter().enumerate() {
            board.add(index, &entrant.name, None);
        }
        board.retire_all();
        board.provide(|index| results.strategy(index).map(|strategy| contestant(strategy, &self.log)));
        let mut played: HashMap<[usize; 2], GameSet> = HashMap::new();
        results.scan(|record| {
            board.count(record);
            if let [a, b] = &record.sides[..] {
                played.entry([a.entrant.min(b.entrant), a.entrant.max(b.entrant)]).or_default().insert(record.number);
            }
        })?;
        board.pairings = Pairings::resume(played, self.games);
        Ok(board)
    }

    /// The board stays locked until the manifest names the newcomers, so that none plays before.
    fn receive_all(&mut self, board: &mut LadderState, arrivals: Vec<Arrival>) -> Result<()> {
        let received = arrivals.into_iter().try_for_each(|arrival| self.receive(board, arrival));
        self.folder.write_manifest()?;
        received
    }

    fn receive(&mut self, board: &mut LadderState, arrival: Arrival) -> Result<()> {
        let log = self.log.clone();
        match arrival {
            Arrival::Saved(strategy) => {
                let name = strategy.name().to_owned();
                let numbered = |version: u32| contestant(strategy.named(&format!("{name}@{version}")), &log);
                let version = self.admit(board, &name, &strategy.fingerprint(), numbered)?;
                if let (Some((index, _)), Some(file)) = (board.latest(&name), strategy.path()) {
                    self.folder.manifest.entrants[index].source = names::source(&self.folder.path, file);
                }
                log(Event::Reloaded { name, version });
                strategy.announce(&log);
            }
            Arrival::RollCalled => board.has_everyone = true,
            Arrival::Broken(name, error) => log(Event::Rejected { playing: board.playing(&name), name, error }),
        }
        Ok(())
    }

    /// Enters the next version of `script`, unless its latest is the same. Returns the version's number.
    fn admit(
        &mut self,
        board: &mut LadderState,
        script: &str,
        fingerprint: &str,
        contestant: impl Fn(u32) -> Arc<dyn Contestant>,
    ) -> Result<u32> {
        let latest = board.latest(script);
        if let Some((index, version)) = latest {
            let (stored, same) = (&self.folder.manifest.entrants[index], contestant(version));
            if stored.fingerprint == fingerprint && stored.overrides == super::Entrant::of(&*same).overrides {
                board.restore(index, same);
                return Ok(version);
            }
        }
        if self.folder.manifest.entrants.len() == limits::LADDER_VERSIONS {
            return Err(Error::stored(format!("a ladder holds at most {} versions", grouped(limits::LADDER_VERSIONS)))
                .help("start another, with a new `--out`"));
        }
        let version = latest.map_or(1, |(_, version)| version + 1);
        let contestant = contestant(version);
        board.add(self.folder.enter(&*contestant)?, contestant.name(), Some(contestant.clone()));
        Ok(version)
    }
}

fn contestant(strategy: Strategy, log: &Log) -> Arc<dyn Contestant> {
    super::fixed(strategy, super::with_print_cap(log.clone(), limits::PRINTS_PER_ENTRANT))
}

/// A fixture's games, or as many as finish.
fn play(fixture: &Fixture, config: &MatchConfig, run_seed: u64, halt: &Halt) -> Vec<Record> {
    let game = |number: u64| {
        let (seed, seats) = Pairing::of([0, 1]).seating(config.rules.set.contest(), run_seed, number);
        let sides = play_game(config, seed, &[&*fixture.sides[seats[0]].1, &*fixture.sides[seats[1]].1], halt)?;
        let sides =
            sides.into_iter().zip(seats).map(|(side, seat)| Side { entrant: fixture.sides[seat].0, ..side }).collect();
        Some(Record::new(0, number, seed, sides))
    };
    fixture.numbers.clone().map_while(game).collect()
}
