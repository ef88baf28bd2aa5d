//! A position of 2048. The player's move is a direction, and chance's move is a new tile on a cell.

use std::sync::Arc;

use plotwright_core::{
    Actor, GameOption, Move, MoveBatch, Observation, Panel, Position, Readout, Result, Rng, Tree, TurnFields,
    TurnValue, WrittenPosition, WrittenView,
};
use serde::{Deserialize, Serialize};

use super::{
    Afterstate, Batch, Bitboard, ByteBoard, DIRECTIONS, Mechanics, Slide, SlideTree, TileBoard, rank_of, tile_of,
};

#[derive(Clone)]
pub struct TilePosition {
    mechanics: Arc<Mechanics>,
    pub(super) board: ByteBoard,
    /// The same board as a bitboard, if it fits in one.
    pub(super) bitboard: Option<Bitboard>,
    /// How many tiles appear before the next move.
    tiles_due: u32,
    pub(super) merged: u64,
    pub(super) moves: u64,
    /// Whether a move left the board full, under rules in which that loses the game.
    lost_by_full_board: bool,
}

/// A position as JSON. A player that is to move sees only the board and the score.
#[derive(Serialize, Deserialize)]
struct View {
    board: Vec<Vec<u64>>,
    score: u64,
    #[serde(default, skip_serializing_if = "is_zero")]
    tiles_due: u32,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    lost_by_full_board: bool,
}

fn is_zero(count: &u32) -> bool {
    *count == 0
}

impl TilePosition {
    /// The empty board, on which chance is about to spawn the starting tiles.
    pub fn start(mechanics: Arc<Mechanics>) -> Self {
        let rules = &mechanics.rules;
        let tiles_due = rules.start_tiles + u32::from(rules.spawns_before_move);
        let board = ByteBoard::empty(rules.size);
        Self { tiles_due, ..Self::at(mechanics, board) }
    }

    /// A position with this board and the player to move.
    pub fn at(mechanics: Arc<Mechanics>, board: ByteBoard) -> Self {
        let bitboard = Bitboard::new(&board, &mechanics);
        Self { mechanics, board, bitboard, tiles_due: 0, merged: 0, moves: 0, lost_by_full_board: false }
    }

    pub fn of_view(mechanics: Arc<Mechanics>, written: &WrittenView) -> Result<Self> {
        let View { board: rows, score, tiles_due, lost_by_full_board } = written.parsed()?;
        let size = mechanics.rules.size;
        if rows.len() != size || rows.iter().any(|row| row.len() != size) {
            return Err(WrittenView::misfit(format_args!("the board must be {size} by {size}")));
        }
        let mut board = ByteBoard::empty(size);
        for (cell, &tile) in rows.iter().flatten().enumerate().filter(|&(_, &tile)| tile != 0) {
            let rank = rank_of(tile).ok_or_else(|| WrittenView::misfit(format_args!("{tile} is no tile")))?;
            board = board.with(cell / size, cell % size, rank);
        }
        let mut position =
            Self { merged: score, moves: written.moves_made(), lost_by_full_board, ..Self::at(mechanics, board) };
        position.set_board(board, tiles_due);
        Ok(position)
    }

    fn set_board(&mut self, board: ByteBoard, tiles_due: u32) {
        self.board = board;
        self.bitboard = Bitboard::new(&board, &self.mechanics);
        self.tiles_due = if tiles_due > 0 && self.empty_cells() == 0 { 0 } else { tiles_due };
    }

    fn empty_cells(&self) -> u64 {
        self.bitboard.map_or_else(|| self.board.empty_cells(), |bitboard| bitboard.empty_cells())
    }

    /// Whether each direction is a legal move.
    fn legal_slides(&self) -> [bool; 4] {
        let changes = match self.bitboard {
            Some(bitboard) => bitboard.slides(&self.mechanics).map(|slid| slid != bitboard),
            None => self.board.slides(&self.mechanics).map(|slid| slid != self.board),
        };
        let rules = &self.mechanics.rules;
        let may_idle = rules.idle_moves && (rules.full_board_loses || changes.contains(&true));
        changes.map(|changes| !self.lost_by_full_board && (changes || may_idle))
    }

    fn slide(&mut self, direction: usize) {
        let Slide { after, gained } = match self.bitboard {
            Some(bitboard) => Slide {
                after: ByteBoard::of(bitboard.slid(&self.mechanics, direction)),
                gained: bitboard.gained(&self.mechanics, direction),
            },
            None => self.board.slide(&self.mechanics, direction),
        };
        let spawns = self.mechanics.spawns_after(self.board, after);
        self.set_board(after, spawns.into());
        self.lost_by_full_board = self.mechanics.rules.full_board_loses && self.empty_cells() == 0;
        self.merged += gained;
        self.moves += 1;
    }

    /// A move of chance holds the tile's rank in its lowest byte, and the cell (counted row by row) in the next.
    fn spawn(&mut self, mv: Move) {
        let size = self.board.size();
        let [rank, cell, ..] = mv.0.to_le_bytes();
        let cell = usize::from(cell);
        self.set_board(self.board.with(cell / size, cell % size, rank), self.tiles_due - 1);
    }

    fn still<T: TileBoard>(&self, board: T) -> Arc<dyn MoveBatch> {
        let mut batch = Batch::still(self.mechanics.clone(), board);
        batch.stand_still(board, self.lost_by_full_board);
        Arc::new(batch)
    }

    fn max_tile(&self) -> u64 {
        tile_of(self.board.max_rank())
    }
}

