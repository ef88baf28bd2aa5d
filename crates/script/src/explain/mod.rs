//! Why a strategy preferred one move to another.

pub mod candidates;
pub mod readings;
pub mod shares;
