//! The functions that compute primitives for a batch. Each fills an output column, which has one value for each lane.

use fearless_simd::dispatch;
use fearless_simd::prelude::*;
use plotwright_core::{LANE_BLOCK, Moment, MoveBatch};

use super::batch::Batch;
use super::blocks::{BLOCK_LANES, Block, Field, with_blocks};
use super::kernels::Boards;
use super::parent::Parent;
use super::word::{NARROW_HEIGHT, Word, align_stack};
use crate::tetris::rules::{Counters, Effect, Piece, Placement, Spin, Timing, with_routes};

/// The value of `pieces_to_t` when no T is among the known pieces.
const NO_T_KNOWN: usize = 7;

/// A function of a vector of boards. This is a trait because a closure would not inherit the SIMD target features.
pub trait Kernel {
    fn run<S: Simd, W: Word>(&self, boards: &Boards<S, W>) -> W::Lanes<S>;
}

/// Runs a kernel on every lane. A `weight` adds the weighted values to `out`, and is only valid for `Moment::After`.
#[inline(always)]
pub fn by_kernel(batch: &Batch, moment: Moment, kernel: &impl Kernel, weight: Option<f64>, out: &mut [f64]) {
    if moment == Moment::Before {
        return on_parents(batch, kernel, out);
    }
    let column = Column { lanes: batch.moves.len(), weight, out };
    with_blocks!(batch.blocks, blocks => run_kernel(batch, blocks, kernel, column));
}

/// The output of a kernel, and the weight to apply to it, if any.
struct Column<'a> {
    lanes: usize,
    weight: Option<f64>,
    out: &'a mut [f64],
}

#[inline(never)]
fn on_parents(batch: &Batch, kernel: &impl Kernel, out: &mut [f64]) {
    from_parents(batch, out, |parent| {
        let board = &parent.state.board;
        let mut values = [0.0; LANE_BLOCK];
        let column = Column { lanes: 1, weight: None, out: &mut values };
        if board.max_height() <= NARROW_HEIGHT {
            run_kernel(batch, &[Block::<u16>::of(board)], kernel, column);
        } else {
            run_kernel(batch, &[Block::<u32>::of(board)], kernel, column);
        }
        values[0]
    });
}

/// Fills `out` with a function of each lane's parent.
#[inline(always)]
fn from_parents(batch: &Batch, out: &mut [f64], read: impl Fn(&Parent) -> f64) {
    for parent in &batch.parents {
        out[parent.lanes()].fill(read(parent));
    }
}

#[inline(always)]
fn run_kernel<W: Word>(batch: &Batch, blocks: &[Block<W>], kernel: &impl Kernel, column: Column<'_>) {
    let rows = batch.rules.height;
    dispatch!(batch.level, simd => run_on_vectors(simd, blocks, rows, kernel, column));
}

#[inline(always)]
fn run_on_vectors<S: Simd, W: Word>(simd: S, blocks: &[Block<W>], rows: u32, kernel: &impl Kernel, column: Column<'_>) {
    align_stack();
    let Column { lanes, weight, out } = column;
    let mut first = 0;
    while first < lanes {
        let boards = Boards::load(simd, &blocks[first / BLOCK_LANES], first % BLOCK_LANES, rows);
        let counts = kernel.run(&boards);
        // `out` is padded only to a multiple of `LANE_BLOCK`, and the widest vectors have more lanes than that.
        for part in counts.as_slice().chunks_exact(LANE_BLOCK.min(W::Lanes::<S>::LEN)) {
            if first < lanes {
                write_floats(
                    part.iter().map(|count| count.signed().into()),
                    weight,
                    &mut out[first..first + part.len()],
                );
            }
            first += part.len();
        }
    }
}

#[inline(always)]
fn write_floats(values: impl Iterator<Item = f64>, weight: Option<f64>, out: &mut [f64]) {
    match weight {
        Some(weight) => out.iter_mut().zip(values).for_each(|(sum, value)| *sum += weight * value),
        None => out.iter_mut().zip(values).for_each(|(slot, value)| *slot = value),
    }
}

