//! The referee of timed play: a clock of frames, on which each seat goes at the pace of its own moves.

use std::collections::VecDeque;
use std::sync::Arc;

use plotwright_core::{
    Blow, End, Key, Match, Move, Outcome, Panel, Position, Readout, Reply, Result, SeatControl, Setup, Status, Turn,
};

use super::cursor::Cursor;
use super::driver::Driver;
use super::garbage_queue::GarbageQueue;
use super::input::Input;
use super::placement_tape::tape_number;
use super::position::Wells;
use super::route::Route;
use super::table::Table;
use crate::tetris::evaluation::batch::PieceState;
use crate::tetris::notation::drawing;
use crate::tetris::notation::drawing::PieceInPlay;
use crate::tetris::rules::board::CEILING;
use crate::tetris::rules::fields::{FRAMES_A_SECOND, TetrisRules};
use crate::tetris::rules::piece::{Location, Placement};
use crate::tetris::rules::state::locks_out;
use crate::tetris::rules::tally::Attacks;
use crate::tetris::rules::timing::Timing;
use crate::tetris::rules::well::Well;

/// Any other first number of a move on a tape is one more than the frames that a person took beyond the route's.
const FORFEIT: u32 = 0;
/// An hour. A damaged tape may hold any number.
const LONGEST_IDLE: u32 = 3600 * FRAMES_A_SECOND;

#[derive(Clone)]
pub struct Timed {
    pub table: Table,
    seats: Vec<Seat>,
    /// The seats before it have had their chance to decide in this frame. `None` between frames.
    next_seat: Option<usize>,
    /// The seats that go out when this frame ends.
    ends: Vec<(usize, End)>,
    /// Positions that pondering agents have yet to be told of, and the one that was told last.
    forecasts: VecDeque<Wells>,
    forecast_shown: Option<Box<Wells>>,
}

#[derive(Clone)]
struct Seat {
    driver: Driver,
    ponders: bool,
    phase: Phase,
    /// The frame at which the current piece came into play, or will.
    piece_since: u64,
    last_lock: u64,
    incoming: GarbageQueue,
    /// This frame's, after cancelling.
    outgoing: Attacks,
    /// Rows of the late rise, which wait for the piece in play.
    late_rows: u32,
}

