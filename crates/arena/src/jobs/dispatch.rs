//! Keeps an executor supplied with jobs, and hands their results on in the order of the games.

use std::collections::{HashSet, VecDeque};
use std::time::Instant;

use plotwright_core::{Error, Result, cancel};
use plotwright_script::{Event, Log};

use super::batching::{Batcher, MOST_GAMES_PER_JOB, Task};
use super::{Executor, JobQueue, JobResult};
use crate::matches::pool::{PlayedTask, TICK};
use crate::{Lineup, PackedLineup, SeatedGame, Side, Update};

/// A reason quotes the bot's output, which may differ in every game, so only this many are remembered.
const MOST_CONFIRMED_FORFEITS: usize = 10_000;
/// Each slot has one job in hand and one waiting, so that it never waits for the network.
const JOBS_PER_SLOT: usize = 2;
/// How many games each slot may run ahead of a slow one whose result is due first.
const GAMES_AHEAD_PER_SLOT: usize = 8 * MOST_GAMES_PER_JOB;

/// The tasks of one job.
struct Batch<L> {
    tasks: Vec<Task<L>>,
    games: usize,
    /// `None` until the job has finished.
    results: Option<Vec<Vec<Side>>>,
}

struct Dispatcher<'a, L, I> {
    lineup: &'a Lineup,
    packed: PackedLineup,
    queue: Box<dyn JobQueue>,
    batcher: Batcher<L, I>,
    /// The batches whose results have not been handed on yet, in order.
    batches: VecDeque<Batch<L>>,
    /// The number of the job at the front of `batches`.
    first_number: u64,
    games_in_batches: usize,
    unfinished_jobs: usize,
    /// The warnings that have been relayed, since every worker gives each of them.
    warnings: Vec<Error>,
    /// Each entrant and reason of a forfeit that has also happened on this machine.
    confirmed_forfeits: HashSet<(usize, String)>,
}

/// Does for an executor what `Pool::play` does for threads.
pub fn play<L>(
    executor: &dyn Executor,
    log: &Log,
    lineup: &Lineup,
    tasks: impl Iterator<Item = Task<L>>,
    mut consume: impl FnMut(Update<PlayedTask<L>>) -> Result<bool>,
) -> Result<()> {
    let packed = lineup.pack()?;
    let mut dispatcher = Dispatcher {
        lineup,
        queue: executor.open(packed.clone())?,
        packed,
        batcher: Batcher::new(tasks),
        batches: VecDeque::new(),
        first_number: 0,
        games_in_batches: 0,
        unfinished_jobs: 0,
        warnings: Vec::new(),
        confirmed_forfeits: HashSet::new(),
    };
    let mut had_workers = true;
    let mut last_tick = Instant::now();
    while !cancel::is_cancelled() {
        let slots = dispatcher.queue.slots();
        dispatcher.submit_jobs(slots.max(1))?;
        if dispatcher.batches.is_empty() {
            return Ok(());
        }
        if std::mem::replace(&mut had_workers, slots > 0) && slots == 0 {
            log(Event::Warning { warning: Error::input("the cluster has no worker, so the run waits for one") });
        }
        // Ctrl-C may reach the workers too, and their failure must not hide the results so far.
        dispatcher.receive().or_else(|error| if cancel::is_cancelled() { Ok(()) } else { Err(error) })?;
        while let Some(batch) = dispatcher.take_if_finished() {
            if !batch.hand_on(&mut consume)? {
                return Ok(());
            }
        }
        if last_tick.elapsed() >= TICK {
            last_tick = Instant::now();
            if !consume(Update::Tick)? {
                return Ok(());
            }
        }
    }
    // The games that finished out of turn are kept too.
    for batch in dispatcher.batches {
        if !batch.hand_on(&mut consume)? {
            break;
        }
    }
    Ok(())
}

