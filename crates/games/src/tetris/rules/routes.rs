//! Finds the fastest route, in frames, to every placement of a piece, under any kick table.
//!
//! This is Dijkstra's algorithm, and one step covers a whole fall down a column. A fall costs nothing until another
//! input follows it, since the last fall is a hard drop. So routes to a place are compared by their frames up to their
//! last input, and then by the rows fallen since.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::board::TOP_CENTRE;
use super::fields::FullSpinKick;
use super::{Board, Location, Piece, Rotation, Spin, TetrisRules, WIDTH, rows_below};

/// The highest row in which an immobile spin counts. Any higher, the ceiling itself would make a piece look immobile.
const HIGHEST_IMMOBILE_SPIN: i8 = TOP_CENTRE - 3;
/// The index of the kick test that can upgrade a mini T-spin to a full one.
const FIFTH: usize = 4;

/// A set of locations: a mask of the centre's rows for each rotation and column.
type Places = [[u32; WIDTH]; 4];

#[derive(Default)]
pub struct Routes {
    fits: Places,
    /// For each spin, the places whose fastest route is already known.
    settled: [Places; 3],
    /// The fastest arrival so far in each rotation and column. Slower arrivals in the rows below it are not queued.
    best_arrivals: [[BestArrival; WIDTH]; 4],
    entries: BinaryHeap<Reverse<PackedArrival>>,
    /// For each spin, the placements found, in their canonical rotations.
    pub resting: [Places; 3],
    /// The frames to each placement, by spin, rotation, column and row. Only the entries set in `resting` are valid.
    frames: Box<[[[[u32; 32]; WIDTH]; 4]; 3]>,
}

/// An `Arrival` packed into one integer, so that the priority queue orders faster routes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct PackedArrival(u64);

/// A node of the search: the piece just after an input, or after that and a fall of one row.
#[derive(Clone, Copy)]
struct Arrival {
    frames: u32,
    /// The row in which the last input left the piece.
    input_row: u8,
    row: u8,
    spin: Spin,
    rotation: u8,
    x: u8,
}

#[derive(Clone, Copy, Default)]
struct BestArrival {
    frames: u32,
    row: u8,
    /// A mask of the rows that the piece falls through from there.
    rows: u32,
}

struct Search<'a> {
    routes: &'a mut Routes,
    rules: &'a TetrisRules,
    board: &'a Board,
    start: Location,
}

thread_local! {
    static SPARE: RefCell<Routes> = RefCell::default();
}

/// Finds the routes from `start`, where the piece must fit, and passes them to `read`.
pub fn with_routes<T>(rules: &TetrisRules, board: &Board, start: Location, read: impl FnOnce(&Routes) -> T) -> T {
    SPARE.with_borrow_mut(|routes| {
        routes.find(rules, board, start);
        read(routes)
    })
}

impl Routes {
    fn find(&mut self, rules: &TetrisRules, board: &Board, start: Location) {
        self.fits = [0, 1, 2, 3].map(|rotation| fitting_rows(board, start.piece, rotation));
        self.settled = Default::default();
        self.resting = Default::default();
        self.best_arrivals = [[BestArrival { frames: u32::MAX, row: 0, rows: 0 }; WIDTH]; 4];
        let row = start.y as u8;
        let Location { rotation, x, .. } = start;
        self.queue(Arrival { frames: 0, input_row: row, row, spin: Spin::None, rotation, x: x as u8 });
        let mut search = Search { routes: self, rules, board, start };
        while let Some(Reverse(entry)) = search.routes.entries.pop() {
            search.follow(entry.into());
        }
    }

    /// The frames of the inputs and soft drops before the hard drop, or `None` if no route ends at `at` with that spin.
    #[inline]
    pub fn frames_to(&self, at: Location, spin: Spin) -> Option<u32> {
        let rotation = usize::from(at.rotation & 3);
        let is_reached = self.resting[spin as usize][rotation][at.x as usize] >> at.y & 1 == 1;
        is_reached.then(|| self.frames[spin as usize][rotation][at.x as usize][at.y as usize])
    }

