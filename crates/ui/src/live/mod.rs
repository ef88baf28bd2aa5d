//! The state of live games that the terminal UI and the workbench share: pacing, the log, and the latest frame.

mod games;
mod logbook;
mod pacing;
mod suite;

pub use games::{LiveGames, Reasoning};
pub use logbook::{LogEntry, Tone};
pub use pacing::{Paced, Speed, StepTimer};
pub use suite::SuiteWriter;
