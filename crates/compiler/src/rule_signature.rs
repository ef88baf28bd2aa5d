//! What a game's own functions are given and return, as cells.

use plotwright_core::{StateLayout, limits};

use crate::{Field, Shape};

/// What a function of a game is compiled for.
#[derive(Clone, Copy)]
pub struct RuleSignature<'a> {
    pub layout: &'a StateLayout,
    pub returns: Returns,
    pub may_draw: bool,
}

/// What the cells of a result hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Returns {
    State,
    /// Their number, and then that many integers.
    Moves,
    Integer,
    /// The same, as the value of a primitive.
    Measure,
    /// A float's bits. A boolean is 0 or 1.
    Number,
    /// So many integers. A boolean is 0 or 1.
    Numbers(usize),
    Word,
}

impl RuleSignature<'_> {
    pub(super) fn cells_of_result(&self) -> usize {
        match self.returns {
            Returns::State => self.layout.cells(),
            Returns::Moves => 1 + limits::LEGAL_MOVES,
            Returns::Numbers(count) => count,
            Returns::Integer | Returns::Measure | Returns::Number | Returns::Word => 1,
        }
    }
}

/// The two lie alike in memory.
pub fn shape_of_state(layout: &StateLayout) -> Shape {
    match layout {
        StateLayout::Int => Shape::Int,
        StateLayout::Bool => Shape::Bool,
        StateLayout::Array(item, length) => Shape::array(shape_of_state(item), *length),
        StateLayout::List => Shape::array(Shape::Int, limits::LIST_ITEMS),
        StateLayout::Map(fields) => Shape::Map(
            fields
                .iter()
                .map(|field| Field { name: field.name.clone(), shape: shape_of_state(&field.layout) })
                .collect(),
        ),
    }
}
