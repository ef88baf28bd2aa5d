//! The report: one HTML file that needs no network, and whose size does not grow with the games.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::Path;

use minijinja::value::Serde;
use serde_json::{Value, json};

use super::chart::{self, ACROSS, Axis, UPWARDS};
use super::playback::Playback;
use crate::arena::{GameCounts, MatchConfig, Record, Standing, Standings};
use crate::text::{grouped, printable};
use crate::view::format::{FigureTable, amount, elo, figure, percent, shares_of, whole_percent, with_error};
use crate::{Error, Result, stored};

pub const PLAYBACKS: usize = 4;
/// Of more entrants, only the best get charts and a place in the crosstable.
const CHARTED: usize = 40;
/// The colours that `report.css` has for plots.
const HUES: usize = 6;

pub struct Report<'a> {
    pub title: String,
    pub subtitle: String,
    pub config: &'a MatchConfig,
    pub standings: &'a Standings,
    /// To play back in the page.
    pub games: &'a [Record],
}

impl Report<'_> {
    pub fn write(&self, path: &Path) -> Result<()> {
        let playbacks: Vec<Playback> = self.games.iter().map(|record| Playback::new(self.config, record)).collect();
        let rows = &self.standings.rows;
        let charted = &rows[..rows.len().min(CHARTED)];
        let reach = rows.iter().map(|row| row.elo.abs() + row.elo_error).fold(1.0, f64::max);
        let plots: BTreeSet<&str> = rows.iter().flat_map(|row| row.tally.plots.keys().map(String::as_str)).collect();
        let context = json!({
            "title": printable(&self.title),
            "subtitle": printable(&self.subtitle),
            "notices": self.standings.notices.iter().map(|notice| printable(notice)).collect::<Vec<_>>(),
            "champion": self.standings.champion.as_deref().map(printable),
            "score_name": self.config.rules.set.score_name(),
            "rules": self.config.rules.to_ron(),
            "rows": rows.iter().map(|row| table_row(row, reach, &plots)).collect::<Vec<_>>(),
            "crosstable": charted.iter().map(|row| cross_row(row, charted)).collect::<Vec<_>>(),
            "figures": FigureTable::new(self.standings),
            "charts": charts(charted, self.config.rules.set.score_name()),
            "playbacks": playbacks,
            "style": include_str!("report.css"),
            "player": include_str!("player.js"),
        });
        // The name's extension turns escaping on.
        let page =
            minijinja::Environment::new().render_named_str("report.html", include_str!("report.html"), Serde(&context));
        stored::replace(path, page.map_err(Error::io("write", path))?.as_bytes())
    }
}

fn table_row(row: &Standing, reach: f64, plots: &BTreeSet<&str>) -> Value {
    let hue = |plot: &str| plots.iter().take_while(|known| **known != plot).count() % HUES;
    let across = |elo: f64| (110.0 + 110.0 * elo / reach).round();
    let mut shares = Vec::new();
    for (plot, share) in shares_of(&row.tally.plots) {
        let name = printable(plot);
        shares.push(json!({ "name": name, "hue": hue(plot), "width": 100.0 * share, "share": whole_percent(share) }));
    }
    let mut stats = Vec::new();
    for (name, mean) in row.tally.figures.stats() {
        stats.push(json!({ "name": printable(name), "mean": amount(mean) }));
    }
    let mut faults = Vec::new();
    for (reason, game) in &row.tally.faults {
        faults.push(json!({ "reason": printable(reason), "game": game }));
    }
    json!({
        "name": printable(&row.name),
        "elo": elo(row.rating()),
        "interval": ([row.elo - row.elo_error, row.elo, row.elo + row.elo_error].map(across)),
        "results": ([row.wins, row.draws, row.losses, row.forfeits].map(grouped)),
        "points": row.points(None).map_or("-".to_owned(), percent),
        "score": with_error(row.mean_score, row.tally.score.stderr()),
        "moves": figure(row.tally.moves.mean()),
        "ms_per_move": figure(row.ms_per_move),
        "plots": shares,
        "stats": stats,
        "faults": faults,
    })
}

fn cross_row(row: &Standing, rivals: &[Standing]) -> Value {
    let cell = |rival: &Standing| {
        let share = row.points(Some(rival))?;
        let GameCounts { wins, draws, losses } = row.tally.against.get(&rival.entrant)?;
        Some(json!({
            "share": whole_percent(share),
            "results": format!("{wins} won, {draws} drawn, {losses} lost"),
            "tone": if share < 0.5 { "bad" } else { "good" },
            "strength": format!("{:.2}", (share - 0.5).abs()),
        }))
    };
    json!({ "name": printable(&row.name), "cells": rivals.iter().map(cell).collect::<Vec<_>>() })
}

fn charts(rows: &[Standing], score_name: &str) -> Value {
    let scores_upwards = score_axis(rows, UPWARDS);
    let scores_across = score_axis(rows, ACROSS);
    let lengths = rows.iter().flat_map(|row| &row.tally.sample).map(|game| game.moves as f64);
    let moves = Axis::new(lengths, rows.iter().map(|row| row.tally.moves.mean()), ACROSS);
    let mut histograms = Vec::new();
    for row in rows {
        let counts = row.tally.scores.iter().map(|(&score, &count)| (score as f64, count as f64));
        histograms.push(chart::histogram(counts, &scores_across));
    }
    let shares = Axis::new(histograms.iter().flatten().copied(), std::iter::empty(), UPWARDS);

    let mut entrants = Vec::new();
    for (row, histogram) in rows.iter().zip(&histograms) {
        let points = row.tally.sample.iter().map(|game| (game.moves as f64, game.score as f64));
        entrants.push(json!({
            "name": printable(&row.name),
            "mean": figure(row.mean_score),
            "dots": chart::dots(points, &moves, &scores_upwards),
            "bars": chart::bars(histogram, &shares),
        }));
    }
    json!({
        "scatter": axes(&moves, "moves", &scores_upwards, score_name),
        "histogram": axes(&scores_across, score_name, &shares, "% of games"),
        "entrants": entrants,
    })
}

fn score_axis(rows: &[Standing], span: Range<f64>) -> Axis {
    let scores = rows.iter().flat_map(|row| row.tally.scores.keys()).map(|&score| score as f64);
    Axis::new(scores, rows.iter().map(|row| row.mean_score), span)
}

fn axes(across: &Axis, x: &str, upwards: &Axis, y: &str) -> Value {
    json!({ "across": across.ticks(), "x": across.title(x), "upwards": upwards.ticks(), "y": upwards.title(y) })
}
