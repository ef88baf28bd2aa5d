//! One seat's random streams, for its pieces and its garbage holes. Changing any draw here would break stored games.

use plotwright_core::{Rng, Stream};

use super::{Bag, CEILING, Piece, WIDTH, Well};

const GARBAGE_STREAM: Stream = Stream(2);
const SUDDEN_DEATH_STREAM: Stream = Stream(4);

#[derive(Clone)]
pub struct SeatRng {
    /// Pieces that the user gave, in reverse order. They are dealt before any random ones.
    given: Vec<Piece>,
    bag_after_given: Bag,
    pieces: Rng,
    garbage_holes: Rng,
    sudden_death_holes: Rng,
    /// The hole column of the last garbage row.
    hole: Option<usize>,
}

impl SeatRng {
    pub fn new(seed: u64, seat: usize) -> Self {
        Self {
            given: Vec::new(),
            bag_after_given: Bag::default(),
            pieces: Rng::new(seed, Stream::CHANCE, seat),
            garbage_holes: Rng::new(seed, GARBAGE_STREAM, seat),
            sudden_death_holes: Rng::new(seed, SUDDEN_DEATH_STREAM, seat),
            hole: None,
        }
    }

    /// Takes the well's queue to deal it again later, so that the seat sees only as many previews as the rules allow.
    pub fn deal_first(&mut self, well: &mut Well) {
        self.given = well.queue.iter().rev().copied().collect();
        self.bag_after_given = well.bag;
        if !self.given.is_empty() {
            well.set_queue(&[]);
        }
    }

    /// Refills the queue, and calls `on_piece` with each piece that it deals.
    #[inline]
    pub fn deal(&mut self, well: &mut Well, mut on_piece: impl FnMut(Piece)) {
        while well.queue.len() <= well.rules.previews as usize {
            let drawn = || well.bag.piece(self.pieces.below(well.bag.count() as u64) as usize);
            let is_last_given = self.given.len() == 1;
            let piece = self.given.pop().unwrap_or_else(drawn);
            well.receive(piece);
            if is_last_given {
                well.bag = self.bag_after_given;
            }
            on_piece(piece);
        }
    }

    /// Raises one row of a rival's attack. Returns false if that pushes the stack through the ceiling.
    pub fn raise_garbage(&mut self, well: &mut Well, starts_attack: bool) -> bool {
        // Both numbers are always drawn, so that later rows do not depend on how the garbage was split into attacks.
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

    /// Raises one row of the sudden-death garbage that ends long matches. Returns false as `raise_garbage` does.
    pub fn raise_sudden_death(&mut self, well: &mut Well) -> bool {
        if well.rules.solid_rise {
            well.state.solid = (well.state.solid + 1).min(CEILING as u8);
            return well.raise(None);
        }
        well.raise(Some(self.sudden_death_holes.below(WIDTH as u64) as usize))
    }
}
