//! Assigns the columns of a batch to primitives and weighted sums. Compiled code has these positions built in.

use plotwright_core::{Moment, Primitive, PrimitiveKind};

/// The first columns hold the weighted sums of board and of step primitives, each before and after the move.
const SUMS: usize = 4;

/// A value that a hook can read, which takes one or more columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Input {
    Primitive(usize, Moment),
    Weighted(PrimitiveKind, Moment),
}

impl Input {
    /// Every input, in the order of `index`.
    pub fn all(primitives: usize) -> impl Iterator<Item = Self> {
        let moments = [Moment::Before, Moment::After];
        let kinds = [PrimitiveKind::Board, PrimitiveKind::Step];
        let sums = kinds.into_iter().flat_map(move |kind| moments.map(|moment| Self::Weighted(kind, moment)));
        sums.chain((0..primitives).flat_map(move |index| moments.map(|moment| Self::Primitive(index, moment))))
    }

    #[inline]
    pub fn index(self) -> usize {
        match self {
            Self::Weighted(kind, moment) => 2 * kind as usize + moment as usize,
            Self::Primitive(primitive, moment) => SUMS + 2 * primitive + moment as usize,
        }
    }
}

/// A request for all cells of a square board, as given by one cell primitive, such as `tile(row, column)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CellGrid {
    pub primitive: usize,
    pub moment: Moment,
    pub side: usize,
}

impl CellGrid {
    pub fn cells(self) -> usize {
        self.side * self.side
    }
}

pub struct Layout {
    /// The first column of each input, and then the number of columns.
    starts: Vec<usize>,
}

impl Layout {
    pub fn new(primitives: &[Primitive]) -> Self {
        let widths = primitives.iter().flat_map(|primitive| [primitive.value_type.columns(); 2]);
        let mut starts = vec![0];
        let mut next = 0;
        for width in [1; SUMS].into_iter().chain(widths) {
            next += width;
            starts.push(next);
        }
        Self { starts }
    }

    pub fn first_column(&self, input: Input) -> usize {
        self.starts[input.index()]
    }

    pub fn width(&self, input: Input) -> usize {
        self.starts[input.index() + 1] - self.first_column(input)
    }

    pub fn columns(&self) -> usize {
        self.starts[self.starts.len() - 1]
    }
}
