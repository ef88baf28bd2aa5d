//! The referee of a battle: a clock, gravity, one input a tick, and banked attacks.

use std::collections::VecDeque;
use std::sync::Arc;

use plotwright_core::{
    Blow, Choice, End, Key, Match, Move, MoveOption, MoveOptions, Outcome, Panel, Position, Readout, Reply, Result,
    SeatControl, Setup, Status,
};

use super::attack;
use super::attack::Attack;
use super::battle_tape::{EventReader, EventWriter, Forfeit, TapeEvent};
use super::input::Input;
use super::pilot::{LONGEST_PAUSE, Pilot};
use super::table::Table;
use crate::tetris::evaluation::batch::PieceState;
use crate::tetris::notation::drawing;
use crate::tetris::notation::drawing::PieceInPlay;
use crate::tetris::rules::fields::TetrisRules;
use crate::tetris::rules::piece::{Location, Placement, Spin};

/// Idle ticks between inputs. It is the first of the game's move options.
pub const PAUSE: MoveOption = MoveOption { name: "pause", most: LONGEST_PAUSE };
/// A piece that kicks could keep aloft for ever is dropped after this many rows' worth of gravity.
const LONGEST_FALL: u64 = 100;

#[derive(Clone)]
pub struct Battle {
    pub table: Table,
    fighters: Vec<Fighter>,
    /// A tick has two halves: the seats choose their inputs, and then, if a piece has locked, their attacks.
    is_attacking: bool,
    /// The seats before it have chosen in this half of the tick.
    next_seat: usize,
    /// What that seat's agent has replied.
    reply: Option<Reply>,
    /// The attacks and forfeits of this half so far, each with its seat.
    orders: Vec<(usize, Result<Vec<Attack>, Forfeit>)>,
}

#[derive(Clone)]
struct Fighter {
    driver: Driver,
    piece: Location,
    may_hold: bool,
    /// Ticks since the piece last moved down.
    hanging: u64,
    /// Rows that gravity has pulled, or tried to pull, this piece.
    pulls: u64,
    /// This tick's.
    input: Option<Input>,
    log: EventWriter,
}

#[derive(Clone)]
enum Driver {
    Agent(Pilot),
    /// The pilot takes the piece to a place that the person has picked, unless they press a key.
    Keys(VecDeque<Input>, Pilot),
    Tape(EventReader),
}

impl Fighter {
    fn piece_state(&self) -> PieceState {
        PieceState { falling: Some(self.piece), may_hold: self.may_hold }
    }

    fn pilot(&mut self) -> Option<&mut Pilot> {
        match &mut self.driver {
            Driver::Agent(pilot) | Driver::Keys(_, pilot) => Some(pilot),
            Driver::Tape(_) => None,
        }
    }
}

impl Battle {
    pub fn new(rules: Arc<TetrisRules>, setup: &Setup) -> Self {
        let table = Table::new(rules, setup);
        let fighter = |(seat, control): (usize, &SeatControl)| Fighter {
            driver: match control {
                SeatControl::Agent | SeatControl::PonderingAgent => Driver::Agent(Pilot::default()),
                SeatControl::Keys => Driver::Keys(VecDeque::new(), Pilot::default()),
                SeatControl::Tape(text) => Driver::Tape(EventReader::new(text)),
            },
            piece: Location::spawn(table.well(seat).queue[0], table.rules.height - 1),
            may_hold: true,
            hanging: 0,
            pulls: 0,
            input: None,
            log: EventWriter::default(),
        };
        let fighters = setup.seats.iter().enumerate().map(fighter).collect();
        Self { fighters, table, is_attacking: false, next_seat: 0, reply: None, orders: Vec::new() }
    }

    fn is_playing(&self, seat: usize) -> bool {
        self.table.well(seat).is_playing()
    }

    /// Settles the seat's input for this tick. False if its agent must first decide where the piece goes.
    fn choose_input(&mut self, seat: usize) -> bool {
        let fighter = &mut self.fighters[seat];
        let (well, piece) = (self.table.well(seat), fighter.piece);
        let choice = match &mut fighter.driver {
            Driver::Tape(tape) => tape.input(self.table.time),
            Driver::Keys(pressed, pilot) => {
                Ok(if pilot.needs_decision(well, piece) { pressed.pop_front() } else { pilot.next_input(piece, 0) })
            }
            Driver::Agent(pilot) => match self.reply.take().map(|reply| reply.choice()) {
                Some(Some(Choice { mv, options: MoveOptions([pause, ..]) })) => {
                    pilot.set_course(well, piece, mv.into(), pause);
                    Ok(pilot.next_input(piece, self.table.level()))
                }
                Some(None) => Err(Forfeit),
                None if pilot.idles() => Ok(None),
                None if pilot.needs_decision(well, piece) => return false,
                None => Ok(pilot.next_input(piece, self.table.level())),
            },
        };
        fighter.input = choice.unwrap_or_default();
        match choice {
            Ok(Some(input)) => self.record(seat, TapeEvent::Input(input)),
            Ok(None) => {}
            Err(Forfeit) => self.orders.push((seat, Err(Forfeit))),
        }
        true
    }

