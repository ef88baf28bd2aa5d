//! The referee of `battle` (`mode: ticks`): real time with gravity, one input per tick, and attacks that are banked.

use std::collections::VecDeque;
use std::sync::Arc;

use plotwright_core::{
    AttackEvent, Choice, End, Key, ListedMove, Match, Move, MoveOption, MoveOptions, Outcome, Panel, Position, Readout,
    Reply, Result, SeatControl, Setup, Status, Turn,
};

use super::match_core::MatchCore;
use super::pilot::{Autopilot, LONGEST_PAUSE};
use super::tape::{EventReader, Forfeit, TapeEvent};
use super::{Attack, Input, attack};
use crate::tetris::evaluation::parent::PieceState;
use crate::tetris::notation::drawing;
use crate::tetris::notation::drawing::PieceInPlay;
use crate::tetris::rules::{Location, Placement, Spin, TetrisRules};

/// The move option that adds idle ticks between inputs. It must be the first of the game's move options.
pub const PAUSE: MoveOption = MoveOption { name: "pause", most: LONGEST_PAUSE };
/// A piece is hard-dropped once gravity has moved it this many rows, since kicks could otherwise stall it for ever.
const LONGEST_FALL: u64 = 100;

#[derive(Clone)]
pub struct Battle {
    pub core: MatchCore,
    players: Vec<Player>,
    /// Whether this is a tick's second phase. Seats first choose inputs and then, if any piece has locked, attacks.
    is_attacking: bool,
    /// The next seat to choose in the current phase.
    next_seat: usize,
    /// The reply of that seat's agent, until it is used.
    reply: Option<Reply>,
    /// The attacks and forfeits chosen so far in the current phase, each with its seat.
    orders: Vec<(usize, Result<Vec<Attack>, Forfeit>)>,
}

#[derive(Clone)]
struct Player {
    controller: Controller,
    /// Steers the piece to a placement that an agent or a person has chosen. A tape never gives it a route.
    pilot: Autopilot,
    piece: Location,
    may_hold: bool,
    /// Ticks since the piece last moved down.
    ticks_since_fall: u64,
    /// How many rows gravity has moved this piece.
    gravity_rows: u64,
    /// The input chosen for the current tick.
    input: Option<Input>,
    /// The tick of the last event written to the seat's tape.
    last_event: u64,
}

#[derive(Clone)]
enum Controller {
    Agent,
    /// A person's key presses. If they pick a placement instead, the autopilot steers there until they press a key.
    Keys(VecDeque<Input>),
    Tape(EventReader),
}

impl Player {
    fn piece_state(&self) -> PieceState {
        PieceState { falling: Some(self.piece), may_hold: self.may_hold }
    }
}

impl Battle {
    pub fn new(rules: Arc<TetrisRules>, setup: &Setup) -> Self {
        let core = MatchCore::new(rules, setup);
        let player = |(seat, control): (usize, &SeatControl)| Player {
            controller: match control {
                SeatControl::Agent | SeatControl::PonderingAgent => Controller::Agent,
                SeatControl::Keys => Controller::Keys(VecDeque::new()),
                SeatControl::Tape(text) => Controller::Tape(EventReader::new(text)),
            },
            pilot: Autopilot::default(),
            piece: Location::spawn(core.well(seat).queue[0], core.rules.height - 1),
            may_hold: true,
            ticks_since_fall: 0,
            gravity_rows: 0,
            input: None,
            last_event: 0,
        };
        let players = setup.seats.iter().enumerate().map(player).collect();
        Self { players, core, is_attacking: false, next_seat: 0, reply: None, orders: Vec::new() }
    }

    fn is_playing(&self, seat: usize) -> bool {
        self.core.well(seat).is_playing()
    }

    /// Chooses the seat's input for this tick. Returns false if its agent must first be asked for a placement.
    fn choose_input(&mut self, seat: usize) -> bool {
        let player = &mut self.players[seat];
        let (well, piece, pilot) = (self.core.well(seat), player.piece, &mut player.pilot);
        let choice = match &mut player.controller {
            Controller::Tape(tape) => tape.input(self.core.time),
            Controller::Keys(pressed) => {
                Ok(if pilot.needs_decision(well, piece) { pressed.pop_front() } else { pilot.next_input(piece, 0) })
            }
            Controller::Agent => match self.reply.take().map(|reply| reply.choice()) {
                Some(Some(Choice { mv, options: MoveOptions([pause, ..]) })) => {
                    pilot.plan_route(well, piece, mv.into(), pause);
                    Ok(pilot.next_input(piece, self.core.level()))
                }
                Some(None) => Err(Forfeit),
                None if pilot.idles() => Ok(None),
                None if pilot.needs_decision(well, piece) => return false,
                None => Ok(pilot.next_input(piece, self.core.level())),
            },
        };
        player.input = choice.unwrap_or_default();
        match choice {
            Ok(Some(input)) => self.record(seat, TapeEvent::Input(input)),
            Ok(None) => {}
            Err(Forfeit) => self.orders.push((seat, Err(Forfeit))),
        }
        true
    }

