//! Who places a seat's pieces, where a whole placement is chosen at a time.

use plotwright_core::{Move, SeatControl, TapeReader};

use super::cursor::Cursor;

#[derive(Clone)]
pub enum Driver {
    Agent,
    Keys(Cursor),
    Tape(TapeReader),
}

impl Driver {
    pub fn new(control: &SeatControl) -> Self {
        match control {
            SeatControl::Agent | SeatControl::PonderingAgent => Self::Agent,
            SeatControl::Keys => Self::Keys(Cursor::default()),
            SeatControl::Tape(text) => Self::Tape(TapeReader::new(text)),
        }
    }

    /// For the person who steers.
    pub fn pick(&mut self, mv: Move) {
        if let Self::Keys(cursor) = self {
            cursor.choice = Some(mv.into());
        }
    }
}
