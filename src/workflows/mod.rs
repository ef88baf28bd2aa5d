//! Each workflow is a builder of options with a `run`. The command line, the workbench and other programs all call
//! these.

#[macro_use]
pub mod options;

pub mod compare;
pub mod explain;
pub mod exploit;
pub mod folder;
#[cfg(feature = "cli")]
mod ladder;
pub mod play;
pub mod progress;
pub mod review;
pub mod stored_move;
pub mod test;
pub mod tournament;
pub mod train;
pub mod tune;
mod tuned_script;
mod tuning_text;
