//! The slides of a board, or of each board that a new tile makes of it, a lane each.

use std::sync::Arc;

use fearless_simd::Level;

use super::mechanics::Mechanics;
use super::tiles::Tiles;
use crate::game::{Chance, Moment, Move};

pub struct Batch<T> {
    pub mechanics: Arc<Mechanics>,
    pub level: Level,
    /// Room for the largest batch; the first `len` lanes are in use.
    before: Vec<T>,
    after: Vec<T>,
    moves: Vec<Move>,
    len: usize,
    pub lost: Vec<usize>,
    /// One lane, in which nothing is played.
    is_still: bool,
}

impl<T: Tiles> Batch<T> {
    /// A board alone, for reading its primitives.
    pub fn still(mechanics: Arc<Mechanics>, board: T) -> Self {
        Self {
            mechanics,
            level: Level::new(),
            before: vec![board],
            after: vec![board],
            moves: vec![Move(0)],
            len: 1,
            lost: Vec::new(),
            is_still: true,
        }
    }

    /// Becomes a board alone. It has room for that, unless it is a trimmed copy.
    #[inline]
    pub fn stand_still(&mut self, board: T, is_lost: bool) {
        self.clear();
        self.before[0] = board;
        self.after[0] = board;
        self.len = 1;
        self.is_still = true;
        if is_lost {
            self.lost.push(0);
        }
    }

    #[inline]
    pub fn clear(&mut self) {
        self.len = 0;
        self.lost.clear();
    }

    /// Whether a tile follows a lane's move, if there is room for one.
    #[inline]
    pub fn spawns_after(&self, lane: usize) -> bool {
        !self.is_still && self.mechanics.spawns_after(self.before[lane], self.after[lane])
    }

    #[inline]
    pub fn boards(&self, moment: Moment) -> &[T] {
        match moment {
            Moment::Before => &self.before[..self.len],
            Moment::After => &self.after[..self.len],
        }
    }

    #[inline]
    pub fn slides(&self) -> &[Move] {
        &self.moves[..self.len]
    }

    /// A copy without the spare room.
    pub fn trimmed(&self) -> Self {
        Self {
            mechanics: self.mechanics.clone(),
            level: self.level,
            before: self.boards(Moment::Before).to_vec(),
            after: self.boards(Moment::After).to_vec(),
            moves: self.slides().to_vec(),
            len: self.len,
            lost: self.lost.clone(),
            is_still: self.is_still,
        }
    }

    /// The rules, and room for every slide after every spawn on this board.
    #[inline(always)]
    pub fn room_for_spawns(&mut self, board: T) -> (&Mechanics, &mut [T]) {
        let room = self.make_room(board, true);
        (&self.mechanics, &mut self.after[..room])
    }

    #[inline(always)]
    pub fn boards_mut(&mut self, count: usize) -> &mut [T] {
        &mut self.after[..count]
    }

    /// Becomes the first boards that were written there, for a reader that asks nothing of their moves.
    #[inline(always)]
    pub fn alone(&mut self, count: usize) -> &Self {
        self.clear();
        self.len = count;
        self
    }

    #[inline(always)]
    fn make_room(&mut self, board: T, for_spawns: bool) -> usize {
        let most_boards = if for_spawns { board.size() * board.size() * self.mechanics.spawns.len() } else { 1 };
        let room = 4 * most_boards;
        if self.moves.len() < room {
            self.before.resize(room, board);
            self.after.resize(room, board);
            self.moves.resize(room, Move(0));
        }
        room
    }

    /// Fills the batch with the legal slides of `board`; or, given `chances`, of each board that a spawn makes of it.
    #[inline(always)]
    pub fn generate(&mut self, board: T, mut chances: Option<&mut Vec<Chance>>) {
        let room = self.make_room(board, chances.is_some());
        let rules = &self.mechanics.rules;
        let before = &mut self.before[..room];
        let after = &mut self.after[..room];
        let moves = &mut self.moves[..room];
        let mut len = 0;
        let mut push = |board: T, slides: [T; 4]| {
            let may_idle = rules.idle_moves && (rules.full_board_loses || slides != [board; 4]);
            let after = &mut after[len..len + 4];
            let moves = &mut moves[len..len + 4];
            before[len..len + 4].fill(board);
            // Writing every slide and keeping the legal ones spares a branch that cannot be predicted.
            let mut kept = 0;
            for (direction, slid) in slides.into_iter().enumerate() {
                after[kept & 3] = slid;
                moves[kept & 3] = Move(direction as u32);
                kept += usize::from(may_idle | (slid != board));
            }
            len += kept;
            len
        };
        match &mut chances {
            Some(chances) => board.for_each_spawn(
                &self.mechanics,
                #[inline(always)]
                |probability, spawned, slides| chances.push(Chance { probability, end: push(spawned, slides) }),
            ),
            None => {
                push(board, board.slides(&self.mechanics));
            }
        }
        self.len = len;
        self.is_still = false;
        self.lost.clear();
        if rules.full_board_loses {
            self.lost.extend((0..len).filter(|&lane| self.after[lane].empty_cells() == 0));
        }
    }
}
