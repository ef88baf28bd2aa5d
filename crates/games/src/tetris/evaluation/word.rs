//! The two widths of a column in a vector. A low stack fits in 16 bits, and so twice as many boards in a vector.

use fearless_simd::prelude::*;
use fearless_simd::{SimdIntElement, u8x16};
use plotwright_core::Move;

pub trait Word: SimdIntElement + Into<u32> + 'static {
    type Lanes<S: Simd>: SimdInt<S, Element = Self>;
    const ROWS: u32;

    /// Keeps the bits that fit.
    fn cut(value: u32) -> Self;

    fn signed(self) -> i32;

    /// One more than the index of the highest set bit, or 0.
    fn top<S: Simd>(words: Self::Lanes<S>) -> Self::Lanes<S>;

    /// Each index is below `ROWS`.
    fn bit<S: Simd>(simd: S, indices: Self::Lanes<S>) -> Self::Lanes<S>;

    /// The low and the high 16 bits of a move for each lane.
    fn halves<S: Simd>(simd: S, moves: &[Move]) -> [Self::Lanes<S>; 2];

    /// The two bytes of `table` that the low two bytes of each lane name.
    fn look_up<S: Simd>(simd: S, table: u8x16<S>, bytes: Self::Lanes<S>) -> Self::Lanes<S>;

    #[inline(always)]
    fn splat<S: Simd>(simd: S, value: u32) -> Self::Lanes<S> {
        Self::Lanes::splat(simd, Self::cut(value))
    }
}

/// The highest stack for 16 bits. Kernels count on an empty row above it.
pub const NARROW_HEIGHT: u32 = 15;

/// The exponent of a float that holds 1, less one.
const EXPONENT_BIAS: u16 = 126;

impl Word for u16 {
    type Lanes<S: Simd> = S::u16s;
    const ROWS: u32 = 16;

    #[inline(always)]
    fn cut(value: u32) -> Self {
        value as Self
    }

    #[inline(always)]
    fn signed(self) -> i32 {
        self.cast_signed().into()
    }

    #[inline(always)]
    fn top<S: Simd>(words: S::u16s) -> S::u16s {
        let pairs: S::u32s = words.bitcast();
        let low = as_float::<S>(pairs & 0xffff) >> 16u32;
        let high = as_float::<S>(pairs >> 16u32) & 0xffff_0000;
        ((low | high).bitcast::<S::u16s>() >> 7u32).saturating_sub(EXPONENT_BIAS)
    }

    /// Looked up a byte at a time, because AVX2 cannot shift each of these lanes by its own amount.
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
    fn cut(value: u32) -> Self {
        value
    }

    #[inline(always)]
    fn signed(self) -> i32 {
        self.cast_signed()
    }

    #[inline(always)]
    fn top<S: Simd>(words: S::u32s) -> S::u32s {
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

/// The bits of each number as a float, whose exponent tells its highest bit.
#[inline(always)]
fn as_float<S: Simd>(numbers: S::u32s) -> S::u32s {
    let floats: S::f32s = numbers.bitcast::<S::i32s>().to_float();
    floats.bitcast()
}

/// Makes the caller's frame start on a cache line. Otherwise half of the vectors that it spills would straddle two.
#[inline(always)]
pub fn align_stack() {
    #[repr(align(64))]
    struct Line(#[expect(dead_code)] u8);
    std::hint::black_box(&mut Line(0));
}

// Lanes are split into narrower ones, the lowest first.
const _: () = assert!(cfg!(target_endian = "little"));
