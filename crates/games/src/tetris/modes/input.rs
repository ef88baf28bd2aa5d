//! What a player can do to a falling piece, and the keys for it.

use plotwright_core::{Key, KeyBinding};

use crate::tetris::rules::{Location, Well};

pub const KEY_BINDINGS: [KeyBinding; 6] = [
    KeyBinding { keys: &[Key::Left, Key::Down, Key::Right], label: "←↓→", action: "move" },
    KeyBinding { keys: &[Key::Up, Key::Char('x')], label: "↑ z", action: "turn" },
    KeyBinding { keys: &[Key::Char('z')], label: "", action: "turn back" },
    KeyBinding { keys: &[Key::Char('a')], label: "", action: "half turn" },
    KeyBinding { keys: &[Key::Char(' ')], label: "space", action: "drop" },
    KeyBinding { keys: &[Key::Char('c')], label: "c", action: "hold" },
];

/// One action on a falling piece. The numbers are stored in replays, so they must not change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Input {
    Left = 0,
    Right = 1,
    Clockwise = 2,
    Anticlockwise = 3,
    HalfTurn = 4,
    Down = 5,
    Drop = 6,
    Hold = 7,
}

impl Input {
    pub const ALL: [Self; 8] = [
        Self::Left,
        Self::Right,
        Self::Clockwise,
        Self::Anticlockwise,
        Self::HalfTurn,
        Self::Down,
        Self::Drop,
        Self::Hold,
    ];

    pub fn from_key(key: Key) -> Option<Self> {
        match key {
            Key::Left => Some(Self::Left),
            Key::Right => Some(Self::Right),
            Key::Down => Some(Self::Down),
            Key::Up | Key::Char('x') => Some(Self::Clockwise),
            Key::Char('z') => Some(Self::Anticlockwise),
            Key::Char('a') => Some(Self::HalfTurn),
            Key::Char(' ') => Some(Self::Drop),
            Key::Char('c') => Some(Self::Hold),
            Key::Char(_) => None,
        }
    }

    pub fn is_turn(self) -> bool {
        matches!(self, Self::Clockwise | Self::Anticlockwise | Self::HalfTurn)
    }

    /// The piece's location after this input, or `None` if the input is blocked or does not move the piece.
    pub fn applied(self, well: &Well, at: Location) -> Option<Location> {
        let (rules, board) = (&well.rules, &well.state.board);
        let shifted = |dx, dy| Some(at.shifted(dx, dy)).filter(|&moved| board.fits(moved));
        match self {
            Self::Left => shifted(-1, 0),
            Self::Right => shifted(1, 0),
            Self::Down => shifted(0, -1),
            Self::Clockwise => rules.kicks.turned(board, at, 1),
            Self::HalfTurn if !rules.half_turns => None,
            Self::HalfTurn => rules.kicks.turned(board, at, 2),
            Self::Anticlockwise => rules.kicks.turned(board, at, 3),
            Self::Drop => Some(board.landing(at)),
            Self::Hold => None,
        }
    }
}
