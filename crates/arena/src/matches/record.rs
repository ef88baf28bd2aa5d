//! A finished game, as one line of the journal stores it.

use std::collections::BTreeMap;

use plotwright_core::{Contest, End, Outcome, Stats, mix};
use serde::{Deserialize, Serialize};

use crate::stats::{Earned, Finish};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    /// The game's place in the schedule, from 1. It is the same in every shard and every resumed run.
    pub game: u64,
    /// The game's number within its pairing, from 0.
    pub number: u64,
    pub seed: u64,
    /// In seat order.
    pub sides: Vec<Side>,
    /// The checksum that it was read with. Older journals have none.
    #[serde(default, skip_serializing)]
    check: Option<u32>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Side {
    /// An index into the manifest's entrants.
    pub entrant: usize,
    pub name: String,
    /// One more than the number of sides that did better.
    pub place: usize,
    /// Only where partners are sides of their own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub team: Option<usize>,
    /// In a race, if it was dealt other luck than the game's seed gives, as a resubmission is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seed: Option<u64>,
    pub moves: u64,
    /// Its team's payoff.
    pub score: i64,
    pub end: End,
    /// The turn or tick at which the side went out.
    #[serde(skip)]
    pub lasted: u64,
    /// The game's own figures, such as `clears` or `max_tile`.
    #[serde(default, skip_serializing_if = "serde_json::Map::is_empty")]
    pub details: serde_json::Map<String, serde_json::Value>,
    /// Time spent deciding: the only field that differs between two runs of one game.
    pub microseconds: u64,
    pub nodes: u64,
    /// If more than its moves: under a clock a move may be decided on again, or the game may end before it lands.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub decisions: Option<u64>,
    /// Those in which its own looking ahead passed the budget.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub overruns: Option<u64>,
    /// Decisions made in each plot.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub plots: BTreeMap<String, u64>,
    /// Beside a tape, unless one plot held throughout: each move at which one took over, and its place among `plots`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub plot_changes: Vec<PlotChange>,
    /// Why the side forfeited.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fault: Option<String>,
    /// What its script's `finish` hook returned.
    #[serde(default, skip_serializing_if = "Stats::is_empty")]
    pub stats: Stats,
    /// Why that hook failed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stats_fault: Option<String>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub tape: String,
    /// In a race one solo game meets every rival, and only the first of those games holds its tape.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tape_in: Option<u64>,
}

/// Stored as a pair of numbers.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "(u64, Option<usize>)", into = "(u64, Option<usize>)")]
pub struct PlotChange {
    pub move_number: u64,
    /// `None` for no plot.
    pub plot: Option<usize>,
}

/// Worst first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Merit {
    Forfeited,
    Scored(i64),
    Lasted(u64),
    Survived,
}

impl Record {
    pub fn new(game: u64, number: u64, seed: u64, sides: Vec<Side>) -> Self {
        Self { game, number, seed, sides, check: None }
    }

    /// The seed of the match that a side played in.
    pub fn seed_of(&self, side: usize) -> u64 {
        self.sides[side].seed.unwrap_or(self.seed)
    }

    /// Covers all that a replay or a rating depends on. Journals store it, so it must never change.
    pub fn checksum(&self) -> u32 {
        let mut sum = [self.game, self.number, self.seed].into_iter().fold(0, mix);
        for side in &self.sides {
            let tape_in = side.tape_in.unwrap_or(0);
            let numbers = [side.entrant as u64, side.place as u64, side.moves, side.score as u64, tape_in];
            sum = numbers.into_iter().chain(side.seed).chain(side.team.map(|team| team as u64)).fold(sum, mix);
            for part in side.end.name().as_bytes().chunks(8).chain(side.tape.as_bytes().chunks(8)) {
                sum = mix(sum, part.iter().fold(0, |word, &byte| word << 8 | u64::from(byte)));
            }
        }
        sum as u32
    }

    /// `None` if it has no checksum, so that only a replay can tell.
    pub fn matches_checksum(&self) -> Option<bool> {
        self.check.map(|check| check == self.checksum())
    }
}

