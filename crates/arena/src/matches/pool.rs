//! A thread pool that streams results to the calling thread, and buffers only a bounded number of them.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender};
use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use plotwright_core::cancel::CancelToken;
use plotwright_core::{Result, cancel, threads};
use plotwright_script::Log;

use super::hall::{Games, Hall};
use super::lineup::LabelledGames;
use super::record::Side;
use super::work_sharing::{Found, WorkSharing};
use crate::jobs::dispatch;
use crate::{Executor, Lineup, SeatedGame};

pub const TICK: Duration = Duration::from_millis(50);
/// How many jobs each thread may run ahead of a slow one whose result is due first.
const MAX_JOBS_AHEAD: u64 = 2048;
/// How long a thread that is that far ahead waits, before it looks again.
const SHORT_WAIT: Duration = Duration::from_millis(1);

/// Takes results, each with the number of its job.
type ResultSender<R> = SyncSender<Vec<(u64, Result<R>)>>;

#[derive(Clone)]
pub struct Pool {
    pub threads: usize,
    /// Plays the games elsewhere. If `None`, the pool's own threads play them.
    pub executor: Option<Arc<dyn Executor>>,
    /// Takes warnings about the executor.
    pub log: Log,
}

/// A task's label, and the sides of each of its games.
pub type PlayedTask<L> = (L, Vec<Vec<Side>>);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Order {
    /// Results come in the order of their jobs, whatever the thread count.
    Given,
    Finished,
}

/// An update that the pool passes to the calling thread.
pub enum Update<R> {
    Done(R),
    /// Sent twenty times a second, so that the caller can show progress and flush files.
    Tick,
}

/// Cancels the pool's token when a thread exits, so that a panic cannot leave the other threads waiting.
struct CancelOnDrop<'a> {
    token: &'a CancelToken,
    only_on_panic: bool,
}

impl Drop for CancelOnDrop<'_> {
    fn drop(&mut self) {
        if !self.only_on_panic || thread::panicking() {
            self.token.cancel();
        }
    }
}

impl Pool {
    /// A pool with the given number of threads, or by default one for each core.
    pub fn new(threads: Option<usize>) -> Self {
        let cores = || thread::available_parallelism().map_or(1, usize::from);
        Self { threads: threads.unwrap_or_else(cores), executor: None, log: Arc::new(drop) }
    }

    /// Plays each task's games, on this pool's threads or through its executor, and passes the results to `consume` in
    /// the order of the tasks. A task is a label and a few games. It stops as `run` does.
    pub fn play<L: Send>(
        &self,
        lineup: &Lineup,
        tasks: impl Iterator<Item = (L, Vec<SeatedGame>)> + Send,
        mut consume: impl FnMut(Update<PlayedTask<L>>) -> Result<bool>,
    ) -> Result<()> {
        if let Some(executor) = &self.executor {
            return dispatch::play(&**executor, &self.log, lineup, tasks, consume);
        }
        // Each game is a job of its own, and a last job without a game carries the task's label.
        let jobs = tasks.flat_map(|(label, games)| {
            let label = Some((label, games.len()));
            games.into_iter().map(|game| (None, Some(game))).chain([(label, None)])
        });
        let mut played = Vec::new();
        let outcome = self.play_games(&LabelledGames::of(lineup), Order::Given, jobs, |update| match update {
            Update::Done((Some((label, games)), _)) => match std::mem::take(&mut played) {
                played if played.len() == games => consume(Update::Done((label, played))),
                // A game that was cancelled has no result, so neither has its task.
                _ => Ok(true),
            },
            Update::Done((None, sides)) => {
                played.extend(sides);
                Ok(true)
            }
            Update::Tick => consume(Update::Tick),
        });
        lineup.stop_idle_processes();
        outcome
    }

    /// Like `run`, for jobs that are games, of which each thread may have several in flight.
    pub fn play_games<G: Games>(
        &self,
        games: &G,
        order: Order,
        jobs: impl Iterator<Item = G::Job> + Send,
        consume: impl FnMut(Update<G::Output>) -> Result<bool>,
    ) -> Result<()> {
        let jobs = Jobs::new(jobs, self.threads);
        let sharing = WorkSharing::new(jobs.threads);
        let work = |results: &ResultSender<G::Output>| {
            let mut hall = Hall::new(games);
            loop {
                hall.fill(|| jobs.try_next());
                hall.play_spell();
                sharing.offer(|| Some(hall.split_off()).filter(|games| !games.is_empty()));
                if !hall.results.is_empty() {
                    if results.send(std::mem::take(&mut hall.results)).is_err() {
                        return;
                    }
                } else if hall.is_empty() {
                    let is_leaving = jobs.has_ended();
                    let is_cancelled = jobs.token.is_cancelled();
                    match sharing.wait(if is_leaving && !is_cancelled { TICK } else { SHORT_WAIT }, is_leaving) {
                        Found::Work(games) => hall.adopt(games),
                        Found::Nothing if !is_cancelled => {}
                        Found::Nothing | Found::AllIdle => return,
                    }
                }
            }
        };
        jobs.run(order, work, consume)
    }

