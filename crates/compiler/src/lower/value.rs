//! A script's value, in registers.

use crate::Shape;
use crate::ir::Reg;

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

    pub fn boolean(reg: Reg) -> Self {
        Self::new(Shape::Bool, [reg])
    }

    pub fn int(reg: Reg) -> Self {
        Self::new(Shape::Int, [reg])
    }

    pub fn float(reg: Reg) -> Self {
        Self::new(Shape::Float, [reg])
    }

    /// A value that lies inside this one.
    pub fn holding(&self, part: Self) -> Self {
        Self { is_borrowed: self.is_borrowed, ..part }
    }
}
