//! Live games, one after another, with a running score.

mod logbook;
mod observer;
#[cfg(test)]
mod tests;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use ratatui::crossterm::event::KeyCode;

pub use self::logbook::Logbook;
use self::observer::Notes;
use super::screen::{self, Reasons, Scene, Seat, Tone};
use super::terminal::{Show, Speed};
use super::{explain, number};
use crate::Error;
use crate::arena::{Contestant, MatchConfig, MatchRunner, Player, Side};
use crate::game::{End, Key, Panel};
use crate::text::printable;

/// How long a finished game stays on the screen, in moves at the current speed.
const LINGER: u32 = 8;

/// What to show.
#[derive(Clone)]
pub struct Programme {
    pub config: MatchConfig,
    pub contestants: Vec<Arc<dyn Contestant>>,
    pub seed: u64,
    /// `None` goes on for ever.
    pub games: Option<u64>,
    pub logbook: Logbook,
}

/// The person at the keyboard.
pub struct Human;

impl Human {
    pub const NAME: &str = "human";
}

impl Contestant for Human {
    fn name(&self) -> &str {
        Self::NAME
    }

    fn player(&self, _seed: u64, _seat: usize) -> Option<Box<dyn Player>> {
        None
    }

    fn fingerprint(&self) -> String {
        Self::NAME.to_owned()
    }
}

pub struct Watch {
    programme: Programme,
    /// Counts from 0.
    game: u64,
    runner: MatchRunner,
    notes: Vec<Shared<Notes>>,
    /// The boards as they were before the last turn. Showing those lets a move be seen as a plan, beside its reasons.
    before: Option<Vec<Panel>>,
    /// The result, once the game has one.
    sides: Option<Vec<Side>>,
    finished: u64,
    /// Each side's wins; or, played alone, its total score.
    totals: Vec<i64>,
    speed: Speed,
    explained_seat: Option<usize>,
}

impl Watch {
    pub fn new(programme: Programme) -> Self {
        let notes: Vec<_> = programme.contestants.iter().map(|_| Shared::default()).collect();
        let (runner, totals) = (observer::observed_bout(&programme, 0, &notes), vec![0; notes.len()]);
        let mut watch = Self {
            programme,
            game: 0,
            runner,
            notes,
            before: None,
            sides: None,
            finished: 0,
            totals,
            speed: Speed::default(),
            explained_seat: None,
        };
        // A person needs a moment to find the keys before the clock starts.
        watch.speed.is_paused = watch.human_seat().is_some() && watch.has_clock();
        watch
    }

    /// Plays the game out unseen, unless `go_on` stops it. Returns the last position as text, and any script's failure.
    pub fn play_out(&mut self, go_on: impl Fn() -> bool) -> (String, Option<Error>) {
        if self.runner.finish(|_| go_on()) {
            self.close_game();
        }
        (self.scene().plain_text(), self.runner.seats().iter().find_map(|seat| seat.fault.clone()))
    }

    /// False if that was the last.
    pub fn next_game(&mut self) -> bool {
        if !self.has_next_game() {
            return false;
        }
        self.game += 1;
        self.runner = observer::observed_bout(&self.programme, self.game, &self.notes);
        (self.before, self.sides) = (None, None);
        self.notes.iter().for_each(|notes| *notes.lock() = Notes::default());
        self.explain(self.explained_seat);
        true
    }

    fn has_next_game(&self) -> bool {
        self.programme.games.is_none_or(|games| self.game + 1 < games)
    }

    fn has_clock(&self) -> bool {
        self.programme.config.rules.set.has_clock()
    }

    fn human_seat(&self) -> Option<usize> {
        self.runner.seats().iter().position(|seat| seat.player.is_none())
    }

    fn explain(&mut self, seat: Option<usize>) {
        self.explained_seat = seat;
        for (index, notes) in self.notes.iter().enumerate() {
            notes.lock().wants_reasons = seat == Some(index);
        }
    }

    /// The first seat from `start` on, going round, that a script plays.
    fn scripted_seat(&self, start: usize) -> Option<usize> {
        let seats = self.runner.seats();
        (start..start + seats.len()).map(|seat| seat % seats.len()).find(|&seat| seats[seat].player.is_some())
    }

    fn close_game(&mut self) {
        let sides = self.runner.sides();
        let mut results = Vec::new();
        for (seat, side) in sides.iter().enumerate() {
            let result = screen::result(&sides, seat);
            self.totals[seat] += if sides.len() == 1 { side.score } else { (result == "won").into() };
            results.push(format!("{} {result} ({})", printable(&side.name), side.score));
        }
        self.programme.logbook.write(Tone::Plain, format!("game {}: {}", self.game + 1, results.join(", ")));
        (self.finished, self.before, self.sides) = (self.finished + 1, None, Some(sides));
    }

    /// Whether the key is one that a person plays with.
    fn steer(&mut self, code: KeyCode) -> bool {
        let key = match code {
            KeyCode::Left => Key::Left,
            KeyCode::Right => Key::Right,
            KeyCode::Up | KeyCode::Char('x') => Key::Up,
            KeyCode::Down => Key::Down,
            KeyCode::Char('z') => Key::TurnBack,
            KeyCode::Char('a') => Key::TurnHalf,
            KeyCode::Char('c') => Key::Hold,
            KeyCode::Char(' ') => Key::Drop,
            _ => return false,
        };
        if !std::mem::take(&mut self.speed.is_paused) && self.sides.is_none() {
            self.runner.press(key);
            // Without a clock, a whole move is played at once, so that quick keys are not lost.
            if !self.has_clock() && (key == Key::Drop || self.has_tiles()) {
                self.step();
            }
        }
        true
    }

