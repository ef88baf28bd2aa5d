//! The live ladder: each save of a script enters as a new version, and is rated as it plays.

mod board;
mod scout;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};
use std::time::{Duration, Instant};

use self::board::{Board, Fixture};
pub use self::board::{Rung, Trend};
use self::scout::Arrival;
pub use self::scout::Sources;
use super::pool::Halt;
use super::schedule::Pairing;
use super::tournament::play_game;
use super::{Contestant, Folder, Order, Pool, Record, Side, Terms, Update};
use crate::script::{Event, Log};
use crate::text::grouped;
use crate::{Error, Result, limits, threads};

const REFRESH: Duration = Duration::from_millis(250);
const IDLE: Duration = Duration::from_millis(20);

pub struct Ladder<'a> {
    pub terms: &'a Terms,
    pub folder: &'a mut Folder,
    /// Bundled strategies and outside bots, which have one version.
    pub fixed: Vec<Arc<dyn Contestant>>,
    pub sources: Sources,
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
    pub fn run(mut self, pool: &Pool, mut show: impl FnMut(&Snapshot)) -> Result<()> {
        let (terms, seed, sources) =
            (self.terms, self.folder.manifest.schedule.seed, std::mem::take(&mut self.sources));
        let shared = Mutex::new(self.resume()?);
        let board = || -> MutexGuard<'_, Board> { shared.lock().unwrap_or_else(PoisonError::into_inner) };
        for contestant in std::mem::take(&mut self.fixed) {
            self.admit(&mut board(), contestant.name(), &contestant.fingerprint(), |_| contestant.clone())?;
        }
        let (sender, arrivals) = mpsc::sync_channel(16);
        let (scouted, running) = (terms.clone(), Arc::new(()));
        let wanted = Arc::downgrade(&running);
        threads::spawn(move || scout::run(sources, &scouted, &sender, &wanted))?;

        let work = |fixture: Option<Fixture>, halt: &Halt<'_>| match fixture {
            Some(fixture) => play(&fixture, terms, seed, halt),
            None => {
                std::thread::sleep(IDLE);
                Vec::new()
            }
        };
        let (games, mut shown, mut has_news) = (self.games, None::<Instant>, true);
        pool.run(Order::Finished, std::iter::repeat_with(|| board().next_fixture(games)), work, |update| {
            let Update::Done(records) = update else {
                self.folder.flush()?;
                for arrival in arrivals.try_iter() {
                    self.receive(&mut board(), arrival)?;
                    has_news = true;
                }
                if has_news && shown.is_none_or(|shown| shown.elapsed() >= REFRESH) {
                    let snapshot = board().snapshot(games);
                    show(&snapshot);
                    (shown, has_news) = (Some(Instant::now()), false);
                }
                return Ok(true);
            };
            for mut record in records {
                record.game = board().last_game + 1;
                self.folder.append(&record)?;
                board().count(&record);
                has_news = true;
            }
            Ok(true)
        })?;
        self.folder.flush()
    }

    /// The recent versions of an earlier run on this folder, with their games.
    fn resume(&mut self) -> Result<Board> {
        let (results, mut board) = (self.folder.results()?, Board::new(self.terms.rules.set.contest()));
        for (index, entrant) in results.manifest.entrants.iter().enumerate() {
            board.add(index, &entrant.name, None);
        }
        board.retire_all();
        board.provide(|index| {
            results.strategy(index).map(|strategy| super::fixed(strategy, super::with_print_cap(self.log.clone())))
        });
        results.scan(|record| board.count(record))?;
        Ok(board)
    }

    fn receive(&mut self, board: &mut Board, arrival: Arrival) -> Result<()> {
        let log = self.log.clone();
        match arrival {
            Arrival::Saved(strategy) => {
                let name = strategy.name().to_owned();
                let contestant = |version: u32| {
                    super::fixed(strategy.named(&format!("{name}@{version}")), super::with_print_cap(log.clone()))
                };
                let version = self.admit(board, &name, &strategy.fingerprint(), contestant)?;
                log(Event::Reloaded { name, version });
                strategy.announce(&log);
            }
            Arrival::Broken(name, error) => log(Event::Rejected { playing: board.playing(&name), name, error }),
        }
        Ok(())
    }

    /// Enters the next version of `script`, unless its latest is the same. Returns the version's number.
    fn admit(
        &mut self,
        board: &mut Board,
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

/// Both games of a pair, or as many as finish.
fn play(fixture: &Fixture, terms: &Terms, run_seed: u64, halt: &Halt<'_>) -> Vec<Record> {
    let game = |number: u64| {
        let (seed, seats) = Pairing::of([0, 1]).seating(terms.rules.set.contest(), run_seed, number);
        let sides = play_game(terms, seed, &[&*fixture.sides[seats[0]].1, &*fixture.sides[seats[1]].1], halt)?;
        let sides =
            sides.into_iter().zip(seats).map(|(side, seat)| Side { entrant: fixture.sides[seat].0, ..side }).collect();
        Some(Record { game: 0, number, seed, sides })
    };
    (2 * fixture.pair..2 * fixture.pair + 2).map_while(game).collect()
}
