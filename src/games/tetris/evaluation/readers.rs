//! The ways in which a primitive is read from a batch, each filling a column with a value for every lane.

use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use super::batch::{Batch, Block, Lanes};
use super::kernels::Boards;
use crate::game::{LANE_BLOCK, Moment};
use crate::games::tetris::rules::piece::{Piece, Placement, Spin};
use crate::games::tetris::rules::state::{Effect, Tally, WellState};

/// What `pieces_to_t` gives when no T is in sight.
const OUT_OF_SIGHT: usize = 7;

/// A measure of a vector of boards. A trait, because a closure would lose the vector target features.
pub trait Kernel {
    fn run<S: Simd>(&self, boards: &Boards<S>) -> S::u32s;
}

pub fn by_kernel(batch: &Batch, moment: Moment, kernel: &impl Kernel, out: &mut [f64]) {
    let parent;
    let (blocks, lanes) = match moment {
        Moment::After => (&batch.blocks[..], batch.moves.len()),
        Moment::Before => {
            parent = [Block::of(&batch.parent.board)];
            (&parent[..], 1)
        }
    };
    dispatch!(batch.level, simd => run_kernel(simd, blocks, lanes, batch.rules.height, kernel, out));
    if moment == Moment::Before {
        out.fill(out[0]);
    }
}

#[inline(always)]
fn run_kernel<S: Simd>(simd: S, blocks: &[Block], lanes: usize, rows: u32, kernel: &impl Kernel, out: &mut [f64]) {
    let mut first = 0;
    while first < lanes {
        let boards = Boards::load(simd, &blocks[first / LANE_BLOCK], first % LANE_BLOCK, rows);
        let counts = kernel.run(&boards);
        for (value, &count) in out[first..first + S::u32s::LEN].iter_mut().zip(counts.as_slice()) {
            *value = f64::from(count as i32);
        }
        first += S::u32s::LEN;
    }
}

/// Copies what locking the pieces has worked out already.
#[inline(always)]
pub fn from_block(batch: &Batch, out: &mut [f64], scale: f64, field: impl Fn(&Block) -> &Lanes) {
    for (values, block) in out.as_chunks_mut::<LANE_BLOCK>().0.iter_mut().zip(&batch.blocks) {
        *values = field(block).map(|count| f64::from(count as i32) * scale);
    }
}

#[inline(always)]
pub fn from_effect(batch: &Batch, out: &mut [f64], read: impl Fn(Effect) -> u32) {
    out.fill(read(batch.quiet_effect()).into());
    batch.for_each_clear(|lane, effect| out[lane] = read(effect).into());
}

#[inline(always)]
pub fn from_tally(batch: &Batch, moment: Moment, out: &mut [f64], read: impl Fn(Tally) -> u32) {
    match moment {
        Moment::Before => out.fill(read(batch.parent.tally).into()),
        Moment::After => from_effect(batch, out, |effect| read(effect.tally)),
    }
}

#[inline(always)]
pub fn from_placement(batch: &Batch, out: &mut [f64], read: impl Fn(Placement) -> i8) {
    for (value, &mv) in out.iter_mut().zip(&batch.moves) {
        *value = read(mv.into()).into();
    }
}

/// Reads something of the hold and of the pieces still to come.
fn from_pieces(batch: &Batch, moment: Moment, out: &mut [f64], read: impl Fn(Option<Piece>, &[Piece]) -> usize) {
    let value = |state: &WellState| read(state.hold, batch.queue.get(state.next.into()..).unwrap_or_default()) as i8;
    if moment == Moment::Before {
        return out.fill(value(&batch.parent).into());
    }
    let by_held = [false, true].map(|held| {
        let mut state = batch.parent;
        state.take_piece(&batch.queue, held);
        value(&state)
    });
    from_placement(batch, out, |placement| by_held[usize::from(placement.held)]);
}

