//! Lists the placements, attacks, pieces and garbage of a match, for exports.

use plotwright_core::text::counted;
use plotwright_core::{Action, ListedMove, MoveKind};

use super::tape::placement_code;
use crate::tetris::notation::text;
use crate::tetris::rules::{Mode, Piece, Placement, WIDTH, Well};

/// It holds `None` if moves are not being listed, and each method then does nothing.
#[derive(Clone)]
pub struct MoveList(pub Option<Vec<ListedMove>>);

impl MoveList {
    pub fn moves(&self) -> &[ListedMove] {
        self.0.as_deref().unwrap_or_default()
    }

    #[inline]
    pub fn placement(&mut self, seat: usize, mode: Mode, placement: Placement) {
        self.add(MoveKind::Move, seat, || (text::describe(placement), Some(placement_code(mode, placement))));
    }

    pub fn attack(&mut self, seat: usize, target: usize, lines: u32) {
        self.add(MoveKind::Attack, seat, || (format!("{} to seat {target}", counted(lines.into(), "line")), None));
    }

    #[inline]
    pub fn piece(&mut self, seat: usize, piece: Piece) {
        self.add(MoveKind::Chance, seat, || (piece.name().to_owned(), Some(piece as u32)));
    }

    /// Lists the row of garbage that has just risen in `well`.
    pub fn garbage(&mut self, seat: usize, well: &Well) {
        let row = well.state.solid.into();
        let name = || match (0..WIDTH).find(|&x| !well.state.board.filled(x, row)) {
            Some(hole) => format!("garbage, hole x{hole}"),
            None => "garbage".to_owned(),
        };
        self.add(MoveKind::Chance, seat, || (name(), None));
    }

    #[inline]
    fn add(&mut self, kind: MoveKind, seat: usize, name_and_action: impl FnOnce() -> (String, Option<u32>)) {
        if let Some(moves) = &mut self.0 {
            let (name, action) = name_and_action();
            moves.push(ListedMove { kind, seat: Some(seat), name, action: action.map(|code| Action(code.into())) });
        }
    }
}
