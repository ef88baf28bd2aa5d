//! The memory layout of a scripted game's state: a flat array of 8-byte cells.

use crate::rng::hash_of;

/// The type of a state, or of a part of one. The encoding is canonical: equal states have equal cells.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum StateLayout {
    Int,
    /// A boolean, stored in the first byte of its cell.
    Bool,
    /// An array of fixed length, stored as its length followed by its items.
    Array(Box<StateLayout>, usize),
    /// An array that can grow and shrink, whose items hold no such array themselves. Its length and its items come
    /// after all the state's other cells, and its own cell holds the distance to them, in bytes.
    List(Box<StateLayout>),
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
    /// The size without the contents of any lists.
    pub fn cells(&self) -> usize {
        match self {
            Self::Int | Self::Bool | Self::List(_) => 1,
            Self::Array(item, length) => 1 + length * item.cells(),
            Self::Map(fields) => fields.iter().map(|field| field.layout.cells()).sum(),
        }
    }

    /// The integers, booleans and lists that a state of this layout holds.
    pub fn numbers(&self) -> usize {
        match self {
            Self::Int | Self::Bool | Self::List(_) => 1,
            Self::Array(item, length) => length * item.numbers(),
            Self::Map(fields) => fields.iter().map(|field| field.layout.numbers()).sum(),
        }
    }

    /// The cell of the last list, and the size of its items. A state ends where that list does.
    pub fn last_list(&self) -> Option<(usize, usize)> {
        match self {
            Self::Int | Self::Bool => None,
            Self::List(item) => Some((0, item.cells())),
            Self::Array(item, _) => item.last_list().map(|(cell, size)| (self.cells() - item.cells() + cell, size)),
            Self::Map(fields) => fields.iter().enumerate().rev().find_map(|(index, field)| {
                let before: usize = fields[..index].iter().map(|field| field.layout.cells()).sum();
                field.layout.last_list().map(|(cell, size)| (before + cell, size))
            }),
        }
    }

    /// The index of a list's length, which its items follow.
    #[inline]
    pub fn start_of_list(cells: &[u64], cell: usize) -> usize {
        cell + cells[cell] as usize / size_of::<u64>()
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
