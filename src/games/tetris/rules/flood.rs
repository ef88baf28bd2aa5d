//! The locations that a piece can get to, spread over all columns and rows at once.
//!
//! A set of locations in one rotation is a vector with a word for each column. Rows run from the highest bit up, so
//! that the carry of an addition is a fall.

use fearless_simd::prelude::*;
use fearless_simd::u32x16;

use super::board::{Board, TOP_CENTRE, WIDTH};
use super::piece::{Location, Piece};

pub type Places<S> = u32x16<S>;

/// How far a cell or a kick may lie to the side of a centre.
const SPAN: i8 = 2;

/// The same places, seen from each column within `SPAN`.
type Sideways<S> = [Places<S>; 5];

#[inline(always)]
pub const fn row_bit(y: i8) -> u32 {
    1 << (31 - y)
}

/// This row and all below it.
#[inline(always)]
pub const fn rows_from(y: i8) -> u32 {
    !0 << (31 - y)
}

/// Which kicks count. The fifth of a quarter turn makes any T-spin a full one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kicks {
    All,
    Fifth,
    Others,
}

pub struct Flood<S: Simd> {
    simd: S,
    piece: Piece,
    /// The empty cells, lifted by two rows.
    free: Sideways<S>,
    pub fits: [Places<S>; 4],
    pub reached: [Places<S>; 4],
}

impl<S: Simd> Flood<S> {
    #[inline(always)]
    pub fn new(simd: S, board: &Board, piece: Piece) -> Self {
        let mut columns = [!0; 16];
        columns[..WIDTH].copy_from_slice(&board.0);
        let free = (!u32x16::simd_from(simd, columns)).reverse_bits() >> 2u32;
        let nowhere = [u32x16::splat(simd, 0); 4];
        Self { simd, piece, free: sideways(free), fits: nowhere, reached: nowhere }
    }

    /// The centres from which the cell at this offset is empty.
    #[inline(always)]
    pub fn free_at(&self, dx: i8, dy: i8) -> Places<S> {
        self.free[side(dx)] << (dy + 2) as u32
    }

    #[inline(always)]
    pub fn find_fits(&mut self, rotation: usize) {
        let mut fits = u32x16::splat(self.simd, rows_from(TOP_CENTRE));
        for &(dx, dy) in &self.piece.form(rotation as u8).cells {
            fits &= self.free_at(dx, dy);
        }
        self.fits[rotation] = fits;
    }

    #[inline(always)]
    pub fn fall_from_sky(&mut self, rotation: usize) {
        let fits = self.fits[rotation];
        self.reached[rotation] = fits & !(fits + row_bit(TOP_CENTRE));
    }

    /// Adds places in which the piece fits, and all that lies a fall below them.
    #[inline(always)]
    pub fn enter(&mut self, rotation: usize, places: Places<S>) {
        let fits = self.fits[rotation];
        self.reached[rotation] |= (fits & !(fits + places)) | places;
    }

    /// Shifts and falls for as long as that leads anywhere new.
    #[inline(always)]
    pub fn shift(&mut self, rotation: usize) {
        loop {
            let entries = beside(self.reached[rotation]) & self.unreached(rotation);
            if is_empty(entries) {
                return;
            }
            self.enter(rotation, entries);
        }
    }

    /// Turns once from all that is reached into each of the other rotations. False if that leads nowhere new.
    #[inline(always)]
    pub fn turn(&mut self, half_turns: bool) -> bool {
        let mut grew = false;
        for to in 0..4 {
            if is_empty(self.unreached(to)) {
                continue;
            }
            let entries = self.arrivals(to, half_turns, Kicks::All) & self.unreached(to);
            if !is_empty(entries) {
                self.enter(to, entries);
                self.shift(to);
                grew = true;
            }
        }
        grew
    }

    /// Where turns from reached places end in this rotation, each by the first kick that fits.
    #[inline(always)]
    pub fn arrivals(&self, to: usize, half_turns: bool, counted: Kicks) -> Places<S> {
        let fits = sideways(self.fits[to]);
        // Kept by how far they have yet to move sideways.
        let mut arrivals = [u32x16::splat(self.simd, 0); 5];
        for &quarters in &[1, 3, 2][..2 + usize::from(half_turns)] {
            let from = (to + quarters) & 3;
            let mut unturned = self.reached[from];
            for (test, &(dx, dy)) in self.piece.kicks(from as u8, to as u8).iter().enumerate() {
                let turned = unturned & lifted(fits[side(dx)], -dy);
                unturned ^= turned;
                let kind = if test == 4 && quarters != 2 { Kicks::Fifth } else { Kicks::Others };
                if counted == Kicks::All || counted == kind {
                    arrivals[side(dx)] |= lifted(turned, dy);
                }
            }
        }
        let leftwards = arrivals[0].shift_elements_left::<2>(0) | arrivals[1].shift_elements_left::<1>(0);
        let rightwards = arrivals[3].shift_elements_right::<1>(0) | arrivals[4].shift_elements_right::<2>(0);
        leftwards | arrivals[2] | rightwards
    }

    /// Where the piece could rest, whether it gets there or not.
    #[inline(always)]
    pub fn ledges(&self, rotation: usize) -> Places<S> {
        self.fits[rotation] & !lifted(self.fits[rotation], 1)
    }

    /// The ledges of the first rotations that are not reached.
    #[inline(always)]
    pub fn misses_a_ledge(&self, rotations: usize) -> bool {
        let mut missed = u32x16::splat(self.simd, 0);
        for rotation in 0..rotations.min(4) {
            missed |= self.ledges(rotation) & !self.reached[rotation];
        }
        !is_empty(missed)
    }

    #[inline(always)]
    fn unreached(&self, rotation: usize) -> Places<S> {
        self.fits[rotation] ^ self.reached[rotation]
    }
}

#[inline(always)]
pub fn only<S: Simd>(simd: S, location: Location) -> Places<S> {
    let mut columns = [0; 16];
    columns[location.x as usize % 16] = row_bit(location.y);
    u32x16::simd_from(simd, columns)
}

#[inline(always)]
pub fn is_empty<S: Simd>(places: Places<S>) -> bool {
    let (left, right) = places.split();
    (left | right).simd_eq(0).all_true()
}

/// One shift away, either way.
#[inline(always)]
pub fn beside<S: Simd>(places: Places<S>) -> Places<S> {
    places.shift_elements_left::<1>(0) | places.shift_elements_right::<1>(0)
}

#[inline(always)]
pub fn lifted<S: Simd>(places: Places<S>, dy: i8) -> Places<S> {
    (places >> dy.max(0) as u32) << (-dy).max(0) as u32
}

#[inline(always)]
fn sideways<S: Simd>(places: Places<S>) -> Sideways<S> {
    [
        places.shift_elements_right::<2>(0),
        places.shift_elements_right::<1>(0),
        places,
        places.shift_elements_left::<1>(0),
        places.shift_elements_left::<2>(0),
    ]
}

#[inline(always)]
fn side(dx: i8) -> usize {
    (dx + SPAN) as usize
}
