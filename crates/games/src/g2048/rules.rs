//! The fields of a 2048 rule set.

use plotwright_core::text::ron::Node;
use plotwright_core::{Result, RuleField, RuleTable};

pub const MAX_SIZE: usize = 8;
/// The highest rank (base-2 logarithm) of a tile. Merging stops here, so that scores stay exact as floats.
pub const MAX_RANK: u8 = 44;

/// The rules of a 2048 variant. `FIELDS` explains each field, and the files in `rules/` give the values.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TileRules {
    pub size: usize,
    pub start_tiles: u32,
    pub spawns_before_move: bool,
    /// The tiles that may spawn, with their shares as the rule file gives them (not normalised).
    pub spawns: Vec<Spawn>,
    pub merges_from_far_end: bool,
    pub idle_moves: bool,
    pub full_board_loses: bool,
    pub scores_max_tile: bool,
    pub max_merge: Option<u8>,
}

/// A tile that may spawn, and its relative frequency.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spawn {
    pub rank: u8,
    pub share: f64,
}

/// The rank of a tile's value: 1 for 2, 2 for 4, and so on.
pub fn rank_of(tile: u64) -> Option<u8> {
    Some(tile.trailing_zeros() as u8).filter(|&rank| tile.is_power_of_two() && (1..=MAX_RANK).contains(&rank))
}

#[inline]
pub fn tile_of(rank: u8) -> u64 {
    (1 << rank) & !1
}

fn spawns(name: &str, node: Node<'_>) -> Result<Vec<Spawn>> {
    let mut spawns = Vec::new();
    for field in node.fields()? {
        let Some(rank) = field.name.parse().ok().and_then(rank_of) else {
            return Err(field.error(format!("`{}` is not a tile: 2, 4, 8, ...", field.name)));
        };
        let share = field.value.number(name)?;
        if !(0.0..=1e9).contains(&share) {
            return Err(field.value.error("a tile's share must be from 0 to 1e9"));
        }
        if share > 0.0 {
            spawns.push(Spawn { rank, share });
        }
    }
    if spawns.is_empty() {
        return Err(node.error("`spawns` needs a tile, as in `{2: 0.9, 4: 0.1}`"));
    }
    spawns.sort_by_key(|spawn| spawn.rank);
    Ok(spawns)
}

fn max_merge(name: &str, node: Node<'_>) -> Result<Option<u8>> {
    if node.is_none() {
        return Ok(None);
    }
    let rank = node.whole(name, 2..=u64::MAX).ok().and_then(rank_of);
    rank.map(Some).ok_or_else(|| node.error("`max_merge` must be a tile (2, 4, 8, ...) or None"))
}

fn written_spawns(rules: &TileRules) -> String {
    let entries = rules.spawns.iter().map(|spawn| format!("{}: {:?}", tile_of(spawn.rank), spawn.share));
    format!("{{{}}}", entries.collect::<Vec<String>>().join(", "))
}

macro_rules! field {
    // A field that a rule file gives as one of two words, and that is stored as a `bool`.
    ($name:literal, $flag:ident: $off:literal or $on:literal, $help:literal) => {
        field!($name, $help, |rules| if rules.$flag { $on } else { $off }.to_owned(), |rules, name, node| {
            node.choice(name, &[($off, false), ($on, true)]).map(|value| rules.$flag = value)
        })
    };
    ($name:literal, $help:literal, $get:expr, $set:expr) => {
        RuleField { name: $name, help: $help, applies: |_| true, get: $get, set: $set }
    };
}

#[rustfmt::skip]
impl RuleTable for TileRules {
    const FIELDS: &'static [RuleField<Self>] = &[
        field!("size", "Cells along each side, 2 to 8", |rules| rules.size.to_string(),
            |rules, name, node| node.whole(name, 2..=MAX_SIZE).map(|size| rules.size = size)),
        field!("start_tiles", "Tiles on the board at the start", |rules| rules.start_tiles.to_string(),
            |rules, name, node| node.whole(name, 0..=64).map(|tiles| rules.start_tiles = tiles)),
        field!("spawn", spawns_before_move: "after_change" or "before_move",
            "When a tile appears: after_change (after a move that changed the board) or before_move (every time)"),
        field!("spawns", "The tiles that appear, each with its share", written_spawns,
            |rules, name, node| spawns(name, node).map(|table| rules.spawns = table)),
        field!("merge_from", merges_from_far_end: "near_end" or "far_end",
            "Where pairs are taken from: 2,2,2,0 moved left is 4,2,0,0 by near_end, and 2,4,0,0 by far_end"),
        field!("idle_moves", idle_moves: "false" or "true", "Whether a move that changes nothing is legal"),
        field!("loss", full_board_loses: "no_move" or "full_board",
            "no_move (nothing can slide) or full_board (the board is full after a move)"),
        field!("score", scores_max_tile: "merged" or "max_tile",
            "merged (the sum of merged tiles) or max_tile (the largest tile)"),
        field!("max_merge", "The largest tile that can still merge, or None",
            |rules| rules.max_merge.map_or("None".to_owned(), |rank| tile_of(rank).to_string()),
            |rules, name, node| max_merge(name, node).map(|rank| rules.max_merge = rank)),
    ];
}
