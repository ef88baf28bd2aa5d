//! Formatting of numbers and tables, shared by all the user interfaces.

use std::collections::BTreeMap;

use comfy_table::{CellAlignment, Table, presets};
use plotwright_arena::review::{Lapse, MistakeKind};
use plotwright_arena::stats::Estimate;
use plotwright_arena::{Figures, GameFigure, MatchConfig, Side, Standing, Standings};
use plotwright_core::Ranking;
use plotwright_core::text::{grouped, printable};
use plotwright_core::{Answered, Explanation, Fit, Situation};
use plotwright_core::{End, GameInfo};
use plotwright_script::Strategy;
use plotwright_search::DEFAULT_LOSS;
use serde_json::Value;

/// Says how the first move was picked, unless the search's values decided.
pub fn how_chosen(explanation: &Explanation) -> Option<String> {
    let is_mixed = explanation.moves.iter().any(|candidate| candidate.probability.is_some());
    let how = match explanation.was_chosen {
        true if is_mixed => Some("The first move was drawn by these probabilities, so the values did not decide."),
        true => Some("The `choose` hook picked the first move itself, so the values did not decide."),
        false => None,
    };
    let situation = explanation.situation.as_ref().and_then(|Situation { numbers, fit }| {
        let name = numbers.as_ref().map_or("this situation".to_owned(), |numbers| format!("the situation {numbers:?}"));
        match fit {
            Fit::Met => numbers.as_ref().map(|_| format!("It is in {name}.")),
            Fit::Nearest => Some(format!("Training never met {name}, so the nearest one stands in.")),
            Fit::Unknown => Some(format!("Training never met {name}, or any like it.")),
        }
    });
    let sentences = Vec::from_iter(situation.into_iter().chain(how.map(String::from)));
    (!sentences.is_empty()).then(|| sentences.join("\n"))
}

/// Says what a script would answer to one of the game's questions besides its move.
pub fn answer_text(Answered { hook, text, is_default, .. }: &Answered) -> String {
    if *is_default { format!("With no `{hook}` hook, it {text}.") } else { format!("Its `{hook}` hook {text}.") }
}

/// Says what was lost at a mistake. `judge` is the name of the script that judged it, if one did.
pub fn mistake_text(Lapse { kind, values, is_revalued, .. }: Lapse, judge: Option<&str>) -> String {
    let [before, after] = values.map(move_value);
    match kind {
        MistakeKind::Fall if is_revalued => format!("by its next plot, its value fell from {before} to {after}"),
        MistakeKind::Fall => format!("its value fell from {before} to {after}"),
        MistakeKind::Overruled => format!("its own search rates the move ({after}) below another ({before})"),
        MistakeKind::Plot => format!("its next plot rates the move ({after}) below another ({before})"),
        MistakeKind::Judged => {
            format!("the judge, {}, rates the move ({after}) below another ({before})", printable(judge.unwrap_or("")))
        }
    }
}

/// A table without borders. Columns whose indices are in `text_columns` are left-aligned, and the rest right-aligned.
pub fn table(header: &[&str], rows: impl IntoIterator<Item = Vec<String>>, text_columns: &[usize]) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING).force_no_tty().set_header(header.iter().map(|title| printable(title)));
    table.add_rows(rows.into_iter().map(|row| row.iter().map(|cell| printable(cell)).collect::<Vec<_>>()));
    for (index, column) in table.column_iter_mut().enumerate() {
        let alignment = if text_columns.contains(&index) { CellAlignment::Left } else { CellAlignment::Right };
        column.set_padding((0, 2)).set_cell_alignment(alignment);
    }
    table.trim_fmt() + "\n"
}

/// Formats a measurement: from 1,000 up as an integer with separators, and below that to three significant digits.
pub fn figure(value: f64) -> String {
    match value.abs() {
        0.0 => "0".to_owned(),
        size @ ..999.5 => format!("{value:.*}", (2.0 - size.log10().floor()).min(6.0) as usize),
        _ => grouped(value.round()),
    }
}

/// Formats `mean ± error`. An error of 0, as from a single sample, carries no information and is left out.
pub fn with_error(mean: f64, error: f64) -> String {
    if error == 0.0 { figure(mean) } else { format!("{} ± {}", figure(mean), figure(error)) }
}

/// Formats an estimate with its 95% confidence interval, if that is finite.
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

