//! The signatures of a scripted game's functions, and how their results are encoded in cells.

use plotwright_core::{StateField, StateLayout, limits};

use crate::{Field, Length, Shape};

#[derive(Clone, Copy)]
pub struct RuleSignature<'a> {
    pub layout: &'a StateLayout,
    pub returns: Returns,
    pub may_draw: bool,
    /// If the second argument is not an integer but an array of this many seats' moves, each of which may be `()`.
    pub joint_moves: Option<usize>,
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
    /// A hash of the integers and booleans in a value, in order. See `hash_step`.
    Hash,
}

impl RuleSignature<'_> {
    pub(super) fn cells_of_result(&self) -> usize {
        match self.returns {
            Returns::State => self.layout.cells() + self.layout.last_list().map_or(0, |_| limits::LIST_CELLS),
            Returns::Moves => 1 + limits::LEGAL_MOVES,
            Returns::Numbers(count) => count,
            Returns::Integer | Returns::Measure | Returns::Number | Returns::Word | Returns::Hash => 1,
        }
    }
}

/// The shape whose memory layout is identical to that of a game state.
pub fn shape_of_state(layout: &StateLayout) -> Shape {
    match layout {
        StateLayout::Int => Shape::Int,
        StateLayout::Bool => Shape::Bool,
        StateLayout::Array(item, length) => Shape::fixed_array(shape_of_state(item), *length),
        StateLayout::List(item) => Shape::Array(shape_of_state(item).into(), limits::LIST_CELLS, Length::Packed),
        StateLayout::Map(fields) => {
            let field = |field: &StateField| Field { name: field.name.clone(), shape: shape_of_state(&field.layout) };
            Shape::Map(fields.iter().map(field).collect())
        }
    }
}
