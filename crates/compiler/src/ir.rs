//! The typed IR: machine-sized values, memory in 8-byte cells, and labels. It knows nothing of Rhai.

use plotwright_language::maths;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Type {
    Bool,
    /// A 64-bit integer or an address.
    Int,
    Float,
}

/// An SSA register, which is assigned exactly once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Reg(pub usize);
/// A mutable variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Var(pub usize);
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Label(pub usize);

pub const CELL_BYTES: i64 = 8;
/// A copy of up to this many cells needs no call.
pub const MOST_CELLS_COPIED_INLINE: i64 = 12;

/// One IR function. A program's first is its entry point, and the rest are recursive helpers.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Function {
    pub ops: Vec<Op>,
    pub regs: Vec<Type>,
    pub vars: Vec<Type>,
    pub labels: usize,
    /// The size of each slot of the frame, in cells. An address into a slot never reaches another.
    pub slots: Vec<usize>,
    /// Whether it runs for each lane of a batch, and not once.
    pub has_lanes: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Op {
    Let(Reg, Source),
    Set(Var, Reg),
    /// Writes to memory. The operands are an address, an offset in cells, and the value.
    Store(Reg, usize, Reg),
    /// Copies cells, as `memmove` does. The operands are the destination, the source and the number of cells.
    Copy(Reg, Reg, Reg),
    /// Sets cells to one integer. The operands are the destination, the value and the number of cells.
    Fill(Reg, Reg, Reg),
    /// Spends this much fuel, and bails if the call has run out.
    Charge(i64),
    /// Reads the context's `fuel` and `fuel_floor` again, after a store to either.
    Refuel,
    Label(Label),
    Jump(Label),
    Branch(Reg, Label, Label),
    /// Hands this call to the interpreter.
    Bail,
    BailIf(Reg),
    /// Calls a helper, which reads its arguments from the address and writes its result there.
    Call(usize, Reg),
    /// Ends this lane, or this helper.
    Finish,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    /// A constant, as its bit pattern.
    Constant(u64),
    Get(Var),
    /// The address of the `Context`.
    Context,
    Lane,
    /// The address that a helper was called with.
    Arguments,
    /// The address of a slot of this function's frame.
    Frame(usize),
    Load(Reg, usize),
    /// A load from memory that is always valid and never changes during the call, so the optimizer may move it.
    Read(Reg, usize),
    /// The same integer, with a promise to the optimiser that it is from 0 to this number.
    Bounded(Reg, i64),
    /// A number of cells to copy from an address. The optimiser may raise it to a constant, if that many can be read.
    RoundedUp(Reg, Reg),
    Unary(Unary, Reg),
    Binary(Binary, Reg, Reg),
    /// Whether an integer sum, difference or product does not fit.
    Overflows(Binary, Reg, Reg),
    Compare(Comparison, Reg, Reg),
    Select(Reg, Reg, Reg),
    /// Calls the `extern "C"` function at this address.
    Native(usize, Vec<Reg>),
    /// Like `Native`, for a pure maths function whose results go through `maths_cache`.
    CachedMaths(usize, Vec<Reg>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unary {
    Not,
    Negate,
    Abs,
    Sqrt,
    CountOnes,
    LeadingZeros,
    TrailingZeros,
    ToFloat,
    /// Converts a float to an integer, rounding towards zero and saturating.
    ToInt,
}

/// Integer arithmetic wraps. Dividing by 0, or `i64::MIN` by -1, traps, so the code must check for those first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
    UnsignedShiftRight,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    AtMost,
    /// Unsigned "at least" for integers, which tests both ends of an index; for floats, "either is NaN".
    Outside,
}

impl Op {
    pub fn for_each_operand(&mut self, visit: impl FnMut(&mut Reg)) {
        match self {
            Self::Let(_, source) => source.for_each_operand(visit),
            Self::Set(_, a) | Self::Branch(a, ..) | Self::BailIf(a) | Self::Call(_, a) => {
                [a].into_iter().for_each(visit)
            }
            Self::Store(a, _, b) => [a, b].into_iter().for_each(visit),
            Self::Copy(a, b, c) | Self::Fill(a, b, c) => [a, b, c].into_iter().for_each(visit),
            Self::Charge(_) | Self::Refuel | Self::Label(_) | Self::Jump(_) | Self::Bail | Self::Finish => {}
        }
    }
}

impl Source {
    fn for_each_operand(&mut self, mut visit: impl FnMut(&mut Reg)) {
        match self {
            Self::Load(a, _) | Self::Read(a, _) | Self::Bounded(a, _) | Self::Unary(_, a) => visit(a),
            Self::Binary(_, a, b) | Self::Overflows(_, a, b) | Self::Compare(_, a, b) | Self::RoundedUp(a, b) => {
                [a, b].into_iter().for_each(visit);
            }
            Self::Select(a, b, c) => [a, b, c].into_iter().for_each(visit),
            Self::Native(_, arguments) | Self::CachedMaths(_, arguments) => arguments.iter_mut().for_each(visit),
            Self::Constant(_) | Self::Get(_) | Self::Context | Self::Lane | Self::Arguments | Self::Frame(_) => {}
        }
    }

    /// Whether it may do more than give a value, and so must run exactly when the script says.
    pub fn has_effects(&self) -> bool {
        matches!(*self, Self::Native(address, _) if !maths::is_function_address(address))
    }
}

impl Function {
    pub fn frame_cells(&self) -> usize {
        self.slots.iter().sum()
    }

    pub fn define(&mut self, ty: Type, source: Source) -> Reg {
        let reg = Reg(self.regs.len());
        self.regs.push(ty);
        self.ops.push(Op::Let(reg, source));
        reg
    }

    pub fn int(&mut self, value: i64) -> Reg {
        self.define(Type::Int, Source::Constant(value as u64))
    }

    pub fn float(&mut self, value: f64) -> Reg {
        self.define(Type::Float, Source::Constant(value.to_bits()))
    }

    pub fn bool(&mut self, value: bool) -> Reg {
        self.define(Type::Bool, Source::Constant(value.into()))
    }

    pub fn unary(&mut self, op: Unary, a: Reg) -> Reg {
        let ty = match op {
            Unary::ToFloat => Type::Float,
            Unary::ToInt => Type::Int,
            _ => self.regs[a.0],
        };
        self.define(ty, Source::Unary(op, a))
    }

    pub fn binary(&mut self, op: Binary, a: Reg, b: Reg) -> Reg {
        self.define(self.regs[a.0], Source::Binary(op, a, b))
    }

    pub fn binary_with(&mut self, op: Binary, a: Reg, constant: i64) -> Reg {
        let b = self.int(constant);
        self.binary(op, a, b)
    }

    pub fn plus(&mut self, a: Reg, amount: i64) -> Reg {
        self.binary_with(Binary::Add, a, amount)
    }

    /// The address `index` items of `cells` cells past `base`.
    pub fn offset(&mut self, base: Reg, index: Reg, cells: usize) -> Reg {
        let bytes = self.binary_with(Binary::Multiply, index, cells as i64 * CELL_BYTES);
        self.binary(Binary::Add, base, bytes)
    }

    pub fn compare(&mut self, op: Comparison, a: Reg, b: Reg) -> Reg {
        self.define(Type::Bool, Source::Compare(op, a, b))
    }

    pub fn compare_with(&mut self, op: Comparison, a: Reg, constant: i64) -> Reg {
        let b = if self.regs[a.0] == Type::Float { self.float(constant as f64) } else { self.int(constant) };
        self.compare(op, a, b)
    }

    pub fn select(&mut self, condition: Reg, yes: Reg, no: Reg) -> Reg {
        self.define(self.regs[yes.0], Source::Select(condition, yes, no))
    }

    pub fn var(&mut self, ty: Type) -> Var {
        self.vars.push(ty);
        Var(self.vars.len() - 1)
    }

    pub fn get(&mut self, var: Var) -> Reg {
        self.define(self.vars[var.0], Source::Get(var))
    }

    pub fn label(&mut self) -> Label {
        self.labels += 1;
        Label(self.labels - 1)
    }

    pub fn push(&mut self, op: Op) {
        self.ops.push(op);
    }

    /// Falls through if the condition holds, and jumps to `otherwise` if it does not.
    pub fn only_if(&mut self, condition: Reg, otherwise: Label) {
        let then = self.label();
        self.ops.extend([Op::Branch(condition, then, otherwise), Op::Label(then)]);
    }

    pub fn bail_if(&mut self, op: Comparison, a: Reg, b: Reg) {
        let holds = self.compare(op, a, b);
        self.push(Op::BailIf(holds));
    }

    pub fn bail_if_with(&mut self, op: Comparison, a: Reg, constant: i64) {
        let holds = self.compare_with(op, a, constant);
        self.push(Op::BailIf(holds));
    }

    pub fn bail_on_nan(&mut self, a: Reg, b: Reg) {
        self.bail_if(Comparison::Outside, a, b);
    }

    /// Bails if `length` exceeds `capacity`.
    pub fn check_capacity(&mut self, length: Reg, capacity: usize) {
        let fits = self.compare_with(Comparison::AtMost, length, capacity as i64);
        self.bail_unless(fits);
    }

    /// Calls one of the `natives` that take no context and return an integer.
    pub fn call(&mut self, function: *const (), arguments: &[Reg]) -> Reg {
        self.define(Type::Int, Source::Native(function.addr(), arguments.to_vec()))
    }

    pub fn bail_unless(&mut self, condition: Reg) {
        let failed = self.unary(Unary::Not, condition);
        self.push(Op::BailIf(failed));
    }
}
