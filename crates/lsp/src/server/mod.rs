//! The Language Server Protocol, for strategies and games.
//!
//! Requests are answered at once, from the words of the text alone. Each check of a text runs on a thread of its own,
//! and is called off by the next change, so no script can keep an editor waiting.

mod answers;
mod bundled;
mod checks;
mod diagnostics;
mod dispatch;
mod positions;
mod transport;
mod workspace;

pub use dispatch::serve;
