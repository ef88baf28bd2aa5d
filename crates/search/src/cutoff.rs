//! The probability cutoff: how a search treats a line that chance has made very unlikely.

/// If the script sets no `cutoff`, lines that are less likely than this are sampled in the first attempt.
const USUAL: f64 = 1e-4;
/// A probability too small for any payoff to matter. It ends lines in which chance keeps acting forever.
const NEGLIGIBLE: f64 = 1e-30;
/// The nodes that a search may spend on repeating its last pass exactly, after the default cutoff affected it.
pub const NODES_TO_BE_EXACT: u64 = 500_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cutoff {
    /// A position that is less likely than this is evaluated as a leaf.
    StopBelow(f64),
    /// At a chance node that is less likely than this, one outcome is sampled. The line still goes to its full depth,
    /// so the search can see past a long deal.
    SampleBelow(f64),
}

impl Cutoff {
    pub const USUAL: Self = Self::SampleBelow(USUAL);
    pub const EXACT: Self = Self::StopBelow(NEGLIGIBLE);

    pub fn probability(self) -> f64 {
        let (Self::StopBelow(probability) | Self::SampleBelow(probability)) = self;
        probability
    }

    #[inline]
    pub fn stops(self, probability: f64) -> bool {
        matches!(self, Self::StopBelow(least) if probability < least)
    }

    #[inline]
    pub fn samples(self, probability: f64) -> bool {
        matches!(self, Self::SampleBelow(least) if probability < least)
    }
}

/// Packs a probability into a byte for a transposition table: 1 for certainty, and one more for each halving.
#[inline]
pub fn rarity(probability: f64) -> u8 {
    const EXPONENT_OF_ONE: u64 = 1023;
    let halvings = EXPONENT_OF_ONE.saturating_sub(probability.to_bits() >> 52);
    u8::try_from(halvings + 1).unwrap_or(u8::MAX)
}
