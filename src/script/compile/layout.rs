//! Where each value of a batch lies among its columns. Compiled code relies on it.

use crate::game::{Moment, Primitive, PrimitiveKind};

/// The two weighted sums, before and after.
const SUMS: usize = 4;

/// Something that takes one or more columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Input {
    Primitive(usize, Moment),
    Weighted(PrimitiveKind, Moment),
}

impl Input {
    /// Below `Layout::inputs`.
    #[inline]
    pub fn index(self) -> usize {
        match self {
            Self::Weighted(kind, moment) => 2 * kind as usize + moment as usize,
            Self::Primitive(primitive, moment) => SUMS + 2 * primitive + moment as usize,
        }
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

    pub fn inputs(&self) -> usize {
        self.starts.len() - 1
    }

    #[inline]
    pub fn first_column(&self, input: Input) -> usize {
        self.starts[input.index()]
    }

    #[inline]
    pub fn end_column(&self, input: Input) -> usize {
        self.starts[input.index() + 1]
    }

    #[inline]
    pub fn columns(&self) -> usize {
        self.starts[self.inputs()]
    }
}
