//! What the two board representations share, and the general one, for any size and any tile.

use super::mechanics::Mechanics;
use super::rules::{MAX_SIZE, Spawn, tile_of};
use crate::game::{Cell, Grid, LINE_TABLE_LEN, Rng, mix};

/// A square of ranks: 0 for an empty cell, else the base-2 logarithm of its tile.
pub trait Tiles: Copy + Eq + Default + Send + Sync + 'static {
    fn size(&self) -> usize;
    fn rank(&self, row: usize, column: usize) -> u8;
    /// With a tile on a cell that was empty.
    fn with(self, row: usize, column: usize, rank: u8) -> Self;
    fn slid(self, mechanics: &Mechanics, direction: usize) -> Self;
    fn gained(self, mechanics: &Mechanics, direction: usize) -> u64;
    fn key(&self) -> u64;

    /// A bit for each empty cell, row by row.
    fn empty_cells(&self) -> u64 {
        self.ranks().enumerate().fold(0, |cells, (index, rank)| cells | u64::from(rank == 0) << index)
    }

    /// The same board in the general form, if one more slide might not fit this one.
    #[inline(always)]
    fn outgrown(self) -> Option<General> {
        None
    }

    /// It must have an empty cell. The cell is drawn first, and then the tile: stored games depend on that.
    #[inline(always)]
    fn with_random_tile(self, mechanics: &Mechanics, rng: &mut Rng) -> Self {
        let mut empty = self.empty_cells();
        for _ in 0..rng.below(empty.count_ones().into()) {
            empty &= empty - 1;
        }
        let cell = empty.trailing_zeros() as usize;
        let spawn = mechanics.spawns[rng.weighted(mechanics.spawns.iter().map(|spawn| spawn.share))];
        self.with(cell / self.size(), cell % self.size(), spawn.rank)
    }

    /// Visits each tile that may spawn, on each empty cell, with the board and its four slides.
    #[inline(always)]
    fn for_each_spawn(self, mechanics: &Mechanics, mut visit: impl FnMut(f64, Self, [Self; 4])) {
        let size = self.size();
        let empty = self.empty_cells();
        let share = 1.0 / f64::from(empty.count_ones());
        for cell in (0..size * size).filter(|cell| empty >> cell & 1 != 0) {
            for &Spawn { rank, share: probability } in &mechanics.spawns {
                let spawned = self.with(cell / size, cell % size, rank);
                visit(probability * share, spawned, spawned.slides(mechanics));
            }
        }
    }

    /// Sums `table` over each board's rows and columns, if this representation has a quick way.
    fn line_totals(_boards: &[Self], _table: &[f64; LINE_TABLE_LEN], _out: &mut [f64]) -> bool {
        false
    }

    #[inline(always)]
    fn slides(self, mechanics: &Mechanics) -> [Self; 4] {
        [0, 1, 2, 3].map(|direction| self.slid(mechanics, direction))
    }

    #[inline(always)]
    fn ranks(&self) -> impl Iterator<Item = u8> {
        let size = self.size();
        (0..size * size).map(move |cell| self.rank(cell / size, cell % size))
    }

    /// The rows from the top, or the columns from the left.
    #[inline(always)]
    fn line(&self, index: usize, is_column: bool) -> [u8; MAX_SIZE] {
        std::array::from_fn(|at| {
            if at >= self.size() {
                0
            } else if is_column {
                self.rank(at, index)
            } else {
                self.rank(index, at)
            }
        })
    }

    fn max_rank(&self) -> u8 {
        self.ranks().max().unwrap_or(0)
    }

    fn grid(&self) -> Grid {
        let row = |row| (0..self.size()).map(|column| Cell::Tile(tile_of(self.rank(row, column)))).collect();
        Grid((0..self.size()).map(row).collect())
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct General {
    ranks: [[u8; MAX_SIZE]; MAX_SIZE],
    size: usize,
}

#[derive(Debug, PartialEq)]
pub struct Slide {
    pub after: General,
    /// The sum of the merged tiles.
    pub gained: u64,
}

impl General {
    pub fn empty(size: usize) -> Self {
        Self { size, ..Self::default() }
    }

    pub fn slide(mut self, mechanics: &Mechanics, direction: usize) -> Slide {
        let size = self.size;
        let is_column = direction < 2;
        let mut gained = 0;
        for index in 0..size {
            let mut line = self.line(index, is_column);
            let line = &mut line[..size];
            if direction % 2 == 1 {
                line.reverse();
            }
            gained += mechanics.slide_line(line);
            for (at, &rank) in line.iter().enumerate() {
                let at = if direction % 2 == 1 { size - 1 - at } else { at };
                if is_column {
                    self.ranks[at][index] = rank;
                } else {
                    self.ranks[index][at] = rank;
                }
            }
        }
        Slide { after: self, gained }
    }
}

impl Tiles for General {
    fn size(&self) -> usize {
        self.size
    }

    fn rank(&self, row: usize, column: usize) -> u8 {
        self.ranks[row][column]
    }

    fn with(mut self, row: usize, column: usize, rank: u8) -> Self {
        self.ranks[row][column] = rank;
        self
    }

    fn slid(self, mechanics: &Mechanics, direction: usize) -> Self {
        self.slide(mechanics, direction).after
    }

    fn gained(self, mechanics: &Mechanics, direction: usize) -> u64 {
        self.slide(mechanics, direction).gained
    }

    fn key(&self) -> u64 {
        self.ranks[..self.size].iter().fold(0, |key, row| mix(key, u64::from_le_bytes(*row)))
    }
}
