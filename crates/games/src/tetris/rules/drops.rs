//! The moves of `mode: drops`, where a piece only falls straight down.

use std::sync::LazyLock;

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u8x64};
use plotwright_core::Move;

use super::{Board, Location, Piece, Placement, Spin, WIDTH};

/// Room for the 34 drops of a piece with four distinct rotations, rounded up to whole SIMD vectors.
const MOST_DROPS: usize = 40;
/// Added to rows, so that no offset within a piece is negative.
const BIAS: u8 = 2;

/// Every straight drop of one piece, one in each SIMD lane, in order of rotation and x.
struct Drops {
    count: usize,
    /// Each drop as a move with its centre in row 0. The real row is filled in later.
    moves: [Move; MOST_DROPS],
    /// The column of each of the four cells. `lifts` has how far the centre lies above that cell, plus `BIAS`.
    columns: [[u8; 64]; 4],
    lifts: [[u8; 64]; 4],
    /// How far the piece's highest cell lies above its centre.
    rises: [u8; 64],
}

static DROPS: LazyLock<[Drops; 7]> = LazyLock::new(|| Piece::ALL.map(Drops::of));

impl Drops {
    fn of(piece: Piece) -> Self {
        let moves = [Move::default(); MOST_DROPS];
        let mut drops = Self { count: 0, moves, columns: [[0; 64]; 4], lifts: [[0; 64]; 4], rises: [0; 64] };
        for (lane, location) in places(piece).enumerate() {
            drops.count += 1;
            drops.moves[lane] = Placement { location, spin: Spin::None, held: false }.into();
            for (cell, (x, dy)) in location.cells().into_iter().enumerate() {
                drops.columns[cell][lane] = x as u8;
                drops.lifts[cell][lane] = (BIAS as i8 - dy) as u8;
                drops.rises[lane] = drops.rises[lane].max(dy.max(0) as u8);
            }
        }
        drops
    }
}

/// Every distinct rotation and column of a piece, with its centre in row 0.
fn places(piece: Piece) -> impl Iterator<Item = Location> {
    (0..piece.shapes()).flat_map(move |rotation| {
        let form = piece.form(rotation);
        let lefts = 0..=WIDTH as i8 - form.width as i8;
        lefts.map(move |left| Location { piece, rotation, x: left - form.corner.0, y: 0 })
    })
}

/// Adds the drops that end below `height`, in order of rotation and x.
#[inline(always)]
pub fn straight_drops<S: Simd>(simd: S, board: &Board, piece: Piece, held: bool, height: u32, moves: &mut Vec<Move>) {
    let drops = &DROPS[piece as usize];
    let mut heights = 0u128;
    for x in 0..WIDTH {
        heights |= u128::from(board.height(x)) << (8 * x);
    }
    let heights = u8x64::block_splat(u8x16::simd_from(simd, heights.to_le_bytes()));
    let mut rows = u8x64::splat(simd, 0);
    for (columns, lifts) in drops.columns.iter().zip(&drops.lifts) {
        let under = heights.swizzle_dyn_within_blocks(u8x64::from_slice(simd, columns));
        rows = rows.max(under + u8x64::from_slice(simd, lifts));
    }
    rows -= BIAS;
    let all = (1 << drops.count) - 1;
    let mut fitting = (rows + u8x64::from_slice(simd, &drops.rises)).simd_lt(height as u8).to_bitmask() & all;

    let mut landed = drops.moves;
    for (mv, &row) in landed.iter_mut().zip(rows.as_slice()) {
        *mv = Placement::dropped(*mv, row, held);
    }
    if fitting == all {
        // Copying the whole fixed-size array and then truncating is much faster than a copy of variable length.
        let before = moves.len();
        moves.extend_from_slice(&landed);
        moves.truncate(before + drops.count);
        return;
    }
    moves.extend((0..fitting.count_ones()).map(|_| {
        let lane = fitting.trailing_zeros() as usize;
        fitting &= fitting - 1;
        landed[lane]
    }));
}

pub fn can_drop(board: &Board, piece: Piece, height: u32) -> bool {
    let drops = &DROPS[piece as usize];
    (0..drops.count).any(|lane| {
        let row_over = |cell: usize| board.height(drops.columns[cell][lane].into()) as u8 + drops.lifts[cell][lane];
        let row = (0..4).map(row_over).max().unwrap_or(BIAS) - BIAS;
        u32::from(row + drops.rises[lane]) < height
    })
}
