//! The table of Tetris primitives: name, kind, help and code, each declared once.

use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use super::batch::{Batch, Block, Lanes};
use super::board::WIDTH;
use super::kernels::Boards;
use super::piece::{Piece, Placement, Spin};
use super::position::{Effect, Tally};
use crate::game::Shape::{Bool, Cell, Float, Indexed, Int, List, Word};
use crate::game::{LANE_BLOCK, Moment, MoveBatch, Primitive};

type Fill = fn(&Batch, Moment, &mut [f64]);

/// Runs a vector kernel over a batch.
macro_rules! kernel {
    (|$boards:ident| $value:expr) => {
        |batch, moment, out| {
            struct Code;
            impl Kernel for Code {
                #[inline(always)]
                fn run<S: Simd>(&self, $boards: &Boards<S>) -> S::u32s {
                    $value
                }
            }
            vector(batch, moment, &Code, out)
        }
    };
}

const fn board(name: &'static str, help: &'static str, fill: Fill) -> (Primitive, Fill) {
    (Primitive::board(name, Int, help), fill)
}

#[rustfmt::skip]
pub static TABLE: &[(Primitive, Fill)] = &[
    board("holes", "Empty cells with a filled cell anywhere above them", kernel!(|b| b.holes())),
    board("row_transitions", "Changes between filled and empty along the rows; walls are filled, and an empty row adds 2", kernel!(|b| b.row_transitions())),
    board("column_transitions", "Changes between filled and empty up the columns; the floor is filled", kernel!(|b| b.column_transitions())),
    board("wells", "For each empty cell between two filled ones, 1 plus the empty cells straight below it", kernel!(|b| b.wells())),
    board("well_runs", "d(d+1)/2 for each well, d counted from its highest walled cell to its floor", kernel!(|b| b.well_runs())),
    board("hole_depth", "Filled cells with an empty cell anywhere below them", kernel!(|b| b.hole_depth())),
    board("rows_with_holes", "Rows that contain a hole", kernel!(|b| b.rows_with_holes())),
    board("pattern_diversity", "How many of -2, -1, 0, 1 and 2 occur as a difference between neighbouring heights", kernel!(|b| b.pattern_diversity())),
    board("max_height", "The highest column", kernel!(|b| b.max_height())),
    board("bumpiness", "The sum of the differences between neighbouring heights", kernel!(|b| b.bumpiness())),
    board("min_height", "The lowest column", kernel!(|b| b.min_height())),
    board("total_height", "The sum of the column heights", kernel!(|b| b.total_height())),
    board("free_rows", "Rows of the well above the highest column", kernel!(|b| b.free_rows())),
    board("sealed_holes", "Holes cut off from the air", kernel!(|b| b.sealed_holes())),
    board("open_holes", "Holes that connect to the air from the side", kernel!(|b| b.holes() - b.sealed_holes())),
    board("covered_cells", "Filled cells above the highest hole of their column", kernel!(|b| b.covered_cells())),
    board("edge_drop", "The highest inner column less the lower edge column", kernel!(|b| b.edge_drop())),
    board("flats", "Neighbouring columns of the same height", kernel!(|b| b.rises(0))),
    board("steps_up", "Neighbouring columns that rise by one, going right", kernel!(|b| b.rises(1))),
    board("steps_down", "Neighbouring columns that fall by one, going right", kernel!(|b| b.rises(-1))),
    board("double_steps", "Neighbouring columns that differ by two", kernel!(|b| b.gaps(2, 2))),
    board("cliffs", "Neighbouring columns that differ by three or more", kernel!(|b| b.gaps(3, 32))),
    board("fitting_pieces", "How many of the seven pieces can drop somewhere without leaving a hole", kernel!(|b| b.fitting_pieces())),
    board("flush_heights", "For each of the seven pieces, the row of its lowest drop that leaves no hole, or `max_height` + 1 if it has none; summed", kernel!(|b| b.flush_heights())),
    board("well_column", "The x of the lowest column; the leftmost of equals", kernel!(|b| b.well_column())),
    board("well_depth", "Rows, from the floor of the lowest column up, that are full but for it", kernel!(|b| b.well_depth())),
    board("stack_bumpiness", "`bumpiness` as if the lowest column were not there", kernel!(|b| b.stack_bumpiness(false))),
    board("stack_bumpiness_squared", "The same, with each difference squared", kernel!(|b| b.stack_bumpiness(true))),
    board("t_slots", "Places under an overhang, open to the sky, into which a T spins point down", kernel!(|b| b.t_slots())),
    board("t_slot_lines", "The lines that a T-spin into the best such slot would clear, 0 to 2", kernel!(|b| b.t_slot_lines())),
    board("t_notches", "Places that an overhang would turn into a T-slot", kernel!(|b| b.t_notches())),
    board("t_twist_lines", "The lines that an upright T, twisted under a roof, would clear, 0 to 3", kernel!(|b| b.t_twist_lines())),
    board("bank", "Attack lines banked", |batch, moment, out| tally(batch, moment, out, |t| t.bank.into())),
    board("incoming", "Garbage lines sent at this board that have not yet risen", |batch, moment, out| tally(batch, moment, out, |t| t.incoming.into())),
    board("combo", "Pieces in a row that have cleared lines", |batch, moment, out| tally(batch, moment, out, |t| t.combo.into())),
    (Primitive::board("back_to_back", Bool, "Whether the last clear was a tetris or a spin"), |batch, moment, out| tally(batch, moment, out, |t| t.back_to_back.into())),
    (Primitive::board("hold", Word(&Piece::NAMES), "The piece in the hold, or \"\""), |batch, moment, out| pieces(batch, moment, out, |hold, _| hold.map_or(7, |piece| piece as usize))),
    board("pieces_to_t", "Pieces to place before a T can be played; 7 if none is in sight", |batch, moment, out| pieces(batch, moment, out, pieces_to_t)),
    (Primitive::board("heights", List(&[WIDTH]), "The ten column heights, from the left"), heights),
    (Primitive::board("height", Indexed("x", WIDTH), "The height of column x, from 0 to 9"), heights),
    (Primitive::board("filled", Cell { parameters: "x, y", is_bool: true }, "Whether a cell is filled; y counts up from 0"), |_, _, _| {}),
    (Primitive::step("lines", Int, "Lines cleared"), |batch, _, out| stored(batch, out, 1.0, |block| &block.lines)),
    (Primitive::step("landing_height", Float, "Midway between the piece's lowest and highest rows, before lines clear"), |batch, _, out| stored(batch, out, 0.5, |block| &block.doubled_landing)),
    (Primitive::step("eroded_cells", Int, "Lines cleared, times the piece's own cells in them"), |batch, _, out| stored(batch, out, 1.0, |block| &block.eroded_cells)),
    (Primitive::step("attack", Int, "Attack lines earned, before any cancelling"), |batch, _, out| effect(batch, out, |e| e.attack)),
    (Primitive::step("cancelled", Int, "Incoming lines that the attack cancels"), |batch, _, out| effect(batch, out, |e| e.cancelled)),
    (Primitive::step("garbage", Int, "Incoming lines that rise after this piece; a search sees them as solid rows"), |batch, _, out| effect(batch, out, |e| e.garbage)),
    (Primitive::step("perfect_clear", Bool, "Whether the board is left empty"), |batch, _, out| effect(batch, out, |e| e.perfect_clear.into())),
    (Primitive::step("spin", Word(&Spin::NAMES), "\"none\", \"mini\" or \"full\""), |batch, _, out| placement(batch, out, |p| p.spin as i8)),
    (Primitive::step("wasted_t", Bool, "Whether a T is placed without a full spin that clears lines"), wasted_t),
    (Primitive::step("held", Bool, "Whether the move swaps with the hold"), |batch, _, out| placement(batch, out, |p| p.held.into())),
    (Primitive::step("tucked", Bool, "Whether the piece ends under an overhang, where no straight drop reaches"), tucked),
    (Primitive::step("inputs", Int, "Turns and shifts from the spawn to the piece's column"), |batch, _, out| placement(batch, out, |p| (p.location.x - 4).abs() + [0, 1, 2, 1][usize::from(p.location.rotation & 3)])),
    (Primitive::step("piece", Word(&Piece::NAMES), "The piece's letter"), |batch, _, out| placement(batch, out, |p| p.location.piece as i8)),
    (Primitive::step("cells", List(&[4, 2]), "The piece's four cells as [x, y], before lines clear"), cells),
];

