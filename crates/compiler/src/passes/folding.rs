//! Constant folding: evaluates arithmetic, comparisons and maths calls at compile time.

use plotwright_language::maths;

use crate::graph::Graph;
use crate::ir::{Binary, Comparison, Reg, Source, Type, Unary};
use crate::natives;

/// The bit pattern of an operation's result, if its operands are constants.
pub fn fold(graph: &Graph, source: &Source) -> Option<u64> {
    let int = |reg: Reg| graph.int_of(reg);
    let float = |reg: Reg| graph.bits_of(reg).map(f64::from_bits);
    let is_float = |reg: Reg| graph.regs[reg.0] == Type::Float;
    match *source {
        Source::Constant(bits) => Some(bits),
        Source::Bounded(a, _) | Source::RoundedUp(a, _) => graph.bits_of(a),
        Source::Unary(op, a) => of_int(op, int(a)?),
        Source::Binary(op, a, b) if is_float(a) => of_floats(op, float(a)?, float(b)?),
        Source::Binary(op, a, b) => of_ints(op, int(a)?, int(b)?).map(i64::cast_unsigned),
        Source::Overflows(op, a, b) => Some(of_ints(op, int(a)?, int(b)?).is_none().into()),
        Source::Compare(op, a, b) => Some(holds(op, int(a)?, int(b)?).into()),
        Source::Native(address, ref arguments) if address == natives::power as *const () as usize => {
            Some(natives::power(int(arguments[0])?, int(arguments[1])?).cast_unsigned())
        }
        Source::Native(address, ref arguments) | Source::CachedMaths(address, ref arguments) => {
            let floats: Vec<f64> = arguments.iter().map(|&argument| float(argument)).collect::<Option<_>>()?;
            maths::call_at(address, &floats).map(f64::to_bits)
        }
        _ => None,
    }
}

fn of_int(op: Unary, a: i64) -> Option<u64> {
    Some(match op {
        Unary::Not => (a == 0).into(),
        Unary::Negate => a.wrapping_neg().cast_unsigned(),
        Unary::Abs => a.unsigned_abs(),
        Unary::CountOnes => a.count_ones().into(),
        Unary::LeadingZeros => a.leading_zeros().into(),
        Unary::TrailingZeros => a.trailing_zeros().into(),
        Unary::ToFloat => (a as f64).to_bits(),
        Unary::Sqrt | Unary::ToInt => return None,
    })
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
        Binary::UnsignedShiftRight => a.cast_unsigned().checked_shr(u32::try_from(b).ok()?).map(u64::cast_signed),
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

pub fn holds(op: Comparison, a: i64, b: i64) -> bool {
    match op {
        Comparison::Equal => a == b,
        Comparison::NotEqual => a != b,
        Comparison::Less => a < b,
        Comparison::AtMost => a <= b,
        Comparison::Outside => a as u64 >= b as u64,
    }
}
