//! Move generation: finds every placement that a piece can reach, with its spin.
//!
//! If the piece starts above the stack, every straight drop is reachable. Sideways shifts then reach most places under
//! overhangs, so rotations and kicks are tried only if some resting place is still unreached.

use fearless_simd::prelude::*;
use fearless_simd::{Level, u32x16};

use super::board::TOP_CENTRE;
use super::flood::{FloodFill, Kicks};
use super::places::{NARROW_STACK, Rows, beside, lifted, row_bit, rows_from};
use super::{Board, Location, Moveset, Piece, Spin, TetrisRules, WIDTH, with_routes};
use crate::vectors::dispatch_coarsely;

/// The rows in which an all-spin can count. Any higher, the ceiling itself would make a piece look immobile.
const SPIN_ROWS: u32 = rows_from(TOP_CENTRE - 3);

/// Finds and stores the placements of one piece, as row masks by spin, distinct rotation and column. It can be reused.
#[derive(Clone, Default)]
#[repr(align(64))]
pub struct MoveGenerator {
    resting: [[[u32; 16]; 4]; 3],
    shapes: u8,
    has_spins: bool,
}

#[derive(Clone, Copy)]
struct Task {
    start: Location,
    moveset: Moveset,
    /// Whether the piece starts far enough above the stack to reach the top of any column, in any rotation.
    under_open_sky: bool,
}

impl MoveGenerator {
    /// Finds the placements of a piece that stands at `start`, where it must fit.
    #[inline(always)]
    pub fn find_by_rules(&mut self, rules: &TetrisRules, level: Level, board: &Board, start: Location) {
        if rules.turns_by_srs() {
            self.find(level, board, start, rules.moveset());
        } else {
            self.find_by_routes(rules, board, start);
        }
    }

    #[inline(never)]
    fn find_by_routes(&mut self, rules: &TetrisRules, board: &Board, start: Location) {
        let resting = with_routes(rules, board, start, |routes| routes.resting);
        for (own, found) in self.resting.as_flattened_mut().iter_mut().zip(resting.as_flattened()) {
            own[..WIDTH].copy_from_slice(&found.map(u32::reverse_bits));
        }
        self.shapes = start.piece.shapes();
        self.has_spins = true;
    }

