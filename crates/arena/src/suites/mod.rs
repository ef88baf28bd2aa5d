//! Suites of positions, each with what a script should do there. They are RON files, or chess suites in EPD.

mod adding;
mod case;
mod epd;
mod file;
mod trial;

pub use self::adding::{Expectation, NewCase, how_to_run, suite_of};
pub use self::case::Case;
pub use self::file::SuiteFile;
pub use self::trial::Trial;
