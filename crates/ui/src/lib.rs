//! What people look at: tables and JSON in `text`, the full screen in `terminal`, and pages in `web`.

pub mod format;
mod live;
pub mod terminal;
pub mod text;
pub mod web;
