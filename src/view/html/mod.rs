//! The report: one HTML file that needs no network, and whose size does not grow with the games.

mod chart;
mod film;

use std::collections::BTreeSet;
use std::path::Path;

use minijinja::value::Serde;
use serde_json::{Value, json};

use self::chart::{ACROSS, Axis, UPWARDS};
use self::film::Playback;
use super::{figure, percent};
use crate::arena::{MatchConfig, Record, Standing, Standings};
use crate::text::{grouped, printable};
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
        let films: Vec<Playback> = self.games.iter().map(|record| Playback::new(self.config, record)).collect();
        let (rows, charted) = (&self.standings.rows, &self.standings.rows[..self.standings.rows.len().min(CHARTED)]);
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
            "charts": charts(charted, self.config.rules.set.score_name()),
            "films": films,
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
    let plot = |(plot, share): (&str, f64)| json!({ "name": printable(plot), "hue": hue(plot), "width": 100.0 * share, "share": format!("{:.0}%", 100.0 * share) });
    json!({
        "name": printable(&row.name),
        "elo": super::elo((row.elo, row.elo_error)),
        "interval": ([row.elo - row.elo_error, row.elo, row.elo + row.elo_error].map(across)),
        "results": ([row.wins, row.draws, row.losses, row.forfeits].map(grouped)),
        "points": row.points(None).map_or("-".to_owned(), percent),
        "score": super::with_error(row.mean_score, row.tally.score.stderr()),
        "moves": figure(row.tally.moves.mean()),
        "ms_per_move": figure(row.ms_per_move),
        "plots": row.plot_shares().into_iter().map(plot).collect::<Vec<_>>(),
        "faults": row.tally.faults.iter().map(|(reason, game)| json!({ "reason": printable(reason), "game": game })).collect::<Vec<_>>(),
    })
}

fn cross_row(row: &Standing, rivals: &[Standing]) -> Value {
    let cell = |rival: &Standing| {
        let (share, [lost, drawn, won]) = (row.points(Some(rival))?, row.tally.against.get(&rival.entrant)?);
        let (tone, strength) = (if share < 0.5 { "bad" } else { "good" }, format!("{:.2}", (share - 0.5).abs()));
        Some(
            json!({ "share": format!("{:.0}%", 100.0 * share), "results": format!("{won} won, {drawn} drawn, {lost} lost"), "tone": tone, "strength": strength }),
        )
    };
    json!({ "name": printable(&row.name), "cells": rivals.iter().map(cell).collect::<Vec<_>>() })
}

fn charts(rows: &[Standing], score_name: &str) -> Value {
    let points = |row: &Standing| {
        row.tally.sample.iter().map(|&(_, moves, score)| (moves as f64, score as f64)).collect::<Vec<_>>()
    };
    let scores = |span| {
        Axis::new(
            rows.iter().flat_map(|row| row.tally.scores.keys().map(|&score| score as f64)),
            rows.iter().map(|row| row.mean_score),
            span,
        )
    };
    let moves = Axis::new(
        rows.iter().flat_map(points).map(|point| point.0),
        rows.iter().map(|row| row.tally.moves.mean()),
        ACROSS,
    );
    let (score_up, score_across) = (scores(UPWARDS), scores(ACROSS));
    let bars: Vec<_> = rows
        .iter()
        .map(|row| {
            chart::histogram(
                row.tally.scores.iter().map(|(&score, &count)| (score as f64, count as f64)),
                &score_across,
            )
        })
        .collect();
    let shares = Axis::new(bars.iter().flatten().copied(), std::iter::empty(), UPWARDS);
    let axes = |across: &Axis, x: &str, upwards: &Axis, y: &str| json!({ "across": across.ticks(), "x": across.title(x), "upwards": upwards.ticks(), "y": upwards.title(y) });
    let entrant = |(row, bars): (&Standing, &[f64; _])| {
        let dots = chart::dots(points(row).into_iter(), &moves, &score_up);
        json!({ "name": printable(&row.name), "mean": figure(row.mean_score), "dots": dots, "bars": chart::bars(bars, &shares) })
    };
    json!({
        "scatter": axes(&moves, "moves", &score_up, score_name),
        "histogram": axes(&score_across, score_name, &shares, "% of games"),
        "entrants": rows.iter().zip(&bars).map(entrant).collect::<Vec<_>>(),
    })
}