    /// Finds the placements under plain SRS, with the SIMD flood fill. The piece must fit at `start`.
    #[inline(always)]
    pub fn find(&mut self, level: Level, board: &Board, start: Location, moveset: Moveset) {
        let stack = board.max_height();
        let task = Task { start, moveset, under_open_sky: stack as i32 + 4 <= start.y.into() };
        if task.under_open_sky && stack <= NARROW_STACK {
            // The common case is compiled separately for each piece.
            let find = match start.piece {
                Piece::I => Self::find_low::<0>,
                Piece::O => Self::find_low::<1>,
                Piece::T => Self::find_low::<2>,
                Piece::L => Self::find_low::<3>,
                Piece::J => Self::find_low::<4>,
                Piece::S => Self::find_low::<5>,
                Piece::Z => Self::find_low::<6>,
            };
            find(self, level, board, &task);
        } else {
            self.find_anywhere(level, board, &task);
        }
        if self.has_spins && !board.fits(start.shifted(0, -1)) {
            // A piece that is already resting at `start` can lock there without rotating, so without a spin.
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

    /// The fast path for a low stack, with 16-bit columns. `PIECE` is an index into `Piece::ALL`.
    #[inline(never)]
    fn find_low<const PIECE: usize>(&mut self, level: Level, board: &Board, task: &Task) {
        dispatch_coarsely!(level, simd => {
            let start = Location { piece: Piece::ALL[PIECE], ..task.start };
            let task = Task { start, under_open_sky: true, ..*task };
            self.fill(&mut FloodFill::<_, u16>::new(simd, board, start.piece), task);
        });
    }

    #[inline(never)]
    fn find_anywhere(&mut self, level: Level, board: &Board, task: &Task) {
        let piece = task.start.piece;
        dispatch_coarsely!(level, simd => self.fill(&mut FloodFill::<_, u32>::new(simd, board, piece), *task));
    }

    #[inline(always)]
    fn fill<S: Simd, R: Rows>(&mut self, flood: &mut FloodFill<S, R>, task: Task) {
        let Task { start, moveset, .. } = task;
        let labels_t_spins = start.piece == Piece::T && moveset.t_spins;
        let labels_others = !matches!(start.piece, Piece::T | Piece::O) && moveset.other_spins != Spin::None;
        self.shapes = start.piece.shapes();
        self.has_spins = false;
        let has_turned = spread(flood, task, labels_t_spins);
        for rotation in 0..usize::from(self.shapes).min(4) {
            let mut resting = flood.reached[rotation] & flood.resting_places(rotation);
            if has_turned && self.shapes == 2 {
                resting |= flood.resting_as_twin(rotation % 2 + 2);
            }
            if labels_t_spins {
                resting = self.label_t_spins(flood, rotation, resting, moveset.half_turns);
            } else if labels_others {
                let immobile = resting & immobile_places(flood, rotation, start.canonical());
                self.label::<S, R>(moveset.other_spins, rotation, immobile);
                resting ^= immobile;
            }
            R::widened::<S>(resting).store_slice(&mut self.resting[0][rotation]);
        }
    }

    /// Records the T-spins among `resting`, by the three-corner rule. Returns the places reachable without a spin.
    #[inline(always)]
    fn label_t_spins<S: Simd, R: Rows>(
        &mut self,
        flood: &FloodFill<S, R>,
        rotation: usize,
        resting: R::Places<S>,
        half_turns: bool,
    ) -> R::Places<S> {
        // The corners go clockwise from the upper left, so a T in rotation r points between corners r and r + 1.
        let corners = [!flood.free_at(-1, 1), !flood.free_at(1, 1), !flood.free_at(1, -1), !flood.free_at(-1, -1)];
        let [a, b, c, d] = corners;
        let cornered = resting & ((a & b & (c | d)) | (c & d & (a | b)));
        if R::is_empty::<S>(cornered) {
            return resting;
        }
        let faced = corners[rotation] & corners[(rotation + 1) & 3];
        let by_fifth = cornered & flood.arrivals(rotation, half_turns, Kicks::Fifth);
        let by_others = cornered & flood.arrivals(rotation, half_turns, Kicks::Others);
        self.label::<S, R>(Spin::Full, rotation, by_fifth | (by_others & faced));
        self.label::<S, R>(Spin::Mini, rotation, by_others & !faced);
        resting & (!(by_fifth | by_others) | one_step_from(flood.reached[rotation]))
    }

    #[inline(always)]
    fn label<S: Simd, R: Rows>(&mut self, spin: Spin, rotation: usize, places: R::Places<S>) {
        if R::is_empty::<S>(places) {
            return;
        }
        if !std::mem::replace(&mut self.has_spins, true) {
            self.resting[1..].fill([[0; 16]; 4]);
        }
        R::widened::<S>(places).store_slice(&mut self.resting[spin as usize][rotation]);
    }
}

/// Runs the flood fill, and returns true if it tried rotations. It stops once every resting place is reached, unless
/// `is_thorough` is set, which is needed to find every T-spin.
#[inline(always)]
fn spread<S: Simd, R: Rows>(flood: &mut FloodFill<S, R>, task: Task, is_thorough: bool) -> bool {
    let Task { start, moveset, under_open_sky } = task;
    let shapes = usize::from(start.piece.shapes()).min(4);
    // Turning an O changes nothing.
    let can_turn = start.piece != Piece::O;
    if under_open_sky {
        for rotation in 0..shapes {
            flood.find_fits(rotation);
            flood.fall_from_sky(rotation);
            flood.shift(rotation);
        }
        if !can_turn || !(is_thorough || flood.has_unreached_place(shapes)) {
            return false;
        }
        for twin in shapes..4 {
            flood.copy_twin(twin);
        }
    } else {
        for rotation in 0..4 {
            flood.find_fits(rotation);
        }
        let start = if can_turn { start } else { start.canonical() };
        let rotation = usize::from(start.rotation & 3);
        flood.enter(rotation, flood.only(start));
        flood.shift(rotation);
    }
    while can_turn && flood.turn(moveset.half_turns) && (is_thorough || flood.has_unreached_place(4)) {}
    can_turn
}

/// The places from which the piece cannot move left, right or up. Only a rotation can lead into them.
#[inline(always)]
fn immobile_places<S: Simd, R: Rows>(flood: &FloodFill<S, R>, rotation: usize, start: Location) -> R::Places<S> {
    let mut ways_in = one_step_from(flood.fits[rotation]);
    if rotation == usize::from(start.rotation) {
        ways_in |= flood.only(start);
    }
    !ways_in & flood.in_every_column(SPIN_ROWS)
}

/// The places that are one sideways shift, or one row's fall, away from `places`.
#[inline(always)]
fn one_step_from<S: Simd, P: SimdInt<S, Element: Rows>>(places: P) -> P {
    beside(places) | lifted(places, -1)
}