    /// Sends the chosen attacks. A seat that has forfeited is eliminated, and `forfeit` is written to its tape.
    fn carry_out_orders(&mut self, forfeit: TapeEvent) {
        for (seat, attacks) in std::mem::take(&mut self.orders) {
            let Ok(attacks) = attacks else {
                self.record(seat, forfeit);
                self.core.end_seat(seat, End::Forfeit);
                continue;
            };
            for attack in attacks {
                self.send(seat, attack);
            }
        }
    }

    /// Moves every seat's piece by one tick. Returns true if any piece locked.
    fn move_pieces(&mut self) -> bool {
        let ticks_per_row = self.ticks_per_row();
        let mut any_locked = false;
        for seat in 0..self.players.len() {
            any_locked |= self.is_playing(seat) && self.move_piece(seat, ticks_per_row);
        }
        any_locked
    }

    /// Applies the seat's input, and then gravity. Returns true if the piece locked.
    fn move_piece(&mut self, seat: usize, ticks_per_row: u64) -> bool {
        let player = &mut self.players[seat];
        let well = self.core.well(seat);
        let input = if player.gravity_rows >= LONGEST_FALL { Some(Input::Drop) } else { player.input };
        if input == Some(Input::Hold) && player.may_hold && self.core.rules.hold {
            self.hold(seat);
            return false;
        }
        if let Some(moved) = input.and_then(|input| input.applied(well, player.piece)) {
            player.piece = moved;
            if input == Some(Input::Down) {
                player.ticks_since_fall = 0;
                return false;
            }
        }
        player.ticks_since_fall += 1;
        if input != Some(Input::Drop) {
            if player.ticks_since_fall < ticks_per_row {
                return false;
            }
            if let Some(lower) = Input::Down.applied(well, player.piece) {
                player.piece = lower;
                player.ticks_since_fall = 0;
                player.gravity_rows += 1;
                player.pilot.note_fall();
                return false;
            }
        }
        self.lock(seat);
        true
    }

    fn lock(&mut self, seat: usize) {
        let player = &mut self.players[seat];
        player.pilot.route = None;
        let placement = Placement { location: player.piece, spin: Spin::None, held: false };
        // The hold has already swapped the pieces, so only the move's name mentions it.
        self.core.listed.placement(seat, self.core.rules.mode, Placement { held: !player.may_hold, ..placement });
        self.core.well_mut(seat).lock(placement);
        self.spawn(seat, true);
    }

    fn hold(&mut self, seat: usize) {
        let well = self.core.well_mut(seat);
        let current = well.queue.remove(0);
        if let Some(held) = well.state.hold.replace(current) {
            well.queue.insert(0, held);
        }
        self.spawn(seat, false);
    }

    pub fn spawn(&mut self, seat: usize, may_hold: bool) {
        self.core.deal(seat);
        let player = &mut self.players[seat];
        player.may_hold = may_hold;
        player.ticks_since_fall = 0;
        player.gravity_rows = 0;
        let well = self.core.well(seat);
        match well.state.spawn(&well.rules, well.queue[0]) {
            Some(piece) => player.piece = piece,
            None => self.core.end_seat(seat, End::Lost),
        }
    }

    /// Chooses where the seat sends its banked lines, if it has any. Returns false if its agent must first be asked.
    fn choose_attacks(&mut self, seat: usize) -> bool {
        let bank = self.core.well(seat).state.counters.bank;
        let Some(target) = (bank > 0).then(|| self.core.position.default_target(seat)).flatten() else { return true };
        let attacks = match (&mut self.players[seat].controller, self.reply.take()) {
            (Controller::Tape(tape), _) => tape.attacks(self.core.time),
            (Controller::Agent, None) => return false,
            (_, Some(Reply::Forfeit)) => Err(Forfeit),
            (_, Some(Reply::Answer(Some(moves)))) => Ok(moves.into_iter().map(Attack::from).collect()),
            _ => Ok(vec![Attack { target, lines: bank.into() }]),
        };
        self.orders.push((seat, attacks));
        true
    }

    fn send(&mut self, seat: usize, attack: Attack) {
        self.record(seat, TapeEvent::Attack(attack));
        let bank = &mut self.core.well_mut(seat).state.counters.bank;
        let lines = attack.lines.min((*bank).into());
        *bank -= lines as u16;
        self.core.record_attack(seat, attack.target, lines);
        self.core.listed.attack(seat, attack.target, lines);
        for row in 0..lines {
            self.raise(attack.target, |core| core.raise_garbage(attack.target, row == 0));
        }
    }

