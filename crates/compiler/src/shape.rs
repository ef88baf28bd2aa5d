//! Shapes are the compiler's static types for script values. A shape also fixes a layout in registers and memory.

use std::sync::Arc;

use plotwright_core::{Moment, StateLayout};
use plotwright_language::SUFFIX;

use crate::heap;
use crate::ir::Type;

/// The capacity of an array that is made from a board's moves. A call that needs more is interpreted.
pub const MOST_MOVES: usize = 256;
/// A map whose first field has this name is a *record*: `turn` or a rival. The field's value says which one it is.
pub const RECORD_FIELD: &str = SUFFIX;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Shape {
    /// The bottom type: no value ever reaches this place.
    #[default]
    Never,
    Unit,
    Bool,
    Int,
    Float,
    /// An integer or a float, decided at run time. Its parts are an is-float flag, the integer, and the float value.
    Number,
    Char,
    /// A string, as its interned ID in `StringTable`.
    Word,
    /// The result of `chars()` on a string, represented by that string's ID.
    Chars,
    /// An integer range, as its start and its exclusive end.
    Range,
    /// The board of the lane that is being scored. Like `Step`, it is implicit and needs no storage.
    Board(Moment),
    Step,
    /// A board in any batch, represented by its `Handle`. `HeldStep` is the same for a step.
    HeldBoard,
    HeldStep,
    /// The result of `moves()`: the handle of the first step, and the number of steps.
    Moves,
    Weights,
    /// Either `()` or a value of the inner shape, stored as a presence flag followed by that value.
    Optional(Arc<Shape>),
    /// An item shape and a capacity. The value is the address of a length that is followed by the items.
    Array(Arc<Shape>, usize, Length),
    /// The value is the address of the fields. A script's own maps have their fields sorted by name.
    Map(Arc<[Field]>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Length {
    /// The array is always as long as its capacity, so the code never has to load its length.
    Fixed,
    Varies,
    /// The array has no capacity of its own, and is stored as a pointer into the `heap`.
    Grows,
    /// A list in a game's state, stored as `StateLayout::List` says. It is only read there: a copy of it `Grows`.
    Packed,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Field {
    pub name: String,
    pub shape: Shape,
}

impl Shape {
    pub fn array(item: Self, capacity: usize) -> Self {
        Self::Array(Arc::new(item), capacity, Length::Varies)
    }

    pub fn growing_array(item: Self) -> Self {
        Self::Array(Arc::new(item), heap::MOST_ITEMS, Length::Grows)
    }

    /// An array of other items, with room for as many as this array, list of moves or range can have.
    pub fn with_items(&self, item: Self) -> Self {
        match *self {
            Self::Array(.., Length::Grows | Length::Packed) => Self::growing_array(item),
            Self::Array(_, capacity, _) => Self::array(item, capacity),
            _ => Self::array(item, MOST_MOVES),
        }
    }

    pub fn is_in_heap(&self) -> bool {
        matches!(self, Self::Array(.., Length::Grows))
    }

    /// Whether this is an array whose items are stored apart from it, so that its shape does not bound its size.
    pub fn is_indirect(&self) -> bool {
        matches!(self, Self::Array(.., Length::Grows | Length::Packed))
    }

    /// Whether a value of this shape is made of the integers, booleans, arrays and maps that this layout has.
    pub fn has_items_of(&self, layout: &StateLayout) -> bool {
        match (self, layout) {
            (Self::Optional(inner), _) => inner.has_items_of(layout),
            (Self::Never, _) | (Self::Int | Self::Number, StateLayout::Int) | (Self::Bool, StateLayout::Bool) => true,
            (Self::Array(own, ..), StateLayout::Array(item, _) | StateLayout::List(item)) => own.has_items_of(item),
            (Self::Map(own), StateLayout::Map(fields)) => {
                own.len() == fields.len() && own.iter().zip(fields).all(|(own, it)| own.shape.has_items_of(&it.layout))
            }
            _ => false,
        }
    }

    /// The shape of a copy.
    pub fn unpacked(&self) -> Self {
        let of_field = |field: &Field| Field { name: field.name.clone(), shape: field.shape.unpacked() };
        match self {
            _ if self.is_dense() => self.clone(),
            Self::Array(item, _, Length::Packed) => Self::growing_array(item.unpacked()),
            Self::Array(item, capacity, length) => Self::Array(item.unpacked().into(), *capacity, *length),
            Self::Optional(inner) => Self::optional(inner.unpacked()),
            Self::Map(fields) => Self::Map(fields.iter().map(of_field).collect()),
            _ => self.clone(),
        }
    }

    pub fn has_part_in_heap(&self) -> bool {
        match self {
            Self::Optional(inner) | Self::Array(inner, ..) => self.is_in_heap() || inner.has_part_in_heap(),
            Self::Map(fields) => fields.iter().any(|field| field.shape.has_part_in_heap()),
            _ => false,
        }
    }

    pub fn fixed_array(item: Self, length: usize) -> Self {
        Self::Array(Arc::new(item), length, Length::Fixed)
    }

    /// The same shape, except that every array in it may be shorter than its capacity.
    pub fn with_any_lengths(&self) -> Self {
        let of_field = |field: &Field| Field { name: field.name.clone(), shape: field.shape.with_any_lengths() };
        match self {
            Self::Optional(inner) => Self::optional(inner.with_any_lengths()),
            Self::Array(item, capacity, _) => Self::array(item.with_any_lengths(), *capacity),
            Self::Map(fields) => Self::Map(fields.iter().map(of_field).collect()),
            _ => self.clone(),
        }
    }

    /// Whether a value always fills all its cells, because no array in it varies in length.
    pub fn is_dense(&self) -> bool {
        match self {
            Self::Optional(inner) => inner.is_dense(),
            Self::Array(item, _, length) => *length == Length::Fixed && item.is_dense(),
            Self::Map(fields) => fields.iter().all(|field| field.shape.is_dense()),
            _ => true,
        }
    }

    /// Whether a value of this shape can be read where it lies as one of `wider`, a shape that it has been joined into.
    pub fn is_laid_out_as(&self, wider: &Self) -> bool {
        match (self, wider) {
            (Self::Array(own, ..), Self::Array(item, ..)) => own == item || **own == Self::Never,
            _ => self == wider,
        }
    }

    pub fn optional(inner: Self) -> Self {
        match inner {
            Self::Never | Self::Unit => Self::Unit,
            Self::Optional(_) => inner,
            _ => Self::Optional(Arc::new(inner)),
        }
    }

    pub fn moves_as_array() -> Self {
        Self::array(Self::HeldStep, MOST_MOVES)
    }

    pub fn parts(&self) -> Vec<Type> {
        match self {
            Self::Optional(inner) if !inner.is_collection() => [vec![Type::Bool], inner.parts()].concat(),
            Self::Never | Self::Unit | Self::Board(_) | Self::Step | Self::Weights => Vec::new(),
            Self::Bool => vec![Type::Bool],
            Self::Float => vec![Type::Float],
            Self::Number => vec![Type::Bool, Type::Int, Type::Float],
            Self::Range | Self::Moves => vec![Type::Int, Type::Int],
            _ => vec![Type::Int],
        }
    }

    pub fn is_number(&self) -> bool {
        matches!(self, Self::Int | Self::Float | Self::Number)
    }

    pub fn is_text(&self) -> bool {
        matches!(self, Self::Char | Self::Word)
    }

    pub fn is_board(&self) -> bool {
        matches!(self, Self::Board(_) | Self::HeldBoard)
    }

    pub fn is_step(&self) -> bool {
        matches!(self, Self::Step | Self::HeldStep)
    }

    /// Whether values of this shape live in memory, and are passed around by address.
    pub fn is_collection(&self) -> bool {
        match self {
            Self::Optional(inner) => inner.is_collection(),
            _ => matches!(self, Self::Array(..) | Self::Map(_)),
        }
    }

    pub fn is_record(&self) -> bool {
        matches!(self, Self::Map(fields) if fields.first().is_some_and(|field| field.name == RECORD_FIELD))
    }

    pub fn has_handles(&self) -> bool {
        match self {
            Self::Optional(inner) | Self::Array(inner, ..) => inner.has_handles(),
            Self::Map(fields) => fields.iter().any(|field| field.shape.has_handles()),
            _ => matches!(self, Self::HeldBoard | Self::HeldStep | Self::Moves),
        }
    }

    /// The size of a value in memory, in 8-byte cells.
    pub fn cells(&self) -> usize {
        match self {
            Self::Never | Self::Unit | Self::Board(_) | Self::Step | Self::Weights => 0,
            Self::Range | Self::Moves => 2,
            Self::Number => 3,
            Self::Optional(inner) => inner.cells().saturating_add(1),
            Self::Array(.., Length::Grows | Length::Packed) => 1,
            // An item of no size, such as `()`, counts as one cell, so that the limits on size bound lengths too.
            Self::Array(item, capacity, _) => item.cells().max(1).saturating_mul(*capacity).saturating_add(1),
            Self::Map(fields) => fields.iter().fold(0, |cells, field| field.shape.cells().saturating_add(cells)),
            _ => 1,
        }
    }

    /// The narrowest shape that can hold values of both shapes (their least upper bound), if there is one.
    pub fn join(&self, other: &Self) -> Option<Self> {
        match (self, other) {
            (Self::Never, only) | (only, Self::Never) => Some(only.clone()),
            _ if self == other => Some(self.clone()),
            (Self::Unit, value) | (value, Self::Unit) => Some(Self::optional(value.clone())),
            (Self::Optional(inner), value) | (value, Self::Optional(inner)) => inner.join(value).map(Self::optional),
            _ if self.is_number() && other.is_number() => Some(Self::Number),
            _ if self.is_board() && other.is_board() => Some(Self::HeldBoard),
            _ if self.is_step() && other.is_step() => Some(Self::HeldStep),
            (Self::Moves, array @ Self::Array(..)) | (array @ Self::Array(..), Self::Moves) => {
                array.join(&Self::moves_as_array())
            }
            (Self::Array(a, length, Length::Fixed), Self::Array(b, other, Length::Fixed)) if length == other => {
                Some(Self::fixed_array(a.join(b)?, *length))
            }
            (Self::Array(a, ..), Self::Array(b, ..)) if self.is_indirect() || other.is_indirect() => {
                Some(Self::growing_array(a.join(b)?))
            }
            (Self::Array(a, room_a, _), Self::Array(b, room_b, _)) => {
                Some(Self::array(a.join(b)?, *room_a.max(room_b)))
            }
            (Self::Map(a), Self::Map(b)) if a.iter().map(|field| &field.name).eq(b.iter().map(|field| &field.name)) => {
                let join =
                    |(a, b): (&Field, &Field)| Some(Field { name: a.name.clone(), shape: a.shape.join(&b.shape)? });
                a.iter().zip(b.iter()).map(join).collect::<Option<_>>().map(Self::Map)
            }
            _ => None,
        }
    }

    /// The type's name in Rhai, as typed methods use it. Returns `None` if it is not known at compile time.
    pub fn type_name(&self) -> Option<&'static str> {
        match self {
            Self::Bool => Some("bool"),
            Self::Int => Some("i64"),
            Self::Float => Some("f64"),
            Self::Char => Some("char"),
            Self::Word => Some("string"),
            Self::Array(..) | Self::Moves => Some("array"),
            Self::Map(_) if !self.is_record() => Some("map"),
            Self::Board(_) | Self::HeldBoard => Some("board"),
            Self::Step | Self::HeldStep => Some("step"),
            _ => None,
        }
    }

    pub fn name(&self) -> &'static str {
        match self {
            Self::Never | Self::Unit => "`()`",
            Self::Bool => "a boolean",
            Self::Int => "an integer",
            Self::Float => "a float",
            Self::Number => "a number",
            Self::Char => "a character",
            Self::Word => "a string",
            Self::Chars => "a string's `chars()`",
            Self::Range => "a range",
            Self::Board(_) | Self::HeldBoard => "a board",
            Self::Step | Self::HeldStep => "a step",
            Self::Weights => "`w`",
            Self::Optional(inner) => inner.name(),
            Self::Array(..) | Self::Moves => "an array",
            Self::Map(_) if self.is_record() => "`turn` or a rival",
            Self::Map(_) => "a map",
        }
    }
}
