//! Stopping a search from another thread.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use plotwright_core::{Error, MoveBatch, Result};

use crate::{Scorer, Scores, Worker};

struct Haltable<'a> {
    scorer: &'a mut dyn Scorer,
    halt: &'a AtomicBool,
}

impl Scorer for Haltable<'_> {
    fn score(&mut self, batch: &dyn MoveBatch, depth: u32, evaluate: bool) -> Result<Scores<'_>> {
        if self.halt.load(Relaxed) {
            return Err(Error::input("the search was broken off"));
        }
        self.scorer.score(batch, depth, evaluate)
    }
}

/// Runs `search` with workers whose scorers fail at their next batch once `halt` is set.
pub fn until<T>(halt: &AtomicBool, workers: &mut [Worker<'_>], search: impl FnOnce(&mut [Worker<'_>]) -> T) -> T {
    let mut trees = Vec::new();
    let mut scorers = Vec::new();
    for Worker { tree, scorer, shortcuts } in workers {
        trees.push((&mut **tree, *shortcuts));
        scorers.push(Haltable { scorer: &mut **scorer, halt });
    }
    let pairs = trees.into_iter().zip(&mut scorers);
    let mut workers: Vec<Worker<'_>> =
        pairs.map(|((tree, shortcuts), scorer)| Worker { tree, scorer, shortcuts }).collect();
    search(&mut workers)
}
