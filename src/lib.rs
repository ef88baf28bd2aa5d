//! Scripted game-playing strategies that compile to machine code, reload as they are edited, and
//! fight in tournaments. Most people use the `plotwright` command; this is the same engine as a library.
//!
//! - [`Rules`] is a game with its rules.
//! - [`Strategy`] is a loaded script, and [`LiveStrategy`] one that follows edits.
//! - [`Playthrough`] plays one game, and [`Tournament`] many, ending in [`Standings`].
//! - [`TurnGame`] is a game of your own. Put it in a [`Registry`], and [`run_command_line`] gives it every command.
//!
//! ```
//! use plotwright::{Playthrough, Rules, Strategy};
//!
//! let script = r#"
//!     const GAME = "2048";
//!     const SEARCH = #{ depth: 2 };
//!     fn evaluate(board, w) { board.empty + if board.max_in_corner { 2 } else { 0 } }
//! "#;
//! let strategy = Strategy::from_text("roomy", script, &Rules::load("standard")?)?;
//! let mut game = Playthrough::new(&strategy, 1);
//! game.advance(u64::MAX)?;
//! println!("{game}\nscored {}", game.score());
//! # Ok::<(), plotwright::Error>(())
//! ```
#![warn(missing_docs)]

// Lets the tests include the games in `examples/`, which name this crate.
#[cfg(test)]
extern crate self as plotwright;

mod arena;
mod cli;
mod error;
mod game;
mod games;
mod interrupt;
mod learn;
mod limits;
mod lock;
mod model;
mod protocol;
mod script;
mod scripted;
mod search;
mod stopwatch;
mod stored;
#[cfg(test)]
mod testing;
mod text;
mod threads;
mod view;

pub use arena::{Playthrough, Standing, Standings, Tournament};
pub use cli::run_command_line;
pub use error::{Error, ErrorKind, Result};
pub use game::outside::{PrimitiveTable, Reading, RuleFields, TurnGame};
pub use game::{Goal, Ranking, Registry, Rng, Rules};
pub use script::{Event, LiveStrategy, MeteredAllocator, Strategy};
