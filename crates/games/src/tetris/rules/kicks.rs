//! Kick tables: the shifts that a turning piece tries until one fits.

use std::sync::{Arc, LazyLock};

use super::board::Board;
use super::piece::{Location, Offset, Piece};

/// The O covers the same cells however it is turned.
pub const TURNING_PIECES: [Piece; 6] = [Piece::J, Piece::L, Piece::S, Piece::T, Piece::Z, Piece::I];
/// How far a kick may reach, in columns or rows.
pub const LONGEST_KICK: i8 = 4;

/// From one rotation to another, each counted in clockwise quarters from the spawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rotation {
    pub from: u8,
    pub to: u8,
}

/// By piece, and by the rotations before and after: the shifts of the centre, the first try included.
type Tries = [[[Vec<Offset>; 4]; 4]; 7];

#[derive(Clone, Debug, PartialEq)]
pub struct KickTable {
    tries: Arc<Tries>,
    is_srs: bool,
}

static SRS: LazyLock<KickTable> = LazyLock::new(|| {
    let of_piece = |piece: Piece| [0, 1, 2, 3].map(|from| [0, 1, 2, 3].map(|to| piece.kicks(from, to).to_vec()));
    KickTable { tries: Arc::new(Piece::ALL.map(of_piece)), is_srs: true }
});

impl Rotation {
    /// Quarter turns, and then half turns.
    pub fn all() -> impl Iterator<Item = Self> {
        [1, 3, 2].into_iter().flat_map(|quarters| (0..4).map(move |from| Self { from, to: (from + quarters) & 3 }))
    }
}

impl Default for KickTable {
    fn default() -> Self {
        Self::srs()
    }
}

impl KickTable {
    pub fn srs() -> Self {
        SRS.clone()
    }

    /// TETR.IO's: the I kicks alike to both sides, and half turns have kicks of their own.
    pub fn srs_plus() -> Self {
        let mut table = Self::srs();
        let of_i: [(u8, u8, [Offset; 4]); 5] = [
            (0, 1, [(1, 0), (-2, 0), (-2, -1), (1, 2)]),
            (1, 0, [(-1, 0), (2, 0), (-1, -2), (2, 1)]),
            (2, 1, [(-2, 0), (1, 0), (-2, 1), (1, -2)]),
            (3, 2, [(1, 0), (-2, 0), (1, 2), (-2, -1)]),
            (0, 3, [(-1, 0), (2, 0), (2, -1), (-1, 2)]),
        ];
        for (from, to, kicks) in of_i {
            table.set(Piece::I, Rotation { from, to }, &kicks);
        }
        let from_flat: [Offset; 5] = [(0, 1), (1, 1), (-1, 1), (1, 0), (-1, 0)];
        let from_upright: [Offset; 5] = [(1, 0), (1, 2), (1, 1), (0, 2), (0, 1)];
        let half_turns =
            [from_flat, from_upright, from_flat.map(|(x, y)| (-x, -y)), from_upright.map(|(x, y)| (-x, y))];
        for piece in TURNING_PIECES {
            for (from, kicks) in (0..).zip(half_turns) {
                let count = if piece == Piece::I { 1 } else { kicks.len() };
                table.set(piece, Rotation { from, to: from ^ 2 }, &kicks[..count]);
            }
        }
        table
    }

    /// Pieces turn only where they stand.
    pub fn empty() -> Self {
        let mut table = Self::srs();
        for piece in TURNING_PIECES {
            for rotation in Rotation::all() {
                table.set(piece, rotation, &[]);
            }
        }
        table
    }

    #[inline]
    pub fn is_srs(&self) -> bool {
        self.is_srs
    }

    /// The shifts of the centre that a turn tries, in order.
    #[inline]
    pub fn tries(&self, piece: Piece, Rotation { from, to }: Rotation) -> &[Offset] {
        &self.tries[piece as usize][usize::from(from & 3)][usize::from(to & 3)]
    }

    /// As tables are published: counted from the first try, which is left out.
    pub fn kicks(&self, piece: Piece, rotation: Rotation) -> Vec<Offset> {
        let tries = self.tries(piece, rotation);
        tries[1..].iter().map(|&(x, y)| (x - tries[0].0, y - tries[0].1)).collect()
    }

    pub fn set(&mut self, piece: Piece, Rotation { from, to }: Rotation, kicks: &[Offset]) {
        let tries = &mut Arc::make_mut(&mut self.tries)[piece as usize][usize::from(from)][usize::from(to)];
        let first = tries[0];
        tries.truncate(1);
        tries.extend(kicks.iter().map(|&(x, y)| (first.0 + x, first.1 + y)));
        self.is_srs = self.tries == SRS.tries;
    }

    /// The piece after `quarters` clockwise quarter turns, if any try fits.
    pub fn turned(&self, board: &Board, at: Location, quarters: u8) -> Option<Location> {
        let turned = Location { rotation: (at.rotation + quarters) & 3, ..at };
        let tries = self.tries(at.piece, Rotation { from: at.rotation, to: turned.rotation });
        tries.iter().map(|&(dx, dy)| turned.shifted(dx, dy)).find(|&kicked| board.fits(kicked))
    }
}
