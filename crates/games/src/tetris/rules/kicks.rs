//! Kick tables: the offsets that a rotating piece tests, in order, until one fits.

use std::sync::{Arc, LazyLock};

use super::piece::Offset;
use super::{Board, Location, Piece};

/// Every piece but the O, which covers the same cells in all rotations.
pub const TURNING_PIECES: [Piece; 6] = [Piece::J, Piece::L, Piece::S, Piece::T, Piece::Z, Piece::I];
/// How far a kick may reach, in columns or rows.
pub const LONGEST_KICK: i8 = 4;

/// A turn from one orientation to another. Each is counted in clockwise quarter turns from the spawn orientation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rotation {
    pub from: u8,
    pub to: u8,
}

/// The offsets of the centre to test, including the unkicked first one, indexed by piece, `from` and `to`.
type KickTests = [[[Vec<Offset>; 4]; 4]; 7];

#[derive(Clone, Debug, PartialEq)]
pub struct KickTable {
    tests: Arc<KickTests>,
    is_srs: bool,
}

static SRS: LazyLock<KickTable> = LazyLock::new(|| {
    let of_piece = |piece: Piece| [0, 1, 2, 3].map(|from| [0, 1, 2, 3].map(|to| piece.kicks(from, to).to_vec()));
    KickTable { tests: Arc::new(Piece::ALL.map(of_piece)), is_srs: true }
});

impl Rotation {
    /// All twelve rotations: the quarter turns, and then the half turns.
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

    /// SRS+, as in TETR.IO: the I's kicks are symmetric, and half turns have their own kicks.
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

    /// A table with no kicks, so that a piece can only rotate in place.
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

    /// The offsets of the centre that a rotation tests, in order.
    #[inline]
    pub fn tests(&self, piece: Piece, Rotation { from, to }: Rotation) -> &[Offset] {
        &self.tests[piece as usize][usize::from(from & 3)][usize::from(to & 3)]
    }

    /// The kicks in the form that tables are published in: relative to the first test, which is left out.
    pub fn kicks(&self, piece: Piece, rotation: Rotation) -> Vec<Offset> {
        let tests = self.tests(piece, rotation);
        tests[1..].iter().map(|&(x, y)| (x - tests[0].0, y - tests[0].1)).collect()
    }

    pub fn set(&mut self, piece: Piece, Rotation { from, to }: Rotation, kicks: &[Offset]) {
        let tests = &mut Arc::make_mut(&mut self.tests)[piece as usize][usize::from(from)][usize::from(to)];
        let first = tests[0];
        tests.truncate(1);
        tests.extend(kicks.iter().map(|&(x, y)| (first.0 + x, first.1 + y)));
        self.is_srs = self.tests == SRS.tests;
    }

    /// The piece after `quarters` clockwise quarter turns, or `None` if no kick test fits.
    pub fn turned(&self, board: &Board, at: Location, quarters: u8) -> Option<Location> {
        let turned = Location { rotation: (at.rotation + quarters) & 3, ..at };
        let tests = self.tests(at.piece, Rotation { from: at.rotation, to: turned.rotation });
        tests.iter().map(|&(dx, dy)| turned.shifted(dx, dy)).find(|&kicked| board.fits(kicked))
    }
}
