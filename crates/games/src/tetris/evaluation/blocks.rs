//! Boards laid out for vectors, a lane each, and the locking of a piece into every one of them at once.

use fearless_simd::prelude::*;
use fearless_simd::u64x2;
use plotwright_core::Move;

use super::word::{NARROW_HEIGHT, Word};
use crate::tetris::rules::board::{Board, CEILING, WIDTH, rows_below};
use crate::tetris::rules::piece::{FORMS, Piece};
use crate::tetris::rules::state::WellState;

/// As many as the widest vector holds.
pub const BLOCK_LANES: usize = 32;

pub type Lanes<W> = [W; BLOCK_LANES];

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct Block<W> {
    pub columns: [Lanes<W>; WIDTH],
    pub heights: [Lanes<W>; WIDTH],
    /// How many are filled.
    pub cells: Lanes<W>,
    pub lines: Lanes<W>,
    pub eroded_cells: Lanes<W>,
    /// The piece's lowest row plus its highest.
    pub doubled_landing: Lanes<W>,
}

/// The boards of a batch, in the narrower words if they all fit.
#[derive(Clone, Default)]
pub struct Blocks {
    pub narrow: Vec<Block<u16>>,
    pub wide: Vec<Block<u32>>,
    pub is_narrow: bool,
}

/// Works out `$work` with `$blocks` as those of the width in use.
macro_rules! in_use {
    ($both:expr, $blocks:ident => $work:expr) => {
        if $both.is_narrow {
            let $blocks = &$both.narrow[..];
            $work
        } else {
            let $blocks = &$both.wide[..];
            $work
        }
    };
}
pub(super) use in_use;

/// What turns the moves of one piece into the cells that they fill: 16 bits for each rotation.
#[derive(Clone, Copy)]
struct Footprints {
    /// Each `Form::nibbles`.
    shapes: u64,
    /// Added to a move's centre, it gives the left column in bits 0 to 3, the height less one in bits 4 and 5, and
    /// the lowest row from bit 8 on.
    places: u64,
}

static FOOTPRINTS: [Footprints; 7] = {
    let mut footprints = [Footprints { shapes: 0, places: 0 }; 7];
    let mut index = 0;
    while index < 7 * 4 {
        let form = &FORMS[index / 4][index % 4];
        let place = form.corner.0 as i16 + (form.height as i16 - 1) * 16 + form.corner.1 as i16 * 256;
        footprints[index / 4].shapes |= (form.nibbles as u64) << (index % 4 * 16);
        footprints[index / 4].places |= (place as u16 as u64) << (index % 4 * 16);
        index += 1;
    }
    footprints
};

/// Moves to be played from one position.
pub struct Plays<'a> {
    pub parent: &'a WellState,
    /// They are followed by `BLOCK_LANES` spare ones, which must be legal too.
    pub moves: &'a [Move],
    /// Without the hold, and with it.
    pub pieces: [Piece; 2],
    /// The rows that rise where no line clears.
    pub garbage: u32,
}

/// The piece of each lane, as its `Footprints` give it.
struct Placed<S: Simd, W: Word> {
    shape: W::Lanes<S>,
    place: W::Lanes<S>,
}

impl Blocks {
    /// Becomes one board.
    pub fn hold(&mut self, board: &Board) {
        self.is_narrow = board.max_height() <= NARROW_HEIGHT;
        if self.is_narrow {
            self.narrow.clear();
            self.narrow.push(Block::of(board));
        } else {
            self.wide.clear();
            self.wide.push(Block::of(board));
        }
    }

    /// Locks each move in its lane, clears lines and raises garbage. No cell gets to `ceiling`.
    #[inline(always)]
    pub fn play<S: Simd>(&mut self, simd: S, plays: &Plays<'_>, ceiling: u32) {
        self.is_narrow = ceiling <= NARROW_HEIGHT;
        if self.is_narrow {
            play(simd, &mut self.narrow, plays);
        } else {
            play(simd, &mut self.wide, plays);
        }
    }

    #[inline]
    pub fn column(&self, lane: usize, x: usize) -> u32 {
        in_use!(self, blocks => blocks[lane / BLOCK_LANES].column(lane % BLOCK_LANES, x))
    }

    pub fn lines(&self, lane: usize) -> u32 {
        in_use!(self, blocks => blocks[lane / BLOCK_LANES].lines(lane % BLOCK_LANES))
    }

    /// It must be as low as `play` was told.
    pub fn set_board(&mut self, lane: usize, board: &Board) {
        if self.is_narrow {
            self.narrow[lane / BLOCK_LANES].set_board(lane % BLOCK_LANES, board);
        } else {
            self.wide[lane / BLOCK_LANES].set_board(lane % BLOCK_LANES, board);
        }
    }

    /// A copy of only those that hold these lanes.
    pub fn trimmed(&self, lanes: usize) -> Self {
        let needed = lanes.div_ceil(BLOCK_LANES);
        if self.is_narrow {
            return Self { narrow: self.narrow[..needed].to_vec(), wide: Vec::new(), is_narrow: true };
        }
        Self { narrow: Vec::new(), wide: self.wide[..needed].to_vec(), is_narrow: false }
    }
}