    fn has_tiles(&self) -> bool {
        self.runner.panels().iter().any(|panel| panel.grid.has_tiles())
    }

    fn seat(&self, index: usize, mut panel: Panel, end: End) -> Seat {
        let (seat, notes) = (&self.runner.seats()[index], self.notes[index].lock());
        if let Some(plan) = notes.plan.as_ref().filter(|_| self.before.is_some()) {
            plan.mark(&mut panel.grid);
            panel.facts.extend((!plan.places_cells()).then(|| ("move", plan.label.clone())));
        }
        if let Some(player) = &seat.player {
            panel
                .facts
                .extend(Some(player.plot()).filter(|plot| !plot.is_empty()).map(|plot| ("plot", plot.to_owned())));
            panel.facts.extend(player.version().map(|version| ("version", version.to_string())));
        }
        panel.facts.push(match self.totals[..] {
            [_] if self.finished == 0 => ("mean", "-".to_owned()),
            [total] => ("mean", number((total as f64 / self.finished as f64 * 10.0).round() / 10.0)),
            _ => ("wins", format!("{} of {}", self.totals[index], self.finished)),
        });
        let result = match &self.sides {
            Some(sides) => Some(screen::result(sides, index)),
            None => (end != End::Unfinished).then_some("out"),
        };
        Seat { name: seat.name.clone(), panel, result, is_broken: self.programme.logbook.has_mistake(&seat.name) }
    }

    fn reasons(&self, seat: usize) -> Reasons {
        let title = format!("why: {}", self.runner.seats()[seat].name);
        let remark = match &self.notes[seat].lock().reasons {
            Some(Ok(explanation)) => return explain::reasons(title, explanation),
            Some(Err(error)) => error.brief(),
            None => "Its next move will be explained here.".to_owned(),
        };
        Reasons { title, remark, candidates: Vec::new() }
    }

    fn keys(&self) -> Vec<(&'static str, &'static str)> {
        let mut keys = vec![("q", "quit")];
        keys.extend_from_slice(match self.human_seat() {
            None => &[("space", "pause"), (".", "step")],
            Some(_) if self.has_tiles() => &[("arrows", "slide")],
            Some(_) => &[("←↓→", "move"), ("↑ z", "turn"), ("space", "drop"), ("c", "hold"), ("p", "pause")],
        });
        keys.extend([("n", "next game"), ("+ -", "speed"), ("e", "why")]);
        keys.extend((self.explained_seat.is_some() && self.notes.len() > 1).then_some(("tab", "other side")));
        keys
    }
}

impl Show for Watch {
    fn scene(&mut self) -> Scene {
        let panels = self.before.clone().unwrap_or_else(|| self.runner.panels());
        let seats = panels.into_iter().zip(self.runner.outcomes()).enumerate();
        let Programme { config, seed, logbook, .. } = &self.programme;
        Scene {
            title: format!("{}, seed {seed}, game {}", config.rules, self.game + 1),
            status: match self.human_seat() {
                _ if self.sides.is_some() && !self.has_next_game() => "finished".to_owned(),
                Some(_) if self.sides.is_some() => "n plays again".to_owned(),
                Some(_) if self.speed.is_paused => "paused: an arrow key starts".to_owned(),
                _ => self.speed.describe(),
            },
            seats: seats.map(|(index, (panel, outcome))| self.seat(index, panel, outcome.end)).collect(),
            log: logbook.entries(),
            reasons: self.explained_seat.map(|seat| self.reasons(seat)),
            keys: self.keys(),
        }
    }

    fn press(&mut self, key: KeyCode) {
        if self.human_seat().is_some() && self.steer(key) {
            return;
        }
        match key {
            KeyCode::Char('.' | 's') | KeyCode::Right => {
                self.speed.is_paused = true;
                self.step();
            }
            KeyCode::Char('n') => drop(self.next_game()),
            KeyCode::Char('e') => self.explain(self.scripted_seat(0).filter(|_| self.explained_seat.is_none())),
            KeyCode::Tab => self.explain(self.scripted_seat(self.explained_seat.map_or(0, |seat| seat + 1))),
            _ => self.speed.press(key),
        }
    }

    fn pace(&self) -> Option<Duration> {
        match self.sides {
            None => self.speed.pace(self.has_clock()),
            Some(_) if self.human_seat().is_some() || !self.has_next_game() => None,
            Some(_) => self.speed.pace(false).map(|pace| (pace * LINGER).min(Duration::from_secs(3))),
        }
    }

    fn step(&mut self) {
        if self.sides.is_some() {
            self.next_game();
            return;
        }
        let shows_plans = !self.has_clock() && self.human_seat().is_none();
        self.before = shows_plans.then(|| self.runner.panels());
        self.notes.iter().for_each(|notes| notes.lock().plan = None);
        let was_sound: Vec<bool> = self.runner.seats().iter().map(|seat| seat.fault.is_none()).collect();
        self.runner.advance();
        for (seat, _) in self.runner.seats().iter().zip(was_sound).filter(|pair| pair.1) {
            if let Some(fault) = &seat.fault {
                self.programme.logbook.pin(seat.name.clone(), format!("{} forfeits: {fault}", printable(&seat.name)));
            }
        }
        if self.runner.is_over() {
            self.close_game();
        }
    }
}

/// A value with several owners. What is shared here is only ever displayed, so a poisoned lock does no harm.
#[derive(Default)]
struct Shared<T>(Arc<Mutex<T>>);

impl<T> Shared<T> {
    fn lock(&self) -> MutexGuard<'_, T> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}
