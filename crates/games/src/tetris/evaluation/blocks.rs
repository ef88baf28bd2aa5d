//! Boards stored as a structure of arrays, one in each SIMD lane.

use fearless_simd::prelude::*;

use super::locking::{Locker, Plays};
use super::word::{NARROW_HEIGHT, Word};
use crate::tetris::rules::{Board, WIDTH};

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
#[derive(Default)]
pub struct Blocks {
    pub narrow: Locker<u16>,
    pub wide: Locker<u32>,
    pub is_narrow: bool,
}

/// Evaluates `$work` with `$blocks` bound to the narrow or the wide blocks, whichever are in use.
macro_rules! with_blocks {
    ($both:expr, $blocks:ident => $work:expr) => {
        if $both.is_narrow {
            let $blocks = &$both.narrow.blocks[..];
            $work
        } else {
            let $blocks = &$both.wide.blocks[..];
            $work
        }
    };
}
pub(super) use with_blocks;

impl Blocks {
    /// Locks each move in its lane, clears lines and raises garbage. Every stack must stay within `ceiling` rows.
    #[inline(always)]
    pub fn play<S: Simd>(&mut self, simd: S, plays: &Plays<'_>, ceiling: u32) {
        self.is_narrow = ceiling <= NARROW_HEIGHT;
        if self.is_narrow {
            self.narrow.play(simd, plays);
        } else {
            self.wide.play(simd, plays);
        }
    }

    #[inline]
    pub fn read(&self, field: Field, lane: usize) -> u32 {
        with_blocks!(self, blocks => blocks[lane / BLOCK_LANES].read(field, lane % BLOCK_LANES))
    }

    /// Overwrites one lane's board, which must stay within the `ceiling` that was given to `play`.
    pub fn set_board(&mut self, lane: usize, board: &Board) {
        if self.is_narrow {
            self.narrow.blocks[lane / BLOCK_LANES].set_board(lane % BLOCK_LANES, board);
        } else {
            self.wide.blocks[lane / BLOCK_LANES].set_board(lane % BLOCK_LANES, board);
        }
    }

    /// A copy of only the blocks that hold the first `lanes` lanes.
    pub fn trimmed(&self, lanes: usize) -> Self {
        let mut copy = Self { is_narrow: self.is_narrow, ..Self::default() };
        let needed = lanes.div_ceil(BLOCK_LANES);
        if self.is_narrow {
            copy.narrow.blocks = self.narrow.blocks[..needed].to_vec();
        } else {
            copy.wide.blocks = self.wide.blocks[..needed].to_vec();
        }
        copy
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
}