#[inline(always)]
fn play<S: Simd, W: Word>(simd: S, blocks: &mut Vec<Block<W>>, plays: &Plays<'_>) {
    let lanes = plays.moves.len() - BLOCK_LANES;
    let needed = lanes.div_ceil(BLOCK_LANES);
    if blocks.len() < needed {
        blocks.resize(needed, Block::default());
    }
    let [own, held] = plays.pieces.map(|piece| FOOTPRINTS[piece as usize]);
    let shapes = u64x2::simd_from(simd, [own.shapes, held.shapes]).to_bytes();
    let places = u64x2::simd_from(simd, [own.places, held.places]).to_bytes();
    let cells = plays.parent.board.cells() + 4;
    let mut first = 0;
    while first < lanes {
        let [centre, rest] = W::halves(simd, &plays.moves[first..first + W::Lanes::<S>::LEN]);
        // The bytes that belong to a move's rotation and hold.
        let entry = ((rest >> 2u32) & W::splat(simd, 6)) | ((rest >> 7u32) & W::splat(simd, 8));
        let bytes = entry * W::splat(simd, 0x0101) + W::splat(simd, 0x0100);
        let place = (centre + W::look_up(simd, places, bytes)) & W::splat(simd, 0xffff);
        let placed = Placed { shape: W::look_up(simd, shapes, bytes), place };
        blocks[first / BLOCK_LANES].lock(simd, first % BLOCK_LANES, placed, cells, plays);
        first += W::Lanes::<S>::LEN;
    }
}

impl<W: Word> Block<W> {
    /// The same board in every lane.
    pub fn of(board: &Board) -> Self {
        let columns = board.0.map(|column| [W::cut(column); BLOCK_LANES]);
        let heights = std::array::from_fn(|x| [W::cut(board.height(x)); BLOCK_LANES]);
        Self { columns, heights, cells: [W::cut(board.cells()); BLOCK_LANES], ..Self::default() }
    }

    #[inline]
    pub fn column(&self, lane: usize, x: usize) -> u32 {
        self.columns[x][lane].into()
    }

    fn lines(&self, lane: usize) -> u32 {
        self.lines[lane].into()
    }

    fn set_board(&mut self, lane: usize, board: &Board) {
        for x in 0..WIDTH {
            self.columns[x][lane] = W::cut(board.0[x]);
            self.heights[x][lane] = W::cut(board.height(x));
        }
        self.cells[lane] = W::cut(board.cells());
    }

    /// Visits each of the first lanes that clears lines: with their number, and whether it leaves the board empty.
    #[inline(always)]
    pub fn for_each_clear(&self, lanes: usize, mut visit: impl FnMut(usize, u32, bool)) {
        let none = W::default();
        let lines = &self.lines[..lanes];
        if lines.iter().fold(none, |any, &lines| any | lines) == none {
            return;
        }
        for (lane, &lines) in lines.iter().enumerate() {
            if lines != none {
                visit(lane, lines.into(), self.columns.iter().all(|column| column[lane] == none));
            }
        }
    }

    /// `cells` counts the parent's and the piece's.
    #[inline(always)]
    fn lock<S: Simd>(&mut self, simd: S, first: usize, placed: Placed<S, W>, cells: u32, plays: &Plays<'_>) {
        let Plays { parent, garbage, .. } = *plays;
        let Placed { shape, place } = placed;
        let lanes = first..first + W::Lanes::<S>::LEN;
        let zero = W::splat(simd, 0);
        let one = W::splat(simd, 1);
        let nibble = W::splat(simd, 15);
        let left = place & nibble;
        let bottom = place >> 8u32;
        let bottom_row = W::bit(simd, bottom);
        (bottom + bottom + ((place >> 4u32) & nibble)).store_slice(&mut self.doubled_landing[lanes.clone()]);

        let mut columns = [zero; WIDTH];
        let mut full = W::splat(simd, !rows_below(parent.solid.into()));
        // The part of the piece from this column on.
        let mut rest = zero;
        for (x, column) in columns.iter_mut().enumerate() {
            rest = (rest >> 4u32) | left.simd_eq(W::cut(x as u32)).select(shape, zero);
            *column = ((rest & nibble) * bottom_row) | W::splat(simd, parent.board.0[x]);
            full &= *column;
        }

        let mut lines = zero;
        let mut eroded_cells = zero;
        if !full.simd_eq(zero).all_true() {
            lines = full.count_ones();
            let mut cleared_part = zero;
            for row in 0..4u32 {
                let is_kept = (full & (bottom_row << row)).simd_eq(zero);
                cleared_part |= is_kept.select(zero, W::splat(simd, 0x1111 << row));
            }
            eroded_cells = lines * (shape & cleared_part).count_ones();
            while !full.simd_eq(zero).all_true() {
                // In a lane with no full row left, every row counts as below it, and nothing moves.
                let below = !full & (full - one);
                for column in &mut columns {
                    *column = (*column & below) | ((*column >> 1u32) & !below);
                }
                full = (full & (full - one)) >> 1u32;
            }
        }
        let mut cells = W::splat(simd, cells) - lines * W::splat(simd, WIDTH as u32);
        if garbage > 0 {
            let is_quiet = lines.simd_eq(zero);
            cells = zero;
            for column in &mut columns {
                let raised = *column << garbage | W::splat(simd, rows_below(garbage));
                *column = is_quiet.select(raised & W::splat(simd, rows_below(CEILING)), *column);
                cells += column.count_ones();
            }
        }
        for (x, &column) in columns.iter().enumerate() {
            column.store_slice(&mut self.columns[x][lanes.clone()]);
            W::top::<S>(column).store_slice(&mut self.heights[x][lanes.clone()]);
        }
        cells.store_slice(&mut self.cells[lanes.clone()]);
        lines.store_slice(&mut self.lines[lanes.clone()]);
        eroded_cells.store_slice(&mut self.eroded_cells[lanes]);
    }
}
