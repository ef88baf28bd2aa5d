//! Why a strategy preferred one move to another.

pub mod candidates;
pub mod shares;