    #[inline]
    fn queue(&mut self, arrival: Arrival) {
        if arrival.spin == Spin::None {
            let fits = self.fits[usize::from(arrival.rotation)][usize::from(arrival.x)];
            let best = &mut self.best_arrivals[usize::from(arrival.rotation)][usize::from(arrival.x)];
            if best.rows >> arrival.row & 1 == 1 && (best.frames, best.row) <= (arrival.frames, arrival.input_row) {
                return;
            }
            if arrival.frames < best.frames {
                *best = BestArrival { frames: arrival.frames, row: arrival.input_row, rows: fall(fits, arrival.row) };
            }
        }
        self.entries.push(Reverse(arrival.into()));
    }
}

impl Search<'_> {
    fn follow(&mut self, arrival: Arrival) {
        let Arrival { spin, rotation, x, row, .. } = arrival;
        let fits = self.routes.fits[usize::from(rotation)][usize::from(x)];
        let settled = &mut self.routes.settled[spin as usize][usize::from(rotation)][usize::from(x)];
        if *settled >> row & 1 == 1 {
            return;
        }
        // A spin is lost if the piece falls, so an arrival with a spin covers only its own row.
        let rows = if spin == Spin::None { fall(fits & !*settled, row) } else { 1 << row };
        *settled |= rows;
        let lowest = rows.trailing_zeros();
        if (fits << 1) >> lowest & 1 == 0 {
            self.rest(arrival, lowest as i8);
        } else if spin != Spin::None {
            self.routes.queue(Arrival { spin: Spin::None, row: row - 1, ..arrival });
        }
        for beside in [x.wrapping_sub(1), x + 1] {
            if let Some(&fits) = self.routes.fits[usize::from(rotation)].get(usize::from(beside)) {
                self.enter(Arrival { spin: Spin::None, x: beside, ..arrival }, rows & fits, 0);
            }
        }
        if self.start.piece == Piece::O {
            return;
        }
        self.turn(arrival, rows, 1);
        self.turn(arrival, rows, 3);
        if self.rules.half_turns {
            self.turn(arrival, rows, 2);
        }
    }

    fn rest(&mut self, arrival: Arrival, y: i8) {
        let piece = self.start.piece;
        let at = Location { piece, rotation: arrival.rotation, x: arrival.x as i8, y }.canonical();
        let cannot_be_spin = piece != Piece::T && (at == self.start.canonical() || at.y > HIGHEST_IMMOBILE_SPIN);
        let spin = if cannot_be_spin { Spin::None } else { arrival.spin };
        if self.routes.frames_to(at, spin).is_none() {
            let rotation = usize::from(at.rotation);
            self.routes.resting[spin as usize][rotation][at.x as usize] |= 1 << at.y;
            self.routes.frames[spin as usize][rotation][at.x as usize][at.y as usize] = arrival.frames;
        }
    }

    /// Rotates the piece from each of `rows`, using the first kick test that fits.
    #[inline(always)]
    fn turn(&mut self, from: Arrival, rows: u32, quarters: u8) {
        let rotation = Rotation { from: from.rotation, to: (from.rotation + quarters) & 3 };
        let mut unturned = rows;
        for (number, &(dx, dy)) in self.rules.kicks.tests(self.start.piece, rotation).iter().enumerate() {
            let x = from.x.wrapping_add_signed(dx);
            let Some(&fits) = self.routes.fits[usize::from(rotation.to)].get(usize::from(x)) else { continue };
            let turned = lifted(unturned, dy) & fits;
            if turned == 0 {
                continue;
            }
            let is_fifth = number == FIFTH && quarters != 2;
            let makes_full = match self.rules.full_spin_kick {
                FullSpinKick::Fifth => is_fifth,
                FullSpinKick::FallingFifth => is_fifth && dy < 0,
                FullSpinKick::None => false,
            };
            let [mini, full] = self.spins(rotation.to, x, makes_full);
            let to = Arrival { spin: Spin::None, rotation: rotation.to, x, ..from };
            self.enter(to, turned & !(mini | full), dy);
            if turned & (mini | full) != 0 {
                self.enter(Arrival { spin: Spin::Mini, ..to }, turned & mini, dy);
                self.enter(Arrival { spin: Spin::Full, ..to }, turned & full, dy);
            }
            unturned ^= lifted(turned, -dy);
            if unturned == 0 {
                return;
            }
        }
    }

    /// Queues the arrivals at `rows` after an input that moved the piece up by `dy`. The input's cost is added here.
    #[inline(always)]
    fn enter(&mut self, arrival: Arrival, rows: u32, dy: i8) {
        let Arrival { spin, rotation, x, .. } = arrival;
        let mut rows = rows & !self.routes.settled[spin as usize][usize::from(rotation)][usize::from(x)];
        if spin == Spin::None {
            // Queue only the highest of consecutive rows, since falling from it reaches the others just as fast.
            rows &= !(rows >> 1);
        }
        while rows != 0 {
            let row = rows.trailing_zeros() as u8;
            let fallen = u32::from(arrival.input_row.wrapping_add_signed(dy) - row);
            let frames = arrival.frames + fallen * self.rules.soft_drop_delay + self.rules.input_delay;
            self.routes.queue(Arrival { frames, input_row: row, row, ..arrival });
            rows &= rows - 1;
        }
    }

    /// Masks of the rows in which a rotation that ends in this column is a mini spin, and a full spin.
    #[inline]
    fn spins(&self, rotation: u8, x: u8, kick_makes_full: bool) -> [u32; 2] {
        let moveset = self.rules.moveset();
        if self.start.piece != Piece::T {
            return match moveset.other_spins {
                Spin::None => [0, 0],
                Spin::Mini => [self.immobile_rows(rotation, x), 0],
                Spin::Full => [0, self.immobile_rows(rotation, x)],
            };
        }
        if !moveset.t_spins {
            return [0, 0];
        }
        let [left, right] = [x.wrapping_sub(1), x + 1].map(|x| self.board.0.get(usize::from(x)).copied().unwrap_or(!0));
        // The corners go clockwise from the upper left, so a T in rotation r points between corners r and r + 1.
        let corners = [left >> 1, right >> 1, right << 1 | 1, left << 1 | 1];
        let [a, b, c, d] = corners;
        let cornered = (a & b & (c | d)) | (c & d & (a | b));
        let faced = corners[usize::from(rotation)] & corners[usize::from(rotation + 1) & 3];
        let full = if kick_makes_full { cornered } else { cornered & faced };
        let immobile = if self.rules.stuck_t_spins { self.immobile_rows(rotation, x) } else { 0 };
        [(cornered | immobile & rows_below(HIGHEST_IMMOBILE_SPIN as u32 + 1)) & !full, full]
    }

    /// A mask of the rows in which the piece can move neither sideways, up nor down.
    fn immobile_rows(&self, rotation: u8, x: u8) -> u32 {
        let fits = |x: u8| self.routes.fits[usize::from(rotation)].get(usize::from(x)).copied().unwrap_or(0);
        !(fits(x.wrapping_sub(1)) | fits(x + 1) | fits(x) >> 1 | fits(x) << 1)
    }
}

