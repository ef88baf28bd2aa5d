//! The referee of `mode: timed`. The clock counts frames, and each seat plays as fast as its own moves allow.

use std::collections::VecDeque;
use std::sync::Arc;

use plotwright_core::{
    AttackEvent, End, Key, ListedMove, Match, Move, Outcome, Panel, Position, Readout, Reply, Result, SeatControl,
    Setup, Status, Turn,
};

use super::controller::{Controller, Cursor};
use super::garbage_queue::GarbageQueue;
use super::match_core::MatchCore;
use super::tape::placement_code;
use super::{Input, Route, TetrisPosition};
use crate::tetris::evaluation::parent::PieceState;
use crate::tetris::notation::drawing;
use crate::tetris::notation::drawing::PieceInPlay;
use crate::tetris::rules::{
    Attacks, CEILING, FRAMES_A_SECOND, Location, Placement, TetrisRules, Timing, Well, locks_out,
};

/// A move on a tape is two numbers: 1 + the frames that a person idled, then the placement. A lone 0 is a forfeit.
const FORFEIT: u32 = 0;
/// Idle time is capped at an hour, because a corrupt tape may hold any number.
const LONGEST_IDLE: u32 = 3600 * FRAMES_A_SECOND;

#[derive(Clone)]
pub struct Timed {
    pub core: MatchCore,
    seats: Vec<Seat>,
    /// The next seat to get a chance to decide in this frame, or `None` between frames.
    next_seat: Option<usize>,
    /// The seats that will be eliminated when this frame ends.
    ends: Vec<(usize, End)>,
    /// Upcoming positions to announce to agents that ponder. `forecast_shown` owns the one that was announced last.
    forecasts: VecDeque<TetrisPosition>,
    forecast_shown: Option<Box<TetrisPosition>>,
}

#[derive(Clone)]
struct Seat {
    controller: Controller,
    ponders: bool,
    phase: Phase,
    /// The frame at which the current piece spawned, or will spawn.
    piece_since: u64,
    last_lock: u64,
    incoming: GarbageQueue,
    /// The attacks to send in this frame, after cancelling.
    outgoing: Attacks,
    /// Rows of sudden-death garbage that will rise once the current piece has locked.
    pending_rows: u32,
}

#[derive(Clone, Copy)]
enum Phase {
    Entering,
    /// The piece has spawned but has no move yet: a person is still steering it, or the seat's tape has ended.
    Undecided,
    Moving {
        placement: Placement,
        timing: Timing,
    },
    Clearing {
        timing: Timing,
        lets_garbage_rise: bool,
    },
}

impl Timed {
    pub fn new(rules: Arc<TetrisRules>, setup: &Setup) -> Self {
        let core = MatchCore::new(rules, setup);
        let seat = |(seat, control): (usize, &SeatControl)| Seat {
            controller: Controller::new(control),
            ponders: *control == SeatControl::PonderingAgent,
            phase: Phase::Entering,
            piece_since: core.rules.start_delay.into(),
            last_lock: 0,
            incoming: GarbageQueue::arrived(core.well(seat).state.counters.incoming),
            outgoing: Attacks::default(),
            pending_rows: 0,
        };
        let mut timed = Self {
            seats: setup.seats.iter().enumerate().map(seat).collect(),
            core,
            next_seat: None,
            ends: Vec::new(),
            forecasts: VecDeque::new(),
            forecast_shown: None,
        };
        for seat in 0..timed.seats.len() {
            timed.update_counters(seat);
        }
        timed
    }

    /// Queues an attack against a seat. It can rise after `garbage_delay` frames.
    pub fn receive(&mut self, seat: usize, lines: u16) {
        let arrives = self.core.time + u64::from(self.core.rules.garbage_delay);
        self.seats[seat].incoming.add(lines, arrives);
        self.update_counters(seat);
    }

    /// The seat's phase, or `None` if its game has ended.
    fn phase(&self, seat: usize) -> Option<Phase> {
        self.core.well(seat).is_playing().then_some(self.seats[seat].phase)
    }

    /// Whether this many frames have passed since the seat's piece came into play.
    fn is_due(&self, seat: usize, frames: u32) -> bool {
        self.seats[seat].piece_since + u64::from(frames) <= self.core.time
    }

