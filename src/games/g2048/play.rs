//! A live game of 2048.

use std::any::Any;
use std::sync::Arc;

use super::packed::Packed;
use super::rules::tile_of;
use super::tiles::{General, Mechanics, Tiles};
use super::tree::{Batch, SlideTree};
use crate::game::solo::Solitaire;
use crate::game::{Fact, Facts, Grid, Key, Move, Rng, Stream, Tree};

pub struct Play {
    mechanics: Arc<Mechanics>,
    board: General,
    rng: Rng,
    merged: u64,
    /// The board was full after a move, under rules for which that loses.
    is_jammed: bool,
    packed: SlideTree<Packed>,
    general: SlideTree<General>,
}

impl Play {
    pub fn new(mechanics: Arc<Mechanics>, seed: u64, board: Option<General>) -> Self {
        let rules = &mechanics.rules;
        let tiles = if board.is_some() { 0 } else { rules.start_tiles + u32::from(rules.spawns_before_move) };
        let mut play = Self {
            board: board.unwrap_or(General::empty(rules.size)),
            rng: Rng::new(seed, Stream::Pieces, 0),
            merged: 0,
            is_jammed: false,
            packed: SlideTree::new(mechanics.clone()),
            general: SlideTree::new(mechanics.clone()),
            mechanics,
        };
        (0..tiles).for_each(|_| play.spawn());
        play
    }

    fn spawn(&mut self) {
        let (mut empty, size) = (self.board.empty_cells(), self.board.size());
        if empty != 0 {
            (0..self.rng.below(empty.count_ones().into())).for_each(|_| empty &= empty - 1);
            let (cell, spawns) = (empty.trailing_zeros() as usize, &self.mechanics.spawns);
            let (rank, _) = spawns[self.rng.weighted(spawns.iter().map(|spawn| spawn.1))];
            self.board = self.board.with(cell / size, cell % size, rank);
        }
    }
}

impl Solitaire for Play {
    fn tree(&mut self) -> &mut dyn Tree {
        if let Some(board) = Packed::new(&self.board, &self.mechanics) {
            self.packed.reset(board);
            return &mut self.packed;
        }
        self.general.reset(self.board);
        &mut self.general
    }

    fn play(&mut self, mv: Move) {
        let (before, direction, rules) = (self.board, mv.0 as usize, &self.mechanics.rules);
        let (after, gained) = match Packed::new(&before, &self.mechanics) {
            Some(packed) => {
                (packed.slid(&self.mechanics, direction).unpacked(), packed.gained(&self.mechanics, direction))
            }
            None => before.slide(&self.mechanics, direction),
        };
        (self.board, self.merged) = (after, self.merged + gained);
        self.is_jammed = rules.full_board_loses && after.empty_cells() == 0;
        if rules.spawns_before_move || after != before {
            self.spawn();
        }
    }

    fn is_lost(&mut self) -> bool {
        self.is_jammed || self.tree().expand(crate::game::ROOT).moves().is_empty()
    }

    fn score(&self) -> i64 {
        (if self.mechanics.rules.scores_max_tile { tile_of(self.board.max_rank()) } else { self.merged }) as i64
    }

    fn details(&self) -> Vec<(&'static str, i64)> {
        vec![("max_tile", tile_of(self.board.max_rank()) as i64)]
    }

    fn facts(&self) -> Facts {
        let mechanics = self.mechanics.clone();
        let board = match Packed::new(&self.board, &mechanics) {
            Some(packed) => Fact::Board(Arc::new(Batch::still(mechanics, packed))),
            None => Fact::Board(Arc::new(Batch::still(mechanics, self.board))),
        };
        vec![("board", board)]
    }

    fn grid(&self) -> Grid {
        self.board.grid()
    }

    fn move_for(&self, key: Key) -> Option<Move> {
        let index = [Key::Up, Key::Down, Key::Left, Key::Right].iter().position(|&arrow| arrow == key);
        index.map(|index| Move(index as u32))
    }

    fn position(&self) -> &dyn Any {
        &self.board
    }
}
