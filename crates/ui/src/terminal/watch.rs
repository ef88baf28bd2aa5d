//! The terminal UI of `watch`: it handles keys for live games, and builds their screen.

use std::time::Duration;

use plotwright_arena::controller::{Command, MatchSeries, SeatFrame};
use plotwright_arena::suites::Expectation;
use plotwright_core::text::{grouped, printable};
use plotwright_core::{Key, Readout, Result, START_TYPING};
use ratatui::crossterm::event::KeyCode;

use super::saved_positions::PositionSaver;
use super::screen::{KeyHint, Reasons, Screen, SeatDisplay};
use super::session::{App, change_speed};
use crate::format::step_name;
use crate::live::{LiveGames, Paced, Reasoning, SuiteWriter, Tone};

pub struct Watch {
    games: LiveGames,
    /// The part of a move's name that the player has typed so far, or `None` when not typing.
    typed: Option<String>,
    pub saver: PositionSaver,
    pub suite: SuiteWriter,
}

/// The result of a game that was played to its end without being displayed.
pub struct PlayedOut {
    pub last_position: String,
    /// The error message, if a strategy or the game's own script failed.
    pub forfeit: Option<String>,
}

impl Watch {
    pub fn new(series: MatchSeries) -> Result<Self> {
        Ok(Self {
            games: LiveGames::new(series)?,
            typed: None,
            saver: PositionSaver::default(),
            suite: SuiteWriter::default(),
        })
    }

    pub fn notice(&mut self, text: String) {
        self.games.logbook.write(Tone::Plain, text);
    }

    /// Plays the game to its end, unless it is interrupted.
    pub fn play_out(&mut self) -> PlayedOut {
        self.games.send(Command::Finish);
        let last_position = self.screen().plain_text();
        PlayedOut { last_position, forfeit: self.games.first_failure.take() }
    }

    /// Starts the next game. Returns false if there are no more games.
    pub fn next_game(&mut self) -> bool {
        let has_next = !self.games.game.is_last;
        self.games.send(Command::NextGame);
        has_next
    }

    /// Translates a terminal key to a game key, if a human is playing and the game binds that key.
    fn game_key(&self, code: KeyCode) -> Option<Key> {
        let key = match code {
            KeyCode::Left => Key::Left,
            KeyCode::Right => Key::Right,
            KeyCode::Up => Key::Up,
            KeyCode::Down => Key::Down,
            KeyCode::Char(letter) => Key::Char(letter),
            _ => return None,
        };
        let is_bound = self.games.game.key_bindings.iter().any(|binding| binding.keys.contains(&key));
        (is_bound && self.games.has_human()).then_some(key)
    }

    /// Handles a key while a move's name is being typed. Space and Enter play the highlighted move, and any other key
    /// except a character or Backspace cancels the typing.
    fn continue_typing(&mut self, mut typed: String, code: KeyCode) {
        match code {
            KeyCode::Enter | KeyCode::Char(' ') => return self.games.send(Command::Press { key: Key::Char(' ') }),
            KeyCode::Char(letter) => typed.push(letter),
            KeyCode::Backspace => drop(typed.pop()),
            _ => return,
        }
        for letter in [START_TYPING].into_iter().chain(typed.chars()) {
            self.games.send(Command::Press { key: Key::Char(letter) });
        }
        self.typed = Some(typed);
    }

    fn step_forward(&mut self) {
        if self.games.controller.is_in_past() {
            return self.games.navigate(Command::Forward);
        }
        self.games.speed.is_paused = true;
        self.games.step();
    }

    fn add_to_suite(&mut self, expectation: Expectation) {
        self.games.logbook.write_outcome(self.suite.add_in_view(&self.games.controller, expectation, None));
    }

    fn seat_display(&self, index: usize, frame: &SeatFrame) -> SeatDisplay {
        let seat = &self.games.game.seats[index];
        let mut panel = frame.panel.clone();
        if !frame.plot.is_empty() {
            panel.readouts.push(Readout::new("plot", &frame.plot));
        }
        panel.readouts.extend(self.games.extra_readouts(index));
        if seat.is_stand_in {
            return SeatDisplay::stand_in(&seat.name, panel);
        }
        let is_broken = self.games.logbook.mistakes.contains_key(&seat.name);
        SeatDisplay { name: seat.name.clone(), panel, result: self.games.result_of(index), is_broken }
    }

