//! Who controls a seat in the modes that have no gravity, and the piece that a person steers there with the keyboard.

use plotwright_core::{Move, Panel, SeatControl, TapeReader};

use super::Input;
use crate::tetris::notation::drawing;
use crate::tetris::notation::drawing::PieceInPlay;
use crate::tetris::rules::{Location, Mode, Placement, Well};

#[derive(Clone, Default)]
pub struct Cursor {
    /// Where the person has moved the piece, or `None` while it is at its spawn.
    moved_to: Option<Location>,
    held: bool,
    just_turned: bool,
    pub choice: Option<Placement>,
}

impl Cursor {
    pub fn press(&mut self, input: Input, well: &Well, legal: &[Placement]) {
        if input == Input::Hold && legal.iter().any(|placement| placement.held) {
            *self = Self { held: !self.held, ..Self::default() };
        }
        let Some(at) = self.location(well) else { return };
        match input {
            Input::Down if well.rules.mode == Mode::Drops => {}
            Input::Drop => self.choice = self.placement_for(at, well.state.board.landing(at), legal),
            _ => {
                if let Some(moved) = input.applied(well, at) {
                    self.moved_to = Some(moved);
                    self.just_turned = input.is_turn();
                }
            }
        }
    }

    pub fn panel(&self, well: &Well) -> Panel {
        let falling = self.location(well);
        let landing = falling.map(|at| well.state.board.landing(at));
        drawing::panel(well, &PieceInPlay { falling, route: &[], landing })
    }

    /// The legal placement for a hard drop from `at`. It is a spin only if the piece locks where a rotation left it.
    fn placement_for(&self, at: Location, landing: Location, legal: &[Placement]) -> Option<Placement> {
        let here = legal.iter().copied().filter(|placement| placement.location == landing.canonical());
        if self.just_turned && landing == at {
            here.max_by_key(|placement| placement.spin)
        } else {
            here.min_by_key(|placement| placement.spin)
        }
    }

    fn location(&self, well: &Well) -> Option<Location> {
        let piece = if self.held { well.state.alternative(&well.rules, &well.queue)? } else { *well.queue.first()? };
        self.moved_to.or(match well.rules.mode {
            // The piece hovers above the well, where nothing can block it.
            Mode::Drops => Some(Location::spawn(piece, well.rules.height + 2)),
            _ => well.state.spawn(&well.rules, piece),
        })
    }
}

/// Who chooses a seat's moves.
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

    pub fn stop_replaying(&mut self) {
        if let Self::Tape(_) = self {
            *self = Self::Agent;
        }
    }

    /// Records the placement that a person has picked. It does nothing for an agent or a tape.
    pub fn pick(&mut self, mv: Move) {
        if let Self::Keys(cursor) = self {
            cursor.choice = Some(mv.into());
        }
    }
}
