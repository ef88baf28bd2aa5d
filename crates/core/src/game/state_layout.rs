//! How the states of a game that is a script lie in memory: flat, in cells of 8 bytes.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use crate::limits;

/// Equal states have equal cells.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum StateLayout {
    Int,
    /// In the first byte of its cell.
    Bool,
    /// Its length, which never changes, and then its items.
    Array(Box<StateLayout>, usize),
    /// Integers that come and go: their number, and then `LIST_ITEMS` cells, of which the unused are 0.
    List,
    /// In order of name.
    Map(Vec<StateField>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct StateField {
    pub name: String,
    pub layout: StateLayout,
}

/// A state as a strategy is shown it.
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

    /// How many integers and booleans it has room for.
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

    /// Lets compiled code make sure that a state is of the layout that it was made for.
    pub fn id(&self) -> u64 {
        BuildHasherDefault::<DefaultHasher>::default().hash_one(self)
    }
}
