//! The state that all three referees share: the wells, each seat's random streams and tape, and the clock.

use std::any::Any;
use std::sync::Arc;

use plotwright_core::{AttackEvent, End, Move, Outcome, Position, Setup, Tape, Turn};

use super::TetrisPosition;
use super::garbage_queue::GarbageQueue;
use super::move_list::MoveList;
use crate::tetris::evaluation::parent::PieceState;
use crate::tetris::rules::{Placement, SeatRng, TetrisRules, Well};

#[derive(Clone)]
pub struct MatchCore {
    pub rules: Arc<TetrisRules>,
    pub position: TetrisPosition,
    /// Ticks, turns or frames so far.
    pub time: u64,
    pub listed: MoveList,
    seats: Vec<SeatRecord>,
    max_moves: u64,
    next_rise: u64,
    rows_risen: u64,
    /// The attacks sent at `blows_time`, which is the latest tick, turn or frame that had any.
    blows: Vec<AttackEvent>,
    blows_time: u64,
}

#[derive(Clone)]
struct SeatRecord {
    seat_rng: SeatRng,
    tape: Tape,
    /// A rank by the time at which the seat's game ended. Higher is better.
    lasted: u64,
}

impl MatchCore {
    pub fn new(rules: Arc<TetrisRules>, setup: &Setup) -> Self {
        let seats = setup.seats.len();
        let record = |seat| SeatRecord {
            seat_rng: SeatRng::new(setup.seed, seat),
            tape: Tape::new(setup.record),
            lasted: u64::MAX,
        };
        let given = setup.start.as_deref().and_then(|start| (start as &dyn Any).downcast_ref::<TetrisPosition>());
        // Seats for which the position has no board take its last one.
        let first_well = |seat: usize| match given.and_then(|given| given.wells.get(seat).or(given.wells.last())) {
            Some(given) => Well { rules: rules.clone(), ..given.clone() },
            None => Well::new(rules.clone()),
        };
        let mut core = Self {
            position: TetrisPosition::new((0..seats).map(first_well).collect()),
            time: 0,
            listed: MoveList(setup.lists_moves.then(Vec::new)),
            seats: (0..seats).map(record).collect(),
            max_moves: setup.max_moves.unwrap_or(u64::MAX),
            next_rise: rules.rise_start.into(),
            rows_risen: 0,
            blows: Vec::new(),
            blows_time: 0,
            rules,
        };
        for seat in 0..seats {
            core.seats[seat].seat_rng.deal_first(&mut core.position.wells[seat]);
            core.deal(seat);
            if !core.well(seat).has_move() {
                core.end_seat(seat, End::Lost);
            }
        }
        core
    }

    #[inline]
    pub fn well(&self, seat: usize) -> &Well {
        &self.position.wells[seat]
    }

    #[inline]
    pub fn well_mut(&mut self, seat: usize) -> &mut Well {
        &mut self.position.wells[seat]
    }

    #[inline]
    pub fn tape(&mut self, seat: usize) -> &mut Tape {
        &mut self.seats[seat].tape
    }

    pub fn is_over(&self) -> bool {
        !self.position.wells.iter().any(Well::is_playing)
    }

    pub fn level(&self) -> u64 {
        match self.rules.level_ticks {
            0 => 0,
            ticks => (self.time / u64::from(ticks)).min(self.rules.max_level.into()),
        }
    }

