//! A scene as plain text, for the terminal. Shapes keep their order across and down, though not their distances.

use std::collections::BTreeMap;

use super::{Align, Kind, Point, Scene, Shape};

/// The letter of each seat's discs and cells.
const MARKS: [&str; 8] = ["X", "O", "A", "B", "C", "D", "E", "F"];
/// Places are rounded to this many parts of a cell. Halves are what a hexagonal board needs.
const PARTS: f32 = 2.0;
const WIDEST_PART: i64 = 6;

/// The texts of one row, by their places across it.
type Row = BTreeMap<i64, (String, Align)>;

impl Scene {
    /// `names` has the name of each seat's player.
    pub fn text(&self, names: &[String]) -> String {
        let mut rows: BTreeMap<i64, Row> = BTreeMap::new();
        let mut put = |at: Point, text: String, align: Align| {
            let [across, down] = [at.x, at.y].map(|place| (place * PARTS).round() as i64);
            rows.entry(down).or_default().insert(across, (text, align));
        };
        for shape in &self.shapes {
            match shape.kind {
                Kind::Grid { lattice, columns, rows, .. } => (0..columns * rows).for_each(|cell| {
                    put(lattice.point((cell % columns) as f32, (cell / columns) as f32), ".".to_owned(), Align::Centre);
                }),
                Kind::Label(align) => put(shape.area.centre, shape.words.line(names), align),
                _ => text_of(shape).into_iter().for_each(|text| put(shape.area.centre, text, Align::Centre)),
            }
        }
        let fits = |&part: &i64| rows.values().all(|row| is_spaced(row, part));
        let part = (1..WIDEST_PART).find(fits).unwrap_or(WIDEST_PART);
        let left = rows.values().flat_map(|row| placed(row, part)).map(|(start, _)| start).min().unwrap_or(0);
        let heading = self.heading.iter().map(|words| words.line(names));
        let body = rows.values().map(|row| line(row, part, left));
        Vec::from_iter(heading.chain(body).chain(self.captions.iter().map(|words| words.line(names)))).join("\n")
    }
}

fn text_of(shape: &Shape) -> Option<String> {
    let text = &shape.words.text;
    match shape.kind {
        Kind::Die { pips } => Some(format!("[{pips}]")),
        Kind::Card if text.is_empty() => Some("??".to_owned()),
        Kind::Mark | Kind::Line { .. } => None,
        _ if !text.is_empty() => Some(text.clone()),
        Kind::Disc | Kind::Cell | Kind::Counter => shape.words.seat.map(|seat| MARKS[seat % MARKS.len()].to_owned()),
        _ => None,
    }
}

/// Each text of a row and the column where it starts, if a part of a cell is `part` columns wide.
fn placed(row: &Row, part: i64) -> impl Iterator<Item = (i64, &str)> {
    row.iter().map(move |(across, (text, align))| {
        let before = match align {
            Align::Left => 0,
            Align::Centre => width(text) / 2,
            Align::Right => width(text) - 1,
        };
        (across * part - before, text.as_str())
    })
}

fn is_spaced(row: &Row, part: i64) -> bool {
    placed(row, part).zip(placed(row, part).skip(1)).all(|((start, text), (next, _))| start + width(text) < next)
}

fn line(row: &Row, part: i64, left: i64) -> String {
    let mut line = String::new();
    for (start, text) in placed(row, part) {
        let gap = (start - left - width(&line)).max(i64::from(!line.is_empty()));
        line.extend([" ".repeat(gap as usize).as_str(), text]);
    }
    line
}

fn width(text: &str) -> i64 {
    text.chars().count() as i64
}
