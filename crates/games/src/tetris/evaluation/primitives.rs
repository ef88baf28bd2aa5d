//! The table of Tetris primitives: name, type, help and code, each declared once.

use fearless_simd::prelude::*;
use plotwright_core::ValueType::{Bool, Cell, Float, Indexed, Int, List, Word, Words};
use plotwright_core::{Moment, Primitive, Synonym, ValueType};

use super::batch::Batch;
use super::blocks::Field;
use super::kernels::Boards;
use super::readers::{Kernel, by_kernel, from_block, from_counters, from_effect, from_placement};
use super::{readers, word};
use crate::tetris::rules::{LONGEST_QUEUE, Piece, Spin, WIDTH};

type Plain = fn(&Batch, Moment, &mut [f64]);
/// Writes a primitive's values. If it is given a weight, it adds the weighted values to the output instead.
type Weighable = fn(&Batch, Moment, Option<f64>, &mut [f64]);

/// Computes a primitive for every lane.
#[derive(Clone, Copy)]
pub enum Fill {
    Plain(Plain),
    Weighable(Weighable),
}

pub struct TetrisPrimitive {
    pub primitive: Primitive,
    pub fill: Fill,
}

const fn board(name: &'static str, value_type: ValueType, help: &'static str, fill: Plain) -> TetrisPrimitive {
    TetrisPrimitive { primitive: Primitive::board(name, value_type, help), fill: Fill::Plain(fill) }
}

const fn step(name: &'static str, value_type: ValueType, help: &'static str, fill: Plain) -> TetrisPrimitive {
    TetrisPrimitive { primitive: Primitive::step(name, value_type, help), fill: Fill::Plain(fill) }
}

/// A board primitive that a SIMD kernel computes.
const fn measured(name: &'static str, value_type: ValueType, help: &'static str, fill: Weighable) -> TetrisPrimitive {
    TetrisPrimitive { primitive: Primitive::board(name, value_type, help), fill: Fill::Weighable(fill) }
}

/// A step primitive that was already computed when the piece was locked.
const fn locked(name: &'static str, value_type: ValueType, help: &'static str, fill: Weighable) -> TetrisPrimitive {
    TetrisPrimitive { primitive: Primitive::step(name, value_type, help), fill: Fill::Weighable(fill) }
}

/// Runs a vector kernel over a batch.
macro_rules! kernel {
    (|$boards:ident| $value:expr) => {
        |batch, moment, weight, out| {
            struct Code;
            impl Kernel for Code {
                #[inline(always)]
                fn run<S: Simd, W: word::Word>(&self, $boards: &Boards<S, W>) -> W::Lanes<S> {
                    $value
                }
            }
            by_kernel(batch, moment, &Code, weight, out)
        }
    };
}

