//! The thread that plays the workbench's live games and publishes them to the feed.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use plotwright_arena::Lineup;
use plotwright_arena::controller::{Command, MatchSeries, ReloadLineup, SeatPosition};
use plotwright_core::{Result, Rules, Secrets, cancel};
use serde_json::{Value, json};

use super::channels::{Channels, ScriptsMessage};
use super::matchups::Matchup;
use super::reasons::Reasons;
use super::requests::{CaseRequest, GamesRequest, PositionForm};
use super::topics;
use crate::live::{LiveGames, Reasoning, StepTimer, Tone};

/// The minimum time between two updates to the pages, which is about one frame of a display.
const MIN_INTERVAL: Duration = Duration::from_millis(15);
/// The highest speed, in doublings, at which moves are explained. Any faster, nobody could read the explanations.
const FASTEST_EXPLAINED: i32 = 2;
const MOST_STEPS_IN_A_CHAPTER: usize = 500;

pub struct GamesThread {
    games: LiveGames,
    /// The series of games from the command line. It has all the entrants, whichever of them are playing now.
    given: MatchSeries,
    matchups: Vec<Matchup>,
    matchup: usize,
    /// The seat that is explained whenever the games go slowly enough.
    followed: Option<usize>,
    /// The explanation that was last published, and whether it was the brief form.
    published: Option<(Arc<Reasoning>, bool)>,
    channels: Channels,
}

impl GamesThread {
    pub fn new(given: MatchSeries, channels: Channels) -> Result<Self> {
        let matchups = Matchup::all_of(&channels.entrants());
        let mut games = LiveGames::new(series(&given, &matchups[0], &channels))?;
        games.speed.is_paused |= given.stored.is_some();
        let followed = given.stored.as_ref().map(|stored| stored.seat).or_else(|| seat_to_follow(&games));
        // The stored game is opened once. A change of players starts new games.
        let given = MatchSeries { stored: None, ..given };
        Ok(Self { games, given, matchups, matchup: 0, followed, published: None, channels })
    }

    pub fn notice(&mut self, text: String) {
        self.games.logbook.write(Tone::Plain, text);
    }

    pub fn run(mut self, inbox: &Receiver<Option<GamesRequest>>) {
        let mut timer = StepTimer::start();
        self.explain_if_wanted();
        self.publish();
        let mut last_published = Instant::now();
        while !cancel::is_cancelled() {
            let wait = if self.games.has_stale_reasons() { Duration::ZERO } else { timer.time_to_wait(&self.games) };
            match inbox.recv_timeout(wait) {
                Ok(first) => {
                    for request in [first].into_iter().chain(inbox.try_iter()).flatten() {
                        self.handle(request);
                    }
                    // Publish the effect of the requests now, before a search can delay it.
                    self.publish();
                }
                // Explain only when idle, so that dragging along the timeline does not search every position passed.
                Err(RecvTimeoutError::Timeout) if self.games.has_stale_reasons() => self.games.renew_reasons(),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return,
            }
            timer.catch_up(&mut self.games);
            if last_published.elapsed() + timer.time_to_wait(&self.games) >= MIN_INTERVAL {
                self.publish();
                last_published = Instant::now();
            }
        }
    }

    fn handle(&mut self, request: GamesRequest) {
        match request {
            GamesRequest::Pause => self.navigate(Command::Show),
            GamesRequest::Play => self.games.speed.is_paused = false,
            GamesRequest::PlayOneMove => {
                self.games.send(Command::Step);
                self.navigate(Command::Forward);
            }
            GamesRequest::Back => self.navigate(Command::Back),
            GamesRequest::Forward => self.navigate(Command::Forward),
            GamesRequest::ChapterBack => self.go_to_start_of_chapter(),
            GamesRequest::ChapterForward => _ = self.leave_chapter(Command::Forward),
            GamesRequest::Seek { moment } => self.navigate(Command::Seek { moment }),
            GamesRequest::NextGame => {
                self.games.send(Command::NextGame);
                self.games.speed.is_paused = self.games.is_real_time_for_human();
            }
            GamesRequest::Speed { doublings } => self.games.speed.set_doublings(doublings),
            GamesRequest::Follow { seat } => self.follow(seat),
            GamesRequest::Press { key } => self.play(Command::Press { key }),
            GamesRequest::Pick { mv } => self.play(Command::Pick { mv }),
            GamesRequest::Lineup { index } => self.change_matchup(index),
            GamesRequest::Examine => self.examine(),
            GamesRequest::AddCase(CaseRequest { expectation, label }) => {
                let outcome = self.channels.suite.add_in_view(&self.games.controller, expectation, label.as_deref());
                self.games.logbook.write_outcome(outcome);
            }
            GamesRequest::Leave => self.games.speed.is_paused |= self.games.is_real_time_for_human(),
        }
        self.explain_if_wanted();
    }

    fn navigate(&mut self, command: Command) {
        // Update the explained seat first, because it decides where a step along the timeline stops.
        self.games.speed.is_paused = true;
        self.explain_if_wanted();
        self.games.navigate(command);
    }

    /// Steps until the scene's heading changes. Returns false if the timeline ends first.
    fn leave_chapter(&mut self, step: Command) -> bool {
        let heading = topics::heading(&self.games).map(str::to_owned);
        for _ in 0..MOST_STEPS_IN_A_CHAPTER {
            let place = self.games.frame.place;
            self.navigate(step);
            self.games.show();
            if topics::heading(&self.games) != heading.as_deref() {
                return true;
            }
            if self.games.frame.place == place {
                break;
            }
        }
        false
    }

