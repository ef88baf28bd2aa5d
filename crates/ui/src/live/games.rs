//! A client of the match controller. It keeps what the controller has said, and knows what a viewer's wishes come to.

use std::sync::Arc;
use std::time::Duration;

use plotwright_arena::controller::{Command, Frame, GameStart, MatchController, MatchEvent, Programme};
use plotwright_arena::{SeatView, Side};
use plotwright_core::text::printable;
use plotwright_core::{End, Explanation, Readout, Result};

use super::logbook::{Logbook, Tone};
use super::metronome::Paced;
use super::speed::Speed;
use crate::format::{number, result_word, stats_text};

/// How long a finished game stays on the screen, in moves at the current speed.
const LINGER: u32 = 8;
/// How often a game with a mistake in its rules is tried again.
const BETWEEN_TRIES: Duration = Duration::from_millis(200);

pub struct LiveGames {
    pub controller: MatchController,
    pub game: GameStart,
    /// As of the last `show`.
    pub frame: Frame,
    pub speed: Speed,
    pub logbook: Logbook,
    /// Of the last decision that was explained.
    pub reasoning: Option<Arc<Reasoning>>,
    /// Why a script first failed: a strategy, or the game.
    pub first_failure: Option<String>,
    /// The game's own script has a mistake.
    pub has_failed: bool,
    explained_seat: Option<usize>,
    /// The scripts' revision that `reasoning` goes with; `None` if it is of another decision than the one in view.
    reasoned_with: Option<u32>,
}

pub struct Reasoning {
    pub seat: usize,
    /// With what the seat was shown. The error says why there is none.
    pub explained: Result<(Explanation, SeatView), String>,
}

impl LiveGames {
    pub fn new(programme: Programme) -> Result<Self> {
        let mut games = Self {
            controller: MatchController::new(programme)?,
            game: GameStart::default(),
            frame: Frame::default(),
            speed: Speed::default(),
            logbook: Logbook::default(),
            reasoning: None,
            first_failure: None,
            has_failed: false,
            explained_seat: None,
            reasoned_with: None,
        };
        games.show();
        // A person needs a moment to find the keys before the clock starts.
        games.speed.is_paused = games.is_against_the_clock();
        Ok(games)
    }

    pub fn send(&mut self, command: Command) {
        for event in self.controller.handle(command) {
            self.hear(event);
        }
    }

    pub fn show(&mut self) {
        self.send(Command::Show);
    }

    /// Pauses, and moves along the timeline.
    pub fn travel(&mut self, command: Command) {
        self.speed.is_paused = true;
        self.send(command);
        self.reasoned_with = None;
    }

    pub fn explained_seat(&self) -> Option<usize> {
        self.explained_seat
    }

    pub fn explain(&mut self, seat: Option<usize>) {
        self.explained_seat = seat;
        self.reasoning = None;
        self.reasoned_with = None;
        self.send(Command::Explain { seat });
    }

    /// Whether the games stand still at a decision that is yet to be explained by the scripts as they are now.
    pub fn has_stale_reasons(&self) -> bool {
        self.speed.is_paused && self.explained_seat.is_some() && self.reasoned_with != Some(self.revision())
    }

    /// It takes as long as a decision does.
    pub fn renew_reasons(&mut self) {
        let revision = self.revision();
        self.send(Command::DecideAgain);
        self.reasoned_with = Some(revision);
    }

    pub fn has_human(&self) -> bool {
        self.game.seats.iter().any(|seat| seat.is_human)
    }

    pub fn is_against_the_clock(&self) -> bool {
        self.has_human() && self.game.tick.is_some()
    }

    /// The first seat from `start` on, going round, that a program plays.
    pub fn program_seat(&self, start: usize) -> Option<usize> {
        let seats = &self.game.seats;
        (start..start + seats.len()).map(|seat| seat % seats.len()).find(|&seat| !seats[seat].is_human)
    }

