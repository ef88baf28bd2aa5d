//! Players: the simple `Agent` trait that library users implement, the `State` that an agent is shown, and the fuller
//! `Player` trait that the engine runs matches with.

pub mod appraisal;
pub mod decision;
pub mod player;
pub mod policy;
pub mod state;