pub fn hold(batch: &Batch, moment: Moment, out: &mut [f64]) {
    from_pieces(batch, moment, out, |hold, _| hold.map_or(Piece::ALL.len(), |piece| piece as usize));
}

pub fn pieces_to_t(batch: &Batch, moment: Moment, out: &mut [f64]) {
    from_pieces(batch, moment, out, |hold, queue| {
        if hold == Some(Piece::T) {
            return 0;
        }
        // Released scripts rely on this.
        let in_sight = if batch.is_rivals { &[] } else { queue };
        in_sight.iter().position(|&piece| piece == Piece::T).map_or(OUT_OF_SIGHT, |place| place.min(OUT_OF_SIGHT))
    });
}

/// The length, then a column for each piece.
pub fn queue(batch: &Batch, moment: Moment, out: &mut [f64]) {
    for (index, column) in out.chunks_exact_mut(stride(batch)).enumerate() {
        from_pieces(batch, moment, column, |_, queue| entry_of_list(queue.iter().copied(), index));
    }
}

/// The same.
pub fn bag(batch: &Batch, _: Moment, out: &mut [f64]) {
    for (index, column) in out.chunks_exact_mut(stride(batch)).enumerate() {
        column.fill(entry_of_list(batch.bag.pieces(), index) as f64);
    }
}

fn entry_of_list(mut pieces: impl Iterator<Item = Piece>, index: usize) -> usize {
    if index == 0 { pieces.count() } else { pieces.nth(index - 1).map_or(0, |piece| piece as usize) }
}

pub fn columns(batch: &Batch, moment: Moment, out: &mut [f64]) {
    for (x, column) in out.chunks_exact_mut(stride(batch)).enumerate() {
        match moment {
            Moment::Before => column.fill(batch.parent.board.0[x].into()),
            Moment::After => from_block(batch, column, 1.0, |block| &block.columns[x]),
        }
    }
}

pub fn heights(batch: &Batch, moment: Moment, out: &mut [f64]) {
    struct Height(usize);
    impl Kernel for Height {
        #[inline(always)]
        fn run<S: Simd>(&self, boards: &Boards<S>) -> S::u32s {
            boards.height(self.0)
        }
    }
    for (x, column) in out.chunks_exact_mut(stride(batch)).enumerate() {
        by_kernel(batch, moment, &Height(x), column);
    }
}

pub fn wasted_t(batch: &Batch, _: Moment, out: &mut [f64]) {
    from_placement(batch, out, |placement| (placement.location.piece == Piece::T).into());
    batch.for_each_clear(|lane, _| {
        if Placement::from(batch.moves[lane]).spin == Spin::Full {
            out[lane] = 0.0;
        }
    });
}

pub fn tucked(batch: &Batch, _: Moment, out: &mut [f64]) {
    let is_covered = |&(x, y): &(i8, i8)| batch.parent.board.0[x as usize] >> y != 0;
    from_placement(batch, out, |placement| placement.location.cells().iter().any(is_covered).into());
}

pub fn inputs(batch: &Batch, _: Moment, out: &mut [f64]) {
    const TURNS: [i8; 4] = [0, 1, 2, 1];
    from_placement(batch, out, |placement| {
        let shifts = (placement.location.x - 4).abs();
        shifts + TURNS[usize::from(placement.location.rotation & 3)]
    });
}

/// Eight columns: the x and the y of each cell.
pub fn cells(batch: &Batch, _: Moment, out: &mut [f64]) {
    let stride = stride(batch);
    for (lane, &mv) in batch.moves.iter().enumerate() {
        for (index, (x, y)) in Placement::from(mv).location.cells().into_iter().enumerate() {
            out[2 * index * stride + lane] = x.into();
            out[(2 * index + 1) * stride + lane] = y.into();
        }
    }
}

fn stride(batch: &Batch) -> usize {
    batch.moves.len().next_multiple_of(LANE_BLOCK)
}
