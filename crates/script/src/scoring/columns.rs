//! Caches the primitives of one batch of moves as columns, with one lane for each move. A column is computed only when
//! something reads it.

use std::ops::Range;
use std::sync::Arc;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f64x8};
use plotwright_compiler::{Input, Layout, Machine};
use plotwright_core::{LANE_BLOCK, Moment, MoveBatch, PrimitiveKind, Result};
use plotwright_language::{PrimitiveSet, Term};

use crate::strategy::weights::{Boards, Weights};

const VALUES_PER_CACHE_LINE: usize = 8;

pub struct Columns {
    columns: usize,
    level: Level,
    pub data: Vec<f64>,
    /// The offset of the first column in `data`, chosen to align it with a cache line.
    origin: usize,
    pub stride: usize,
    /// Indexed by `Input::index`.
    inputs: Vec<InputState>,
    batch_number: u64,
    /// The terms of the weighted sum that is being computed.
    sum_terms: Vec<SumTerm>,
    /// Runs compiled code for primitives that the script adds to the game's, such as its `line` hook.
    pub machine: Machine,
}

/// Everything needed to compute one input, kept together because it is looked up for every batch.
#[derive(Clone, Copy)]
struct InputState {
    first_column: usize,
    width: usize,
    /// The input is up to date if this equals `Columns::batch_number`.
    computed_for: u64,
    /// The input's index among the game's built-in primitives, if it is one.
    in_game: Option<usize>,
}

#[derive(Clone, Copy)]
struct SumTerm {
    /// The offset of the term's column in `data`.
    start: usize,
    weight: f64,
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
            origin: 0,
            stride: 0,
            batch_number: 0,
            sum_terms: Vec::new(),
            machine: Machine::default(),
        }
    }

    #[inline]
    pub fn start_batch(&mut self, lanes: usize) {
        self.stride = lanes.next_multiple_of(LANE_BLOCK);
        self.batch_number += 1;
        let needed = self.stride * self.columns + VALUES_PER_CACHE_LINE;
        if self.data.len() < needed {
            self.data.resize(needed, 0.0);
            self.origin = self.data.as_ptr().align_offset(64) % VALUES_PER_CACHE_LINE;
        }
    }

    /// Returns all the columns, each starting `stride` values after the one before.
    #[inline]
    pub fn all(&self) -> &[f64] {
        &self.data[self.origin..]
    }

    /// Where an input's first column starts in `data`.
    #[inline]
    pub fn start_of(&self, input: Input) -> usize {
        self.origin + self.inputs[input.index()].first_column * self.stride
    }

    /// Computes an input, unless it is cached. Returns true if its values are already known to be finite.
    #[inline(always)]
    pub fn compute(&mut self, input: Input, batch: &dyn MoveBatch, weights: &Arc<Weights>) -> Result<bool> {
        let boards = |moment| Boards { batch, moment, weights };
        match input {
            Input::Primitive(primitive, moment) => self.measure(primitive, boards(moment)).map(|()| false),
            Input::Weighted(kind, moment) => self.sum(kind, boards(moment)),
        }
    }

    /// Marks an input as computed for this batch. Returns `None` if it already was.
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
    fn measure(&mut self, primitive: usize, boards: Boards<'_>) -> Result<()> {
        let Some(state) = self.take_if_due(Input::Primitive(primitive, boards.moment)) else { return Ok(()) };
        let out = &mut self.data[self.origin + state.first_column * self.stride..][..state.width * self.stride];
        let Some(index) = state.in_game else { return boards.measure(primitive, out, &mut self.machine) };
        boards.batch.fill(index, boards.moment, out)
    }

    /// Computes the column of weighted sums. Returns true if every lane is known to be finite.
    #[inline(always)]
    fn sum(&mut self, kind: PrimitiveKind, boards: Boards<'_>) -> Result<bool> {
        let Some(own) = self.take_if_due(Input::Weighted(kind, boards.moment)) else { return Ok(false) };
        let start = self.origin + own.first_column * self.stride;
        let column = start..start + self.stride;
        if boards.moment == Moment::After
            && let Some(terms) = boards.weights.game_terms(kind)
            && boards.batch.weigh(terms, &mut self.data[column.clone()])
        {
            return Ok(true);
        }
        self.measure_terms(kind, boards)?;
        Ok(dispatch!(self.level, simd => add_up(simd, &self.sum_terms, &mut self.data, column)))
    }

    #[inline(never)]
    fn measure_terms(&mut self, kind: PrimitiveKind, boards: Boards<'_>) -> Result<()> {
        self.sum_terms.clear();
        for &Term { slot, weight } in boards.weights.terms(kind) {
            self.sum_terms.push(SumTerm { start: self.start_of(Input::Primitive(slot, boards.moment)), weight });
            self.measure(slot, boards)?;
        }
        Ok(())
    }
}

/// Adds up `sum_terms` into `column` with SIMD. Returns true if every lane is finite, padding included.
#[inline(always)]
fn add_up<S: Simd>(simd: S, sum_terms: &[SumTerm], data: &mut [f64], column: Range<usize>) -> bool {
    let zero = f64x8::splat(simd, 0.0);
    // This stays zero unless a sum is infinite or NaN, since those give NaN when multiplied by zero.
    let mut poison = zero;
    let mut lane = 0;
    while lane < column.len() {
        let mut sums = [zero; LANE_BLOCK / 8];
        for term in sum_terms {
            let values = &data[term.start + lane..term.start + lane + LANE_BLOCK];
            for (sum, values) in sums.iter_mut().zip(values.chunks_exact(8)) {
                *sum += f64x8::from_slice(simd, values) * term.weight;
            }
        }
        let out = &mut data[column.start + lane..column.start + lane + LANE_BLOCK];
        for (sum, out) in sums.into_iter().zip(out.chunks_exact_mut(8)) {
            sum.store_slice(out);
            poison += sum * zero;
        }
        lane += LANE_BLOCK;
    }
    poison.simd_eq(zero).all_true()
}