/// Converts the number of decisions made in each plot to a fraction of all decisions.
pub fn shares_of(plots: &BTreeMap<String, u64>) -> impl Iterator<Item = (&str, f64)> {
    let total: f64 = plots.values().map(|&count| count as f64).sum();
    plots.iter().map(move |(plot, &count)| (plot.as_str(), count as f64 / total.max(1.0)))
}

pub fn plot_shares(plots: &BTreeMap<String, u64>) -> String {
    let shares: Vec<String> =
        shares_of(plots).map(|(plot, share)| format!("{plot} {}", whole_percent(share))).collect();
    shares.join(", ")
}

/// Formats an integer with all its digits, and any other value as `number` does.
pub fn amount(value: f64) -> String {
    if value.fract() == 0.0 && value.abs() < 1e15 { grouped(value + 0.0) } else { number(value) }
}

pub fn stats_text<'a>(stats: impl IntoIterator<Item = (&'a str, f64)>) -> String {
    let stats: Vec<String> = stats.into_iter().map(|(name, value)| format!("{name} {}", amount(value))).collect();
    stats.join(", ")
}

/// Adds to a JSON summary the game-specific statistics, and the means of the stats that the `finish` hook returned.
pub fn add_figures(summary: &mut Value, figures: &Figures, game: &GameInfo) {
    summary["tiles_reached"] = figures.reached().into_iter().map(|(level, share)| (level.to_string(), share)).collect();
    for GameFigure { key, value, .. } in figures.of_game(game) {
        summary[key] = value.into();
    }
    summary["stats"] = figures.stats().into_iter().collect();
}

/// The result of a finished game for the side at `seat`, in one word, such as "won" or "draw".
pub fn result_word(sides: &[Side], seat: usize) -> &'static str {
    let side = &sides[seat];
    if side.end == End::Forfeit || sides.len() == 1 {
        return side.end.name();
    }
    ["lost", "draw", "won"][usize::from(side.half_points_in(sides))]
}

/// Ratings or scores that differ by less than this count as equal.
pub(crate) const EPSILON: f64 = 1e-6;

/// The figure that the standings are ordered by: the row's mean score or its rating.
pub(crate) fn merit(standings: &Standings, row: &Standing) -> f64 {
    if standings.ranking() == Ranking::Score { row.mean_score } else { row.elo }
}

/// Each row's place in the standings, from 1, and whether it is shared. Entrants who are exactly level share one.
pub fn place_numbers(standings: &Standings) -> Vec<(usize, bool)> {
    let merit = |row: &Standing| merit(standings, row);
    let is_level = |a: &Standing, b: &Standing| standings.champion.is_none() && (merit(a) - merit(b)).abs() < EPSILON;
    let mut places = Vec::new();
    for level in standings.rows.chunk_by(is_level) {
        places.extend(vec![(places.len() + 1, level.len() > 1); level.len()]);
    }
    places
}

/// The moves of the random opening. Where seats move at once, each of its turns has a move of every seat.
pub fn opening_moves(config: &MatchConfig) -> u64 {
    let properties = config.rules.properties();
    u64::from(config.opening) * if properties.has_joint_moves { *properties.seats.start() as u64 } else { 1 }
}

/// The word for one step of this game: "move", unless the game has a clock with its own name for a tick.
pub fn step_name(config: &MatchConfig) -> &'static str {
    config.rules.properties().clock.map_or("move", |clock| clock.step_name)
}

/// Maps the name of each of the strategy's hooks to the engine that runs it.
pub fn hooks_json(strategy: &Strategy) -> Value {
    strategy.hooks().into_iter().map(|hook| (hook.name, hook.engine)).collect()
}

/// Formats a value in about eight characters at most, with enough digits to tell the values of two moves apart.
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

/// Formats the value that a search gave a move. In single-player survival games a loss scores `DEFAULT_LOSS`, which
/// dwarfs any evaluation, so a hugely negative value is shown as the probability of losing.
pub fn move_value(value: f64) -> String {
    match value / DEFAULT_LOSS {
        0.999..=1.001 => "lost".to_owned(),
        -1.001..=-0.999 => "won".to_owned(),
        risk @ 1e-6..0.999 => format!("{}% lost", number(100.0 * risk)),
        _ => number(value),
    }
}

/// Lays out several blocks of text as columns, from left to right.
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
