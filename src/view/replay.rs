//! A stored game, played forwards and backwards from its seed and moves.

use std::collections::VecDeque;
use std::time::Duration;

use ratatui::crossterm::event::KeyCode;

use super::screen::{self, Entry, Scene, Seat, Tone};
use super::terminal::{Show, Speed};
use crate::arena::{MatchConfig, MatchRunner, Record};
use crate::game::Panel;
use crate::text::{grouped, printable};

/// A game only runs forwards, so going back further than this many steps plays it again from the start.
const STEPS_REMEMBERED: usize = 500;
const LEAP: u64 = 100;

pub struct Replay {
    config: MatchConfig,
    record: Record,
    runner: MatchRunner,
    /// The ticks or turns that `bout` has played, and the boards after the last few of them.
    played: u64,
    recent: VecDeque<Vec<Panel>>,
    position: u64,
    length: u64,
    speed: Speed,
}

impl Replay {
    pub fn new(config: MatchConfig, record: Record) -> Self {
        let (length, runner) = (length(&config, &record), MatchRunner::replay(&config, record.seed, &record.sides));
        let recent = [runner.panels()].into();
        Self { config, record, runner, played: 0, recent, position: 0, length, speed: Speed::default() }
    }

    /// Goes to just after this many ticks or turns, or to the end.
    pub fn seek(&mut self, position: u64) {
        self.position = position.min(self.length);
        if self.position + self.recent.len() as u64 <= self.played {
            self.runner = MatchRunner::replay(&self.config, self.record.seed, &self.record.sides);
            (self.played, self.recent) = (0, [self.runner.panels()].into());
        }
        while self.played < self.position {
            self.runner.advance();
            self.played += 1;
            if self.position - self.played < STEPS_REMEMBERED as u64 {
                self.recent.push_back(self.runner.panels());
            }
        }
        self.recent.drain(..self.recent.len().saturating_sub(STEPS_REMEMBERED));
    }

    /// Stands still at a position.
    pub fn pause_at(&mut self, position: u64) {
        self.speed.is_paused = true;
        self.seek(position);
    }

    pub fn plain_text(&mut self) -> String {
        let scene = self.scene();
        scene.log.iter().fold(scene.plain_text(), |text, entry| text + entry.text.as_str() + "\n")
    }

    fn panels(&self) -> Vec<Panel> {
        self.recent.iter().nth_back((self.played - self.position) as usize).cloned().unwrap_or_default()
    }

    fn results(&self) -> Vec<Entry> {
        let (sides, score_name) = (&self.record.sides, self.config.rules.set.score_name());
        let entry = |seat: usize| {
            let (side, result) = (&sides[seat], screen::result(sides, seat));
            let (score, moves) = (grouped(side.score), grouped(side.moves));
            let fault = side.fault.as_ref().map(|fault| format!(": {fault}")).unwrap_or_default();
            let text = printable(&format!("{}: {result}, {score_name} {score}, moves {moves}{fault}", side.name));
            Entry { tone: if side.fault.is_some() { Tone::Bad } else { Tone::Plain }, text }
        };
        (0..sides.len()).map(entry).collect()
    }
}

/// How many ticks or turns a stored game takes.
pub(super) fn length(config: &MatchConfig, record: &Record) -> u64 {
    let (mut runner, mut steps) = (MatchRunner::replay(config, record.seed, &record.sides), 0);
    while !runner.is_over() {
        runner.advance();
        steps += 1;
    }
    steps
}

/// What one step of a game is called.
pub(super) fn step_name(config: &MatchConfig) -> &'static str {
    if config.rules.set.has_clock() { "tick" } else { "move" }
}

impl Show for Replay {
    fn scene(&mut self) -> Scene {
        let (Record { game, sides, .. }, is_over) = (&self.record, self.position == self.length);
        let seat = |(index, panel)| {
            let result = is_over.then(|| screen::result(sides, index));
            Seat { name: sides[index].name.clone(), panel, result, is_broken: false }
        };
        let (unit, position, length) = (step_name(&self.config), self.position, self.length);
        Scene {
            title: format!("{}, game {game}, {unit} {position} of {length}", self.config.rules),
            status: if is_over { "finished".to_owned() } else { self.speed.describe() },
            seats: self.panels().into_iter().enumerate().map(seat).collect(),
            log: self.results(),
            reasons: None,
            keys: vec![
                ("q", "quit"),
                ("space", "pause"),
                ("← →", "step"),
                ("↑ ↓", "by 100"),
                ("home end", "jump"),
                ("+ -", "speed"),
            ],
        }
    }

    fn press(&mut self, key: KeyCode) {
        match key {
            KeyCode::Right | KeyCode::Char('.' | 's') => self.pause_at(self.position + 1),
            KeyCode::Left | KeyCode::Char(',') => self.pause_at(self.position.saturating_sub(1)),
            KeyCode::Down | KeyCode::PageDown => self.pause_at(self.position + LEAP),
            KeyCode::Up | KeyCode::PageUp => self.pause_at(self.position.saturating_sub(LEAP)),
            KeyCode::Home | KeyCode::Char('g') => self.pause_at(0),
            KeyCode::End | KeyCode::Char('G') => self.pause_at(self.length),
            _ => self.speed.press(key),
        }
    }

    fn pace(&self) -> Option<Duration> {
        self.speed.pace(self.config.rules.set.has_clock()).filter(|_| self.position < self.length)
    }

    fn step(&mut self) {
        self.seek(self.position + 1);
    }
}
