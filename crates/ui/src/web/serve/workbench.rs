//! Starts the workbench's threads, and hands each request to the one that it concerns.

use std::sync::Arc;

use plotwright_arena::Lineup;
use plotwright_arena::controller::{Inbox, Programme};
use plotwright_core::{Result, threads};
use plotwright_script::{Event, Log};

use super::analyst::Analyst;
use super::feed::Subscription;
use super::jobs::{BackgroundJobs, Jobs};
use super::requests::Request;
use super::scenes;
use super::table::Table;
use super::tuner::Tuner;
use super::wires::{Inboxes, SharedLineup, TunerMessage, Wires};

pub struct Workbench {
    wires: Wires,
    jobs: Jobs,
}

impl Workbench {
    /// `load` gives the contestants the log. The `hint` is the first line that the page's log shows.
    pub fn start(
        load: impl FnOnce(Inbox, Log) -> Result<Programme>,
        background: Arc<dyn BackgroundJobs>,
        hint: Option<String>,
    ) -> Result<Self> {
        let (wires, Inboxes { table: for_table, analyst: for_analyst, tuner: for_tuner }) = Wires::lay();
        let inbox = Inbox::default();
        let programme = load(inbox.clone(), log(&inbox, &wires))?;
        let cast =
            SharedLineup::new(Lineup { config: programme.config.clone(), contestants: programme.contestants.clone() });
        wires.feed.publish("setup", &scenes::setup(&programme.config.rules));

        let mut table = Table::new(programme, cast.clone(), wires.clone())?;
        if let Some(hint) = hint {
            table.notice(hint);
        }
        let tuner = Tuner::new(cast.clone(), wires.clone());
        let analyst = Analyst { cast: cast.clone(), feed: wires.feed.clone() };
        threads::spawn(move || table.run(&for_table))?;
        threads::spawn(move || tuner.run(&for_tuner))?;
        threads::spawn(move || analyst.run(&for_analyst))?;
        Ok(Self { jobs: Jobs::new(background, &cast, &wires.feed), wires })
    }

    /// Ends the ladder and any training in good order.
    pub fn close(&self) {
        self.jobs.stop_and_wait();
    }

    pub(super) fn subscribe(&self) -> Subscription {
        self.wires.feed.subscribe()
    }

    /// False if too many are waiting already.
    pub(super) fn take(&self, request: Request) -> bool {
        match request {
            Request::Games(request) => self.wires.table.try_send(Some(request)).is_ok(),
            Request::Sliders(request) => self.wires.tuner.try_send(TunerMessage::Request(request)).is_ok(),
            Request::Position(form) => self.wires.analyst.try_send(Some(form)).is_ok(),
            Request::Job(request) => {
                self.jobs.handle(request);
                true
            }
        }
    }
}

/// The tuner hears of saves at once, since the games may be deep in thought.
fn log(inbox: &Inbox, wires: &Wires) -> Log {
    let for_games = inbox.log();
    let tuner = wires.tuner.clone();
    let inbox = inbox.clone();
    Arc::new(move |event: Event| {
        let event = inbox.screen(event);
        for_games(event.clone());
        match event {
            Event::Reloaded { .. } | Event::Rejected { .. } => drop(tuner.send(TunerMessage::Heard(event))),
            // It may be of the sliders. Loading warns too, before the tuner has begun to listen.
            Event::Warning { .. } => drop(tuner.try_send(TunerMessage::Heard(event))),
            _ => {}
        }
    })
}
