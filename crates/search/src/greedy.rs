//! The search of one move, for the positions of many games at once.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f64x8};
use plotwright_core::{Choice, JointMoves, MoveOptions, Pick, Result, Turn};

use crate::{Scorer, Scores};

/// A position's lanes are compared this many vectors at a time, which covers the straight drops of any Tetris piece. A
/// loop over only as many as it has would end at a point that the processor cannot predict.
const VECTORS_AT_ONCE: usize = 5;
const LANES_AT_ONCE: usize = 8 * VECTORS_AT_ONCE;

pub struct Greedy {
    moves: Box<dyn JointMoves>,
    level: Level,
    ends: Vec<usize>,
    /// Each lane's reward plus evaluation, and then at least `LANES_AT_ONCE` of padding.
    worths: Vec<f64>,
}

impl Greedy {
    pub fn new(moves: Box<dyn JointMoves>) -> Self {
        Self { moves, level: Level::new(), ends: Vec::new(), worths: Vec::new() }
    }

    /// Appends each turn's move with the highest reward plus evaluation, or the first of several. A turn gets `None` if
    /// it has no move, or if any of its moves loses. The scorer must be pure.
    pub fn search(
        &mut self,
        turns: &[Turn<'_>],
        scorer: &mut dyn Scorer,
        options: MoveOptions,
        picks: &mut Vec<Option<Pick>>,
    ) -> Result<()> {
        let Self { moves, level, ends, worths } = self;
        let batch = moves.expand(turns, ends);
        let moves = batch.moves();
        let first_pick = picks.len();
        picks.resize(first_pick + turns.len(), None);
        if moves.is_empty() {
            return Ok(());
        }
        let scores = scorer.score(batch, 1, true)?;
        if worths.len() < moves.len() + LANES_AT_ONCE {
            worths.resize(moves.len() + LANES_AT_ONCE, 0.0);
        }
        dispatch!(*level, simd => {
            add_up(scores, worths);
            let mut start = 0;
            for (pick, &end) in picks[first_pick..].iter_mut().zip(&*ends) {
                if start < end {
                    let mv = moves[start + first_best(simd, &worths[start..], end - start)];
                    *pick = Some(Pick { choice: Choice { mv, options }, nodes: (end - start) as u32 });
                }
                start = end;
            }
        });
        for &lane in batch.lost() {
            picks[first_pick + ends.partition_point(|&end| end <= lane)] = None;
        }
        Ok(())
    }
}

#[inline(always)]
fn add_up(scores: Scores<'_>, worths: &mut [f64]) {
    let Some(rewards) = scores.rewards else { return worths[..scores.values.len()].copy_from_slice(scores.values) };
    for ((worth, reward), value) in worths.iter_mut().zip(rewards).zip(scores.values) {
        *worth = reward + value;
    }
}

/// The index of the first of the highest among the first `count` numbers, which must be followed by padding.
#[inline(always)]
fn first_best<S: Simd>(simd: S, worths: &[f64], count: usize) -> usize {
    let lowest = f64x8::splat(simd, f64::NEG_INFINITY);
    let (mut best, mut best_index) = (f64::NEG_INFINITY, 0);
    let mut start = 0;
    while start < count {
        let worths = &worths[start..start + LANES_AT_ONCE];
        let left = f64x8::splat(simd, f64::from((count - start) as u32));
        let mut vectors = [lowest; VECTORS_AT_ONCE];
        let mut highest = lowest;
        for (index, vector) in vectors.iter_mut().enumerate() {
            let lanes = f64x8::simd_from(simd, [0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]) + (8 * index) as f64;
            *vector = lanes.simd_lt(left).select(f64x8::from_slice(simd, &worths[8 * index..][..8]), lowest);
            highest = highest.max(*vector);
        }
        let highest = highest.reduce_max();
        let mut are_highest = 0;
        for (index, vector) in vectors.iter().enumerate() {
            are_highest |= vector.simd_eq(highest).to_bitmask() << (8 * index);
        }
        if highest > best {
            (best, best_index) = (highest, start + are_highest.trailing_zeros() as usize);
        }
        start += LANES_AT_ONCE;
    }
    best_index
}
