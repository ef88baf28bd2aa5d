//! The Language Server Protocol, for strategies and games.
//!
//! Requests are answered at once, from the document's tokens. Each check of a document runs on its own thread and is
//! cancelled by the next edit, so a slow script cannot keep the editor waiting.

mod answers;
mod bundled;
mod checks;
mod diagnostics;
mod dispatch;
mod positions;
mod transport;
mod workspace;

pub use dispatch::serve;
