//! The results of a tournament: ratings, mean scores, a crosstable and each entrant's figures.

use std::collections::{BTreeMap, BTreeSet};

use plotwright_core::text::grouped;
use plotwright_core::{End, GameInfo, Ranking, Rules, mix};

use super::figures::Figures;
use super::game_set::GameSet;
use super::rounds::Meeting;
use crate::Side;
use crate::stats::{Estimate, MeanScores, Moments, Ratings};

/// Games of each entrant that the scatter shows.
const SAMPLE: usize = 500;
const FAULTS_KEPT: usize = 5;

/// The results of a tournament. It displays as a table.
#[derive(Clone, Debug)]
pub struct Standings {
    pub rules: Rules,
    pub rows: Vec<Standing>,
    pub games: u64,
    pub champion: Option<String>,
    pub notices: Vec<String>,
    pub ratings: Ratings,
    /// Only where the ranking is by score.
    pub scores: Option<MeanScores>,
    /// Some pairing only played the same games again and again.
    pub has_repeats: bool,
    /// No scheduled game is missing.
    pub is_finished: bool,
}

/// One entrant's results.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Standing {
    /// The entrant.
    pub name: String,
    /// Games in which it, or its team, alone came first.
    pub wins: u64,
    /// Games in which it shared first place.
    pub draws: u64,
    /// The other games, forfeits included.
    pub losses: u64,
    /// Games that it lost by an error.
    pub forfeits: u64,
    /// Its Bradley-Terry rating, above the mean of all entrants.
    pub elo: f64,
    /// Half the width of the rating's 95% interval.
    pub elo_error: f64,
    /// Its mean score, as the rules count it.
    pub mean_score: f64,
    /// Half the width of the mean score's 95% interval. Infinite if the games are too few to give one.
    pub score_error: f64,
    pub score_stderr: f64,
    /// The mean time of a move, in milliseconds; 0 if it made none.
    pub ms_per_move: f64,
    /// The mean count of nodes searched for a move.
    pub nodes_per_move: f64,
    pub entrant: usize,
    pub tally: Tally,
}

#[derive(Clone, Debug, Default)]
pub struct Tally {
    results: GameCounts,
    forfeits: u64,
    /// By rival.
    pub against: BTreeMap<usize, GameCounts>,
    /// Games that it ended in each place, from the first.
    pub places: Vec<u64>,
    pub score: Moments,
    pub moves: Moments,
    failed_moves: u64,
    microseconds: u128,
    nodes: u128,
    decisions: u128,
    overruns: u128,
    pub plots: BTreeMap<String, u64>,
    pub figures: Figures,
    /// The first game in which its `finish` hook failed.
    stats_fault: Option<GameFault>,
    /// The first few reasons, each with the first game that it cost.
    pub faults: BTreeMap<String, u64>,
    /// How often each score, cut to three digits, came up.
    pub scores: BTreeMap<i64, u64>,
    /// The games whose numbers hash lowest.
    pub sample: BTreeSet<SampledGame>,
    /// In a race one solo game stands in many games, and its figures count once.
    pub(super) solo_games: GameSet,
}

#[derive(Clone, Debug)]
struct GameFault {
    game: u64,
    reason: String,
}

#[derive(Clone, Copy, Debug, Default, serde::Serialize)]
pub struct GameCounts {
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct SampledGame {
    hash: u64,
    pub moves: u64,
    pub score: i64,
}

impl Standings {
    /// Best first.
    pub fn rows(&self) -> &[Standing] {
        &self.rows
    }

    /// How many games were played.
    pub fn games(&self) -> u64 {
        self.games
    }

    /// What the rows are in order of. A knockout's go by the round reached first.
    pub fn ranking(&self) -> Ranking {
        if self.scores.is_some() { Ranking::Score } else { Ranking::Wins }
    }

    /// How far one entrant is ahead of another, in Elo or in mean score, as the ranking goes.
    pub fn lead(&self, a: &Standing, b: &Standing) -> Estimate {
        match &self.scores {
            Some(scores) => scores.lead(a.entrant, b.entrant),
            None => self.ratings.lead(a.entrant, b.entrant),
        }
    }

    /// The mean score of one entrant in its games with another, where the ranking is by score and games have two sides.
    pub fn score_against(&self, own: &Standing, rival: &Standing) -> Option<f64> {
        self.scores.as_ref()?.against(own.entrant, rival.entrant)
    }

    /// For a finished knockout: orders the rows by the round reached, and names the champion.
    pub fn order_by_rounds_won(&mut self, rounds: &[Vec<Meeting>]) {
        let wins = |entrant: usize| rounds.iter().flatten().filter(|meeting| meeting.winner == Some(entrant)).count();
        self.rows.sort_by_cached_key(|row| std::cmp::Reverse(wins(row.entrant)));
        self.champion = self.rows.first().map(|row| row.name.clone());
    }

    /// Whether any game had more than two sides.
    pub fn has_crowds(&self) -> bool {
        self.rows.iter().any(|row| row.tally.places.len() > 2)
    }

    /// Each entrant's row.
    pub fn ranks(&self) -> Vec<usize> {
        let mut ranks = vec![0; self.rows.len()];
        for (rank, row) in self.rows.iter().enumerate() {
            ranks[row.entrant] = rank;
        }
        ranks
    }
}

impl Standing {
    pub fn games(&self) -> u64 {
        self.wins + self.draws + self.losses
    }

