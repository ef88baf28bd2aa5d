use crate::Shape;
use crate::ir::Reg;

#[derive(Clone, Debug)]
pub struct Value {
    pub shape: Shape,
    pub parts: Vec<Reg>,
    /// Whether this points into a mutable variable, in which case it must be copied before it is kept.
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

    /// Marks `part`, an item or field of this value, as borrowed if this value is.
    pub fn borrow_part(&self, part: Self) -> Self {
        Self { is_borrowed: self.is_borrowed, ..part }
    }
}
