//! Queues events from the threads of scripts and of the file watcher, until the controller passes them on.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use plotwright_core::Error;
use plotwright_script::{Event, Log};

use super::messages::MatchEvent;

/// Once this many events are queued, each new one evicts the oldest print.
const EVENTS_KEPT: usize = 1_000;

#[derive(Clone, Default)]
pub struct Inbox(Arc<Mutex<Contents>>);

#[derive(Default)]
struct Contents {
    events: VecDeque<MatchEvent>,
    /// Full error messages that are held back until the game ends. `Some` only while secrets are kept from a human.
    withheld: Option<Vec<String>>,
}

impl Inbox {
    /// A log that adds its events to this inbox.
    pub fn log(&self) -> Log {
        let inbox = self.clone();
        Arc::new(move |event| inbox.add(event))
    }

    pub(super) fn take(&self) -> VecDeque<MatchEvent> {
        std::mem::take(&mut self.contents().events)
    }

    /// Starts or stops withholding the details of errors. Either way, the messages withheld so far are released.
    pub(super) fn guard_secrets(&self, is_on: bool) {
        let mut contents = self.contents();
        let withheld = std::mem::replace(&mut contents.withheld, is_on.then(Vec::new));
        contents.events.extend(withheld.into_iter().flatten().map(|message| MatchEvent::Warning { message }));
    }

    /// While secrets are guarded, strips the values from a runtime error and saves the full message for later.
    pub(super) fn screen_error(&self, error: &Error) -> Error {
        let Some(withheld) = &mut self.contents().withheld else { return error.clone() };
        if withheld.len() < EVENTS_KEPT {
            withheld.push(format!("error: {error}"));
        }
        error.without_values()
    }

    /// Applies `screen_error` to the error in an event. An event that was already screened passes unchanged.
    pub fn screen(&self, mut event: Event) -> Event {
        if let Event::Rejected { error, .. } | Event::Warning { warning: error } = &mut event
            && error.is_from_play()
        {
            *error = self.screen_error(error);
        }
        event
    }

    fn add(&self, event: Event) {
        let event = self.screen(event);
        let message = event.to_string();
        let events = &mut self.contents().events;
        if events.len() >= EVENTS_KEPT
            && let Some(oldest) = events.iter().position(|event| matches!(event, MatchEvent::Printed { .. }))
        {
            events.remove(oldest);
        }
        events.push_back(match event {
            Event::Printed { name, .. } => MatchEvent::Printed { strategy: name, message },
            Event::Reloaded { name, .. } => MatchEvent::Reloaded { strategy: name, message },
            Event::Rejected { name, .. } => MatchEvent::Rejected { strategy: name, message },
            _ => MatchEvent::Warning { message },
        });
    }

    /// The events are only ever displayed, so a poisoned lock does no harm.
    fn contents(&self) -> MutexGuard<'_, Contents> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
