//! The record of a finished game, which is stored as one line of the journal.

use std::collections::BTreeMap;

use plotwright_core::{Contest, End, Outcome, Stats, mix};
use serde::{Deserialize, Serialize};

use crate::stats::{Finish, GameScore};

/// A finished game, as a results folder stores it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    /// The game's position in the schedule, from 1. It is the same in every shard and every resumed run.
    pub game: u64,
    /// The game's number within its pairing, from 0.
    pub number: u64,
    /// The seed of the game's random events.
    pub seed: u64,
    /// Each side's result, in seat order.
    pub sides: Vec<Side>,
    /// The checksum that was stored with the record. Older journals have none.
    #[serde(default, skip_serializing)]
    check: Option<u32>,
}

/// One entrant's result in one game.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Side {
    /// The entrant's index in the tournament's list of entrants, from 0.
    pub entrant: usize,
    /// The entrant's name.
    pub name: String,
    /// The finishing place: 1 plus the number of sides that did better.
    pub place: usize,
    /// The side's team. It is set only when teammates are played by different entrants.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub team: Option<usize>,
    /// The side's own seed in a race, if it differs from the game's, as it can for a resubmitted entrant.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seed: Option<u64>,
    /// The number of moves that the side made.
    pub moves: u64,
    /// The final score. In a team game it is the team's payoff.
    pub score: i64,
    /// How the game ended for this side.
    pub end: End,
    /// The turn or tick at which the side was eliminated. It is not stored, so it is 0 in a record read from disk.
    #[serde(skip)]
    pub lasted: u64,
    /// Game-specific statistics, such as `clears` or `max_tile`.
    #[serde(default, skip_serializing_if = "serde_json::Map::is_empty")]
    pub details: serde_json::Map<String, serde_json::Value>,
    /// The time spent deciding. It is the only field that differs between two runs of the same game.
    pub microseconds: u64,
    /// The number of nodes that the side's searches visited.
    pub nodes: u64,
    /// The moves and the nodes of the extra seats that the side filled, if it did. No other figure counts those.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stand_ins: Option<[u64; 2]>,
    /// The number of decisions, if it exceeds `moves`. In a real-time game a move can be decided more than once, or the
    /// game can end before the move is completed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub decisions: Option<u64>,
    /// The number of decisions in which the script's own lookahead exceeded its node budget, if there were any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub overruns: Option<u64>,
    /// The number of decisions made in each plot (a named mode of a script), by the plot's name.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub plots: BTreeMap<String, u64>,
    /// Each switch of plot, for replays. It is empty if there is no tape, or if one plot was active throughout.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[doc(hidden)]
    pub plot_changes: Vec<PlotChange>,
    /// Why the side forfeited.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fault: Option<String>,
    /// The statistics that the script's `finish` hook returned.
    #[serde(default, skip_serializing_if = "Stats::is_empty")]
    pub stats: Stats,
    /// The error message, if the `finish` hook failed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stats_fault: Option<String>,
    /// The side's moves, encoded for replay. It is empty if they were not recorded, or if `tape_in` is set.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub tape: String,
    /// The number of the game that holds this side's tape, if it is not this one. In a race one solo run is compared
    /// with every rival's, and only the first of those games stores its tape.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tape_in: Option<u64>,
}

/// A script's switch to another plot. It is serialised as a pair of numbers.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "(u64, Option<usize>)", into = "(u64, Option<usize>)")]
pub struct PlotChange {
    pub move_number: u64,
    /// An index into the side's `plots`, or `None` if no plot is active.
    pub plot: Option<usize>,
}

/// The sort key that ranks the sides of a game, from worst to best.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Merit {
    Forfeited,
    Scored(i64),
    Lasted(u64),
    Survived,
}

impl Record {
    #[doc(hidden)]
    pub fn new(game: u64, number: u64, seed: u64, sides: Vec<Side>) -> Self {
        Self { game, number, seed, sides, check: None }
    }

    /// The seed that `sides[side]` played on: its own if it has one, and otherwise the game's.
    pub fn seed_of(&self, side: usize) -> u64 {
        self.sides[side].seed.unwrap_or(self.seed)
    }

    /// Hashes everything that a replay or a rating depends on. Journals store it, so the formula must never change.
    #[doc(hidden)]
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

    /// Whether the stored checksum is correct, or `None` if the record has none.
    #[doc(hidden)]
    pub fn matches_checksum(&self) -> Option<bool> {
        self.check.map(|check| check == self.checksum())
    }
}

impl Side {
    /// Sets each side's `place`. A forfeit ranks below every other result.
    #[doc(hidden)]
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

    /// A copy without the tape, which refers to `game` for it.
    #[doc(hidden)]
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

    /// The name of the plot that was active at a move: empty if none was, and `None` if the record does not say.
    pub fn plot_at(&self, move_number: u64) -> Option<&str> {
        if self.plot_changes.is_empty() {
            return (self.plots.len() <= 1).then(|| self.plots.keys().next().map_or("", String::as_str));
        }
        let changes = self.plot_changes.partition_point(|change| change.move_number <= move_number);
        let plot = self.plot_changes[..changes].last().and_then(|change| change.plot);
        Some(plot.and_then(|plot| self.plots.keys().nth(plot)).map_or("", String::as_str))
    }

    /// The result against `rival`: 2 for a win, 1 for a draw and 0 for a loss. A forfeit always scores 0.
    pub fn half_points(&self, rival: &Self) -> u8 {
        if self.has_forfeited() { 0 } else { self.half_points_by_place(rival) }
    }

    /// Like `half_points`, but two forfeits draw. Sequential tests need the two results to add up to 2.
    #[doc(hidden)]
    pub fn half_points_by_place(&self, rival: &Self) -> u8 {
        (rival.place.cmp(&self.place) as i8 + 1) as u8
    }

    /// The side's worst `half_points` against any rival, so 2 means that it or its team won outright. `sides` must be
    /// the slice that holds this side.
    pub fn half_points_in(&self, sides: &[Self]) -> u8 {
        let unopposed = if self.has_forfeited() { 0 } else { 2 };
        self.rivals_in(sides).map(|rival| self.half_points(rival)).min().unwrap_or(unopposed)
    }

    /// The side's opponents, which excludes its teammates. `sides` must be the slice that holds this side.
    pub fn rivals_in<'a>(&'a self, sides: &'a [Self]) -> impl Iterator<Item = &'a Self> {
        let is_partner = |other: &Self| self.team.is_some() && other.team == self.team;
        sides.iter().filter(move |&other| !std::ptr::eq(other, self) && !is_partner(other))
    }

    /// Whether the side lost through an error, whose message is in `fault`.
    pub fn has_forfeited(&self) -> bool {
        self.end == End::Forfeit
    }

    /// The side's score, and whether a forfeit affected it. `rivals` are the sides that shared its match.
    #[doc(hidden)]
    pub fn earned<'a>(&self, rivals: impl IntoIterator<Item = &'a Self>) -> GameScore {
        let finish = if self.has_forfeited() {
            Finish::Forfeited
        } else if rivals.into_iter().any(Self::has_forfeited) {
            Finish::Walkover
        } else {
            Finish::Played
        };
        GameScore { score: self.score, finish }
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
