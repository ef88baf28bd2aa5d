//! The state of live games as a viewer sees them. It sends commands to the match controller and stores its events.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use plotwright_arena::controller::{Command, Frame, GameStart, MatchController, MatchEvent, MatchSeries};
use plotwright_arena::{SeatView, Side};
use plotwright_core::text::printable;
use plotwright_core::{End, Explanation, Readout, Result};

use super::logbook::{Logbook, Tone};
use super::pacing::{Paced, Speed};
use crate::format::{number, result_word, stats_text};

/// How long a finished game stays on the screen, counted in moves at the current speed.
const MOVES_BETWEEN_GAMES: u32 = 8;
/// The delay before retrying a game whose rules script has an error.
const RETRY_INTERVAL: Duration = Duration::from_millis(200);

pub struct LiveGames {
    pub controller: MatchController,
    pub game: GameStart,
    /// The latest frame. Call `show` to refresh it.
    pub frame: Frame,
    pub speed: Speed,
    pub logbook: Logbook,
    /// The explanation of the most recently explained decision.
    pub reasoning: Option<Arc<Reasoning>>,
    /// The error message of the first forfeit, or of a failure of the game's own script.
    pub first_failure: Option<String>,
    /// Whether play has stopped because of an error in the game's own script.
    pub has_failed: bool,
    /// The revision of each script whose forfeit is pinned in the log. A new revision may have cured it.
    forfeiters: BTreeMap<String, u32>,
    explained_seat: Option<usize>,
    /// The revision of the scripts that produced `reasoning`. `None` if `reasoning` is not about the decision in view.
    reasoning_revision: Option<u32>,
}

pub struct Reasoning {
    pub seat: usize,
    /// The explanation and the seat's view of the position, or a message that says why there is no explanation.
    pub explained: Result<(Explanation, SeatView), String>,
}

impl LiveGames {
    pub fn new(series: MatchSeries) -> Result<Self> {
        let mut games = Self {
            controller: MatchController::new(series)?,
            game: GameStart::default(),
            frame: Frame::default(),
            speed: Speed::default(),
            logbook: Logbook::default(),
            reasoning: None,
            first_failure: None,
            has_failed: false,
            forfeiters: BTreeMap::new(),
            explained_seat: None,
            reasoning_revision: None,
        };
        games.show();
        // Real-time games start paused, so that a human player has time to find the keys.
        games.speed.is_paused = games.is_real_time_for_human();
        Ok(games)
    }

    pub fn send(&mut self, command: Command) {
        self.unpin_old_forfeits();
        for event in self.controller.handle(command) {
            self.handle_event(event);
        }
    }

    pub fn show(&mut self) {
        self.send(Command::Show);
    }

    /// Pauses, and sends a command that moves backwards or forwards along the timeline.
    pub fn navigate(&mut self, command: Command) {
        self.speed.is_paused = true;
        self.send(command);
        self.reasoning_revision = None;
    }

    pub fn explained_seat(&self) -> Option<usize> {
        self.explained_seat
    }

    pub fn explain(&mut self, seat: Option<usize>) {
        self.explained_seat = seat;
        self.reasoning = None;
        self.reasoning_revision = None;
        self.send(Command::Explain { seat });
    }

    /// Whether play is paused at a decision that the current version of the scripts has not explained yet.
    pub fn has_stale_reasons(&self) -> bool {
        self.speed.is_paused && self.explained_seat.is_some() && self.reasoning_revision != Some(self.revision())
    }

    /// Explains the decision in view again. This reruns the search, so it blocks for as long as a move takes.
    pub fn renew_reasons(&mut self) {
        let revision = self.revision();
        self.send(Command::DecideAgain);
        self.reasoning_revision = Some(revision);
    }

    pub fn has_human(&self) -> bool {
        self.game.seats.iter().any(|seat| seat.is_human)
    }

    pub fn is_real_time_for_human(&self) -> bool {
        self.has_human() && self.game.tick.is_some()
    }

    /// The first seat that is not played by a human, searching from `start` and wrapping around.
    pub fn program_seat(&self, start: usize) -> Option<usize> {
        let seats = &self.game.seats;
        (start..start + seats.len()).map(|seat| seat % seats.len()).find(|&seat| !seats[seat].is_human)
    }

