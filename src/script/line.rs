//! The `line` hook: tabulated where lines are short, and called directly where they are not.

use std::sync::{Arc, PoisonError};

use rhai::{Array, Dynamic};

use super::compile::{HookCall, LINE_COLUMNS, Machine};
use super::hook::Hook;
use super::weights::Weights;
use crate::game::{LINE_TABLE_LEN, LineScores, Moment, MoveBatch};
use crate::{Error, Result};

const LONGEST_TABULATED: usize = 4;

pub struct LineTable {
    scores: Box<[f64; LINE_TABLE_LEN]>,
    inputs: Vec<u64>,
}

impl LineTable {
    pub fn applies_to(&self, weights: &Weights) -> bool {
        self.inputs == inputs(weights)
    }
}

/// The weights that the hook reads: all of them, if it is interpreted and so might read any.
fn inputs(weights: &Weights) -> Vec<u64> {
    let plot = weights.plot.map_or(u64::MAX, |plot| plot as u64);
    match weights.program.compiled(Hook::Line) {
        Some(hook) => hook
            .weights_read
            .iter()
            .map(|&slot| weights.values[slot].to_bits())
            .chain(hook.reads_plot.then_some(plot))
            .collect(),
        None => weights.values.iter().map(|value| value.to_bits()).chain([plot]).collect(),
    }
}

/// The table for these weights, shared with any others that agree on what the hook reads.
pub fn table(weights: &Arc<Weights>, length: usize) -> Result<Option<Arc<LineTable>>> {
    let known = || weights.program.line_tables.lock().unwrap_or_else(PoisonError::into_inner);
    let shared = known().iter().filter_map(|table| table.upgrade()).find(|table| table.applies_to(weights));
    if shared.is_some() || length > LONGEST_TABULATED {
        return Ok(shared);
    }
    super::meter::renew_operations();
    let (mut scores, mut scorer) = (vec![0.0; LINE_TABLE_LEN], LineScorer::default());
    for (index, score) in scores[..1 << (4 * length)].iter_mut().enumerate() {
        *score = scorer.call(weights, &[0, 4, 8, 12].map(|shift| (index >> shift & 15) as u8)[..length])?;
    }
    let table = scores.try_into().ok().map(|scores| Arc::new(LineTable { scores, inputs: inputs(weights) }));
    known().retain(|table| table.strong_count() > 0);
    known().extend(table.as_ref().map(Arc::downgrade));
    Ok(table)
}

#[derive(Default)]
pub struct LineScorer {
    pub machine: Machine,
}

impl LineScorer {
    pub fn totals(
        &mut self,
        steps: &dyn MoveBatch,
        moment: Moment,
        weights: &Arc<Weights>,
        out: &mut [f64],
    ) -> Result<()> {
        if !weights.program.has(Hook::Line) {
            out.fill(0.0);
            return Ok(());
        }
        let mut scores = Scores { scorer: self, weights, error: None };
        steps.line_total(moment, &mut scores, out);
        scores.error.map_or(Ok(()), Err)
    }

    fn call(&mut self, weights: &Arc<Weights>, ranks: &[u8]) -> Result<f64> {
        if let Some(hook) = weights.program.compiled(Hook::Line) {
            let (mut columns, mut score) = ([ranks.len() as f64; LINE_COLUMNS], [0.0]);
            columns[1..].iter_mut().zip(ranks).for_each(|(column, &rank)| *column = rank.into());
            let run = HookCall { columns: &columns, stride: 1, weights, depth: 0, steps: None };
            if self.machine.run(hook, &run, 0, &mut score)? == 1 {
                return Ok(score[0]);
            }
        }
        let argument: Array = ranks.iter().map(|&rank| i64::from(rank).into()).collect();
        let score = weights.program.call_for_number(Hook::Line, Dynamic::from(argument), weights);
        score.map_err(|error| error.note(format!("with `ranks` = {ranks:?}")))
    }
}

struct Scores<'a> {
    scorer: &'a mut LineScorer,
    weights: &'a Arc<Weights>,
    error: Option<Error>,
}

impl LineScores for Scores<'_> {
    fn table(&self) -> Option<&[f64; LINE_TABLE_LEN]> {
        self.weights.line_table.as_ref().map(|table| &*table.scores)
    }

    fn score(&mut self, ranks: &[u8]) -> f64 {
        match self.table().filter(|_| ranks.iter().all(|&rank| rank < 16)) {
            Some(table) => table[ranks.iter().rev().fold(0, |index, &rank| index << 4 | usize::from(rank))],
            None if self.error.is_some() => f64::NAN,
            None => self.scorer.call(self.weights, ranks).unwrap_or_else(|error| {
                self.error = Some(error);
                f64::NAN
            }),
        }
    }
}
