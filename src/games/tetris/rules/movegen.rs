//! Every placement that a piece can reach, found for all rows of a column at once.
//!
//! A set of locations is a word for each rotation and column, with bit y for the centre at row y.
//! Whatever lies under open sky is reachable at once. Only the few hollows in which the piece fits
//! are then searched, each asking its neighbours whether a shift or a kick leads in.

use fearless_simd::prelude::*;
use fearless_simd::u32x16;

use super::board::{Board, TOP_CENTRE, WIDTH, rows_below};
use super::piece::{Location, Piece, Spin};

/// Empty columns to the left of the board, so that no kick needs a bounds check.
const PAD: usize = 8;
const CENTRES: u32 = rows_below(TOP_CENTRE as u32 + 1);

/// Higher up, the ceiling would pass for a roof.
const SPIN_ROWS: u32 = CENTRES >> 3;

type Columns = [u32; 32];

/// What the rules allow and reward.
#[derive(Clone, Copy, Debug)]
pub struct Moveset {
    pub half_turns: bool,
    pub t_spins: bool,
    /// What another piece earns by resting where it cannot move left, right or up.
    pub other_spins: Spin,
}

/// The resting places of one piece, by spin, distinct rotation and column. Reused between calls.
#[derive(Clone, Default)]
pub struct Reach {
    fits: [Columns; 4],
    reached: [Columns; 4],
    resting: [[[u32; 16]; 4]; 3],
    shapes: u8,
    has_spins: bool,
}

impl Reach {
    /// Finds the placements of a piece that stands at `start`, where it must fit.
    #[inline(always)]
    pub fn find<S: Simd>(&mut self, simd: S, board: &Board, start: Location, moveset: Moveset) {
        let piece = start.piece;
        // Turning an O changes nothing.
        let rotations = if piece == Piece::O { 1 } else { 4 };
        let start = if piece == Piece::O { start.canonical() } else { start };
        // Shifted up by two, so that a cell's offset is always a shift down.
        let mut free = [0; 20];
        for x in 0..WIDTH {
            free[x + 2] = !board.0[x] << 2;
        }
        let under_open_sky = board.max_height() as i32 + 4 <= start.y.into();
        let mut hollows = [0; 4];
        for (rotation, hollows) in hollows[..rotations].iter_mut().enumerate() {
            let mut fits = u32x16::splat(simd, CENTRES);
            for &(dx, dy) in &piece.form(rotation as u8).cells {
                fits &= u32x16::from_slice(simd, &free[(dx + 2) as usize..][..16]) >> (dy + 2) as u32;
            }
            let mut shaded = fits ^ CENTRES;
            for distance in [1u32, 2, 4, 8, 16] {
                shaded |= shaded >> distance;
            }
            let reached = if under_open_sky { shaded ^ CENTRES } else { u32x16::splat(simd, 0) };
            fits.store_slice(&mut self.fits[rotation][PAD..PAD + 16]);
            reached.store_slice(&mut self.reached[rotation][PAD..PAD + 16]);
            *hollows = fits.simd_ne(reached).to_bitmask() as u32;
        }
        if !under_open_sky {
            self.enter(start.rotation.into(), PAD + start.x as usize, 1 << start.y);
        }
        if hollows != [0; 4] {
            self.explore(piece, hollows, moveset.half_turns);
        }
        for rotation in 0..rotations {
            let fits = u32x16::from_slice(simd, &self.fits[rotation][PAD..PAD + 16]);
            let reached = u32x16::from_slice(simd, &self.reached[rotation][PAD..PAD + 16]);
            (reached & !(fits << 1u32)).store_slice(&mut self.resting[0][rotation]);
        }
        self.shapes = piece.shapes();
        if rotations > usize::from(self.shapes) && hollows != [0; 4] {
            self.merge_twins(piece);
        }
        self.has_spins = false;
        if piece == Piece::T && moveset.t_spins {
            self.label_t_spins(simd, &free, moveset.half_turns);
        } else if piece != Piece::T && piece != Piece::O && moveset.other_spins != Spin::None {
            self.label_other_spins(moveset.other_spins, start.canonical());
        }
        if self.has_spins && !board.fits(start.shifted(0, -1)) {
            // A piece that rests where it starts may lock without a turn.
            let Location { rotation, x, y, .. } = start.canonical();
            self.resting[0][usize::from(rotation)][x as usize] |= 1 << y;
        }
    }

