//! A thread pool that streams results to the calling thread, and buffers only a bounded number of them.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use plotwright_core::cancel::CancelToken;
use plotwright_core::{Result, cancel, threads};
use plotwright_script::Log;

use super::record::Side;
use crate::jobs::dispatch;
use crate::{Executor, Lineup, SeatedGame};

pub const TICK: Duration = Duration::from_millis(50);
/// How many jobs each thread may run ahead of a slow one whose result is due first.
const MAX_JOBS_AHEAD: u64 = 1024;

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
        consume: impl FnMut(Update<PlayedTask<L>>) -> Result<bool>,
    ) -> Result<()> {
        if let Some(executor) = &self.executor {
            return dispatch::play(&**executor, &self.log, lineup, tasks, consume);
        }
        let work = |(label, games): (L, Vec<SeatedGame>), _: &CancelToken| {
            Ok((label, games.iter().map(|game| lineup.play(game)).collect::<Result<_>>()?))
        };
        let outcome = self.run(Order::Given, tasks, work, consume);
        lineup.stop_idle_processes();
        outcome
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
        let threads = self.threads.min(jobs.size_hint().1.unwrap_or(usize::MAX)).max(1);
        let token = cancel::current().child();
        let consumed = AtomicU64::new(0);
        let jobs = Mutex::new((0..).zip(jobs.fuse()));
        let next_job = || {
            let mut jobs = jobs.lock().unwrap_or_else(PoisonError::into_inner);
            if token.is_cancelled() {
                return None;
            }
            let (index, job) = jobs.next()?;
            while index >= consumed.load(Ordering::Relaxed) + MAX_JOBS_AHEAD * threads as u64 && !token.is_cancelled() {
                thread::sleep(Duration::from_millis(1));
            }
            Some((index, job))
        };
        thread::scope(|scope| {
            let _guard = CancelOnDrop { token: &token, only_on_panic: false };
            let (sender, results) = mpsc::sync_channel(64 * threads);
            for _ in 0..threads {
                let sender = sender.clone();
                let (next_job, work, token) = (&next_job, &work, &token);
                let worker = move || {
                    let _guard = CancelOnDrop { token, only_on_panic: true };
                    while let Some((index, job)) = next_job()
                        && sender.send((index, cancel::under(token, || work(job, token)))).is_ok()
                    {}
                };
                threads::spawn_scoped(scope, worker)?;
            }
            drop(sender);
            deliver(results, order, &consumed, consume)
        })
    }
}

fn deliver<R>(
    results: Receiver<(u64, Result<R>)>,
    order: Order,
    consumed: &AtomicU64,
    mut consume: impl FnMut(Update<R>) -> Result<bool>,
) -> Result<()> {
    let mut early = BTreeMap::new();
    let mut last_tick = Instant::now();
    loop {
        let due = || consumed.load(Ordering::Relaxed);
        match results.recv_timeout(TICK) {
            Ok((index, result)) => {
                let place = if order == Order::Given { index } else { due() };
                early.insert(place, result);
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
