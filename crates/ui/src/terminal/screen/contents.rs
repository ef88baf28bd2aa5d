//! Everything on the screen at one moment, as plain data that the app's thread sends to the drawing thread.

use plotwright_core::text::printable;
use plotwright_core::{Candidate, Explanation, Panel};

use crate::format::{how_chosen, side_by_side};
use crate::live::LogEntry;

const CANDIDATES_SHOWN: usize = 4;

#[derive(Clone, Debug, Default)]
pub struct Screen {
    /// The rules, the game's number and its seed.
    pub title: String,
    /// The text at the top right, such as "paused" or the speed.
    pub status: String,
    pub seats: Vec<SeatDisplay>,
    /// The log's entries, oldest first.
    pub log: Vec<LogEntry>,
    /// Why the last move was chosen; `None` while that panel is closed.
    pub reasons: Option<Reasons>,
    /// The key hints, most important first, since a narrow terminal drops the last ones.
    pub keys: Vec<KeyHint>,
    /// Whether the player is typing a move's name, in which case `q` and Esc do not quit.
    pub is_typing: bool,
}

/// The names of some keys, and the action that they perform.
pub type KeyHint = (&'static str, &'static str);

#[derive(Clone, Debug, Default)]
pub struct SeatDisplay {
    pub name: String,
    pub panel: Panel,
    /// How the game ended for this seat, once it has.
    pub result: Option<&'static str>,
    /// Whether the latest save of this seat's script has an error.
    pub is_broken: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Reasons {
    pub title: String,
    /// A note above the candidates, or the reason why there are none.
    pub remark: String,
    /// The top candidate moves, best first.
    pub candidates: Vec<Candidate>,
}

impl SeatDisplay {
    /// An extra seat that a side plays in addition to its own. Its name is in parentheses, and it shows no result.
    pub fn stand_in(name: &str, panel: Panel) -> Self {
        Self { name: format!("({name})"), panel, result: None, is_broken: false }
    }
}

impl Reasons {
    pub fn of(title: String, explanation: &Explanation) -> Self {
        let played = explanation.moves.iter().skip(1).find(|candidate| Some(candidate.mv) == explanation.played);
        let remark = match played {
            Some(played) => format!("In the game it played {}.", printable(&played.label)),
            None => how_chosen(explanation).unwrap_or_default().replace('\n', " "),
        };
        let candidates = explanation.moves.iter().take(CANDIDATES_SHOWN).cloned().collect();
        Self { title, remark, candidates }
    }
}

impl Screen {
    /// The boards and their readouts as plain text without escape codes, for output that is not a terminal.
    pub fn plain_text(&self) -> String {
        let block = |seat: &SeatDisplay| {
            let result = seat.result.map(|result| format!(" ({result})")).unwrap_or_default();
            let mut lines = vec![printable(&seat.name) + result.as_str()];
            lines.extend(seat.panel.grid.lines());
            for readout in &seat.panel.readouts {
                lines.push(format!("{} {}", readout.label, printable(&readout.value)));
            }
            lines
        };
        let boards = side_by_side(&self.seats.iter().map(block).collect::<Vec<_>>());
        format!("{}\n{}\n", printable(&self.title), boards.join("\n"))
    }
}
