//! The forward pass. Sums have a fixed order and no fused multiply-add, so every instruction set gives the same bits.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x16};

use super::weights::{BLOCK_UNITS, Block, Column};
use super::{Code, PolicyNetwork};
use crate::network::sum_by_halves;

/// One of a position's numbers that is not 0, by its place among all the inputs.
pub type Feature = (u32, f32);

/// A row of a layer's weights, by its first block, and what it is multiplied by.
#[derive(Clone, Copy)]
pub(super) struct Row {
    pub start: u32,
    pub factor: f32,
}

/// What a network has computed for one position.
#[derive(Default)]
pub struct Pass {
    /// For each layer, the rows that were added up. The first is its bias.
    pub(super) rows: Vec<Vec<Row>>,
    /// The last layer's units, after ReLU.
    pub(super) last: Vec<Block>,
    /// Scratch space for backpropagation.
    pub(super) deltas: [Vec<Block>; 2],
    /// The values, starting with that of the seat to move.
    pub values: Vec<f64>,
    /// The logit of each action that was asked for.
    pub logits: Vec<f64>,
}

pub(super) type Vectors<S> = [f32x16<S>; BLOCK_UNITS / 16];

#[inline(always)]
pub(super) fn load<S: Simd>(simd: S, block: &Block) -> Vectors<S> {
    let [a, b, c, d] = block.as_chunks().0 else { unreachable!("a block is four vectors") };
    [
        f32x16::load_array_ref(simd, a),
        f32x16::load_array_ref(simd, b),
        f32x16::load_array_ref(simd, c),
        f32x16::load_array_ref(simd, d),
    ]
}

#[inline(always)]
pub(super) fn store<S: Simd>(vectors: Vectors<S>, block: &mut Block) {
    for (vector, place) in vectors.into_iter().zip(block.as_chunks_mut().0) {
        *place = vector.to_array();
    }
}

#[inline(always)]
pub(super) fn add_scaled<S: Simd>(sums: &mut Vectors<S>, vectors: Vectors<S>, factor: f32) {
    for (sum, vector) in sums.iter_mut().zip(vectors) {
        *sum += vector * factor;
    }
}

/// The dot product over all of `right`.
#[inline(always)]
pub(super) fn dot<S: Simd>(simd: S, left: &[Block], right: &[Block]) -> f32 {
    let mut sum = f32x16::splat(simd, 0.0);
    for (left, right) in left.iter().zip(right) {
        let (left, right) = (load(simd, left), load(simd, right));
        sum += (left[0] * right[0] + left[1] * right[1]) + (left[2] * right[2] + left[3] * right[3]);
    }
    sum_by_halves(sum.to_array())
}

impl PolicyNetwork {
    /// Fills `pass` for a position in which `seat` is to move. The features and actions must be within the shape's.
    pub fn evaluate(&self, seat: usize, features: &[Feature], actions: &[u32], pass: &mut Pass) {
        pass.rows.resize_with(self.layout.layers.len(), Vec::new);
        self.select_rows(seat, features, &mut pass.rows[0]);
        dispatch!(self.level, simd => self.run(simd, actions, pass));
        let scale = self.numbers[self.layout.output_scale];
        for value in &mut pass.values {
            let raw = *value as f32;
            *value = f64::from(if self.shape.is_bounded { libm::tanhf(raw) } else { raw * scale });
        }
    }

    fn select_rows(&self, seat: usize, features: &[Feature], rows: &mut Vec<Row>) {
        let (layout, first) = (&self.layout, &self.layout.layers[0]);
        let scales = &self.numbers[layout.input_scales..];
        let row = |start: usize, index: usize, factor| Row { start: (start + index * first.blocks) as u32, factor };
        rows.clear();
        rows.extend([row(first.biases, 0, 1.0), row(layout.seat_biases, seat, 1.0)]);
        for &(column, value) in features {
            let column = column as usize;
            let Column { code, rows: start, seat_stride } = layout.columns[column];
            let start = start + seat * seat_stride;
            match code {
                Code::None => {}
                Code::Levels { lowest, highest } => {
                    rows.push(row(start, (value as i32).max(lowest).min(highest).abs_diff(lowest) as usize, 1.0));
                }
                Code::Binary { digits } => {
                    let whole = (value as u32).min((1 << digits) - 1);
                    let set = (0..digits as usize).filter(|digit| whole >> digit & 1 == 1);
                    rows.extend(set.map(|digit| row(start, digit, 1.0)));
                }
            }
            if scales[column] != 0.0 {
                rows.push(row(first.weights, column, value * scales[column]));
            }
        }
    }

    #[inline(always)]
    fn run<S: Simd>(&self, simd: S, actions: &[u32], pass: &mut Pass) {
        let (layout, numbers): (_, &[f32]) = (&self.layout, &self.numbers);
        let blocks: &[Block] = numbers.as_chunks().0;
        let zero = f32x16::splat(simd, 0.0);
        for (index, layer) in layout.layers.iter().enumerate() {
            let (own, later) = pass.rows.split_at_mut(index + 1);
            let mut above = layout.layers.get(index + 1).zip(later.first_mut());
            if let Some((above, rows)) = &mut above {
                rows.clear();
                rows.push(Row { start: above.biases as u32, factor: 1.0 });
            }
            pass.last.resize(layer.blocks, [0.0; BLOCK_UNITS]);
            for (block, units) in pass.last.iter_mut().enumerate() {
                let mut sums = [zero; 4];
                for row in &own[index] {
                    add_scaled(&mut sums, load(simd, &blocks[row.start as usize + block]), row.factor);
                }
                let mut active = 0;
                for (vector, sum) in sums.iter_mut().enumerate() {
                    let is_positive = sum.simd_gt(zero);
                    active |= is_positive.to_bitmask() << (16 * vector);
                    *sum = is_positive.select(*sum, zero);
                }
                store(sums, units);
                let Some((above, rows)) = &mut above else { continue };
                let first = above.weights + block * BLOCK_UNITS * above.blocks;
                rows.extend((0..active.count_ones()).map(|_| {
                    let unit = active.trailing_zeros() as usize % BLOCK_UNITS;
                    active &= active - 1;
                    Row { start: (first + unit * above.blocks) as u32, factor: units[unit] }
                }));
            }
        }
        let Pass { last, values, logits, .. } = pass;
        values.resize(self.shape.values, 0.0);
        logits.resize(actions.len(), 0.0);
        let heads = (0..self.shape.values).chain(actions.iter().map(|&action| self.shape.values + action as usize));
        for (output, head) in values.iter_mut().chain(logits).zip(heads) {
            let weights = &blocks[layout.head_weights + head * last.len()..];
            *output = f64::from(dot(simd, weights, last) + numbers[layout.head_biases + head]);
        }
    }
}
