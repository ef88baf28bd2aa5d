//! The threads of one decision.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use plotwright_core::{Shortcuts, Tree, threads};

use crate::Scorer;

/// What one thread searches with. All the trees of a search have the same root.
pub struct Worker<'a> {
    pub tree: &'a mut dyn Tree,
    pub scorer: &'a mut dyn Scorer,
    /// If the scorer judges boards alone, and scoring has no effects.
    pub shortcuts: Option<Shortcuts<'a>>,
}

/// A thread takes several jobs at a time, but never so many that the others are left waiting at the end.
const TURNS_FOR_EACH: usize = 32;

/// Does the jobs from 0 on, each with one of the `hands`, which have a thread each. Once a result `is_last`, no later
/// job is begun. Returns the results in order, up to the first of that kind.
pub fn share_out<H: Send, T: Send>(
    hands: impl IntoIterator<Item = H, IntoIter: ExactSizeIterator>,
    jobs: usize,
    work: impl Fn(&mut H, usize) -> T + Sync,
    is_last: impl Fn(&T) -> bool + Sync,
) -> Vec<T> {
    let mut hands = hands.into_iter();
    let at_once = (jobs / (hands.len() * TURNS_FOR_EACH)).max(1);
    let next = AtomicUsize::new(0);
    let end = AtomicUsize::new(jobs);
    let run = |mut hand: H| {
        let mut results = Vec::new();
        loop {
            let first = next.fetch_add(at_once, Ordering::Relaxed);
            for job in first..first + at_once {
                if job >= end.load(Ordering::Relaxed) {
                    return results;
                }
                let result = work(&mut hand, job);
                if is_last(&result) {
                    end.fetch_min(job + 1, Ordering::Relaxed);
                }
                results.push((job, result));
            }
        }
    };
    let own = hands.next();
    let mut results = thread::scope(|scope| {
        // A thread that cannot start leaves its jobs to the others.
        let start = |hand: H| threads::spawn_scoped(scope, || run(hand)).ok();
        let helpers: Vec<_> = hands.take(jobs.saturating_sub(1)).filter_map(start).collect();
        let mut results = own.map(run).unwrap_or_default();
        for helper in helpers {
            results.extend(helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        results
    });
    results.sort_by_key(|&(job, _)| job);
    results.into_iter().take(end.into_inner()).map(|(_, result)| result).collect()
}