    /// Adds a garbage row with `add_row`, and pushes the falling piece up if the stack now overlaps it. `seat` may be
    /// out of range, because it can come from a corrupt tape.
    pub fn raise(&mut self, seat: usize, add_row: impl FnOnce(&mut MatchCore) -> bool) {
        if seat >= self.players.len() || !self.is_playing(seat) {
            return;
        }
        let stack_fits = add_row(&mut self.core);
        let board = self.core.well(seat).state.board;
        let player = &mut self.players[seat];
        if !board.fits(player.piece) {
            player.piece.y += 1;
        }
        player.pilot.note_rise();
        if !stack_fits || board.max_height() > self.core.rules.height || !board.fits(player.piece) {
            self.core.end_seat(seat, End::Lost);
        }
    }

    fn record(&mut self, seat: usize, event: TapeEvent) {
        let waited = self.core.time - std::mem::replace(&mut self.players[seat].last_event, self.core.time);
        event.write(self.core.tape(seat), waited);
    }

    fn ticks_per_row(&self) -> u64 {
        let quickening = u64::from(self.core.rules.gravity_step) * self.core.level();
        u64::from(self.core.rules.gravity_ticks).saturating_sub(quickening).max(1)
    }

    fn panel(&self, seat: usize) -> Panel {
        let player = &self.players[seat];
        let well = self.core.well(seat);
        let mut way = Vec::new();
        let mut landing = None;
        if well.is_playing() {
            landing = Some(well.state.board.landing(player.piece));
            if let Some(route) = &player.pilot.route
                && route.reaches_target(well, player.piece, |at| way.push(at))
            {
                landing = Some(route.target);
            }
        }
        let mut panel = drawing::panel(well, &PieceInPlay { falling: Some(player.piece), route: &way, landing });
        panel.readouts.push(Readout::new("level", self.core.level()));
        panel
    }
}

impl Match for Battle {
    /// Every seat chooses from the same state of the match. Forfeits and garbage take effect once all have chosen.
    fn advance(&mut self) -> Result<Status<'_>> {
        let seats = self.players.len();
        if !self.is_attacking {
            if let Some(seat) = (self.next_seat..seats).find(|&seat| self.is_playing(seat) && !self.choose_input(seat))
            {
                self.next_seat = seat;
                return Ok(Status::Decide(self.core.turn(seat, self.players[seat].piece_state())));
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
                return Ok(Status::Ask(self.core.turn(seat, self.players[seat].piece_state()), attack::QUESTION));
            }
            self.carry_out_orders(TapeEvent::ForfeitInAttack);
            self.next_seat = 0;
            self.is_attacking = false;
        }
        if self.core.sudden_death_is_due() {
            for seat in 0..seats {
                self.raise(seat, |core| core.raise_sudden_death(seat));
            }
        }
        self.core.pass_time();
        Ok(Status::StepEnded)
    }

    fn reply(&mut self, reply: Reply) {
        self.reply = Some(reply);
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
        Ok((0..self.players.len()).map(|seat| self.panel(seat)).collect())
    }

    fn press(&mut self, seat: usize, key: Key) -> Result<bool> {
        if let Player { controller: Controller::Keys(pressed), pilot, .. } = &mut self.players[seat] {
            pilot.route = None;
            pressed.extend(Input::from_key(key));
        }
        Ok(false)
    }

    fn choices(&self, seat: usize) -> Vec<Move> {
        let player = &self.players[seat];
        let is_steered = matches!(player.controller, Controller::Keys(_)) && player.pilot.route.is_none();
        if is_steered && self.is_playing(seat) { self.core.moves_of(seat, player.piece_state()) } else { Vec::new() }
    }

    fn pick(&mut self, seat: usize, mv: Move) -> bool {
        if let Player { controller: Controller::Keys(pressed), pilot, piece, .. } = &mut self.players[seat] {
            pressed.clear();
            pilot.plan_route(self.core.well(seat), *piece, mv.into(), 0);
        }
        false
    }

    fn fork(&self) -> Box<dyn Match> {
        Box::new(self.clone())
    }

    fn stop_replaying(&mut self) {
        for player in self.players.iter_mut().filter(|player| matches!(player.controller, Controller::Tape(_))) {
            player.controller = Controller::Agent;
        }
    }

    fn view(&self, seat: usize) -> Result<Box<dyn Position>> {
        let piece = if self.is_playing(seat) { self.players[seat].piece_state() } else { PieceState::FRESH };
        Ok(Box::new(self.core.view_of(seat, piece)))
    }
}
