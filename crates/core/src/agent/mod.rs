//! Whoever decides: the simple `Agent` that users implement, with the `State` that it is shown, and the fuller `Player`
//! that matches are run with.

pub mod decision;
pub mod observation;
pub mod player;
pub mod simple;
pub mod state;
