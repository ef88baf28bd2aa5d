//! Plotwright's user interfaces: tables and JSON in `text`, the terminal UI in `terminal`, SVG and GIF in
//! `picture`, and HTML pages in `web`.

pub mod format;
#[cfg(any(feature = "pages", feature = "terminal"))]
pub mod live;
#[cfg(feature = "pages")]
pub mod picture;
#[cfg(feature = "terminal")]
pub mod terminal;
pub mod text;
#[cfg(feature = "pages")]
pub mod web;
