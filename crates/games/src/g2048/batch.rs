//! The slides of a board, or of each board that a new tile makes of it, a lane each.

use std::sync::Arc;

use fearless_simd::Level;
use plotwright_core::{Chance, Moment, Move};

use super::mechanics::Mechanics;
use super::rules::TileRules;
use super::tiles::Tiles;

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
    pub is_still: bool,
}

/// The lanes of a batch while they are written.
struct Lanes<'a, T> {
    rules: &'a TileRules,
    before: &'a mut [T],
    after: &'a mut [T],
    moves: &'a mut [Move],
    len: usize,
}

impl<T: Tiles> Lanes<'_, T> {
    /// Adds a board's legal slides, and returns the lane after them.
    #[inline(always)]
    fn push(&mut self, board: T, slides: [T; 4]) -> usize {
        let may_idle = self.rules.idle_moves && (self.rules.full_board_loses || slides != [board; 4]);
        let after = &mut self.after[self.len..self.len + 4];
        let moves = &mut self.moves[self.len..self.len + 4];
        self.before[self.len..self.len + 4].fill(board);
        // Writing every slide and keeping the legal ones spares a branch that cannot be predicted.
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
        let room = self.make_room(self.most_spawns(board));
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
    fn most_spawns(&self, board: T) -> usize {
        board.size() * board.size() * self.mechanics.spawns.len()
    }

    /// For the slides of this many boards.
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

    /// Fills the batch with the legal slides of `board`; or, given `chances`, of each board that a spawn makes of it.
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

    /// The same for several boards. `ends` gets the lane after each one's last slide.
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
        self.is_still = false;
        self.lost.clear();
        if rules.full_board_loses {
            self.lost.extend((0..self.len).filter(|&lane| self.after[lane].empty_cells() == 0));
        }
    }
}
