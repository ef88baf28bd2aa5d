//! The live ladder as text.

use crate::arena::ladder::{Rung, Snapshot, Trend};
use crate::arena::stats::Elo;
use crate::text::{counted, grouped, printable};
use crate::view::format::{elo, figure, percent, table};

const BAR: usize = 21;

/// At most `rows` versions; the latest of each script come before earlier ones.
pub fn text(snapshot: &Snapshot, score_name: &str, rows: usize) -> String {
    let mut shown: Vec<(&Rung, usize)> = snapshot.rungs.iter().zip(1..).collect();
    shown.sort_by_key(|(rung, _)| (!rung.is_current, rung.trend.is_none()));
    shown.truncate(rows);
    shown.sort_by_key(|&(_, rank)| rank);
    let reach = shown
        .iter()
        .filter(|(rung, _)| rung.games > 0)
        .map(|(rung, _)| rung.elo.value.abs() + rung.elo.error.min(200.0))
        .fold(50.0, f64::max);
    let row = |&(rung, rank): &(&Rung, usize)| {
        let name = format!("{} {}", if rung.is_current { "*" } else { " " }, rung.name);
        let forfeits = (rung.forfeits > 0).then(|| counted(rung.forfeits, "forfeit"));
        let remarks: Vec<String> = rung.trend.iter().map(remark).chain(forfeits).collect();
        vec![
            rank.to_string(),
            name,
            elo(rung.elo),
            interval(rung.elo, reach),
            grouped(rung.games),
            percent(rung.points),
            figure(rung.mean_score),
            remarks.join(", "),
        ]
    };
    let status = match snapshot.rungs.len() {
        0 | 1 => "waiting for a second version or another script",
        _ if snapshot.is_resting => "every pairing has had its games; waiting for a save",
        _ => "playing",
    };
    let table = table(
        &["#", "  version", "Elo (95%)", "", "games", "points", score_name, "against the one before"],
        shown.iter().map(row),
        &[1, 3, 7],
    );
    format!("{table}{}, {status}. * is a script's latest. Ctrl-C ends the ladder.\n", counted(snapshot.games, "game"))
}

fn interval(Elo { value, error }: Elo, reach: f64) -> String {
    let place = |elo: f64| ((elo / reach + 1.0) / 2.0 * (BAR - 1) as f64).round().clamp(0.0, (BAR - 1) as f64) as usize;
    let mut bar = [' '; BAR];
    bar[place(value - error)..=place(value + error)].fill('─');
    bar[place(value)] = '●';
    bar.iter().collect()
}

fn remark(trend: &Trend) -> String {
    let verdict = match trend.is_better {
        Some(true) => "▲ better",
        Some(false) => "▼ worse",
        None => "too close to call",
    };
    format!("{verdict} ({})", elo(trend.lead))
}

/// The news of a version, once it is clear how it stands to the one before it.
pub fn verdict(rung: &Rung) -> Option<String> {
    let Trend { previous, lead, is_better } = rung.trend.as_ref()?;
    let name = printable(&rung.name);
    let previous = printable(previous);
    let word = if (*is_better)? { "better" } else { "worse" };
    Some(format!("{name} is {word} than {previous}: {} Elo after {}", elo(*lead), counted(rung.games, "game")))
}
