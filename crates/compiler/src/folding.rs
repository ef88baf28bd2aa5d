//! Constant folding: evaluates arithmetic, checks, reads of constant arrays and maths calls at compile time.

use plotwright_language::maths;

use crate::context::field;
use crate::ir::{Binary, CELL_BYTES, Comparison, Function, Op, Reg, Source, Type, Unary};
use crate::natives;

#[derive(Clone, Copy)]
enum Known {
    Nothing,
    Bits(u64),
    Context,
    /// An address this many bytes into the function's data.
    Data(i64),
    /// A float converted from an integer. It probably takes few values, so maths calls on it are worth caching.
    FromInt,
}

struct Folder<'a> {
    types: &'a [Type],
    data: &'a [u64],
    known: Vec<Known>,
}

pub fn fold(function: &mut Function, data: &[u64]) {
    let mut folder = Folder { types: &function.regs, data, known: vec![Known::Nothing; function.regs.len()] };
    function.ops.retain_mut(|op| match op {
        Op::Let(reg, source) => {
            folder.define(*reg, source);
            true
        }
        Op::BailIf(condition) => folder.bits(*condition) != Some(0),
        &mut Op::Branch(condition, yes, no) => {
            if let Some(bits) = folder.bits(condition) {
                *op = Op::Jump(if bits == 0 { no } else { yes });
            }
            true
        }
        _ => true,
    });
}

impl Folder<'_> {
    fn define(&mut self, reg: Reg, source: &mut Source) {
        let known = match self.constant(self.types[reg.0], source) {
            Some(bits) => {
                *source = Source::Constant(bits);
                Known::Bits(bits)
            }
            None => self.other_knowledge(source),
        };
        self.known[reg.0] = known;
        if let Source::Native(address, arguments) = source
            && maths::is_function_address(*address)
            && arguments.iter().any(|argument| matches!(self.known[argument.0], Known::FromInt))
        {
            *source = Source::CachedMaths(*address, std::mem::take(arguments));
        }
    }

    fn other_knowledge(&self, source: &Source) -> Known {
        match *source {
            Source::Context => Known::Context,
            Source::Read(base, field::DATA) if matches!(self.known[base.0], Known::Context) => Known::Data(0),
            Source::Binary(Binary::Add, a, b) => match [self.known[a.0], self.known[b.0]] {
                [Known::Data(offset), Known::Bits(bytes)] => Known::Data(offset.wrapping_add(bytes as i64)),
                _ => Known::Nothing,
            },
            Source::Unary(Unary::ToFloat, _) => Known::FromInt,
            _ => Known::Nothing,
        }
    }

    fn constant(&self, ty: Type, source: &Source) -> Option<u64> {
        match *source {
            Source::Constant(bits) => Some(bits),
            Source::Load(address, cell) | Source::Read(address, cell) => {
                let Known::Data(offset) = self.known[address.0] else { return None };
                self.data.get(usize::try_from(offset / CELL_BYTES).ok()? + cell).copied()
            }
            Source::Unary(Unary::Not, a) => Some((self.bits(a)? == 0).into()),
            Source::Unary(Unary::ToFloat, a) => Some((self.int(a)? as f64).to_bits()),
            Source::Unary(Unary::Negate, a) if ty == Type::Int => Some(self.bits(a)?.wrapping_neg()),
            Source::Binary(op, a, b) if ty == Type::Float => of_floats(op, self.float(a)?, self.float(b)?),
            Source::Binary(op, a, b) => of_ints(op, self.int(a)?, self.int(b)?).map(i64::cast_unsigned),
            Source::Overflows(op, a, b) => Some(of_ints(op, self.int(a)?, self.int(b)?).is_none().into()),
            Source::Compare(op, a, b) if self.types[a.0] != Type::Float => {
                Some(holds(op, self.int(a)?, self.int(b)?).into())
            }
            Source::Select(condition, yes, no) => self.bits(if self.bits(condition)? == 0 { no } else { yes }),
            Source::Native(address, ref arguments) if address == natives::power as *const () as usize => {
                Some(natives::power(self.int(arguments[0])?, self.int(arguments[1])?) as u64)
            }
            Source::Native(address, ref arguments) => {
                let floats: Vec<f64> = arguments.iter().map(|&argument| self.float(argument)).collect::<Option<_>>()?;
                maths::call_at(address, &floats).map(f64::to_bits)
            }
            _ => None,
        }
    }

    fn bits(&self, reg: Reg) -> Option<u64> {
        if let Known::Bits(bits) = self.known[reg.0] { Some(bits) } else { None }
    }

    fn int(&self, reg: Reg) -> Option<i64> {
        self.bits(reg).map(u64::cast_signed)
    }

    fn float(&self, reg: Reg) -> Option<f64> {
        self.bits(reg).map(f64::from_bits)
    }
}

/// Evaluates an integer operation. Returns `None` on overflow, division by zero or a shift out of range.
pub fn of_ints(op: Binary, a: i64, b: i64) -> Option<i64> {
    match op {
        Binary::Add => a.checked_add(b),
        Binary::Subtract => a.checked_sub(b),
        Binary::Multiply => a.checked_mul(b),
        Binary::Divide => a.checked_div(b),
        Binary::Remainder => a.checked_rem(b),
        Binary::And => Some(a & b),
        Binary::Or => Some(a | b),
        Binary::Xor => Some(a ^ b),
        Binary::ShiftLeft => a.checked_shl(u32::try_from(b).ok()?),
        Binary::ShiftRight => a.checked_shr(u32::try_from(b).ok()?),
    }
}

fn of_floats(op: Binary, a: f64, b: f64) -> Option<u64> {
    let result = match op {
        Binary::Add => a + b,
        Binary::Subtract => a - b,
        Binary::Multiply => a * b,
        Binary::Divide => a / b,
        _ => return None,
    };
    Some(result.to_bits())
}

fn holds(op: Comparison, a: i64, b: i64) -> bool {
    match op {
        Comparison::Equal => a == b,
        Comparison::NotEqual => a != b,
        Comparison::Less => a < b,
        Comparison::AtMost => a <= b,
        Comparison::Outside => a as u64 >= b as u64,
    }
}
