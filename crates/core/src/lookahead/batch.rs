//! Batches of candidate moves with their boards, so that one virtual call measures dozens of positions.
//!
//! Each move has one *lane*, as in SIMD. A *column* holds one primitive's value for every lane.

use std::any::Any;
use std::sync::Arc;

use crate::{Action, Actor, Error, Grid, Move, Picture, Result, Rng, ScriptState, Turn};

/// Columns are padded to a multiple of this many lanes, so that SIMD kernels can store whole vectors.
pub const LANE_BLOCK: usize = 16;
/// One batch may hold the moves of this many positions, one position after another.
pub const MOST_POSITIONS_IN_A_BATCH: usize = 32;
/// From this size up, a float cannot hold every integer.
pub const INEXACT_FROM: f64 = (1u64 << 53) as f64;
/// A row-score table has an entry for every row of four 4-bit ranks. The first cell is in the index's lowest bits.
pub const ROW_TABLE_LEN: usize = 1 << 16;
pub type RowScoreTable = [f64; ROW_TABLE_LEN];
/// A slot that receives a batch. If it already holds one, that batch's memory can be reused.
pub type SpareBatch = Option<Box<dyn MoveBatch>>;

/// Selects the board before a move, or the board after it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Moment {
    Before,
    After,
}

/// Selects what `MoveBatch::successors` produces from a board.
pub enum Successor<'a> {
    /// The board's legal moves. There are none if the game is lost.
    Moves,
    /// The moves of one named thing, such as a Tetris piece.
    MovesOf(&'a str),
    /// The board after a random chance event, as a batch of one lane. If chance is not due, the board is unchanged.
    Sample(&'a mut Rng),
    /// `Sample` followed by `Moves`, without building the batch between them. This is one step of a rollout.
    MovesAfterSample(&'a mut Rng),
}

#[derive(Clone, Copy)]
pub struct Weighted {
    pub primitive: usize,
    pub weight: f64,
}

/// A batch of moves, each with its boards before and after. A `primitive` is an index into `GameInfo::primitives`.
pub trait MoveBatch: Any + Send + Sync {
    fn moves(&self) -> &[Move];

    /// The lanes whose move loses the game, in order.
    fn lost(&self) -> &[usize];

    /// Whether the batch holds just a board, with no move leading to it.
    fn is_board_only(&self) -> bool;

    /// Computes one primitive for every lane. Its columns are written one after another in `out`, `stride` apart.
    fn fill(&self, primitive: usize, moment: Moment, out: &mut [f64]) -> Result<()>;

    /// Writes each lane's weighted sum of `terms`, added in order starting from 0, without filling a column for each.
    /// Returns false if the game has no such fast path. A game that has one must keep these primitives below 2^32.
    fn weigh(&self, _terms: &[Weighted], _out: &mut [f64]) -> bool {
        false
    }

    /// Reads one lane of a one-column primitive, if that is faster than filling every lane. On `None` the caller uses
    /// `fill`, which also reports any error in the game's code.
    fn read_lane(&self, _primitive: usize, _moment: Moment, _lane: usize) -> Option<f64> {
        None
    }

    /// Reads one value of an integer primitive exactly, where an `f64` column would round it above 2^53. Returns `None`
    /// in a game whose integers are never so large.
    fn exact(&self, _primitive: usize, _moment: Moment, _lane: usize, _column: usize) -> Result<Option<i64>> {
        Ok(None)
    }

    /// Answers a `ValueType::Cell` primitive; `None` outside the board. `b` is 0 if it takes one argument.
    fn cell(&self, _primitive: usize, _moment: Moment, _lane: usize, _a: i64, _b: i64) -> Option<i64> {
        None
    }

    /// Continues from a lane's board, using only what the seat knows. The new batch goes in `into`, reusing its memory.
    fn successors(&self, moment: Moment, lane: usize, how: Successor<'_>, into: &mut SpareBatch) -> Result<()>;

    /// Estimates the batch's memory from its contents, not its capacity, so that memory limits are deterministic.
    fn bytes(&self) -> usize {
        // Enough for a game whose boards are a few machine words.
        512 + 64 * self.stride()
    }

    /// A copy that a script may keep.
    fn share(&self) -> Arc<dyn MoveBatch>;

    /// A short name for a lane's move, to show to people.
    fn label(&self, lane: usize) -> Result<String>;

    /// The board after a lane's move.
    fn grid(&self, lane: usize) -> Result<Grid>;

    /// Gives access to the cells, in a game that has a `Properties::square`.
    fn squares(&self) -> Option<&dyn SquareBoards> {
        None
    }

    /// Gives access to picture matching, in a game that has a `GameInfo::picture_area`.
    fn pictures(&self) -> Option<&dyn PictureBoards> {
        None
    }

    /// Gives access to the raw states, in a scripted game.
    fn states(&self) -> Option<&dyn ScriptBoards> {
        None
    }

    /// Gives access to what a policy network needs, in a game that ends with payoffs.
    fn turn(&self) -> Option<&dyn TurnBoard> {
        None
    }

    #[inline]
    fn stride(&self) -> usize {
        self.moves().len().next_multiple_of(LANE_BLOCK)
    }
}

/// Lists the moves of positions from different games as one batch, which fills the SIMD vectors that one position's
/// moves would leave half empty.
pub trait JointMoves: Send {
    /// `ends` receives the end of each turn's lanes. The turns must be of the rule set that made this value.
    fn expand(&mut self, turns: &[Turn<'_>], ends: &mut Vec<usize>) -> &dyn MoveBatch;
}

/// A batch whose boards are squares of small numbers, as in 2048.
pub trait SquareBoards {
    /// Writes what `MoveBatch::cell` gives, row by row, for as many lanes from `first` on as fit in `out`.
    fn fill_cells(&self, primitive: usize, moment: Moment, first: usize, out: &mut [i64]);

    /// Writes `Square::byte_primitive` for each cell, for one block of lanes from `first` on.
    fn fill_ranks(&self, moment: Moment, first: usize, out: &mut [[u32; LANE_BLOCK]]);

    /// Writes the sum of the scores of each board's rows and columns.
    fn sum_rows(&self, moment: Moment, scores: &mut dyn RowScores, out: &mut [f64]);
}

/// A batch whose boards can be searched for a script's pictures, as in Tetris.
pub trait PictureBoards {
    /// Writes the number of places on each board where the picture matches.
    fn count_picture(&self, picture: &Picture, moment: Moment, out: &mut [f64]);
}

/// A batch whose boards are the states of a game that is a script.
pub trait ScriptBoards {
    /// The state behind a lane's board, as far as the seat knows it.
    fn state(&self, moment: Moment, lane: usize) -> Result<ScriptState<'_>>;

    /// Each seat's payoff, if a lane's move ends the game.
    fn ending(&self, lane: usize) -> Result<Option<Vec<i64>>>;

    /// Whether these are a rival's moves, and not those of the seat that the primitives are measured for.
    fn is_of_rival(&self) -> bool;
}

/// One board of a game in which seats take turns. The batch must hold just that board, except for `actions`.
pub trait TurnBoard {
    /// The seat that the primitives are measured for.
    fn seat(&self) -> usize;

    fn actor(&self) -> Result<Actor>;

    /// A seat's payoff, once the game is over.
    fn payoff(&self, seat: usize) -> Result<i64>;

    /// Appends the numbers of the seat's [`Observation`](crate::Observation).
    fn observe(&self, out: &mut Vec<f32>);

    /// For a batch of moves in a game with secrets, appends the action of each.
    fn actions(&self, _out: &mut Vec<Action>) {}

    /// Puts the same board in `into`, measured for another seat.
    fn measured_for(&self, seat: usize, into: &mut SpareBatch) -> Result<()>;
}

/// A script's scores for rows and columns of cells. A failed call scores NaN, and the script host reports why.
pub trait RowScores {
    fn table(&self) -> Option<&RowScoreTable>;
    /// Adds up the scores of `lines`, in order. Each is packed as one byte for each rank, with the first cell lowest.
    fn sum(&mut self, lines: &[u64]) -> f64;
}

/// Returns the batch in `spare` for reuse. If it is missing or not a `T`, it is first replaced by a `fresh` one.
#[inline]
pub fn reuse_batch<T: MoveBatch>(spare: &mut SpareBatch, fresh: impl FnOnce() -> T) -> &mut T {
    spare.take_if(|batch| !(&**batch as &dyn Any).is::<T>());
    let batch: &mut dyn Any = &mut **spare.get_or_insert_with(|| Box::new(fresh()));
    batch.downcast_mut().expect("a batch of any other type was just replaced")
}

#[cold]
pub fn chance_is_due(reason: &str) -> Error {
    Error::script(format!("this board has no moves yet, because {reason}"))
        .help("call `sample` to let chance act: `board.sample().moves()`")
}

#[cold]
pub fn no_moves_of(game: &str) -> Error {
    Error::script(format!("in {game}, `moves` takes no argument"))
}
