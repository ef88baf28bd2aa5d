//! The summary statistics that `play` prints after its games.

use std::collections::BTreeMap;
use std::sync::Arc;

use plotwright_arena::stats::Moments;
use plotwright_arena::{Figures, Record, Side};
use plotwright_core::text::{counted, grouped, printable};
use plotwright_core::{GameInfo, Statistic};
use serde_json::{Map, Value, json};

use crate::format::{add_figures, amount, figure, percent, plot_shares, stats_text, with_error};

#[derive(Default)]
pub struct Summary {
    game: Arc<GameInfo>,
    score: Moments,
    moves: Moments,
    /// A histogram of the scores, from which the median is computed.
    scores: BTreeMap<i64, u64>,
    ends: BTreeMap<&'static str, u64>,
    /// For each `Statistic::Shares` of the game, by the name of its detail, the total count in each category.
    category_counts: BTreeMap<&'static str, Vec<u64>>,
    figures: Figures,
    plots: BTreeMap<String, u64>,
    total_moves: u64,
    pub nodes: u64,
    /// The moves and the nodes of all seats.
    work: [u64; 2],
}

/// A label and its text.
type Row<'a> = (&'a str, String);

impl Summary {
    pub fn new(game: &Arc<GameInfo>) -> Self {
        Self { game: game.clone(), ..Self::default() }
    }

    pub fn add(&mut self, side: &Side) {
        self.score.add(side.score);
        self.moves.add(side.moves as i64);
        let [other_moves, other_nodes] = side.stand_ins.unwrap_or_default();
        self.work = [self.work[0] + side.moves + other_moves, self.work[1] + side.nodes + other_nodes];
        self.total_moves += side.moves;
        self.nodes += side.nodes;
        self.figures.add(&self.game, side);
        *self.scores.entry(side.score).or_default() += 1;
        *self.ends.entry(side.end.name()).or_default() += 1;
        for (plot, count) in &side.plots {
            *self.plots.entry(plot.clone()).or_default() += count;
        }
        for statistic in &self.game.statistics {
            let &Statistic::Shares { detail, kinds } = statistic else { continue };
            let totals = self.category_counts.entry(detail).or_insert_with(|| vec![0; kinds.len()]);
            let counts = side.details.get(detail).and_then(Value::as_array).into_iter().flatten();
            for (total, count) in totals.iter_mut().zip(counts.filter_map(Value::as_u64)) {
                *total += count;
            }
        }
    }

    pub fn games(&self) -> u64 {
        self.score.count
    }

    pub fn mean_score(&self) -> f64 {
        self.score.mean()
    }

    pub fn text(&self, score_name: &str, seconds: f64) -> String {
        let mut rows = if self.games() == 1 { self.of_one_game(score_name) } else { self.of_many_games(score_name) };
        rows.extend(self.game.statistics.iter().filter_map(|statistic| self.category_row(statistic)));
        let reached = self.figures.reached();
        if self.games() > 1 && !reached.is_empty() {
            let shares: Vec<String> =
                reached.iter().map(|(level, &share)| format!("{level} in {}", percent(share))).collect();
            rows.push(("reached", shares.join(", ")));
        }
        rows.extend(self.figure_rows());
        if !self.plots.is_empty() {
            rows.push(("plots", printable(&plot_shares(&self.plots))));
        }
        rows.push(("speed", self.speed(seconds)));
        let width = rows.iter().map(|(label, _)| label.len()).max().unwrap_or(0);
        rows.iter().map(|(label, text)| format!("{label:width$}  {text}\n")).collect()
    }

    pub fn json(&self) -> Value {
        let (lowest, median, highest) = self.spread();
        let mut summary = json!({
            "score": {
                "mean": self.score.mean(),
                "stderr": self.score.stderr(),
                "median": median,
                "min": lowest,
                "max": highest,
            },
            "moves": { "mean": self.moves.mean(), "stderr": self.moves.stderr() },
        });
        add_figures(&mut summary, &self.figures, &self.game);
        summary
    }

