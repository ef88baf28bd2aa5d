//! The primitives of one batch, each computed at most once and only if something reads it.

use std::sync::Arc;

use fearless_simd::{Level, dispatch};

use super::line::LineScorer;
use super::weights::Weights;
use crate::Result;
use crate::game::{GameInfo, Kind, LANE_BLOCK, Moment, MoveBatch, Shape};

/// Something that takes one or more columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Input {
    Primitive(usize, Moment),
    Weighted(Kind, Moment),
}

/// Which columns each input has. It depends on the game alone, so compiled code can rely on it.
pub struct Layout {
    /// The first column of each input, and then the number of columns.
    starts: Vec<usize>,
}

impl Layout {
    pub fn new(info: &GameInfo) -> Self {
        let widths =
            [1; 4].into_iter().chain(info.primitives.iter().flat_map(|primitive| [primitive.shape.columns(); 2]));
        let mut starts = vec![0];
        widths.for_each(|width| starts.push(starts[starts.len() - 1] + width));
        Self { starts }
    }

    #[inline]
    fn index(input: Input) -> usize {
        match input {
            Input::Weighted(kind, moment) => 2 * kind as usize + moment as usize,
            Input::Primitive(primitive, moment) => 4 + 2 * primitive + moment as usize,
        }
    }

    #[inline]
    pub fn first_column(&self, input: Input) -> usize {
        self.starts[Self::index(input)]
    }

    pub fn columns(&self) -> usize {
        self.starts.last().copied().unwrap_or(0)
    }
}

pub struct Columns {
    layout: Layout,
    level: Level,
    pub data: Vec<f64>,
    pub stride: usize,
    /// For each input, the number of the batch that it was last computed for.
    computed_for: Vec<u64>,
    batch: u64,
    /// The primitive that the `line` hook answers.
    line_total: Option<usize>,
    pub lines: LineScorer,
}

impl Columns {
    pub fn new(info: &GameInfo) -> Self {
        let layout = Layout::new(info);
        let computed_for = vec![0; layout.starts.len()];
        Self {
            layout,
            level: Level::new(),
            data: Vec::new(),
            stride: 0,
            computed_for,
            batch: 0,
            line_total: info.primitives.iter().position(|primitive| primitive.shape == Shape::LineTotal),
            lines: LineScorer::default(),
        }
    }

    #[inline]
    pub fn start_batch(&mut self, lanes: usize) {
        (self.stride, self.batch) = (lanes.next_multiple_of(LANE_BLOCK), self.batch + 1);
        if self.data.len() < self.stride * self.layout.columns() {
            self.data.resize(self.stride * self.layout.columns(), 0.0);
        }
    }

    /// Where an input's values start in `data`.
    #[inline]
    pub fn offset(&self, input: Input) -> usize {
        self.layout.first_column(input) * self.stride
    }

    #[inline]
    pub fn compute(&mut self, input: Input, steps: &dyn MoveBatch, weights: &Arc<Weights>) -> Result<()> {
        match input {
            Input::Primitive(primitive, moment) => self.read(primitive, moment, steps, weights),
            Input::Weighted(kind, moment) if self.is_due(input) => self.sum(kind, moment, steps, weights),
            Input::Weighted(..) => Ok(()),
        }
    }

    /// True once in each batch.
    #[inline]
    fn is_due(&mut self, input: Input) -> bool {
        std::mem::replace(&mut self.computed_for[Layout::index(input)], self.batch) != self.batch
    }

    #[inline(always)]
    fn read(&mut self, primitive: usize, moment: Moment, steps: &dyn MoveBatch, weights: &Arc<Weights>) -> Result<()> {
        let input = Input::Primitive(primitive, moment);
        if self.is_due(input) {
            let (index, starts) = (Layout::index(input), &self.layout.starts);
            let out = &mut self.data[starts[index] * self.stride..starts[index + 1] * self.stride];
            if Some(primitive) == self.line_total {
                return self.lines.totals(steps, moment, weights, out);
            }
            steps.fill(primitive, moment, out);
        }
        Ok(())
    }

    fn sum(&mut self, kind: Kind, moment: Moment, steps: &dyn MoveBatch, weights: &Arc<Weights>) -> Result<()> {
        let terms = weights.terms(kind);
        for &(primitive, _) in terms {
            self.read(primitive, moment, steps, weights)?;
        }
        let (blocks, _) = self.data.as_chunks_mut::<LANE_BLOCK>();
        let (layout, per_column) = (&self.layout, self.stride / LANE_BLOCK);
        dispatch!(self.level, _ => {
            for block in 0..per_column {
                let mut sums = [0.0; LANE_BLOCK];
                for &(primitive, weight) in terms {
                    let values = &blocks[layout.first_column(Input::Primitive(primitive, moment)) * per_column + block];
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
