//! Who chooses a seat's moves, in the modes where a move is a whole placement.

use plotwright_core::{Move, SeatControl, TapeReader};

use super::cursor::Cursor;

#[derive(Clone)]
pub enum Controller {
    Agent,
    Keys(Cursor),
    Tape(TapeReader),
}

impl Controller {
    pub fn new(control: &SeatControl) -> Self {
        match control {
            SeatControl::Agent | SeatControl::PonderingAgent => Self::Agent,
            SeatControl::Keys => Self::Keys(Cursor::default()),
            SeatControl::Tape(text) => Self::Tape(TapeReader::new(text)),
        }
    }

    /// Records the placement that a person has picked. It does nothing for an agent or a tape.
    pub fn pick(&mut self, mv: Move) {
        if let Self::Keys(cursor) = self {
            cursor.choice = Some(mv.into());
        }
    }
}
