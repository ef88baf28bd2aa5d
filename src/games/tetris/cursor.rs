//! The piece that a person steers when the game waits for them.

use super::piece::{Location, Placement};
use super::route::Input;
use super::rules::Mode;
use super::well::Well;
use crate::game::{Key, Panel};

#[derive(Default)]
pub struct Cursor {
    /// `None` while the piece is at its spawn.
    moved_to: Option<Location>,
    held: bool,
    just_turned: bool,
    pub choice: Option<Placement>,
}

impl Cursor {
    pub fn press(&mut self, key: Key, well: &Well, legal: &[Placement]) {
        let Some(at) = self.location(well) else { return };
        let board = &well.position.board;
        match Input::from_key(key) {
            Input::Hold if legal.iter().any(|placement| placement.held) => {
                *self = Self { held: !self.held, ..Self::default() }
            }
            Input::HalfTurn if !well.rules.half_turns => {}
            Input::Down if well.rules.mode == Mode::Drops => {}
            Input::Drop => {
                let landing = board.landing(at);
                let here = legal.iter().filter(|placement| placement.location == landing.canonical());
                self.choice = match self.just_turned && landing == at {
                    true => here.max_by_key(|placement| placement.spin).copied(),
                    false => here.min_by_key(|placement| placement.spin).copied(),
                };
            }
            input => {
                if let Some(moved) = input.applied(board, at) {
                    (self.moved_to, self.just_turned) = (Some(moved), input.is_turn());
                }
            }
        }
    }

    pub fn panel(&self, well: &Well) -> Panel {
        let at = self.location(well);
        well.panel(at, &[], at.map(|at| well.position.board.landing(at)))
    }

    fn location(&self, well: &Well) -> Option<Location> {
        let piece =
            if self.held { well.position.alternative(&well.rules, &well.queue)? } else { *well.queue.first()? };
        self.moved_to.or(match well.rules.mode {
            // Above the well, where nothing is in its way.
            Mode::Drops => Some(Location::spawn(piece, well.rules.height + 2)),
            _ => well.position.spawn(&well.rules, piece),
        })
    }
}
