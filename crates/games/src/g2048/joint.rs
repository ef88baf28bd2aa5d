//! The slides of many games of 2048, as one batch.

use std::any::Any;
use std::sync::Arc;

use plotwright_core::{JointMoves, MoveBatch, Turn};

use super::{Batch, Bitboard, ByteBoard, Mechanics, TileBoard, TilePosition};
use crate::vectors::dispatch_coarsely;

/// A batch uses bitboards if every one of its boards fits in one.
pub struct JointSlides {
    bitboards: Slides<Bitboard>,
    byte_boards: Slides<ByteBoard>,
}

struct Slides<T> {
    boards: Vec<T>,
    batch: Batch<T>,
}

impl JointSlides {
    pub fn new(mechanics: &Arc<Mechanics>) -> Self {
        let byte_boards = Slides::new(mechanics, ByteBoard::empty(mechanics.rules.size));
        Self { bitboards: Slides::new(mechanics, Bitboard::default()), byte_boards }
    }
}

impl<T: TileBoard> Slides<T> {
    fn new(mechanics: &Arc<Mechanics>, empty: T) -> Self {
        Self { boards: Vec::new(), batch: Batch::still(mechanics.clone(), empty) }
    }

    fn expand(&mut self, ends: &mut Vec<usize>) -> &dyn MoveBatch {
        dispatch_coarsely!(self.batch.level, _ => self.batch.generate_for_each(&self.boards, ends));
        &self.batch
    }
}

impl JointMoves for JointSlides {
    fn expand(&mut self, turns: &[Turn<'_>], ends: &mut Vec<usize>) -> &dyn MoveBatch {
        let positions =
            turns.iter().map(|turn| (turn.position as &dyn Any).downcast_ref().expect("the turn is of 2048"));
        self.bitboards.boards.clear();
        self.bitboards.boards.extend(positions.clone().map_while(|position: &TilePosition| position.bitboard));
        if self.bitboards.boards.len() == turns.len() {
            return self.bitboards.expand(ends);
        }
        self.byte_boards.boards.clear();
        self.byte_boards.boards.extend(positions.map(|position| position.board));
        self.byte_boards.expand(ends)
    }
}