impl From<Arrival> for PackedArrival {
    #[inline]
    fn from(Arrival { frames, input_row, row, spin, rotation, x }: Arrival) -> Self {
        Self(u64::from(frames) << 32 | u64::from(u32::from_be_bytes([input_row, row, x, rotation << 2 | spin as u8])))
    }
}

impl From<PackedArrival> for Arrival {
    #[inline]
    fn from(entry: PackedArrival) -> Self {
        let [input_row, row, x, kind] = (entry.0 as u32).to_be_bytes();
        let spin = Spin::ALL[usize::from(kind & 3).min(2)];
        Self { frames: (entry.0 >> 32) as u32, input_row, row, spin, rotation: kind >> 2 & 3, x }
    }
}

#[inline]
fn fitting_rows(board: &Board, piece: Piece, rotation: u8) -> [u32; WIDTH] {
    // Two columns of wall on each side.
    let mut free = [0; WIDTH + 4];
    for (free, column) in free[2..].iter_mut().zip(board.0) {
        *free = !column;
    }
    let mut fits = [rows_below(TOP_CENTRE as u32 + 1); WIDTH];
    for (dx, dy) in piece.form(rotation).cells {
        for (fits, &free) in fits.iter_mut().zip(&free[(dx + 2) as usize..]) {
            *fits &= lifted(free, -dy);
        }
    }
    fits
}

/// A mask of `row` and the unbroken run of `open` rows below it.
#[inline]
fn fall(open: u32, row: u8) -> u32 {
    let from_here = rows_below(u32::from(row) + 1);
    from_here & !rows_below(32 - (!open & from_here).leading_zeros())
}

#[inline]
fn lifted(rows: u32, dy: i8) -> u32 {
    (rows << dy.max(0)) >> (-dy).max(0)
}
