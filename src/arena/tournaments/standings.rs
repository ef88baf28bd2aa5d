//! Adds games up into ratings, a crosstable and each entrant's figures. Their order does not matter.

use std::collections::{BTreeMap, BTreeSet};

use super::figures::Figures;
use super::game_set::GameSet;
use super::repeats::Repeats;
use super::schedule;
use crate::arena::stats::{Comparisons, Elo, Moments, Ratings};
use crate::arena::{Record, Side};
use crate::game::{Contest, End, GameInfo, Rules, mix};
use crate::text::{counted, grouped, printable};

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
    pub(crate) ratings: Ratings,
    /// No scheduled game is missing.
    pub(crate) is_finished: bool,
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
    /// The mean count of nodes searched for a move.
    pub nodes_per_move: f64,
    pub(crate) entrant: usize,
    pub(crate) tally: Tally,
}

#[derive(Clone, Debug, Default)]
pub struct Tally {
    results: GameCounts,
    forfeits: u64,
    /// By rival.
    pub against: BTreeMap<usize, GameCounts>,
    pub score: Moments,
    pub moves: Moments,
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
    solo_games: GameSet,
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

pub struct Ledger {
    rules: Rules,
    names: Vec<String>,
    tallies: Vec<Tally>,
    comparisons: Comparisons,
    repeats: Repeats,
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

    /// Each entrant's row.
    pub(crate) fn ranks(&self) -> Vec<usize> {
        let mut ranks = vec![0; self.rows.len()];
        for (rank, row) in self.rows.iter().enumerate() {
            ranks[row.entrant] = rank;
        }
        ranks
    }
}

impl Standing {
    pub(crate) fn games(&self) -> u64 {
        self.wins + self.draws + self.losses
    }

    pub(crate) fn rating(&self) -> Elo {
        Elo { value: self.elo, error: self.elo_error }
    }

    fn stats_notice(&self) -> Option<String> {
        let GameFault { game, reason } = self.tally.stats_fault.as_ref()?;
        Some(format!("{} has no stats where its `finish` failed, first in game {game}: {reason}", self.name))
    }

    fn overrun_notice(&self) -> Option<String> {
        let Tally { overruns, decisions, .. } = self.tally;
        let share = || format!("{} of its {} moves", grouped(overruns), grouped(decisions));
        (overruns > 0)
            .then(|| format!("{} looked ahead past the budget in {}, which its weights then chose", self.name, share()))
    }

    /// The share of the points that it took from its rivals, or from one of them.
    pub(crate) fn points(&self, rival: Option<&Self>) -> Option<f64> {
        let mut halves = 0;
        let mut games = 0;
        for (&entrant, counts) in &self.tally.against {
            if rival.is_none_or(|rival| rival.entrant == entrant) {
                halves += 2 * counts.wins + counts.draws;
                games += counts.wins + counts.draws + counts.losses;
            }
        }
        (games > 0).then(|| halves as f64 / 2.0 / games as f64)
    }
}

impl GameCounts {
    fn add(&mut self, half_points: u8) {
        match half_points {
            0 => self.losses += 1,
            1 => self.draws += 1,
            _ => self.wins += 1,
        }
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
            repeats: Repeats::default(),
            games: 0,
            capped: 0,
        }
    }

    pub fn add(&mut self, record: &Record) {
        let sides = &record.sides;
        let contest = self.rules.set.contest();
        self.games += 1;
        self.capped += u64::from(sides.iter().any(|side| side.end == End::Capped));
        if !self.rules.set.has_luck() {
            self.repeats.add(sides, contest);
        }
        let leaders = sides.iter().filter(|side| side.place == 1).count();
        for (seat, side) in sides.iter().enumerate() {
            let tally = &mut self.tallies[side.entrant];
            if side.place > 1 || side.end == End::Forfeit {
                tally.results.losses += 1;
            } else if leaders == 1 {
                tally.results.wins += 1;
            } else {
                tally.results.draws += 1;
            }
            tally.add_fault(record.game, side);
            if contest != Contest::Race {
                tally.add_figures(self.rules.info(), record.game, side);
            } else if tally.solo_games.insert(record.number) {
                tally.add_figures(self.rules.info(), record.number, side);
            }
            for rival in sides.iter().filter(|rival| rival.entrant != side.entrant) {
                tally.against.entry(rival.entrant).or_default().add(side.half_points(rival));
            }
            let deal = schedule::deal(contest, sides.len(), record.number);
            for rival in &sides[..seat] {
                self.comparisons.add(deal, side.entrant, rival.entrant, side.half_points(rival));
            }
        }
    }

    pub fn standings(mut self) -> Standings {
        let performances: Vec<u64> = self.tallies.iter().map(|tally| tally.score.count).collect();
        let repeating = self.repeats.pairs();
        self.comparisons.keep_one_block_of(&repeating);
        let repeats = self.repeats_notice(&repeating);
        let ratings = Ratings::fit(&performances, &mut self.comparisons);
        let mut rows = Vec::new();
        for (entrant, (name, tally)) in self.names.into_iter().zip(self.tallies).enumerate() {
            rows.push(tally.into_standing(entrant, name, ratings.elo(entrant)));
        }
        // Rounded, so that entrants who did alike keep their order.
        rows.sort_by_key(|row| (-row.elo * 1e6).round() as i64);
        let capped = capped_notice(&self.rules, self.capped, self.games);
        let mut notices: Vec<String> = repeats.into_iter().chain(capped).collect();
        notices.extend(rows.iter().flat_map(|row| [row.stats_notice(), row.overrun_notice()]).flatten());
        Standings { rules: self.rules, rows, games: self.games, champion: None, notices, ratings, is_finished: true }
    }

    fn repeats_notice(&self, repeating: &BTreeSet<[usize; 2]>) -> Option<String> {
        let [a, b] = repeating.first()?.map(|entrant| printable(&self.names[entrant]));
        let others = match repeating.len() - 1 {
            0 => String::new(),
            count => format!(", and {},", counted(count as u64, "other pairing")),
        };
        Some(format!(
            "{a} and {b}{others} replay the same game again and again, since nothing in it is left to luck. The \
             ratings count it once. Try `--opening 4`, which starts each pair of games with random moves."
        ))
    }
}

/// Says so if many games reached the move cap.
pub fn capped_notice(rules: &Rules, capped: u64, games: u64) -> Option<String> {
    if capped == 0 || capped * 10 < games {
        return None;
    }
    let is_survival = rules.set.contest() == Contest::Survival;
    let effect = if is_survival { "count as draws" } else { "count with their scores so far" };
    let advice = rules.set.shorter_games().map_or(String::new(), |advice| format!("{advice}, or "));
    let share = format!("{} of {}", grouped(capped), counted(games, "game"));
    Some(format!("{share} reached the move cap, and {effect}. Try {advice}a higher `--max-moves`."))
}

impl Tally {
    fn into_standing(self, entrant: usize, name: String, elo: Elo) -> Standing {
        let GameCounts { wins, draws, losses } = self.results;
        let moves = self.moves.mean() * self.moves.count as f64;
        Standing {
            name,
            wins,
            draws,
            losses,
            forfeits: self.forfeits,
            elo: elo.value,
            elo_error: elo.error,
            mean_score: self.score.mean(),
            ms_per_move: self.microseconds as f64 / 1e3 / moves.max(1.0),
            nodes_per_move: self.nodes as f64 / self.decisions.max(1) as f64,
            entrant,
            tally: self,
        }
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
    fn add_figures(&mut self, info: &GameInfo, sample_key: u64, side: &Side) {
        self.score.add(side.score);
        self.moves.add(side.moves as i64);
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