    /// The decision that a seat faces.
    #[inline]
    pub fn turn(&mut self, seat: usize, piece: PieceState) -> Turn<'_> {
        self.position.seat = seat;
        self.position.piece = piece;
        self.position.level = self.level();
        self.position.frame = self.frame();
        Turn { position: &self.position, seat }
    }

    /// What `turn` last gave.
    #[inline]
    pub fn last_turn(&self) -> Turn<'_> {
        Turn { position: &self.position, seat: self.position.seat }
    }

    pub fn view_of(&self, seat: usize, piece: PieceState) -> TetrisPosition {
        TetrisPosition { seat, piece, level: self.level(), frame: self.frame(), wells: self.position.wells.clone() }
    }

    pub fn moves_of(&self, seat: usize, piece: PieceState) -> Vec<Move> {
        self.view_of(seat, piece).moves()
    }

    /// The position after the seat's piece has locked at `placement` and its queue has been refilled.
    pub fn view_after(&self, seat: usize, placement: Placement) -> TetrisPosition {
        let mut view = self.view_of(seat, PieceState::FRESH);
        view.wells[seat].lock(placement);
        self.seats[seat].seat_rng.clone().deal(&mut view.wells[seat], |_| {});
        view
    }

    #[inline]
    fn frame(&self) -> u64 {
        if self.rules.is_timed() { self.time } else { 0 }
    }

    #[inline]
    pub fn deal(&mut self, seat: usize) {
        self.seats[seat].seat_rng.deal(&mut self.position.wells[seat], |piece| self.listed.piece(seat, piece));
    }

    /// Raises one row of a rival's attack. Returns false if that pushes the stack through the ceiling.
    pub fn raise_garbage(&mut self, seat: usize, starts_attack: bool) -> bool {
        let stack_fits = self.seats[seat].seat_rng.raise_garbage(&mut self.position.wells[seat], starts_attack);
        self.listed.garbage(seat, &self.position.wells[seat]);
        stack_fits
    }

    /// Raises up to `most_rows` garbage rows that have arrived. Returns false if the stack passes the ceiling.
    #[inline]
    pub(super) fn raise_arrived(&mut self, seat: usize, incoming: &mut GarbageQueue, most_rows: u32) -> bool {
        let mut stack_fits = true;
        for _ in 0..most_rows {
            let Some(starts_attack) = incoming.take_row(self.time) else { break };
            stack_fits &= self.raise_garbage(seat, starts_attack);
        }
        stack_fits
    }

    pub fn raise_sudden_death(&mut self, seat: usize) -> bool {
        let stack_fits = self.seats[seat].seat_rng.raise_sudden_death(&mut self.position.wells[seat]);
        if !self.rules.solid_rise {
            self.listed.garbage(seat, &self.position.wells[seat]);
        }
        stack_fits
    }

    pub fn end_seat(&mut self, seat: usize, end: End) {
        if self.well(seat).is_playing() {
            self.well_mut(seat).end = end;
            // A seat that forfeits ranks below one that tops out at the same time.
            self.seats[seat].lasted = 2 * self.time + u64::from(end != End::Forfeit);
        }
    }

    pub fn record_attack(&mut self, from: usize, to: usize, lines: u32) {
        if self.blows_time != self.time {
            self.blows.clear();
            self.blows_time = self.time;
        }
        // The target may be out of range if it comes from a corrupt tape.
        if lines > 0 && to < self.seats.len() {
            self.blows.push(AttackEvent { from, to, size: lines });
        }
    }

    /// The attacks sent in the tick, turn or frame that has just ended.
    pub fn blows(&self) -> &[AttackEvent] {
        if self.blows_time + 1 == self.time { &self.blows } else { &[] }
    }

    /// Whether a row of sudden-death garbage rises under every seat now. The interval shrinks with each row.
    #[inline]
    pub fn sudden_death_is_due(&mut self) -> bool {
        let is_due = self.seats.len() > 1 && self.rules.rise_interval > 0 && self.time >= self.next_rise;
        if is_due {
            let interval = u64::from(self.rules.rise_interval) * 16 / (16 + self.rows_risen);
            self.next_rise = self.time + interval.max(1);
            self.rows_risen += 1;
        }
        is_due
    }

    /// Advances the clock, and ends the match if only one seat is left or the move limit is reached.
    #[inline]
    pub fn pass_time(&mut self) {
        self.time += 1;
        let playing = || self.position.wells.iter().filter(|well| well.is_playing());
        if self.seats.len() > 1 && playing().count() == 1 {
            self.end_match(End::Survived);
        } else if playing().any(|well| well.moves >= self.max_moves) {
            self.end_match(End::Capped);
        }
    }

    pub fn end_match(&mut self, end: End) {
        for seat in 0..self.seats.len() {
            self.end_seat(seat, end);
        }
    }

    pub fn outcomes(&self) -> Vec<Outcome> {
        let outcome = |(seat, record): (usize, &SeatRecord)| {
            let well = self.well(seat);
            Outcome {
                moves: well.moves,
                score: well.score as i64,
                end: well.end,
                lasted: record.lasted,
                details: self.position.details(seat),
                tape: record.tape.text(),
            }
        };
        self.seats.iter().enumerate().map(outcome).collect()
    }
}
