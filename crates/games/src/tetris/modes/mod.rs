//! Running matches: the position of all the wells, and a referee for each way of keeping time (turns, ticks, frames).

pub mod attack;
pub mod battle;
pub mod battle_tape;
mod controller;
mod cursor;
mod garbage_queue;
pub mod input;
pub mod lockstep;
pub mod match_core;
mod observation;
mod pilot;
pub mod placement_tape;
pub mod position;
pub mod route;
pub mod timed;