/// Add new primitives at the end: weighted sums are added in this order, so reordering would change their rounding.
#[rustfmt::skip]
pub static TABLE: &[TetrisPrimitive] = &[
    measured("holes", Int, "Empty cells with a filled cell anywhere above them", kernel!(|boards| boards.holes())),
    measured("row_transitions", Int,
        "Changes between filled and empty along the rows; walls are filled, and an empty row adds 2",
        kernel!(|boards| boards.row_transitions())),
    measured("column_transitions", Int, "Changes between filled and empty up the columns; the floor is filled",
        kernel!(|boards| boards.column_transitions())),
    measured("wells", Int, "For each empty cell between two filled ones, 1 plus the empty cells straight below it",
        kernel!(|boards| boards.wells())),
    measured("well_runs", Int, "1 + 2 + ... + d for each well, where d is its depth from its highest walled cell",
        kernel!(|boards| boards.well_runs())),
    measured("hole_depth", Int, "Filled cells with an empty cell anywhere below them",
        kernel!(|boards| boards.hole_depth())),
    measured("rows_with_holes", Int, "Rows that contain a hole", kernel!(|boards| boards.rows_with_holes())),
    measured("pattern_diversity", Int,
        "How many of -2, -1, 0, 1 and 2 occur as a difference between neighbouring heights",
        kernel!(|boards| boards.pattern_diversity())),
    measured("max_height", Int, "The highest column", kernel!(|boards| boards.max_height())),
    measured("bumpiness", Int, "The sum of the differences between neighbouring heights",
        kernel!(|boards| boards.bumpiness())),
    measured("min_height", Int, "The lowest column", kernel!(|boards| boards.min_height())),
    measured("total_height", Int, "The sum of the column heights", kernel!(|boards| boards.total_height())),
    measured("free_rows", Int, "Rows of the well above the highest column", kernel!(|boards| boards.free_rows())),
    measured("sealed_holes", Int, "Holes cut off from the air", kernel!(|boards| boards.sealed_holes())),
    measured("open_holes", Int, "Holes that connect to the air from the side",
        kernel!(|boards| boards.holes() - boards.sealed_holes())),
    measured("covered_cells", Int, "Filled cells above the highest hole of their column",
        kernel!(|boards| boards.covered_cells())),
    measured("edge_drop", Int, "The height of the highest inner column, minus that of the lower edge column",
        kernel!(|boards| boards.edge_drop())),
    measured("flats", Int, "Neighbouring columns of the same height", kernel!(|boards| boards.rises(0))),
    measured("steps_up", Int, "Neighbouring columns that rise by one, going right", kernel!(|boards| boards.rises(1))),
    measured("steps_down", Int, "Neighbouring columns that fall by one, going right",
        kernel!(|boards| boards.rises(-1))),
    measured("double_steps", Int, "Neighbouring columns that differ by two", kernel!(|boards| boards.gaps(2, 2))),
    measured("cliffs", Int, "Neighbouring columns that differ by three or more", kernel!(|boards| boards.gaps(3, 32))),
    measured("fitting_pieces", Int, "How many of the seven pieces can drop somewhere without leaving a hole",
        kernel!(|boards| boards.fitting_pieces())),
    measured("flush_heights", Int,
        "For each of the seven pieces, the row of its lowest drop that leaves no hole, or `max_height` + 1 if it \
         has none; summed",
        kernel!(|boards| boards.flush_heights())),
    measured("well_column", Int, "The x of the lowest column; the leftmost of equals",
        kernel!(|boards| boards.well_column())),
    measured("well_depth", Int, "Consecutive rows above the lowest column that are full except in that column",
        kernel!(|boards| boards.well_depth())),
    measured("stack_bumpiness", Int, "`bumpiness` as if the lowest column were not there",
        kernel!(|boards| boards.stack_bumpiness(false))),
    measured("stack_bumpiness_squared", Int, "`stack_bumpiness`, with each difference squared",
        kernel!(|boards| boards.stack_bumpiness(true))),
    measured("t_slots", Int, "Places under an overhang, open to the sky, into which a T spins point down",
        kernel!(|boards| boards.t_slots())),
    measured("t_slot_lines", Int, "The lines that a T-spin into the best such slot would clear, 0 to 2",
        kernel!(|boards| boards.t_slot_lines())),
    measured("t_notches", Int, "Places that an overhang would turn into a T-slot",
        kernel!(|boards| boards.t_notches())),
    measured("t_twist_lines", Int, "The lines that an upright T, twisted under a roof, would clear, 0 to 3",
        kernel!(|boards| boards.t_twist_lines())),
    board("bank", Int, "Attack lines banked",
        |batch, moment, out| from_counters(batch, moment, out, |counters| counters.bank.into())),
    board("incoming", Int, "Garbage lines sent at this board that have not yet risen",
        |batch, moment, out| from_counters(batch, moment, out, |counters| counters.incoming.into())),
    board("combo", Int, "Pieces in a row that have cleared lines",
        |batch, moment, out| from_counters(batch, moment, out, |counters| counters.combo.into())),
    board("back_to_back", Bool, "Whether the last clear was a tetris or a spin",
        |batch, moment, out| from_counters(batch, moment, out, |counters| counters.back_to_back().into())),
    board("hold", Word(&Piece::NAMES), r#"The piece in the hold, or """#, readers::hold),
    board("pieces_to_t", Int, "Pieces to place before a T can be played; 7 if none is in sight", readers::pieces_to_t),
    board("heights", List(&[WIDTH]), "The ten column heights, from the left", readers::heights),
    board("height", Indexed { parameter: "x", bound: WIDTH }, "The height of column x, from 0 to 9", readers::heights),
    board("filled", Cell { parameters: &["x", "y"], is_bool: true },
        "Whether a cell is filled; y counts up from 0, and above the well none is",
        |_, _, _| {}),
    board("column", Indexed { parameter: "x", bound: WIDTH },
        "The filled cells of a column as bits, with bit 0 at the floor",
        readers::columns),
    board("row", Cell { parameters: &["y"], is_bool: false },
        "The filled cells of a row as bits, with bit 0 at the left",
        |_, _, _| {}),
    board("queue", Words { words: &Piece::NAMES, most: LONGEST_QUEUE }, "The known pieces, from the next to be placed",
        readers::queue),
    board("bag", Words { words: &Piece::NAMES, most: Piece::ALL.len() },
        "The pieces that may follow `queue`, all equally likely",
        readers::bag),
    locked("lines", Int, "Lines cleared", |batch, _, weight, out| from_block(batch, weight, out, 1.0, Field::Lines)),
    locked("landing_height", Float, "Midway between the piece's lowest and highest rows, before lines clear",
        |batch, _, weight, out| from_block(batch, weight, out, 0.5, Field::DoubledLanding)),
    locked("eroded_cells", Int, "Lines cleared, times the piece's own cells in them",
        |batch, _, weight, out| from_block(batch, weight, out, 1.0, Field::ErodedCells)),
    step("attack", Int, "Attack lines earned, before any cancelling",
        |batch, _, out| from_effect(batch, out, |effect| effect.attack)),
    step("cancelled", Int, "Incoming lines that the attack cancels",
        |batch, _, out| from_effect(batch, out, |effect| effect.cancelled)),
    step("garbage", Int, "Incoming lines that rise after this piece; a search sees them as solid rows",
        |batch, _, out| from_effect(batch, out, |effect| effect.garbage)),
    step("perfect_clear", Bool, "Whether the board is left empty",
        |batch, _, out| from_effect(batch, out, |effect| effect.perfect_clear.into())),
    step("spin", Word(&Spin::NAMES), r#""none", "mini" or "full""#,
        |batch, _, out| from_placement(batch, out, |placement| placement.spin as i8)),
    step("wasted_t", Bool, "Whether a T is placed without a full spin that clears lines", readers::wasted_t),
    step("held", Bool, "Whether the move swaps with the hold",
        |batch, _, out| from_placement(batch, out, |placement| placement.held.into())),
    step("tucked", Bool, "Whether the piece ends under an overhang, where no straight drop reaches", readers::tucked),
    step("inputs", Int, "Turns and shifts from the spawn to the piece's column", readers::inputs),
    step("piece", Word(&Piece::NAMES), "The piece's letter",
        |batch, _, out| from_placement(batch, out, |placement| placement.location.piece as i8)),
    step("cells", List(&[4, 2]), "The piece's four cells as [x, y], before lines clear", readers::cells),
    step("frames", Int, "In timed play, frames until the next piece: the quickest route, the clear and the entry",
        readers::frames),
    board("back_to_back_chain", Int, "Tetrises and spins since the last clear that was neither",
        |batch, moment, out| from_counters(batch, moment, out, |counters| counters.b2b_chain.into())),
];

/// The names that the literature and other programs use for our primitives.
pub static SYNONYMS: &[Synonym] = &[
    Synonym { theirs: "aggregate_height", ours: "total_height" },
    Synonym { theirs: "agg_height", ours: "total_height" },
    Synonym { theirs: "cumulative_height", ours: "total_height" },
    Synonym { theirs: "sum_height", ours: "total_height" },
    Synonym { theirs: "sum_of_heights", ours: "total_height" },
    Synonym { theirs: "pile_height", ours: "max_height" },
    Synonym { theirs: "stack_height", ours: "max_height" },
    Synonym { theirs: "maximum_height", ours: "max_height" },
    Synonym { theirs: "complete_lines", ours: "lines" },
    Synonym { theirs: "completed_lines", ours: "lines" },
    Synonym { theirs: "cleared_lines", ours: "lines" },
    Synonym { theirs: "lines_cleared", ours: "lines" },
    Synonym { theirs: "removed_lines", ours: "lines" },
    Synonym { theirs: "rows_cleared", ours: "lines" },
    Synonym { theirs: "rows_eliminated", ours: "lines" },
    Synonym { theirs: "eroded_piece_cells", ours: "eroded_cells" },
    Synonym { theirs: "number_of_holes", ours: "holes" },
    Synonym { theirs: "num_holes", ours: "holes" },
    Synonym { theirs: "cumulative_wells", ours: "wells" },
    Synonym { theirs: "well_sums", ours: "wells" },
    Synonym { theirs: "col_transitions", ours: "column_transitions" },
    Synonym { theirs: "roughness", ours: "bumpiness" },
    Synonym { theirs: "blockades", ours: "hole_depth" },
    Synonym { theirs: "b2b", ours: "back_to_back" },
];
