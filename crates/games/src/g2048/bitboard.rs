//! The fast board representation: a 4x4 board in one `u64`, four bits per cell, slid by table look-ups.

use plotwright_core::{RowScoreTable, limits};

use super::mechanics::bytes_of;
use super::{ByteBoard, MAX_SIZE, Mechanics, TileBoard, tile_of};

/// The cells are stored row by row from the top left, starting at the lowest bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Bitboard(pub(super) u64);

pub const ROW: u64 = 0xffff;
pub const COLUMN: u64 = 0x000f_000f_000f_000f;
/// The lowest bit of each cell.
const CELLS: u64 = 0x1111_1111_1111_1111;

/// Transposes a bitboard, or a SIMD vector of them. It swaps the off-diagonal cells of each 2x2 block, and then the
/// off-diagonal blocks.
macro_rules! transposed {
    ($word:ident) => {{
        let cells = ($word ^ $word >> 12u32) & 0x0000_f0f0_0000_f0f0;
        let word = $word ^ cells ^ cells << 12u32;
        let blocks = (word ^ word >> 24u32) & 0x0000_0000_ff00_ff00;
        word ^ blocks ^ blocks << 24u32
    }};
}
pub(super) use transposed;

impl Bitboard {
    /// Returns `None` unless the board is 4x4 and no search from it can make a 65,536 tile, which needs a fifth bit.
    pub fn new(board: &ByteBoard, mechanics: &Mechanics) -> Option<Self> {
        if board.size() != 4 {
            return None;
        }
        let largest_spawn = mechanics.spawns.last().map_or(0, |spawn| tile_of(spawn.rank));
        let ranks: [u8; 16] = std::array::from_fn(|cell| board.rank(cell / 4, cell % 4));
        let most = ranks.map(tile_of).iter().sum::<u64>() + u64::from(limits::SEARCH_DEPTH) * largest_spawn;
        (most < 1 << 16).then(|| Self(ranks.iter().rev().fold(0, |word, &rank| word << 4 | u64::from(rank))))
    }

    #[inline(always)]
    fn row_total(self, table: &RowScoreTable) -> f64 {
        let score = |row: usize| table[self.row(row) as usize];
        score(0) + score(1) + score(2) + score(3)
    }
}

impl TileBoard for Bitboard {
    const CELL_BITS: usize = 4;
    const ROW_CELLS: usize = 4;

    #[inline(always)]
    fn size(&self) -> usize {
        4
    }

    #[inline(always)]
    fn row(&self, row: usize) -> u64 {
        self.0 >> (16 * row) & ROW
    }

    #[inline(always)]
    fn set_row(&mut self, row: usize, line: u64) {
        self.0 = self.0 & !(ROW << (16 * row)) | line << (16 * row);
    }

    #[inline(always)]
    fn rank(&self, row: usize, column: usize) -> u8 {
        (self.0 >> (16 * row + 4 * column) & 15) as u8
    }

    #[inline(always)]
    fn with(self, row: usize, column: usize, rank: u8) -> Self {
        Self(self.0 | u64::from(rank) << (16 * row + 4 * column))
    }

    #[inline(always)]
    fn slide_row(&self, mechanics: &Mechanics, line: u64) -> [u64; 2] {
        mechanics.rows().slid[(line & ROW) as usize].map(u64::from)
    }

    #[inline(always)]
    fn rows_slid(self, mechanics: &Mechanics) -> [Self; 2] {
        let table = &mechanics.rows().slid;
        let lines = [0, 1, 2, 3].map(|row| table[self.row(row) as usize]);
        [0, 1].map(|end| Self(lines.iter().rev().fold(0, |rows, line| rows << 16 | u64::from(line[end]))))
    }

    #[inline(always)]
    fn differs_outside(&self, other: &Self, row: usize) -> bool {
        (self.0 ^ other.0) & !(ROW << (16 * row)) != 0
    }

    #[inline(always)]
    fn transposed(self) -> Self {
        let word = self.0;
        Self(transposed!(word))
    }

    #[inline(always)]
    fn empty_mask(&self) -> u64 {
        let pairs = self.0 | self.0 >> 2;
        !(pairs | pairs >> 1) & CELLS
    }

    #[inline]
    fn rows_as_bytes(&self) -> [u64; MAX_SIZE] {
        std::array::from_fn(|row| if row < 4 { bytes_of(self.row(row) as u16) } else { 0 })
    }

    fn slid(self, mechanics: &Mechanics, direction: usize) -> Self {
        self.slides(mechanics)[direction]
    }

    #[inline(always)]
    fn gained(self, mechanics: &Mechanics, direction: usize) -> u64 {
        let lines = std::hint::select_unpredictable(direction < 2, self.transposed().0, self.0);
        [0, 16, 32, 48].iter().map(|shift| u64::from(mechanics.rows().gained[(lines >> shift & ROW) as usize])).sum()
    }

    /// This hash is a bijection, so the transposition table has no false hits.
    #[inline(always)]
    fn key(&self) -> u64 {
        (self.0 ^ self.0 >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    }

    #[inline(always)]
    fn empty_cells(&self) -> u64 {
        let mut bits = self.empty_mask();
        bits = (bits | bits >> 3) & 0x0303_0303_0303_0303;
        bits = (bits | bits >> 6) & COLUMN;
        bits = (bits | bits >> 12) & 0x0000_00ff_0000_00ff;
        (bits | bits >> 24) & ROW
    }

    /// True if there are two 32,768 tiles, since merging them would overflow four bits.
    #[inline(always)]
    fn may_overflow(self) -> bool {
        let pairs = self.0 & self.0 >> 2;
        let highest = pairs & pairs >> 1 & CELLS;
        highest & highest.wrapping_sub(1) != 0
    }

    #[inline(always)]
    fn line_totals(boards: &[Self], table: &RowScoreTable, out: &mut [f64]) -> bool {
        // Transposing in a separate loop lets the compiler vectorise it. `out` holds the transposes meanwhile.
        for (total, board) in out.iter_mut().zip(boards) {
            *total = f64::from_bits(board.transposed().0);
        }
        for (total, board) in out.iter_mut().zip(boards) {
            *total = board.row_total(table) + Self(total.to_bits()).row_total(table);
        }
        true
    }
}
