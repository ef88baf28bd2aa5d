//! The referee of a piece at a time: `classic` alone, and `guideline` with everyone placing at once.

use std::collections::VecDeque;
use std::sync::Arc;

use super::cursor::Cursor;
use super::input::Input;
use super::table::Table;
use crate::game::{
    Agents, End, Key, Match, Move, Outcome, Panel, Position, ROOT, SeatControl, Setup, TapeReader, Tree,
};
use crate::games::tetris::evaluation::batch::PieceState;
use crate::games::tetris::rules::board::WIDTH;
use crate::games::tetris::rules::fields::{Mode, TetrisRules};
use crate::games::tetris::rules::piece::Placement;
use crate::games::tetris::rules::state::locks_out;

pub struct Lockstep {
    pub(in crate::games::tetris) table: Table,
    seats: Vec<Seat>,
    /// For finding the moves that tapes name.
    spare_tree: Option<Box<dyn Tree>>,
}

struct Seat {
    driver: Driver,
    /// The sizes of the attacks on their way, oldest first.
    incoming: VecDeque<u32>,
    /// The oldest attack has begun to rise, so its hole is drawn already.
    is_rising: bool,
    /// This turn's; `None` for a forfeit.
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
    pub fn new(rules: Arc<TetrisRules>, setup: &Setup) -> Self {
        let table = Table::new(rules, setup);
        let given_attack = Some(u32::from(table.well(0).state.tally.incoming)).filter(|&lines| lines > 0);
        let seat = |control: &SeatControl| Seat {
            driver: match control {
                SeatControl::Agent => Driver::Agent,
                SeatControl::Keys => Driver::Keys(Cursor::default()),
                SeatControl::Tape(text) => Driver::Tape(TapeReader::new(text)),
            },
            incoming: given_attack.into_iter().collect(),
            is_rising: false,
            choice: None,
            outgoing: 0,
        };
        Self { table, seats: setup.seats.iter().map(seat).collect(), spare_tree: None }
    }

    fn waits_for_keys(&self, seat: usize) -> bool {
        let is_undecided = matches!(&self.seats[seat].driver, Driver::Keys(cursor) if cursor.choice.is_none());
        is_undecided && self.table.well(seat).is_playing()
    }

    /// `None` if the seat forfeits, or is out.
    fn choose(&mut self, seat: usize, agents: &mut dyn Agents) -> Option<Placement> {
        if !self.table.well(seat).is_playing() {
            return None;
        }
        let mode = self.table.rules.mode;
        let turn = self.table.turn(seat, PieceState::FRESH);
        match &mut self.seats[seat].driver {
            Driver::Agent => agents.decide(turn).ok().map(|choice| choice.mv.into()),
            Driver::Keys(cursor) => std::mem::take(cursor).choice,
            Driver::Tape(tape) => {
                let number = tape.next();
                let is_named = |&mv: &Move| Some(tape_number(mode, mv.into())) == number;
                let mut tree = turn.position.tree(seat, self.spare_tree.take());
                let played = tree.expand(ROOT).moves().iter().copied().find(is_named);
                self.spare_tree = Some(tree);
                agents.witness(turn, played);
                played.map(Placement::from)
            }
        }
    }

    fn place(&mut self, seat: usize, placement: Placement) {
        let number = tape_number(self.table.rules.mode, placement);
        self.table.tape(seat).write(number);
        let effect = self.table.well_mut(seat).lock(placement);
        self.table.deal(seat);
        self.seats[seat].outgoing = effect.attack - effect.cancelled;
        for _ in 0..effect.cancelled {
            self.seats[seat].remove_incoming_row();
        }
        let mut is_contained = true;
        for _ in 0..effect.garbage {
            is_contained &= self.table.raise_garbage(seat, !self.seats[seat].is_rising);
            self.seats[seat].is_rising = true;
            self.seats[seat].remove_incoming_row();
        }
        if !is_contained || locks_out(&self.table.rules, placement.location) {
            self.table.go_out(seat, End::Lost);
        }
    }

    fn send_attack(&mut self, seat: usize) {
        let lines = std::mem::take(&mut self.seats[seat].outgoing);
        if lines == 0 {
            return;
        }
        let Some(target) = self.table.default_target(seat) else { return };
        let incoming = &mut self.table.well_mut(target).state.tally.incoming;
        if let Some(total) = incoming.checked_add(lines as u16) {
            *incoming = total;
            self.seats[target].incoming.push_back(lines);
        }
    }

    fn end_turn(&mut self) {
        let is_rising = self.table.late_rise_is_due();
        for seat in 0..self.seats.len() {
            if !self.table.well(seat).is_playing() {
                continue;
            }
            let has_overflowed = is_rising && !self.table.raise_late(seat);
            if has_overflowed || !self.table.well(seat).has_move() {
                self.table.go_out(seat, End::Lost);
            }
        }
        self.table.pass_time();
    }
}

impl Seat {
    fn remove_incoming_row(&mut self) {
        let Some(oldest) = self.incoming.front_mut() else { return };
        *oldest -= 1;
        if *oldest == 0 {
            self.incoming.pop_front();
            self.is_rising = false;
        }
    }
}

/// A placement as its tape stores it. A straight drop needs no row.
fn tape_number(mode: Mode, Placement { location, spin, held }: Placement) -> u32 {
    let mut number = if mode == Mode::Drops { 0 } else { location.y as u32 };
    number = 3 * number + spin as u32;
    number = 2 * number + u32::from(held);
    number = 4 * number + u32::from(location.rotation);
    WIDTH as u32 * number + location.x as u32
}

impl Match for Lockstep {
    fn advance(&mut self, agents: &mut dyn Agents) {
        let seats = self.seats.len();
        if (0..seats).any(|seat| self.waits_for_keys(seat)) {
            return;
        }
        for seat in 0..seats {
            self.seats[seat].choice = self.choose(seat, agents);
        }
        for seat in 0..seats {
            match self.seats[seat].choice {
                Some(placement) => self.place(seat, placement),
                None => self.table.go_out(seat, End::Forfeit),
            }
        }
        for seat in 0..seats {
            self.send_attack(seat);
        }
        self.end_turn();
    }

    fn is_over(&self) -> bool {
        self.table.is_over()
    }

    fn outcomes(&self) -> Vec<Outcome> {
        self.table.outcomes()
    }

    fn panels(&self) -> Vec<Panel> {
        let panel = |(index, seat): (usize, &Seat)| match &seat.driver {
            Driver::Keys(cursor) => cursor.panel(self.table.well(index)),
            _ => self.table.position.draw(index),
        };
        self.seats.iter().enumerate().map(panel).collect()
    }

    fn press(&mut self, seat: usize, key: Key) -> bool {
        let Driver::Keys(cursor) = &mut self.seats[seat].driver else { return false };
        let Some(input) = Input::from_key(key) else { return false };
        let legal = self.table.view_of(seat, PieceState::FRESH).placements();
        cursor.press(input, self.table.well(seat), &legal);
        cursor.choice.is_some()
    }

    fn view(&self, seat: usize) -> Box<dyn Position> {
        Box::new(self.table.view_of(seat, PieceState::FRESH))
    }
}
