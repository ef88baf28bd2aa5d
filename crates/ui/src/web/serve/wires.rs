//! How the workbench's threads reach each other, and the entrants that they share.

use std::sync::mpsc::{Receiver, SyncSender};
use std::sync::{Arc, Mutex, PoisonError, mpsc};

use plotwright_arena::Lineup;
use plotwright_core::limits;
use plotwright_script::Event;

use super::feed::Feed;
use super::requests::{GamesRequest, PositionForm, SlidersRequest};

#[derive(Clone)]
pub struct Wires {
    pub feed: Feed,
    /// Here and below, `None` says that a script has changed.
    pub table: SyncSender<Option<GamesRequest>>,
    pub analyst: SyncSender<Option<PositionForm>>,
    pub tuner: SyncSender<TunerMessage>,
}

pub struct Inboxes {
    pub table: Receiver<Option<GamesRequest>>,
    pub analyst: Receiver<Option<PositionForm>>,
    pub tuner: Receiver<TunerMessage>,
}

pub enum TunerMessage {
    Request(SlidersRequest),
    /// Of a script: a save that has taken effect or failed, or a warning.
    Heard(Event),
    Recast,
}

/// Every entrant that was given, under the rules in force. They are loaded again when the game's own file is edited.
#[derive(Clone)]
pub struct SharedLineup(Arc<Mutex<Lineup>>);

impl Wires {
    pub fn lay() -> (Self, Inboxes) {
        let (table, for_table) = mpsc::sync_channel(limits::WAITING_REQUESTS);
        let (analyst, for_analyst) = mpsc::sync_channel(limits::WAITING_REQUESTS);
        let (tuner, for_tuner) = mpsc::sync_channel(limits::WAITING_REQUESTS);
        let wires = Self { feed: Feed::default(), table, analyst, tuner };
        (wires, Inboxes { table: for_table, analyst: for_analyst, tuner: for_tuner })
    }

    /// A thread whose inbox is full is about to look anyway.
    pub fn tell_of_changed_script(&self) {
        let _ = self.table.try_send(None);
        let _ = self.analyst.try_send(None);
    }
}

impl SharedLineup {
    pub fn new(cast: Lineup) -> Self {
        Self(Arc::new(Mutex::new(cast)))
    }

    pub fn get(&self) -> Lineup {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub fn set(&self, cast: Lineup) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = cast;
    }
}
