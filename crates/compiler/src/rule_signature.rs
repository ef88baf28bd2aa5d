//! The signatures of a scripted game's functions, and how their results are encoded in cells.

use plotwright_core::{StateField, StateLayout, limits};

use crate::{Field, Shape};

#[derive(Clone, Copy)]
pub struct RuleSignature<'a> {
    pub layout: &'a StateLayout,
    pub returns: Returns,
    pub may_draw: bool,
    pub fusion: Fusion<'a>,
}

/// A fused step writes the seat to move, then the number of legal moves, and then those moves.
pub const TURN_HEADER: usize = 2;

/// Other functions of the game, by name, that are compiled into one with the first. A search then makes one call where
/// it would make several, and what the functions have in common is computed once.
#[derive(Clone, Copy)]
pub enum Fusion<'a> {
    None,
    /// The first function is `play`. These are then called on its result, `to_move` only if there is a move.
    Step {
        moves: &'a str,
        to_move: Option<&'a str>,
    },
    /// The result is the sum of these primitives, each times its weight. The first function is the first of them.
    Sum(&'a [(&'a str, Returns)]),
}

/// The type that a game's function must return, which decides how its result is encoded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Returns {
    State,
    /// The number of moves, followed by each move as an integer.
    Moves,
    Integer,
    /// An integer that is the value of one of the game's primitives.
    Measure,
    /// A number, stored as a float's bits. A boolean is 0 or 1.
    Number,
    /// This many integers. A boolean is 0 or 1.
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

/// The shape whose memory layout is identical to that of a game state.
pub fn shape_of_state(layout: &StateLayout) -> Shape {
    match layout {
        StateLayout::Int => Shape::Int,
        StateLayout::Bool => Shape::Bool,
        StateLayout::Array(item, length) => Shape::fixed_array(shape_of_state(item), *length),
        StateLayout::List => Shape::array(Shape::Int, limits::LIST_ITEMS),
        StateLayout::Map(fields) => {
            let field = |field: &StateField| Field { name: field.name.clone(), shape: shape_of_state(&field.layout) };
            Shape::Map(fields.iter().map(field).collect())
        }
    }
}
