//! Scores batches for the search: by the weights alone, by compiled hooks, or by the interpreter.

use std::ops::Range;
use std::sync::Arc;

use rhai::Dynamic;

use super::columns::Columns;
use super::program::{DefinedHook, Program};
use super::subjects::SharedBatch;
use super::weights::Weights;
use crate::game::{MoveBatch, PrimitiveKind};
use crate::script::check::hook::Hook;
use crate::script::compile::{HookCall, Machine};
use crate::script::sandbox::meter;
use crate::search::{Scorer, Scores};
use crate::{Error, Result};

const MOVES_BETWEEN_CLOCK_READS: usize = 1 << 13;

/// Working memory, kept between decisions.
pub struct Workspace {
    columns: Columns,
    pub machine: Machine,
    /// What `evaluate` and `reward` gave, by the kind of primitive that each weighs.
    results: [Vec<f64>; 2],
}

pub struct ScriptScorer<'a> {
    program: &'a Program,
    weights: &'a Arc<Weights>,
    /// `evaluate` and `reward`, in the order of `results`.
    hooks: [Option<&'a DefinedHook>; 2],
    space: &'a mut Workspace,
    moves_since_clock_read: usize,
}

impl Workspace {
    pub fn new(program: &Program) -> Self {
        let columns = Columns::new(&program.declarations.primitives);
        Self { columns, machine: Machine::default(), results: Default::default() }
    }

    /// A scorer with a fresh budget for one decision.
    #[inline]
    pub fn scorer<'a>(&'a mut self, program: &'a Program, weights: &'a Arc<Weights>) -> ScriptScorer<'a> {
        self.machine.start_decision();
        self.columns.machine.start_decision();
        let hooks = [program.hook(Hook::Evaluate), program.hook(Hook::Reward)];
        ScriptScorer { program, weights, hooks, space: self, moves_since_clock_read: 0 }
    }
}

/// The hook that replaces the weighted sum of this kind of primitive.
pub fn hook_for(kind: PrimitiveKind) -> Hook {
    match kind {
        PrimitiveKind::Board => Hook::Evaluate,
        PrimitiveKind::Step => Hook::Reward,
    }
}

impl Scorer for ScriptScorer<'_> {
    fn score(&mut self, batch: &dyn MoveBatch, depth: u32, evaluate: bool) -> Result<Scores<'_>> {
        let lanes = batch.moves().len();
        self.moves_since_clock_read += lanes;
        if self.moves_since_clock_read > MOVES_BETWEEN_CLOCK_READS {
            self.moves_since_clock_read = 0;
            meter::check_time()?;
        }
        self.space.columns.start_batch(lanes);
        let has_rewards =
            self.hook(PrimitiveKind::Step).is_some() || !self.weights.terms(PrimitiveKind::Step).is_empty();
        if has_rewards {
            self.compute(PrimitiveKind::Step, batch, lanes, depth)?;
        }
        if evaluate {
            self.compute(PrimitiveKind::Board, batch, lanes, depth)?;
        }
        let values = if evaluate { self.results(PrimitiveKind::Board, lanes) } else { &[] };
        Ok(Scores { rewards: has_rewards.then(|| self.results(PrimitiveKind::Step, lanes)), values })
    }
}

impl<'a> ScriptScorer<'a> {
    /// What one move of a batch, or its board, is worth.
    pub fn score_lane(&mut self, kind: PrimitiveKind, batch: &dyn MoveBatch, lane: usize, depth: u32) -> Result<f64> {
        let lanes = batch.moves().len();
        self.space.columns.start_batch(lanes);
        match self.hook(kind) {
            Some(hook) => self.call(hook, kind, batch, lane..lane + 1, depth)?,
            None => self.compute(kind, batch, lanes, depth)?,
        }
        Ok(self.results(kind, lane + 1)[lane])
    }

    #[inline]
    fn hook(&self, kind: PrimitiveKind) -> Option<&'a DefinedHook> {
        self.hooks[kind as usize]
    }

    #[inline]
    fn results(&self, kind: PrimitiveKind, lanes: usize) -> &[f64] {
        match self.hook(kind) {
            Some(_) => &self.space.results[kind as usize][..lanes],
            None => self.space.columns.values(self.weights.sum(kind), lanes),
        }
    }

    #[inline]
    fn compute(&mut self, kind: PrimitiveKind, batch: &dyn MoveBatch, lanes: usize, depth: u32) -> Result<()> {
        if let Some(hook) = self.hook(kind) {
            return self.call(hook, kind, batch, 0..lanes, depth);
        }
        self.space.columns.compute(self.weights.sum(kind), batch, self.weights)?;
        if !all_finite(self.results(kind, lanes)) {
            return Err(Error::script("the weighted sum is not a finite number").help("use smaller weights"));
        }
        Ok(())
    }

    fn call(
        &mut self,
        hook: &DefinedHook,
        kind: PrimitiveKind,
        batch: &dyn MoveBatch,
        lanes: Range<usize>,
        depth: u32,
    ) -> Result<()> {
        let weights = self.weights;
        let Workspace { columns, machine, results } = &mut *self.space;
        let out = &mut results[kind as usize];
        if out.len() < lanes.end {
            out.resize(lanes.end, 0.0);
        }
        if let Some(compiled) = &hook.compiled {
            for &input in &compiled.inputs {
                columns.compute(input, batch, weights)?;
            }
        }
        let call = HookCall {
            columns: &columns.data,
            stride: columns.stride,
            weights: &weights.values,
            plot: weights.plot,
            depth,
            batch: Some(batch),
        };
        let mut shared = None;
        let mut lane = lanes.start;
        loop {
            if let Some(compiled) = &hook.compiled {
                lane = machine.run(compiled, &call, lane, &mut out[..lanes.end])?;
            }
            if lane == lanes.end {
                return Ok(());
            }
            // Compiled code stops at whatever it cannot finish, and the interpreter settles that one
            // call: with its value, or with the exact error.
            let step = shared.get_or_insert_with(|| SharedBatch::new(batch.share(), weights)).step(lane, depth);
            let subject = if kind == PrimitiveKind::Step { Dynamic::from(step) } else { Dynamic::from(step.board) };
            out[lane] = self.program.call_for_number(hook, subject, weights)?;
            lane += 1;
        }
    }
}

/// Without a branch: infinities and NaN have every exponent bit set, so adding one more carries into the sign.
#[inline]
fn all_finite(values: &[f64]) -> bool {
    let carries = values.iter().fold(0, |any, value| any | (value.abs().to_bits() + (1 << 52)));
    carries >> 63 == 0
}
