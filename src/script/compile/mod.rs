//! Compiles the pure hooks: syntax, then a small typed IR, then Cranelift.
//!
//! The interpreter defines what a script means. Compiled code handles the ordinary path of a call,
//! and *bails* at anything else (an overflow, a bad index, a `throw`, a spent budget). The
//! interpreter then runs that one call, so every error is Rhai's own, with its line.

mod backend;
mod compiled;
mod context;
mod ir;
mod layout;
mod lower;
mod machine;

pub use compiled::{CompiledHook, lower};
pub use context::LINE_COLUMNS;
pub use layout::{Input, Layout};
pub use lower::Lowered;
pub use machine::{HookCall, Machine};
