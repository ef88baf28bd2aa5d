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

mod bundled;
mod cli;
mod playthrough;
mod registry;
mod rules;
mod standings;
mod strategy;
mod tournament;

pub use cli::run_command_line;
pub use playthrough::Playthrough;
pub use plotwright_arena::Standing;
pub use plotwright_core::{
    Error, ErrorKind, Goal, PrimitiveTable, Ranking, Reading, Result, Rng, RuleFields, TurnGame,
};
pub use plotwright_language::MeteredAllocator;
pub use plotwright_script::Event;
pub use registry::Registry;
pub use rules::Rules;
pub use standings::Standings;
pub use strategy::{LiveStrategy, Strategy};
pub use tournament::Tournament;
