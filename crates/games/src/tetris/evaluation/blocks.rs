//! Boards stored as a structure of arrays, one in each SIMD lane, and the code that locks a piece in all lanes at once.

use fearless_simd::prelude::*;
use fearless_simd::u64x2;
use plotwright_core::Move;

use super::word::{NARROW_HEIGHT, Word};
use crate::tetris::rules::{Board, CEILING, FORMS, Piece, WIDTH, WellState, rows_below};

/// The number of boards in a block: as many 16-bit lanes as the widest SIMD vector has.
pub const BLOCK_LANES: usize = 32;

pub type Lanes<W> = [W; BLOCK_LANES];

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct Block<W> {
    pub columns: [Lanes<W>; WIDTH],
    pub heights: [Lanes<W>; WIDTH],
    /// The number of filled cells.
    pub cells: Lanes<W>,
    pub lines: Lanes<W>,
    pub eroded_cells: Lanes<W>,
    /// The piece's lowest row plus its highest.
    pub doubled_landing: Lanes<W>,
}

/// A field of `Block`: a value that was already computed when the pieces were locked.
#[derive(Clone, Copy)]
pub enum Field {
    Column(usize),
    Height(usize),
    Lines,
    ErodedCells,
    DoubledLanding,
}

impl Field {
    #[inline(always)]
    pub fn of<W>(self, block: &Block<W>) -> &Lanes<W> {
        match self {
            Self::Column(x) => &block.columns[x],
            Self::Height(x) => &block.heights[x],
            Self::Lines => &block.lines,
            Self::ErodedCells => &block.eroded_cells,
            Self::DoubledLanding => &block.doubled_landing,
        }
    }
}

/// The boards of a batch. They use 16-bit columns (`narrow`) if every stack is low enough, and otherwise 32-bit ones.
#[derive(Clone, Default)]
pub struct Blocks {
    pub narrow: Vec<Block<u16>>,
    pub wide: Vec<Block<u32>>,
    pub is_narrow: bool,
}

/// Evaluates `$work` with `$blocks` bound to the narrow or the wide blocks, whichever are in use.
macro_rules! with_blocks {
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
pub(super) use with_blocks;

/// Look-up tables that give the cells filled by a placement of one piece. Each has 16 bits for each rotation.
#[derive(Clone, Copy)]
struct Footprints {
    /// The `Form::nibbles` of each rotation.
    shapes: u64,
    /// An offset for each rotation. Adding it to the low 16 bits of a move (the piece's centre) gives the piece's left
    /// column in bits 0 to 3, its height minus one in bits 4 and 5, and its lowest row from bit 8 up.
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
    /// The moves, padded with `BLOCK_LANES` extra legal moves so that a whole vector can always be loaded.
    pub moves: &'a [Move],
    /// The piece that is placed by a move without hold, and the one placed by a move with hold.
    pub pieces: [Piece; 2],
    /// The number of garbage rows that rise after a move that clears no lines.
    pub garbage: u32,
}

/// The shape and place of each lane's piece, as looked up in `Footprints`.
struct Placed<S: Simd, W: Word> {
    shape: W::Lanes<S>,
    place: W::Lanes<S>,
}

impl Blocks {
    /// Replaces the contents with a single board.
    pub fn set_single(&mut self, board: &Board) {
        self.is_narrow = board.max_height() <= NARROW_HEIGHT;
        if self.is_narrow {
            self.narrow.clear();
            self.narrow.push(Block::of(board));
        } else {
            self.wide.clear();
            self.wide.push(Block::of(board));
        }
    }

    /// Locks each move in its lane, clears lines and raises garbage. Every stack must stay within `ceiling` rows.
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
    pub fn read(&self, field: Field, lane: usize) -> u32 {
        with_blocks!(self, blocks => blocks[lane / BLOCK_LANES].read(field, lane % BLOCK_LANES))
    }

    /// Overwrites one lane's board, which must stay within the `ceiling` that was given to `play`.
    pub fn set_board(&mut self, lane: usize, board: &Board) {
        if self.is_narrow {
            self.narrow[lane / BLOCK_LANES].set_board(lane % BLOCK_LANES, board);
        } else {
            self.wide[lane / BLOCK_LANES].set_board(lane % BLOCK_LANES, board);
        }
    }

    /// A copy of only the blocks that hold the first `lanes` lanes.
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
        // The byte offset of each move's entry in the two tables, from its rotation and its hold flag.
        let entry = ((rest >> 2u32) & W::splat(simd, 6)) | ((rest >> 7u32) & W::splat(simd, 8));
        let bytes = entry * W::splat(simd, 0x0101) + W::splat(simd, 0x0100);
        let place = (centre + W::look_up(simd, places, bytes)) & W::splat(simd, 0xffff);
        let placed = Placed { shape: W::look_up(simd, shapes, bytes), place };
        blocks[first / BLOCK_LANES].lock(simd, first % BLOCK_LANES, placed, cells, plays);
        first += W::Lanes::<S>::LEN;
    }
}

impl<W: Word> Block<W> {
    /// A block with the same board in every lane.
    pub fn of(board: &Board) -> Self {
        let columns = board.0.map(|column| [W::truncated(column); BLOCK_LANES]);
        let heights = std::array::from_fn(|x| [W::truncated(board.height(x)); BLOCK_LANES]);
        Self { columns, heights, cells: [W::truncated(board.cells()); BLOCK_LANES], ..Self::default() }
    }

    #[inline]
    fn read(&self, field: Field, lane: usize) -> u32 {
        field.of(self)[lane].into()
    }

    fn set_board(&mut self, lane: usize, board: &Board) {
        for x in 0..WIDTH {
            self.columns[x][lane] = W::truncated(board.0[x]);
            self.heights[x][lane] = W::truncated(board.height(x));
        }
        self.cells[lane] = W::truncated(board.cells());
    }

    /// Calls `visit` for each lane below `lanes` that clears lines, with their count and a perfect-clear flag.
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

    /// Plays one vector of moves, from lane `first` on. `cells` is the parent's filled cells plus the piece's four.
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
        // The piece's nibbles for this column and those to its right.
        let mut rest = zero;
        for (x, column) in columns.iter_mut().enumerate() {
            rest = (rest >> 4u32) | left.simd_eq(W::truncated(x as u32)).select(shape, zero);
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
                // In a lane with no full row left, `below` has every bit set, so nothing moves.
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
            W::bit_length::<S>(column).store_slice(&mut self.heights[x][lanes.clone()]);
        }
        cells.store_slice(&mut self.cells[lanes.clone()]);
        lines.store_slice(&mut self.lines[lanes.clone()]);
        eroded_cells.store_slice(&mut self.eroded_cells[lanes]);
    }
}
