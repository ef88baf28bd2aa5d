//! A game in progress: the referee that owns the random generator, waits for decisions and records them.

pub mod interface;
pub mod menu;
pub mod move_list;
pub mod referee;
pub mod tape;
