//! The calls to a game's own functions. Each is given a flat state and one integer, and writes cells.

use super::compiled::Compiled;
use super::shape::{Field, Shape};
use super::words::Vocabulary;
use crate::game::{Rng, StateLayout};
use crate::limits;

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
    /// A float's bits. A boolean is 0 or 1.
    Number,
    /// So many whole ones of those.
    Numbers(usize),
    Word,
}

impl RuleSignature<'_> {
    pub(super) fn cells_of_result(&self) -> usize {
        match self.returns {
            Returns::State => self.layout.cells(),
            Returns::Moves => 1 + limits::LEGAL_MOVES,
            Returns::Numbers(count) => count,
            Returns::Integer | Returns::Number | Returns::Word => 1,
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

impl Compiled {
    /// For code made for a `Target::Rule`. `state` must have been written for the same layout, by such code or by
    /// `write_state`. False if it bails, and `out` and `luck` may then hold anything.
    #[inline]
    pub fn run_rule(&self, state: &[u64], argument: i64, luck: Option<&mut Rng>, out: &mut [u64]) -> bool {
        if state.len() != self.columns || out.len() < self.result_cells {
            return false;
        }
        let mut context = self.context(&[], None);
        context.input = state.as_ptr();
        context.argument = argument;
        context.out = out.as_mut_ptr();
        context.fuel_floor = -(limits::CALL_OPERATIONS as i64);
        context.luck = luck;
        // SAFETY: the code reads one state and writes one result, whose sizes are checked above. The lengths in a state
        // were checked when it was written.
        unsafe { (self.code.entry)(&mut context, 0, 1) == 1 }
    }

    /// What a `Returns::Word` stands for.
    pub fn text_of(&self, word: u64) -> String {
        Vocabulary { own: &self.words, given: None }.text(word as i64).into_owned()
    }
}
