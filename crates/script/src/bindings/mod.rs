//! The values that hooks are given, as the interpreter and compiled code see them.

pub mod lookahead;
pub mod marshal;
pub mod on_demand;
pub mod properties;
pub mod python;
pub mod subjects;
