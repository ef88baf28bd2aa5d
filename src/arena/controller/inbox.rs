//! Holds what scripts and the file watcher say, from their own threads, until the controller passes it on.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::messages::MatchEvent;
use crate::script::{Event, Log};

/// Past this many events, the oldest print makes way.
const EVENTS_KEPT: usize = 1_000;

#[derive(Clone, Default)]
pub struct Inbox(Arc<Mutex<VecDeque<MatchEvent>>>);

impl Inbox {
    /// A log that writes here.
    pub fn log(&self) -> Log {
        let inbox = self.clone();
        Arc::new(move |event| inbox.add(event))
    }

    pub(super) fn take(&self) -> VecDeque<MatchEvent> {
        std::mem::take(&mut self.events())
    }

    fn add(&self, event: Event) {
        let message = event.to_string();
        let mut events = self.events();
        if events.len() >= EVENTS_KEPT
            && let Some(oldest) = events.iter().position(|event| matches!(event, MatchEvent::Printed { .. }))
        {
            events.remove(oldest);
        }
        events.push_back(match event {
            Event::Printed { name, .. } => MatchEvent::Printed { strategy: name, message },
            Event::Warning { .. } => MatchEvent::Warning { message },
            Event::Reloaded { name, .. } => MatchEvent::Reloaded { strategy: name, message },
            Event::Rejected { name, .. } => MatchEvent::Rejected { strategy: name, message },
        });
    }

    /// The events are only ever displayed, so a poisoned lock does no harm.
    fn events(&self) -> MutexGuard<'_, VecDeque<MatchEvent>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
