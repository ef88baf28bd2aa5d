//! The way down the tree, in a pass of a fixed depth. Every value is the deciding seat's, which its rivals minimise.

use super::ordering::Ordering;
use super::table::{Bound, Entry, Table};
use crate::Result;
use crate::game::{Actor, mix, result_for};
use crate::search::budget::{Budget, Stop};
use crate::search::method::Method;
use crate::search::settings::{DEFAULT_LOSS, Settings};
use crate::search::walker::Walker;

/// A win is worth this share less for each move that it takes.
const COST_OF_A_MOVE: f64 = 1e-9;
/// As a share of a win.
const LARGEST_EVALUATION: f64 = 0.999;
/// Chance may act again and again, however likely the line stays.
const MOST_CHANCES_IN_A_LINE: u32 = 1_000;
const NODES_BETWEEN_CLOCK_READS: u64 = 256;

/// Working memory.
#[derive(Default)]
pub struct Memory {
    table: Table,
    ordering: Ordering,
    /// A stack of the rewards of moves, and the odds of chance's.
    numbers: Vec<f64>,
}

pub struct Descent<'a, 'w> {
    pub walker: Walker<'w>,
    /// Of the pass in hand, in moves of any seat.
    pub depth: u32,
    pub budget: Budget,
    /// How many lines the depth has ended. While it stays the same, a deeper pass would see no more.
    pub horizons_met: u64,
    memory: &'a mut Memory,
    /// What a won game is worth. `None` where a finished game is worth its payoff.
    win: Option<f64>,
    cutoff: f64,
    next_check: u64,
}

/// Where a position stands in its line.
#[derive(Clone, Copy)]
pub struct Place {
    /// Moves of seats.
    pub depth: u32,
    chances: u32,
    probability: f64,
}

/// A value at or beyond an end only bounds the true one.
#[derive(Clone, Copy)]
pub struct Window {
    pub alpha: f64,
    pub beta: f64,
}

struct Best {
    index: usize,
    value: f64,
}

impl Place {
    pub const START: Self = Self { depth: 0, chances: 0, probability: 1.0 };

    pub fn after_move(self) -> Self {
        Self { depth: self.depth + 1, ..self }
    }
}

impl Window {
    pub const WHOLE: Self = Self { alpha: f64::NEG_INFINITY, beta: f64::INFINITY };

    fn bound_of(self, value: f64) -> Bound {
        if value <= self.alpha {
            Bound::AtMost
        } else if value >= self.beta {
            Bound::AtLeast
        } else {
            Bound::Exact
        }
    }
}

impl<'a, 'w> Descent<'a, 'w> {
    pub fn new(walker: Walker<'w>, memory: &'a mut Memory, settings: &Settings) -> Self {
        memory.table.clear();
        memory.ordering.clear();
        let loss = if settings.loss < 0.0 { settings.loss } else { DEFAULT_LOSS };
        Self {
            walker,
            depth: 0,
            budget: Budget::ENDLESS,
            horizons_met: 0,
            memory,
            win: (settings.method == Method::AlphaBeta).then_some(-loss),
            cutoff: settings.cutoff,
            next_check: 0,
        }
    }

    pub fn begin_pass(&mut self, depth: u32, budget: Budget) {
        self.depth = depth;
        self.budget = budget;
        self.horizons_met = 0;
        self.next_check = 0;
        self.memory.numbers.clear();
    }

    /// Whether finished games are worth more than any evaluation, rather than their payoffs.
    pub fn plays_to_win(&self) -> bool {
        self.win.is_some()
    }

    /// Whether it is that of a game that is sure to be won, or lost.
    pub fn is_decisive(&self, value: f64) -> bool {
        let slowest = |win: f64| win * (1.0 - COST_OF_A_MOVE * f64::from(self.depth + 1));
        !self.walker.has_rewards && self.win.is_some_and(|win| value.abs() >= slowest(win))
    }

    /// Of a legal move that is made at `place`, with its reward.
    #[inline]
    pub fn value_of_move(&mut self, index: usize, reward: f64, place: Place, window: Window) -> Result<f64, Stop> {
        let inner = Window { alpha: window.alpha - reward, beta: window.beta - reward };
        self.walker.play(index)?;
        let value = self.value(place.after_move(), inner);
        self.walker.line.take_back();
        let value = value?;
        // Rounding must not carry a mere bound into the window.
        Ok(match inner.bound_of(value) {
            Bound::Exact => reward + value,
            Bound::AtMost => (reward + value).min(window.alpha),
            Bound::AtLeast => (reward + value).max(window.beta),
        })
    }

    /// The move that the seat to move is expected to make.
    pub fn expected_move(&mut self, mover: usize, place: Place) -> Result<usize, Stop> {
        self.value_of_turn(mover, place, Window::WHOLE)?;
        let key = self.key(place)?;
        Ok(self.memory.table.get(key).map_or(0, |entry| entry.best_move as usize))
    }

    pub fn result(&mut self) -> Result<i8> {
        let line = &mut *self.walker.line;
        result_for(self.walker.seat, line.seats(), |seat| line.payoff(seat))
    }

