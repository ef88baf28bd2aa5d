//! The pieces that the randomiser may deal next.

use super::{Piece, Randomizer};

/// The state of the 7-bag: a bit for each piece that has been dealt from it, in the order of `Piece::ALL`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Bag(u8);

const ALL_DEALT: u8 = (1 << Piece::ALL.len()) - 1;

impl Bag {
    /// A bag with only these pieces left. An empty list gives a fresh, full bag.
    pub fn holding(pieces: &[Piece]) -> Self {
        let left = pieces.iter().fold(0, |left, &piece| left | 1 << piece as u8);
        Self(if left == 0 { 0 } else { ALL_DEALT ^ left })
    }

    /// The pieces that may be dealt next. There is always at least one, and all are equally likely.
    #[inline]
    pub fn pieces(self) -> impl Iterator<Item = Piece> {
        Piece::ALL.into_iter().filter(move |&piece| self.holds(piece))
    }

    #[inline]
    pub fn count(self) -> usize {
        Piece::ALL.len() - self.0.count_ones() as usize
    }

    /// The piece at `index` in `pieces`. The index must be below `count`.
    #[inline]
    pub fn piece(self, index: usize) -> Piece {
        if self.0 == 0 { Piece::ALL[index] } else { self.pieces().nth(index).unwrap_or(Piece::T) }
    }

    /// Removes a dealt piece. If it is not in the bag, as can happen with a user's queue, a new bag is opened first.
    #[inline]
    pub fn deal(&mut self, piece: Piece, randomizer: Randomizer) {
        if randomizer == Randomizer::Uniform {
            return;
        }
        if !self.holds(piece) {
            self.0 = 0;
        }
        self.0 |= 1 << piece as u8;
        if self.0 == ALL_DEALT {
            self.0 = 0;
        }
    }

    #[inline]
    fn holds(self, piece: Piece) -> bool {
        self.0 >> piece as u8 & 1 == 0
    }
}
