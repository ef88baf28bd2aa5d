//! The table of 2048 primitives: name, kind, help and code, each declared once.

use std::marker::PhantomData;

use super::rules::tile_of;
use super::tiles::{DIRECTIONS, Tiles};
use super::tree::Batch;
use crate::game::Shape::{Bool, Cell, Int, LineTotal, Word};
use crate::game::{Moment, MoveBatch, Primitive, Shape};

type Fill<T> = fn(&Batch<T>, Moment, &mut [f64]);

pub struct Table<T>(PhantomData<T>);

const PLACE: Shape = Cell { parameters: "row, column", is_bool: false };

#[rustfmt::skip]
impl<T: Tiles> Table<T> {
    pub const ENTRIES: &[(Primitive, Fill<T>)] = &[
        (Primitive::board("empty", Int, "Empty cells"), |batch, moment, out| each(batch, moment, out, |board| board.empty_cells().count_ones().into())),
        (Primitive::board("max_tile", Int, "The largest tile"), |batch, moment, out| each(batch, moment, out, |board| tile_of(board.max_rank()) as i64)),
        (Primitive::board("merges", Int, "Pairs of equal tiles with nothing between them, along rows and columns"), |batch, moment, out| each(batch, moment, out, |board| over_lines(board, merges))),
        (Primitive::board("monotonicity", Int, "0 if each row and column is in order, else lower: minus the lesser of each one's rises and falls in rank"), |batch, moment, out| each(batch, moment, out, |board| -over_lines(board, disorder))),
        (Primitive::board("smoothness", Int, "0 if neighbouring tiles are all equal, else lower: minus their differences in rank, skipping empty cells"), |batch, moment, out| each(batch, moment, out, |board| -over_lines(board, roughness))),
        (Primitive::board("max_in_corner", Bool, "Whether a corner holds the largest tile"), |batch, moment, out| each(batch, moment, out, |board| max_in_corner(board).into())),
        (Primitive::board("line_total", LineTotal, "The `line` hook summed over rows and columns; its weight is 1 unless given"), |_, _, _| {}),
        (Primitive::board("size", Int, "Cells along each side"), |batch, moment, out| each(batch, moment, out, |board| board.size() as i64)),
        (Primitive::board("tile", PLACE, "The tile in a cell, or 0; rows count from the top, and both from 0"), |_, _, _| {}),
        (Primitive::board("rank", PLACE, "The base-2 logarithm of that tile, or 0"), |_, _, _| {}),
        (Primitive::step("gained", Int, "The sum of the tiles that the move makes by merging"), gained),
        (Primitive::step("direction", Word(&DIRECTIONS), "\"up\", \"down\", \"left\" or \"right\""), |batch, _, out| out.iter_mut().zip(batch.moves()).for_each(|(value, mv)| *value = mv.0.into())),
    ];
}

#[inline(always)]
fn each<T: Tiles>(batch: &Batch<T>, moment: Moment, out: &mut [f64], read: impl Fn(&T) -> i64) {
    for (value, board) in out.iter_mut().zip(batch.boards(moment)) {
        *value = read(board) as f64;
    }
}

fn gained<T: Tiles>(batch: &Batch<T>, _: Moment, out: &mut [f64]) {
    for ((value, board), mv) in out.iter_mut().zip(batch.boards(Moment::Before)).zip(batch.moves()) {
        *value = board.gained(&batch.mechanics, mv.0 as usize) as f64;
    }
}

#[inline(always)]
fn over_lines<T: Tiles>(board: &T, measure: impl Fn(&[u8]) -> i64) -> i64 {
    let of = |index: usize, is_column: bool| measure(&board.line(index, is_column)[..board.size()]);
    (0..board.size()).map(|index| of(index, false) + of(index, true)).sum()
}

/// Sums `measure` over each tile and the next, empty cells skipped.
#[inline(always)]
fn over_neighbours(line: &[u8], measure: impl Fn(u8, u8) -> i64) -> i64 {
    let step = |(sum, last): (i64, u8), &rank: &u8| {
        let both = i64::from(last != 0 && rank != 0);
        (sum + both * measure(last, rank), if rank == 0 { last } else { rank })
    };
    line.iter().fold((0, 0), step).0
}

fn merges(line: &[u8]) -> i64 {
    over_neighbours(line, |a, b| (a == b).into())
}

fn roughness(line: &[u8]) -> i64 {
    over_neighbours(line, |a, b| a.abs_diff(b).into())
}

fn disorder(line: &[u8]) -> i64 {
    let total = |change: fn(&[u8]) -> u8| line.windows(2).map(|pair| i64::from(change(pair))).sum::<i64>();
    total(|pair| pair[0].saturating_sub(pair[1])).min(total(|pair| pair[1].saturating_sub(pair[0])))
}

fn max_in_corner<T: Tiles>(board: &T) -> bool {
    let (last, largest) = (board.size() - 1, board.max_rank());
    largest > 0
        && [(0, 0), (0, last), (last, 0), (last, last)].iter().any(|&(row, column)| board.rank(row, column) == largest)
}

pub static SYNONYMS: &[(&str, &str)] = &[
    ("empty_cells", "empty"),
    ("empty_tiles", "empty"),
    ("free_cells", "empty"),
    ("free_tiles", "empty"),
    ("highest_tile", "max_tile"),
    ("largest_tile", "max_tile"),
    ("max_value", "max_tile"),
];
