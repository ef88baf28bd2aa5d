//! A SIMD flood fill that finds the locations that a piece can reach, in all columns and rows at once.

use fearless_simd::prelude::*;
use fearless_simd::u32x16;

use super::places::{Rows, beside, lifted, row_bit, rows_from, to_left, to_right};
use super::{Board, Location, Piece, WIDTH};

/// The furthest that a cell or an SRS kick can be from the piece's centre.
const SPAN: i8 = 2;
/// Sets are stored this many rows too high, so that any vertical offset within `SPAN` is a shift in one direction.
const LIFT: u32 = SPAN as u32;

/// Selects kick tests. The fifth test of a quarter turn is special, because it makes any T-spin a full one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kicks {
    All,
    Fifth,
    Others,
}

pub struct FloodFill<S: Simd, R: Rows> {
    simd: S,
    piece: Piece,
    /// The empty cells, raised by `LIFT` rows, at each of the five horizontal offsets.
    free: [R::Places<S>; 5],
    /// For each rotation, the centres at which the piece fits. `reached` has those that it can get to.
    pub fits: [R::Places<S>; 4],
    pub reached: [R::Places<S>; 4],
}

impl<S: Simd, R: Rows> FloodFill<S, R> {
    #[inline(always)]
    pub fn new(simd: S, board: &Board, piece: Piece) -> Self {
        let mut columns = [!0; 16];
        columns[..WIDTH].copy_from_slice(&board.0);
        let free = !R::from_columns(u32x16::simd_from(simd, columns)) >> LIFT;
        let nowhere = [R::Places::splat(simd, R::lowest(0)); 4];
        Self { simd, piece, free: sideways(free), fits: nowhere, reached: nowhere }
    }

    #[inline(always)]
    pub fn in_every_column(&self, rows: u32) -> R::Places<S> {
        R::Places::splat(self.simd, R::lowest(rows))
    }

    /// The set that holds only this location. It is empty if the location is too high for `R`.
    #[inline(always)]
    pub fn only(&self, location: Location) -> R::Places<S> {
        let mut columns = [R::lowest(0); 16];
        columns[location.x as usize % 16] = R::lowest(row_bit(location.y));
        R::Places::from_slice(self.simd, &columns)
    }

    /// The centres from which the cell at this offset is empty.
    #[inline(always)]
    pub fn free_at(&self, dx: i8, dy: i8) -> R::Places<S> {
        self.free[biased(dx)] << biased(dy) as u32
    }

    #[inline(always)]
    pub fn find_fits(&mut self, rotation: usize) {
        let mut fits = self.in_every_column(rows_from(R::TOP));
        for &(dx, dy) in &self.piece.form(rotation as u8).cells {
            fits &= self.free_at(dx, dy);
        }
        self.fits[rotation] = fits;
    }

    #[inline(always)]
    pub fn fall_from_sky(&mut self, rotation: usize) {
        let fits = self.fits[rotation];
        self.reached[rotation] = fits & !(fits + self.in_every_column(row_bit(R::TOP)));
    }

    /// Fills in a rotation of I, S or Z from its twin, the lower rotation with the same shape. This is valid only when
    /// the piece starts above the stack, where both reach the same cells.
    #[inline(always)]
    pub fn copy_twin(&mut self, rotation: usize) {
        let twin = self.twin_of(rotation);
        for places in [&mut self.fits, &mut self.reached] {
            let copy =
                lifted(places[rotation % 2], -twin.y) & R::Places::splat(self.simd, R::lowest(rows_from(R::TOP)));
            places[rotation] = if twin.x == 0 { copy } else { to_right::<1, S, _>(copy) };
        }
    }

    /// The resting places reached in this rotation, converted to the coordinates of its lower twin.
    #[inline(always)]
    pub fn resting_as_twin(&self, rotation: usize) -> R::Places<S> {
        let twin = self.twin_of(rotation);
        let resting = lifted(self.reached[rotation] & self.resting_places(rotation), twin.y);
        if twin.x == 0 { resting } else { to_left::<1, S, _>(resting) }
    }

    #[inline(always)]
    fn twin_of(&self, rotation: usize) -> Location {
        Location { piece: self.piece, rotation: rotation as u8, x: 0, y: 0 }.canonical()
    }

    /// Marks `places` as reached, along with everywhere that the piece can fall to from them.
    #[inline(always)]
    pub fn enter(&mut self, rotation: usize, places: R::Places<S>) {
        let fits = self.fits[rotation];
        self.reached[rotation] |= (fits & !(fits + places)) | places;
    }

