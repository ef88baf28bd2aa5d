//! A saved copy of a game in progress, which can be inspected or resumed.

use plotwright_core::{
    Error, Match, Memory, Move, Outcome, Panel, Position, Reply, Result, Status, Turn, WrittenPosition,
};

use super::seating::{SeatAssignment, Seating};

/// Its seats are numbered as those of the `MatchRunner` that saved it.
pub struct SavedGame {
    pub(super) seating: Seating,
    pub(super) matches: Vec<Box<dyn Match>>,
    pub(super) seats: Vec<SavedSeat>,
    /// The memory that this copy takes up.
    pub bytes: usize,
}

pub(super) struct SavedSeat {
    /// The script's private state, or `None` if the player is not a script.
    pub memory: Option<Memory>,
    pub plot: String,
    pub fault: Option<Error>,
}

/// A position as one seat sees it, with that seat's number in the position.
pub struct SeatView {
    pub position: Box<dyn Position>,
    pub seat: usize,
}

impl SavedGame {
    /// The display panel of each seat.
    pub fn panels(&self) -> Result<Vec<Panel>> {
        self.seating.panels(&self.matches)
    }

    /// The outcome so far of each seat.
    pub fn outcomes(&self) -> Vec<Outcome> {
        self.seating.in_order(self.matches.iter().map(|game| game.outcomes()))
    }

    /// The side that plays a seat.
    pub fn side_at(&self, seat: usize) -> usize {
        self.seating.assignments[seat].side
    }

    pub fn memory(&self, seat: usize) -> Option<&Memory> {
        self.seats[seat].memory.as_ref()
    }

    /// The plot that a seat was in, or an empty string.
    pub fn plot(&self, seat: usize) -> &str {
        &self.seats[seat].plot
    }

    /// The position that the seat will be shown if it decides in the next step, or else its current view. In a
    /// real-time game the two differ, since much can happen within a step before the seat is asked.
    pub fn view(&self, seat: usize) -> Result<SeatView> {
        let (game, seat) = self.match_of(seat);
        let mut copy = game.fork();
        while !copy.is_over() {
            match copy.advance()? {
                Status::Decide(turn) if turn.seat == seat => {
                    return Ok(SeatView::of(turn));
                }
                // A forfeit takes effect only after the step, so it changes nothing that a later seat is shown.
                Status::Decide(_) => copy.reply(Reply::Forfeit),
                Status::Replayed(..) | Status::Forecast(_) => {}
                Status::Ask(..) | Status::StepEnded => break,
            }
        }
        Ok(SeatView { position: game.view(seat)?, seat })
    }

    /// The moves that the person at this seat may make.
    pub fn choices(&self, seat: usize) -> Vec<Move> {
        let (game, seat) = self.match_of(seat);
        game.choices(seat)
    }

    /// The match that a seat plays in, and the seat's number within that match.
    fn match_of(&self, seat: usize) -> (&dyn Match, usize) {
        let SeatAssignment { match_index, seat, .. } = self.seating.assignments[seat];
        (&*self.matches[match_index], seat)
    }
}

impl SeatView {
    pub fn of(turn: Turn<'_>) -> Self {
        Self { position: turn.position.fork(), seat: turn.seat }
    }

    /// The position as text, with the plot that the script was in before it. `None` if the game has no such text.
    pub fn written(&self, previous_plot: &str) -> Result<Option<WrittenPosition>> {
        let previous_plot = (!previous_plot.is_empty()).then(|| previous_plot.to_owned());
        Ok(self.position.written(self.seat)?.map(|written| WrittenPosition { previous_plot, ..written }))
    }

    /// Like `written`, but it is an error if the game has no such text.
    pub fn must_be_written(&self, previous_plot: &str) -> Result<WrittenPosition> {
        self.written(previous_plot)?.ok_or_else(|| Error::input("this position cannot be written down"))
    }

    pub fn turn(&self) -> Turn<'_> {
        Turn { position: &*self.position, seat: self.seat }
    }
}

impl std::fmt::Debug for SeatView {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("SeatView").field(&self.position.draw(self.seat)).finish()
    }
}
