//! Solves a game over its whole tree, by discounted CFR (Brown and Sandholm, 2019). The seats are updated in turn.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use plotwright_core::{CancelToken, Result, Rng};
use plotwright_model::{Floats, Form};
use plotwright_script::Strategy;
use rustc_hash::FxHashMap;

use super::sequence_form::{BySequence, GameTree, mean_by, normalise};
use super::table::{Entry, Finder, Table};
use super::tree::{self, NewSet};
use super::walk::Game;
use crate::Progress;
use crate::training::Learner;
use crate::training::progress::CURVE_POINT_GROWTH;

/// Solving stops at this exploitability, as a share of the largest payoff. A file's floats can hold little better.
const SOLVED: f64 = 1e-6;
/// The table, from which the model is saved, is brought up to date at least this often.
const PUBLISH_EVERY: Duration = Duration::from_secs(1);

pub struct WholeSolver<'a> {
    table: &'a Table,
    tree: GameTree,
    /// The table's entries that the tree has, each with its place in the solver's arrays. Several information sets
    /// share one if the script's `situation` does not tell them apart.
    entries: Vec<(Arc<Entry>, Range<usize>)>,
    /// For each seat, each sequence's place in those arrays.
    slots: Vec<Vec<usize>>,
    /// One thread does all the work.
    is_taken: AtomicBool,
}

/// A copy of the table's numbers, laid out for speed.
struct Arrays {
    regrets: Vec<f64>,
    weights: Vec<f64>,
}

impl<'a> WholeSolver<'a> {
    /// Returns `None` if the game's tree is too large.
    pub fn new(game: &Game, strategy: &Strategy, table: &'a Table) -> Result<Option<Self>> {
        let mut finder = Finder::new(table, strategy);
        let mut entries: Vec<(Arc<Entry>, Range<usize>)> = Vec::new();
        let mut starts = FxHashMap::default();
        let mut slots = vec![vec![0]; game.seats];
        let tree = tree::build(game, |NewSet { walk, seat, knowledge, actions }| {
            finder.reader.iter().for_each(|reader| reader.start_decision());
            let (entry, places) = finder.entry(walk, seat, Some(knowledge), actions)?;
            let start = *starts.entry(Arc::as_ptr(&entry)).or_insert_with(|| {
                let start = entries.last().map_or(0, |(_, span)| span.end);
                entries.push((entry, start..start + actions.len()));
                start
            });
            slots[seat].extend(places.into_iter().map(|place| start + place));
            Ok(())
        })?;
        Ok(tree.map(|tree| Self { table, tree, entries, slots, is_taken: AtomicBool::new(false) }))
    }

    fn read_table(&self) -> Arrays {
        let slots = self.entries.iter().flat_map(|(entry, _)| &entry.slots);
        let (regrets, weights) = slots.map(|slot| (slot.regret.get(), slot.weight.get())).unzip();
        Arrays { regrets, weights }
    }

    fn write_table(&self, arrays: &Arrays) {
        for (index, slot) in self.entries.iter().flat_map(|(entry, _)| &entry.slots).enumerate() {
            slot.regret.set(arrays.regrets[index]);
            slot.weight.set(arrays.weights[index]);
        }
    }

    /// A seat's strategy that is in proportion to the positive ones of `numbers`.
    fn strategy(&self, seat: usize, numbers: &[f64]) -> Vec<f64> {
        let mut odds = Vec::from_iter(self.slots[seat].iter().map(|&slot| numbers.get(slot).copied().unwrap_or(0.0)));
        for set in &self.tree.seats[seat].sets {
            normalise(&mut odds[set.sequences.clone()]);
        }
        odds
    }

    fn strategies(&self, numbers: &[f64]) -> BySequence {
        (0..self.slots.len()).map(|seat| self.strategy(seat, numbers)).collect()
    }

    /// `number` counts the iterations of all runs, from 1.
    fn iterate(&self, number: f64, Arrays { regrets, weights }: &mut Arrays) {
        let mut strategies = self.strategies(regrets);
        let mut plans = self.tree.plans(&strategies);
        for (seat, own) in self.tree.seats.iter().enumerate() {
            let mut values = self.tree.direct_worths(seat, &plans);
            own.back_up(&mut values, |set, values| {
                let mean = mean_by(&strategies[seat][set.sequences.clone()], values);
                for (sequence, value) in set.sequences.clone().zip(values) {
                    let slot = self.slots[seat][sequence];
                    regrets[slot] += value - mean;
                    weights[slot] += number * number * plans[seat][sequence];
                }
                mean
            });
            if seat + 1 < plans.len() {
                strategies[seat] = self.strategy(seat, regrets);
                plans[seat] = own.plan(&strategies[seat]);
            }
        }
        // Early regrets come from poor strategies, so they fade: the negative ones fast, and the positive ones slowly.
        let power = number * number.sqrt();
        let kept = power / (power + 1.0);
        for regret in regrets {
            *regret *= if *regret > 0.0 { kept } else { 0.5 };
        }
    }
}

impl Learner for WholeSolver<'_> {
    fn work(&self, _rng: Rng, progress: &Progress, halt: &CancelToken) -> Result<()> {
        if self.is_taken.swap(true, Ordering::Relaxed) {
            return Ok(());
        }
        let mut arrays = self.read_table();
        let mut number = progress.games_before() as f64;
        let mut next_point = number;
        let mut published = progress.elapsed();
        let mut has_more = progress.begin_game().is_some();
        while has_more {
            number += 1.0;
            self.iterate(number, &mut arrays);
            progress.count_game();
            progress.count_moves(self.tree.positions);
            has_more = !progress.should_stop(halt) && progress.begin_game().is_some();
            if number >= next_point || !has_more {
                let exploitability = self.tree.exploitability(&self.strategies(&arrays.weights));
                progress.note_point(exploitability, 0.0);
                has_more &= exploitability > SOLVED * self.tree.largest_worth;
                next_point = CURVE_POINT_GROWTH * number;
            }
            if !has_more || progress.elapsed() > published + PUBLISH_EVERY {
                self.write_table(&arrays);
                published = progress.elapsed();
            }
        }
        Ok(())
    }

    fn snapshot(&self) -> Result<(Form, Floats)> {
        self.table.snapshot()
    }
}