    /// Refreshes the counters that the seat's script sees. Incoming garbage reads as 0 if the rules hide it.
    fn update_counters(&mut self, seat: usize) {
        let incoming = if self.core.rules.show_incoming { self.seats[seat].incoming.lines() } else { 0 };
        let growth_frames = self.core.rules.growth_frames(self.core.time);
        let counters = &mut self.core.well_mut(seat).state.counters;
        counters.incoming = incoming;
        counters.growth_frames = growth_frames;
    }

    fn lock(&mut self, seat: usize, placement: Placement, timing: Timing) {
        self.update_counters(seat);
        self.core.listed.placement(seat, self.core.rules.mode, placement);
        let well = self.core.well_mut(seat);
        well.state.counters.incoming = self.seats[seat].incoming.lines();
        let effect = well.lock(placement);
        self.core.deal(seat);
        self.seats[seat].incoming.cancel(effect.cancelled);
        self.seats[seat].outgoing = effect.sent;
        self.seats[seat].last_lock = self.core.time;
        self.update_counters(seat);

        let rules = &self.core.rules;
        let lets_garbage_rise = effect.cleared_rows == 0 || !rules.garbage_blocking;
        self.seats[seat].phase = Phase::Clearing { timing, lets_garbage_rise };
        if locks_out(rules, placement.location) {
            self.core.end_seat(seat, End::Lost);
        }
    }

    /// Sends this frame's attacks. Attacks that two seats send each other at once cancel out first.
    fn exchange_attacks(&mut self) {
        let targets: Vec<Option<usize>> =
            (0..self.seats.len()).map(|seat| self.core.position.default_target(seat)).collect();
        for (seat, target) in targets.iter().enumerate() {
            let mut attacks = std::mem::take(&mut self.seats[seat].outgoing);
            let Some(target) = *target else { continue };
            if self.core.rules.cancelling && targets[target] == Some(seat) {
                cancel_crossing(&mut attacks, &mut self.seats[target].outgoing);
            }
            for lines in attacks {
                self.core.record_attack(seat, target, lines.into());
                self.receive(target, lines);
            }
        }
    }

    fn finish_piece(&mut self, seat: usize, timing: Timing, lets_garbage_rise: bool) {
        let board_before = self.core.well(seat).state.board;
        let most_rows = if lets_garbage_rise { self.core.rules.garbage_cap } else { 0 };
        let mut stack_fits = self.core.raise_arrived(seat, &mut self.seats[seat].incoming, most_rows);
        for _ in 0..std::mem::take(&mut self.seats[seat].pending_rows) {
            stack_fits &= self.core.raise_sudden_death(seat);
        }
        self.update_counters(seat);
        self.seats[seat].piece_since += u64::from(timing.next_piece);
        self.seats[seat].phase = Phase::Entering;
        if !stack_fits {
            self.core.end_seat(seat, End::Lost);
        } else if self.seats[seat].ponders && self.core.well(seat).state.board != board_before {
            self.forecasts.push_back(self.core.view_of(seat, PieceState::FRESH));
        }
    }

    /// Brings the seat's next piece into play, if it is due.
    fn enter_piece(&mut self, seat: usize) {
        if !matches!(self.phase(seat), Some(Phase::Entering)) || !self.is_due(seat, 0) {
            return;
        }
        if !self.core.well(seat).has_move() {
            return self.ends.push((seat, End::Lost));
        }
        self.update_counters(seat);
        self.seats[seat].phase = Phase::Undecided;
    }

    /// Reads the seat's next move from its tape, with the frames that it idled first. Returns `None` if the tape has
    /// ended. A move of `None` is a forfeit.
    fn taped_move(&mut self, seat: usize) -> Option<(Option<Move>, u32)> {
        let Controller::Tape(tape) = &mut self.seats[seat].controller else { return None };
        let first = tape.next()?;
        let number = if first == FORFEIT { None } else { tape.next() };
        let is_named = |&mv: &Move| Some(placement_code(self.core.rules.mode, mv.into())) == number;
        Some((self.core.moves_of(seat, PieceState::FRESH).into_iter().find(is_named), first.saturating_sub(1)))
    }

