//! Running matches: the position of all the wells, and a referee for each way of keeping time (turns, ticks, frames).

pub mod attack;
pub mod battle;
mod controller;
mod garbage_queue;
pub mod input;
pub mod lockstep;
pub mod match_core;
mod observation;
mod pilot;
pub mod position;
pub mod route;
pub mod tape;
pub mod timed;
