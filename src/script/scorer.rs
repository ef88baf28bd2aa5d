//! Scores batches for the search: by the weights alone, by compiled hooks, or by the interpreter.

use std::ops::Range;
use std::sync::Arc;

use rhai::Dynamic;

use super::bindings::SharedBatch;
use super::columns::Columns;
use super::compile::{HookCall, Machine};
use super::hook::Hook;
use super::meter;
use super::weights::Weights;
use crate::game::{GameInfo, Kind, MoveBatch};
use crate::search::{Scorer, Scores};
use crate::{Error, Result};

const MOVES_BETWEEN_CLOCK_READS: usize = 1 << 13;

/// Working memory, kept between decisions.
pub struct Workspace {
    columns: Columns,
    pub machine: Machine,
    /// The results of `evaluate` and of `reward`.
    results: [Vec<f64>; 2],
}

pub struct ScriptScorer<'a> {
    weights: &'a Arc<Weights>,
    space: &'a mut Workspace,
    moves_since_clock_read: usize,
}

impl Workspace {
    pub fn new(info: &GameInfo) -> Self {
        Self { columns: Columns::new(info), machine: Machine::default(), results: Default::default() }
    }

    /// A scorer with a fresh budget for one decision.
    pub fn scorer<'a>(&'a mut self, weights: &'a Arc<Weights>) -> ScriptScorer<'a> {
        self.machine.start_decision();
        self.columns.lines.machine.start_decision();
        ScriptScorer { weights, space: self, moves_since_clock_read: 0 }
    }
}

impl Scorer for ScriptScorer<'_> {
    fn score(&mut self, steps: &dyn MoveBatch, depth: u32, evaluate: bool) -> Result<Scores<'_>> {
        let lanes = steps.moves().len();
        self.moves_since_clock_read += lanes;
        if self.moves_since_clock_read > MOVES_BETWEEN_CLOCK_READS {
            self.moves_since_clock_read = 0;
            meter::check_time()?;
        }
        self.space.columns.start_batch(lanes);
        let has_rewards = self.weights.program.has(Hook::Reward) || !self.weights.terms(Kind::Step).is_empty();
        if has_rewards {
            self.compute(Kind::Step, steps, lanes, depth)?;
        }
        if evaluate {
            self.compute(Kind::Board, steps, lanes, depth)?;
        }
        let values = if evaluate { self.results(Kind::Board, lanes) } else { &[] };
        Ok(Scores { rewards: has_rewards.then(|| self.results(Kind::Step, lanes)), values })
    }
}

pub fn hook_for(kind: Kind) -> Hook {
    if kind == Kind::Step { Hook::Reward } else { Hook::Evaluate }
}

impl ScriptScorer<'_> {
    #[inline]
    fn results(&self, kind: Kind, lanes: usize) -> &[f64] {
        let Workspace { columns, results, .. } = &*self.space;
        match self.weights.program.has(hook_for(kind)) {
            true => &results[kind as usize][..lanes],
            false => &columns.data[columns.offset(self.weights.sum(kind))..][..lanes],
        }
    }

    #[inline]
    fn compute(&mut self, kind: Kind, steps: &dyn MoveBatch, lanes: usize, depth: u32) -> Result<()> {
        if self.weights.program.has(hook_for(kind)) {
            return self.call(kind, steps, 0..lanes, depth);
        }
        self.space.columns.compute(self.weights.sum(kind), steps, self.weights)?;
        // Infinities and NaN have every exponent bit set, so adding one more carries into the sign.
        let carries = self.results(kind, lanes).iter().fold(0, |any, sum| any | (sum.abs().to_bits() + (1 << 52)));
        if carries >> 63 == 0 {
            Ok(())
        } else {
            Err(Error::script("the weighted sum is not a finite number").help("use smaller weights"))
        }
    }

    /// Calls a hook that the script has, for one move of a batch.
    pub fn call_for_lane(&mut self, kind: Kind, steps: &dyn MoveBatch, lane: usize, depth: u32) -> Result<f64> {
        self.space.columns.start_batch(steps.moves().len());
        self.call(kind, steps, lane..lane + 1, depth)?;
        Ok(self.space.results[kind as usize][lane])
    }

    fn call(&mut self, kind: Kind, steps: &dyn MoveBatch, lanes: Range<usize>, depth: u32) -> Result<()> {
        let Range { start: mut lane, end: lanes } = lanes;
        let (Workspace { columns, machine, results }, weights) = (&mut *self.space, self.weights);
        let (hook, out) = (hook_for(kind), &mut results[kind as usize]);
        if out.len() < lanes {
            out.resize(lanes, 0.0);
        }
        let compiled = weights.program.compiled(hook);
        for &input in compiled.map_or(&[][..], |compiled| &compiled.inputs) {
            columns.compute(input, steps, weights)?;
        }
        let run = HookCall { columns: &columns.data, stride: columns.stride, weights, depth, steps: Some(steps) };
        let mut shared = None;
        loop {
            if let Some(compiled) = compiled {
                lane = machine.run(compiled, &run, lane, &mut out[..lanes])?;
            }
            if lane == lanes {
                return Ok(());
            }
            // Compiled code stops at whatever it cannot finish, and the interpreter settles that one
            // call: with its value, or with the exact error.
            let step = shared.get_or_insert_with(|| SharedBatch::new(steps.share(), weights)).step(lane, depth);
            let subject = if kind == Kind::Step { Dynamic::from(step) } else { Dynamic::from(step.board) };
            out[lane] = weights.program.call_for_number(hook, subject, weights)?;
            lane += 1;
        }
    }
}
