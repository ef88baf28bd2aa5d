//! Starts the workbench's threads, and routes each request to the thread that handles it.

use std::sync::mpsc::SyncSender;
use std::sync::{Arc, Mutex, mpsc};

use plotwright_arena::Lineup;
use plotwright_arena::controller::{Inbox, MatchSeries};
use plotwright_core::{Result, limits, threads};
use plotwright_script::{Event, Log};

use super::channels::{Channels, ScriptsMessage};
use super::feed::{Feed, Subscription};
use super::games_thread::GamesThread;
use super::jobs::{BackgroundJobs, Jobs};
use super::requests::Request;
use super::scripts_thread::ScriptsThread;
use super::{position_thread, topics};
use crate::live::SuiteWriter;

pub struct Workbench {
    channels: Channels,
    jobs: Jobs,
}

impl Workbench {
    /// Starts the threads. `load` must load the contestants with the log it is given. `hint` is the first log entry.
    pub fn start(
        load: impl FnOnce(Inbox, Log) -> Result<MatchSeries>,
        background: Arc<dyn BackgroundJobs>,
        suite: SuiteWriter,
        hint: Option<String>,
    ) -> Result<Self> {
        let (games, for_games) = mpsc::sync_channel(limits::WAITING_REQUESTS);
        let (position, for_position) = mpsc::sync_channel(limits::WAITING_REQUESTS);
        let (scripts, for_scripts) = mpsc::sync_channel(limits::WAITING_REQUESTS);
        let inbox = Inbox::default();
        let series = load(inbox.clone(), log(inbox, scripts.clone()))?;
        let lineup = Lineup { config: series.config.clone(), contestants: series.contestants.clone() };
        let lineup = Arc::new(Mutex::new(lineup));
        let channels = Channels { feed: Feed::default(), lineup, suite, games, position, scripts };
        channels.feed.publish("setup", &topics::setup(&series.config.rules));

        let mut games = GamesThread::new(series, channels.clone())?;
        if let Some(hint) = hint {
            games.notice(hint);
        }
        let scripts = ScriptsThread::new(channels.clone());
        let position_channels = channels.clone();
        threads::spawn(move || games.run(&for_games))?;
        threads::spawn(move || scripts.run(&for_scripts))?;
        threads::spawn(move || position_thread::run(&position_channels, &for_position))?;
        Ok(Self { jobs: Jobs::new(background, &channels), channels })
    }

    /// Stops the ladder and any training, and waits for them to finish.
    pub fn close(&self) {
        self.jobs.stop_and_wait();
    }

    pub(super) fn subscribe(&self) -> Subscription {
        self.channels.feed.subscribe()
    }

    /// Routes a request to its thread. Returns false if that thread's queue is full.
    pub(super) fn dispatch(&self, request: Request) -> bool {
        match request {
            Request::Games(request) => self.channels.games.try_send(Some(request)).is_ok(),
            Request::Sliders(request) => self.channels.scripts.try_send(ScriptsMessage::Request(request)).is_ok(),
            Request::Position(form) => self.channels.position.try_send(Some(form)).is_ok(),
            Request::Job(request) => {
                self.jobs.handle(request);
                true
            }
        }
    }
}

/// A log that also sends reloads straight to the scripts thread, since the games thread may be busy with a search.
fn log(inbox: Inbox, scripts: SyncSender<ScriptsMessage>) -> Log {
    let for_games = inbox.log();
    Arc::new(move |event: Event| {
        let event = inbox.screen(event);
        for_games(event.clone());
        match event {
            Event::Reloaded { .. } | Event::Rejected { .. } => drop(scripts.send(ScriptsMessage::Event(event))),
            // A warning may concern the sliders. This must not block: loading can warn before the receiver has started.
            Event::Warning { .. } => drop(scripts.try_send(ScriptsMessage::Event(event))),
            _ => {}
        }
    })
}
