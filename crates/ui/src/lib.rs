//! What people look at: tables and JSON in `text`, the full screen in `terminal`, and pages in `web`.

pub mod format;
#[cfg(any(feature = "pages", feature = "terminal"))]
mod live;
#[cfg(feature = "terminal")]
pub mod terminal;
pub mod text;
#[cfg(feature = "pages")]
pub mod web;
