//! Every placement that a piece can reach, with its spin.
//!
//! Whatever lies under open sky is reachable at once. Shifts lead into most hollows, so kicks are tried only if a
//! place to rest is left over.

use fearless_simd::prelude::*;
use fearless_simd::u32x16;

use super::board::{Board, TOP_CENTRE, WIDTH};
use super::flood::{Flood, Kicks, Places, beside, is_empty, lifted, only, row_bit, rows_from};
use super::piece::{Location, Piece, Spin};

/// Higher up, the ceiling would pass for a roof.
const SPIN_ROWS: u32 = rows_from(TOP_CENTRE - 3);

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
#[repr(align(64))]
pub struct Reach {
    resting: [[[u32; 16]; 4]; 3],
    shapes: u8,
    has_spins: bool,
}

impl Reach {
    /// Finds the placements of a piece that stands at `start`, where it must fit.
    #[inline(never)]
    pub fn find<S: Simd>(&mut self, simd: S, board: &Board, start: Location, moveset: Moveset) {
        simd.vectorize(
            #[inline(always)]
            || {
                let mut flood = Flood::new(simd, board, start.piece);
                let labels_t_spins = start.piece == Piece::T && moveset.t_spins;
                self.shapes = start.piece.shapes();
                self.has_spins = false;
                self.spread(&mut flood, board, start, moveset.half_turns, labels_t_spins);
                if labels_t_spins {
                    self.label_t_spins(&flood, moveset.half_turns);
                } else if !matches!(start.piece, Piece::T | Piece::O) && moveset.other_spins != Spin::None {
                    self.label_other_spins(&flood, moveset.other_spins, start.canonical());
                }
            },
        );
        if self.has_spins && !board.fits(start.shifted(0, -1)) {
            // A piece that rests where it starts may lock without a turn.
            let Location { rotation, x, y, .. } = start.canonical();
            self.resting[0][usize::from(rotation)][x as usize] |= row_bit(y);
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
                        let y = rows.leading_zeros() as i8;
                        visit(Location { piece, rotation, x: x as i8, y }, spin);
                        rows ^= row_bit(y);
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn spins(&self) -> usize {
        if self.has_spins { 3 } else { 1 }
    }

    /// Finds the resting places. Unless `is_thorough`, it stops once all are reached, by whatever way.
    #[inline(always)]
    fn spread<S: Simd>(
        &mut self,
        flood: &mut Flood<S>,
        board: &Board,
        start: Location,
        half_turns: bool,
        is_thorough: bool,
    ) {
        let shapes = usize::from(self.shapes).min(4);
        // Turning an O changes nothing.
        let rotations = if start.piece == Piece::O { 1 } else { 4 };
        let under_open_sky = board.max_height() as i32 + 4 <= start.y.into();
        // From the sky, a rotation gets to the same cells as its twin.
        let telling = if under_open_sky { shapes } else { rotations };
        for rotation in 0..telling {
            flood.find_fits(rotation);
            if under_open_sky {
                flood.fall_from_sky(rotation);
                flood.shift(rotation);
            }
        }
        if !under_open_sky {
            let start = if start.piece == Piece::O { start.canonical() } else { start };
            let rotation = usize::from(start.rotation & 3);
            flood.enter(rotation, only(flood.fits[0].simd, start));
            flood.shift(rotation);
        }
        let needs_turns = rotations > 1 && (is_thorough || !under_open_sky || flood.misses_a_ledge(telling));
        if needs_turns {
            for twin in telling..4 {
                flood.find_fits(twin);
                flood.fall_from_sky(twin);
                flood.shift(twin);
            }
            while flood.turn(half_turns) {}
        }
        for rotation in 0..shapes {
            let mut resting = flood.reached[rotation] & flood.ledges(rotation);
            if needs_turns && shapes == 2 {
                resting |= as_twin(flood, start.piece, rotation + 2);
            }
            resting.store_slice(&mut self.resting[0][rotation]);
        }
    }

    #[inline(always)]
    fn label_t_spins<S: Simd>(&mut self, flood: &Flood<S>, half_turns: bool) {
        // Clockwise from the upper left, so that a rotation points between its own corner and the next.
        let corners = [!flood.free_at(-1, 1), !flood.free_at(1, 1), !flood.free_at(1, -1), !flood.free_at(-1, -1)];
        let [a, b, c, d] = corners;
        let three_corners = (a & b & (c | d)) | (c & d & (a | b));
        for rotation in 0..4 {
            let resting = u32x16::from_slice(a.simd, &self.resting[0][rotation]);
            let cornered = three_corners & resting;
            if is_empty(cornered) {
                continue;
            }
            let faced = corners[rotation] & corners[(rotation + 1) & 3];
            let by_fifth = cornered & flood.arrivals(rotation, half_turns, Kicks::Fifth);
            let by_others = cornered & flood.arrivals(rotation, half_turns, Kicks::Others);
            self.label(Spin::Full, rotation, by_fifth | (by_others & faced));
            self.label(Spin::Mini, rotation, by_others & !faced);
            let only_by_turning = (by_fifth | by_others) & !one_step_from(flood.reached[rotation]);
            (resting & !only_by_turning).store_slice(&mut self.resting[0][rotation]);
        }
    }

    /// Only a turn can lead to a place with no way out to the left, right or top.
    #[inline(always)]
    fn label_other_spins<S: Simd>(&mut self, flood: &Flood<S>, spin: Spin, start: Location) {
        for rotation in 0..usize::from(self.shapes).min(4) {
            let fits = flood.fits[rotation];
            let mut ways_in = one_step_from(fits);
            if rotation == usize::from(start.rotation) {
                ways_in |= only(fits.simd, start);
            }
            let resting = u32x16::from_slice(fits.simd, &self.resting[0][rotation]);
            let stuck = resting & !ways_in & SPIN_ROWS;
            (resting ^ stuck).store_slice(&mut self.resting[0][rotation]);
            self.label(spin, rotation, stuck);
        }
    }

    #[inline(always)]
    fn label<S: Simd>(&mut self, spin: Spin, rotation: usize, places: Places<S>) {
        if is_empty(places) {
            return;
        }
        if !std::mem::replace(&mut self.has_spins, true) {
            self.resting[1..].fill([[0; 16]; 4]);
        }
        places.store_slice(&mut self.resting[spin as usize][rotation]);
    }
}

/// By a shift or a fall.
#[inline(always)]
fn one_step_from<S: Simd>(places: Places<S>) -> Places<S> {
    beside(places) | lifted(places, -1)
}

/// I, S and Z cover the same cells in two rotations. These are the resting places of the higher, as the lower's.
#[inline(always)]
fn as_twin<S: Simd>(flood: &Flood<S>, piece: Piece, rotation: usize) -> Places<S> {
    let twin = Location { piece, rotation: rotation as u8, x: 0, y: 0 }.canonical();
    let resting = lifted(flood.reached[rotation] & flood.ledges(rotation), twin.y);
    if twin.x == 0 { resting } else { resting.shift_elements_left::<1>(0) }
}