    /// A side's result in the game in view, or `None` while that side is still playing.
    pub fn result_of(&self, side: usize) -> Option<&'static str> {
        match &self.frame.sides {
            Some(sides) => Some(result_word(sides, side)),
            None => (self.frame.seats[side].end != End::Unfinished).then_some("out"),
        }
    }

    /// The readouts that a viewer adds to a seat's panel: its script's version, and its score over the games so far.
    pub fn extra_readouts(&self, seat: usize) -> impl Iterator<Item = Readout> {
        let version = self.frame.seats[seat].version.map(|version| Readout::new("version", version));
        version.into_iter().chain((!self.game.seats[seat].is_stand_in).then(|| self.running_score(seat)))
    }

    fn running_score(&self, side: usize) -> Readout {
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

    /// A number that changes whenever any contestant's script does.
    fn revision(&self) -> u32 {
        let scripts = self.controller.series().contestants.iter().filter_map(|contestant| contestant.live());
        scripts.fold(0, |sum, script| sum.wrapping_add(script.revision()))
    }

    fn revision_of(&self, name: &str) -> Option<u32> {
        let contestant = self.controller.series().contestants.iter().find(|contestant| contestant.name() == name);
        Some(contestant?.live()?.revision())
    }

    fn unpin_old_forfeits(&mut self) {
        for (name, revision) in std::mem::take(&mut self.forfeiters) {
            if self.revision_of(&name) == Some(revision) {
                self.forfeiters.insert(name, revision);
            } else if let Some(forfeit) = self.logbook.mistakes.remove(&name) {
                self.logbook.write(Tone::Bad, forfeit.text);
            }
        }
    }

    fn handle_event(&mut self, event: MatchEvent) {
        match event {
            MatchEvent::GameStarted(game) => {
                self.has_failed = false;
                if game.game != self.game.game {
                    self.reasoning = None;
                }
                self.game = game;
            }
            MatchEvent::Rewound { games_kept } => self.logbook.forget_results_after(games_kept),
            MatchEvent::Frame(frame) => self.frame = frame,
            MatchEvent::Explained { seat, explanation, view } => self.keep_reasons(seat, Ok((explanation, view))),
            MatchEvent::NotExplained { seat, reason } => self.keep_reasons(seat, Err(reason)),
            MatchEvent::Forfeited { seat, reason } => {
                let name = &self.game.seats[seat].name;
                self.logbook.pin_mistake(name.clone(), format!("{} forfeits: {reason}", printable(name)));
                self.forfeiters.extend(self.revision_of(name).map(|revision| (name.clone(), revision)));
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
                self.logbook.mistakes.remove(&strategy);
                self.logbook.write(Tone::Good, message);
            }
            MatchEvent::Rejected { strategy, message } => {
                self.forfeiters.remove(&strategy);
                self.logbook.pin_mistake(strategy, message);
            }
        }
    }

    fn keep_reasons(&mut self, seat: usize, explained: Result<(Explanation, SeatView), String>) {
        self.reasoning = Some(Arc::new(Reasoning { seat, explained }));
        self.reasoning_revision = Some(self.revision());
    }

    fn log_result(&mut self, sides: &[Side]) {
        let mut results = Vec::new();
        for (seat, side) in sides.iter().enumerate() {
            results.push(format!("{} {} ({})", printable(&side.name), result_word(sides, seat), side.score));
        }
        let GameStart { game, stored_game, .. } = self.game;
        let name = stored_game.map_or(format!("game {game}"), |number| format!("stored game {number}"));
        self.logbook.write_result(game, format!("{name}: {}", results.join(", ")));
        for side in sides.iter().filter(|side| !side.stats.is_empty()) {
            let stats = side.stats.iter().map(|(name, value)| (name.as_str(), value.as_f64().unwrap_or_default()));
            self.logbook.write_result(self.game.game, printable(&format!("  {}: {}", side.name, stats_text(stats))));
        }
    }

    fn is_between_games(&self) -> bool {
        self.controller.has_ended() && !self.controller.is_in_past()
    }
}

impl Paced for LiveGames {
    fn pace(&self) -> Option<Duration> {
        if self.has_failed {
            return Some(RETRY_INTERVAL);
        }
        if !self.is_between_games() {
            return self.speed.pace(self.game.tick);
        }
        if self.has_human() || self.game.is_last {
            return None;
        }
        self.speed.pace(None).map(|pace| (pace * MOVES_BETWEEN_GAMES).min(Duration::from_secs(3)))
    }

    fn step(&mut self) {
        self.send(if self.is_between_games() || self.has_failed { Command::NextGame } else { Command::Step });
    }
}