#[derive(Clone, Copy)]
enum Phase {
    Entering,
    /// A person has yet to drop the piece, or had not when the stored game ended.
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
        let table = Table::new(rules, setup);
        let seat = |control: &SeatControl| Seat {
            driver: Driver::new(control),
            ponders: *control == SeatControl::PonderingAgent,
            phase: Phase::Entering,
            piece_since: table.rules.start_delay.into(),
            last_lock: 0,
            incoming: GarbageQueue::arrived(table.well(0).state.tally.incoming),
            outgoing: Attacks::default(),
            late_rows: 0,
        };
        let mut timed = Self {
            seats: setup.seats.iter().map(seat).collect(),
            table,
            next_seat: None,
            ends: Vec::new(),
            forecasts: VecDeque::new(),
            forecast_shown: None,
        };
        for seat in 0..timed.seats.len() {
            timed.update_tally(seat);
        }
        timed
    }

    /// Puts lines on their way to a seat.
    pub fn receive(&mut self, seat: usize, lines: u16) {
        let arrives = self.table.time + u64::from(self.table.rules.garbage_delay);
        self.seats[seat].incoming.add(lines, arrives);
        self.update_tally(seat);
    }

    /// `None` once it is out.
    fn phase(&self, seat: usize) -> Option<Phase> {
        self.table.well(seat).is_playing().then_some(self.seats[seat].phase)
    }

    /// Whether this many frames have passed since the seat's piece came into play.
    fn is_due(&self, seat: usize, frames: u32) -> bool {
        self.seats[seat].piece_since + u64::from(frames) <= self.table.time
    }

    /// Makes the well's counters what the seat may know of them.
    fn update_tally(&mut self, seat: usize) {
        let incoming = if self.table.rules.show_incoming { self.seats[seat].incoming.lines() } else { 0 };
        let late_frames = self.table.rules.late_frames(self.table.time);
        let tally = &mut self.table.well_mut(seat).state.tally;
        tally.incoming = incoming;
        tally.late_frames = late_frames;
    }

    fn lock(&mut self, seat: usize, placement: Placement, timing: Timing) {
        self.update_tally(seat);
        let well = self.table.well_mut(seat);
        well.state.tally.incoming = self.seats[seat].incoming.lines();
        let effect = well.lock(placement);
        self.table.deal(seat);
        self.seats[seat].incoming.cancel(effect.cancelled);
        self.seats[seat].outgoing = effect.sent;
        self.seats[seat].last_lock = self.table.time;
        self.update_tally(seat);

        let rules = &self.table.rules;
        let lets_garbage_rise = effect.cleared_rows == 0 || !rules.garbage_blocking;
        self.seats[seat].phase = Phase::Clearing { timing, lets_garbage_rise };
        if locks_out(rules, placement.location) {
            self.table.go_out(seat, End::Lost);
        }
    }

    /// Two attacks that cross in one frame cancel, as they would a frame apart.
    fn exchange_attacks(&mut self) {
        let mut targets: Vec<Option<usize>> = Vec::new();
        for seat in 0..self.seats.len() {
            targets.push(self.table.default_target(seat));
        }
        for (seat, target) in targets.iter().enumerate() {
            let mut attacks = std::mem::take(&mut self.seats[seat].outgoing);
            let Some(target) = *target else { continue };
            if self.table.rules.cancelling && targets[target] == Some(seat) {
                cancel_crossing(&mut attacks, &mut self.seats[target].outgoing);
            }
            for lines in attacks {
                self.table.note_blow(seat, target, lines.into());
                self.receive(target, lines);
            }
        }
    }

    fn finish_piece(&mut self, seat: usize, timing: Timing, lets_garbage_rise: bool) {
        let board_before = self.table.well(seat).state.board;
        let most_rows = if lets_garbage_rise { self.table.rules.garbage_cap } else { 0 };
        let mut is_contained = self.table.raise_arrived(seat, &mut self.seats[seat].incoming, most_rows);
        for _ in 0..std::mem::take(&mut self.seats[seat].late_rows) {
            is_contained &= self.table.raise_late(seat);
        }
        self.update_tally(seat);
        self.seats[seat].piece_since += u64::from(timing.next_piece);
        self.seats[seat].phase = Phase::Entering;
        if !is_contained {
            self.table.go_out(seat, End::Lost);
        } else if self.seats[seat].ponders && self.table.well(seat).state.board != board_before {
            self.forecasts.push_back(self.table.view_of(seat, PieceState::FRESH));
        }
    }

    /// Brings the seat's next piece into play, if it is due.
    fn enter_piece(&mut self, seat: usize) {
        if !matches!(self.phase(seat), Some(Phase::Entering)) || !self.is_due(seat, 0) {
            return;
        }
        if !self.table.well(seat).has_move() {
            return self.ends.push((seat, End::Lost));
        }
        self.update_tally(seat);
        self.seats[seat].phase = Phase::Undecided;
    }

    /// The seat's next move on its tape, with the frames that it idled first. `None` if the tape has ended, and a move
    /// of `None` for a forfeit.
    fn taped_move(&mut self, seat: usize) -> Option<(Option<Move>, u32)> {
        let Driver::Tape(tape) = &mut self.seats[seat].driver else { return None };
        let first = tape.next()?;
        let number = if first == FORFEIT { None } else { tape.next() };
        let is_named = |&mv: &Move| Some(tape_number(self.table.rules.mode, mv.into())) == number;
        Some((self.table.moves_of(seat, PieceState::FRESH).into_iter().find(is_named), first.saturating_sub(1)))
    }

    /// Sends the piece on its way. With no move, or one that has no route, the seat forfeits.
    fn take_move(&mut self, seat: usize, mv: Option<Move>, idle_frames: u32) {
        let chosen = mv.map(Placement::from);
        let timing = chosen.and_then(|placement| self.table.well(seat).timing(placement));
        let (Some(placement), Some(timing)) = (chosen, timing) else {
            self.table.tape(seat).write(FORFEIT);
            return self.ends.push((seat, End::Forfeit));
        };
        self.set_off(seat, placement, timing, idle_frames);
        if self.seats[seat].ponders {
            self.forecasts.push_back(self.table.view_after(seat, placement));
        }
    }

    fn set_off(&mut self, seat: usize, placement: Placement, quickest: Timing, idle_frames: u32) {
        let idle_frames = idle_frames.min(LONGEST_IDLE);
        let number = tape_number(self.table.rules.mode, placement);
        self.table.tape(seat).write(idle_frames + 1);
        self.table.tape(seat).write(number);
        let timing = quickest.later_by(&self.table.rules, idle_frames);
        self.seats[seat].phase = Phase::Moving { placement, timing };
    }

    /// A piece that a person has dropped locks in the next frame, or as soon as its route allows.
    fn take_dropped_piece(&mut self, seat: usize) {
        let Driver::Keys(cursor) = &mut self.seats[seat].driver else { return };
        let Some(placement) = cursor.choice else { return };
        *cursor = Cursor::default();
        if let Some(quickest) = self.table.well(seat).timing(placement) {
            let taken = self.table.time + 1 - self.seats[seat].piece_since;
            let idle_frames = u32::try_from(taken).unwrap_or(u32::MAX).saturating_sub(quickest.lock);
            self.set_off(seat, placement, quickest, idle_frames);
        }
    }

    /// Locks the pieces that have arrived, and ends the clears that are over.
    fn begin_frame(&mut self) {
        let seats = 0..self.seats.len();
        let mut any_locked = false;
        for seat in seats.clone() {
            if self.table.time == 0 && self.seats[seat].ponders {
                self.forecasts.push_back(self.table.view_of(seat, PieceState::FRESH));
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
        let late_rows = u32::from(self.table.late_rise_is_due());
        for seat in seats {
            self.seats[seat].late_rows = (self.seats[seat].late_rows + late_rows).min(CEILING + 1);
            if let Some(Phase::Clearing { timing, lets_garbage_rise }) = self.phase(seat)
                && self.is_due(seat, timing.cleared)
            {
                self.finish_piece(seat, timing, lets_garbage_rise);
            }
        }
    }

    fn end_frame(&mut self) {
        for (seat, end) in self.ends.drain(..) {
            self.table.go_out(seat, end);
        }
        self.end_if_tapes_are_spent();
        self.table.pass_time();
    }

    /// Tapes that have all run out would otherwise play for ever.
    fn end_if_tapes_are_spent(&mut self) {
        let is_spent = |seat: usize| match self.phase(seat) {
            Some(phase) => matches!((&self.seats[seat].driver, phase), (Driver::Tape(_), Phase::Undecided)),
            None => true,
        };
        if (0..self.seats.len()).all(is_spent) {
            for seat in 0..self.seats.len() {
                self.table.go_out(seat, End::Forfeit);
            }
        }
    }

    fn panel(&self, seat: usize) -> Panel {
        let mut well = self.table.well(seat).clone();
        well.state.tally.incoming = self.seats[seat].incoming.lines();
        let mut panel = match (&self.seats[seat].driver, self.seats[seat].phase) {
            (Driver::Keys(cursor), Phase::Undecided) => cursor.panel(&well),
            (Driver::Keys(_), Phase::Moving { placement, .. }) => panel_on_the_way(&well, placement, 1.0),
            (_, Phase::Moving { placement, timing }) => {
                let frames = self.table.time - self.seats[seat].piece_since;
                panel_on_the_way(&well, placement, frames as f64 / f64::from(timing.lock))
            }
            _ => drawing::panel(&well, &PieceInPlay::default()),
        };
        panel.readouts.push(Readout::new("seconds", self.table.time / u64::from(FRAMES_A_SECOND)));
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

/// With the piece this share of the way to its place.
fn panel_on_the_way(well: &Well, placement: Placement, progress: f64) -> Panel {
    let Well { rules, state, .. } = well;
    let mut way: Vec<Location> = state.spawn(rules, placement.location.piece).into_iter().collect();
    if let Some(&start) = way.first()
        && let Some(route) = Route::plan(rules, &state.board, start, placement.location)
    {
        route.walk_to_drop(rules, &state.board, start, |at| way.push(at));
    }
    let falling = way.get((progress * way.len() as f64) as usize).copied().unwrap_or(placement.location);
    drawing::panel(well, &PieceInPlay { falling: Some(falling), route: &[], landing: Some(placement.location) })
}

impl Match for Timed {
    /// All seats decide on the same view of the table; only then does anyone go out.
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
            if matches!(self.seats[seat].driver, Driver::Agent) {
                self.next_seat = Some(seat);
                return Ok(Status::Decide(self.table.turn(seat, PieceState::FRESH)));
            }
            if let Some((played, idle_frames)) = self.taped_move(seat) {
                self.take_move(seat, played, idle_frames);
                self.next_seat = Some(seat + 1);
                return Ok(Status::Replayed(self.table.turn(seat, PieceState::FRESH), played));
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

    fn is_over(&self) -> bool {
        self.table.is_over()
    }

    fn blows(&self) -> &[Blow] {
        self.table.blows()
    }

    fn outcomes(&self) -> Vec<Outcome> {
        let mut outcomes = self.table.outcomes();
        for (outcome, seat) in outcomes.iter_mut().zip(&self.seats) {
            let frames = seat.last_lock.saturating_sub(self.table.rules.start_delay.into());
            outcome.details.insert("frames".to_owned(), frames.into());
        }
        outcomes
    }

    fn panels(&self) -> Result<Vec<Panel>> {
        Ok((0..self.seats.len()).map(|seat| self.panel(seat)).collect())
    }

    fn press(&mut self, seat: usize, key: Key) -> Result<bool> {
        let Seat { driver: Driver::Keys(cursor), phase: Phase::Undecided, .. } = &mut self.seats[seat] else {
            return Ok(false);
        };
        if let Some(input) = Input::from_key(key)
            && cursor.choice.is_none()
        {
            let legal = self.table.view_of(seat, PieceState::FRESH).placements();
            cursor.press(input, self.table.well(seat), &legal);
        }
        Ok(false)
    }

    fn choices(&self, seat: usize) -> Vec<Move> {
        match (&self.seats[seat].driver, self.phase(seat)) {
            (Driver::Keys(Cursor { choice: None, .. }), Some(Phase::Undecided)) => {
                self.table.moves_of(seat, PieceState::FRESH)
            }
            _ => Vec::new(),
        }
    }

    fn pick(&mut self, seat: usize, mv: Move) -> bool {
        self.seats[seat].driver.pick(mv);
        false
    }

    fn fork(&self) -> Box<dyn Match> {
        Box::new(self.clone())
    }

    fn view(&self, seat: usize) -> Result<Box<dyn Position>> {
        Ok(Box::new(self.table.view_of(seat, PieceState::FRESH)))
    }
}