    /// How the game in view has ended for a side, if it has.
    pub fn result_of(&self, side: usize) -> Option<&'static str> {
        match &self.frame.sides {
            Some(sides) => Some(result_word(sides, side)),
            None => (self.frame.seats[side].end != End::Unfinished).then_some("out"),
        }
    }

    pub fn running_score(&self, side: usize) -> Readout {
        let score = &self.frame.score;
        if score.counts_wins {
            return Readout::new("wins", format!("{} of {}", score.totals[side], score.games));
        }
        if score.games == 0 {
            return Readout::new("mean", "-");
        }
        let mean = score.totals[side] as f64 / score.games as f64;
        Readout::new("mean", number((mean * 10.0).round() / 10.0))
    }

    /// Changes whenever any script does.
    fn revision(&self) -> u32 {
        let scripts = self.controller.programme().contestants.iter().filter_map(|contestant| contestant.live());
        scripts.fold(0, |sum, script| sum.wrapping_add(script.revision()))
    }

    fn hear(&mut self, event: MatchEvent) {
        match event {
            MatchEvent::GameStarted(game) => {
                self.has_failed = false;
                if game.game != self.game.game {
                    self.reasoning = None;
                }
                self.game = game;
            }
            MatchEvent::Frame(frame) => self.frame = frame,
            MatchEvent::Explained { seat, explanation, view } => self.keep_reasons(seat, Ok((explanation, view))),
            MatchEvent::NotExplained { seat, reason } => self.keep_reasons(seat, Err(reason)),
            MatchEvent::Forfeited { seat, reason } => {
                let name = &self.game.seats[seat].name;
                self.logbook.pin_mistake(name.clone(), format!("{} forfeits: {reason}", printable(name)));
                self.first_failure.get_or_insert(reason);
            }
            MatchEvent::GameFailed { file, reason } => {
                self.logbook.pin_mistake(file, format!("error: {reason}"));
                self.first_failure = Some(reason);
                self.has_failed = true;
            }
            MatchEvent::GameEnded { sides } => self.log_result(&sides),
            MatchEvent::Printed { message, .. } => self.logbook.write(Tone::Plain, message),
            MatchEvent::Warning { message } => self.logbook.write(Tone::Warning, message),
            MatchEvent::Reloaded { strategy, message } => {
                self.logbook.clear_mistake(&strategy);
                self.logbook.write(Tone::Good, message);
            }
            MatchEvent::Rejected { strategy, message } => self.logbook.pin_mistake(strategy, message),
        }
    }

    fn keep_reasons(&mut self, seat: usize, explained: Result<(Explanation, SeatView), String>) {
        self.reasoning = Some(Arc::new(Reasoning { seat, explained }));
        self.reasoned_with = Some(self.revision());
    }

    fn log_result(&mut self, sides: &[Side]) {
        let mut results = Vec::new();
        for (seat, side) in sides.iter().enumerate() {
            results.push(format!("{} {} ({})", printable(&side.name), result_word(sides, seat), side.score));
        }
        self.logbook.write(Tone::Plain, format!("game {}: {}", self.game.game, results.join(", ")));
        for side in sides.iter().filter(|side| !side.stats.is_empty()) {
            let stats = side.stats.iter().map(|(name, value)| (name.as_str(), value.as_f64().unwrap_or_default()));
            self.logbook.write(Tone::Plain, printable(&format!("  {}: {}", side.name, stats_text(stats))));
        }
    }

    fn is_between_games(&self) -> bool {
        self.controller.has_ended() && !self.controller.is_in_past()
    }
}

impl Paced for LiveGames {
    fn pace(&self) -> Option<Duration> {
        if self.has_failed {
            return Some(BETWEEN_TRIES);
        }
        if !self.is_between_games() {
            return self.speed.pace(self.game.tick);
        }
        if self.has_human() || self.game.is_last {
            return None;
        }
        self.speed.pace(None).map(|pace| (pace * LINGER).min(Duration::from_secs(3)))
    }

    fn step(&mut self) {
        self.send(if self.is_between_games() || self.has_failed { Command::NextGame } else { Command::Step });
    }
}
