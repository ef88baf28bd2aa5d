//! The referee of a battle: a clock, gravity, one input a tick, and banked attacks.

use std::collections::VecDeque;
use std::sync::Arc;

use plotwright_core::{
    Agents, Answer, Blow, End, Forfeit, Key, Match, Move, MoveOption, Outcome, Panel, Position, Question, Readout,
    SeatControl, Setup,
};

use super::attack;
use super::attack::Attack;
use super::battle_tape::{EventReader, EventWriter, TapeEvent};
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
                SeatControl::Agent => Driver::Agent(Pilot::default()),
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
        Self { fighters: setup.seats.iter().enumerate().map(fighter).collect(), table }
    }

    fn is_playing(&self, seat: usize) -> bool {
        self.table.well(seat).is_playing()
    }

    /// Everyone chooses on the same view of the table; only then does anyone forfeit.
    fn choose_inputs(&mut self, agents: &mut dyn Agents) {
        let mut forfeits = Vec::new();
        for seat in 0..self.fighters.len() {
            if !self.is_playing(seat) {
                continue;
            }
            let choice = self.choose_input(seat, agents);
            self.fighters[seat].input = choice.unwrap_or_default();
            match choice {
                Ok(Some(input)) => self.record(seat, TapeEvent::Input(input)),
                Ok(None) => {}
                Err(Forfeit) => forfeits.push(seat),
            }
        }
        for seat in forfeits {
            self.record(seat, TapeEvent::Forfeit);
            self.table.go_out(seat, End::Forfeit);
        }
    }

    fn choose_input(&mut self, seat: usize, agents: &mut dyn Agents) -> Result<Option<Input>, Forfeit> {
        let fighter = &mut self.fighters[seat];
        let piece = fighter.piece;
        let piece_state = fighter.piece_state();
        let pilot = match &mut fighter.driver {
            Driver::Keys(pressed, pilot) => {
                let has_no_route = pilot.needs_decision(self.table.well(seat), piece);
                return Ok(if has_no_route { pressed.pop_front() } else { pilot.next_input(piece, 0) });
            }
            Driver::Tape(tape) => return tape.input(self.table.time),
            Driver::Agent(pilot) => pilot,
        };
        if pilot.idles() {
            return Ok(None);
        }
        if pilot.needs_decision(self.table.well(seat), piece) {
            let choice = agents.decide(self.table.turn(seat, piece_state))?;
            let [pause, ..] = choice.options.0;
            pilot.set_course(self.table.well(seat), piece, choice.mv.into(), pause);
        }
        Ok(pilot.next_input(piece, self.table.level()))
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

    /// Everyone decides on the same view of the table; only then does any garbage rise.
    fn exchange_attacks(&mut self, agents: &mut dyn Agents) {
        let mut orders = Vec::new();
        for seat in 0..self.fighters.len() {
            if self.is_playing(seat)
                && self.table.well(seat).state.tally.bank > 0
                && let Some(usual_target) = self.table.default_target(seat)
            {
                orders.push((seat, self.choose_attacks(seat, usual_target, agents)));
            }
        }
        for (seat, attacks) in orders {
            let Ok(attacks) = attacks else {
                self.record(seat, TapeEvent::ForfeitInAttack);
                self.table.go_out(seat, End::Forfeit);
                continue;
            };
            for attack in attacks {
                self.send(seat, attack);
            }
        }
    }

    fn choose_attacks(
        &mut self,
        seat: usize,
        usual_target: usize,
        agents: &mut dyn Agents,
    ) -> Result<Vec<Attack>, Forfeit> {
        let bank = self.table.well(seat).state.tally.bank;
        let piece_state = self.fighters[seat].piece_state();
        let chosen = match &mut self.fighters[seat].driver {
            Driver::Tape(tape) => return tape.attacks(self.table.time),
            Driver::Keys(..) => None,
            Driver::Agent(_) => {
                let rivals: Vec<usize> = self.table.position.rivals(seat).collect();
                let read = |answer: &dyn Answer| attack::read(answer, bank, &rivals);
                agents.answer(self.table.turn(seat, piece_state), &Question { hook: attack::HOOK, read: &read })?
            }
        };
        Ok(match chosen {
            Some(moves) => moves.into_iter().map(Attack::from).collect(),
            None => vec![Attack { target: usual_target, lines: bank.into() }],
        })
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
    fn advance(&mut self, agents: &mut dyn Agents) {
        self.choose_inputs(agents);
        let ticks_per_row = self.ticks_per_row();
        let mut any_locked = false;
        for seat in 0..self.fighters.len() {
            any_locked |= self.is_playing(seat) && self.move_piece(seat, ticks_per_row);
        }
        if any_locked {
            self.exchange_attacks(agents);
        }
        if self.table.late_rise_is_due() {
            for seat in 0..self.fighters.len() {
                self.raise(seat, |table| table.raise_late(seat));
            }
        }
        self.table.pass_time();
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

    fn panels(&self) -> Vec<Panel> {
        (0..self.fighters.len()).map(|seat| self.panel(seat)).collect()
    }

    fn press(&mut self, seat: usize, key: Key) -> bool {
        if let Driver::Keys(pressed, pilot) = &mut self.fighters[seat].driver {
            pilot.route = None;
            pressed.extend(Input::from_key(key));
        }
        false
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

    fn view(&self, seat: usize) -> Box<dyn Position> {
        let piece = if self.is_playing(seat) { self.fighters[seat].piece_state() } else { PieceState::FRESH };
        Box::new(self.table.view_of(seat, piece))
    }
}