#[inline(always)]
pub fn from_block(batch: &Batch, weight: Option<f64>, out: &mut [f64], scale: f64, field: Field) {
    if batch.is_board_only {
        return out.fill(0.0);
    }
    with_blocks!(batch.blocks, blocks => dispatch!(batch.level, _ => copy_field(blocks, weight, out, scale, field)));
}

#[inline(always)]
fn copy_field<W: Word>(blocks: &[Block<W>], weight: Option<f64>, out: &mut [f64], scale: f64, field: Field) {
    for (index, part) in out.as_chunks_mut::<LANE_BLOCK>().0.iter_mut().enumerate() {
        let first = index * LANE_BLOCK;
        let counts = &field.of(&blocks[first / BLOCK_LANES])[first % BLOCK_LANES..][..LANE_BLOCK];
        // Reading all the values before writing any lets the compiler vectorise the loop.
        let counts: [i32; LANE_BLOCK] = std::array::from_fn(|lane| counts[lane].signed());
        write_floats(counts.into_iter().map(|count| f64::from(count) * scale), weight, part);
    }
}

#[inline(always)]
pub fn from_effect(batch: &Batch, out: &mut [f64], read: impl Fn(Effect) -> u32) {
    from_parents(batch, out, |parent| read(parent.effect_without_clear(&batch.rules)).into());
    batch.for_each_clear(|lane, _, effect| out[lane] = read(effect).into());
}

#[inline(always)]
pub fn from_counters(batch: &Batch, moment: Moment, out: &mut [f64], read: impl Fn(Counters) -> u32) {
    match moment {
        Moment::Before => from_parents(batch, out, |parent| read(parent.state.counters).into()),
        Moment::After => from_effect(batch, out, |effect| read(effect.counters)),
    }
}

#[inline(always)]
pub fn from_placement(batch: &Batch, out: &mut [f64], read: impl Fn(Placement) -> i8) {
    for (value, &mv) in out.iter_mut().zip(&batch.moves) {
        *value = read(mv.into()).into();
    }
}

/// Fills `out` with a function of each lane's held piece and remaining queue.
fn from_pieces(batch: &Batch, moment: Moment, out: &mut [f64], read: impl Fn(Option<Piece>, &[Piece]) -> usize) {
    for parent in &batch.parents {
        let by_held = [false, true].map(|held| {
            let mut state = parent.state;
            if moment == Moment::After {
                state.take_piece(&parent.queue, held);
            }
            read(state.hold, parent.queue.get(state.next.into()..).unwrap_or_default()) as i8
        });
        from_placements_of(parent, batch, out, |placement| by_held[usize::from(placement.held)]);
    }
}

#[inline(always)]
fn from_placements_of(parent: &Parent, batch: &Batch, out: &mut [f64], read: impl Fn(Placement) -> i8) {
    for (value, &mv) in out[parent.lanes()].iter_mut().zip(&batch.moves[parent.lanes()]) {
        *value = read(mv.into()).into();
    }
}

pub fn hold(batch: &Batch, moment: Moment, out: &mut [f64]) {
    from_pieces(batch, moment, out, |hold, _| hold.map_or(Piece::ALL.len(), |piece| piece as usize));
}

pub fn pieces_to_t(batch: &Batch, moment: Moment, out: &mut [f64]) {
    from_pieces(batch, moment, out, |hold, queue| {
        if hold == Some(Piece::T) {
            return 0;
        }
        queue.iter().position(|&piece| piece == Piece::T).map_or(NO_T_KNOWN, |place| place.min(NO_T_KNOWN))
    });
}

/// Writes the queue as a list: one column for its length, then one column for each piece.
pub fn queue(batch: &Batch, moment: Moment, out: &mut [f64]) {
    for (index, column) in out.chunks_exact_mut(batch.stride()).enumerate() {
        from_pieces(batch, moment, column, |_, queue| entry_of_list(queue.iter().copied(), index));
    }
}

/// Writes the pieces left in the bag as a list, in the same layout as `queue`.
pub fn bag(batch: &Batch, _: Moment, out: &mut [f64]) {
    for (index, column) in out.chunks_exact_mut(batch.stride()).enumerate() {
        from_parents(batch, column, |parent| entry_of_list(parent.bag.pieces(), index) as f64);
    }
}

