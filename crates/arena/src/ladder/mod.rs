//! The live ladder: each save of a script enters as a new version, and is rated as it plays.

mod names;
mod pairings;
mod snapshot;
mod state;
#[cfg(test)]
mod twins;
mod watcher;

use std::collections::HashMap;
use std::sync::mpsc::Receiver;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};
use std::time::{Duration, Instant};

use plotwright_core::cancel::CancelToken;
use plotwright_core::text::grouped;
use plotwright_core::{Error, Result, cancel, limits, threads};
use plotwright_script::{Event, Log};

pub use self::names::{Applicant, Names};
use self::pairings::Pairings;
pub use self::snapshot::{LadderRow, Snapshot, Trend};
use self::state::{Fixture, LadderState, Version};
pub use self::watcher::Sources;
use self::watcher::WatchEvent;
use crate::entrants::scripted::print_capped;
use crate::{Contestant, Folder, GameSet, MatchConfig, Order, Pairing, Pool, Record, StoredEntrant, Update, play_game};

const REFRESH: Duration = Duration::from_millis(250);
/// Rating a large ladder is slow, so the pause after each refresh is at least this many times its duration.
const TIME_PER_RATING: u32 = 20;
const IDLE: Duration = Duration::from_millis(20);

pub struct Ladder<'a> {
    pub config: &'a MatchConfig,
    pub folder: &'a mut Folder,
    /// Bundled strategies and outside bots, which have one version.
    pub fixed: Vec<Arc<dyn Contestant>>,
    /// The number of games after which a pairing stops playing.
    pub games: u64,
    pub log: Log,
}

/// The ladder's state, shared between the worker threads and the thread that records results.
struct SharedState(Mutex<LadderState>);

