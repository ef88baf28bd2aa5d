//! One position of a suite, set up and checked, with what is expected of a script there.

use std::path::Path;

use plotwright_core::text::Place;
use plotwright_core::{Actor, Error, GivenPosition, Move, Result, Rules, view_of};

use crate::SeatView;

pub struct Case {
    pub name: Option<String>,
    /// Where the case is written.
    pub place: Place,
    pub view: SeatView,
    pub previous_plot: Option<String>,
    /// The script must play one of these, if there are any.
    pub best: Vec<Move>,
    pub avoid: Vec<Move>,
    /// The plot that the script must be in. An empty name stands for no plot.
    pub plot: Option<String>,
    /// What the script must answer to the game's other questions, by the name of the hook.
    pub answers: Vec<(&'static str, Amount)>,
}

/// The size of an answer, such as the lines that `attack` sends.
#[derive(Clone, Copy)]
pub enum Amount {
    Any,
    Exactly(u64),
}

impl Case {
    /// Sets up a case that expects nothing yet.
    pub(super) fn new(given: GivenPosition<'_>, rules: &Rules, place: Place) -> Result<Self> {
        let set_up = || {
            let given = rules.unpacked(given)?;
            let position = rules.set.set_up(&given)?;
            let Actor::Seat(seat) = position.actor() else {
                return Err(Error::input("the game is over in this position, so there is no move to test"));
            };
            Ok((SeatView { position: view_of(&*position, seat)?, seat }, given.previous_plot))
        };
        let (view, previous_plot) = set_up().map_err(|error| relocated(error, &place))?;
        Ok(Self {
            name: None,
            place,
            view,
            previous_plot,
            best: Vec::new(),
            avoid: Vec::new(),
            plot: None,
            answers: Vec::new(),
        })
    }

    pub fn line(&self) -> usize {
        self.place.source.line_and_column(self.place.span.start).line
    }

    pub fn allows(&self, mv: Move) -> bool {
        (self.best.is_empty() || self.best.contains(&mv)) && !self.avoid.contains(&mv)
    }

    pub fn expects_nothing(&self) -> bool {
        self.best.is_empty() && self.avoid.is_empty() && self.plot.is_none() && self.answers.is_empty()
    }

    /// Refuses a case that no script could pass.
    pub(super) fn checked(self) -> Result<Self> {
        let refusal = |message: String| Error::input(message).at(&self.place.source, self.place.span.clone());
        if let Some(&both) = self.best.iter().find(|mv| self.avoid.contains(mv)) {
            let name = self.view.position.move_name(both)?;
            return Err(refusal(format!("`{name}` is both a best move and one to avoid")));
        }
        if !self.view.position.moves().into_iter().any(|mv| self.allows(mv)) {
            return Err(refusal("this case avoids every legal move".to_owned()));
        }
        Ok(self)
    }
}

/// Moves an error in a case's board or moves to the place where the suite has them. An error in another file stays
/// there, and names the case.
fn relocated(error: Error, case: &Place) -> Error {
    let Place { source, span } = case;
    let Some(inner) = error.place().cloned() else { return error.at(source, span.clone()) };
    if Path::new(inner.source.name()).is_file() {
        let line = source.line_and_column(span.start).line;
        return error.note(format!("in the case at {}:{line}", source.name()));
    }
    // The line of the inner text that has the error is written within the case, unless it has escapes.
    let text = inner.source.text();
    let start = text[..text.floor_char_boundary(inner.span.start)].rfind('\n').map_or(0, |end| end + 1);
    let line = text[start..].lines().next().unwrap_or_default();
    let found = source.text()[span.clone()].find(line).map(|at| span.start + at + inner.span.start - start);
    error.without_place().at(source, found.map_or(span.clone(), |at| at..at + inner.span.len().min(line.len())))
}