    /// The percentage of each category. `None` if the statistic has no categories, or all their counts are 0.
    fn category_row(&self, statistic: &Statistic) -> Option<Row<'static>> {
        let &Statistic::Shares { detail, kinds } = statistic else { return None };
        let counts = self.category_counts.get(detail)?;
        let total: u64 = counts.iter().sum();
        let share = |(kind, &count): (&&str, &u64)| format!("{kind} {}", percent(count as f64 / total as f64));
        let shares: Vec<String> = kinds.iter().zip(counts).map(share).collect();
        (total > 0).then(|| (detail, shares.join(", ")))
    }

    fn figure_rows(&self) -> Vec<Row<'static>> {
        let is_mean = self.games() > 1;
        let mut rows = Vec::new();
        for figure in self.figures.of_game(&self.game) {
            let unit = if is_mean && figure.is_per_game { " a game" } else { "" };
            rows.push((figure.label, amount(figure.value) + unit));
        }
        let stats = printable(&stats_text(self.figures.stats()));
        if !stats.is_empty() {
            rows.push((if is_mean { "mean stats" } else { "stats" }, stats));
        }
        rows
    }

    fn of_one_game<'a>(&self, score_name: &'a str) -> Vec<Row<'a>> {
        vec![
            (score_name, grouped(self.nth_score(0))),
            ("moves", grouped(self.total_moves)),
            ("ended", self.ends.keys().copied().collect()),
        ]
    }

    fn of_many_games<'a>(&self, score_name: &'a str) -> Vec<Row<'a>> {
        let (lowest, median, highest) = self.spread();
        let mean = |moments: &Moments| with_error(moments.mean(), moments.stderr());
        let range = format!("range {} to {}", grouped(lowest), grouped(highest));
        let legend = if self.score.stderr() == 0.0 { "" } else { " (standard error)" };
        let scores = format!("mean {}{legend}, median {}, {range}", mean(&self.score), figure(median));
        let ends: Vec<String> = self.ends.iter().map(|(end, count)| format!("{end} {}", grouped(count))).collect();
        vec![(score_name, scores), ("moves", format!("mean {}", mean(&self.moves))), ("ended", ends.join(", "))]
    }

    fn speed(&self, seconds: f64) -> String {
        let rate = |count: u64| figure(count as f64 / seconds.max(1e-9));
        let work = format!("{} in {} s", counted(self.games(), "game"), figure(seconds));
        format!("{work}: {} moves and {} nodes a second", rate(self.work[0]), rate(self.work[1]))
    }

    /// The score at `index` in ascending order, counting from 0.
    fn nth_score(&self, index: u64) -> i64 {
        let mut seen = 0;
        for (&score, count) in &self.scores {
            seen += count;
            if seen > index {
                return score;
            }
        }
        0
    }

    /// The lowest, median and highest score.
    fn spread(&self) -> (i64, f64, i64) {
        let last = self.games().saturating_sub(1);
        let median = (self.nth_score(last / 2) as f64).midpoint(self.nth_score(last.div_ceil(2)) as f64);
        (self.nth_score(0), median, self.nth_score(last))
    }
}

/// One game, as `play --json` lists it.
pub fn game_json(side: &Side) -> Value {
    let mut game = json!({ "moves": side.moves, "score": side.score, "end": side.end });
    for (name, value) in &side.details {
        game[name] = value.clone();
    }
    if !side.plots.is_empty() {
        game["plots"] = json!(side.plots);
    }
    if !side.stats.is_empty() {
        game["stats"] = json!(side.stats);
    }
    game
}

/// A game played alone, as a row of a table.
pub fn game_row(record: &Record) -> Map<String, Value> {
    let first = [("game".to_owned(), record.game.into()), ("seed".to_owned(), record.seed.into())];
    first.into_iter().chain(side_cells(&record.sides[0])).collect()
}

/// A side's result as cells of a table. A list or a map gets a column for each item, as in `clears.1` and
/// `stats.wells`.
pub fn side_cells(side: &Side) -> Map<String, Value> {
    let mut cells = Map::new();
    let Value::Object(fields) = game_json(side) else { return cells };
    for (name, value) in fields {
        match value {
            Value::Array(items) => cells.extend((1..).zip(items).map(|(nth, item)| (format!("{name}.{nth}"), item))),
            Value::Object(items) => cells.extend(items.into_iter().map(|(key, item)| (format!("{name}.{key}"), item))),
            value => _ = cells.insert(name, value),
        }
    }
    cells
}
