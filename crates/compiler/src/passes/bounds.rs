//! Interval arithmetic: the range of an operation's result, from the ranges of its operands.

use crate::ir::{Binary, Comparison, Type, Unary};

/// The ends to which a range that keeps growing is widened. More of them would be more exact, but slower to reach.
const WIDER_ENDS: [i128; 3] = [0, 1 << 8, 1 << 31];

/// An inclusive range. `i128` holds the exact result of any one operation on two `i64`s.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounds {
    pub low: i128,
    pub high: i128,
}

impl Bounds {
    pub const ANY: Self = Self::new(i64::MIN as i128, i64::MAX as i128);

    pub const fn new(low: i128, high: i128) -> Self {
        Self { low, high }
    }

    pub fn of_type(ty: Type) -> Self {
        if ty == Type::Bool { Self::new(0, 1) } else { Self::ANY }
    }

    pub fn exactly(value: impl Into<i128>) -> Self {
        let value = value.into();
        Self::new(value, value)
    }

    pub fn only_value(self) -> Option<i64> {
        (self.low == self.high).then_some(self.low as i64)
    }

    pub fn union(self, other: Self) -> Self {
        Self::new(self.low.min(other.low), self.high.max(other.high))
    }

    /// The values in both ranges, or `None` if there are none.
    pub fn within(self, other: Self) -> Option<Self> {
        Some(Self::new(self.low.max(other.low), self.high.min(other.high))).filter(|both| both.low <= both.high)
    }

    pub fn fits(self) -> bool {
        self.union(Self::ANY) == Self::ANY
    }

    /// A range that holds both. Each end that must move goes further than it needs to, so that a loop soon settles.
    pub fn widened_for(self, other: Self) -> Self {
        let beyond = |end: i128| WIDER_ENDS.into_iter().find(|&wider| wider >= end);
        Self {
            low: if other.low < self.low { beyond(-other.low).map_or(Self::ANY.low, |end| -end) } else { self.low },
            high: if other.high > self.high { beyond(other.high).unwrap_or(Self::ANY.high) } else { self.high },
        }
    }

    /// The exact result, which may not fit an `i64`.
    pub fn of_unary(op: Unary, a: Self) -> Self {
        match op {
            Unary::Not => Self::new(1 - a.high, 1 - a.low),
            Unary::Negate => Self::new(-a.high, -a.low),
            Unary::Abs => Self::new(0, a.high.max(-a.low)),
            Unary::CountOnes | Unary::LeadingZeros | Unary::TrailingZeros => Self::new(0, 64),
            Unary::Sqrt | Unary::ToFloat | Unary::ToInt => Self::ANY,
        }
    }

    /// The exact result, which may not fit an `i64`.
    pub fn of_binary(op: Binary, a: Self, b: Self) -> Self {
        let corners = |apply: fn(i128, i128) -> i128| {
            let with = |end: i128| Self::exactly(apply(end, b.low)).union(Self::exactly(apply(end, b.high)));
            with(a.low).union(with(a.high))
        };
        let is_valid_shift = b.low >= 0 && b.high < 64;
        match op {
            Binary::Add => corners(|a, b| a + b),
            Binary::Subtract => corners(|a, b| a - b),
            Binary::Multiply => corners(|a, b| a * b),
            Binary::Divide if b.low > 0 => corners(|a, b| a / b),
            Binary::ShiftLeft if is_valid_shift => corners(|a, b| a << b),
            Binary::ShiftRight if is_valid_shift => corners(|a, b| a >> b),
            Binary::UnsignedShiftRight if is_valid_shift => Self::new(0, i128::from(u64::MAX) >> b.low),
            Binary::Remainder if b.low > 0 => Self::new(a.low.clamp(1 - b.high, 0), a.high.clamp(0, b.high - 1)),
            Binary::And if a.low >= 0 && b.low >= 0 => Self::new(0, a.high.min(b.high)),
            Binary::And if a.low >= 0 => Self::new(0, a.high),
            Binary::And if b.low >= 0 => Self::new(0, b.high),
            Binary::Or | Binary::Xor if a.low >= 0 && b.low >= 0 => {
                let all_their_bits = (a.high.max(b.high) as u128 + 1).next_power_of_two() as i128 - 1;
                Self::new(if op == Binary::Or { a.low.max(b.low) } else { 0 }, all_their_bits)
            }
            _ => Self::ANY,
        }
    }

