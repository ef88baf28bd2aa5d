//! A script's strength and cost at each value of a weight or a search key.

use plotwright_arena::{Standing, Standings, Sweep};
use plotwright_core::Ranking;
use plotwright_core::text::printable;
use plotwright_search::SettingValue;
use serde_json::{Value, json};

use crate::format::{elo, estimate, figure, table};

/// A grid of many values is left to the report.
const MOST_TABLES: usize = 8;

pub fn text(sweeps: &[Sweep], standings: &Standings) -> String {
    let is_by_score = standings.ranking() == Ranking::Score;
    let score = format!("mean {} (95%)", standings.rules.properties().score_name);
    let mut text = String::new();
    for sweep in sweeps.iter().take(MOST_TABLES) {
        let cells = |(value, row): (&SettingValue, &Standing)| {
            let merit = if is_by_score { estimate(row.score()) } else { elo(row.rating()) };
            vec![value.to_string(), merit, figure(row.nodes_per_move), figure(row.ms_per_move)]
        };
        let header = [sweep.key.as_str(), if is_by_score { &score } else { "Elo (95%)" }, "nodes/move", "ms/move"];
        let fixed: String = sweep.fixed.iter().map(|(key, value)| format!(", {key}={value}")).collect();
        let title = printable(&format!("{}{fixed}, by {}:", sweep.script, sweep.key));
        text += &format!("\n{title}\n{}", table(&header, points(sweep, standings).map(cells), &[]));
        let play = Vec::from_iter(points(sweep, standings).map(|(_, row)| (row.mean_score, row.nodes_per_move)));
        if play.len() > 1 && play.iter().all(|it| *it == play[0]) {
            text += &printable(&format!("Every value played alike, so `{}` seems to have no effect here.", sweep.key));
            text += "\n";
        }
    }
    text
}

pub fn json(sweeps: &[Sweep], standings: &Standings) -> Value {
    let point = |(value, row): (&SettingValue, &Standing)| {
        json!({
            "value": value,
            "name": row.name,
            "elo": row.elo,
            "elo_error": row.elo_error,
            "mean_score": row.mean_score,
            "score_error": row.score_error,
            "nodes_per_move": row.nodes_per_move,
            "ms_per_move": row.ms_per_move,
        })
    };
    let series = |sweep: &Sweep| {
        let fixed: Value = sweep.fixed.iter().map(|(key, value)| (key, json!(value))).collect();
        let points: Value = points(sweep, standings).map(point).collect();
        json!({ "script": sweep.script, "key": sweep.key, "fixed": fixed, "points": points })
    };
    sweeps.iter().map(series).collect()
}

fn points<'a>(sweep: &'a Sweep, standings: &'a Standings) -> impl Iterator<Item = (&'a SettingValue, &'a Standing)> {
    let ranks = standings.ranks();
    sweep.points.iter().map(move |(value, entrant)| (value, &standings.rows[ranks[*entrant]]))
}