    fn value(&mut self, place: Place, window: Window) -> Result<f64, Stop> {
        match self.walker.line.actor() {
            Actor::Nobody => Ok(self.value_of_ending(place)?),
            _ if place.depth == self.depth => {
                self.horizons_met += 1;
                Ok(self.evaluate(place)?)
            }
            _ if place.probability < self.cutoff || place.chances == MOST_CHANCES_IN_A_LINE => {
                Ok(self.evaluate(place)?)
            }
            Actor::Chance => self.mean(place),
            Actor::Seat(mover) => self.value_of_turn(mover, place, window),
        }
    }

    fn value_of_ending(&mut self, place: Place) -> Result<f64> {
        let Some(win) = self.win else { return Ok(self.walker.line.payoff(self.walker.seat)? as f64) };
        Ok(f64::from(self.result()?) * win * (1.0 - COST_OF_A_MOVE * f64::from(place.depth)))
    }

    fn evaluate(&mut self, place: Place) -> Result<f64> {
        let largest = self.win.map_or(f64::INFINITY, |win| LARGEST_EVALUATION * win);
        Ok(self.walker.evaluate(place.depth)?.clamp(-largest, largest))
    }

    fn mean(&mut self, place: Place) -> Result<f64, Stop> {
        self.check_budget()?;
        let first = self.memory.numbers.len();
        self.walker.line.odds(&mut self.memory.numbers)?;
        let mut total = 0.0;
        for index in 0..self.walker.line.move_count() {
            let share = self.memory.numbers[first + index];
            if share == 0.0 {
                continue;
            }
            let next = Place { chances: place.chances + 1, probability: place.probability * share, ..place };
            self.walker.play(index)?;
            let value = self.value(next, Window::WHOLE);
            self.walker.line.take_back();
            total += share * value?;
        }
        self.memory.numbers.truncate(first);
        Ok(total)
    }

    fn value_of_turn(&mut self, mover: usize, place: Place, window: Window) -> Result<f64, Stop> {
        self.check_budget()?;
        // Where no rival moves nothing is cut off, and an exact value is of more use in the table.
        let window = if self.plays_to_win() { window } else { Window::WHOLE };
        let key = self.key(place)?;
        let known = self.memory.table.get(key);
        if let Some(entry) = known
            && self.settles(entry, window)
        {
            self.horizons_met += u64::from(!entry.is_final);
            return Ok(entry.value);
        }

        let horizons_before = self.horizons_met;
        let best = self.best_move(mover, place, window, known.map(|entry| entry.best_move as usize))?;
        self.memory.table.put(Entry {
            key,
            value: best.value,
            best_move: best.index as u32,
            pass: self.depth as u16,
            bound: window.bound_of(best.value),
            is_final: self.horizons_met == horizons_before,
        });
        Ok(best.value)
    }

    fn best_move(
        &mut self,
        mover: usize,
        place: Place,
        mut window: Window,
        earlier_best: Option<usize>,
    ) -> Result<Best, Stop> {
        let is_own = mover == self.walker.seat;
        let first_reward = self.memory.numbers.len();
        self.walker.add_rewards(mover, place.depth + 1, &mut self.memory.numbers)?;
        let places = self.memory.ordering.push(self.walker.line, is_own, earlier_best);
        let mut best = Best { index: 0, value: if is_own { f64::NEG_INFINITY } else { f64::INFINITY } };
        for order in places.clone() {
            let index = self.memory.ordering.move_at(order);
            let value = self.value_of_move(index, self.memory.numbers[first_reward + index], place, window)?;
            if is_own && value > best.value {
                best = Best { index, value };
                window.alpha = window.alpha.max(value);
            } else if !is_own && value < best.value {
                best = Best { index, value };
                window.beta = window.beta.min(value);
            }
            if window.alpha >= window.beta {
                self.memory.ordering.note_cut_off(self.walker.line, is_own, index, self.depth - place.depth);
                break;
            }
        }
        self.memory.ordering.pop(&places);
        self.memory.numbers.truncate(first_reward);
        Ok(best)
    }

    /// A position counts as another at another depth, so the table changes no value: only how soon it is found.
    #[inline]
    fn key(&mut self, place: Place) -> Result<u64> {
        Ok(mix(self.walker.line.key()?, place.depth.into()))
    }

    #[inline]
    fn settles(&self, entry: Entry, window: Window) -> bool {
        let pass = u32::from(entry.pass);
        let is_deep_enough = pass == self.depth || (entry.is_final && pass < self.depth);
        is_deep_enough && (entry.bound == Bound::Exact || entry.bound == window.bound_of(entry.value))
    }

    #[inline]
    fn check_budget(&mut self) -> Result<(), Stop> {
        let nodes = self.walker.nodes;
        if nodes < self.next_check {
            return Ok(());
        }
        if nodes >= self.budget.nodes || self.budget.is_late() {
            return Err(Stop::Spent);
        }
        self.next_check = self.budget.nodes.min(nodes + NODES_BETWEEN_CLOCK_READS);
        Ok(())
    }
}
