//! The primitives of one batch, each computed at most once and only if something reads it.

use std::sync::Arc;

use fearless_simd::{Level, dispatch};

use super::weights::{Request, Weights};
use crate::Result;
use crate::game::{LANE_BLOCK, Moment, MoveBatch, PrimitiveKind};
use crate::script::check::declarations::Term;
use crate::script::check::primitives::PrimitiveSet;
use crate::script::compile::{Input, Layout, Machine};

pub struct Columns {
    columns: usize,
    level: Level,
    pub data: Vec<f64>,
    pub stride: usize,
    /// By `Input::index`.
    inputs: Vec<InputState>,
    batch_number: u64,
    /// Runs the primitives that the program adds.
    pub machine: Machine,
}

/// All that computing an input needs, in one place, since it is looked up for every batch.
#[derive(Clone, Copy)]
struct InputState {
    first_column: usize,
    width: usize,
    /// The number of the batch that it was last computed for.
    computed_for: u64,
    /// Its index among the game's primitives, if it is one of those.
    in_game: Option<usize>,
}

impl Columns {
    pub fn new(primitives: &PrimitiveSet) -> Self {
        let layout = Layout::new(primitives);
        let state = |input: Input| InputState {
            first_column: layout.first_column(input),
            width: layout.width(input),
            computed_for: 0,
            in_game: match input {
                Input::Primitive(index, _) => primitives.source(index).in_game(),
                Input::Weighted(..) => None,
            },
        };
        Self {
            inputs: Input::all(primitives.len()).map(state).collect(),
            columns: layout.columns(),
            level: Level::new(),
            data: Vec::new(),
            stride: 0,
            batch_number: 0,
            machine: Machine::default(),
        }
    }

    #[inline]
    pub fn start_batch(&mut self, lanes: usize) {
        self.stride = lanes.next_multiple_of(LANE_BLOCK);
        self.batch_number += 1;
        let needed = self.stride * self.columns;
        if self.data.len() < needed {
            self.data.resize(needed, 0.0);
        }
    }

    /// The first `lanes` values of an input that has been computed.
    #[inline]
    pub fn values(&self, input: Input, lanes: usize) -> &[f64] {
        &self.data[self.inputs[input.index()].first_column * self.stride..][..lanes]
    }

    #[inline(always)]
    pub fn compute(&mut self, input: Input, batch: &dyn MoveBatch, weights: &Arc<Weights>) -> Result<()> {
        match input {
            Input::Primitive(primitive, moment) => self.measure(primitive, moment, batch, weights),
            Input::Weighted(kind, moment) => self.sum(kind, moment, batch, weights),
        }
    }

    /// `Some` once in each batch.
    #[inline(always)]
    fn take_if_due(&mut self, input: Input) -> Option<InputState> {
        let state = &mut self.inputs[input.index()];
        if state.computed_for == self.batch_number {
            return None;
        }
        state.computed_for = self.batch_number;
        Some(*state)
    }

    #[inline(always)]
    fn measure(
        &mut self,
        primitive: usize,
        moment: Moment,
        batch: &dyn MoveBatch,
        weights: &Arc<Weights>,
    ) -> Result<()> {
        let Some(state) = self.take_if_due(Input::Primitive(primitive, moment)) else { return Ok(()) };
        let out = &mut self.data[state.first_column * self.stride..][..state.width * self.stride];
        let Some(index) = state.in_game else {
            return weights.measure(primitive, Request { batch, moment, out }, &mut self.machine);
        };
        batch.fill(index, moment, out);
        Ok(())
    }

    fn sum(
        &mut self,
        kind: PrimitiveKind,
        moment: Moment,
        batch: &dyn MoveBatch,
        weights: &Arc<Weights>,
    ) -> Result<()> {
        let Some(own) = self.take_if_due(Input::Weighted(kind, moment)) else { return Ok(()) };
        let terms = weights.terms(kind);
        for term in terms {
            self.measure(term.slot, moment, batch, weights)?;
        }
        let (blocks, _) = self.data.as_chunks_mut::<LANE_BLOCK>();
        let inputs = &self.inputs;
        let per_column = self.stride / LANE_BLOCK;
        dispatch!(self.level, _ => {
            for block in 0..per_column {
                let mut sums = [0.0; LANE_BLOCK];
                for &Term { slot, weight } in terms {
                    let column = inputs[Input::Primitive(slot, moment).index()].first_column;
                    let values = &blocks[column * per_column + block];
                    for (sum, value) in sums.iter_mut().zip(values) {
                        *sum += weight * value;
                    }
                }
                blocks[own.first_column * per_column + block] = sums;
            }
        });
        Ok(())
    }
}
