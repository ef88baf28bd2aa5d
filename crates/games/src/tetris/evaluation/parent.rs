//! A position whose moves are in a batch.

use std::ops::{Deref, Range};

use crate::tetris::rules::{
    Bag, Clear, Effect, LONGEST_QUEUE, Location, Piece, Placement, TetrisRules, Well, WellState,
};

#[derive(Clone, Copy)]
pub struct Parent {
    pub state: WellState,
    pub queue: Queue,
    /// The pieces that may be dealt after the queue.
    pub bag: Bag,
    pub piece: PieceState,
    pub(super) first_lane: usize,
    pub(super) end_lane: usize,
}

/// Where the current piece is. Only in `battle` can a decision be asked for after the piece has left its spawn.
#[derive(Clone, Copy)]
pub struct PieceState {
    /// The piece's location, or `None` if it has only just spawned.
    pub falling: Option<Location>,
    pub may_hold: bool,
}

/// The known pieces, with room for one more that a search deals. It is stored in place, so a copy allocates nothing.
#[derive(Clone, Copy)]
pub struct Queue {
    pieces: [Piece; LONGEST_QUEUE + 1],
    len: u8,
}

impl PieceState {
    pub const FRESH: Self = Self { falling: None, may_hold: true };
}

impl Queue {
    #[inline(always)]
    pub fn of(known: &[Piece]) -> Self {
        let mut queue = Self { pieces: [Piece::I; _], len: known.len().min(LONGEST_QUEUE) as u8 };
        match *known {
            // Games without previews are the quickest, and a copy of variable length would slow them noticeably.
            [only] => queue.pieces[0] = only,
            _ => queue.pieces[..queue.len.into()].copy_from_slice(&known[..queue.len.into()]),
        }
        queue
    }

    /// The queue with a piece that a search has dealt after it.
    #[inline]
    pub fn with(mut self, dealt: Piece) -> Self {
        self.pieces[usize::from(self.len)] = dealt;
        self.len += 1;
        self
    }
}

impl Deref for Queue {
    type Target = [Piece];

    #[inline(always)]
    fn deref(&self) -> &[Piece] {
        &self.pieces[..self.len.into()]
    }
}

impl Parent {
    #[inline(always)]
    pub fn new(state: WellState, queue: Queue, bag: Bag, piece: PieceState) -> Self {
        Self { state, queue, bag, piece, first_lane: 0, end_lane: 0 }
    }

    #[inline(always)]
    pub fn of(well: &Well, piece: PieceState) -> Self {
        Self::new(well.state, Queue::of(&well.queue), well.bag, piece)
    }

    #[inline(always)]
    pub fn lanes(&self) -> Range<usize> {
        self.first_lane..self.end_lane
    }

    /// The effect of any move that clears no lines, as most moves do.
    #[inline]
    pub fn effect_without_clear(&self, rules: &TetrisRules) -> Effect {
        self.state.counters.after(rules, Clear::NONE)
    }

    /// The number of garbage rows that rise after a move that clears no lines.
    #[inline(always)]
    pub fn garbage_due(&self, rules: &TetrisRules) -> u32 {
        if self.state.counters.incoming == 0 { 0 } else { self.effect_without_clear(rules).garbage }
    }

    /// The position after a placement, or this one if there is none. The pieces already played leave the queue.
    pub fn continued(&self, rules: &TetrisRules, placement: Option<Placement>) -> Self {
        let state = placement.map_or(self.state, |placement| self.state.after(rules, &self.queue, placement));
        let piece = if placement.is_some() { PieceState::FRESH } else { self.piece };
        let queue = Queue::of(self.queue.get(usize::from(state.next)..).unwrap_or_default());
        Self::new(WellState { next: 0, ..state }, queue, self.bag, piece)
    }

    /// Makes `piece` the current piece and forbids hold. It replaces the next piece, or is dealt if that is unknown.
    pub fn put_in_play(&mut self, rules: &TetrisRules, piece: Piece) {
        match self.queue.first() {
            Some(&next) if next == piece => {}
            Some(_) => {
                self.queue.pieces[0] = piece;
                self.piece.falling = None;
            }
            None => {
                self.queue = self.queue.with(piece);
                self.bag.deal(piece, rules.randomizer);
            }
        }
        self.piece.may_hold = false;
    }
}
