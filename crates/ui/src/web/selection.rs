//! Which of a tournament's games its report lists, and which it plays back.

use std::collections::{BTreeMap, HashMap, HashSet};

use plotwright_arena::{Record, Results, Side, Standings};
use plotwright_core::{End, Result};

/// The most games that the report lists, in total and per pairing.
const MAX_LISTED: usize = 100_000;
const MAX_LISTED_PER_PAIRING: usize = 500;
/// If showing a win for each side of each pairing takes more than `MAX_EXAMPLES` games, only the `SAMPLED_EXAMPLES`
/// with the highest priority are kept.
const MAX_EXAMPLES: usize = 2_000;
const SAMPLED_EXAMPLES: usize = 500;
/// Pairings among this many top-ranked entrants have priority as examples.
const LEADERS: usize = 8;
const MAX_FORFEITS: usize = 50;
const MAX_EXTRAS: usize = 100;

pub struct Selection {
    /// The sides of each listed game, by game number.
    pub listed: BTreeMap<u64, Vec<ListedSide>>,
    /// The games to play back, highest priority first: a win for each side of each pairing, and first forfeits.
    pub examples: Vec<u64>,
    /// More games to play back if the report has room to spare.
    pub extras: Vec<u64>,
    /// The highest number of any game.
    pub last_game: u64,
}

#[derive(Clone, Copy)]
pub struct ListedSide {
    pub entrant: usize,
    pub place: usize,
    pub score: i64,
    pub moves: u64,
    pub is_forfeit: bool,
    pub has_won: bool,
}

/// The first game of each kind between two entrants.
#[derive(Default)]
struct Examples {
    /// The first win of the higher-ranked entrant, and the first of the lower-ranked one.
    wins: [Option<Win>; 2],
    draw: Option<u64>,
}

/// The derived order puts a win that was played out before a win by forfeit, since it is the better example.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Win {
    is_by_forfeit: bool,
    game: u64,
}

impl ListedSide {
    pub fn all_of(record: &Record) -> Vec<Self> {
        let listed = |side: &Side| Self {
            entrant: side.entrant,
            place: side.place,
            has_won: side.half_points_in(&record.sides) == 2,
            score: side.score,
            moves: side.moves,
            is_forfeit: side.end == End::Forfeit,
        };
        record.sides.iter().map(listed).collect()
    }
}

impl Selection {
    /// Selects the games. The result does not depend on the order in which the journal stores them.
    pub fn of(results: &Results, standings: &Standings) -> Result<Self> {
        let ranks = standings.ranks();
        let pairings = standings.rows.iter().map(|row| row.tally.against.len()).sum::<usize>() / 2;
        let listed_of_each = (MAX_LISTED / pairings.max(1)).min(MAX_LISTED_PER_PAIRING);
        let mut lists: HashMap<Vec<usize>, Vec<(u64, Vec<ListedSide>)>> = HashMap::new();
        let mut examples: HashMap<[usize; 2], Examples> = HashMap::new();
        let mut last_game = 0;
        results.scan(|record| {
            last_game = last_game.max(record.game);
            note_examples(record, &ranks, &mut examples);
            if listed_of_each == 0 {
                return;
            }
            let mut entrants: Vec<usize> = record.sides.iter().map(|side| side.entrant).collect();
            entrants.sort_unstable();
            let list = lists.entry(entrants).or_default();
            let place = list.partition_point(|&(game, _)| game < record.game);
            if place < listed_of_each {
                list.truncate(listed_of_each - 1);
                list.insert(place, (record.game, ListedSide::all_of(record)));
            }
        })?;

        let listed: BTreeMap<u64, Vec<ListedSide>> = lists.into_values().flatten().collect();
        let examples = by_priority(examples, standings);
        let taken: HashSet<&u64> = examples.iter().collect();
        let extras = listed.keys().filter(|game| !taken.contains(game)).take(MAX_EXTRAS).copied().collect();
        Ok(Self { listed, examples, extras, last_game })
    }
}

fn note_examples(record: &Record, ranks: &[usize], examples: &mut HashMap<[usize; 2], Examples>) {
    for higher in &record.sides {
        for lower in record.sides.iter().filter(|side| ranks[side.entrant] > ranks[higher.entrant]) {
            let found = examples.entry([ranks[higher.entrant], ranks[lower.entrant]]).or_default();
            if higher.place == lower.place {
                keep_least(&mut found.draw, record.game);
                continue;
            }
            let is_by_forfeit = higher.end == End::Forfeit || lower.end == End::Forfeit;
            let winner = usize::from(lower.place < higher.place);
            keep_least(&mut found.wins[winner], Win { is_by_forfeit, game: record.game });
        }
    }
}

fn keep_least<T: Ord + Copy>(least: &mut Option<T>, value: T) {
    *least = Some(least.map_or(value, |known| known.min(value)));
}

/// Orders the example games: the leaders' pairings, then forfeits, then the other pairings, closest in rank first.
fn by_priority(examples: HashMap<[usize; 2], Examples>, standings: &Standings) -> Vec<u64> {
    let mut pairings: Vec<([usize; 2], Examples)> = examples.into_iter().collect();
    pairings.sort_unstable_by_key(|&([higher, lower], _)| (lower >= LEADERS, lower - higher, higher));
    let (of_leaders, of_others) = pairings.split_at(pairings.partition_point(|&([_, lower], _)| lower < LEADERS));
    let mut games: Vec<u64> = of_leaders.iter().flat_map(|(_, examples)| examples.games()).collect();
    games.extend(standings.rows.iter().filter_map(|row| row.tally.faults.values().min()).take(MAX_FORFEITS));
    games.extend(of_others.iter().flat_map(|(_, examples)| examples.games()));
    let mut seen = HashSet::new();
    games.retain(|&game| seen.insert(game));
    if games.len() > MAX_EXAMPLES {
        games.truncate(SAMPLED_EXAMPLES);
    }
    games
}

impl Examples {
    /// The first win of each side, or the first draw if neither side has won.
    fn games(&self) -> Vec<u64> {
        let wins: Vec<u64> = self.wins.iter().flatten().map(|win| win.game).collect();
        if wins.is_empty() { self.draw.into_iter().collect() } else { wins }
    }
}
