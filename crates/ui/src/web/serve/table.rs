//! The thread of the live games.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use plotwright_arena::Lineup;
use plotwright_arena::controller::{Command, Programme, Recast, SeatPosition};
use plotwright_core::{Result, Rules, Secrets, cancel};
use serde_json::{Value, json};

use super::lineups::Matchup;
use super::reasons::Reasons;
use super::requests::{GamesRequest, PositionForm};
use super::scenes;
use super::wires::{SharedLineup, TunerMessage, Wires};
use crate::live::{LiveGames, Metronome, Reasoning, Tone};

/// No screen shows more than a frame in this time.
const BETWEEN_SCENES: Duration = Duration::from_millis(15);
/// Faster than this, nobody could read the reasons, and they would only cost time.
const FASTEST_EXPLAINED: i32 = 2;

pub struct Table {
    games: LiveGames,
    /// With every entrant, and a `recast` that loads them all.
    given: Programme,
    lineups: Vec<Matchup>,
    lineup: usize,
    /// The seat that is explained whenever the games go slowly enough.
    followed: Option<usize>,
    /// What the feed has, and whether that was for a glance.
    published: Option<(Arc<Reasoning>, bool)>,
    cast: SharedLineup,
    wires: Wires,
}

impl Table {
    pub fn new(given: Programme, cast: SharedLineup, wires: Wires) -> Result<Self> {
        let lineups = Matchup::all_of(&cast.get());
        let games = LiveGames::new(programme(&given, &lineups[0], &cast, &wires))?;
        Ok(Self { followed: seat_to_follow(&games), games, given, lineups, lineup: 0, published: None, cast, wires })
    }

    pub fn notice(&mut self, text: String) {
        self.games.logbook.write(Tone::Plain, text);
    }

    pub fn run(mut self, inbox: &Receiver<Option<GamesRequest>>) {
        let mut metronome = Metronome::start();
        self.explain_if_wanted();
        self.publish();
        let mut last_scene = Instant::now();
        while !cancel::is_cancelled() {
            let wait =
                if self.games.has_stale_reasons() { Duration::ZERO } else { metronome.time_to_wait(&self.games) };
            match inbox.recv_timeout(wait) {
                Ok(first) => {
                    for request in [first].into_iter().chain(inbox.try_iter()).flatten() {
                        self.handle(request);
                    }
                    // What was asked for is shown before any script thinks.
                    self.publish();
                }
                // Only now, so that a drag along the timeline does not wait for every decision on its way.
                Err(RecvTimeoutError::Timeout) if self.games.has_stale_reasons() => self.games.renew_reasons(),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return,
            }
            metronome.catch_up(&mut self.games);
            if last_scene.elapsed() + metronome.time_to_wait(&self.games) >= BETWEEN_SCENES {
                self.publish();
                last_scene = Instant::now();
            }
        }
    }

    fn handle(&mut self, request: GamesRequest) {
        match request {
            GamesRequest::Pause => self.travel(Command::Show),
            GamesRequest::Play => self.games.speed.is_paused = false,
            GamesRequest::PlayOneMove => {
                self.games.send(Command::Step);
                self.travel(Command::Forward);
            }
            GamesRequest::Back => self.travel(Command::Back),
            GamesRequest::Forward => self.travel(Command::Forward),
            GamesRequest::Seek { moment } => self.travel(Command::Seek { moment }),
            GamesRequest::NextGame => {
                self.games.send(Command::NextGame);
                self.games.speed.is_paused = self.games.is_against_the_clock();
            }
            GamesRequest::Speed { doublings } => self.games.speed.set_doublings(doublings),
            GamesRequest::Follow { seat } => self.follow(seat),
            GamesRequest::Press { key } => self.play(Command::Press { key }),
            GamesRequest::Pick { mv } => self.play(Command::Pick { mv }),
            GamesRequest::Lineup { index } => self.change_lineup(index),
            GamesRequest::Examine => self.examine(),
            GamesRequest::Leave => self.games.speed.is_paused |= self.games.is_against_the_clock(),
        }
        self.explain_if_wanted();
    }

    fn travel(&mut self, command: Command) {
        // Where a step stops depends on the seat that is explained.
        self.games.speed.is_paused = true;
        self.explain_if_wanted();
        self.games.travel(command);
    }

    fn follow(&mut self, seat: Option<usize>) {
        self.followed = seat.filter(|&seat| seat < self.games.game.seats.len());
        if self.games.controller.is_in_past() {
            self.travel(Command::Seek { moment: Some(self.games.frame.place.moment) });
        }
    }