fn entry_of_list(mut pieces: impl Iterator<Item = Piece>, index: usize) -> usize {
    if index == 0 { pieces.count() } else { pieces.nth(index - 1).map_or(0, |piece| piece as usize) }
}

pub fn columns(batch: &Batch, moment: Moment, out: &mut [f64]) {
    for (x, column) in out.chunks_exact_mut(batch.stride()).enumerate() {
        match moment {
            Moment::Before => from_parents(batch, column, |parent| parent.state.board.0[x].into()),
            Moment::After => from_block(batch, None, column, 1.0, Field::Column(x)),
        }
    }
}

pub fn heights(batch: &Batch, moment: Moment, out: &mut [f64]) {
    for (x, column) in out.chunks_exact_mut(batch.stride()).enumerate() {
        match moment {
            Moment::Before => from_parents(batch, column, |parent| parent.state.board.height(x).into()),
            Moment::After => from_block(batch, None, column, 1.0, Field::Height(x)),
        }
    }
}

pub fn wasted_t(batch: &Batch, _: Moment, out: &mut [f64]) {
    from_placement(batch, out, |placement| (placement.location.piece == Piece::T).into());
    batch.for_each_clear(|lane, _, _| {
        if Placement::from(batch.moves[lane]).spin == Spin::Full {
            out[lane] = 0.0;
        }
    });
}

pub fn tucked(batch: &Batch, _: Moment, out: &mut [f64]) {
    for parent in &batch.parents {
        let is_covered = |&(x, y): &(i8, i8)| parent.state.board.0[x as usize] >> y != 0;
        from_placements_of(parent, batch, out, |placement| placement.location.cells().iter().any(is_covered).into());
    }
}

pub fn inputs(batch: &Batch, _: Moment, out: &mut [f64]) {
    const TURNS: [i8; 4] = [0, 1, 2, 1];
    from_placement(batch, out, |placement| {
        let shifts = (placement.location.x - 4).abs();
        shifts + TURNS[usize::from(placement.location.rotation & 3)]
    });
}

pub fn frames(batch: &Batch, _: Moment, out: &mut [f64]) {
    let Batch { rules, parents, moves, .. } = batch;
    if !rules.is_timed() {
        return out.fill(0.0);
    }
    // First write the frames that each route takes. A parent's moves without hold come before those with hold.
    for parent @ Parent { state, .. } in parents {
        let first_held = parent.first_lane + moves[parent.lanes()].partition_point(|&mv| !Placement::from(mv).held);
        for lanes in [parent.first_lane..first_held, first_held..parent.end_lane] {
            let moves = &moves[lanes.clone()];
            let start = moves.first().and_then(|&mv| state.spawn(rules, Placement::from(mv).location.piece));
            let Some(start) = start else { continue };
            with_routes(rules, &state.board, start, |routes| {
                for (frames, &mv) in out[lanes].iter_mut().zip(moves) {
                    let Placement { location, spin, .. } = mv.into();
                    *frames = routes.frames_to(location, spin).unwrap_or(0).into();
                }
            });
        }
    }
    let timing = |lane: usize, route: f64| Timing::of(rules, route as u32, Placement::from(moves[lane]).held);
    let mut next_quiet = 0;
    let finish_quiet = |out: &mut [f64], lanes: std::ops::Range<usize>| {
        for lane in lanes {
            out[lane] = timing(lane, out[lane]).next_piece.into();
        }
    };
    batch.for_each_clear(|lane, lines, effect| {
        finish_quiet(out, next_quiet..lane);
        out[lane] = timing(lane, out[lane]).clearing(rules, lines, effect.perfect_clear).next_piece.into();
        next_quiet = lane + 1;
    });
    finish_quiet(out, next_quiet..batch.moves.len());
}

/// Writes eight columns: the x and the y of each of the piece's four cells.
pub fn cells(batch: &Batch, _: Moment, out: &mut [f64]) {
    let stride = batch.stride();
    for (lane, &mv) in batch.moves.iter().enumerate() {
        for (index, (x, y)) in Placement::from(mv).location.cells().into_iter().enumerate() {
            out[2 * index * stride + lane] = x.into();
            out[(2 * index + 1) * stride + lane] = y.into();
        }
    }
}