impl SharedState {
    fn lock(&self) -> MutexGuard<'_, LadderState> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Ladder<'_> {
    /// Runs the ladder until it is cancelled or `should_continue`, which is polled at every tick, returns false.
    pub fn run(
        mut self,
        sources: Sources,
        pool: &Pool,
        mut show: impl FnMut(&Snapshot),
        mut should_continue: impl FnMut() -> bool,
    ) -> Result<()> {
        let state = SharedState(Mutex::new(self.start()?));
        let Self { config, games, .. } = self;
        let seed = self.folder.manifest.schedule.seed;

        let (sender, events) = mpsc::channel();
        let running = Arc::new(());
        let wanted = Arc::downgrade(&running);
        let watched = config.clone();
        threads::spawn(move || watcher::run(sources, &watched, &sender, &wanted))?;

        let fixtures = std::iter::repeat_with(|| state.lock().next_fixture(games));
        let work = |fixture: Option<Fixture>, _: &CancelToken| match fixture {
            Some(fixture) => play(&fixture, config, seed),
            None => {
                std::thread::sleep(IDLE);
                Ok(Vec::new())
            }
        };
        let mut next_showing = Instant::now();
        let mut has_news = true;
        pool.run(Order::Finished, fixtures, work, |update| {
            if let Update::Done(records) = update {
                has_news |= !records.is_empty();
                self.store(&state, records)?;
                return Ok(true);
            }
            self.folder.journal.flush()?;
            has_news |= self.receive_all(&state, &events)?;
            if has_news && Instant::now() >= next_showing && !cancel::is_cancelled() {
                let started = Instant::now();
                let snapshot = state.lock().snapshot(games);
                show(&snapshot);
                next_showing = Instant::now() + REFRESH.max(TIME_PER_RATING * started.elapsed());
                has_news = false;
            }
            Ok(should_continue())
        })?;
        self.folder.journal.flush()
    }

    fn store(&mut self, state: &SharedState, records: Vec<Record>) -> Result<()> {
        for mut record in records {
            record.game = state.lock().last_game + 1;
            self.folder.journal.append(&record)?;
            let mut state = state.lock();
            state.count(&record);
            state.games_under_way -= 1;
        }
        Ok(())
    }

    /// Rebuilds the state from the versions and games that earlier runs left in the folder, and enters `fixed`.
    fn start(&mut self) -> Result<LadderState> {
        let results = self.folder.results()?;
        let mut state = LadderState::new(self.config.rules.properties().contest, results.manifest.schedule.rank);
        for (index, entrant) in results.manifest.entrants.iter().enumerate() {
            state.add(index, &entrant.name, None);
        }
        let mut played: HashMap<[usize; 2], GameSet> = HashMap::new();
        results.scan(|record| {
            state.count(record);
            if let [a, b] = &record.sides[..] {
                played.entry([a.entrant.min(b.entrant), a.entrant.max(b.entrant)]).or_default().insert(record.number);
            }
        })?;
        state.forget_old_versions();
        state.retire_all(|index| results.strategy(index).map(|strategy| print_capped(strategy, &self.log)));
        state.pairings = Pairings::resume(played, self.games);
        for contestant in std::mem::take(&mut self.fixed) {
            self.admit(&mut state, contestant.name(), &contestant.fingerprint(), |_| contestant.clone())?;
        }
        self.folder.write_manifest()?;
        Ok(state)
    }

    /// Handles the watcher's pending events, and returns whether there were any.
    fn receive_all(&mut self, state: &SharedState, events: &Receiver<WatchEvent>) -> Result<bool> {
        let arrived: Vec<WatchEvent> = events.try_iter().collect();
        if arrived.is_empty() {
            return Ok(false);
        }
        // Hold the lock until the manifest is written, so that no new version plays before it is listed there.
        let mut state = state.lock();
        let received = arrived.into_iter().try_for_each(|event| self.receive(&mut state, event));
        self.folder.write_manifest()?;
        received?;
        Ok(true)
    }

    fn receive(&mut self, state: &mut LadderState, event: WatchEvent) -> Result<()> {
        let log = self.log.clone();
        match event {
            WatchEvent::Saved(strategy) => {
                let name = strategy.name().to_owned();
                let numbered = |version: u32| print_capped(strategy.named(&format!("{name}@{version}")), &log);
                let version = self.admit(state, &name, &strategy.fingerprint(), numbered)?;
                if let Some(latest) = state.latest(&name)
                    && let Some(file) = strategy.path()
                {
                    let source = plotwright_files::stored::relative_to(&self.folder.path, file);
                    self.folder.manifest.entrants[latest.entrant].source = source;
                }
                log(Event::Reloaded { name, version });
                strategy.announce(&log);
            }
            WatchEvent::InitialScanDone => state.has_everyone = true,
            WatchEvent::Broken { name, error } => log(Event::Rejected { playing: state.playing(&name), name, error }),
        }
        Ok(())
    }

    /// Enters the next version of `script`, unless its latest is the same. Returns the version's number.
    fn admit(
        &mut self,
        state: &mut LadderState,
        script: &str,
        fingerprint: &str,
        contestant: impl Fn(u32) -> Arc<dyn Contestant>,
    ) -> Result<u32> {
        let mut version = 1;
        if let Some(&Version { entrant, number, .. }) = state.latest(script) {
            let stored = &self.folder.manifest.entrants[entrant];
            let same = contestant(number);
            if stored.fingerprint == fingerprint && stored.overrides == StoredEntrant::of(&*same).overrides {
                state.restore(entrant, same);
                return Ok(number);
            }
            version = number + 1;
        }
        if self.folder.manifest.entrants.len() == limits::LADDER_VERSIONS {
            return Err(Error::stored(format!("a ladder holds at most {} versions", grouped(limits::LADDER_VERSIONS)))
                .help("start another, with a new `--out`"));
        }
        let contestant = contestant(version);
        state.add(self.folder.enter(&*contestant)?, contestant.name(), Some(contestant.clone()));
        state.forget_old_versions();
        Ok(version)
    }
}

/// Plays a fixture's games. After a cancellation it returns those that finished.
fn play(fixture: &Fixture, config: &MatchConfig, run_seed: u64) -> Result<Vec<Record>> {
    let game = |number: u64| {
        let seating = config.seated(&Pairing::of([0, 1]), run_seed, number);
        let seated = [0, 1].map(|seat| &*fixture.contestants[seating.entrants[seat]]);
        let mut sides = play_game(config, seating.seed, &seated)?;
        for (side, &index) in sides.iter_mut().zip(&seating.entrants) {
            side.entrant = fixture.entrants[index];
        }
        Ok(Record::new(0, number, seating.seed, sides))
    };
    fixture.numbers.clone().map_while(|number| cancel::unless_cancelled(game(number)).transpose()).collect()
}
