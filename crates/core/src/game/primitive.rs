//! Primitives are the built-in features of a board or a move that scripts can read, such as `board.holes`.

use std::borrow::Cow;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Primitive {
    pub name: Cow<'static, str>,
    pub kind: PrimitiveKind,
    pub value_type: ValueType,
    pub help: Cow<'static, str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PrimitiveKind {
    Board,
    Step,
}

/// The type that a primitive has in a script. A batch stores every type as one or more columns of `f64`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueType {
    Int,
    Float,
    /// Stored as 0 or 1.
    Bool,
    /// One of these strings, stored as its index.
    Word(&'static [&'static str]),
    /// Nested arrays of integers with these lengths, stored as one column for each integer.
    List(&'static [usize]),
    /// An array of at most `most` of these strings, stored as a column for the length and one for each item's index.
    Words {
        words: &'static [&'static str],
        most: usize,
    },
    /// A method that takes one integer below `bound`, stored as one column for each possible argument.
    Indexed {
        parameter: &'static str,
        bound: usize,
    },
    /// A method of one or two arguments, answered on demand by `MoveBatch::cell`.
    Cell {
        parameters: &'static [&'static str],
        is_bool: bool,
    },
}

impl Primitive {
    pub const fn board(name: &'static str, value_type: ValueType, help: &'static str) -> Self {
        Self { name: Cow::Borrowed(name), kind: PrimitiveKind::Board, value_type, help: Cow::Borrowed(help) }
    }

    pub const fn step(name: &'static str, value_type: ValueType, help: &'static str) -> Self {
        Self { name: Cow::Borrowed(name), kind: PrimitiveKind::Step, value_type, help: Cow::Borrowed(help) }
    }

    /// The primitive as a script writes it, such as `board.empty` or `board.tile(row, column)`.
    pub fn usage(&self) -> String {
        let property = format!("{}.{}", self.kind.name(), self.name);
        match self.value_type {
            ValueType::Indexed { parameter, .. } => format!("{property}({parameter})"),
            ValueType::Cell { parameters, .. } => format!("{property}({})", parameters.join(", ")),
            _ => property,
        }
    }
}

impl PrimitiveKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Board => "board",
            Self::Step => "step",
        }
    }
}

impl ValueType {
    pub fn columns(self) -> usize {
        match self {
            Self::List(lengths) => lengths.iter().product(),
            Self::Words { most, .. } => 1 + most,
            Self::Indexed { bound, .. } => bound,
            Self::Cell { .. } => 0,
            _ => 1,
        }
    }

    /// How many arguments a method takes; `None` for a property.
    pub fn arity(self) -> Option<usize> {
        match self {
            Self::Indexed { .. } => Some(1),
            Self::Cell { parameters, .. } => Some(parameters.len()),
            _ => None,
        }
    }

    pub fn takes_weight(self) -> bool {
        matches!(self, Self::Int | Self::Float | Self::Bool)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Int | Self::Indexed { .. } | Self::Cell { is_bool: false, .. } => "integer",
            Self::Float => "float",
            Self::Bool | Self::Cell { is_bool: true, .. } => "boolean",
            Self::Word(_) => "string",
            Self::List(_) | Self::Words { .. } => "array",
        }
    }
}
