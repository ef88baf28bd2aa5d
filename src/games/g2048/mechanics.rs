//! How one line of tiles slides, and what is worked out from the rules once.

use std::sync::OnceLock;

use super::rules::{MAX_RANK, MAX_SIZE, Spawn, TileRules, tile_of};
use crate::game::LINE_TABLE_LEN;

/// In the order that breaks ties. Moves and tapes hold the index.
pub const DIRECTIONS: [&str; 4] = ["up", "down", "left", "right"];

#[derive(Default)]
pub struct Mechanics {
    pub rules: TileRules,
    /// Their shares add up to 1.
    pub spawns: Vec<Spawn>,
    rows: OnceLock<RowTable>,
}

/// For every line of four cells, four bits each.
pub struct RowTable {
    /// The line slid towards its start, and towards its end.
    pub slid: Box<[[u16; 2]; LINE_TABLE_LEN]>,
    /// The same either way: a run of equal tiles holds as many pairs from both ends.
    pub gained: Vec<u32>,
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

    /// Slides a line towards its start, and returns the sum of the merged tiles.
    pub fn slide_line(&self, line: &mut [u8]) -> u64 {
        let mut tiles = [0; MAX_SIZE];
        let mut count = 0;
        for &rank in line.iter().filter(|&&rank| rank != 0) {
            tiles[count] = rank;
            count += 1;
        }
        if self.rules.merges_from_far_end {
            tiles[..count].reverse();
        }
        let mergeable = self.rules.max_merge.unwrap_or(MAX_RANK).min(MAX_RANK - 1);
        let mut read = 0;
        let mut written = 0;
        let mut gained = 0;
        line.fill(0);
        while read < count {
            let merges = read + 1 < count && tiles[read] == tiles[read + 1] && tiles[read] <= mergeable;
            line[written] = tiles[read] + u8::from(merges);
            gained += if merges { tile_of(line[written]) } else { 0 };
            read += 1 + usize::from(merges);
            written += 1;
        }
        if self.rules.merges_from_far_end {
            line[..written].reverse();
        }
        gained
    }

    fn tabulate_rows(&self) -> RowTable {
        let mut slid: Box<[[u16; 2]; LINE_TABLE_LEN]> =
            vec![[0; 2]; LINE_TABLE_LEN].try_into().expect("the lengths are equal");
        let mut gained = vec![0; LINE_TABLE_LEN];
        let pack = |ranks: [u8; 4]| ranks.iter().rev().fold(0, |line, &rank| line << 4 | u16::from(rank & 15));
        let reversed = |[a, b, c, d]: [u8; 4]| [d, c, b, a];
        for line in 0..LINE_TABLE_LEN {
            let before = [0, 4, 8, 12].map(|shift| (line >> shift & 15) as u8);
            let mut after = before;
            gained[line] = self.slide_line(&mut after) as u32;
            slid[line][0] = pack(after);
            slid[usize::from(pack(reversed(before)))][1] = pack(reversed(after));
        }
        RowTable { slid, gained }
    }
}
