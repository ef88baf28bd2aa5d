//! Live games: the position of all the wells, and a referee for turns and one for ticks.

pub mod attack;
pub mod battle;
mod battle_tape;
mod cursor;
pub mod input;
pub mod lockstep;
mod pilot;
pub mod position;
pub mod route;
pub mod table;
