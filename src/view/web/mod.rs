//! Pages for a browser.

mod chart;
mod playback;
mod report;

pub use report::{PLAYBACKS, Report};
