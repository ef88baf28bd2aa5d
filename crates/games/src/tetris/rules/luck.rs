//! What one seat is dealt: its pieces, and the holes in its garbage. Stored games depend on every draw here.

use plotwright_core::{Rng, Stream};

use super::board::{CEILING, WIDTH};
use super::piece::Piece;
use super::well::Well;

const GARBAGE_STREAM: Stream = Stream(2);
const LATE_RISE_STREAM: Stream = Stream(4);

#[derive(Clone)]
pub struct Luck {
    /// Dealt before any is drawn, last first.
    given: Vec<Piece>,
    pieces: Rng,
    garbage_holes: Rng,
    late_rise_holes: Rng,
    /// Of the last row of garbage.
    hole: Option<usize>,
}

impl Luck {
    pub fn new(seed: u64, seat: usize) -> Self {
        Self {
            given: Vec::new(),
            pieces: Rng::new(seed, Stream::CHANCE, seat),
            garbage_holes: Rng::new(seed, GARBAGE_STREAM, seat),
            late_rise_holes: Rng::new(seed, LATE_RISE_STREAM, seat),
            hole: None,
        }
    }

    /// Takes over a given queue, so that the seat sees no more of it at a time than its rules show.
    pub fn deal_first(&mut self, well: &mut Well) {
        self.given = well.queue.iter().rev().copied().collect();
        well.set_queue(&[]);
    }

    /// Refills the queue.
    #[inline]
    pub fn deal(&mut self, well: &mut Well) {
        while well.queue.len() <= well.rules.previews as usize {
            let drawn = || well.bag.piece(self.pieces.below(well.bag.count() as u64) as usize);
            let piece = self.given.pop().unwrap_or_else(drawn);
            well.receive(piece);
        }
    }

    /// Raises one row of a rival's attack. False if the stack is pushed through the ceiling.
    pub fn raise_garbage(&mut self, well: &mut Well, starts_attack: bool) -> bool {
        // Both are always drawn, so that the luck of later rows does not depend on how attacks are split.
        let roll = self.garbage_holes.unit();
        let hole = match self.hole {
            Some(last) if well.rules.hole_always_moves => {
                (last + 1 + self.garbage_holes.below(WIDTH as u64 - 1) as usize) % WIDTH
            }
            _ => self.garbage_holes.below(WIDTH as u64) as usize,
        };
        if starts_attack || roll < well.rules.hole_change {
            self.hole = Some(hole);
        }
        well.raise(self.hole)
    }

    /// The same for a row of the garbage that ends long matches.
    pub fn raise_late(&mut self, well: &mut Well) -> bool {
        if well.rules.solid_rise {
            well.state.solid = (well.state.solid + 1).min(CEILING as u8);
            return well.raise(None);
        }
        well.raise(Some(self.late_rise_holes.below(WIDTH as u64) as usize))
    }
}
