//! The terminal UI of `replay`: it plays a stored game forwards and backwards from its seed and moves.

use std::collections::VecDeque;
use std::time::Duration;

use plotwright_arena::{MatchConfig, MatchRunner, Record};
use plotwright_core::text::{grouped, printable};
use plotwright_core::{Error, Panel, Result};
use ratatui::crossterm::event::KeyCode;

use super::screen::{Screen, SeatDisplay};
use super::session::{App, change_speed};
use crate::format::{result_word, step_name};
use crate::live::{LogEntry, Paced, Speed, Tone};

/// How many recent steps are cached. A game cannot be undone, so going back further replays it from the start.
const CACHED_STEPS: usize = 500;
const PAGE_STEPS: u64 = 100;

pub struct Replay {
    config: MatchConfig,
    record: Record,
    runner: MatchRunner,
    /// How many steps (ticks or turns) `runner` has played. `recent` caches the panels after the latest of them.
    played: u64,
    recent: VecDeque<Vec<Panel>>,
    position: u64,
    length: u64,
    speed: Speed,
    /// The error that cut the replay short, if any.
    failure: Option<Error>,
}

impl Replay {
    pub fn new(config: MatchConfig, record: Record) -> Result<Self> {
        let length = MatchRunner::replay(&config, record.seed, &record.sides)?.count_steps()?;
        let runner = MatchRunner::replay(&config, record.seed, &record.sides)?;
        let recent = [runner.panels()?].into();
        let speed = Speed::default();
        Ok(Self { config, record, runner, played: 0, recent, position: 0, length, speed, failure: None })
    }

    /// Goes to the position after this many steps, or to the end if the game is shorter.
    pub fn seek(&mut self, position: u64) -> Result<()> {
        self.position = position.min(self.length);
        if self.position + self.recent.len() as u64 <= self.played {
            self.runner = MatchRunner::replay(&self.config, self.record.seed, &self.record.sides)?;
            self.played = 0;
            self.recent = [self.runner.panels()?].into();
        }
        while self.played < self.position {
            self.runner.advance()?;
            self.played += 1;
            if self.position - self.played < CACHED_STEPS as u64 {
                self.recent.push_back(self.runner.panels()?);
            }
        }
        self.recent.drain(..self.recent.len().saturating_sub(CACHED_STEPS));
        Ok(())
    }

    /// Seeks to a position and pauses there.
    pub fn pause_at(&mut self, position: u64) {
        self.speed.is_paused = true;
        self.seek_or_log(position);
    }

    /// Like `seek`, but an error is shown in the log and the replay is cut off at the last step that worked.
    fn seek_or_log(&mut self, position: u64) {
        if let Err(error) = self.seek(position) {
            (self.position, self.length) = (self.played, self.played);
            self.failure = Some(error);
        }
    }

    pub fn plain_text(&mut self) -> String {
        let screen = self.screen();
        screen.log.iter().fold(screen.plain_text(), |text, entry| text + entry.text.as_str() + "\n")
    }

    fn panels(&self) -> Vec<Panel> {
        self.recent.iter().nth_back((self.played - self.position) as usize).cloned().unwrap_or_default()
    }

    fn results(&self) -> Vec<LogEntry> {
        let sides = &self.record.sides;
        let score_name = &self.config.rules.properties().score_name;
        let entry = |seat: usize| {
            let side = &sides[seat];
            let result = result_word(sides, seat);
            let score = grouped(side.score);
            let moves = grouped(side.moves);
            let fault = side.fault.as_ref().map(|fault| format!(": {fault}")).unwrap_or_default();
            let text = printable(&format!("{}: {result}, {score_name} {score}, moves {moves}{fault}", side.name));
            LogEntry::new(if side.fault.is_some() { Tone::Bad } else { Tone::Plain }, text)
        };
        let failure = self.failure.iter().map(|error| LogEntry::new(Tone::Bad, error.brief()));
        (0..sides.len()).map(entry).chain(failure).collect()
    }
}

impl App for Replay {
    fn screen(&mut self) -> Screen {
        let Record { game, sides, .. } = &self.record;
        let is_over = self.position == self.length;
        let seat = |(index, panel): (usize, Panel)| {
            if index >= sides.len() {
                return SeatDisplay::stand_in(&sides[self.config.assignment(sides.len(), index).side].name, panel);
            }
            let result = is_over.then(|| result_word(sides, index));
            SeatDisplay { name: sides[index].name.clone(), panel, result, is_broken: false }
        };
        let unit = step_name(&self.config);
        let Self { position, length, .. } = *self;
        Screen {
            is_typing: false,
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
            KeyCode::Down | KeyCode::PageDown => self.pause_at(self.position + PAGE_STEPS),
            KeyCode::Up | KeyCode::PageUp => self.pause_at(self.position.saturating_sub(PAGE_STEPS)),
            KeyCode::Home | KeyCode::Char('g') => self.pause_at(0),
            KeyCode::End | KeyCode::Char('G') => self.pause_at(self.length),
            _ => change_speed(&mut self.speed, key),
        }
    }
}

impl Paced for Replay {
    fn pace(&self) -> Option<Duration> {
        if self.position == self.length {
            return None;
        }
        self.speed.pace(self.config.rules.properties().clock.map(|clock| clock.step))
    }

    fn step(&mut self) {
        self.seek_or_log(self.position + 1);
    }
}
