//! Lookahead from a script: builds the batch that follows one board of another batch.

use std::sync::Arc;

use plotwright_core::{Moment, MoveBatch, Result, Successor, chance_is_due, no_moves_of, reuse_batch};

use super::{Batch, ByteBoard, Mechanics, TileBoard};

impl<T: TileBoard> Batch<T> {
    #[inline]
    pub(super) fn successors_of(
        &self,
        moment: Moment,
        lane: usize,
        how: Successor<'_>,
        into: &mut Option<Box<dyn MoveBatch>>,
    ) -> Result<()> {
        let mut board = self.boards(moment)[lane];
        let is_lost = moment == Moment::After && self.lost.contains(&lane);
        let awaits_tile = moment == Moment::After && self.spawns_after(lane) && board.empty_cells() != 0;
        let stops_at_board = matches!(how, Successor::Sample(_));
        match how {
            Successor::MovesOf(_) => return Err(no_moves_of("2048")),
            Successor::Moves if awaits_tile => return Err(chance_is_due("a new tile appears first")),
            Successor::Sample(rng) | Successor::MovesAfterSample(rng) if awaits_tile => {
                board = board.with_random_tile(&self.mechanics, rng);
            }
            _ => {}
        }

        if stops_at_board {
            reused_batch(into, &self.mechanics, board).stand_still(board, is_lost);
        } else if is_lost {
            reused_batch(into, &self.mechanics, board).clear();
        } else if board.may_overflow() {
            let byte_board = ByteBoard::of(board);
            reused_batch(into, &self.mechanics, byte_board).generate(byte_board, None);
        } else {
            reused_batch(into, &self.mechanics, board).generate(board, None);
        }
        Ok(())
    }
}

#[inline(always)]
fn reused_batch<'a, T: TileBoard>(
    spare: &'a mut Option<Box<dyn MoveBatch>>,
    mechanics: &Arc<Mechanics>,
    board: T,
) -> &'a mut Batch<T> {
    let batch = reuse_batch(spare, || Batch::still(mechanics.clone(), board));
    if !Arc::ptr_eq(&batch.mechanics, mechanics) {
        batch.mechanics = mechanics.clone();
    }
    batch
}
