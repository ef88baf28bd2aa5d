//! Boards laid out for vectors, a lane each, and the locking of a piece into every one of them at once.

use fearless_simd::prelude::*;

use super::word::{NARROW_HEIGHT, Word};
use crate::game::Move;
use crate::games::tetris::rules::board::{Board, CEILING, WIDTH, rows_below};
use crate::games::tetris::rules::piece::{FORMS, Piece};
use crate::games::tetris::rules::state::WellState;

/// As many as the widest vector holds.
pub const BLOCK_LANES: usize = 32;

pub type Lanes<W> = [W; BLOCK_LANES];

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct Block<W> {
    pub columns: [Lanes<W>; WIDTH],
    pub heights: [Lanes<W>; WIDTH],
    pub lines: Lanes<W>,
    pub eroded_cells: Lanes<W>,
    /// The piece's lowest row plus its highest.
    pub doubled_landing: Lanes<W>,
    /// The piece's `Form::nibbles`, and its `Footprint::place`.
    shape: Lanes<W>,
    place: Lanes<W>,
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

/// What turns a move into the cells that it fills.
#[derive(Clone, Copy)]
struct Footprint {
    shape: u16,
    /// Added to a move's `centre`, it gives the left column in bits 0 to 3, the height less one in bits 4 and 5, and
    /// the lowest row from bit 8 on.
    place: u16,
}

/// By a move's `form`.
static FOOTPRINTS: [Footprint; 32] = {
    let mut footprints = [Footprint { shape: 0, place: 0 }; 32];
    let mut index = 0;
    while index < footprints.len() {
        if index % 8 < Piece::ALL.len() {
            let form = &FORMS[index % 8][index / 8];
            let place = form.corner.0 as i16 + (form.height as i16 - 1) * 16 + form.corner.1 as i16 * 256;
            footprints[index] = Footprint { shape: form.nibbles, place: place as u16 };
        }
        index += 1;
    }
    footprints
};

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

    /// Locks each move in its lane, clears lines, and raises `garbage` where none clear. No cell gets to `ceiling`.
    #[inline(always)]
    pub fn play<S: Simd>(&mut self, simd: S, parent: &WellState, moves: &[Move], garbage: u32, ceiling: u32) {
        self.is_narrow = ceiling <= NARROW_HEIGHT;
        if self.is_narrow {
            play(simd, &mut self.narrow, parent, moves, garbage);
        } else {
            play(simd, &mut self.wide, parent, moves, garbage);
        }
    }

    #[inline]
    pub fn column(&self, lane: usize, x: usize) -> u32 {
        in_use!(self, blocks => blocks[lane / BLOCK_LANES].column(lane % BLOCK_LANES, x))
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
fn play<S: Simd, W: Word>(simd: S, blocks: &mut Vec<Block<W>>, parent: &WellState, moves: &[Move], garbage: u32) {
    let needed = moves.len().div_ceil(BLOCK_LANES);
    if blocks.len() < needed {
        blocks.resize(needed, Block::default());
    }
    for (block, moves) in blocks.iter_mut().zip(moves.chunks(BLOCK_LANES)) {
        // Spare lanes get no piece.
        block.shape = Lanes::default();
        block.place = Lanes::default();
        for (lane, mv) in moves.iter().enumerate() {
            let [x, y, form, _] = mv.0.to_le_bytes();
            let centre = u16::from_le_bytes([x, y]);
            let footprint = FOOTPRINTS[usize::from(form) % FOOTPRINTS.len()];
            block.shape[lane % BLOCK_LANES] = W::cut(footprint.shape.into());
            block.place[lane % BLOCK_LANES] = W::cut(centre.wrapping_add(footprint.place).into());
        }
    }
    let mut first = 0;
    while first < moves.len() {
        blocks[first / BLOCK_LANES].lock(simd, first % BLOCK_LANES, parent, garbage);
        first += W::Lanes::<S>::LEN;
    }
}

impl<W: Word> Block<W> {
    /// The same board in every lane.
    pub fn of(board: &Board) -> Self {
        let columns = board.0.map(|column| [W::cut(column); BLOCK_LANES]);
        let heights = std::array::from_fn(|x| [W::cut(board.height(x)); BLOCK_LANES]);
        Self { columns, heights, ..Self::default() }
    }

    #[inline]
    pub fn column(&self, lane: usize, x: usize) -> u32 {
        self.columns[x][lane].into()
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

    #[inline(always)]
    fn lock<S: Simd>(&mut self, simd: S, first: usize, parent: &WellState, garbage: u32) {
        let lanes = first..first + W::Lanes::<S>::LEN;
        let zero = W::splat(simd, 0);
        let one = W::splat(simd, 1);
        let nibble = W::splat(simd, 15);
        let shape = W::Lanes::from_slice(simd, &self.shape[lanes.clone()]);
        let place = W::Lanes::from_slice(simd, &self.place[lanes.clone()]);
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
        if garbage > 0 {
            let is_quiet = lines.simd_eq(zero);
            for column in &mut columns {
                let raised = *column << garbage | W::splat(simd, rows_below(garbage));
                *column = is_quiet.select(raised & W::splat(simd, rows_below(CEILING)), *column);
            }
        }
        for (x, &column) in columns.iter().enumerate() {
            column.store_slice(&mut self.columns[x][lanes.clone()]);
            W::top::<S>(column).store_slice(&mut self.heights[x][lanes.clone()]);
        }
        lines.store_slice(&mut self.lines[lanes.clone()]);
        eroded_cells.store_slice(&mut self.eroded_cells[lanes]);
    }
}