impl Side {
    /// Fills in the places. A forfeit ranks below every game played out.
    pub fn rank(sides: &mut [Self], contest: Contest) {
        let merit = |side: &Self| side.merit(contest);
        for index in 0..sides.len() {
            sides[index].place = 1 + sides.iter().filter(|other| merit(other) > merit(&sides[index])).count();
        }
    }

    fn merit(&self, contest: Contest) -> Merit {
        match (self.end, contest) {
            (End::Forfeit, _) => Merit::Forfeited,
            (_, Contest::Race | Contest::Payoff) => Merit::Scored(self.score),
            (End::Lost, Contest::Survival) => Merit::Lasted(self.lasted),
            (_, Contest::Survival) => Merit::Survived,
        }
    }

    /// A copy that leaves its tape to another game.
    pub fn with_tape_in(&self, game: u64) -> Self {
        let Self { name, details, plots, fault, stats, stats_fault, .. } = self;
        Self {
            name: name.clone(),
            details: details.clone(),
            plots: plots.clone(),
            plot_changes: Vec::new(),
            fault: fault.clone(),
            stats: stats.clone(),
            stats_fault: stats_fault.clone(),
            tape: String::new(),
            tape_in: Some(game),
            ..*self
        }
    }

    /// Empty if no plot was in force, and `None` if the journal is too old to tell.
    pub fn plot_at(&self, move_number: u64) -> Option<&str> {
        if self.plot_changes.is_empty() {
            return (self.plots.len() <= 1).then(|| self.plots.keys().next().map_or("", String::as_str));
        }
        let changes = self.plot_changes.partition_point(|change| change.move_number <= move_number);
        let plot = self.plot_changes[..changes].last().and_then(|change| change.plot);
        Some(plot.and_then(|plot| self.plots.keys().nth(plot)).map_or("", String::as_str))
    }

    /// 2 for finishing ahead of `rival`, 1 for level, 0 for behind. A forfeit takes none, even from another forfeit.
    pub fn half_points(&self, rival: &Self) -> u8 {
        if self.has_forfeited() { 0 } else { self.half_points_by_place(rival) }
    }

    /// The same, but that two forfeits are level. It is for a test that shares a point out between the two.
    pub fn half_points_by_place(&self, rival: &Self) -> u8 {
        (rival.place.cmp(&self.place) as i8 + 1) as u8
    }

    /// Its half points against all the `sides` of its game at once: 2 if it, or its team, alone came first.
    pub fn half_points_in(&self, sides: &[Self]) -> u8 {
        self.rivals_in(sides).map(|rival| self.half_points(rival)).min().unwrap_or(if self.has_forfeited() {
            0
        } else {
            2
        })
    }

    /// The other `sides` of its game, but for its partners. It must be one of them.
    pub fn rivals_in<'a>(&'a self, sides: &'a [Self]) -> impl Iterator<Item = &'a Self> {
        sides
            .iter()
            .filter(move |&other| !std::ptr::eq(other, self) && (self.team.is_none() || other.team != self.team))
    }

    pub fn has_forfeited(&self) -> bool {
        self.end == End::Forfeit
    }

    /// What its game adds to its mean score. `rivals` are the sides that shared its match.
    pub fn earned<'a>(&self, rivals: impl IntoIterator<Item = &'a Self>) -> Earned {
        let finish = if self.has_forfeited() {
            Finish::Forfeited
        } else if rivals.into_iter().any(Self::has_forfeited) {
            Finish::Walkover
        } else {
            Finish::Played
        };
        Earned { score: self.score, finish }
    }
}

impl From<Outcome> for Side {
    fn from(Outcome { moves, score, end, lasted, details, tape }: Outcome) -> Self {
        Self { moves, score, end, lasted, details, tape, ..Self::default() }
    }
}

impl From<(u64, Option<usize>)> for PlotChange {
    fn from((move_number, plot): (u64, Option<usize>)) -> Self {
        Self { move_number, plot }
    }
}

impl From<PlotChange> for (u64, Option<usize>) {
    fn from(change: PlotChange) -> Self {
        (change.move_number, change.plot)
    }
}
