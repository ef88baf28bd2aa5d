//! The HTML pages. `report/` holds the JavaScript and CSS of the report, `workbench/` those of the workbench, and
//! `parts/` those that both use. `serve/` is the workbench's server.

mod assets;
mod board;
mod clip;
mod entrants;
mod playbacks;
mod report;
mod selection;
mod serve;

pub use report::Report;
pub use serve::{BackgroundJobs, JobHandle, Server, Workbench};
