//! One seat's game, as far as that seat can know it.

use std::sync::Arc;

use super::board::{CEILING, WIDTH};
use super::colours::{Colours, GARBAGE, board_of};
use super::drops::straight_drops;
use super::fields::{Mode, Randomizer, TetrisRules};
use super::piece::{Piece, Placement};
use super::state::{Effect, WellState};
use crate::game::End;

#[derive(Clone)]
pub struct Well {
    pub rules: Arc<TetrisRules>,
    pub state: WellState,
    pub colours: Colours,
    /// The current piece, then the previews.
    pub queue: Vec<Piece>,
    /// What is left of the bag after the queue.
    bag: Vec<Piece>,
    pub moves: u64,
    pub score: u64,
    /// How often one, two, three and four lines were cleared.
    pub clears: [u64; 4],
    pub end: End,
}

impl Well {
    /// Empty, and with no piece dealt.
    pub fn new(rules: Arc<TetrisRules>) -> Self {
        Self {
            rules,
            state: WellState::default(),
            colours: Colours::default(),
            queue: Vec::new(),
            bag: Vec::new(),
            moves: 0,
            score: 0,
            clears: [0; 4],
            end: End::Unfinished,
        }
    }

    /// What a rival sees: no coming pieces.
    pub fn seen_from_outside(&self) -> Self {
        Self { rules: self.rules.clone(), queue: Vec::new(), bag: Vec::new(), ..*self }
    }

    pub fn set_colours(&mut self, colours: Colours) {
        self.colours = colours;
        self.state.board = board_of(&colours);
    }

    pub fn is_playing(&self) -> bool {
        self.end == End::Unfinished
    }

    /// Whether the current piece, or the one that holding brings, has anywhere to go.
    #[inline]
    pub fn has_move(&self) -> bool {
        let Some(&current) = self.queue.first() else { return false };
        if self.rules.mode != Mode::Drops {
            return self.state.spawn(&self.rules, current).is_some();
        }
        // Every piece can lie within two rows.
        if self.state.board.max_height() + 2 <= self.rules.height {
            return true;
        }
        let mut moves = Vec::new();
        for piece in [Some(current), self.state.alternative(&self.rules, &self.queue)].into_iter().flatten() {
            straight_drops(&self.state.board, piece, false, self.rules.height, &mut moves);
        }
        !moves.is_empty()
    }

    /// The pieces that may follow the queue, all equally likely.
    pub fn possible_pieces(&self) -> &[Piece] {
        if self.bag.is_empty() { &Piece::ALL } else { &self.bag }
    }

    /// Adds one of the `possible_pieces` to the queue.
    #[inline]
    pub fn receive(&mut self, piece: Piece) {
        if self.rules.randomizer == Randomizer::Bag {
            if self.bag.is_empty() {
                self.bag.extend(Piece::ALL);
            }
            self.bag.retain(|&left| left != piece);
        }
        self.queue.push(piece);
    }

    /// Locks a piece and clears lines. The queue is not refilled, and no garbage rises.
    pub fn lock(&mut self, placement: Placement) -> Effect {
        let effect = self.state.lock(&self.rules, &self.queue, placement);
        let used = usize::from(std::mem::take(&mut self.state.next));
        self.queue.drain(..used.min(self.queue.len()));
        let letter = placement.location.piece.letter() as u8;
        for (x, y) in placement.location.cells() {
            self.colours[y as usize][x as usize] = letter;
        }
        self.moves += 1;
        if effect.cleared_rows != 0 {
            self.remove_coloured_rows(effect.cleared_rows);
            let lines = effect.cleared_rows.count_ones();
            self.clears[lines.min(4) as usize - 1] += 1;
            self.score += u64::from(if self.rules.mode == Mode::Turns { effect.attack } else { lines });
        }
        effect
    }

    /// Pushes the stack up by a row of garbage. False if cells passed the ceiling.
    pub fn raise(&mut self, hole: Option<usize>) -> bool {
        self.colours.rotate_right(1);
        self.colours[0] = std::array::from_fn(|x| if Some(x) == hole { 0 } else { GARBAGE });
        self.state.board.raise(1, hole)
    }

    fn remove_coloured_rows(&mut self, mut rows: u32) {
        while rows != 0 {
            let highest = rows.ilog2() as usize;
            self.colours.copy_within(highest + 1.., highest);
            self.colours[CEILING as usize - 1] = [0; WIDTH];
            rows ^= 1 << highest;
        }
    }
}
