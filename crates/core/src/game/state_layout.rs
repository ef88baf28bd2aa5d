//! The memory layout of a scripted game's state: a flat array of 8-byte cells.

use crate::limits;
use crate::rng::hash_of;

/// The type of a state, or of a part of one. The encoding is canonical: equal states have equal cells.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum StateLayout {
    Int,
    /// A boolean, stored in the first byte of its cell.
    Bool,
    /// An array of fixed length, stored as its length followed by its items.
    Array(Box<StateLayout>, usize),
    /// A list of integers that can grow and shrink, stored as its length and `LIST_ITEMS` cells. Unused cells are 0.
    List,
    /// A map, whose fields are stored in order of name.
    Map(Vec<StateField>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct StateField {
    pub name: String,
    pub layout: StateLayout,
}

/// A borrowed state of a scripted game, which a strategy reads as `board.state`.
#[derive(Clone, Copy)]
pub struct ScriptState<'a> {
    pub layout: &'a StateLayout,
    pub layout_id: u64,
    pub cells: &'a [u64],
}

impl StateLayout {
    pub fn cells(&self) -> usize {
        match self {
            Self::Int | Self::Bool => 1,
            Self::Array(item, length) => 1 + length * item.cells(),
            Self::List => 1 + limits::LIST_ITEMS,
            Self::Map(fields) => fields.iter().map(|field| field.layout.cells()).sum(),
        }
    }

    /// The most integers and booleans that a state of this layout can hold.
    pub fn numbers(&self) -> usize {
        match self {
            Self::Int | Self::Bool => 1,
            Self::Array(item, length) => length * item.numbers(),
            Self::List => limits::LIST_ITEMS,
            Self::Map(fields) => fields.iter().map(|field| field.layout.numbers()).sum(),
        }
    }

    pub fn keys(&self) -> Vec<&str> {
        let Self::Map(fields) = self else { return Vec::new() };
        fields.iter().map(|field| field.name.as_str()).collect()
    }

    /// A hash of the layout. Compiled code checks it, to be sure that a state has the layout that it was compiled for.
    pub fn id(&self) -> u64 {
        hash_of(self)
    }
}
