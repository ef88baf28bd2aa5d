//! One-hot encodings of a network's inputs. Each selects one row of weights, so it costs additions and no products.

use plotwright_core::LANE_BLOCK;

use crate::NetworkShape;
use crate::shape::{LARGEST_STEP, LARGEST_STEP_OF_A_SHAPE, LEVELS};

pub type Integers = [i32; LANE_BLOCK];

#[derive(Clone, Copy)]
pub struct Code {
    kind: Kind,
    /// The first input column that the code reads.
    column: usize,
    first_row: i32,
}

#[derive(Clone, Copy)]
enum Kind {
    /// Encodes one input's value.
    Level,
    /// Encodes the difference between two neighbouring inputs.
    Step,
    /// Encodes the two differences between three neighbouring inputs.
    Shape,
}

impl Kind {
    fn rows(self) -> usize {
        match self {
            Self::Level => LEVELS,
            Self::Step => 2 * LARGEST_STEP + 1,
            Self::Shape => (2 * LARGEST_STEP_OF_A_SHAPE + 1).pow(2),
        }
    }
}

/// Lists the network's one-hot codes, in the order of the shape's tensors.
pub fn codes_of(shape: &NetworkShape) -> Vec<Code> {
    let mut codes = Vec::new();
    let mut first_column = 0;
    let mut first_row = 0;
    for input in &shape.inputs {
        let kinds: &[Kind] =
            if input.has_neighbours { &[Kind::Level, Kind::Step, Kind::Shape] } else { &[Kind::Level] };
        for (further_columns, &kind) in kinds.iter().enumerate() {
            for column in first_column..first_column + input.columns - further_columns {
                codes.push(Code { kind, column, first_row });
                first_row += kind.rows() as i32;
            }
        }
        first_column += input.columns;
    }
    codes
}

impl Code {
    /// The row of weights that each lane selects.
    #[inline(always)]
    pub fn rows(self, columns: &[Integers]) -> Integers {
        let mut rows = match self.kind {
            Kind::Level => columns[self.column].map(|whole| whole.clamp(0, LEVELS as i32 - 1)),
            Kind::Step => steps(columns, self.column, LARGEST_STEP),
            Kind::Shape => {
                let first = steps(columns, self.column, LARGEST_STEP_OF_A_SHAPE);
                let second = steps(columns, self.column + 1, LARGEST_STEP_OF_A_SHAPE);
                std::array::from_fn(|lane| first[lane] * (2 * LARGEST_STEP_OF_A_SHAPE as i32 + 1) + second[lane])
            }
        };
        for row in &mut rows {
            *row += self.first_row;
        }
        rows
    }
}

/// The difference from a column to the next, clamped to ±`largest` and shifted to start at 0.
#[inline(always)]
fn steps(columns: &[Integers], column: usize, largest: usize) -> Integers {
    let largest = largest as i32;
    let left = &columns[column];
    let right = &columns[column + 1];
    std::array::from_fn(|lane| right[lane].wrapping_sub(left[lane]).clamp(-largest, largest) + largest)
}
