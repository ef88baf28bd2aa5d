//! Live games with a running score. It is a client of the match controller, and knows only what that tells it.

use std::time::Duration;

use ratatui::crossterm::event::KeyCode;

use super::logbook::Logbook;
use super::screen::{KeyHint, Reasons, Scene, SeatView, Tone};
use super::session::Show;
use super::speed::Speed;
use crate::arena::Side;
use crate::arena::controller::{Command, GameStart, MatchController, MatchEvent, Programme, SeatFrame};
use crate::game::{End, Key, Readout, START_TYPING};
use crate::script::Explanation;
use crate::text::printable;
use crate::view::format::stats_text;
use crate::view::format::{number, result_word};

/// How long a finished game stays on the screen, in moves at the current speed.
const LINGER: u32 = 8;
/// How often a game with a mistake in its rules is tried again.
const BETWEEN_TRIES: Duration = Duration::from_millis(200);

pub struct Watch {
    controller: MatchController,
    game: GameStart,
    frame: Vec<SeatFrame>,
    /// The result, once the game has one.
    sides: Option<Vec<Side>>,
    first_forfeit: Option<String>,
    /// The game's own script has a mistake.
    has_failed: bool,
    finished: u64,
    /// Each side's wins; or, played alone, its total score.
    totals: Vec<i64>,
    speed: Speed,
    /// The start of a move's name, while the person types it.
    typed: Option<String>,
    explained_seat: Option<usize>,
    /// Of that seat's last move, or why there is none.
    explanation: Option<Result<Explanation, String>>,
    logbook: Logbook,
}

/// A game that was played unseen.
pub struct PlayedOut {
    pub last_position: String,
    /// Why a script failed, if one did: a strategy, or the game.
    pub forfeit: Option<String>,
}

impl Watch {
    pub fn new(programme: Programme) -> Self {
        let mut watch = Self {
            totals: vec![0; programme.contestants.len()],
            controller: MatchController::new(programme),
            game: GameStart::default(),
            frame: Vec::new(),
            sides: None,
            first_forfeit: None,
            has_failed: false,
            finished: 0,
            speed: Speed::default(),
            typed: None,
            explained_seat: None,
            explanation: None,
            logbook: Logbook::default(),
        };
        watch.send(Command::Show);
        // A person needs a moment to find the keys before the clock starts.
        watch.speed.is_paused = watch.has_human() && watch.game.tick.is_some();
        watch
    }

    pub fn notice(&mut self, text: String) {
        self.logbook.write(Tone::Plain, text);
    }

    /// Plays the game to its end, unless it is interrupted.
    pub fn play_out(&mut self) -> PlayedOut {
        self.send(Command::Finish);
        let last_position = self.scene().plain_text();
        PlayedOut { last_position, forfeit: self.first_forfeit.take() }
    }

    /// False if that was the last.
    pub fn next_game(&mut self) -> bool {
        let has_next = !self.game.is_last;
        self.send(Command::NextGame);
        has_next
    }

    fn send(&mut self, command: Command) {
        for event in self.controller.handle(command) {
            self.hear(event);
        }
    }

    fn hear(&mut self, event: MatchEvent) {
        match event {
            MatchEvent::GameStarted(game) => {
                if game.has_new_rules {
                    self.totals.fill(0);
                    self.finished = 0;
                }
                self.has_failed = false;
                self.game = game;
                self.sides = None;
                self.explanation = None;
            }
            MatchEvent::Frame { seats } => self.frame = seats,
            MatchEvent::Explained { explanation, .. } => self.explanation = Some(Ok(explanation)),
            MatchEvent::NotExplained { reason, .. } => self.explanation = Some(Err(reason)),
            MatchEvent::Forfeited { seat, reason } => {
                let name = &self.game.seats[seat].name;
                self.logbook.pin_mistake(name.clone(), format!("{} forfeits: {reason}", printable(name)));
                self.first_forfeit.get_or_insert(reason);
            }
            MatchEvent::GameFailed { file, reason } => {
                self.logbook.pin_mistake(file, format!("error: {reason}"));
                self.first_forfeit = Some(reason);
                self.has_failed = true;
            }
            MatchEvent::GameEnded { sides } => self.close_game(sides),
            MatchEvent::Printed { message, .. } => self.logbook.write(Tone::Plain, message),
            MatchEvent::Warning { message } => self.logbook.write(Tone::Warning, message),
            MatchEvent::Reloaded { strategy, message } => {
                self.logbook.clear_mistake(&strategy);
                self.logbook.write(Tone::Good, message);
            }
            MatchEvent::Rejected { strategy, message } => self.logbook.pin_mistake(strategy, message),
        }
    }