impl<L, I: Iterator<Item = Task<L>>> Dispatcher<'_, L, I> {
    fn submit_jobs(&mut self, slots: usize) -> Result<()> {
        while self.unfinished_jobs < JOBS_PER_SLOT * slots && self.games_in_batches < GAMES_AHEAD_PER_SLOT * slots {
            let tasks = self.batcher.next_batch(slots);
            if tasks.is_empty() {
                break;
            }
            let games = Vec::from_iter(tasks.iter().flat_map(|(_, games)| games).cloned());
            let batch = Batch { games: games.len().max(tasks.len()), tasks, results: games.is_empty().then(Vec::new) };
            if !games.is_empty() {
                self.queue.submit(self.first_number + self.batches.len() as u64, self.packed.job(games))?;
                self.unfinished_jobs += 1;
            }
            self.games_in_batches += batch.games;
            self.batches.push_back(batch);
        }
        Ok(())
    }

    fn receive(&mut self) -> Result<()> {
        if self.unfinished_jobs == 0 {
            return Ok(());
        }
        let Some((number, JobResult { mut games, seconds, mut events, .. })) = self.queue.wait(TICK)? else {
            return Ok(());
        };
        let batch = number.checked_sub(self.first_number).and_then(|index| self.batches.get_mut(index as usize));
        let Some(batch) = batch.filter(|batch| batch.results.is_none() && batch.fits(&games)) else {
            return Err(Error::input("the executor has returned the result of another job"));
        };
        self.batcher.note_finished(games.len(), seconds);
        for (game, sides) in batch.tasks.iter().flat_map(|(_, games)| games).zip(&mut games) {
            events.extend(confirm_forfeits(self.lineup, game, sides, &mut self.confirmed_forfeits)?);
        }
        batch.results = Some(games);
        self.unfinished_jobs -= 1;
        events.into_iter().for_each(|(entrant, event)| self.relay(entrant, event));
        Ok(())
    }

    fn relay(&mut self, entrant: usize, event: Event) {
        if let Event::Warning { warning } = &event {
            // Each worker has the script in another folder, so only the name of its file is compared.
            if self.warnings.iter().any(|known| known.brief() == warning.brief()) {
                return;
            }
            self.warnings.push(warning.clone());
        }
        if let Some(contestant) = self.lineup.contestants.get(entrant) {
            contestant.relay(event);
        }
    }

    fn take_if_finished(&mut self) -> Option<Batch<L>> {
        let batch = self.batches.pop_front_if(|batch| batch.results.is_some())?;
        self.first_number += 1;
        self.games_in_batches -= batch.games;
        Some(batch)
    }
}

/// A worker may lack a file or a package that a program needs, and the entrant must not lose for that. So a game that
/// it forfeits there is played again here, unless it has already forfeited here for the same reason. Returns a warning
/// for each entrant that forfeited this game only on the worker.
fn confirm_forfeits(
    lineup: &Lineup,
    game: &SeatedGame,
    sides: &mut Vec<Side>,
    confirmed: &mut HashSet<(usize, String)>,
) -> Result<Vec<(usize, Event)>> {
    let faults = |sides: &[Side]| {
        let seated = game.entrants.iter().zip(sides);
        Vec::from_iter(seated.filter_map(|(&entrant, side)| Some((entrant, side.fault.clone()?))))
    };
    let mut doubted = faults(sides);
    doubted.retain(|forfeit| !confirmed.contains(forfeit));
    if doubted.is_empty() {
        return Ok(Vec::new());
    }
    *sides = lineup.play(game)?;
    let here = faults(sides);
    doubted.retain(|(entrant, _)| here.iter().all(|(other, _)| other != entrant));
    if confirmed.len() >= MOST_CONFIRMED_FORFEITS {
        confirmed.clear();
    }
    confirmed.extend(here);
    let warn = |(entrant, fault): (usize, String)| {
        let name = lineup.contestants[entrant].name();
        let warning = Error::input(format!("{name} fails only on a worker, so such games are played here instead"));
        let help = "the worker may lack a file or a package; see \"What travels\" in docs/clusters.md";
        (entrant, Event::Warning { warning: warning.note(fault).help(help) })
    };
    Ok(doubted.into_iter().map(warn).collect())
}

impl<L> Batch<L> {
    fn fits(&self, results: &[Vec<Side>]) -> bool {
        let seated = self.tasks.iter().flat_map(|(_, games)| games);
        seated.map(|game| game.entrants.len()).eq(results.iter().map(Vec::len))
    }

    /// Passes each task's results to `consume`, if the job has finished. Returns false once `consume` has.
    fn hand_on(self, consume: &mut impl FnMut(Update<PlayedTask<L>>) -> Result<bool>) -> Result<bool> {
        let Some(results) = self.results else { return Ok(true) };
        let mut results = results.into_iter();
        for (label, games) in self.tasks {
            if !consume(Update::Done((label, results.by_ref().take(games.len()).collect())))? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