    /// Repeats sideways shifts and falls until they reach nothing new.
    #[inline(always)]
    pub fn shift(&mut self, rotation: usize) {
        loop {
            let entries = beside(self.reached[rotation]) & self.unreached(rotation);
            if R::is_empty::<S>(entries) {
                return;
            }
            self.enter(rotation, entries);
        }
    }

    /// Tries every rotation from every place reached so far. Returns false if that reaches nothing new.
    #[inline(always)]
    pub fn turn(&mut self, half_turns: bool) -> bool {
        // Unrolled, so that each call is compiled with its kicks as constants.
        self.turn_into(0, half_turns)
            | self.turn_into(1, half_turns)
            | self.turn_into(2, half_turns)
            | self.turn_into(3, half_turns)
    }

    #[inline(always)]
    fn turn_into(&mut self, to: usize, half_turns: bool) -> bool {
        if R::is_empty::<S>(self.unreached(to)) {
            return false;
        }
        let entries = self.arrivals(to, half_turns, Kicks::All) & self.unreached(to);
        if R::is_empty::<S>(entries) {
            return false;
        }
        self.enter(to, entries);
        self.shift(to);
        true
    }

    /// The places in rotation `to` at which rotations from reached places end, each using the first kick that fits.
    #[inline(always)]
    pub fn arrivals(&self, to: usize, half_turns: bool, counted: Kicks) -> R::Places<S> {
        let fits = sideways(self.fits[to] >> LIFT);
        // Indexed by the kick's horizontal offset, which is applied at the end, and raised by `LIFT` rows.
        let mut arrivals = [self.in_every_column(0); 5];
        self.kick((to + 1) & 3, to, &fits, counted, &mut arrivals);
        self.kick((to + 3) & 3, to, &fits, counted, &mut arrivals);
        if half_turns {
            self.kick(to ^ 2, to, &fits, counted, &mut arrivals);
        }
        let leftwards = to_left::<2, S, _>(arrivals[0]) | to_left::<1, S, _>(arrivals[1]);
        let rightwards = to_right::<1, S, _>(arrivals[3]) | to_right::<2, S, _>(arrivals[4]);
        (leftwards | arrivals[2] | rightwards) << LIFT
    }

    #[inline(always)]
    fn kick(&self, from: usize, to: usize, fits: &[R::Places<S>; 5], counted: Kicks, arrivals: &mut [R::Places<S>; 5]) {
        let mut unturned = self.reached[from];
        for (test, &(dx, dy)) in self.piece.kicks(from as u8, to as u8).iter().enumerate() {
            let turned = unturned & (fits[biased(dx)] << biased(dy) as u32);
            unturned ^= turned;
            let kind = if test == 4 && from != to ^ 2 { Kicks::Fifth } else { Kicks::Others };
            if counted == Kicks::All || counted == kind {
                arrivals[biased(dx)] |= turned >> biased(dy) as u32;
            }
        }
    }

    /// The places where the piece fits and cannot fall further, whether or not it can reach them.
    #[inline(always)]
    pub fn resting_places(&self, rotation: usize) -> R::Places<S> {
        self.fits[rotation] & !lifted(self.fits[rotation], 1)
    }

    /// Whether any of the first `rotations` rotations has a resting place that has not been reached.
    #[inline(always)]
    pub fn has_unreached_place(&self, rotations: usize) -> bool {
        let mut missed = self.in_every_column(0);
        for rotation in 0..rotations.min(4) {
            missed |= self.resting_places(rotation) & !self.reached[rotation];
        }
        !R::is_empty::<S>(missed)
    }

    #[inline(always)]
    fn unreached(&self, rotation: usize) -> R::Places<S> {
        self.fits[rotation] ^ self.reached[rotation]
    }
}

/// Five copies of a set, shifted so that entry `biased(dx)` has at column x what the set has at column x + dx.
#[inline(always)]
fn sideways<S: Simd, P: SimdInt<S, Element: Rows>>(places: P) -> [P; 5] {
    [
        to_right::<2, S, P>(places),
        to_right::<1, S, P>(places),
        places,
        to_left::<1, S, P>(places),
        to_left::<2, S, P>(places),
    ]
}

#[inline(always)]
fn biased(offset: i8) -> usize {
    usize::from((offset + SPAN) as u8)
}
