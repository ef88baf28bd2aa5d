//! The primitives of one batch, each computed at most once and only if something reads it.

use std::sync::Arc;

use fearless_simd::{Level, dispatch};

use super::weights::{Request, Term, Weights};
use crate::Result;
use crate::game::{LANE_BLOCK, Moment, MoveBatch, Primitive, PrimitiveKind};
use crate::script::compile::{Input, Layout, Machine};

pub struct Columns {
    layout: Layout,
    level: Level,
    pub data: Vec<f64>,
    pub stride: usize,
    /// For each input, the number of the batch that it was last computed for.
    computed_for: Vec<u64>,
    batch_number: u64,
    /// Runs the primitives that the program adds.
    pub machine: Machine,
}

impl Columns {
    pub fn new(primitives: &[Primitive]) -> Self {
        let layout = Layout::new(primitives);
        Self {
            computed_for: vec![0; layout.inputs()],
            layout,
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
        let needed = self.stride * self.layout.columns();
        if self.data.len() < needed {
            self.data.resize(needed, 0.0);
        }
    }

    /// The first `lanes` values of an input that has been computed.
    #[inline]
    pub fn values(&self, input: Input, lanes: usize) -> &[f64] {
        &self.data[self.layout.first_column(input) * self.stride..][..lanes]
    }

    #[inline]
    pub fn compute(&mut self, input: Input, batch: &dyn MoveBatch, weights: &Arc<Weights>) -> Result<()> {
        match input {
            Input::Primitive(primitive, moment) => self.measure(primitive, moment, batch, weights),
            Input::Weighted(kind, moment) if self.is_due(input) => self.sum(kind, moment, batch, weights),
            Input::Weighted(..) => Ok(()),
        }
    }

    /// True once in each batch.
    #[inline]
    fn is_due(&mut self, input: Input) -> bool {
        std::mem::replace(&mut self.computed_for[input.index()], self.batch_number) != self.batch_number
    }

    #[inline(always)]
    fn measure(
        &mut self,
        primitive: usize,
        moment: Moment,
        batch: &dyn MoveBatch,
        weights: &Arc<Weights>,
    ) -> Result<()> {
        let input = Input::Primitive(primitive, moment);
        if !self.is_due(input) {
            return Ok(());
        }
        let start = self.layout.first_column(input) * self.stride;
        let end = self.layout.end_column(input) * self.stride;
        weights.measure(primitive, Request { batch, moment, out: &mut self.data[start..end] }, &mut self.machine)
    }

    fn sum(
        &mut self,
        kind: PrimitiveKind,
        moment: Moment,
        batch: &dyn MoveBatch,
        weights: &Arc<Weights>,
    ) -> Result<()> {
        let terms = weights.terms(kind);
        for term in terms {
            self.measure(term.slot, moment, batch, weights)?;
        }
        let (blocks, _) = self.data.as_chunks_mut::<LANE_BLOCK>();
        let layout = &self.layout;
        let per_column = self.stride / LANE_BLOCK;
        dispatch!(self.level, _ => {
            for block in 0..per_column {
                let mut sums = [0.0; LANE_BLOCK];
                for &Term { slot, weight } in terms {
                    let values = &blocks[layout.first_column(Input::Primitive(slot, moment)) * per_column + block];
                    for (sum, value) in sums.iter_mut().zip(values) {
                        *sum += weight * value;
                    }
                }
                blocks[layout.first_column(Input::Weighted(kind, moment)) * per_column + block] = sums;
            }
        });
        Ok(())
    }
}
