//! Live games: the position of all the wells, and a referee each for turns, ticks and frames.

pub mod attack;
pub mod battle;
pub mod battle_tape;
mod cursor;
mod driver;
mod garbage_queue;
pub mod input;
pub mod lockstep;
mod observation;
mod pilot;
pub mod placement_tape;
pub mod position;
pub mod route;
pub mod table;
pub mod timed;
