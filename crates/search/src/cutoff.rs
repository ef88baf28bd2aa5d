//! What a search does with a line that chance has made very unlikely.

/// Without a `cutoff`, lines that are less likely than this are first searched roughly.
const USUAL: f64 = 1e-4;
/// Less than any payoff can make up for. It ends the lines in which chance throws again and again.
const NEGLIGIBLE: f64 = 1e-30;
/// What a search may then spend on following every line after all.
pub const NODES_TO_BE_EXACT: u64 = 500_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cutoff {
    /// A position that is less likely is evaluated, and not searched.
    StopBelow(f64),
    /// From a position that is less likely, one outcome of chance is drawn to stand for them all. The line still goes
    /// to its full depth, so a long deal hides nothing that follows it.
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

/// How unlikely a position is, in a byte for a table: 1 if it is certain, and one more for each halving.
#[inline]
pub fn rarity(probability: f64) -> u8 {
    const EXPONENT_OF_ONE: u64 = 1023;
    let halvings = EXPONENT_OF_ONE.saturating_sub(probability.to_bits() >> 52);
    u8::try_from(halvings + 1).unwrap_or(u8::MAX)
}
