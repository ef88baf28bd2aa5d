//! What `play` says of its games.

use std::collections::BTreeMap;
use std::fmt::Write;

use serde_json::{Value, json};

use super::{figure, percent, standings};
use crate::arena::Side;
use crate::arena::stats::Moments;
use crate::text::{counted, grouped};

#[derive(Default)]
pub struct Summary {
    score: Moments,
    moves: Moments,
    /// Each score with how often it came up, which is enough for a median.
    scores: BTreeMap<i64, u64>,
    ends: BTreeMap<&'static str, u64>,
    clears: [u64; 4],
    max_tiles: BTreeMap<u64, u64>,
    plots: BTreeMap<String, u64>,
    total_moves: u64,
    pub nodes: u64,
}

impl Summary {
    pub fn add(&mut self, side: &Side) {
        self.score.add(side.score);
        self.moves.add(side.moves as i64);
        (self.total_moves, self.nodes) = (self.total_moves + side.moves, self.nodes + side.nodes);
        *self.scores.entry(side.score).or_default() += 1;
        *self.ends.entry(side.end.name()).or_default() += 1;
        side.plots.iter().for_each(|(plot, count)| *self.plots.entry(plot.clone()).or_default() += count);
        let clears =
            side.details.get("clears").and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_u64);
        self.clears.iter_mut().zip(clears).for_each(|(total, count)| *total += count);
        if let Some(tile) = side.details.get("max_tile").and_then(Value::as_u64) {
            *self.max_tiles.entry(tile).or_default() += 1;
        }
    }

    pub fn games(&self) -> u64 {
        self.score.count
    }

    fn nth_score(&self, index: u64) -> i64 {
        let mut seen = 0;
        let reaches = |(_, count): &(&i64, &u64)| {
            seen += **count;
            seen > index
        };
        self.scores.iter().find(reaches).map_or(0, |(&score, _)| score)
    }

    /// The lowest, the median and the highest.
    fn spread(&self) -> (i64, f64, i64) {
        let last = self.games().saturating_sub(1);
        (
            self.nth_score(0),
            (self.nth_score(last / 2) as f64).midpoint(self.nth_score(last.div_ceil(2)) as f64),
            self.nth_score(last),
        )
    }

    /// The share of games that reached each tile, from the largest that all did.
    fn tiles_reached(&self) -> Vec<(u64, f64)> {
        let share =
            |tile: u64| self.max_tiles.range(tile..).map(|(_, count)| count).sum::<u64>() as f64 / self.games() as f64;
        self.max_tiles.keys().map(|&tile| (tile, share(tile))).collect()
    }

    pub fn text(&self, score_name: &str, seconds: f64) -> String {
        let (low, median, high) = self.spread();
        let mean = |moments: &Moments| super::with_error(moments.mean(), moments.stderr());
        let mut rows = match self.games() {
            1 => vec![(score_name, grouped(low)), ("moves", grouped(self.total_moves))],
            _ => vec![
                (
                    score_name,
                    format!(
                        "mean {} (standard error), median {}, range {} to {}",
                        mean(&self.score),
                        figure(median),
                        grouped(low),
                        grouped(high)
                    ),
                ),
                ("moves", format!("mean {}", mean(&self.moves))),
            ],
        };
        let listed = |parts: Vec<String>| parts.join(", ");
        rows.push((
            "ended",
            listed(
                self.ends
                    .iter()
                    .map(
                        |(end, count)| {
                            if self.games() == 1 { (*end).to_owned() } else { format!("{end} {}", grouped(count)) }
                        },
                    )
                    .collect(),
            ),
        ));
        let (clears, decisions) = (self.clears.iter().sum::<u64>() as f64, self.plots.values().sum::<u64>() as f64);
        let kinds = ["singles", "doubles", "triples", "tetrises"].iter().zip(self.clears);
        rows.extend((clears > 0.0).then(|| {
            (
                "clears",
                listed(kinds.map(|(kind, count)| format!("{kind} {}", percent(count as f64 / clears))).collect()),
            )
        }));
        let tiles: Vec<String> =
            self.tiles_reached().into_iter().map(|(tile, share)| format!("{tile} in {}", percent(share))).collect();
        rows.extend((!tiles.is_empty() && self.games() > 1).then(|| ("reached", listed(tiles))));
        let shares: Vec<(&str, f64)> =
            self.plots.iter().map(|(plot, &count)| (plot.as_str(), count as f64 / decisions)).collect();
        rows.extend((!shares.is_empty()).then(|| ("plots", crate::text::printable(&standings::plot_shares(&shares)))));
        let rate = |count: u64| figure(count as f64 / seconds.max(1e-9));
        rows.push((
            "speed",
            format!(
                "{} in {} s: {} moves and {} nodes a second",
                counted(self.games(), "game"),
                figure(seconds),
                rate(self.total_moves),
                rate(self.nodes)
            ),
        ));
        let width = rows.iter().map(|row| row.0.len()).max().unwrap_or(0);
        rows.iter().fold(String::new(), |mut text, (label, value)| {
            let _ = writeln!(text, "{label:width$}  {value}");
            text
        })
    }

    pub fn json(&self) -> Value {
        let (min, median, max) = self.spread();
        json!({
            "score": { "mean": self.score.mean(), "stderr": self.score.stderr(), "median": median, "min": min, "max": max },
            "moves": { "mean": self.moves.mean(), "stderr": self.moves.stderr() },
            "tiles_reached": self.tiles_reached().into_iter().map(|(tile, share)| (tile.to_string(), share.into())).collect::<serde_json::Map<_, _>>(),
        })
    }
}

/// One game, as `play --json` lists it.
pub fn game_json(side: &Side) -> Value {
    let mut game = json!({ "moves": side.moves, "score": side.score, "end": side.end });
    side.details.iter().for_each(|(name, value)| game[name] = value.clone());
    if !side.plots.is_empty() {
        game["plots"] = json!(side.plots);
    }
    game
}
