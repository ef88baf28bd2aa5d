//! A batch of 2048 moves, one in each lane: the slides of a board, or of every board that a new tile can make of it.

use std::sync::Arc;

use fearless_simd::Level;
use plotwright_core::{Chance, Moment, Move};

use super::rules::TileRules;
use super::{Mechanics, TileBoard};

pub struct Batch<T> {
    pub mechanics: Arc<Mechanics>,
    pub level: Level,
    /// The board before each lane's move. The three vectors only grow, and their first `len` lanes are in use.
    before: Vec<T>,
    after: Vec<T>,
    moves: Vec<Move>,
    len: usize,
    /// The lanes whose move loses the game.
    pub lost: Vec<usize>,
    /// Whether the batch holds one board and no move, so that a script can read that board's primitives.
    pub is_board_only: bool,
}

/// A view of a batch's vectors through which its lanes are written.
struct Lanes<'a, T> {
    rules: &'a TileRules,
    before: &'a mut [T],
    after: &'a mut [T],
    moves: &'a mut [Move],
    len: usize,
}

impl<T: TileBoard> Lanes<'_, T> {
    /// Appends the legal slides of `board`, and returns the number of lanes written so far.
    #[inline(always)]
    fn push(&mut self, board: T, slides: [T; 4]) -> usize {
        let may_idle = self.rules.idle_moves && (self.rules.full_board_loses || slides != [board; 4]);
        let after = &mut self.after[self.len..self.len + 4];
        let moves = &mut self.moves[self.len..self.len + 4];
        self.before[self.len..self.len + 4].fill(board);
        // Writing every slide and counting only the legal ones avoids an unpredictable branch.
        let mut kept = 0;
        for (direction, slid) in slides.into_iter().enumerate() {
            after[kept & 3] = slid;
            moves[kept & 3] = Move(direction as u32);
            kept += usize::from(may_idle | (slid != board));
        }
        self.len += kept;
        self.len
    }
}

impl<T: TileBoard> Batch<T> {
    /// A batch of one board and no move, for reading that board's primitives.
    pub fn still(mechanics: Arc<Mechanics>, board: T) -> Self {
        Self {
            mechanics,
            level: Level::new(),
            before: vec![board],
            after: vec![board],
            moves: vec![Move(0)],
            len: 1,
            lost: Vec::new(),
            is_board_only: true,
        }
    }

    /// Resets the batch to one board and no move. A `trimmed` copy of an empty batch has no room for that.
    #[inline]
    pub fn stand_still(&mut self, board: T, is_lost: bool) {
        self.clear();
        self.before[0] = board;
        self.after[0] = board;
        self.len = 1;
        self.is_board_only = true;
        if is_lost {
            self.lost.push(0);
        }
    }

    #[inline]
    pub fn clear(&mut self) {
        self.len = 0;
        self.lost.clear();
    }

    /// Whether a new tile spawns after this lane's move, provided that a cell is empty.
    #[inline]
    pub fn spawns_after(&self, lane: usize) -> bool {
        !self.is_board_only && self.mechanics.spawns_after(self.before[lane], self.after[lane])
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

    /// A copy that holds only the lanes in use.
    pub fn trimmed(&self) -> Self {
        Self {
            mechanics: self.mechanics.clone(),
            level: self.level,
            before: self.boards(Moment::Before).to_vec(),
            after: self.boards(Moment::After).to_vec(),
            moves: self.slides().to_vec(),
            len: self.len,
            lost: self.lost.clone(),
            is_board_only: self.is_board_only,
        }
    }

    /// The mechanics, and a buffer large enough for every slide after every possible spawn on this board.
    #[inline(always)]
    pub fn room_for_spawns(&mut self, board: T) -> (&Mechanics, &mut [T]) {
        let room = self.make_room(self.most_spawns(board));
        (&self.mechanics, &mut self.after[..room])
    }

    #[inline(always)]
    pub fn boards_mut(&mut self, count: usize) -> &mut [T] {
        &mut self.after[..count]
    }

    /// Keeps the first `count` boards written to that buffer. Their moves are stale, so only the boards may be read.
    #[inline(always)]
    pub fn keep_boards(&mut self, count: usize) -> &Self {
        self.clear();
        self.len = count;
        self
    }

    #[inline(always)]
    fn most_spawns(&self, board: T) -> usize {
        board.size() * board.size() * self.mechanics.spawns.len()
    }

    /// Grows the vectors to hold the slides of this many boards, and returns that number of lanes.
    #[inline(always)]
    fn make_room(&mut self, boards: usize) -> usize {
        let room = 4 * boards;
        if self.moves.len() < room {
            self.before.resize(room, T::default());
            self.after.resize(room, T::default());
            self.moves.resize(room, Move(0));
        }
        room
    }

    /// Fills the batch with the legal slides of `board`. If `chances` is given, it uses the slides after every possible
    /// spawn instead, and appends each spawn's probability and end lane to `chances`.
    #[inline(always)]
    pub fn generate(&mut self, board: T, chances: Option<&mut Vec<Chance>>) {
        let boards = if chances.is_some() { self.most_spawns(board) } else { 1 };
        self.write_lanes(
            boards,
            #[inline(always)]
            |lanes, mechanics| match chances {
                Some(chances) => board.for_each_spawn(
                    mechanics,
                    #[inline(always)]
                    |probability, spawned, slides| {
                        chances.push(Chance { probability, end: lanes.push(spawned, slides) })
                    },
                ),
                None => {
                    lanes.push(board, board.slides(mechanics));
                }
            },
        );
    }

    /// Fills the batch with the legal slides of several boards. `ends` receives the lane after each board's last slide.
    #[inline(always)]
    pub fn generate_for_each(&mut self, boards: &[T], ends: &mut Vec<usize>) {
        ends.clear();
        self.write_lanes(
            boards.len(),
            #[inline(always)]
            |lanes, mechanics| {
                for &board in boards {
                    ends.push(lanes.push(board, board.slides(mechanics)));
                }
            },
        );
    }

    #[inline(always)]
    fn write_lanes(&mut self, most_boards: usize, write: impl FnOnce(&mut Lanes<'_, T>, &Mechanics)) {
        let room = self.make_room(most_boards);
        let rules = &self.mechanics.rules;
        let mut lanes = Lanes {
            rules,
            before: &mut self.before[..room],
            after: &mut self.after[..room],
            moves: &mut self.moves[..room],
            len: 0,
        };
        write(&mut lanes, &self.mechanics);
        self.len = lanes.len;
        self.is_board_only = false;
        self.lost.clear();
        if rules.full_board_loses {
            self.lost.extend((0..self.len).filter(|&lane| self.after[lane].empty_cells() == 0));
        }
    }
}
