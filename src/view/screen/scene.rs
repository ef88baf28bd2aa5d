//! All that is on the screen at one moment, as plain data.

use crate::arena::Side;
use crate::game::{End, Panel};
use crate::text::printable;
use crate::view::side_by_side;

#[derive(Clone, Debug, Default)]
pub struct Scene {
    /// The rules, the game's number and its seed.
    pub title: String,
    /// Paused, or the speed.
    pub status: String,
    pub seats: Vec<Seat>,
    /// Oldest first.
    pub log: Vec<Entry>,
    /// Why the last move was chosen; `None` while that panel is closed.
    pub reasons: Option<Reasons>,
    /// Keys and what they do, most needed first.
    pub keys: Vec<(&'static str, &'static str)>,
}

#[derive(Clone, Debug, Default)]
pub struct Seat {
    pub name: String,
    pub panel: Panel,
    /// How the game ended for this seat, once it has.
    pub result: Option<&'static str>,
    /// Its script was last saved with a mistake.
    pub is_broken: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub tone: Tone,
    /// May have several lines.
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Plain,
    Good,
    Warning,
    Bad,
}

#[derive(Clone, Debug, Default)]
pub struct Reasons {
    pub title: String,
    /// Shown when there are no candidates.
    pub remark: String,
    /// Best first.
    pub candidates: Vec<Reason>,
}

#[derive(Clone, Debug, Default)]
pub struct Reason {
    pub label: String,
    pub value: f64,
    /// What each term added.
    pub terms: Vec<(String, f64)>,
}

impl Scene {
    /// The boards and their facts without colour or cursor movement, for a pipe or the scrollback.
    pub fn plain_text(&self) -> String {
        let block = |seat: &Seat| {
            let result = seat.result.map(|result| format!(" ({result})")).unwrap_or_default();
            let mut lines = vec![printable(&seat.name) + result.as_str()];
            lines.extend(seat.panel.grid.lines());
            lines.extend(seat.panel.facts.iter().map(|(label, value)| format!("{label} {}", printable(value))));
            lines
        };
        let boards = side_by_side(&self.seats.iter().map(block).collect::<Vec<_>>());
        format!("{}\n{}\n", printable(&self.title), boards.join("\n"))
    }
}

/// In a word, how a finished game went for the side at `seat`.
pub fn result(sides: &[Side], seat: usize) -> &'static str {
    let winners = sides.iter().filter(|side| side.place == 1).count();
    match &sides[seat] {
        Side { end: End::Forfeit, .. } => "forfeit",
        Side { end, .. } if sides.len() == 1 => end.name(),
        Side { place: 1, .. } if winners == 1 => "won",
        Side { place: 1, .. } => "draw",
        _ => "lost",
    }
}
