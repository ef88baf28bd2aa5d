//! The workbench: a local server, and the work behind its page.
//!
//! All that the page shows is kept here, as the topics of a feed, so a page that is loaded again has lost nothing. The
//! page sends requests, and sees what came of them in the feed. The games, the sliders and the position each have a
//! thread, so that none waits while another thinks.

mod analyst;
mod feed;
mod guard;
mod jobs;
mod lineups;
mod page;
mod reasons;
mod requests;
mod scenes;
mod server;
mod table;
mod tuner;
mod wires;
mod workbench;

pub use jobs::{BackgroundJobs, JobHandle};
pub use server::Server;
pub use workbench::Workbench;
