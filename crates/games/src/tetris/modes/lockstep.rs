//! The referee of the turn-based modes: solo `classic`, and `guideline`, where all seats place a piece simultaneously.

use std::sync::Arc;

use plotwright_core::{
    AttackEvent, End, Key, ListedMove, Match, Move, Outcome, Panel, Position, ROOT, Reply, Result, SeatControl, Setup,
    Status, Tree, Turn,
};

use super::Input;
use super::controller::Controller;
use super::garbage_queue::GarbageQueue;
use super::match_core::MatchCore;
use super::tape::placement_code;
use crate::tetris::evaluation::parent::PieceState;
use crate::tetris::rules::{Placement, TetrisRules, locks_out};

pub struct Lockstep {
    pub core: MatchCore,
    seats: Vec<Seat>,
    /// The next seat to choose its move in this turn.
    next_to_choose: usize,
    /// A tree kept for reuse, to generate the legal moves that a tape's moves are matched against.
    spare_tree: Option<Box<dyn Tree>>,
}

#[derive(Clone)]
struct Seat {
    controller: Controller,
    incoming: GarbageQueue,
    /// The placement chosen in this turn, or `None` for a forfeit.
    choice: Option<Placement>,
    /// The garbage lines to send in this turn, after cancelling.
    outgoing: u32,
}

impl Lockstep {
    pub fn new(rules: Arc<TetrisRules>, setup: &Setup) -> Self {
        let core = MatchCore::new(rules, setup);
        let seat = |(seat, control): (usize, &SeatControl)| Seat {
            controller: Controller::new(control),
            incoming: GarbageQueue::arrived(core.well(seat).state.counters.incoming),
            choice: None,
            outgoing: 0,
        };
        Self { seats: setup.seats.iter().enumerate().map(seat).collect(), core, next_to_choose: 0, spare_tree: None }
    }

    fn waits_for_keys(&self, seat: usize) -> bool {
        let is_undecided = matches!(&self.seats[seat].controller, Controller::Keys(cursor) if cursor.choice.is_none());
        is_undecided && self.core.well(seat).is_playing()
    }

    /// The legal move that a number from a tape encodes. `None` means that there is no such move, which is a forfeit.
    fn taped_move(&mut self, seat: usize, number: Option<u32>) -> Result<Option<Move>> {
        let mode = self.core.rules.mode;
        let mut tree = self.core.turn(seat, PieceState::FRESH).position.tree(seat, self.spare_tree.take())?;
        let played =
            tree.expand(ROOT)?.moves().iter().copied().find(|&mv| Some(placement_code(mode, mv.into())) == number);
        self.spare_tree = Some(tree);
        Ok(played)
    }

    #[inline]
    fn note_choice(&mut self, choice: Option<Placement>) {
        self.seats[self.next_to_choose].choice = choice;
        self.next_to_choose += 1;
    }

    fn place(&mut self, seat: usize, placement: Placement) {
        let number = placement_code(self.core.rules.mode, placement);
        self.core.tape(seat).write(number);
        self.core.listed.placement(seat, self.core.rules.mode, placement);
        let effect = self.core.well_mut(seat).lock(placement);
        self.core.deal(seat);
        self.seats[seat].outgoing = effect.attack - effect.cancelled;
        self.seats[seat].incoming.cancel(effect.cancelled);
        let stack_fits = self.core.raise_arrived(seat, &mut self.seats[seat].incoming, effect.garbage);
        if !stack_fits || locks_out(&self.core.rules, placement.location) {
            self.core.end_seat(seat, End::Lost);
        }
    }

    fn send_attack(&mut self, seat: usize) {
        let lines = std::mem::take(&mut self.seats[seat].outgoing);
        if lines == 0 {
            return;
        }
        let Some(target) = self.core.position.default_target(seat) else { return };
        self.core.record_attack(seat, target, lines);
        self.seats[target].incoming.add(lines as u16, self.core.time);
        self.core.well_mut(target).state.counters.incoming = self.seats[target].incoming.lines();
    }

