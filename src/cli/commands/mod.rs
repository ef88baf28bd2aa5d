//! One file for each command.

pub mod bench;
pub mod bot;
pub mod check;
mod check_bot;
mod check_game;
pub mod compare;
pub mod explain;
pub mod exploit;
pub mod list;
pub mod lsp;
pub mod new;
pub mod perft;
pub mod play;
pub mod primitives;
pub mod replay;
pub mod report;
pub mod review;
pub mod rules;
pub mod serve;
pub mod test;
pub mod tournament;
pub mod train;
pub mod tune;
pub mod watch;