    /// Carries out the seats' orders. A seat that has forfeited goes out, with this event on its tape.
    fn carry_out_orders(&mut self, forfeit: TapeEvent) {
        for (seat, attacks) in std::mem::take(&mut self.orders) {
            let Ok(attacks) = attacks else {
                self.record(seat, forfeit);
                self.table.go_out(seat, End::Forfeit);
                continue;
            };
            for attack in attacks {
                self.send(seat, attack);
            }
        }
    }

    /// True if any piece locked.
    fn move_pieces(&mut self) -> bool {
        let ticks_per_row = self.ticks_per_row();
        let mut any_locked = false;
        for seat in 0..self.fighters.len() {
            any_locked |= self.is_playing(seat) && self.move_piece(seat, ticks_per_row);
        }
        any_locked
    }

    /// Applies the seat's input, then gravity. True if the piece locked.
    fn move_piece(&mut self, seat: usize, ticks_per_row: u64) -> bool {
        let fighter = &mut self.fighters[seat];
        let board = self.table.well(seat).state.board;
        let input = if fighter.pulls >= LONGEST_FALL { Some(Input::Drop) } else { fighter.input };
        if input == Some(Input::Hold) && fighter.may_hold && self.table.rules.hold {
            self.hold(seat);
            return false;
        }
        if let Some(moved) = input.and_then(|input| input.applied(&self.table.rules, &board, fighter.piece)) {
            fighter.piece = moved;
            if input == Some(Input::Down) {
                fighter.hanging = 0;
                return false;
            }
        }
        fighter.hanging += 1;
        if input != Some(Input::Drop) {
            if fighter.hanging < ticks_per_row {
                return false;
            }
            if let Some(lower) = Input::Down.applied(&self.table.rules, &board, fighter.piece) {
                fighter.piece = lower;
                fighter.hanging = 0;
                fighter.pulls += 1;
                if let Some(pilot) = fighter.pilot() {
                    pilot.note_fall();
                }
                return false;
            }
        }
        self.lock(seat);
        true
    }

    fn lock(&mut self, seat: usize) {
        let fighter = &mut self.fighters[seat];
        if let Some(pilot) = fighter.pilot() {
            pilot.route = None;
        }
        self.table.well_mut(seat).lock(Placement { location: fighter.piece, spin: Spin::None, held: false });
        self.spawn(seat, true);
    }

    fn hold(&mut self, seat: usize) {
        let well = self.table.well_mut(seat);
        let current = well.queue.remove(0);
        if let Some(held) = well.state.hold.replace(current) {
            well.queue.insert(0, held);
        }
        self.spawn(seat, false);
    }

    pub fn spawn(&mut self, seat: usize, may_hold: bool) {
        self.table.deal(seat);
        let fighter = &mut self.fighters[seat];
        fighter.may_hold = may_hold;
        fighter.hanging = 0;
        fighter.pulls = 0;
        let well = self.table.well(seat);
        match well.state.spawn(&well.rules, well.queue[0]) {
            Some(piece) => fighter.piece = piece,
            None => self.table.go_out(seat, End::Lost),
        }
    }

    /// Settles where the seat sends its bank, if it has one. False if its agent must first be asked.
    fn choose_attacks(&mut self, seat: usize) -> bool {
        let bank = self.table.well(seat).state.tally.bank;
        let Some(target) = (bank > 0).then(|| self.table.default_target(seat)).flatten() else { return true };
        let attacks = match (&mut self.fighters[seat].driver, self.reply.take()) {
            (Driver::Tape(tape), _) => tape.attacks(self.table.time),
            (Driver::Agent(_), None) => return false,
            (_, Some(Reply::Forfeit)) => Err(Forfeit),
            (_, Some(Reply::Answer(Some(moves)))) => Ok(moves.into_iter().map(Attack::from).collect()),
            _ => Ok(vec![Attack { target, lines: bank.into() }]),
        };
        self.orders.push((seat, attacks));
        true
    }

    fn send(&mut self, seat: usize, attack: Attack) {
        self.record(seat, TapeEvent::Attack(attack));
        let bank = &mut self.table.well_mut(seat).state.tally.bank;
        let lines = attack.lines.min((*bank).into());
        *bank -= lines as u16;
        self.table.note_blow(seat, attack.target, lines);
        for row in 0..lines {
            self.raise(attack.target, |table| table.raise_garbage(attack.target, row == 0));
        }
    }

