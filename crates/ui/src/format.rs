//! Figures, tables and words, written the same way in every view.

use std::collections::BTreeMap;

use comfy_table::{CellAlignment, Table, presets};
use plotwright_arena::stats::Estimate;
use plotwright_arena::{Figures, GameFigure, MatchConfig, Side, Standings};
use plotwright_core::text::{grouped, printable};
use plotwright_core::{End, GameInfo};
use plotwright_script::Strategy;
use plotwright_search::DEFAULT_LOSS;
use serde_json::Value;

pub const CHOSEN_BY_HOOK: &str = "The `choose` hook picked the first move itself, so the values did not decide.";

/// Plain columns: those in `words` to the left, and the figures to the right.
pub fn table(header: &[&str], rows: impl IntoIterator<Item = Vec<String>>, words: &[usize]) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING).force_no_tty().set_header(header.iter().map(|title| printable(title)));
    table.add_rows(rows.into_iter().map(|row| row.iter().map(|cell| printable(cell)).collect::<Vec<_>>()));
    for (index, column) in table.column_iter_mut().enumerate() {
        let alignment = if words.contains(&index) { CellAlignment::Left } else { CellAlignment::Right };
        column.set_padding((0, 2)).set_cell_alignment(alignment);
    }
    table.trim_fmt() + "\n"
}

/// A measured amount: whole with separators from a thousand up, and to three digits below.
pub fn figure(value: f64) -> String {
    match value.abs() {
        0.0 => "0".to_owned(),
        size @ ..999.5 => format!("{value:.*}", (2.0 - size.log10().floor()).min(6.0) as usize),
        _ => grouped(value.round()),
    }
}

/// Values that do not vary, as when there is only one, say nothing of their error, so none is shown.
pub fn with_error(mean: f64, error: f64) -> String {
    if error == 0.0 { figure(mean) } else { format!("{} ± {}", figure(mean), figure(error)) }
}

/// With its 95% interval, if it has one.
pub fn estimate(Estimate { value, error }: Estimate) -> String {
    with_error(value, if error.is_finite() { error } else { 0.0 })
}

pub fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

pub fn whole_percent(share: f64) -> String {
    format!("{:.0}%", 100.0 * share)
}

/// An Elo figure with its interval, as `+35 ± 12`.
pub fn elo(elo: Estimate) -> String {
    let value = elo.value.round() as i64;
    if elo.error.is_finite() { format!("{value:+} ± {:.0}", elo.error) } else { format!("{value:+}") }
}

/// Each plot's share of the decisions.
pub fn shares_of(plots: &BTreeMap<String, u64>) -> impl Iterator<Item = (&str, f64)> {
    let total: f64 = plots.values().map(|&count| count as f64).sum();
    plots.iter().map(move |(plot, &count)| (plot.as_str(), count as f64 / total.max(1.0)))
}

pub fn plot_shares(plots: &BTreeMap<String, u64>) -> String {
    let shares: Vec<String> =
        shares_of(plots).map(|(plot, share)| format!("{plot} {}", whole_percent(share))).collect();
    shares.join(", ")
}

/// A count keeps all its digits.
pub fn amount(value: f64) -> String {
    if value.fract() == 0.0 && value.abs() < 1e15 { grouped(value + 0.0) } else { number(value) }
}

pub fn stats_text<'a>(stats: impl IntoIterator<Item = (&'a str, f64)>) -> String {
    let stats: Vec<String> = stats.into_iter().map(|(name, value)| format!("{name} {}", amount(value))).collect();
    stats.join(", ")
}

/// Adds the game's own figures to a summary, and the means of what `finish` returned.
pub fn add_figures(summary: &mut Value, figures: &Figures, game: &GameInfo) {
    summary["tiles_reached"] = figures.reached().into_iter().map(|(level, share)| (level.to_string(), share)).collect();
    for GameFigure { key, value, .. } in figures.of_game(game) {
        summary[key] = value.into();
    }
    summary["stats"] = figures.stats().into_iter().collect();
}

/// The game's own figures of each entrant, for a table.
pub struct FigureTable {
    /// Empty if the game has none.
    pub titles: Vec<String>,
    /// Each begins with the entrant.
    pub rows: Vec<Vec<String>>,
}

impl FigureTable {
    pub fn new(standings: &Standings) -> Self {
        let mut table = Self { titles: Vec::new(), rows: Vec::new() };
        for row in &standings.rows {
            let figures = row.tally.figures.of_game(standings.rules.info());
            if !figures.is_empty() {
                table.titles = figures.iter().map(GameFigure::title).collect();
                let cells = figures.iter().map(|figure| amount(figure.value));
                table.rows.push(std::iter::once(printable(&row.name)).chain(cells).collect());
            }
        }
        table
    }
}

/// In a word, how a finished game went for the side at `seat`.
pub fn result_word(sides: &[Side], seat: usize) -> &'static str {
    let side = &sides[seat];
    if side.end == End::Forfeit || sides.len() == 1 {
        return side.end.name();
    }
    ["lost", "draw", "won"][usize::from(side.half_points_in(sides))]
}

/// What one step of a game is called.
pub fn step_name(config: &MatchConfig) -> &'static str {
    config.rules.properties().clock.map_or("move", |clock| clock.step_name)
}

/// How each hook is run, by name.
pub fn hooks_json(strategy: &Strategy) -> Value {
    strategy.hooks().into_iter().map(|hook| (hook.name, hook.engine)).collect()
}

/// A number in at most eight characters or so, with no more digits than tell moves apart.
pub fn number(value: f64) -> String {
    let decimals = match value.abs() {
        0.0 => return "0".to_owned(),
        ..0.001 | 1e7.. => return format!("{value:.1e}"),
        ..10.0 => 3,
        ..1_000.0 => 2,
        ..100_000.0 => 1,
        _ => return format!("{value:.0}"),
    };
    format!("{value:.decimals$}").trim_end_matches('0').trim_end_matches('.').to_owned()
}

/// What a search makes of a move. Where one seat plays to survive, a lost game outweighs any evaluation, so a value
/// that is vastly below zero is, to a person, the chance of losing.
pub fn worth(value: f64) -> String {
    match value / DEFAULT_LOSS {
        0.999..=1.001 => "lost".to_owned(),
        risk @ 1e-6..0.999 => format!("{}% lost", number(100.0 * risk)),
        _ => number(value),
    }
}

/// Blocks of lines, set next to each other.
pub fn side_by_side(blocks: &[Vec<String>]) -> Vec<String> {
    let mut lines = vec![String::new(); blocks.iter().map(Vec::len).max().unwrap_or(0)];
    for block in blocks {
        let width = block.iter().map(|line| line.chars().count()).max().unwrap_or(0) + 3;
        for (index, line) in lines.iter_mut().enumerate() {
            *line += &format!("{:width$}", block.get(index).map_or("", String::as_str));
        }
    }
    lines.iter().map(|line| line.trim_end().to_owned()).collect()
}
