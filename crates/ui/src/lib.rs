//! Plotwright's user interfaces: tables and JSON in `text`, the terminal UI in `terminal`, SVG and GIF in
//! `picture`, and HTML pages in `web`.

pub mod format;
#[cfg(any(feature = "pages", feature = "terminal"))]
#[cfg_attr(not(feature = "terminal"), expect(dead_code, unused_imports, reason = "only the terminal uses all of it"))]
pub mod live;
#[cfg(feature = "pages")]
pub mod picture;
#[cfg(feature = "terminal")]
pub mod terminal;
pub mod text;
#[cfg(feature = "pages")]
pub mod web;
