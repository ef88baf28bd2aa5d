//! Compiles a scoring hook across lanes, so that one pass of SIMD instructions scores several moves.
//!
//! The vector code has no branches. Every block runs, under a mask of the lanes that reach it, and where branches meet,
//! each lane selects its own value. Integers are held as floats, which is exact while they are small. If any lane would
//! bail, or has an integer that is too large, the scalar code takes over for one lane.

mod emitter;
mod plan;

pub use emitter::emit;
pub use plan::Plan;

/// Cranelift's vectors are 128 bits wide on every processor.
pub const LANES: i64 = 2;