    pub fn rating(&self) -> Estimate {
        Estimate { value: self.elo, error: self.elo_error }
    }

    pub fn score(&self) -> Estimate {
        Estimate { value: self.mean_score, error: self.score_error }
    }

    pub(super) fn stats_notice(&self) -> Option<String> {
        let GameFault { game, reason } = self.tally.stats_fault.as_ref()?;
        Some(format!("{} has no stats where its `finish` failed, first in game {game}: {reason}", self.name))
    }

    pub(super) fn overrun_notice(&self) -> Option<String> {
        let Tally { overruns, decisions, .. } = self.tally;
        let share = || format!("{} of its {} moves", grouped(overruns), grouped(decisions));
        (overruns > 0)
            .then(|| format!("{} looked ahead past the budget in {}, which its weights then chose", self.name, share()))
    }

    /// The share of the points that it took from its rivals, or from one of them.
    pub fn points(&self, rival: Option<&Self>) -> Option<f64> {
        let mut halves = 0;
        let mut games = 0;
        for (&entrant, counts) in &self.tally.against {
            if rival.is_none_or(|rival| rival.entrant == entrant) {
                halves += 2 * counts.wins + counts.draws;
                games += counts.games();
            }
        }
        (games > 0).then(|| halves as f64 / 2.0 / games as f64)
    }
}

impl GameCounts {
    pub fn games(self) -> u64 {
        self.wins + self.draws + self.losses
    }

    fn add(&mut self, half_points: u8) {
        match half_points {
            0 => self.losses += 1,
            1 => self.draws += 1,
            _ => self.wins += 1,
        }
    }
}

impl Tally {
    pub(super) fn into_standing(
        self,
        entrant: usize,
        name: String,
        elo: Estimate,
        scores: Option<&MeanScores>,
    ) -> Standing {
        let GameCounts { wins, draws, losses } = self.results;
        let moves = self.moves.mean() * self.moves.count as f64;
        // The move on which a side failed took time too.
        let ms_per_move =
            if moves > 0.0 { self.microseconds as f64 / 1e3 / (moves + self.failed_moves as f64) } else { 0.0 };
        let score = scores.map_or_else(|| self.score.estimate(), |scores| scores.mean(entrant));
        Standing {
            name,
            wins,
            draws,
            losses,
            forfeits: self.forfeits,
            elo: elo.value,
            elo_error: elo.error,
            mean_score: score.value,
            score_error: score.error,
            score_stderr: scores.map_or_else(|| self.score.stderr(), |scores| scores.stderr(entrant)),
            ms_per_move,
            nodes_per_move: self.nodes as f64 / self.decisions.max(1) as f64,
            entrant,
            tally: self,
        }
    }

    /// `sides` are all those of its game.
    pub(super) fn add_result(&mut self, game: u64, side: &Side, sides: &[Side]) {
        self.results.add(side.half_points_in(sides));
        for rival in side.rivals_in(sides) {
            self.against.entry(rival.entrant).or_default().add(side.half_points(rival));
        }
        self.places.resize(self.places.len().max(sides.len()), 0);
        self.places[side.place.clamp(1, sides.len()) - 1] += 1;
        self.add_fault(game, side);
    }

    fn add_fault(&mut self, game: u64, side: &Side) {
        self.forfeits += u64::from(side.end == End::Forfeit);
        if let Some(reason) = &side.stats_fault
            && self.stats_fault.as_ref().is_none_or(|first| game < first.game)
        {
            self.stats_fault = Some(GameFault { game, reason: reason.clone() });
        }
        if let Some(fault) = &side.fault {
            self.faults.entry(fault.clone()).and_modify(|first| *first = game.min(*first)).or_insert(game);
            if self.faults.len() > FAULTS_KEPT {
                let latest = self.faults.values().copied().max();
                self.faults.retain(|_, first| Some(*first) != latest);
            }
        }
    }

    /// `sample_key` tells the entrant's games apart, whatever the order in which they come.
    pub(super) fn add_figures(&mut self, info: &GameInfo, sample_key: u64, side: &Side) {
        self.score.add(side.score);
        self.moves.add(side.moves as i64);
        self.failed_moves += u64::from(side.has_forfeited());
        self.figures.add(info, side);
        self.microseconds += u128::from(side.microseconds);
        self.nodes += u128::from(side.nodes);
        self.decisions += u128::from(side.decisions.unwrap_or(side.moves));
        self.overruns += u128::from(side.overruns.unwrap_or(0));
        for (plot, &count) in &side.plots {
            let total = self.plots.entry(plot.clone()).or_default();
            *total = total.saturating_add(count);
        }
        let unit = 10i64.pow(side.score.unsigned_abs().max(100).ilog10() - 2);
        *self.scores.entry(side.score / unit * unit).or_default() += 1;
        let point = SampledGame { hash: mix(sample_key, 0), moves: side.moves, score: side.score };
        if self.sample.len() < SAMPLE || self.sample.last().is_some_and(|last| point < *last) {
            self.sample.insert(point);
            if self.sample.len() > SAMPLE {
                self.sample.pop_last();
            }
        }
    }
}
