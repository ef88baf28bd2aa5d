//! Tetris a piece at a time: `classic` alone, and `guideline` with everyone placing at once.

use std::collections::VecDeque;
use std::sync::Arc;

use super::board::WIDTH;
use super::cursor::Cursor;
use super::field::Field;
use super::piece::Placement;
use super::position::locks_out;
use super::rules::{Mode, Rules};
use super::well::Well;
use crate::game::{Agents, Control, End, Key, Match, Outcome, Panel, Setup, TapeReader, Turn};

pub struct Lockstep {
    pub field: Field,
    seats: Vec<Seat>,
}

struct Seat {
    driver: Driver,
    /// The sizes of the attacks on their way, oldest first.
    incoming: VecDeque<u32>,
    /// The oldest attack has begun to rise, so its hole is drawn already.
    is_rising: bool,
    choice: Option<Placement>,
    /// This turn's attack, after cancelling.
    outgoing: u32,
}

enum Driver {
    Agent,
    Keys(Cursor),
    Tape(TapeReader),
}

impl Lockstep {
    pub fn new(rules: Arc<Rules>, setup: &Setup) -> Self {
        let seat = |control: &Control| Seat {
            driver: match control {
                Control::Agent => Driver::Agent,
                Control::Keys => Driver::Keys(Cursor::default()),
                Control::Tape(text) => Driver::Tape(TapeReader::new(text)),
            },
            incoming: VecDeque::new(),
            is_rising: false,
            choice: None,
            outgoing: 0,
        };
        Self { field: Field::new(rules, setup), seats: setup.seats.iter().map(seat).collect() }
    }

    /// `None` if the seat forfeits.
    fn choose(&mut self, seat: usize, agents: &mut dyn Agents) -> Option<Placement> {
        let mode = self.field.rules.mode;
        let mut turn = self.field.turn(seat, None, true);
        match &mut self.seats[seat].driver {
            Driver::Agent => agents.decide(seat, &mut turn).map(|decision| decision.mv.into()),
            Driver::Keys(cursor) => std::mem::take(cursor).choice,
            Driver::Tape(tape) => {
                let number = tape.next();
                let played = turn.tree.placements().find(|&placement| Some(tape_number(mode, placement)) == number);
                agents.witness(seat, &mut turn, played.map(Placement::into));
                played
            }
        }
    }

    fn place(&mut self, index: usize, placement: Placement) {
        let (seat, well) = (&mut self.seats[index], &mut self.field.wells[index]);
        well.tape.write(tape_number(well.rules.mode, placement));
        let effect = well.lock(placement);
        well.deal();
        seat.outgoing = effect.attack - effect.cancelled;
        let mut contained = true;
        for row in 0..effect.cancelled + effect.garbage {
            if row >= effect.cancelled {
                contained &= well.take_garbage(!std::mem::replace(&mut seat.is_rising, true));
            }
            if let Some(oldest) = seat.incoming.front_mut() {
                *oldest -= 1;
            }
            if seat.incoming.pop_front_if(|rows| *rows == 0).is_some() {
                seat.is_rising = false;
            }
        }
        if !contained || locks_out(&well.rules, placement.location) {
            self.field.go_out(index, End::Lost);
        }
    }

    fn send(&mut self, seat: usize) {
        let lines = std::mem::take(&mut self.seats[seat].outgoing);
        let Some(target) = (lines > 0).then(|| self.field.default_target(seat)).flatten() else { return };
        let incoming = &mut self.field.wells[target].position.tally.incoming;
        if let Some(total) = incoming.checked_add(lines as u16) {
            *incoming = total;
            self.seats[target].incoming.push_back(lines);
        }
    }

    fn has_move(&mut self, seat: usize) -> bool {
        let Well { position, rules, queue, .. } = &self.field.wells[seat];
        match rules.mode {
            // Every piece can lie within two rows.
            Mode::Drops if position.board.max_height() + 2 <= rules.height => true,
            Mode::Drops => self.field.turn(seat, None, true).tree.placements().next().is_some(),
            _ => position.spawn(rules, queue[0]).is_some(),
        }
    }
}

/// A placement as its tape stores it. A straight drop needs no row.
fn tape_number(mode: Mode, Placement { location, spin, held }: Placement) -> u32 {
    let y = if mode == Mode::Drops { 0 } else { location.y as u32 };
    location.x as u32
        + WIDTH as u32 * (u32::from(location.rotation) + 4 * (u32::from(held) + 2 * (spin as u32 + 3 * y)))
}

impl Match for Lockstep {
    fn advance(&mut self, agents: &mut dyn Agents) {
        let is_thinking = |(seat, well): (&Seat, &Well)| {
            well.is_playing() && matches!(&seat.driver, Driver::Keys(cursor) if cursor.choice.is_none())
        };
        if self.seats.iter().zip(&self.field.wells).any(is_thinking) {
            return;
        }
        let seats = 0..self.seats.len();
        for seat in seats.clone() {
            self.seats[seat].choice =
                if self.field.wells[seat].is_playing() { self.choose(seat, agents) } else { None };
        }
        for seat in seats.clone() {
            match self.seats[seat].choice {
                Some(placement) => self.place(seat, placement),
                None => self.field.go_out(seat, End::Forfeit),
            }
        }
        seats.clone().for_each(|seat| self.send(seat));
        let is_rising = self.field.late_rise_is_due();
        for seat in seats {
            let well = &mut self.field.wells[seat];
            if well.is_playing() && ((is_rising && !well.take_late_rise()) || !self.has_move(seat)) {
                self.field.go_out(seat, End::Lost);
            }
        }
        self.field.pass_time();
    }

    fn is_over(&self) -> bool {
        self.field.is_over()
    }

    fn outcomes(&self) -> Vec<Outcome> {
        self.field.wells.iter().map(Well::outcome).collect()
    }

    fn panels(&self) -> Vec<Panel> {
        let panel = |(seat, well): (&Seat, &Well)| match &seat.driver {
            Driver::Keys(cursor) => cursor.panel(well),
            _ => well.panel(None, &[], None),
        };
        self.seats.iter().zip(&self.field.wells).map(panel).collect()
    }

    fn press(&mut self, seat: usize, key: Key) {
        if let Driver::Keys(cursor) = &mut self.seats[seat].driver {
            let legal: Vec<Placement> = self.field.turn(seat, None, true).tree.placements().collect();
            cursor.press(key, &self.field.wells[seat], &legal);
        }
    }

    fn with_turn(&mut self, seat: usize, visit: &mut dyn FnMut(&mut dyn Turn)) {
        visit(&mut self.field.turn(seat, None, true));
    }
}
