//! The channels between the workbench's threads, and the entrants that they share.

use std::sync::mpsc::SyncSender;
use std::sync::{Arc, Mutex, PoisonError};

use plotwright_arena::Lineup;
use plotwright_script::Event;

use super::feed::Feed;
use super::requests::{GamesRequest, PositionForm, SlidersRequest};
use crate::live::SuiteWriter;

/// The state and the channels that the threads share. Each thread has its own clone.
#[derive(Clone)]
pub struct Channels {
    pub feed: Feed,
    /// All the entrants from the command line, loaded for the current rules. Editing the game's file reloads them.
    pub lineup: Arc<Mutex<Lineup>>,
    pub suite: SuiteWriter,
    /// On `games` and `position`, a message of `None` means that a script has changed.
    pub games: SyncSender<Option<GamesRequest>>,
    pub position: SyncSender<Option<PositionForm>>,
    pub scripts: SyncSender<ScriptsMessage>,
}

pub enum ScriptsMessage {
    Request(SlidersRequest),
    /// A script was reloaded, failed to reload, or gave a warning.
    Event(Event),
    RulesChanged,
}

impl Channels {
    /// Wakes the threads that use the scripts. A full channel is ignored, since its thread is about to wake anyway.
    pub fn notify_script_changed(&self) {
        let _ = self.games.try_send(None);
        let _ = self.position.try_send(None);
    }

    pub fn entrants(&self) -> Lineup {
        self.lineup.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub fn set_entrants(&self, entrants: Lineup) {
        *self.lineup.lock().unwrap_or_else(PoisonError::into_inner) = entrants;
    }
}
