//! Plotwright's user interfaces: tables and JSON in `text`, the terminal UI in `terminal`, and HTML pages in `web`.

pub mod format;
#[cfg(any(feature = "pages", feature = "terminal"))]
mod live;
#[cfg(feature = "terminal")]
pub mod terminal;
pub mod text;
#[cfg(feature = "pages")]
pub mod web;
