//! The results of a tournament: ratings, mean scores, a crosstable and each entrant's figures.

use std::collections::{BTreeMap, BTreeSet};

use plotwright_core::text::grouped;
use plotwright_core::{End, GameInfo, Ranking, Rules, mix};

use super::figures::Figures;
use super::game_set::GameSet;
use crate::Side;
use crate::stats::{Estimate, MeanScores, Moments, Ratings};

/// How many of each entrant's games are sampled for the scatter plot.
const SAMPLE: usize = 500;
const FAULTS_KEPT: usize = 5;

/// The results of a tournament, with a row for each entrant, best first.
#[derive(Clone, Debug)]
pub struct Standings {
    pub rules: Rules,
    pub rows: Vec<Standing>,
    pub games: u64,
    pub champion: Option<String>,
    pub notices: Vec<String>,
    pub ratings: Ratings,
    /// Set only when ranking by score.
    pub scores: Option<MeanScores>,
    /// Whether some pairing only repeated the same games.
    pub has_repeats: bool,
    /// Whether every scheduled game has been played.
    pub is_finished: bool,
}

/// One entrant's row in the standings.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Standing {
    /// The entrant's name.
    pub name: String,
    /// The number of games that the entrant, or its team, won outright.
    pub wins: u64,
    /// The number of games in which the entrant shared first place.
    pub draws: u64,
    /// The number of games that the entrant lost, including forfeits.
    pub losses: u64,
    /// The number of games that the entrant lost through an error.
    pub forfeits: u64,
    /// The Bradley-Terry rating in Elo, relative to the mean of all entrants.
    pub elo: f64,
    /// Half the width of the rating's 95% interval.
    pub elo_error: f64,
    /// The entrant's mean score per game.
    pub mean_score: f64,
    /// Half the width of the mean score's 95% interval. Infinite if the games are too few to give one.
    pub score_error: f64,
    /// The standard error of the mean score.
    pub score_stderr: f64,
    /// The mean time per move in milliseconds, or 0 if the entrant made no moves.
    pub ms_per_move: f64,
    /// The mean number of nodes searched per decision.
    pub nodes_per_move: f64,
    /// The entrant's index in the tournament's list of entrants, as in [`Side::entrant`].
    pub entrant: usize,
    #[doc(hidden)]
    pub tally: Tally,
}

#[derive(Clone, Debug, Default)]
pub struct Tally {
    results: GameCounts,
    forfeits: u64,
    /// The results against each rival, keyed by the rival's entrant index.
    pub against: BTreeMap<usize, GameCounts>,
    /// How many games the entrant finished in each place, starting with first place.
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
    /// The first game in which the entrant's `finish` hook failed, and the error.
    stats_fault: Option<(u64, String)>,
    /// The first few distinct reasons for forfeits, each with the first game in which it occurred.
    pub faults: BTreeMap<String, u64>,
    /// A histogram of the scores, truncated to three significant digits.
    pub scores: BTreeMap<i64, u64>,
    /// A sample that does not depend on the order of play: the games whose numbers have the lowest hashes.
    pub sample: BTreeSet<SampledGame>,
    /// The solo runs of a race that have been counted, since each appears in a game against every rival.
    pub(super) solo_games: GameSet,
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
    /// Whether the rows are ordered by wins or by score. A knockout's are ordered by the round reached before that.
    pub fn ranking(&self) -> Ranking {
        if self.scores.is_some() { Ranking::Score } else { Ranking::Wins }
    }

    /// The lead of `a` over `b`: in mean score when ranking by score, and otherwise in Elo.
    pub fn lead(&self, a: &Standing, b: &Standing) -> Estimate {
        match &self.scores {
            Some(scores) => scores.lead(a.entrant, b.entrant),
            None => self.ratings.lead(a.entrant, b.entrant),
        }
    }

    /// The mean score of `own` against `rival`. It is known only when ranking two-sided games by score.
    pub fn score_against(&self, own: &Standing, rival: &Standing) -> Option<f64> {
        self.scores.as_ref()?.against(own.entrant, rival.entrant)
    }

    /// Orders a finished knockout's rows by the round reached, and names the champion. `winners` lists each entrant
    /// once for every round that it won.
    pub fn order_by_rounds_won(&mut self, winners: &[usize]) {
        let wins = |entrant: usize| winners.iter().filter(|&&winner| winner == entrant).count();
        self.rows.sort_by_cached_key(|row| std::cmp::Reverse(wins(row.entrant)));
        self.champion = self.rows.first().map(|row| row.name.clone());
    }

    /// Whether any game had more than two sides.
    pub fn has_multiplayer_games(&self) -> bool {
        self.rows.iter().any(|row| row.tally.places.len() > 2)
    }

    /// The index of each entrant's row, by entrant.
    pub fn ranks(&self) -> Vec<usize> {
        let mut ranks = vec![0; self.rows.len()];
        for (rank, row) in self.rows.iter().enumerate() {
            ranks[row.entrant] = rank;
        }
        ranks
    }
}

impl Standing {
    /// The number of games that the entrant played.
    pub fn games(&self) -> u64 {
        self.wins + self.draws + self.losses
    }

    #[doc(hidden)]
    pub fn rating(&self) -> Estimate {
        Estimate { value: self.elo, error: self.elo_error }
    }

    #[doc(hidden)]
    pub fn score(&self) -> Estimate {
        Estimate { value: self.mean_score, error: self.score_error }
    }

    pub(super) fn stats_notice(&self) -> Option<String> {
        let (game, reason) = self.tally.stats_fault.as_ref()?;
        Some(format!("{} has no stats where its `finish` failed, first in game {game}: {reason}", self.name))
    }

    pub(super) fn overrun_notice(&self) -> Option<String> {
        let Tally { overruns, decisions, .. } = self.tally;
        let share = || format!("{} of its {} moves", grouped(overruns), grouped(decisions));
        (overruns > 0)
            .then(|| format!("{} looked ahead past the budget in {}, which its weights then chose", self.name, share()))
    }

    /// The share of points, from 0 to 1, won against `rival`, or against all rivals if `None`. A draw is half a point.
    /// Returns `None` if there were no such games.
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
        // A forfeit counts as a move here, since the failed decision took time too.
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

    /// Counts the win, draw or loss of `side`. `sides` are all the sides of its game.
    pub(super) fn add_result(&mut self, game: u64, side: &Side, sides: &[Side]) {
        self.results.add(side.half_points_in(sides));
        for rival in side.rivals_in(sides) {
            self.against.entry(rival.entrant).or_default().add(side.half_points(rival));
        }
        self.places.resize(self.places.len().max(sides.len()), 0);
        self.places[side.place.clamp(1, sides.len()) - 1] += 1;
        self.forfeits += u64::from(side.end == End::Forfeit);
        if let Some(reason) = &side.stats_fault
            && self.stats_fault.as_ref().is_none_or(|&(first, _)| game < first)
        {
            self.stats_fault = Some((game, reason.clone()));
        }
        if let Some(fault) = &side.fault {
            self.faults.entry(fault.clone()).and_modify(|first| *first = game.min(*first)).or_insert(game);
            if self.faults.len() > FAULTS_KEPT {
                let latest = self.faults.values().copied().max();
                self.faults.retain(|_, first| Some(*first) != latest);
            }
        }
    }

    /// Counts a side's statistics. `sample_key` must identify the game, whatever the order in which games arrive.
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