    /// Against the clock, the first key only starts it.
    fn play(&mut self, command: Command) {
        if !self.games.has_human() {
            return;
        }
        let was_paused = std::mem::take(&mut self.games.speed.is_paused);
        let only_starts = was_paused && self.games.is_against_the_clock() && matches!(command, Command::Press { .. });
        if !only_starts {
            self.games.send(command);
        }
    }

    fn change_lineup(&mut self, index: usize) {
        let Some(lineup) = self.lineups.get(index) else { return };
        if self.games.controller.rules().properties().secrets != Secrets::None {
            // On the same seed, the person would be dealt cards that they have seen. The page shows this one.
            self.given.seed = rand::random::<u32>().into();
        }
        let mut games = match LiveGames::new(programme(&self.given, lineup, &self.cast, &self.wires)) {
            Ok(games) => games,
            Err(error) => return self.notice(error.brief()),
        };
        games.logbook = std::mem::take(&mut self.games.logbook);
        self.followed = seat_to_follow(&games);
        self.games = games;
        self.lineup = index;
    }

    fn examine(&mut self) {
        match self.games.controller.written_position() {
            Ok(SeatPosition { side, position }) => {
                let script = self.lineups[self.lineup].entrant_at(side);
                let author = format!("games {}", rand::random::<u32>());
                let _ = self.wires.analyst.try_send(Some(PositionForm { script, position, author }));
            }
            Err(error) => self.games.logbook.write(Tone::Warning, error.to_string()),
        }
    }

    fn explain_if_wanted(&mut self) {
        let speed = self.games.speed;
        let wanted = if speed.is_paused || speed.doublings() <= FASTEST_EXPLAINED { self.followed } else { None };
        if wanted != self.games.explained_seat() {
            self.games.explain(wanted);
        }
    }

    fn publish(&mut self) {
        self.games.show();
        let mut scene = scenes::scene(&self.games);
        scene["lineups"] = self.lineups.iter().map(|lineup| lineup.label.as_str()).collect();
        scene["lineup"] = self.lineup.into();
        scene["followed"] = self.followed.into();
        scene["is_explained"] = self.games.explained_seat().is_some().into();
        scene["has_stale_reasons"] = self.games.has_stale_reasons().into();
        scene["has_secrets"] = self.games.controller.guards_secrets().into();
        self.publish_reasons();
        self.wires.feed.publish("games", &scene);
        self.wires.feed.publish("log", &json!(self.games.logbook));
    }

    fn publish_reasons(&mut self) {
        let is_glance = !self.games.speed.is_paused;
        let Some(reasoning) = self.games.reasoning.clone() else {
            self.published = None;
            return self.wires.feed.publish("why", &Value::Null);
        };
        let is_known =
            |(known, was_glance): &(Arc<Reasoning>, bool)| Arc::ptr_eq(known, &reasoning) && *was_glance == is_glance;
        if self.published.as_ref().is_some_and(is_known) {
            return;
        }
        let mut why = json!({ "seat": reasoning.seat });
        match &reasoning.explained {
            Ok((explanation, view)) => {
                let rules = self.games.controller.rules();
                match (Reasons { explanation, turn: view.turn(), rules, is_glance }).json() {
                    Ok(reasons) => why["reasons"] = reasons,
                    Err(error) => why["remark"] = error.brief().into(),
                }
            }
            Err(remark) => why["remark"] = remark.as_str().into(),
        }
        self.wires.feed.publish("why", &why);
        self.published = Some((reasoning, is_glance));
    }
}

/// The first script that can be edited, or else the first program. A person is shown no rival's plans unasked.
fn seat_to_follow(games: &LiveGames) -> Option<usize> {
    if games.has_human() {
        return None;
    }
    let mut scripts = games.controller.programme().contestants.iter().map(|contestant| contestant.live());
    scripts.position(|script| script.is_some_and(|script| script.spec().source.path().is_some())).or(Some(0))
}

fn programme(given: &Programme, lineup: &Matchup, cast: &SharedLineup, wires: &Wires) -> Programme {
    let Lineup { config, contestants } = lineup.seat(cast.get());
    let recast = given.recast.clone().map(|load_all| {
        let lineup = lineup.clone();
        let cast = cast.clone();
        let wires = wires.clone();
        Arc::new(move |rules: &Rules| {
            let all = load_all(rules)?;
            cast.set(all.clone());
            wires.feed.publish("setup", &scenes::setup(rules));
            let _ = wires.tuner.send(TunerMessage::Recast);
            Ok(lineup.seat(all))
        }) as Recast
    });
    Programme { config, contestants, recast, ..given.clone() }
}
