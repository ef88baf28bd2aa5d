//! Sets of a piece's locations in one rotation, as SIMD vectors with one word for each column.
//!
//! Row 0 is the highest bit of a word, so that the carry of an addition moves a piece down. A low stack needs only 16
//! bits for each column, which halves the vector.

use fearless_simd::prelude::*;
use fearless_simd::{SimdIntElement, u16x16, u32x16};

use super::board::TOP_CENTRE;

/// The highest stack that may use 16-bit words. Near the top of a word a rotation may pick the wrong kick, so the stack
/// must stay low enough that no such rotation can lead under an overhang.
pub const NARROW_STACK: u32 = <u16 as Rows>::TOP as u32 - 4;

pub trait Rows: SimdIntElement + 'static {
    type Places<S: Simd>: SimdInt<S, Element = Self>;
    /// The highest row for a centre. The four bits beyond it leave room for cells and kicks.
    const TOP: i8;

    /// Narrows a 32-bit mask of rows to this type by keeping its highest bits, which are the lowest rows.
    fn lowest(rows: u32) -> Self;

    /// Converts a board's columns, in which row 0 is the lowest bit, by reversing their bits.
    fn from_columns<S: Simd>(columns: u32x16<S>) -> Self::Places<S>;

    fn widened<S: Simd>(places: Self::Places<S>) -> u32x16<S>;

    fn is_empty<S: Simd>(places: Self::Places<S>) -> bool;
}

impl Rows for u32 {
    type Places<S: Simd> = u32x16<S>;
    const TOP: i8 = TOP_CENTRE;

    #[inline(always)]
    fn lowest(rows: u32) -> Self {
        rows
    }

    #[inline(always)]
    fn from_columns<S: Simd>(columns: u32x16<S>) -> u32x16<S> {
        columns.reverse_bits()
    }

    #[inline(always)]
    fn widened<S: Simd>(places: u32x16<S>) -> u32x16<S> {
        places
    }

    #[inline(always)]
    fn is_empty<S: Simd>(places: u32x16<S>) -> bool {
        let (left, right) = places.split();
        (left | right).simd_eq(0).all_true()
    }
}

impl Rows for u16 {
    type Places<S: Simd> = u16x16<S>;
    const TOP: i8 = TOP_CENTRE - 16;

    #[inline(always)]
    fn lowest(rows: u32) -> Self {
        (rows >> 16) as Self
    }

    #[inline(always)]
    fn from_columns<S: Simd>(columns: u32x16<S>) -> u16x16<S> {
        let (left, right) = columns.split();
        left.bitcast::<u16x16<S>>().unzip_low(right.bitcast::<u16x16<S>>()).reverse_bits()
    }

    #[inline(always)]
    fn widened<S: Simd>(places: u16x16<S>) -> u32x16<S> {
        let (left, right) = u16x16::splat(places.simd, 0).interleave(places);
        left.combine(right).bitcast()
    }

    #[inline(always)]
    fn is_empty<S: Simd>(places: u16x16<S>) -> bool {
        places.simd_eq(0).all_true()
    }
}

#[inline(always)]
pub const fn row_bit(y: i8) -> u32 {
    1 << (31 - y)
}

/// A mask of row `y` and all the rows below it.
#[inline(always)]
pub const fn rows_from(y: i8) -> u32 {
    !0 << (31 - y)
}

/// The places that are one column to the left or right of `places`.
#[inline(always)]
pub fn beside<S: Simd, P: SimdInt<S, Element: Rows>>(places: P) -> P {
    to_left::<1, S, P>(places) | to_right::<1, S, P>(places)
}

#[inline(always)]
pub fn to_left<const COLUMNS: usize, S: Simd, P: SimdInt<S, Element: Rows>>(places: P) -> P {
    places.shift_elements_left::<COLUMNS>(Rows::lowest(0))
}

#[inline(always)]
pub fn to_right<const COLUMNS: usize, S: Simd, P: SimdInt<S, Element: Rows>>(places: P) -> P {
    places.shift_elements_right::<COLUMNS>(Rows::lowest(0))
}

#[inline(always)]
pub fn lifted<S: Simd, P: SimdInt<S>>(places: P, dy: i8) -> P {
    (places >> dy.max(0) as u32) << (-dy).max(0) as u32
}