    /// The values to which a constant can be added, or by which it can be multiplied, and so on, without overflow.
    pub fn safe_for(op: Binary, constant: i64) -> Self {
        let Self { low, high } = Self::ANY;
        let constant = i128::from(constant);
        let safe = match op {
            Binary::Add => Self::new(low - constant, high - constant),
            Binary::Subtract => Self::new(low + constant, high + constant),
            _ if constant > 0 => Self::new(low / constant, high / constant),
            _ if constant < 0 => Self::new(high / constant, low / constant),
            _ => Self::ANY,
        };
        Self::new(safe.low.max(low), safe.high.min(high))
    }

    pub fn of_comparison(op: Comparison, a: Self, b: Self) -> Self {
        let can_be = |holds: bool| Self::given(op, holds, a, b).is_some();
        Self::new((!can_be(false)).into(), can_be(true).into())
    }

    /// The ranges of a comparison's operands, given whether it holds. Returns `None` if that cannot be so.
    pub fn given(op: Comparison, holds: bool, a: Self, b: Self) -> Option<[Self; 2]> {
        let ascending = |lower: Self, upper: Self, gap: i128| {
            let below = Self::new(Self::ANY.low, upper.high - gap);
            let above = Self::new(lower.low + gap, Self::ANY.high);
            Some([lower.within(below)?, upper.within(above)?])
        };
        let descending = |gap: i128| ascending(b, a, gap).map(|[b, a]| [a, b]);
        match (op, holds) {
            (Comparison::Equal, true) | (Comparison::NotEqual, false) => a.within(b).map(|both| [both; 2]),
            (Comparison::Equal | Comparison::NotEqual, _) => Some([a.without(b)?, b.without(a)?]),
            (Comparison::Less, true) => ascending(a, b, 1),
            (Comparison::AtMost, true) => ascending(a, b, 0),
            (Comparison::Less, false) => descending(0),
            (Comparison::AtMost, false) => descending(1),
            (Comparison::Outside, false) if b.low >= 0 => ascending(a.within(Self::new(0, Self::ANY.high))?, b, 1),
            (Comparison::Outside, true) if a.low >= 0 && b.low >= 0 => descending(0),
            (Comparison::Outside, _) => Some([a, b]),
        }
    }

    /// Leaves out the value of `other`, if it has only one and that is at an end.
    fn without(self, other: Self) -> Option<Self> {
        let trim = |end: i128| i128::from(other == Self::exactly(end));
        self.within(Self::new(self.low + trim(self.low), self.high - trim(self.high)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::passes::folding::{holds, of_ints};

    const VALUES: [i64; 11] = [i64::MIN, i64::MIN + 1, -9, -1, 0, 1, 2, 7, 63, i64::MAX - 1, i64::MAX];

    /// Every range between two of the values, with each of the values in it.
    fn cases() -> Vec<(Bounds, i64)> {
        let mut cases = Vec::new();
        for (first, &low) in VALUES.iter().enumerate() {
            for (last, &high) in VALUES.iter().enumerate().skip(first) {
                cases.extend(VALUES[first..=last].iter().map(|&value| (Bounds::new(low.into(), high.into()), value)));
            }
        }
        cases
    }

    fn has(bounds: Bounds, value: i64) -> bool {
        bounds.within(Bounds::exactly(value)).is_some()
    }

    #[test]
    fn the_safe_range_holds_exactly_the_values_that_do_not_overflow() {
        for op in [Binary::Add, Binary::Subtract, Binary::Multiply] {
            for constant in VALUES {
                let safe = Bounds::safe_for(op, constant);
                let ends = [safe.low - 1, safe.low, safe.high, safe.high + 1].map(i64::try_from);
                for value in ends.into_iter().flatten() {
                    assert_eq!(has(safe, value), of_ints(op, value, constant).is_some(), "{op:?} {value} {constant}");
                }
            }
        }
    }

    #[test]
    fn every_result_lies_in_its_range() {
        use Binary::*;
        let cases = cases();
        for &(of_a, a) in &cases {
            for &(of_b, b) in &cases {
                for op in [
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
                ] {
                    let bounds = Bounds::of_binary(op, of_a, of_b);
                    let is_right = !bounds.fits() || of_ints(op, a, b).is_none_or(|result| has(bounds, result));
                    assert!(is_right, "{op:?} of {a} in {of_a:?} and {b} in {of_b:?}");
                }
                use Comparison::*;
                for op in [Equal, NotEqual, Less, AtMost, Outside] {
                    let [new_a, new_b] = Bounds::given(op, holds(op, a, b), of_a, of_b).unwrap();
                    assert!(has(new_a, a) && has(new_b, b), "{op:?} of {a} in {of_a:?} and {b} in {of_b:?}");
                }
            }
        }
    }
}
