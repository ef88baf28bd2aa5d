//! Scripted game-playing strategies that compile to machine code, reload as they are edited, and
//! fight in tournaments. Most people use the `plotwright` command; this is the same engine as a library.
//!
//! - [`Rules`] is a game with its rules, and [`Strategy`] a loaded script. A [`LiveStrategy`] follows edits.
//! - A [`State`] is a position to step by hand, by [`Action`]s. It gives a seat's view as an [`Observation`].
//! - A [`Match`] is a whole game that waits for your decisions. A [`Playthrough`] is one that a script plays alone.
//! - An [`Agent`] is a player written in Rust. It enters any workflow as an [`Entrant`], beside scripts.
//! - Each command is a workflow here: [`Play`], [`Tournament`], [`Compare`], [`Explain`], [`Review`], [`Test`],
//!   [`Exploit`], [`Tune`] and [`Train`]. They tell their [`Progress`], and stop at a [`CancelToken`].
//!   [`Results`] opens a results folder.
//! - An [`Executor`] has a workflow's games played elsewhere, by [`Worker`]s.
//! - [`TurnGame`] is a game of your own. Put it in a [`Registry`], and `run_command_line` gives it every command.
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
#[cfg(feature = "cli")]
mod cli;
mod entrant;
mod matches;
mod playthrough;
mod registry;
mod replay;
mod results;
mod rules;
mod standings;
mod strategy;
mod workflows;

#[cfg(feature = "cli")]
pub use cli::{CONNECT_TO_CLUSTER, run_arguments, run_command_line};
pub use entrant::Entrant;
pub use matches::{Match, Table};
pub use playthrough::Playthrough;
pub use plotwright_arena::{
    Executor, Format, Job, JobQueue, JobResult, PackedLineup, PlayedMove, Record, Side, Standing, Verdict, Worker,
};
pub use plotwright_core::{
    Action, Actor, Agent, CancelToken, Candidate, End, Error, ErrorKind, Goal, MoveKind, Observation, ObservationPart,
    PrimitiveTable, Ranking, Reading, Result, Rng, RuleFields, Share, State, TurnGame,
};
pub use plotwright_language::MeteredAllocator;
pub use plotwright_script::Event;
pub use registry::Registry;
pub use replay::Replay;
pub use results::Results;
pub use rules::Rules;
pub use standings::Standings;
pub use strategy::{LiveStrategy, Strategy};
pub use workflows::compare::{Compare, Comparison};
pub use workflows::explain::{Explain, RankedMoves};
pub use workflows::exploit::{Exploit, Exploitability};
pub use workflows::play::{Play, PlaySummary};
pub use workflows::progress::{Progress, Stage};
pub use workflows::review::{Review, Reviewed};
pub use workflows::test::{Test, Tested};
pub use workflows::tournament::Tournament;
pub use workflows::train::{Train, Trained};
pub use workflows::tune::{Tune, Tuned};

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct ExamplesInTheManual;
