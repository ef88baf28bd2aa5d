//! Aggregates an entrant's statistics other than score: the game's own, and those from the script's `finish` hook.

use std::collections::BTreeMap;

use plotwright_core::{GameInfo, Statistic, limits};

use crate::Side;
use crate::stats::Mean;

#[derive(Clone, Debug, Default)]
pub struct Figures {
    /// The totals for each key of `Side::details`.
    counts: BTreeMap<&'static str, Count>,
    /// How many games ended at each level, in a game that has levels to reach.
    levels: BTreeMap<u64, u64>,
    stats: BTreeMap<String, Mean>,
}

/// The totals of one statistic, over the games that report it.
#[derive(Clone, Copy, Debug, Default)]
struct Count {
    games: u64,
    moves: u128,
    sum: u128,
    most: u64,
}

pub struct GameFigure {
    /// The figure's key in JSON output.
    pub key: String,
    pub label: &'static str,
    pub value: f64,
    pub is_per_game: bool,
}

impl GameFigure {
    pub fn title(&self) -> String {
        if self.is_per_game { format!("{} a game", self.label) } else { self.label.to_owned() }
    }
}

impl Figures {
    pub fn add(&mut self, game: &GameInfo, side: &Side) {
        for statistic in &game.statistics {
            let detail = statistic.detail();
            let Some(value) = side.details.get(detail).and_then(serde_json::Value::as_u64) else { continue };
            if let Statistic::Reached { .. } = statistic {
                *self.levels.entry(value).or_default() += 1;
            }
            let count = self.counts.entry(detail).or_default();
            count.games += 1;
            count.moves += u128::from(side.moves);
            count.sum += u128::from(value);
            count.most = count.most.max(value);
        }
        for (name, value) in &side.stats {
            self.stats.entry(name.clone()).or_default().add(value.as_f64().unwrap_or_default());
            if self.stats.len() > limits::STATS_OF_A_RUN {
                self.stats.pop_last();
            }
        }
    }

    /// The game's own statistics, in the order in which the game declares them.
    pub fn of_game(&self, game: &GameInfo) -> Vec<GameFigure> {
        let mut figures = Vec::new();
        for statistic in &game.statistics {
            let Some(count) = self.counts.get(statistic.detail()) else { continue };
            let sum = count.sum as f64;
            let (key, label, value) = match *statistic {
                Statistic::Mean { detail, label } => (detail.to_owned(), label, sum / count.games as f64),
                Statistic::Most { detail, label } => (detail.to_owned(), label, count.most as f64),
                Statistic::PerMove { detail, label } => {
                    (format!("{detail}_per_move"), label, sum / count.moves.max(1) as f64)
                }
                Statistic::PerMinute { in_a_minute, of, label, .. } => {
                    let total = self.counts.get(of).map_or(0, |counted| counted.sum);
                    (format!("{of}_per_minute"), label, total as f64 * f64::from(in_a_minute) / sum.max(1.0))
                }
                Statistic::Shares { .. } | Statistic::Reached { .. } => continue,
            };
            figures.push(GameFigure { key, label, value, is_per_game: matches!(statistic, Statistic::Mean { .. }) });
        }
        figures
    }

    /// For each level at which a game ended, the share of games that got at least so far.
    pub fn reached(&self) -> BTreeMap<u64, f64> {
        let games_from = |level: u64| self.levels.range(level..).map(|(_, games)| games).sum::<u64>() as f64;
        self.levels.keys().map(|&level| (level, games_from(level) / games_from(0))).collect()
    }

    /// The mean of each number that `finish` returned, over the games in which it did.
    pub fn stats(&self) -> BTreeMap<&str, f64> {
        self.stats.iter().map(|(name, mean)| (name.as_str(), mean.value())).collect()
    }
}
