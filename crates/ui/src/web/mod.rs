//! The HTML pages. `report/` holds the JavaScript and CSS of the report, `replay/` those of a single game,
//! `workbench/` those of the workbench, and `parts/` those that they share. `serve/` is the workbench's server.

mod assets;
mod board;
mod clip;
mod entrants;
mod playbacks;
mod replay;
mod report;
mod selection;
mod serve;

pub use replay::replay_page;
pub use report::Report;
pub use serve::{BackgroundJobs, JobHandle, Server, Workbench};