    /// Starts moving the piece to its placement. The seat forfeits if there is no move, or no route to it.
    fn take_move(&mut self, seat: usize, mv: Option<Move>, idle_frames: u32) {
        let chosen = mv.map(Placement::from);
        let timing = chosen.and_then(|placement| self.core.well(seat).timing(placement));
        let (Some(placement), Some(timing)) = (chosen, timing) else {
            self.core.tape(seat).write(FORFEIT);
            return self.ends.push((seat, End::Forfeit));
        };
        self.start_moving(seat, placement, timing, idle_frames);
        if self.seats[seat].ponders {
            self.forecasts.push_back(self.core.view_after(seat, placement));
        }
    }

    fn start_moving(&mut self, seat: usize, placement: Placement, quickest: Timing, idle_frames: u32) {
        let idle_frames = idle_frames.min(LONGEST_IDLE);
        let number = placement_code(self.core.rules.mode, placement);
        self.core.tape(seat).write(idle_frames + 1);
        self.core.tape(seat).write(number);
        let timing = quickest.later_by(&self.core.rules, idle_frames);
        self.seats[seat].phase = Phase::Moving { placement, timing };
    }

    /// A piece that a person has dropped locks in the next frame, or as soon as its route allows.
    fn take_dropped_piece(&mut self, seat: usize) {
        let Controller::Keys(cursor) = &mut self.seats[seat].controller else { return };
        let Some(placement) = cursor.choice else { return };
        *cursor = Cursor::default();
        if let Some(quickest) = self.core.well(seat).timing(placement) {
            let taken = self.core.time + 1 - self.seats[seat].piece_since;
            let idle_frames = u32::try_from(taken).unwrap_or(u32::MAX).saturating_sub(quickest.lock);
            self.start_moving(seat, placement, quickest, idle_frames);
        }
    }

    /// Locks the pieces that have reached their placements, and finishes the line clears whose delay is over.
    fn begin_frame(&mut self) {
        let seats = 0..self.seats.len();
        let mut any_locked = false;
        for seat in seats.clone() {
            if self.core.time == 0 && self.seats[seat].ponders {
                self.forecasts.push_back(self.core.view_of(seat, PieceState::FRESH));
            }
            if let Some(Phase::Moving { placement, timing }) = self.phase(seat)
                && self.is_due(seat, timing.lock)
            {
                self.lock(seat, placement, timing);
                any_locked = true;
            }
        }
        if any_locked {
            self.exchange_attacks();
        }
        let pending_rows = u32::from(self.core.sudden_death_is_due());
        for seat in seats {
            self.seats[seat].pending_rows = (self.seats[seat].pending_rows + pending_rows).min(CEILING + 1);
            if let Some(Phase::Clearing { timing, lets_garbage_rise }) = self.phase(seat)
                && self.is_due(seat, timing.cleared)
            {
                self.finish_piece(seat, timing, lets_garbage_rise);
            }
        }
    }

    fn end_frame(&mut self) {
        for (seat, end) in self.ends.drain(..) {
            self.core.end_seat(seat, end);
        }
        // A replay in which every remaining seat's tape has run out would otherwise never end.
        let has_run_out = |seat: usize| {
            let controller = &self.seats[seat].controller;
            matches!((controller, self.phase(seat)), (_, None) | (Controller::Tape(_), Some(Phase::Undecided)))
        };
        if (0..self.seats.len()).all(has_run_out) {
            self.core.end_match(End::Forfeit);
        }
        self.core.pass_time();
    }

    fn panel(&self, seat: usize) -> Panel {
        let mut well = self.core.well(seat).clone();
        well.state.counters.incoming = self.seats[seat].incoming.lines();
        let mut panel = match (&self.seats[seat].controller, self.seats[seat].phase) {
            (Controller::Keys(cursor), Phase::Undecided) => cursor.panel(&well),
            (Controller::Keys(_), Phase::Moving { placement, .. }) => moving_piece_panel(&well, placement, 1.0),
            (_, Phase::Moving { placement, timing }) => {
                let frames = self.core.time - self.seats[seat].piece_since;
                moving_piece_panel(&well, placement, frames as f64 / f64::from(timing.lock))
            }
            _ => drawing::panel(&well, &PieceInPlay::default()),
        };
        panel.readouts.push(Readout::new("seconds", self.core.time / u64::from(FRAMES_A_SECOND)));
        let wait = u64::from(self.core.rules.start_delay).saturating_sub(self.core.time);
        if wait > 0 && matches!(self.seats[seat].controller, Controller::Keys(_)) {
            panel.readouts.push(Readout::new("starts in", wait.div_ceil(FRAMES_A_SECOND.into())));
        }
        panel
    }
}

