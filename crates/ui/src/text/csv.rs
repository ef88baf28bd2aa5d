//! Results as CSV: a row for each game of a tournament, for each game played alone, or for each move.

use std::collections::BTreeSet;
use std::path::Path;

use plotwright_arena::{Format, PlayedMove, Record, Results, Side};
use plotwright_core::text::printable;
use plotwright_core::{Error, Result, limits};
use serde_json::{Map, Value};

const SEAT_COLUMNS: [&str; 7] = ["name", "place", "score", "moves", "end", "milliseconds", "fault"];
const MOVE_COLUMNS: [&str; 9] = ["game", "ply", "kind", "seat", "entrant", "move", "action", "plot", "dealt_to"];

/// Writes a row for each game, with a group of columns for each seat.
pub fn write(results: &Results, path: &Path) -> Result<()> {
    let seats = if results.manifest.schedule.format == Format::Melee { results.manifest.entrants.len() } else { 2 };
    let stats = names_of_stats(results)?;
    let mut titles = ["game", "seed", "winner"].map(str::to_owned).to_vec();
    titles.extend((1..=seats).flat_map(|seat| SEAT_COLUMNS.map(|column| format!("{column}_{seat}"))));
    for seat in 1..=seats {
        titles.extend(stats.iter().map(|name| format!("stats.{}_{seat}", printable(name))));
    }
    let mut file = csv::Writer::from_path(path).map_err(Error::io("write", path))?;
    file.write_record(titles).map_err(Error::io("write", path))?;
    results.try_scan(|record| {
        let stat = |seat: usize, name: &String| Some(record.sides.get(seat)?.stats.get(name)?.to_string());
        let stats = (0..seats).flat_map(|seat| stats.iter().map(move |name| stat(seat, name).unwrap_or_default()));
        let cells = row(record, seats).chain(stats);
        file.write_record(cells).map_err(Error::io("write", path))
    })?;
    file.flush().map_err(Error::io("write", path))
}

/// Writes a row for each move of every seat and of chance.
pub fn write_moves(results: &Results, path: &Path) -> Result<()> {
    let mut file = csv::Writer::from_path(path).map_err(Error::io("write", path))?;
    file.write_record(MOVE_COLUMNS).map_err(Error::io("write", path))?;
    results.for_each_whole_game(|record| {
        for played in PlayedMove::all_in(&results.config, &record)? {
            let PlayedMove { ply, kind, seat, entrant, name, action, plot, dealt_to } = played;
            let [entrant, plot] = [entrant, plot].map(|text| text.as_deref().map(as_text));
            let row = (record.game, ply, kind, seat, entrant, as_text(&name), action, plot, dealt_to);
            file.serialize(row).map_err(Error::io("write", path))?;
        }
        Ok(())
    })?;
    file.flush().map_err(Error::io("write", path))
}

/// Writes JSON objects as rows, with a column for each key that any of them has. `rows` is called twice.
pub fn write_rows<Rows: Iterator<Item = Map<String, Value>>>(rows: impl Fn() -> Rows, path: &Path) -> Result<()> {
    let mut titles = Map::new();
    for row in rows() {
        titles.extend(row);
    }
    let mut file = csv::Writer::from_path(path).map_err(Error::io("write", path))?;
    file.write_record(titles.keys().map(|title| as_text(title))).map_err(Error::io("write", path))?;
    for row in rows() {
        let cells = titles.keys().map(|title| row.get(title).map(cell).unwrap_or_default());
        file.write_record(cells).map_err(Error::io("write", path))?;
    }
    file.flush().map_err(Error::io("write", path))
}

/// Formats a value for a cell. A boolean becomes 0 or 1, which is the number that its weight multiplies.
pub fn cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::Bool(flag) => u8::from(*flag).to_string(),
        Value::String(word) => as_text(word),
        other => other.to_string(),
    }
}

fn names_of_stats(results: &Results) -> Result<BTreeSet<String>> {
    let mut names = BTreeSet::new();
    results.try_scan(|record| {
        names.extend(record.sides.iter().flat_map(|side| side.stats.keys().cloned()));
        while names.len() > limits::STATS_OF_A_RUN {
            names.pop_last();
        }
        Ok(())
    })?;
    Ok(names)
}

fn row(record: &Record, seats: usize) -> impl Iterator<Item = String> {
    let winners = record.sides.iter().filter(|side| side.half_points_in(&record.sides) == 2);
    let winner = as_text(&winners.map(|side| side.name.as_str()).collect::<Vec<_>>().join(" and "));
    let cells = |side: &Side| {
        [
            as_text(&side.name),
            side.place.to_string(),
            side.score.to_string(),
            side.moves.to_string(),
            side.end.name().to_owned(),
            (side.microseconds as f64 / 1e3).to_string(),
            side.fault.as_deref().map(as_text).unwrap_or_default(),
        ]
    };
    let sides = (0..seats).flat_map(move |seat| record.sides.get(seat).map(cells).unwrap_or_default());
    [record.game.to_string(), record.seed.to_string(), winner].into_iter().chain(sides)
}

/// Escapes text for a CSV cell. A spreadsheet would run text that starts like a formula, so that gets an apostrophe.
pub fn as_text(text: &str) -> String {
    let text = printable(text);
    if text.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text }
}