    fn close_game(&mut self, sides: Vec<Side>) {
        let mut results = Vec::new();
        for (seat, side) in sides.iter().enumerate() {
            let result = result_word(&sides, seat);
            self.totals[seat] += if sides.len() == 1 { side.score } else { (result == "won").into() };
            results.push(format!("{} {result} ({})", printable(&side.name), side.score));
        }
        self.logbook.write(Tone::Plain, format!("game {}: {}", self.game.game, results.join(", ")));
        for side in sides.iter().filter(|side| !side.stats.is_empty()) {
            let stats = side.stats.iter().map(|(name, value)| (name.as_str(), value.as_f64().unwrap_or_default()));
            self.logbook.write(Tone::Plain, printable(&format!("  {}: {}", side.name, stats_text(stats))));
        }
        self.finished += 1;
        self.sides = Some(sides);
    }

    fn has_human(&self) -> bool {
        self.game.seats.iter().any(|seat| seat.is_human)
    }

    fn explain(&mut self, seat: Option<usize>) {
        self.explained_seat = seat;
        self.explanation = None;
        self.send(Command::Explain { seat });
    }

    /// The first seat from `start` on, going round, that a program plays.
    fn program_seat(&self, start: usize) -> Option<usize> {
        let seats = &self.game.seats;
        (start..start + seats.len()).map(|seat| seat % seats.len()).find(|&seat| !seats[seat].is_human)
    }

    /// `None` unless a person plays with this key.
    fn game_key(&self, code: KeyCode) -> Option<Key> {
        let key = match code {
            KeyCode::Left => Key::Left,
            KeyCode::Right => Key::Right,
            KeyCode::Up => Key::Up,
            KeyCode::Down => Key::Down,
            KeyCode::Char(letter) => Key::Char(letter),
            _ => return None,
        };
        let is_bound = self.game.key_bindings.iter().any(|binding| binding.keys.contains(&key));
        (is_bound && self.has_human()).then_some(key)
    }

    /// Space and enter play the move that is marked, and any key that is no letter ends the typing.
    fn type_on(&mut self, mut typed: String, code: KeyCode) {
        match code {
            KeyCode::Enter | KeyCode::Char(' ') => return self.send(Command::Press { key: Key::Char(' ') }),
            KeyCode::Char(letter) => typed.push(letter),
            KeyCode::Backspace => drop(typed.pop()),
            _ => return,
        }
        for letter in [START_TYPING].into_iter().chain(typed.chars()) {
            self.send(Command::Press { key: Key::Char(letter) });
        }
        self.typed = Some(typed);
    }

    fn seat_view(&self, index: usize, frame: &SeatFrame) -> SeatView {
        let seat = &self.game.seats[index];
        let mut panel = frame.panel.clone();
        if !frame.plot.is_empty() {
            panel.readouts.push(Readout::new("plot", &frame.plot));
        }
        if let Some(version) = frame.version {
            panel.readouts.push(Readout::new("version", version));
        }
        let is_broken = self.logbook.has_mistake(&seat.name);
        if seat.is_stand_in {
            return SeatView::stand_in(&seat.name, panel);
        }
        panel.readouts.push(self.running_score(index));
        let result = match &self.sides {
            Some(sides) => Some(result_word(sides, index)),
            None => (frame.end != End::Unfinished).then_some("out"),
        };
        SeatView { name: seat.name.clone(), panel, result, is_broken }
    }