    fn end_turn(&mut self) {
        let is_rising = self.core.sudden_death_is_due();
        for seat in 0..self.seats.len() {
            if !self.core.well(seat).is_playing() {
                continue;
            }
            let has_overflowed = is_rising && !self.core.raise_sudden_death(seat);
            if has_overflowed || !self.core.well(seat).has_move() {
                self.core.end_seat(seat, End::Lost);
            }
        }
        self.core.pass_time();
    }
}

impl Match for Lockstep {
    fn reply(&mut self, reply: Reply) {
        self.note_choice(reply.choice().map(|choice| choice.mv.into()));
    }

    /// Every seat chooses from the same state of the match. Pieces are placed only after all have chosen.
    fn advance(&mut self) -> Result<Status<'_>> {
        let seats = self.seats.len();
        if self.next_to_choose == 0 && (0..seats).any(|seat| self.waits_for_keys(seat)) {
            return Ok(Status::StepEnded);
        }
        while self.next_to_choose < seats {
            let seat = self.next_to_choose;
            let choice = match &mut self.seats[seat].controller {
                _ if !self.core.well(seat).is_playing() => None,
                Controller::Agent => return Ok(Status::Decide(self.core.turn(seat, PieceState::FRESH))),
                Controller::Keys(cursor) => std::mem::take(cursor).choice,
                Controller::Tape(tape) => {
                    let number = tape.next();
                    let played = self.taped_move(seat, number)?;
                    self.note_choice(played.map(Placement::from));
                    return Ok(Status::Replayed(self.core.turn(seat, PieceState::FRESH), played));
                }
            };
            self.note_choice(choice);
        }
        self.next_to_choose = 0;
        for seat in 0..seats {
            match self.seats[seat].choice {
                Some(placement) => self.place(seat, placement),
                None => self.core.end_seat(seat, End::Forfeit),
            }
        }
        for seat in 0..seats {
            self.send_attack(seat);
        }
        self.end_turn();
        Ok(Status::StepEnded)
    }

    fn pending_turn(&self) -> Turn<'_> {
        self.core.last_turn()
    }

    fn is_over(&self) -> bool {
        self.core.is_over()
    }

    fn blows(&self) -> &[AttackEvent] {
        self.core.blows()
    }

    fn listed_moves(&self) -> &[ListedMove] {
        self.core.listed.moves()
    }

    fn outcomes(&self) -> Vec<Outcome> {
        self.core.outcomes()
    }

    fn panels(&self) -> Result<Vec<Panel>> {
        let panel = |(index, seat): (usize, &Seat)| match &seat.controller {
            Controller::Keys(cursor) => Ok(cursor.panel(self.core.well(index))),
            _ => self.core.position.draw(index),
        };
        self.seats.iter().enumerate().map(panel).collect()
    }

    fn press(&mut self, seat: usize, key: Key) -> Result<bool> {
        let Controller::Keys(cursor) = &mut self.seats[seat].controller else { return Ok(false) };
        let Some(input) = Input::from_key(key) else { return Ok(false) };
        let legal = self.core.view_of(seat, PieceState::FRESH).placements();
        cursor.press(input, self.core.well(seat), &legal);
        Ok(cursor.choice.is_some())
    }

    fn choices(&self, seat: usize) -> Vec<Move> {
        if self.waits_for_keys(seat) { self.core.moves_of(seat, PieceState::FRESH) } else { Vec::new() }
    }

    fn pick(&mut self, seat: usize, mv: Move) -> bool {
        self.seats[seat].controller.pick(mv);
        true
    }

    fn fork(&self) -> Box<dyn Match> {
        Box::new(Self { core: self.core.clone(), seats: self.seats.clone(), spare_tree: None, ..*self })
    }

    fn stop_replaying(&mut self) {
        self.seats.iter_mut().for_each(|seat| seat.controller.stop_replaying());
    }

    fn view(&self, seat: usize) -> Result<Box<dyn Position>> {
        Ok(Box::new(self.core.view_of(seat, PieceState::FRESH)))
    }
}
