//! Running matches: the position of all the wells, and a referee for each way of keeping time (turns, ticks, frames).

pub mod attack;
pub mod battle;
mod controller;
mod garbage_queue;
pub mod input;
mod lockstep;
mod match_core;
mod move_list;
mod pilot;
mod position;
mod route;
mod tape;
mod timed;

pub use attack::Attack;
pub use battle::Battle;
pub use input::Input;
pub use lockstep::Lockstep;
pub use position::{RIVAL_FIELDS, TURN_FIELDS, TetrisPosition};
pub use route::Route;
pub use tape::placement_code_count;
pub use timed::Timed;
