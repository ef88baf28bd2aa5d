//! Adds games up into ratings, a crosstable and each entrant's figures. Their order does not matter.

use std::collections::{BTreeMap, BTreeSet};

use super::stats::{Comparisons, Moments, Ratings};
use super::{GameSet, Record, Side, schedule};
use crate::Rules;
use crate::game::{Contest, End, mix};
use crate::text::{counted, grouped};

/// Games of each entrant that the scatter shows.
const SAMPLE: usize = 500;
const FAULTS_KEPT: usize = 5;

/// The results of a tournament. It displays as a table.
#[derive(Clone, Debug)]
pub struct Standings {
    pub(crate) rules: Rules,
    pub(crate) rows: Vec<Standing>,
    pub(crate) games: u64,
    pub(crate) champion: Option<String>,
    pub(crate) notices: Vec<String>,
}

/// One entrant's results.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Standing {
    /// The entrant.
    pub name: String,
    /// Games in which it alone came first.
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
    /// The mean time of a move, in milliseconds.
    pub ms_per_move: f64,
    pub(crate) entrant: usize,
    pub(crate) tally: Tally,
}

#[derive(Clone, Debug, Default)]
pub struct Tally {
    /// Losses, draws and wins.
    results: [u64; 3],
    forfeits: u64,
    /// Losses, draws and wins against each rival.
    pub against: BTreeMap<usize, [u64; 3]>,
    pub score: Moments,
    pub moves: Moments,
    microseconds: u128,
    pub plots: BTreeMap<String, u64>,
    /// The first few reasons, each with the first game that it cost.
    pub faults: BTreeMap<String, u64>,
    /// How often each score, cut to three digits, came up.
    pub scores: BTreeMap<i64, u64>,
    /// The moves and score of the games whose numbers hash lowest.
    pub sample: BTreeSet<(u64, u64, i64)>,
    pub first_game: Option<u64>,
    /// In a race one solo game stands in many games, and its figures count once.
    solo_games: GameSet,
}

pub struct Ledger {
    rules: Rules,
    names: Vec<String>,
    tallies: Vec<Tally>,
    comparisons: Comparisons,
    games: u64,
    capped: u64,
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
}

impl Standing {
    pub(crate) fn games(&self) -> u64 {
        self.wins + self.draws + self.losses
    }

    /// The share of the points that it took from its rivals, or from one of them.
    pub(crate) fn points(&self, rival: Option<&Self>) -> Option<f64> {
        let met = self.tally.against.iter().filter(|(entrant, _)| rival.is_none_or(|rival| rival.entrant == **entrant));
        let (halves, games) = met.fold((0, 0), |(halves, games), (_, [lost, drawn, won])| {
            (halves + drawn + 2 * won, games + lost + drawn + won)
        });
        (games > 0).then(|| halves as f64 / 2.0 / games as f64)
    }

    pub(crate) fn plot_shares(&self) -> Vec<(&str, f64)> {
        let total: f64 = self.tally.plots.values().map(|&count| count as f64).sum();
        self.tally.plots.iter().map(|(plot, &count)| (plot.as_str(), count as f64 / total.max(1.0))).collect()
    }
}

impl Ledger {
    pub fn new(rules: &Rules, names: impl IntoIterator<Item = String>) -> Self {
        let names: Vec<String> = names.into_iter().collect();
        Self {
            rules: rules.clone(),
            tallies: vec![Tally::default(); names.len()],
            names,
            comparisons: Comparisons::default(),
            games: 0,
            capped: 0,
        }
    }