    /// Runs `work` on each job in parallel, and passes the results to `consume` on this thread. It stops when the jobs
    /// run out, on an error, on cancellation, or when `consume` returns `false`. Cancelled jobs give no result.
    pub fn run<J, R: Send>(
        &self,
        order: Order,
        jobs: impl Iterator<Item = J> + Send,
        work: impl Fn(J, &CancelToken) -> Result<R> + Sync,
        consume: impl FnMut(Update<R>) -> Result<bool>,
    ) -> Result<()> {
        let jobs = Jobs::new(jobs, self.threads);
        let work = |results: &ResultSender<R>| {
            while !jobs.has_ended() {
                if let Some((index, job)) = jobs.try_next() {
                    if results.send(vec![(index, work(job, &jobs.token))]).is_err() {
                        return;
                    }
                } else if !jobs.has_ended() {
                    thread::sleep(SHORT_WAIT);
                }
            }
        };
        jobs.run(order, work, consume)
    }
}

/// The jobs of one run, which the threads take in turn.
struct Jobs<I> {
    /// The jobs that are left, and the number of the next.
    left: Mutex<(I, u64)>,
    has_run_out: AtomicBool,
    /// How many results have been passed on.
    consumed: AtomicU64,
    threads: usize,
    token: CancelToken,
}

impl<I: Iterator + Send> Jobs<I> {
    fn new(jobs: I, threads: usize) -> Self {
        Self {
            threads: threads.min(jobs.size_hint().1.unwrap_or(usize::MAX)).max(1),
            left: Mutex::new((jobs, 0)),
            has_run_out: AtomicBool::new(false),
            consumed: AtomicU64::new(0),
            token: cancel::current().child(),
        }
    }

    fn has_ended(&self) -> bool {
        self.has_run_out.load(Ordering::Relaxed) || self.token.is_cancelled()
    }

    /// The next job and its number, unless the jobs have ended or too many results wait for an earlier one.
    fn try_next(&self) -> Option<(u64, I::Item)> {
        if self.has_ended() {
            return None;
        }
        let (jobs, number) = &mut *self.left.lock().unwrap_or_else(PoisonError::into_inner);
        if self.has_ended() || *number >= self.consumed.load(Ordering::Relaxed) + MAX_JOBS_AHEAD * self.threads as u64 {
            return None;
        }
        let job = jobs.next();
        self.has_run_out.store(job.is_none(), Ordering::Relaxed);
        *number += 1;
        job.map(|job| (*number - 1, job))
    }

    /// Runs `work` on each thread, and passes the results that they send to `consume`.
    fn run<R: Send>(
        &self,
        order: Order,
        work: impl Fn(&ResultSender<R>) + Sync,
        consume: impl FnMut(Update<R>) -> Result<bool>,
    ) -> Result<()> {
        let (token, work) = (&self.token, &work);
        thread::scope(|scope| {
            let _guard = CancelOnDrop { token, only_on_panic: false };
            let (sender, results) = mpsc::sync_channel(64 * self.threads);
            for _ in 0..self.threads {
                let sender = sender.clone();
                threads::spawn_scoped(scope, move || {
                    let _guard = CancelOnDrop { token, only_on_panic: true };
                    cancel::under(token, || work(&sender));
                })?;
            }
            drop(sender);
            deliver(results, order, &self.consumed, consume)
        })
    }
}

fn deliver<R>(
    results: Receiver<Vec<(u64, Result<R>)>>,
    order: Order,
    consumed: &AtomicU64,
    mut consume: impl FnMut(Update<R>) -> Result<bool>,
) -> Result<()> {
    let mut early = BTreeMap::new();
    let mut last_tick = Instant::now();
    loop {
        let due = || consumed.load(Ordering::Relaxed);
        match results.recv_timeout(TICK) {
            Ok(sent) => {
                for (next, (index, result)) in (due()..).zip(sent) {
                    early.insert(if order == Order::Given { index } else { next }, result);
                }
            }
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return Ok(()),
        }
        while let Some(result) = early.remove(&due()) {
            consumed.fetch_add(1, Ordering::Relaxed);
            if let Some(result) = cancel::unless_cancelled(result)?
                && !consume(Update::Done(result))?
            {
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
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_keep_their_order_and_an_endless_run_can_be_stopped() {
        let work = |job: u64, _: &CancelToken| {
            thread::sleep(Duration::from_millis(if job == 0 { 30 } else { 0 }));
            Ok(job)
        };
        let mut seen = Vec::new();
        let consume = |update| {
            if let Update::Done(job) = update {
                seen.push(job);
            }
            Ok(seen.len() < 10_000)
        };
        Pool::new(Some(4)).run(Order::Given, 0.., work, consume).unwrap();
        assert_eq!(seen, (0..10_000).collect::<Vec<_>>());
    }
}
