//! Compiles a script's functions: syntax, then a small typed IR, then passes over that, then Cranelift.
//!
//! The interpreter defines what a script means. Compiled code handles the ordinary path of a call,
//! and *bails* at anything else (an overflow, a bad index, a `throw`, a spent budget). The
//! interpreter then runs that one call, so every error is Rhai's own, with its line.

mod backend;
mod compiled;
mod context;
mod emitter;
mod encoding;
mod explorer;
mod graph;
mod heap;
mod ir;
mod layout;
mod lower;
mod machine;
mod maths_cache;
mod natives;
mod passes;
mod rule_signature;
mod shape;
mod vectors;
mod words;

pub use compiled::{Compiled, interpreted};
pub use context::LINE_COLUMNS;
pub use encoding::{Decoder, Encoder, boolean_cell, decode, encode, is_true, range_of, shape_of};
pub use explorer::{BatchAtDepth, Explorer, Handle, PrimitiveColumns, depth_of_board};
pub use layout::{Input, Layout};
pub use lower::{ArrayCapacity, Lowered, Target, lower_function};
pub use machine::{FunctionCall, HookCall, Machine};
pub use rule_signature::{Fusion, Returns, RuleSignature, TURN_HEADER};
pub use shape::{Field, Length, MOST_MOVES, RECORD_FIELD, Shape};
pub use words::{StringTable, StringTables};