    /// Adds a row of garbage, which lifts the falling piece if it meets it. A damaged tape may name any seat.
    pub fn raise(&mut self, seat: usize, add_row: impl FnOnce(&mut Table) -> bool) {
        if seat >= self.fighters.len() || !self.is_playing(seat) {
            return;
        }
        let is_contained = add_row(&mut self.table);
        let board = self.table.well(seat).state.board;
        let fighter = &mut self.fighters[seat];
        if !board.fits(fighter.piece) {
            fighter.piece.y += 1;
        }
        if let Some(pilot) = fighter.pilot() {
            pilot.note_rise();
        }
        if !is_contained || board.max_height() > self.table.rules.height || !board.fits(fighter.piece) {
            self.table.go_out(seat, End::Lost);
        }
    }

    fn record(&mut self, seat: usize, event: TapeEvent) {
        let time = self.table.time;
        self.fighters[seat].log.write(self.table.tape(seat), time, event);
    }

    fn ticks_per_row(&self) -> u64 {
        let quickening = u64::from(self.table.rules.gravity_step) * self.table.level();
        u64::from(self.table.rules.gravity_ticks).saturating_sub(quickening).max(1)
    }

    fn panel(&self, seat: usize) -> Panel {
        let fighter = &self.fighters[seat];
        let well = self.table.well(seat);
        let mut way = Vec::new();
        let mut landing = None;
        if well.is_playing() {
            landing = Some(well.state.board.landing(fighter.piece));
            if let Driver::Agent(pilot) | Driver::Keys(_, pilot) = &fighter.driver
                && let Some(route) = &pilot.route
                && route.leads_home(&well.rules, &well.state.board, fighter.piece, |at| way.push(at))
            {
                landing = Some(route.target);
            }
        }
        let mut panel = drawing::panel(well, &PieceInPlay { falling: Some(fighter.piece), route: &way, landing });
        panel.readouts.push(Readout::new("level", self.table.level()));
        panel
    }
}

impl Match for Battle {
    /// All seats choose on the same view of the table. Only then does anyone forfeit, or any garbage rise.
    fn advance(&mut self) -> Result<Status<'_>> {
        let seats = self.fighters.len();
        if !self.is_attacking {
            if let Some(seat) = (self.next_seat..seats).find(|&seat| self.is_playing(seat) && !self.choose_input(seat))
            {
                self.next_seat = seat;
                return Ok(Status::Decide(self.table.turn(seat, self.fighters[seat].piece_state())));
            }
            self.carry_out_orders(TapeEvent::Forfeit);
            self.next_seat = 0;
            self.is_attacking = self.move_pieces();
        }
        if self.is_attacking {
            if let Some(seat) =
                (self.next_seat..seats).find(|&seat| self.is_playing(seat) && !self.choose_attacks(seat))
            {
                self.next_seat = seat;
                return Ok(Status::Ask(self.table.turn(seat, self.fighters[seat].piece_state()), attack::QUESTION));
            }
            self.carry_out_orders(TapeEvent::ForfeitInAttack);
            self.next_seat = 0;
            self.is_attacking = false;
        }
        if self.table.late_rise_is_due() {
            for seat in 0..seats {
                self.raise(seat, |table| table.raise_late(seat));
            }
        }
        self.table.pass_time();
        Ok(Status::StepEnded)
    }

    fn reply(&mut self, reply: Reply) {
        self.reply = Some(reply);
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
        Ok((0..self.fighters.len()).map(|seat| self.panel(seat)).collect())
    }

    fn press(&mut self, seat: usize, key: Key) -> Result<bool> {
        if let Driver::Keys(pressed, pilot) = &mut self.fighters[seat].driver {
            pilot.route = None;
            pressed.extend(Input::from_key(key));
        }
        Ok(false)
    }

    fn choices(&self, seat: usize) -> Vec<Move> {
        let fighter = &self.fighters[seat];
        let is_steered = matches!(&fighter.driver, Driver::Keys(_, pilot) if pilot.route.is_none());
        if is_steered && self.is_playing(seat) { self.table.moves_of(seat, fighter.piece_state()) } else { Vec::new() }
    }

    fn pick(&mut self, seat: usize, mv: Move) -> bool {
        let fighter = &mut self.fighters[seat];
        if let Driver::Keys(pressed, pilot) = &mut fighter.driver {
            pressed.clear();
            pilot.set_course(self.table.well(seat), fighter.piece, mv.into(), 0);
        }
        false
    }

    fn fork(&self) -> Box<dyn Match> {
        Box::new(self.clone())
    }

    fn view(&self, seat: usize) -> Result<Box<dyn Position>> {
        let piece = if self.is_playing(seat) { self.fighters[seat].piece_state() } else { PieceState::FRESH };
        Ok(Box::new(self.table.view_of(seat, piece)))
    }
}