    #[inline(always)]
    pub fn count<S: Simd>(&self, simd: S) -> u64 {
        let mut total = u32x16::splat(simd, 0);
        for by_rotation in &self.resting[..self.spins()] {
            for columns in &by_rotation[..self.shapes.into()] {
                total += u32x16::from_slice(simd, columns).count_ones();
            }
        }
        total.reduce_sum().into()
    }

    /// Visits the placements in order of spin, rotation, x and y.
    #[inline(always)]
    pub fn for_each(&self, piece: Piece, mut visit: impl FnMut(Location, Spin)) {
        for (by_rotation, spin) in self.resting[..self.spins()].iter().zip(Spin::ALL) {
            for (rotation, columns) in (0..self.shapes).zip(by_rotation) {
                for (x, &column) in columns[..WIDTH].iter().enumerate() {
                    let mut rows = column;
                    while rows != 0 {
                        visit(Location { piece, rotation, x: x as i8, y: rows.trailing_zeros() as i8 }, spin);
                        rows &= rows - 1;
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn spins(&self) -> usize {
        if self.has_spins { 3 } else { 1 }
    }

    /// Marks `rows` as reached, with all that lies a fall below them. True if that completes the column.
    #[inline(always)]
    fn enter(&mut self, rotation: usize, x: usize, rows: u32) -> bool {
        let mut rows = rows;
        let mut open = self.fits[rotation][x];
        for distance in [1, 2, 4, 8, 16] {
            rows |= open & rows >> distance;
            open &= open >> distance;
        }
        self.reached[rotation][x] |= rows;
        self.reached[rotation][x] == self.fits[rotation][x]
    }

    /// `hollows` has a bit for each column with places not yet reached. Shifts are cheap to try and
    /// lead into most, so kicks are tried only on what they leave.
    #[inline(always)]
    fn explore(&mut self, piece: Piece, mut hollows: [u32; 4], half_turns: bool) {
        loop {
            for (rotation, columns) in hollows.iter_mut().enumerate() {
                let mut untried = *columns;
                while untried != 0 {
                    let column = untried.trailing_zeros() as usize % 16;
                    let x = PAD + column;
                    let reached = &self.reached[rotation];
                    let entries = self.fits[rotation][x] & !reached[x] & (reached[x - 1] | reached[x + 1]);
                    untried &= untried - 1;
                    if entries != 0 {
                        *columns &= !(u32::from(self.enter(rotation, x, entries)) << column);
                        untried |= *columns & (0b101 << column >> 1);
                    }
                }
            }
            if piece == Piece::O {
                return;
            }
            let mut grew = false;
            for (rotation, columns) in hollows.iter_mut().enumerate() {
                for column in bits(*columns) {
                    let x = PAD + column % 16;
                    let open = self.fits[rotation][x] & !self.reached[rotation][x];
                    let entries = self.arrivals(piece, rotation, x, open, half_turns).any();
                    if entries != 0 {
                        *columns &= !(u32::from(self.enter(rotation, x, entries)) << column);
                        grew = true;
                    }
                }
            }
            if !grew || hollows == [0; 4] {
                return;
            }
        }
    }

    /// Those of `rows` in one column that a turn from a reached place tries, no earlier kick having fitted.
    #[inline(always)]
    fn arrivals(&self, piece: Piece, to: usize, x: usize, rows: u32, half_turns: bool) -> Arrivals {
        let mut arrivals = Arrivals { by_last_kick: 0, by_others: 0 };
        for &quarters in &[1, 3, 2][..2 + usize::from(half_turns)] {
            let from = (to + quarters) & 3;
            let kicks = piece.kicks(from as u8, to as u8);
            for (test, &(dx, dy)) in kicks.iter().enumerate() {
                let source = x.wrapping_sub(dx as usize);
                let mut starts = self.reached[from][source & 31] & lifted(rows, -dy);
                if starts == 0 {
                    continue;
                }
                for &(earlier_dx, earlier_dy) in &kicks[..test] {
                    starts &= !lifted(self.fits[to][source.wrapping_add(earlier_dx as usize) & 31], -earlier_dy);
                }
                if test == 4 && quarters != 2 {
                    arrivals.by_last_kick |= lifted(starts, dy)
                } else {
                    arrivals.by_others |= lifted(starts, dy)
                }
            }
        }
        arrivals
    }

    /// I, S and Z cover the same cells in two rotations; only the lower is listed.
    fn merge_twins(&mut self, piece: Piece) {
        for rotation in 2..4 {
            let twin = Location { piece, rotation, x: 0, y: 0 }.canonical();
            let skipped = twin.x.unsigned_abs().into();
            for x in skipped..WIDTH {
                let rows = lifted(self.resting[0][usize::from(rotation)][x], twin.y);
                self.resting[0][usize::from(twin.rotation)][x - skipped] |= rows;
            }
        }
    }

    #[inline(always)]
    fn label_t_spins<S: Simd>(&mut self, simd: S, free: &[u32; 20], half_turns: bool) {
        let left = !u32x16::from_slice(simd, &free[1..17]);
        let right = !u32x16::from_slice(simd, &free[3..19]);
        // Clockwise from the upper left, so that a rotation points between its own corner and the next.
        let corners = [left >> 3u32, right >> 3u32, right >> 1u32, left >> 1u32];
        let [a, b, c, d] = corners;
        let three_corners = (a & b & (c | d)) | (c & d & (a | b));
        for rotation in 0..4 {
            let cornered = three_corners & u32x16::from_slice(simd, &self.resting[0][rotation]);
            for x in bits(cornered.simd_ne(0).to_bitmask() as u32) {
                let faced = corners[rotation][x] & corners[(rotation + 1) & 3][x];
                let arrivals = self.arrivals(Piece::T, rotation, PAD + x, cornered[x], half_turns);
                let reached = &self.reached[rotation];
                let without_turning = reached[PAD + x - 1] | reached[PAD + x + 1] | reached[PAD + x] >> 1;
                self.label(Spin::Full, rotation, x, cornered[x] & (arrivals.by_last_kick | arrivals.by_others & faced));
                self.label(Spin::Mini, rotation, x, cornered[x] & arrivals.by_others & !faced);
                self.resting[0][rotation][x] &= !(cornered[x] & arrivals.any()) | without_turning;
            }
        }
    }

    /// Only a turn can lead to a place with no way out to the left, right or top.
    fn label_other_spins(&mut self, spin: Spin, start: Location) {
        for rotation in 0..self.shapes.into() {
            for x in 0..WIDTH {
                let fits = &self.fits[rotation];
                let unmoved = u32::from((rotation, x) == (start.rotation.into(), start.x as usize)) << start.y;
                let ways_in = fits[PAD + x - 1] | fits[PAD + x + 1] | fits[PAD + x] >> 1 | unmoved;
                let stuck = self.resting[0][rotation][x] & !ways_in & SPIN_ROWS;
                self.resting[0][rotation][x] &= !stuck;
                self.label(spin, rotation, x, stuck);
            }
        }
    }

    #[inline(always)]
    fn label(&mut self, spin: Spin, rotation: usize, x: usize, rows: u32) {
        if rows != 0 {
            if !std::mem::replace(&mut self.has_spins, true) {
                self.resting[1..].fill([[0; 16]; 4]);
            }
            self.resting[spin as usize][rotation][x] = rows;
        }
    }
}

#[derive(Clone, Copy)]
struct Arrivals {
    /// The fifth kick of a quarter turn makes any T-spin a full one.
    by_last_kick: u32,
    by_others: u32,
}

impl Arrivals {
    fn any(self) -> u32 {
        self.by_last_kick | self.by_others
    }
}

/// `rows` moved up by `dy`, which lies within eight either way.
#[inline(always)]
fn lifted(rows: u32, dy: i8) -> u32 {
    (u64::from(rows) << (dy + 8) >> 8) as u32
}

#[inline(always)]
fn bits(mut word: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let index = word.trailing_zeros() as usize;
        word &= word.wrapping_sub(1);
        (index < 32).then_some(index)
    })
}
