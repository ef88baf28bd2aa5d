//! What the compiler knows of a script's value, and how it lies in registers and memory.

use std::rc::Rc;

use crate::game::Moment;
use crate::script::compile::ir::{Reg, Type};

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Shape {
    /// No value gets here.
    #[default]
    Never,
    Unit,
    Bool,
    Int,
    Float,
    /// An integer or a float, as only the run can tell: whether it is a float, the integer, and
    /// the value as a float in either case.
    Number,
    /// A string, as its index among those that the hook can meet.
    Word,
    /// Its start, and the integer after its last.
    Range,
    Board(Moment),
    Step,
    Weights,
    /// The address of a length, and then of room for this many items.
    Array(Rc<Shape>, usize),
    /// The address of the fields, in order of name.
    Map(Rc<[Field]>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    pub name: String,
    pub shape: Shape,
}

#[derive(Clone, Debug)]
pub struct Value {
    pub shape: Shape,
    pub parts: Vec<Reg>,
    /// It points into a variable that may change, so whatever keeps it must copy it.
    pub is_borrowed: bool,
}

impl Value {
    pub fn new(shape: Shape, parts: impl Into<Vec<Reg>>) -> Self {
        Self { shape, parts: parts.into(), is_borrowed: false }
    }

    pub fn unit() -> Self {
        Self::new(Shape::Unit, [])
    }
}

impl Field {
    fn join(&self, other: &Self) -> Option<Self> {
        if self.name != other.name {
            return None;
        }
        Some(Self { name: self.name.clone(), shape: self.shape.join(&other.shape)? })
    }
}

impl Shape {
    pub fn array(item: Self, capacity: usize) -> Self {
        Self::Array(Rc::new(item), capacity)
    }

    pub fn parts(&self) -> &'static [Type] {
        match self {
            Self::Never | Self::Unit | Self::Board(_) | Self::Step | Self::Weights => &[],
            Self::Bool => &[Type::Bool],
            Self::Int | Self::Word | Self::Array(..) | Self::Map(_) => &[Type::Int],
            Self::Float => &[Type::Float],
            Self::Number => &[Type::Bool, Type::Int, Type::Float],
            Self::Range => &[Type::Int, Type::Int],
        }
    }

    pub fn is_number(&self) -> bool {
        matches!(self, Self::Int | Self::Float | Self::Number)
    }

    pub fn is_collection(&self) -> bool {
        matches!(self, Self::Array(..) | Self::Map(_))
    }

    /// Its size in memory.
    pub fn cells(&self) -> usize {
        match self {
            // An item of no size, such as `()`, counts as one cell, so that the limits on size bound lengths too.
            Self::Array(item, capacity) => item.cells().max(1).saturating_mul(*capacity).saturating_add(1),
            Self::Map(fields) => fields.iter().fold(0, |cells, field| field.shape.cells().saturating_add(cells)),
            _ => self.parts().len(),
        }
    }

    /// The narrowest shape that holds both, if there is one.
    pub fn join(&self, other: &Self) -> Option<Self> {
        match (self, other) {
            (Self::Never, only) | (only, Self::Never) => Some(only.clone()),
            _ if self == other => Some(self.clone()),
            _ if self.is_number() && other.is_number() => Some(Self::Number),
            (Self::Array(a, room_a), Self::Array(b, room_b)) => Some(Self::array(a.join(b)?, *room_a.max(room_b))),
            (Self::Map(a), Self::Map(b)) if a.len() == b.len() => {
                let fields = a.iter().zip(b.iter()).map(|(a, b)| a.join(b));
                fields.collect::<Option<_>>().map(Self::Map)
            }
            _ => None,
        }
    }

    /// What Rhai's typed methods call it; `None` where that is not known before the run.
    pub fn type_name(&self) -> Option<&'static str> {
        match self {
            Self::Bool => Some("bool"),
            Self::Int => Some("i64"),
            Self::Float => Some("f64"),
            Self::Word => Some("string"),
            Self::Array(..) => Some("array"),
            Self::Map(_) => Some("map"),
            Self::Board(_) => Some("board"),
            Self::Step => Some("step"),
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
            Self::Word => "a string",
            Self::Range => "a range",
            Self::Board(Moment::Before) => "the board before",
            Self::Board(Moment::After) => "a board",
            Self::Step => "a step",
            Self::Weights => "`w`",
            Self::Array(..) => "an array",
            Self::Map(_) => "a map",
        }
    }
}
