//! The referee of a piece at a time: `classic` alone, and `guideline` with everyone placing at once.

use std::sync::Arc;

use plotwright_core::{
    Blow, End, Key, Match, Move, Outcome, Panel, Position, ROOT, Reply, Result, SeatControl, Setup, Status, Tree,
};

use super::driver::Driver;
use super::garbage_queue::GarbageQueue;
use super::input::Input;
use super::placement_tape::tape_number;
use super::table::Table;
use crate::tetris::evaluation::batch::PieceState;
use crate::tetris::rules::fields::TetrisRules;
use crate::tetris::rules::piece::Placement;
use crate::tetris::rules::state::locks_out;

pub struct Lockstep {
    pub table: Table,
    seats: Vec<Seat>,
    /// The seats before it have chosen their moves for this turn.
    next_to_choose: usize,
    /// For finding the moves that tapes name.
    spare_tree: Option<Box<dyn Tree>>,
}

#[derive(Clone)]
struct Seat {
    driver: Driver,
    incoming: GarbageQueue,
    /// This turn's; `None` for a forfeit.
    choice: Option<Placement>,
    /// This turn's attack, after cancelling.
    outgoing: u32,
}

impl Lockstep {
    pub fn new(rules: Arc<TetrisRules>, setup: &Setup) -> Self {
        let table = Table::new(rules, setup);
        let seat = |control: &SeatControl| Seat {
            driver: Driver::new(control),
            incoming: GarbageQueue::arrived(table.well(0).state.tally.incoming),
            choice: None,
            outgoing: 0,
        };
        Self { seats: setup.seats.iter().map(seat).collect(), table, next_to_choose: 0, spare_tree: None }
    }

    fn waits_for_keys(&self, seat: usize) -> bool {
        let is_undecided = matches!(&self.seats[seat].driver, Driver::Keys(cursor) if cursor.choice.is_none());
        is_undecided && self.table.well(seat).is_playing()
    }

    /// The move on a seat's tape. `None` if it names no legal one, which is a forfeit.
    fn taped_move(&mut self, seat: usize, number: Option<u32>) -> Result<Option<Move>> {
        let mode = self.table.rules.mode;
        let mut tree = self.table.turn(seat, PieceState::FRESH).position.tree(seat, self.spare_tree.take())?;
        let played =
            tree.expand(ROOT)?.moves().iter().copied().find(|&mv| Some(tape_number(mode, mv.into())) == number);
        self.spare_tree = Some(tree);
        Ok(played)
    }

    #[inline]
    fn note_choice(&mut self, choice: Option<Placement>) {
        self.seats[self.next_to_choose].choice = choice;
        self.next_to_choose += 1;
    }

    fn place(&mut self, seat: usize, placement: Placement) {
        let number = tape_number(self.table.rules.mode, placement);
        self.table.tape(seat).write(number);
        let effect = self.table.well_mut(seat).lock(placement);
        self.table.deal(seat);
        self.seats[seat].outgoing = effect.attack - effect.cancelled;
        self.seats[seat].incoming.cancel(effect.cancelled);
        let is_contained = self.table.raise_arrived(seat, &mut self.seats[seat].incoming, effect.garbage);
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
        self.table.note_blow(seat, target, lines);
        self.seats[target].incoming.add(lines as u16, self.table.time);
        self.table.well_mut(target).state.tally.incoming = self.seats[target].incoming.lines();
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

impl Match for Lockstep {
    fn reply(&mut self, reply: Reply) {
        self.note_choice(reply.choice().map(|choice| choice.mv.into()));
    }

    /// Every seat chooses on the same view of the table; only then is any piece placed.
    fn advance(&mut self) -> Result<Status<'_>> {
        let seats = self.seats.len();
        if self.next_to_choose == 0 && (0..seats).any(|seat| self.waits_for_keys(seat)) {
            return Ok(Status::StepEnded);
        }
        while self.next_to_choose < seats {
            let seat = self.next_to_choose;
            let choice = match &mut self.seats[seat].driver {
                _ if !self.table.well(seat).is_playing() => None,
                Driver::Agent => return Ok(Status::Decide(self.table.turn(seat, PieceState::FRESH))),
                Driver::Keys(cursor) => std::mem::take(cursor).choice,
                Driver::Tape(tape) => {
                    let number = tape.next();
                    let played = self.taped_move(seat, number)?;
                    self.note_choice(played.map(Placement::from));
                    return Ok(Status::Replayed(self.table.turn(seat, PieceState::FRESH), played));
                }
            };
            self.note_choice(choice);
        }
        self.next_to_choose = 0;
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
        Ok(Status::StepEnded)
    }

    fn is_over(&self) -> bool {
        self.table.is_over()
    }

    fn blows(&self) -> &[Blow] {
        self.table.blows()
    }

    fn outcomes(&self) -> Vec<Outcome> {
        self.table.outcomes()
    }

    fn panels(&self) -> Result<Vec<Panel>> {
        let panel = |(index, seat): (usize, &Seat)| match &seat.driver {
            Driver::Keys(cursor) => Ok(cursor.panel(self.table.well(index))),
            _ => self.table.position.draw(index),
        };
        self.seats.iter().enumerate().map(panel).collect()
    }

    fn press(&mut self, seat: usize, key: Key) -> Result<bool> {
        let Driver::Keys(cursor) = &mut self.seats[seat].driver else { return Ok(false) };
        let Some(input) = Input::from_key(key) else { return Ok(false) };
        let legal = self.table.view_of(seat, PieceState::FRESH).placements();
        cursor.press(input, self.table.well(seat), &legal);
        Ok(cursor.choice.is_some())
    }

    fn choices(&self, seat: usize) -> Vec<Move> {
        if self.waits_for_keys(seat) { self.table.moves_of(seat, PieceState::FRESH) } else { Vec::new() }
    }

    fn pick(&mut self, seat: usize, mv: Move) -> bool {
        self.seats[seat].driver.pick(mv);
        true
    }

    fn fork(&self) -> Box<dyn Match> {
        Box::new(Self { table: self.table.clone(), seats: self.seats.clone(), spare_tree: None, ..*self })
    }

    fn view(&self, seat: usize) -> Result<Box<dyn Position>> {
        Ok(Box::new(self.table.view_of(seat, PieceState::FRESH)))
    }
}