    /// Goes to the first decision under this heading, or from there to the first under the one before.
    fn go_to_start_of_chapter(&mut self) {
        self.navigate(Command::Back);
        self.games.show();
        if self.leave_chapter(Command::Back) {
            self.navigate(Command::Forward);
        }
    }

    fn follow(&mut self, seat: Option<usize>) {
        self.followed = seat.filter(|&seat| seat < self.games.game.seats.len());
        if self.games.controller.is_in_past() {
            self.navigate(Command::Seek { moment: Some(self.games.frame.place.moment) });
        }
    }

    /// Passes on the human player's input. In a paused real-time game, the first key only starts the clock.
    fn play(&mut self, command: Command) {
        if !self.games.has_human() {
            return;
        }
        let was_paused = std::mem::take(&mut self.games.speed.is_paused);
        let only_starts = was_paused && self.games.is_real_time_for_human() && matches!(command, Command::Press { .. });
        if !only_starts {
            self.games.send(command);
        }
    }

    fn change_matchup(&mut self, index: usize) {
        let Some(matchup) = self.matchups.get(index) else { return };
        if self.games.controller.rules().properties().secrets != Secrets::None {
            // Change the seed, or the player would be dealt cards that they have already seen. The page shows the seed.
            self.given.seed = rand::random::<u32>().into();
        }
        let mut games = match LiveGames::new(series(&self.given, matchup, &self.channels)) {
            Ok(games) => games,
            Err(error) => return self.notice(error.brief()),
        };
        games.logbook = std::mem::take(&mut self.games.logbook);
        games.logbook.keep_results();
        self.followed = seat_to_follow(&games);
        self.games = games;
        self.matchup = index;
    }

    fn examine(&mut self) {
        match self.games.controller.written_position() {
            Ok(SeatPosition { side, position, .. }) => {
                let script = self.matchups[self.matchup].entrant_at(side);
                let author = format!("games {}", rand::random::<u32>());
                let form = PositionForm { script, position, author, add_case: None };
                let _ = self.channels.position.try_send(Some(form));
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
        self.games.send(Command::Appraise { seat: self.followed });
    }

    fn publish(&mut self) {
        self.games.show();
        let mut state = topics::games(&self.games);
        state["lineups"] = self.matchups.iter().map(|matchup| matchup.label.as_str()).collect();
        state["lineup"] = self.matchup.into();
        state["marks"] = topics::marks(&self.games);
        state["followed"] = self.followed.into();
        state["is_explained"] = self.games.explained_seat().is_some().into();
        state["has_stale_reasons"] = self.games.has_stale_reasons().into();
        state["has_secrets"] = self.games.controller.hides_information().into();
        self.publish_reasons();
        self.channels.feed.publish("games", &state);
        self.channels.feed.publish("log", &json!(self.games.logbook));
    }

    fn publish_reasons(&mut self) {
        let is_brief = !self.games.speed.is_paused;
        let Some(reasoning) = self.games.reasoning.clone() else {
            self.published = None;
            return self.channels.feed.publish("why", &Value::Null);
        };
        let is_known =
            |(known, was_brief): &(Arc<Reasoning>, bool)| Arc::ptr_eq(known, &reasoning) && *was_brief == is_brief;
        if self.published.as_ref().is_some_and(is_known) {
            return;
        }
        let mut why = json!({ "seat": reasoning.seat });
        match &reasoning.explained {
            Ok((explanation, view)) => {
                let rules = self.games.controller.rules();
                let names = &topics::seat_names(&self.games);
                let mut seats = self.games.game.seats.iter().zip(&self.games.frame.seats);
                let person = seats.find(|(info, _)| info.is_human).and_then(|(_, seat)| seat.panel.seat_colour);
                let watcher = person.map_or(0, |person| person.seat);
                match (Reasons { explanation, turn: view.turn(), rules, names, watcher, is_brief }).json() {
                    Ok(reasons) => why["reasons"] = reasons,
                    Err(error) => why["remark"] = error.brief().into(),
                }
            }
            Err(remark) => why["remark"] = remark.as_str().into(),
        }
        self.channels.feed.publish("why", &why);
        self.published = Some((reasoning, is_brief));
    }
}

/// The seat to explain by default: the first whose script is a file, or else seat 0. There is none if a human is
/// playing, so that the opponent's plans are not given away.
fn seat_to_follow(games: &LiveGames) -> Option<usize> {
    if games.has_human() {
        return None;
    }
    let mut scripts = games.controller.series().contestants.iter().map(|contestant| contestant.live());
    scripts.position(|script| script.is_some_and(|script| script.spec().source.path().is_some())).or(Some(0))
}

fn series(given: &MatchSeries, matchup: &Matchup, channels: &Channels) -> MatchSeries {
    let Lineup { config, contestants } = matchup.seat(channels.entrants());
    let reload_lineup = given.reload_lineup.clone().map(|load_all| {
        let matchup = matchup.clone();
        let channels = channels.clone();
        Arc::new(move |rules: &Rules| {
            let all = load_all(rules)?;
            channels.set_entrants(all.clone());
            channels.feed.publish("setup", &topics::setup(rules));
            let _ = channels.scripts.send(ScriptsMessage::RulesChanged);
            Ok(matchup.seat(all))
        }) as ReloadLineup
    });
    MatchSeries { config, contestants, reload_lineup, ..given.clone() }
}