    fn running_score(&self, side: usize) -> Readout {
        if self.totals.len() > 1 {
            return Readout::new("wins", format!("{} of {}", self.totals[side], self.finished));
        }
        if self.finished == 0 {
            return Readout::new("mean", "-");
        }
        let mean = self.totals[side] as f64 / self.finished as f64;
        Readout::new("mean", number((mean * 10.0).round() / 10.0))
    }

    fn reasons(&self, seat: usize) -> Reasons {
        let title = format!("why: {}", self.game.seats[seat].name);
        let remark = match &self.explanation {
            Some(Ok(explanation)) => return Reasons::of(title, explanation),
            Some(Err(reason)) => reason.clone(),
            None => "Its next move will be explained here.".to_owned(),
        };
        Reasons { title, remark, candidates: Vec::new() }
    }

    fn status(&self) -> String {
        let has_ended = self.sides.is_some();
        if let Some(typed) = &self.typed {
            format!("{START_TYPING}{}", printable(typed))
        } else if self.has_failed {
            "stopped until the game is mended".to_owned()
        } else if has_ended && self.game.is_last {
            "finished".to_owned()
        } else if has_ended && self.has_human() {
            "n plays again".to_owned()
        } else if self.speed.is_paused && self.has_human() {
            "paused: an arrow key starts".to_owned()
        } else {
            self.speed.describe()
        }
    }

    fn key_hints(&self) -> Vec<KeyHint> {
        let mut hints = vec![KeyHint::new("q", "quit")];
        if self.has_human() {
            let shown = self.game.key_bindings.iter().filter(|binding| !binding.label.is_empty());
            hints.extend(shown.map(|binding| KeyHint::new(binding.label, binding.action)));
        } else {
            hints.extend([KeyHint::new("space", "pause"), KeyHint::new(".", "step")]);
        }
        if self.game_key(KeyCode::Char(' ')).is_some() {
            hints.push(KeyHint::new("p", "pause"));
        }
        hints.extend([KeyHint::new("n", "next game"), KeyHint::new("+ -", "speed"), KeyHint::new("e", "why")]);
        if self.explained_seat.is_some() && self.game.seats.len() > 1 {
            hints.push(KeyHint::new("tab", "other side"));
        }
        hints
    }
}

impl Show for Watch {
    fn scene(&mut self) -> Scene {
        self.send(Command::Show);
        let GameStart { rules, seed, game, .. } = &self.game;
        Scene {
            title: format!("{rules}, seed {seed}, game {game}"),
            status: self.status(),
            seats: self.frame.iter().enumerate().map(|(index, frame)| self.seat_view(index, frame)).collect(),
            log: self.logbook.entries(),
            reasons: self.explained_seat.map(|seat| self.reasons(seat)),
            keys: self.key_hints(),
            is_typing: self.typed.is_some(),
        }
    }

    fn press(&mut self, code: KeyCode) {
        if let Some(typed) = self.typed.take() {
            return self.type_on(typed, code);
        }
        if let Some(key) = self.game_key(code) {
            if self.speed.is_paused {
                self.speed.is_paused = false;
            } else {
                self.typed = (key == Key::Char(START_TYPING)).then(String::new);
                self.send(Command::Press { key });
            }
            return;
        }
        match code {
            KeyCode::Char('.' | 's') | KeyCode::Right => {
                self.speed.is_paused = true;
                self.step();
            }
            KeyCode::Char('n') => self.send(Command::NextGame),
            KeyCode::Char('e') if self.explained_seat.is_some() => self.explain(None),
            KeyCode::Char('e') => self.explain(self.program_seat(0)),
            KeyCode::Tab => self.explain(self.program_seat(self.explained_seat.map_or(0, |seat| seat + 1))),
            _ => self.speed.press(code),
        }
    }

    fn pace(&self) -> Option<Duration> {
        if self.has_failed {
            return Some(BETWEEN_TRIES);
        }
        if self.sides.is_none() {
            return self.speed.pace(self.game.tick);
        }
        if self.has_human() || self.game.is_last {
            return None;
        }
        self.speed.pace(None).map(|pace| (pace * LINGER).min(Duration::from_secs(3)))
    }

    fn step(&mut self) {
        self.send(if self.sides.is_some() || self.has_failed { Command::NextGame } else { Command::Step });
    }
}