    fn reasons(&self, explained_seat: usize) -> Reasons {
        let title = |seat: usize| format!("why: {}", self.games.game.seats[seat].name);
        let remark =
            |seat: usize, remark: &str| Reasons { title: title(seat), remark: remark.into(), ..Reasons::default() };
        match self.games.reasoning.as_deref() {
            Some(Reasoning { seat, explained: Ok((explanation, _)) }) => Reasons::of(title(*seat), explanation),
            Some(Reasoning { seat, explained: Err(reason) }) => remark(*seat, reason),
            None => remark(explained_seat, "Its next move will be explained here."),
        }
    }

    fn status(&self) -> String {
        let games = &self.games;
        let has_ended = games.controller.has_ended();
        if let Some(typed) = &self.typed {
            format!("{START_TYPING}{}", printable(typed))
        } else if games.has_failed {
            "stopped until the game is mended".to_owned()
        } else if games.frame.place.is_past {
            let unit = step_name(&games.controller.series().config);
            let key = if games.has_human() { "p" } else { "space" };
            format!("{unit} {}: {key} plays on from here", grouped(games.frame.place.step + 1))
        } else if has_ended && games.game.is_last {
            "finished".to_owned()
        } else if has_ended && games.has_human() {
            "n plays again".to_owned()
        } else if games.speed.is_paused && games.has_human() {
            "paused: an arrow key starts".to_owned()
        } else {
            games.speed.describe()
        }
    }

    fn key_hints(&self) -> Vec<KeyHint> {
        let mut hints = vec![("q", "quit")];
        if self.games.has_human() {
            let shown = self.games.game.key_bindings.iter().filter(|binding| !binding.label.is_empty());
            hints.extend(shown.map(|binding| (binding.label, binding.action)));
        } else {
            hints.extend([("space", "pause"), (", .", "step")]);
        }
        if self.game_key(KeyCode::Char(' ')).is_some() {
            hints.push(("p", "pause"));
        }
        hints.extend([("n", "next game"), ("+ -", "speed"), ("e", "why")]);
        if self.games.explained_seat().is_some() && self.games.game.seats.len() > 1 {
            hints.push(("tab", "other side"));
        }
        if self.games.has_human() {
            hints.push((",", "back"));
        }
        hints.extend([("w", "save position"), ("t", "add to suite")]);
        hints
    }
}

impl App for Watch {
    fn screen(&mut self) -> Screen {
        if self.games.has_stale_reasons() {
            self.games.renew_reasons();
        }
        self.games.show();
        let LiveGames { game, frame, logbook, .. } = &self.games;
        Screen {
            title: format!("{}, seed {}, game {}", game.rules, game.seed, frame.game),
            status: self.status(),
            seats: frame.seats.iter().enumerate().map(|(index, seat)| self.seat_display(index, seat)).collect(),
            log: logbook.entries(),
            reasons: self.games.explained_seat().map(|seat| self.reasons(seat)),
            keys: self.key_hints(),
            is_typing: self.typed.is_some(),
        }
    }

    fn press(&mut self, code: KeyCode) {
        if let Some(typed) = self.typed.take() {
            return self.continue_typing(typed, code);
        }
        if let Some(key) = self.game_key(code) {
            if self.games.speed.is_paused {
                self.games.speed.is_paused = false;
            } else {
                self.typed = (key == Key::Char(START_TYPING)).then(String::new);
                self.games.send(Command::Press { key });
            }
            return;
        }
        let explained = self.games.explained_seat();
        match code {
            KeyCode::Char('.' | 's') | KeyCode::Right => self.step_forward(),
            KeyCode::Char(',') | KeyCode::Left => self.games.navigate(Command::Back),
            KeyCode::End => self.games.send(Command::Seek { moment: None }),
            KeyCode::Char('w') => self.games.logbook.write_outcome(self.saver.save(&self.games.controller)),
            KeyCode::Char('t') => self.add_to_suite(Expectation::Avoid),
            KeyCode::Char('T') => self.add_to_suite(Expectation::Best),
            KeyCode::Char('n') => self.games.send(Command::NextGame),
            KeyCode::Char('e') if explained.is_some() => self.games.explain(None),
            KeyCode::Char('e') => self.games.explain(self.games.program_seat(0)),
            KeyCode::Tab => self.games.explain(self.games.program_seat(explained.map_or(0, |seat| seat + 1))),
            _ => change_speed(&mut self.games.speed, code),
        }
    }
}

impl Paced for Watch {
    fn pace(&self) -> Option<Duration> {
        self.games.pace()
    }

    fn step(&mut self) {
        self.games.step();
    }
}
