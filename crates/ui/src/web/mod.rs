//! Pages for a browser. `parts/` holds the scripts and styles that any page may use, `report/` those of the report,
//! and `workbench/` those of the page that `serve/` serves.

mod board;
mod clip;
mod entrants;
mod modules;
mod packing;
mod playbacks;
mod report;
mod selection;
mod serve;

pub use report::Report;
pub use serve::{BackgroundJobs, JobHandle, Server, Workbench};
