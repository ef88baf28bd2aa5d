//! The workbench's local HTTP server, and the threads that do the work for its page.
//!
//! The server holds all the state and publishes it as the named topics of a feed, so reloading the page loses nothing.
//! The page sends requests and sees their effects in the feed. The live games, the scripts' sliders and the position
//! editor each have a thread, so that a long search in one does not block the others.

mod channels;
mod feed;
mod games_thread;
mod guard;
mod jobs;
mod matchups;
mod offers;
mod position_thread;
mod reasons;
mod requests;
mod scripts_thread;
mod server;
mod topics;
mod workbench;

pub use jobs::{BackgroundJobs, JobHandle};
pub use server::Server;
pub use workbench::Workbench;
