//! Lookahead from a script: builds the batch that follows one board of another batch.

use plotwright_core::{Error, Moment, MoveBatch, Result, Rng, Successor, chance_is_due, reuse_batch};

use super::batch::{Batch, PieceState};
use crate::tetris::rules::{MoveGenerator, Piece};

impl Batch {
    pub(super) fn successors_of(
        &self,
        moment: Moment,
        lane: usize,
        how: Successor<'_>,
        into: &mut Option<Box<dyn MoveBatch>>,
    ) -> Result<()> {
        let next = reuse_batch(into, || Self::new(self.rules.clone(), self.level));
        next.start_at(self, moment, lane);
        let is_lost = moment == Moment::After && self.lost.contains(&lane);
        match how {
            Successor::Sample(_) if is_lost => {
                next.lost.push(0);
                next.stand_still();
            }
            Successor::Sample(rng) => {
                next.deal_if_unknown(rng);
                next.stand_still();
            }
            Successor::MovesAfterSample(_) if is_lost => {}
            Successor::MovesAfterSample(rng) => {
                next.deal_if_unknown(rng);
                next.place_unless(is_lost);
            }
            Successor::MovesOf(name) => {
                next.put_in_play(piece_named(name)?);
                next.place_unless(is_lost);
            }
            Successor::Moves if next.queue.is_empty() && !is_lost => {
                return Err(chance_is_due("the known pieces have run out"));
            }
            Successor::Moves => next.place_unless(is_lost),
        }
        Ok(())
    }

    /// Makes one board of `other` the parent of this batch, and drops the pieces already played from the queue.
    fn start_at(&mut self, other: &Self, moment: Moment, lane: usize) {
        let mut state = other.parent;
        self.piece = other.piece;
        if moment == Moment::After && !other.is_board_only {
            state = state.after(&other.rules, &other.queue, other.moves[lane].into());
            self.piece = PieceState::FRESH;
        }
        self.use_rules_of(other);
        self.queue.clear();
        self.queue.extend_from_slice(other.queue.get(usize::from(state.next)..).unwrap_or_default());
        self.bag = other.bag;
        state.next = 0;
        self.begin(state);
    }

    fn deal_if_unknown(&mut self, rng: &mut Rng) {
        if self.queue.is_empty() {
            self.put_in_play(self.bag.piece(rng.below(self.bag.count() as u64) as usize));
            self.piece = PieceState::FRESH;
        }
    }

    /// Makes `piece` the current piece and forbids hold. It replaces the next piece, or is dealt if that is unknown.
    fn put_in_play(&mut self, piece: Piece) {
        match self.queue.first_mut() {
            Some(next) if *next == piece => {}
            Some(next) => {
                *next = piece;
                self.piece.falling = None;
            }
            None => {
                self.queue.push(piece);
                self.bag.deal(piece, self.rules.randomizer);
            }
        }
        self.piece.may_hold = false;
    }

    fn place_unless(&mut self, is_lost: bool) {
        if !is_lost {
            self.place(&mut MoveGenerator::default());
        }
    }
}

fn piece_named(name: &str) -> Result<Piece> {
    let found = Piece::ALL.into_iter().find(|piece| piece.name().eq_ignore_ascii_case(name));
    found.ok_or_else(|| {
        Error::script(format!("\"{name}\" is not a piece")).help("the pieces are I, O, T, L, J, S and Z")
    })
}
