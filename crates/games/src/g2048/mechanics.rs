//! How one line (a row or a column) slides and merges, and the look-up tables that are built from the rules.

use std::hint::select_unpredictable;
use std::sync::OnceLock;

use plotwright_core::ROW_TABLE_LEN;

use super::rules::{MAX_RANK, Spawn, TileRules};
use super::tile_of;

/// The directions, in the order that breaks ties. Moves and replays store an index into this array.
pub const DIRECTIONS: [&str; 4] = ["up", "down", "left", "right"];

#[derive(Default)]
pub struct Mechanics {
    pub rules: TileRules,
    /// The tiles that may spawn, with their shares normalised to probabilities.
    pub spawns: Vec<Spawn>,
    rows: OnceLock<RowTable>,
}

/// Precomputed slides, indexed by a line of four cells with four bits each.
pub struct RowTable {
    /// The line slid towards its start, and towards its end.
    pub slid: Box<[[u16; 2]; ROW_TABLE_LEN]>,
    /// The score of the merges. It is the same in both directions, since a run of equal tiles has as many pairs.
    pub gained: Vec<u32>,
}

pub struct LineSlides {
    /// The line slid towards its start, and towards its end.
    pub slid: [u64; 2],
    /// The sum of the merged tiles.
    pub gained: u64,
}

/// A line's tiles, merged and moved to its start.
struct Merged {
    line: u64,
    /// The number of bits of `line` that the tiles occupy.
    bits: u32,
    gained: u64,
}

impl Mechanics {
    pub fn new(rules: TileRules) -> Self {
        let total: f64 = rules.spawns.iter().map(|spawn| spawn.share).sum();
        let spawns = rules.spawns.iter().map(|spawn| Spawn { rank: spawn.rank, share: spawn.share / total }).collect();
        Self { rules, spawns, rows: OnceLock::new() }
    }

    #[inline]
    pub fn rows(&self) -> &RowTable {
        self.rows.get_or_init(|| self.tabulate_rows())
    }

    #[inline]
    pub fn spawns_after<T: PartialEq>(&self, before: T, after: T) -> bool {
        self.rules.spawns_before_move || after != before
    }

    /// Slides a line both ways. `line` has one byte for each of its `length` cells.
    #[inline(always)]
    pub fn slide_line(&self, line: u64, length: usize) -> LineSlides {
        let bits = 8 * length as u32;
        let forwards = self.merge(line);
        let backwards = self.merge(line.swap_bytes());
        let slid = if self.rules.merges_from_far_end {
            [
                backwards.line.swap_bytes().unbounded_shr(64 - backwards.bits),
                forwards.line.unbounded_shl(bits - forwards.bits),
            ]
        } else {
            [forwards.line, backwards.line.swap_bytes() >> (64 - bits)]
        };
        LineSlides { slid, gained: forwards.gained }
    }

    #[inline(always)]
    fn merge(&self, mut rest: u64) -> Merged {
        let mergeable = self.rules.max_merge.unwrap_or(MAX_RANK).min(MAX_RANK - 1);
        let mut merged = Merged { line: 0, bits: 0, gained: 0 };
        // The rank of the last tile written if the next tile may still merge with it, and otherwise 0.
        let mut open = 0;
        while rest != 0 {
            rest >>= rest.trailing_zeros() & !7;
            let rank = rest as u8;
            rest >>= 8;
            let merges = rank == open;
            merged.bits += 8 * u32::from(!merges);
            merged.line += select_unpredictable(merges, 1, u64::from(rank)) << (merged.bits - 8);
            merged.gained += u64::from(merges) * tile_of(rank + 1);
            open = rank * u8::from(!merges & (rank <= mergeable));
        }
        merged
    }

    fn tabulate_rows(&self) -> RowTable {
        let mut slid: Box<[[u16; 2]; ROW_TABLE_LEN]> =
            vec![[0; 2]; ROW_TABLE_LEN].try_into().expect("the lengths are equal");
        let mut gained = vec![0; ROW_TABLE_LEN];
        for line in 0..=u16::MAX {
            let slides = self.slide_line(bytes_of(line), 4);
            slid[usize::from(line)] = slides.slid.map(nibbles_of);
            gained[usize::from(line)] = slides.gained as u32;
        }
        RowTable { slid, gained }
    }
}

/// Widens a line of four cells from four bits per cell to eight.
#[inline(always)]
pub fn bytes_of(line: u16) -> u64 {
    let halves = (u64::from(line) | u64::from(line) << 8) & 0x00ff_00ff;
    (halves | halves << 4) & 0x0f0f_0f0f
}

fn nibbles_of(line: u64) -> u16 {
    line.to_le_bytes()[..4].iter().rev().fold(0, |line, &rank| line << 4 | u16::from(rank & 15))
}
