//! The worker threads of one search.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use plotwright_core::{LeafFastPath, Tree, threads};

use crate::Scorer;

/// The tree and the scorer that one thread searches with. All the trees of a search have the same root.
pub struct Worker<'a> {
    pub tree: &'a mut dyn Tree,
    pub scorer: &'a mut dyn Scorer,
    /// Enables the fast path for leaves. It is set if the scorer evaluates only boards, and has no side effects.
    pub shortcuts: Option<LeafFastPath<'a>>,
}

/// Jobs are claimed in chunks, about this many for each thread, so that all threads finish at about the same time.
const CHUNKS_PER_THREAD: usize = 32;

/// Runs the jobs `0..jobs`, with one thread for each of the `workers`. Once a result satisfies `is_last`, no later job
/// is started. Returns the results in job order, up to and including the first such result.
pub fn run_jobs<W: Send, T: Send>(
    workers: impl IntoIterator<Item = W, IntoIter: ExactSizeIterator>,
    jobs: usize,
    work: impl Fn(&mut W, usize) -> T + Sync,
    is_last: impl Fn(&T) -> bool + Sync,
) -> Vec<T> {
    let mut workers = workers.into_iter();
    let chunk_size = (jobs / (workers.len() * CHUNKS_PER_THREAD)).max(1);
    let next = AtomicUsize::new(0);
    let end = AtomicUsize::new(jobs);
    let run = |mut worker: W| {
        let mut results = Vec::new();
        loop {
            let first = next.fetch_add(chunk_size, Ordering::Relaxed);
            for job in first..first + chunk_size {
                if job >= end.load(Ordering::Relaxed) {
                    return results;
                }
                let result = work(&mut worker, job);
                if is_last(&result) {
                    end.fetch_min(job + 1, Ordering::Relaxed);
                }
                results.push((job, result));
            }
        }
    };
    let own = workers.next();
    let mut results = thread::scope(|scope| {
        // A thread that cannot start leaves its jobs to the others.
        let start = |worker: W| threads::spawn_scoped(scope, || run(worker)).ok();
        let handles: Vec<_> = workers.take(jobs.saturating_sub(1)).filter_map(start).collect();
        let mut results = own.map(run).unwrap_or_default();
        for handle in handles {
            results.extend(handle.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        results
    });
    results.sort_by_key(|&(job, _)| job);
    results.into_iter().take(end.into_inner()).map(|(_, result)| result).collect()
}
