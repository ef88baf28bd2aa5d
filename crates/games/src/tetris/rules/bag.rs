//! The pieces that the randomiser may deal next.

use super::fields::Randomizer;
use super::piece::Piece;

/// A bit for each piece that has left the bag, in the order of `Piece::ALL`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Bag(u8);

const ALL_DEALT: u8 = (1 << Piece::ALL.len()) - 1;

impl Bag {
    /// With none left, the next bag is whole.
    pub fn holding(pieces: &[Piece]) -> Self {
        let left = pieces.iter().fold(0, |left, &piece| left | 1 << piece as u8);
        Self(if left == 0 { 0 } else { ALL_DEALT ^ left })
    }

    /// All equally likely, and never none.
    #[inline]
    pub fn pieces(self) -> impl Iterator<Item = Piece> {
        Piece::ALL.into_iter().filter(move |&piece| self.holds(piece))
    }

    #[inline]
    pub fn count(self) -> usize {
        Piece::ALL.len() - self.0.count_ones() as usize
    }

    /// `index` is below `count`.
    #[inline]
    pub fn piece(self, index: usize) -> Piece {
        if self.0 == 0 { Piece::ALL[index] } else { self.pieces().nth(index).unwrap_or(Piece::T) }
    }

    /// A piece that it does not hold, as a given queue may have, opens the next bag.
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