impl Position for TilePosition {
    fn actor(&self) -> Actor {
        if self.tiles_due > 0 {
            return Actor::Chance;
        }
        if self.legal_slides().contains(&true) { Actor::Seat(0) } else { Actor::Nobody }
    }

    fn moves(&self) -> Vec<Move> {
        if self.tiles_due == 0 {
            let legal = self.legal_slides();
            return (0..4).filter(|&direction| legal[direction as usize]).map(Move).collect();
        }
        let empty = self.empty_cells();
        let mut moves = Vec::new();
        for cell in (0..64).filter(|cell| empty >> cell & 1 != 0) {
            moves.extend(self.mechanics.spawns.iter().map(|spawn| Move(cell << 8 | u32::from(spawn.rank))));
        }
        moves
    }

    /// The rank of each cell, top row first: 0 if it is empty, 1 for a 2, 2 for a 4, and so on.
    fn observe(&self, _seat: usize) -> Result<Observation> {
        let size = self.board.size();
        let ranks = self.board.ranks().map(f32::from);
        let mut observation = Observation::default();
        observation.add("ranks", &[size, size], ranks);
        Ok(observation)
    }

    fn odds(&self) -> Result<Vec<f64>> {
        let cells = self.empty_cells().count_ones();
        let share = 1.0 / f64::from(cells);
        let for_one_cell: Vec<f64> = self.mechanics.spawns.iter().map(|spawn| spawn.share * share).collect();
        Ok(for_one_cell.repeat(cells as usize))
    }

    fn play(&mut self, mv: Move) -> Result<()> {
        if self.tiles_due > 0 {
            self.spawn(mv);
        } else {
            self.slide(mv.0 as usize);
        }
        Ok(())
    }

    fn draw_outcome(&self, rng: &mut Rng) -> Result<Move> {
        let (cell, rank) = self.board.random_tile(&self.mechanics, rng);
        Ok(Move((cell as u32) << 8 | u32::from(rank)))
    }

    fn payoff(&self, _seat: usize) -> i64 {
        let score = if self.mechanics.rules.scores_max_tile { self.max_tile() } else { self.merged };
        score as i64
    }

    fn view(&self, _seat: usize) -> Result<Option<Box<dyn Position>>> {
        Ok(None)
    }

    fn fork(&self) -> Box<dyn Position> {
        Box::new(self.clone())
    }

    fn tree(&self, _seat: usize, spare: Option<Box<dyn Tree>>) -> Result<Box<dyn Tree>> {
        let spawns_next = self.tiles_due > 0;
        Ok(match self.bitboard {
            Some(bitboard) => SlideTree::rooted_at(Afterstate { board: bitboard, spawns_next }, &self.mechanics, spare),
            None => SlideTree::rooted_at(Afterstate { board: self.board, spawns_next }, &self.mechanics, spare),
        })
    }

    fn downgraded(&self, from_rank: u8) -> Option<Box<dyn Position>> {
        // Under a cap on merging, halved tiles might merge where the real ones cannot.
        if self.board.max_rank() < from_rank || self.mechanics.rules.max_merge.is_some() {
            return None;
        }
        let (mut ranks, size) = (Vec::from_iter(self.board.ranks()), self.board.size());
        plotwright_core::downgrade(&mut ranks, from_rank);
        let place = |board: ByteBoard, (cell, rank)| board.with(cell / size, cell % size, rank);
        let mut copy = self.clone();
        copy.set_board(ranks.into_iter().enumerate().fold(ByteBoard::empty(size), place), self.tiles_due);
        Some(Box::new(copy))
    }

    fn moves_made(&self, _seat: usize) -> u64 {
        self.moves
    }

    fn turn_fields(&self, seat: usize) -> Result<TurnFields> {
        let board = match self.bitboard {
            Some(bitboard) => self.still(bitboard),
            None => self.still(self.board),
        };
        Ok(vec![("board".into(), TurnValue::Board(board)), ("score".into(), TurnValue::Int(self.payoff(seat)))])
    }

    fn to_json(&self, seat: usize) -> Result<serde_json::Value> {
        let Self { board, tiles_due, lost_by_full_board, .. } = *self;
        let row = |row| (0..board.size()).map(|column| tile_of(board.rank(row, column))).collect();
        let board = (0..board.size()).map(row).collect();
        Ok(serde_json::json!(View { board, score: self.payoff(seat) as u64, tiles_due, lost_by_full_board }))
    }

    fn details(&self, _seat: usize) -> serde_json::Map<String, serde_json::Value> {
        serde_json::Map::from_iter([("max_tile".to_owned(), self.max_tile().into())])
    }

    fn move_name(&self, mv: Move) -> Result<String> {
        if self.tiles_due == 0 {
            return Ok(DIRECTIONS[mv.0 as usize].to_owned());
        }
        let [rank, cell, ..] = mv.0.to_le_bytes();
        let size = self.board.size() as u8;
        Ok(format!("{} at ({}, {})", tile_of(rank), cell / size, cell % size))
    }

    fn draw(&self, seat: usize) -> Result<Panel> {
        let readouts = vec![Readout::new("score", self.payoff(seat)), Readout::new("moves", self.moves)];
        Ok(Panel::new(self.board.grid(), readouts))
    }

    fn written(&self, _seat: usize) -> Result<Option<WrittenPosition>> {
        let board = self.board.grid().lines().join("\n") + "\n";
        let counts = [(GameOption::SCORE, self.merged), (GameOption::MOVES_MADE, self.moves)].into_iter();
        let options = counts.filter(|&(_, count)| count > 0).map(|(it, count)| (it.name.into(), count.to_string()));
        Ok(Some(WrittenPosition { board: Some(board), options: options.collect(), ..WrittenPosition::default() }))
    }
}
