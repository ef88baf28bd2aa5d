//! The integer types that hold a column in a SIMD lane. A low stack fits `u16`, which doubles the boards per vector.

use fearless_simd::prelude::*;
use fearless_simd::{SimdIntElement, u8x16};
use plotwright_core::Move;

pub trait Word: SimdIntElement + Into<u32> + 'static {
    type Lanes<S: Simd>: SimdInt<S, Element = Self>;
    const ROWS: u32;

    /// Converts a value by dropping the bits that do not fit.
    fn truncated(value: u32) -> Self;

    fn signed(self) -> i32;

    /// One more than the index of each lane's highest set bit, or 0 if none is set. For a column, this is its height.
    fn bit_length<S: Simd>(words: Self::Lanes<S>) -> Self::Lanes<S>;

    /// Computes `1 << index` in each lane. Every index must be below `ROWS`.
    fn bit<S: Simd>(simd: S, indices: Self::Lanes<S>) -> Self::Lanes<S>;

    /// Loads one move for each lane, and returns their low and their high 16 bits.
    fn halves<S: Simd>(simd: S, moves: &[Move]) -> [Self::Lanes<S>; 2];

    /// A byte shuffle: the low two bytes of each lane are replaced by the bytes of `table` that they index.
    fn look_up<S: Simd>(simd: S, table: u8x16<S>, bytes: Self::Lanes<S>) -> Self::Lanes<S>;

    #[inline(always)]
    fn splat<S: Simd>(simd: S, value: u32) -> Self::Lanes<S> {
        Self::Lanes::splat(simd, Self::truncated(value))
    }
}

/// The highest stack that may use 16-bit columns. The kernels rely on an empty row above the stack.
pub const NARROW_HEIGHT: u32 = 15;

/// Subtracting this from the biased exponent of an `f32` gives the bit length of the integer that it holds.
const EXPONENT_BIAS: u16 = 126;

impl Word for u16 {
    type Lanes<S: Simd> = S::u16s;
    const ROWS: u32 = 16;

    #[inline(always)]
    fn truncated(value: u32) -> Self {
        value as Self
    }

    #[inline(always)]
    fn signed(self) -> i32 {
        self.cast_signed().into()
    }

    #[inline(always)]
    fn bit_length<S: Simd>(words: S::u16s) -> S::u16s {
        let pairs: S::u32s = words.bitcast();
        let low = as_float::<S>(pairs & 0xffff) >> 16u32;
        let high = as_float::<S>(pairs >> 16u32) & 0xffff_0000;
        ((low | high).bitcast::<S::u16s>() >> 7u32).saturating_sub(EXPONENT_BIAS)
    }

    /// Uses a table look-up for each byte, because AVX2 has no per-lane shift for 16-bit lanes.
    #[inline(always)]
    fn bit<S: Simd>(simd: S, indices: S::u16s) -> S::u16s {
        let powers = u8x16::simd_from(simd, [1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0]);
        let for_each_byte = (indices | indices << 8u32) ^ 0x0800;
        Self::look_up(simd, powers, for_each_byte)
    }

    #[inline(always)]
    fn halves<S: Simd>(simd: S, moves: &[Move]) -> [S::u16s; 2] {
        let (first, second) = moves.split_at(S::u32s::LEN);
        let first: S::u16s = S::u32s::from_fn(simd, |lane| first[lane].0).bitcast();
        let second: S::u16s = S::u32s::from_fn(simd, |lane| second[lane].0).bitcast();
        first.deinterleave(second).into()
    }

    #[inline(always)]
    fn look_up<S: Simd>(_: S, table: u8x16<S>, bytes: S::u16s) -> S::u16s {
        S::u8s::block_splat(table).swizzle_dyn_within_blocks(bytes.to_bytes()).bitcast()
    }
}

impl Word for u32 {
    type Lanes<S: Simd> = S::u32s;
    const ROWS: u32 = 32;

    #[inline(always)]
    fn truncated(value: u32) -> Self {
        value
    }

    #[inline(always)]
    fn signed(self) -> i32 {
        self.cast_signed()
    }

    #[inline(always)]
    fn bit_length<S: Simd>(words: S::u32s) -> S::u32s {
        // With the bit below the highest cleared, rounding cannot carry into the exponent.
        let sparse = words & !(words >> 1u32);
        (as_float::<S>(sparse) >> 23u32).saturating_sub(u32::from(EXPONENT_BIAS))
    }

    #[inline(always)]
    fn bit<S: Simd>(simd: S, indices: S::u32s) -> S::u32s {
        S::u32s::splat(simd, 1) << indices
    }

    #[inline(always)]
    fn halves<S: Simd>(simd: S, moves: &[Move]) -> [S::u32s; 2] {
        let whole = S::u32s::from_fn(simd, |lane| moves[lane].0);
        [whole & 0xffff, whole >> 16u32]
    }

    #[inline(always)]
    fn look_up<S: Simd>(simd: S, table: u8x16<S>, bytes: S::u32s) -> S::u32s {
        u16::look_up(simd, table, bytes.bitcast()).bitcast::<S::u32s>() & 0xffff
    }
}

/// Converts each number to `f32` and returns the float's bits. The exponent gives the number's highest set bit.
#[inline(always)]
fn as_float<S: Simd>(numbers: S::u32s) -> S::u32s {
    let floats: S::f32s = numbers.bitcast::<S::i32s>().to_float();
    floats.bitcast()
}

/// Aligns the caller's stack frame to a cache line. Otherwise half of the vectors that it spills would straddle two.
#[inline(always)]
pub fn align_stack() {
    #[repr(align(64))]
    struct Line(#[expect(dead_code)] u8);
    std::hint::black_box(&mut Line(0));
}

// The bit casts above split a lane into narrower ones, and assume that the low half comes first.
const _: () = assert!(cfg!(target_endian = "little"));
