//! Keeps the worst lapses of any number of games, in little memory.
//!
//! Lapses of different kinds are compared by how far they stand out: each is divided by the mean loss of its kind over
//! all moves. So the one move in which a script overruled its search comes before the falls that every game has.

use std::collections::BTreeMap;

use super::lapses::{AppraisedGame, Ending, Lapse, MistakeKind, Yardstick};

/// The scale of the values is measured on the first games, until there are this many games or moves.
const GAMES_TO_MEASURE: usize = 100;
const MOVES_TO_MEASURE: usize = 200_000;
const FEWEST_KEPT: usize = 30;
/// Lapses that lie this few moves apart are one incident, of which only the worst is listed.
const NEIGHBOURING_MOVES: u64 = 5;
/// Plots are meant to disagree. That counts as a mistake only if it happens in no more than one game of this many.
const GAMES_FOR_A_RARE_PLOT: u64 = 50;
/// A fall in a game that was won all the same matters less than one in a game that was lost.
const WEIGHT_OF_A_SURVIVED_FALL: f64 = 0.5;

pub struct WorstLapses {
    wanted: usize,
    /// The first games, which wait until the yardstick has been made from them.
    waiting: Vec<(GameSeat, AppraisedGame)>,
    yardstick: Option<Yardstick>,
    by_kind: BTreeMap<MistakeKind, OfKind>,
    games: u64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct GameSeat {
    pub game: u64,
    pub seat: usize,
}

#[derive(Clone, Copy, Debug)]
pub struct RankedLapse {
    pub place: GameSeat,
    pub lapse: Lapse,
    pub size: f64,
    /// How many games had the very same lapse, as games without luck do.
    pub games: u64,
}

#[derive(Default)]
struct OfKind {
    count: u64,
    total_size: f64,
    /// The largest first.
    kept: Vec<RankedLapse>,
}

impl WorstLapses {
    pub fn new(wanted: usize) -> Self {
        Self { wanted, waiting: Vec::new(), yardstick: None, by_kind: BTreeMap::new(), games: 0 }
    }

    pub fn add(&mut self, place: GameSeat, game: AppraisedGame) {
        if let Some(yardstick) = self.yardstick {
            return self.count(place, &game, yardstick);
        }
        self.waiting.push((place, game));
        let moves: usize = self.waiting.iter().map(|(_, game)| game.moves()).sum();
        if self.waiting.len() >= GAMES_TO_MEASURE || moves >= MOVES_TO_MEASURE {
            self.measure();
        }
    }

    /// The worst lapses, worst first.
    pub fn finish(mut self) -> Vec<RankedLapse> {
        self.measure();
        let mut all = Vec::new();
        for (kind, of_kind) in self.by_kind {
            if kind != MistakeKind::Plot || of_kind.count <= self.games / GAMES_FOR_A_RARE_PLOT {
                all.extend(of_kind.kept.into_iter().map(|ranked| (ranked.size / of_kind.total_size, ranked)));
            }
        }
        all.sort_by(|(a, _), (b, _)| b.total_cmp(a));
        separate_incidents(all.into_iter().map(|(_, ranked)| ranked), self.wanted)
    }

    fn measure(&mut self) {
        let waiting = std::mem::take(&mut self.waiting);
        let yardstick = *self.yardstick.get_or_insert_with(|| Yardstick::of(waiting.iter().map(|(_, game)| game)));
        for (place, game) in &waiting {
            self.count(*place, game, yardstick);
        }
    }

    fn count(&mut self, place: GameSeat, game: &AppraisedGame, yardstick: Yardstick) {
        self.games += 1;
        let measured = |lapse: Lapse| {
            let was_survived = lapse.kind == MistakeKind::Fall && game.ending == Ending::Victory;
            let size = yardstick.size_of(&lapse) * if was_survived { WEIGHT_OF_A_SURVIVED_FALL } else { 1.0 };
            RankedLapse { place, lapse, size, games: 1 }
        };
        let mut lapses = Vec::from_iter(game.lapses().into_iter().map(measured).filter(|ranked| ranked.size > 0.0));
        lapses.sort_by(|a, b| a.lapse.kind.cmp(&b.lapse.kind).then(b.size.total_cmp(&a.size)));
        for alike in lapses.chunk_by(|a, b| a.lapse.kind == b.lapse.kind) {
            let of_kind = self.by_kind.entry(alike[0].lapse.kind).or_default();
            of_kind.count += alike.len() as u64;
            of_kind.total_size += alike.iter().map(|ranked| ranked.size).sum::<f64>();
            // More are kept than will be listed, since `finish` drops a lapse that lies next to a worse one of another
            // kind. The minimum keeps the count of repeats the same for any short list, even where sizes tie.
            let most = (3 * self.wanted).max(FEWEST_KEPT);
            for ranked in separate_incidents(alike.iter().copied(), most) {
                of_kind.keep(ranked, most);
            }
        }
    }
}

impl OfKind {
    fn keep(&mut self, ranked: RankedLapse, most: usize) {
        let larger = self.kept.partition_point(|kept| kept.size > ranked.size);
        let not_smaller = self.kept.partition_point(|kept| kept.size >= ranked.size);
        match self.kept[larger..not_smaller].iter_mut().find(|kept| kept.lapse == ranked.lapse) {
            Some(same) => same.games += 1,
            None => self.kept.insert(not_smaller, ranked),
        }
        self.kept.truncate(most);
    }
}

/// The first `most` lapses that are no neighbour of an earlier one.
fn separate_incidents(worst_first: impl Iterator<Item = RankedLapse>, most: usize) -> Vec<RankedLapse> {
    let mut listed: Vec<RankedLapse> = Vec::new();
    for ranked in worst_first {
        if listed.len() == most {
            break;
        }
        let is_neighbour = |other: &RankedLapse| {
            other.place == ranked.place
                && other.lapse.move_number.abs_diff(ranked.lapse.move_number) < NEIGHBOURING_MOVES
        };
        if !listed.iter().any(is_neighbour) {
            listed.push(ranked);
        }
    }
    listed
}
