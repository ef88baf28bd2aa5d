//! Candidate moves with their boards, a lane each, so that one virtual call measures dozens of positions.

use std::any::Any;
use std::sync::Arc;

use crate::{Error, Grid, Move, Picture, Result, Rng, ScriptState};

/// Columns of values are padded to a multiple of this, so that kernels store whole vectors.
pub const LANE_BLOCK: usize = 16;
/// From this size up, a float cannot hold every integer.
pub const INEXACT_FROM: f64 = (1u64 << 53) as f64;
/// A line table has an entry for every four ranks below 16, the first cell in the lowest bits.
pub const LINE_TABLE_LEN: usize = 1 << 16;
pub type LineScoreTable = [f64; LINE_TABLE_LEN];

/// Which board of a move is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Moment {
    Before,
    After,
}

/// How to go on from a board.
pub enum Onward<'a> {
    /// To its legal moves; none if the game is lost.
    Moves,
    /// To the moves of one thing, such as a piece, that the game knows by this name.
    MovesOf(&'a str),
    /// To the board after chance acts, as a batch of one lane. If chance is not due, it is the same board.
    Sample(&'a mut Rng),
    /// `Sample` and then `Moves`, without the batch between them: one step of a rollout.
    MovesAfterSample(&'a mut Rng),
}

#[derive(Clone, Copy)]
pub struct Weighted {
    pub primitive: usize,
    pub weight: f64,
}

/// A `primitive` here is an index into the game's `GameInfo::primitives`.
pub trait MoveBatch: Any + Send + Sync {
    fn moves(&self) -> &[Move];

    /// The lanes whose move loses the game, in order.
    fn lost(&self) -> &[usize];

    /// Whether it is a board alone, to which no move leads.
    fn is_still(&self) -> bool;

    /// Computes one primitive for every lane: its columns lie end to end in `out`, `stride` apart.
    fn fill(&self, primitive: usize, moment: Moment, out: &mut [f64]) -> Result<()>;

    /// Adds up these primitives of the moves or their boards, in order from 0, without a column for each. False if the
    /// game has no such way. If it has, they are all below 2^32.
    fn weigh(&self, _terms: &[Weighted], _out: &mut [f64]) -> bool {
        false
    }

    /// What `fill` gives for one lane of a primitive with one column, where that is quicker than filling them all.
    /// `None` leaves it to `fill`, which also reports any mistake of the game's.
    fn read_lane(&self, _primitive: usize, _moment: Moment, _lane: usize) -> Option<f64> {
        None
    }

    /// One column of an integer primitive, with every digit. A float column rounds those above 2^53.
    /// `None` in a game whose integers are never so large.
    fn exact(&self, _primitive: usize, _moment: Moment, _lane: usize, _column: usize) -> Result<Option<i64>> {
        Ok(None)
    }

    /// Answers a `ValueType::Cell` primitive; `None` outside the board. `b` is 0 if it takes one argument.
    fn cell(&self, _primitive: usize, _moment: Moment, _lane: usize, _a: i64, _b: i64) -> Option<i64> {
        None
    }

    /// Puts what follows a lane's board in `into`, whose memory it may reuse. It knows only what the seat does.
    fn go_on(&self, moment: Moment, lane: usize, how: Onward<'_>, into: &mut Option<Box<dyn MoveBatch>>) -> Result<()>;

    /// About how much memory it holds. It depends only on what is in it, so that a limit is passed alike in every run.
    fn bytes(&self) -> usize {
        // Enough for a game whose boards are a few machine words.
        512 + 64 * self.stride()
    }

    /// A copy that a script may keep.
    fn share(&self) -> Arc<dyn MoveBatch>;

    /// A few words on a lane's move, for people.
    fn label(&self, lane: usize) -> Result<String>;

    /// The board after a lane's move.
    fn grid(&self, lane: usize) -> Result<Grid>;

    /// `Some` in a game with a `Properties::square`.
    fn squares(&self) -> Option<&dyn SquareBoards> {
        None
    }

    /// `Some` in a game with a `GameInfo::picture_area`.
    fn pictures(&self) -> Option<&dyn PictureBoards> {
        None
    }

    /// `Some` in a game with a `GameInfo::state`, which is to say a script.
    fn states(&self) -> Option<&dyn ScriptBoards> {
        None
    }

    #[inline]
    fn stride(&self) -> usize {
        self.moves().len().next_multiple_of(LANE_BLOCK)
    }
}

/// A batch whose boards are squares of small numbers, as in 2048.
pub trait SquareBoards {
    /// Writes what `MoveBatch::cell` gives, row by row, for as many lanes from `first` on as fit in `out`.
    fn fill_cells(&self, primitive: usize, moment: Moment, first: usize, out: &mut [i64]);

    /// Writes `Square::byte_primitive` for each cell, for one block of lanes from `first` on.
    fn fill_ranks(&self, moment: Moment, first: usize, out: &mut [[u32; LANE_BLOCK]]);

    /// Writes the sum of the scores of each board's rows and columns.
    fn sum_lines(&self, moment: Moment, scores: &mut dyn LineScores, out: &mut [f64]);
}

/// A batch whose boards can be searched for a script's pictures, as in Tetris.
pub trait PictureBoards {
    /// Writes the number of places on each board where the picture matches.
    fn count_picture(&self, picture: &Picture, moment: Moment, out: &mut [f64]);
}

/// A batch whose boards are the states of a game that is a script.
pub trait ScriptBoards {
    /// What the seat knows of a board.
    fn state(&self, moment: Moment, lane: usize) -> ScriptState<'_>;

    /// Each seat's payoff, if a lane's move ends the game.
    fn ending(&self, lane: usize) -> Result<Option<Vec<i64>>>;

    /// Whether the moves are those of another seat than the one that they are measured for.
    fn is_of_rival(&self) -> bool;
}

/// A script's opinion of lines of cells. A failed call scores NaN, and the script host reports why.
pub trait LineScores {
    fn table(&self) -> Option<&LineScoreTable>;
    /// The scores of a square's rows, added in order. Each has a byte for each rank, the first lowest.
    fn sum(&mut self, lines: &[u64]) -> f64;
}

/// The batch in `spare`, which is replaced by a `fresh` one unless it is of this type.
#[inline]
pub fn reuse_batch<T: MoveBatch>(spare: &mut Option<Box<dyn MoveBatch>>, fresh: impl FnOnce() -> T) -> &mut T {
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