pub static SYNONYMS: &[(&str, &str)] = &[
    ("aggregate_height", "total_height"),
    ("agg_height", "total_height"),
    ("cumulative_height", "total_height"),
    ("sum_height", "total_height"),
    ("sum_of_heights", "total_height"),
    ("pile_height", "max_height"),
    ("stack_height", "max_height"),
    ("maximum_height", "max_height"),
    ("complete_lines", "lines"),
    ("completed_lines", "lines"),
    ("cleared_lines", "lines"),
    ("lines_cleared", "lines"),
    ("removed_lines", "lines"),
    ("rows_cleared", "lines"),
    ("rows_eliminated", "lines"),
    ("eroded_piece_cells", "eroded_cells"),
    ("number_of_holes", "holes"),
    ("num_holes", "holes"),
    ("cumulative_wells", "wells"),
    ("well_sums", "wells"),
    ("col_transitions", "column_transitions"),
    ("roughness", "bumpiness"),
    ("blockades", "hole_depth"),
    ("b2b", "back_to_back"),
];

trait Kernel {
    fn run<S: Simd>(&self, boards: &Boards<S>) -> S::u32s;
}

fn vector(batch: &Batch, moment: Moment, kernel: &impl Kernel, out: &mut [f64]) {
    #[inline(always)]
    fn run<S: Simd>(simd: S, blocks: &[Block], lanes: usize, rows: u32, kernel: &impl Kernel, out: &mut [f64]) {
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
    let parent;
    let (blocks, lanes) = match moment {
        Moment::After => (&batch.blocks[..], batch.moves.len()),
        Moment::Before => {
            parent = [Block::of(&batch.parent.board)];
            (&parent[..], 1)
        }
    };
    dispatch!(batch.level, simd => run(simd, blocks, lanes, batch.rules.height, kernel, out));
    if moment == Moment::Before {
        out.fill(out[0]);
    }
}

fn heights(batch: &Batch, moment: Moment, out: &mut [f64]) {
    struct Height(usize);
    impl Kernel for Height {
        #[inline(always)]
        fn run<S: Simd>(&self, boards: &Boards<S>) -> S::u32s {
            boards.height(self.0)
        }
    }
    for (x, column) in out.chunks_exact_mut(batch.stride()).enumerate() {
        vector(batch, moment, &Height(x), column);
    }
}

#[inline(always)]
fn stored(batch: &Batch, out: &mut [f64], scale: f64, field: impl Fn(&Block) -> &Lanes) {
    for (values, block) in out.as_chunks_mut::<LANE_BLOCK>().0.iter_mut().zip(&batch.blocks) {
        *values = field(block).map(|count| f64::from(count as i32) * scale);
    }
}

#[inline(always)]
fn effect(batch: &Batch, out: &mut [f64], read: impl Fn(Effect) -> u32) {
    out.fill(read(batch.quiet_effect()).into());
    batch.clears().for_each(|(lane, effect)| out[lane] = read(effect).into());
}

#[inline(always)]
fn tally(batch: &Batch, moment: Moment, out: &mut [f64], read: impl Fn(Tally) -> u32) {
    match moment {
        Moment::Before => out.fill(read(batch.parent.tally).into()),
        Moment::After => effect(batch, out, |effect| read(effect.tally)),
    }
}

#[inline(always)]
fn placement(batch: &Batch, out: &mut [f64], read: impl Fn(Placement) -> i8) {
    for (value, &mv) in out.iter_mut().zip(&batch.moves) {
        *value = read(mv.into()).into();
    }
}

/// Reads something of the hold and of the pieces still to come.
fn pieces(batch: &Batch, moment: Moment, out: &mut [f64], read: fn(Option<Piece>, &[Piece]) -> usize) {
    let value =
        |(next, hold): (u8, Option<Piece>)| read(hold, batch.queue.get(next.into()..).unwrap_or_default()) as i8;
    let by_held = [false, true].map(|held| value(batch.parent.pieces_after(&batch.queue, held)));
    match moment {
        Moment::Before => out.fill(value((batch.parent.next, batch.parent.hold)).into()),
        Moment::After => placement(batch, out, |placement| by_held[usize::from(placement.held)]),
    }
}

fn pieces_to_t(hold: Option<Piece>, queue: &[Piece]) -> usize {
    let in_queue = queue.iter().position(|&piece| piece == Piece::T);
    if hold == Some(Piece::T) { 0 } else { in_queue.unwrap_or(7).min(7) }
}

fn wasted_t(batch: &Batch, _: Moment, out: &mut [f64]) {
    placement(batch, out, |placement| (placement.location.piece == Piece::T).into());
    let spins = batch.clears().filter(|&(lane, _)| Placement::from(batch.moves[lane]).spin == Spin::Full);
    spins.for_each(|(lane, _)| out[lane] = 0.0);
}

fn tucked(batch: &Batch, _: Moment, out: &mut [f64]) {
    let is_covered = |&(x, y): &(i8, i8)| batch.parent.board.0[x as usize] >> y != 0;
    placement(batch, out, |placement| placement.location.cells().iter().any(is_covered).into());
}

fn cells(batch: &Batch, _: Moment, out: &mut [f64]) {
    for (index, column) in out.chunks_exact_mut(batch.stride()).enumerate() {
        placement(batch, column, |placement| <[i8; 2]>::from(placement.location.cells()[index / 2])[index % 2]);
    }
}
