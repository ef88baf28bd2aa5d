//! The description of a value that scripts can read. Each game lists its primitives in one table.

#[derive(Clone, Copy, Debug)]
pub struct Primitive {
    pub name: &'static str,
    pub kind: Kind,
    pub shape: Shape,
    pub help: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Board,
    Step,
}

/// How a primitive looks to a script. In a batch every shape is columns of `f64`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Int,
    Float,
    /// 0 or 1 in its column.
    Bool,
    /// One of these words; its column holds the index.
    Word(&'static [&'static str]),
    /// Nested arrays of integers with these lengths; a column for each integer.
    List(&'static [usize]),
    /// A method of one argument below this bound; a column for each argument.
    Indexed(&'static str, usize),
    /// A method of two arguments, answered on demand by `MoveBatch::cell`.
    Cell {
        parameters: &'static str,
        is_bool: bool,
    },
    /// The sum of the script's `line` hook, answered by `MoveBatch::line_total`.
    LineTotal,
}

impl Primitive {
    pub const fn board(name: &'static str, shape: Shape, help: &'static str) -> Self {
        Self { name, kind: Kind::Board, shape, help }
    }

    pub const fn step(name: &'static str, shape: Shape, help: &'static str) -> Self {
        Self { name, kind: Kind::Step, shape, help }
    }

    /// As a script writes it: `board.holes`, `board.height(x)`.
    pub fn usage(&self) -> String {
        let (owner, name) = (self.kind.name(), self.name);
        match self.shape {
            Shape::Indexed(parameters, _) | Shape::Cell { parameters, .. } => format!("{owner}.{name}({parameters})"),
            _ => format!("{owner}.{name}"),
        }
    }
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Board => "board",
            Self::Step => "step",
        }
    }
}

impl Shape {
    pub fn columns(self) -> usize {
        match self {
            Self::List(lengths) => lengths.iter().product(),
            Self::Indexed(_, bound) => bound,
            Self::Cell { .. } => 0,
            _ => 1,
        }
    }

    /// How many arguments a method takes; `None` for a property.
    pub fn arity(self) -> Option<usize> {
        match self {
            Self::Indexed(..) => Some(1),
            Self::Cell { .. } => Some(2),
            _ => None,
        }
    }

    pub fn takes_weight(self) -> bool {
        matches!(self, Self::Int | Self::Float | Self::Bool | Self::LineTotal)
    }

    pub fn type_name(self) -> &'static str {
        match self {
            Self::Int | Self::Indexed(..) | Self::Cell { is_bool: false, .. } => "integer",
            Self::Float | Self::LineTotal => "float",
            Self::Bool | Self::Cell { is_bool: true, .. } => "boolean",
            Self::Word(_) => "string",
            Self::List(_) => "array",
        }
    }
}
