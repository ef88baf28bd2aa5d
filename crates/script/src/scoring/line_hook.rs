//! Scores a board's rows and columns with the script's `line` hook. Short ones are looked up in a precomputed table,
//! and longer ones are cached as they occur.

use std::sync::{Arc, Weak};

use plotwright_compiler::{HookCall, LINE_COLUMNS, Machine};
use plotwright_core::threads::lock;
use plotwright_core::{Error, ROW_TABLE_LEN, Result, RowScores};
use plotwright_language::{EntryPoint, Hook, Term, meter};
use rhai::{Array, Dynamic};

use crate::Measurer;
use crate::strategy::program::{Program, Routine};
use crate::strategy::weights::{Boards, LineTable, Weights};

const LONGEST_TABULATED: usize = 4;
const MAX_CACHED_SCORES: usize = 1 << 16;

impl Program {
    /// Returns the lookup table for these weights. Plots that agree on the weights that the hook reads share one.
    pub(crate) fn row_table(&self, weights: &Arc<Weights>) -> Result<Option<Arc<LineTable>>> {
        let Some(hook) = self.lines_hook() else { return Ok(None) };
        let Some(square) = self.declarations.square.filter(|square| square.side <= LONGEST_TABULATED) else {
            return Ok(None);
        };
        if let Some(table) = lock(&self.line_tables).iter().filter_map(Weak::upgrade).find(|it| it.applies_to(weights))
        {
            return Ok(Some(table));
        }
        let table = Arc::new(self.tabulate(hook, weights, square.side)?);
        lock(&self.line_tables).retain(|table| table.strong_count() > 0);
        lock(&self.line_tables).push(Arc::downgrade(&table));
        Ok(Some(table))
    }

    fn tabulate(&self, hook: &Routine, weights: &Arc<Weights>, length: usize) -> Result<LineTable> {
        meter::renew_operations();
        let mut scores: Box<[f64; ROW_TABLE_LEN]> = vec![0.0; ROW_TABLE_LEN].try_into().expect("the lengths are equal");
        let mut machine = Machine::default();
        for (index, score) in scores[..1 << (4 * length)].iter_mut().enumerate() {
            let ranks = [0, 4, 8, 12].map(|shift| (index >> shift & 15) as u8);
            *score = self.score_line(hook, weights, &ranks[..length], &mut machine)?;
        }
        // An interpreted hook might read any weight.
        let all_slots: Vec<usize> = (0..weights.values.len()).collect();
        let slots = hook.compiled.as_ref().map_or(&all_slots, |compiled| &compiled.weights_read);
        let made_with = slots.iter().map(|&slot| Term { slot, weight: weights.values[slot] }).collect();
        let reads_plot = hook.compiled.as_ref().is_none_or(|compiled| compiled.reads_plot);
        let may_overflow = scores.iter().any(|score| score.abs() > f64::MAX / 16.0);
        Ok(LineTable { scores, may_overflow, made_with, made_in_plot: reads_plot.then_some(weights.plot) })
    }

    #[inline]
    fn lines_hook(&self) -> Option<&Routine> {
        self.routines.iter().find(|routine| matches!(routine.entry, EntryPoint::Hook(Hook::Lines(_))))
    }

    fn score_line(&self, hook: &Routine, weights: &Arc<Weights>, ranks: &[u8], machine: &mut Machine) -> Result<f64> {
        if let Some(compiled) = &hook.compiled {
            let mut columns = [ranks.len() as f64; LINE_COLUMNS];
            for (column, &rank) in columns[1..].iter_mut().zip(ranks) {
                *column = rank.into();
            }
            let call = HookCall {
                columns: &columns,
                stride: 1,
                weights: &weights.values,
                primitives: &Measurer(weights),
                plot: weights.plot,
                depth: 0,
                batch: None,
            };
            let mut score = [0.0];
            if machine.run(compiled, &call, 0, &mut score)? == 1 {
                return Ok(score[0]);
            }
        }
        let argument: Array = ranks.iter().map(|&rank| i64::from(rank).into()).collect();
        let score = self.call_for_number(hook, Dynamic::from(argument), weights);
        score.map_err(|error| error.note(format!("with `ranks` = {ranks:?}")))
    }
}

impl Boards<'_> {
    pub(crate) fn fill_line_totals(self, out: &mut [f64], machine: &mut Machine) -> Result<()> {
        let mut scores = HookScores { weights: self.weights, machine, error: None };
        if let Some(squares) = self.batch.squares() {
            squares.sum_rows(self.moment, &mut scores, out);
        }
        scores.error.map_or(Ok(()), Err)
    }
}

struct HookScores<'a> {
    weights: &'a Arc<Weights>,
    machine: &'a mut Machine,
    /// The first error that the hook raised.
    error: Option<Error>,
}

impl RowScores for HookScores<'_> {
    fn table(&self) -> Option<&[f64; ROW_TABLE_LEN]> {
        self.weights.row_table.as_ref().map(|table| &*table.scores)
    }

    fn sum(&mut self, lines: &[u64]) -> f64 {
        let mut sum = -0.0;
        for &line in lines {
            let cached = self.machine.lines.get(self.weights.evaluator_id, line);
            sum += if cached.is_known { cached.value } else { self.score_and_cache(line, lines.len()) };
        }
        sum
    }
}

impl HookScores<'_> {
    #[cold]
    fn score_and_cache(&mut self, line: u64, length: usize) -> f64 {
        let score = self.score(&line.to_le_bytes()[..length]);
        if self.error.is_none() {
            self.machine.lines.put(self.weights.evaluator_id, line, score, MAX_CACHED_SCORES);
        }
        score
    }

    fn score(&mut self, ranks: &[u8]) -> f64 {
        if let Some(table) = self.table()
            && ranks.iter().all(|&rank| rank < 16)
        {
            return table[ranks.iter().rev().fold(0, |index, &rank| index << 4 | usize::from(rank))];
        }
        if self.error.is_some() {
            return f64::NAN;
        }
        let Some(hook) = self.weights.program.lines_hook() else { return 0.0 };
        self.weights.program.score_line(hook, self.weights, ranks, self.machine).unwrap_or_else(|error| {
            self.error = Some(error);
            f64::NAN
        })
    }
}
