//! Scripted game-playing strategies that compile to machine code, reload as they are edited, and
//! fight in tournaments. Most people use the `plotwright` command; this is the same engine as a library.
//!
//! - [`Rules`] is a game with its rules, and [`Game`] adds a game of your own.
//! - [`Strategy`] is a loaded script, and [`LiveStrategy`] one that follows edits.
//! - [`Playthrough`] plays one game, and [`Tournament`] many, ending in [`Standings`].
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

mod arena;
mod cli;
mod error;
mod game;
mod games;
mod interrupt;
mod limits;
mod lock;
mod registry;
mod rules;
mod script;
mod search;
mod stopwatch;
mod stored;
mod tbp;
#[cfg(test)]
mod testing;
mod text;
mod threads;
mod view;

pub use arena::{Playthrough, Standing, Standings, Tournament};
/// The whole of the `plotwright` binary; not for other programs.
#[doc(hidden)]
pub use cli::main as command_line;
pub use error::{Error, ErrorKind, Result};
pub use game::Rng;
pub use game::custom::{Game, Primitives, Reading};
pub use rules::Rules;
pub use script::{Event, LiveStrategy, MeteredAllocator, Strategy};
