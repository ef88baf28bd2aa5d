//! Pages for a browser. `parts/` holds the scripts and styles that any page may use, and `report/` those of the report.

mod board;
mod clip;
mod entrants;
mod modules;
mod packing;
mod playbacks;
mod report;
mod selection;

pub use report::Report;
