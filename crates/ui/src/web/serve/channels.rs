//! The channels between the workbench's threads, and the entrants that they share.

use std::sync::mpsc::SyncSender;
use std::sync::{Arc, Mutex, PoisonError};

use plotwright_arena::Lineup;
use plotwright_script::Event;

use super::feed::Feed;
use super::requests::{GamesRequest, PositionForm, SlidersRequest};

#[derive(Clone)]
pub struct Channels {
    pub feed: Feed,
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

/// All the entrants from the command line, loaded for the current rules. Editing the game's file reloads them.
#[derive(Clone)]
pub struct SharedLineup(Arc<Mutex<Lineup>>);

impl Channels {
    /// Wakes the threads that use the scripts. A full channel is ignored, since its thread is about to wake anyway.
    pub fn notify_script_changed(&self) {
        let _ = self.games.try_send(None);
        let _ = self.position.try_send(None);
    }
}

impl SharedLineup {
    pub fn new(entrants: Lineup) -> Self {
        Self(Arc::new(Mutex::new(entrants)))
    }

    pub fn get(&self) -> Lineup {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub fn set(&self, entrants: Lineup) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = entrants;
    }
}