fn cancel_crossing(attacks: &mut Attacks, crossing: &mut Attacks) {
    for lines in attacks {
        for other in &mut *crossing {
            let cancelled = (*lines).min(*other);
            *lines -= cancelled;
            *other -= cancelled;
        }
    }
}

/// Draws the well with the piece part of the way along its route. `progress` runs from 0 to 1.
fn moving_piece_panel(well: &Well, placement: Placement, progress: f64) -> Panel {
    let mut way: Vec<Location> = well.state.spawn(&well.rules, placement.location.piece).into_iter().collect();
    if let Some(&start) = way.first()
        && let Some(route) = Route::plan(well, start, placement.location)
    {
        route.walk_to_drop(well, start, |at| way.push(at));
    }
    let falling = way.get((progress * way.len() as f64) as usize).copied().unwrap_or(placement.location);
    drawing::panel(well, &PieceInPlay { falling: Some(falling), route: &[], landing: Some(placement.location) })
}

impl Match for Timed {
    /// Every seat decides from the same state of the match. Seats are eliminated only after all have decided.
    fn advance(&mut self) -> Result<Status<'_>> {
        if self.next_seat.is_none() {
            self.begin_frame();
        }
        let first = *self.next_seat.get_or_insert(0);
        if let Some(view) = self.forecasts.pop_front() {
            let seat = view.seat;
            return Ok(Status::Forecast(Turn { position: &**self.forecast_shown.insert(Box::new(view)), seat }));
        }
        for seat in first..self.seats.len() {
            self.enter_piece(seat);
            if !matches!(self.phase(seat), Some(Phase::Undecided)) {
                continue;
            }
            if matches!(self.seats[seat].controller, Controller::Agent) {
                self.next_seat = Some(seat);
                return Ok(Status::Decide(self.core.turn(seat, PieceState::FRESH)));
            }
            if let Some((played, idle_frames)) = self.taped_move(seat) {
                self.take_move(seat, played, idle_frames);
                self.next_seat = Some(seat + 1);
                return Ok(Status::Replayed(self.core.turn(seat, PieceState::FRESH), played));
            }
            self.take_dropped_piece(seat);
        }
        self.next_seat = None;
        self.end_frame();
        Ok(Status::StepEnded)
    }

    fn reply(&mut self, reply: Reply) {
        if let Some(seat) = self.next_seat {
            self.take_move(seat, reply.choice().map(|choice| choice.mv), 0);
            self.next_seat = Some(seat + 1);
        }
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
        let mut outcomes = self.core.outcomes();
        for (outcome, seat) in outcomes.iter_mut().zip(&self.seats) {
            let frames = seat.last_lock.saturating_sub(self.core.rules.start_delay.into());
            outcome.details.insert("frames".to_owned(), frames.into());
        }
        outcomes
    }

    fn panels(&self) -> Result<Vec<Panel>> {
        Ok((0..self.seats.len()).map(|seat| self.panel(seat)).collect())
    }

    fn press(&mut self, seat: usize, key: Key) -> Result<bool> {
        if let Seat { controller: Controller::Keys(cursor), phase: Phase::Undecided, .. } = &mut self.seats[seat]
            && let Some(input) = Input::from_key(key)
            && cursor.choice.is_none()
        {
            let legal = self.core.view_of(seat, PieceState::FRESH).placements();
            cursor.press(input, self.core.well(seat), &legal);
        }
        Ok(false)
    }

    fn choices(&self, seat: usize) -> Vec<Move> {
        match (&self.seats[seat].controller, self.phase(seat)) {
            (Controller::Keys(Cursor { choice: None, .. }), Some(Phase::Undecided)) => {
                self.core.moves_of(seat, PieceState::FRESH)
            }
            _ => Vec::new(),
        }
    }

    fn pick(&mut self, seat: usize, mv: Move) -> bool {
        self.seats[seat].controller.pick(mv);
        false
    }

    fn fork(&self) -> Box<dyn Match> {
        Box::new(self.clone())
    }

    fn stop_replaying(&mut self) {
        self.seats.iter_mut().for_each(|seat| seat.controller.stop_replaying());
    }

    fn view(&self, seat: usize) -> Result<Box<dyn Position>> {
        Ok(Box::new(self.core.view_of(seat, PieceState::FRESH)))
    }
}
