//! Games that are scripts. `program` checks and compiles a game's functions, and `play` makes positions of them.

pub mod play;
pub mod program;
