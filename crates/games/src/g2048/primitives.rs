//! The table of 2048 primitives: name, type, help and code, each declared once.

use std::marker::PhantomData;

use plotwright_core::ValueType::{Bool, Cell, Int, Word};
use plotwright_core::{Moment, MoveBatch, Primitive, Synonym, ValueType};

use super::{Batch, DIRECTIONS, TileBoard, tile_of};

/// Writes a primitive's value for each lane, starting at the given lane, until the output is full.
type Fill<T> = fn(&Batch<T>, Moment, usize, &mut [f64]);

pub struct TilePrimitive<T> {
    pub primitive: Primitive,
    pub fill: Fill<T>,
}

/// Holds the table as an associated constant, so that it is compiled once for each board representation.
pub struct Primitives<T>(PhantomData<T>);

const PLACE: ValueType = Cell { parameters: &["row", "column"], is_bool: false };
/// The indices of `size` and `rank` in the table.
pub const SIZE: usize = 6;
pub const RANK: usize = 8;

/// Makes the `fill` function of a board primitive from a function that measures one board.
macro_rules! each_board {
    ($measure:expr) => {
        |batch, moment, first, out| each_board(&batch.boards(moment)[first..], out, $measure)
    };
}

const fn board<T>(name: &'static str, value_type: ValueType, help: &'static str, fill: Fill<T>) -> TilePrimitive<T> {
    TilePrimitive { primitive: Primitive::board(name, value_type, help), fill }
}

const fn step<T>(name: &'static str, value_type: ValueType, help: &'static str, fill: Fill<T>) -> TilePrimitive<T> {
    TilePrimitive { primitive: Primitive::step(name, value_type, help), fill }
}

#[rustfmt::skip]
impl<T: TileBoard> Primitives<T> {
    pub const ENTRIES: &[TilePrimitive<T>] = &[
        board("empty", Int, "Empty cells", each_board!(|board| board.empty_cells().count_ones().into())),
        board("max_tile", Int, "The largest tile", each_board!(|board| tile_of(board.max_rank()) as i64)),
        board("merges", Int, "Pairs of equal tiles with nothing between them, along rows and columns",
            each_board!(|board| over_lines(board, merges))),
        board("monotonicity", Int,
            "Minus the sum, over rows and columns, of min(total rise, total fall) in rank; 0 if all are sorted",
            each_board!(|board| -over_lines(board, disorder))),
        board("smoothness", Int,
            "Minus the sum of the differences in rank between neighbouring tiles, skipping empty cells",
            each_board!(|board| -over_lines(board, roughness))),
        board("max_in_corner", Bool, "Whether a corner holds the largest tile",
            each_board!(|board| max_in_corner(board).into())),
        board("size", Int, "Cells along each side", each_board!(|board| board.size() as i64)),
        board("tile", PLACE, "The tile in a cell, or 0; rows count from the top, and both from 0", no_columns),
        board("rank", PLACE, "The base-2 logarithm of that tile, or 0", no_columns),
        step("gained", Int, "The sum of the tiles that the move makes by merging", gained),
        step("direction", Word(&DIRECTIONS), r#""up", "down", "left" or "right""#, direction),
    ];
}

pub static SYNONYMS: &[Synonym] = &[
    Synonym { theirs: "empty_cells", ours: "empty" },
    Synonym { theirs: "empty_tiles", ours: "empty" },
    Synonym { theirs: "free_cells", ours: "empty" },
    Synonym { theirs: "free_tiles", ours: "empty" },
    Synonym { theirs: "highest_tile", ours: "max_tile" },
    Synonym { theirs: "largest_tile", ours: "max_tile" },
    Synonym { theirs: "max_value", ours: "max_tile" },
];

#[inline(always)]
fn each_board<T: TileBoard>(boards: &[T], out: &mut [f64], measure: impl Fn(&T) -> i64) {
    for (value, board) in out.iter_mut().zip(boards) {
        *value = measure(board) as f64;
    }
}

fn no_columns<T>(_: &Batch<T>, _: Moment, _: usize, _: &mut [f64]) {}

fn gained<T: TileBoard>(batch: &Batch<T>, _: Moment, first: usize, out: &mut [f64]) {
    let boards = &batch.boards(Moment::Before)[first..];
    for ((value, board), mv) in out.iter_mut().zip(boards).zip(&batch.moves()[first..]) {
        *value = board.gained(&batch.mechanics, mv.0 as usize) as f64;
    }
}

fn direction<T: TileBoard>(batch: &Batch<T>, _: Moment, first: usize, out: &mut [f64]) {
    for (value, mv) in out.iter_mut().zip(&batch.moves()[first..]) {
        *value = mv.0.into();
    }
}

fn max_in_corner<T: TileBoard>(board: &T) -> bool {
    let last = board.size() - 1;
    let largest = board.max_rank();
    let corners = [(0, 0), (0, last), (last, 0), (last, last)];
    largest > 0 && corners.iter().any(|&(row, column)| board.rank(row, column) == largest)
}

#[inline(always)]
fn over_lines<T: TileBoard>(board: &T, measure: impl Fn(&[u8]) -> i64) -> i64 {
    let of = |index: usize, is_column: bool| measure(&board.line(index, is_column)[..board.size()]);
    (0..board.size()).map(|index| of(index, false) + of(index, true)).sum()
}

/// Sums `measure` over each pair of consecutive tiles in a line, skipping empty cells.
#[inline(always)]
fn over_neighbours(line: &[u8], measure: impl Fn(u8, u8) -> i64) -> i64 {
    let mut sum = 0;
    let mut last = 0;
    for &rank in line {
        // Multiplying by 0 or 1 avoids an unpredictable branch.
        sum += i64::from(last != 0 && rank != 0) * measure(last, rank);
        last = if rank == 0 { last } else { rank };
    }
    sum
}

#[inline(always)]
fn merges(line: &[u8]) -> i64 {
    over_neighbours(line, |a, b| (a == b).into())
}

#[inline(always)]
fn roughness(line: &[u8]) -> i64 {
    over_neighbours(line, |a, b| a.abs_diff(b).into())
}

#[inline(always)]
fn disorder(line: &[u8]) -> i64 {
    let mut falls = 0;
    let mut rises = 0;
    for pair in line.windows(2) {
        falls += i64::from(pair[0].saturating_sub(pair[1]));
        rises += i64::from(pair[1].saturating_sub(pair[0]));
    }
    falls.min(rises)
}