    pub fn add(&mut self, record: &Record) {
        let (sides, contest) = (&record.sides, self.rules.set.contest());
        self.games += 1;
        self.capped += u64::from(sides.iter().any(|side| side.end == End::Capped));
        let leaders = sides.iter().filter(|side| side.place == 1).count();
        for (seat, side) in sides.iter().enumerate() {
            let tally = &mut self.tallies[side.entrant];
            tally.results
                [if side.place > 1 || side.end == End::Forfeit { 0 } else { 1 + usize::from(leaders == 1) }] += 1;
            tally.add_fault(record.game, side);
            if contest != Contest::Race {
                tally.add_figures(record.game, record.game, side);
            } else if tally.solo_games.insert(record.number) {
                tally.add_figures(record.game, record.number, side);
            }
            for rival in sides.iter().filter(|rival| rival.entrant != side.entrant) {
                tally.against.entry(rival.entrant).or_default()[usize::from(side.half_points(rival))] += 1;
            }
            for rival in &sides[..seat] {
                self.comparisons.add(
                    schedule::deal(contest, sides.len(), record.number),
                    side.entrant,
                    rival.entrant,
                    side.half_points(rival),
                );
            }
        }
    }

    pub fn standings(mut self) -> Standings {
        let performances: Vec<u64> = self.tallies.iter().map(|tally| tally.score.count).collect();
        let ratings = Ratings::fit(&performances, &mut self.comparisons);
        let row = |(entrant, (name, tally)): (usize, (String, Tally))| {
            let ((elo, elo_error), [losses, draws, wins]) = (ratings.elo(entrant), tally.results);
            let ms_per_move =
                tally.microseconds as f64 / 1e3 / (tally.moves.mean() * tally.moves.count as f64).max(1.0);
            Standing {
                name,
                wins,
                draws,
                losses,
                forfeits: tally.forfeits,
                elo,
                elo_error,
                mean_score: tally.score.mean(),
                ms_per_move,
                entrant,
                tally,
            }
        };
        let mut rows: Vec<Standing> = self.names.into_iter().zip(self.tallies).enumerate().map(row).collect();
        // Rounded, so that entrants who did alike keep their order.
        rows.sort_by_key(|row| (-row.elo * 1e6).round() as i64);
        let notices = capped_notice(&self.rules, self.capped, self.games).into_iter().collect();
        Standings { rules: self.rules, rows, games: self.games, champion: None, notices }
    }
}

/// Says so if many games reached the move cap.
pub fn capped_notice(rules: &Rules, capped: u64, games: u64) -> Option<String> {
    let effect = if rules.set.contest() == Contest::Race { "count with their scores so far" } else { "count as draws" };
    let advice = rules.set.shorter_games().map_or(String::new(), |advice| format!("{advice}, or "));
    (capped > 0 && capped * 10 >= games).then(|| {
        format!(
            "{} of {} reached the move cap, and {effect}. Try {advice}a higher `--max-moves`.",
            grouped(capped),
            counted(games, "game")
        )
    })
}

impl Tally {
    fn add_fault(&mut self, game: u64, side: &Side) {
        self.forfeits += u64::from(side.end == End::Forfeit);
        if let Some(fault) = &side.fault {
            self.faults.entry(fault.clone()).and_modify(|first| *first = game.min(*first)).or_insert(game);
            if self.faults.len() > FAULTS_KEPT {
                let latest = self.faults.values().copied().max();
                self.faults.retain(|_, first| Some(*first) != latest);
            }
        }
    }

    /// `sample_key` tells the entrant's games apart, whatever the order in which they come.
    fn add_figures(&mut self, game: u64, sample_key: u64, side: &Side) {
        self.score.add(side.score);
        self.moves.add(side.moves as i64);
        self.microseconds += u128::from(side.microseconds);
        for (plot, &count) in &side.plots {
            let total = self.plots.entry(plot.clone()).or_default();
            *total = total.saturating_add(count);
        }
        let unit = 10i64.pow(side.score.unsigned_abs().max(100).ilog10() - 2);
        *self.scores.entry(side.score / unit * unit).or_default() += 1;
        let point = (mix(sample_key, 0), side.moves, side.score);
        if self.sample.len() < SAMPLE || self.sample.last().is_some_and(|last| point < *last) {
            self.sample.insert(point);
            if self.sample.len() > SAMPLE {
                self.sample.pop_last();
            }
        }
        self.first_game = Some(self.first_game.map_or(game, |first| first.min(game)));
    }
}
