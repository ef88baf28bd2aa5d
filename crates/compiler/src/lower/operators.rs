//! Arithmetic, comparisons and bit operators, with Rhai's exact meaning.

use plotwright_language::maths;

use super::state::{Flow, Lowerer, Value, unsupported};
use crate::ir::{Binary, Comparison, Op, Reg, Source, Type, Unary};
use crate::natives::NO_ANSWER;
use crate::passes::folding;
use crate::{Shape, natives};

impl Lowerer<'_, '_> {
    pub(super) fn as_float(&mut self, value: &Value) -> Flow<Reg> {
        match value.shape {
            Shape::Int => Ok(self.int_to_float(value.parts[0])),
            Shape::Float => Ok(value.parts[0]),
            Shape::Number => Ok(value.parts[2]),
            Shape::Unit | Shape::Optional(_) => self.present(value).and_then(|inner| self.as_float(&inner)),
            ref other => unsupported(format!("{} where a number belongs", other.name())),
        }
    }

    pub(super) fn as_int(&mut self, value: &Value) -> Flow<Reg> {
        match value.shape {
            Shape::Int => Ok(value.parts[0]),
            Shape::Number => {
                self.code.push(Op::BailIf(value.parts[0]));
                Ok(value.parts[1])
            }
            Shape::Unit | Shape::Optional(_) => self.present(value).and_then(|inner| self.as_int(&inner)),
            ref other => unsupported(format!("{} where an integer belongs", other.name())),
        }
    }

    /// Applies `on_ints` if every operand is an integer, and otherwise `on_floats`. If that is known only at run time,
    /// both are computed, and `on_ints` gets a flag that is true when its result is unused and so must not bail.
    pub(super) fn numeric(
        &mut self,
        operands: &[&Value],
        on_ints: impl FnOnce(&mut Self, &[Reg], Option<Reg>) -> Reg,
        on_floats: impl FnOnce(&mut Self, &[Reg]) -> Reg,
    ) -> Flow {
        let floats: Vec<Reg> = operands.iter().map(|operand| self.as_float(operand)).collect::<Flow<_>>()?;
        let scalar = |this: &Self, reg: Reg| match this.code.regs[reg.0] {
            Type::Bool => Value::boolean(reg),
            Type::Int => Value::int(reg),
            Type::Float => Value::float(reg),
        };
        if operands.iter().any(|operand| operand.shape == Shape::Float) {
            let result = on_floats(self, &floats);
            return Ok(scalar(self, result));
        }
        let ints: Vec<Reg> =
            operands.iter().map(|operand| operand.parts[usize::from(operand.shape == Shape::Number)]).collect();
        let flags = operands.iter().filter(|operand| operand.shape == Shape::Number).map(|operand| operand.parts[0]);
        let any_float = flags.reduce(|a, b| self.code.binary(Binary::Or, a, b));
        let int = on_ints(self, &ints, any_float);
        let Some(any_float) = any_float else { return Ok(scalar(self, int)) };
        let float = on_floats(self, &floats);
        if self.code.regs[float.0] != Type::Float {
            let result = self.code.select(any_float, float, int);
            return Ok(scalar(self, result));
        }
        let converted = self.int_to_float(int);
        Ok(Value::new(Shape::Number, [any_float, int, self.code.select(any_float, float, converted)]))
    }

    pub(super) fn bail_if_used(&mut self, fault: Reg, is_unused: Option<Reg>) {
        let fault = is_unused.map_or(fault, |is_unused| {
            let is_used = self.code.unary(Unary::Not, is_unused);
            self.code.binary(Binary::And, fault, is_used)
        });
        self.code.push(Op::BailIf(fault));
    }

    pub(super) fn int_arithmetic(&mut self, op: Binary, a: Reg, mut b: Reg, is_unused: Option<Reg>) -> Reg {
        if let [Some(&a), Some(&b)] = [a, b].map(|reg| self.body.literals.get(&reg))
            && let Some(result) = folding::of_ints(op, a, b)
        {
            return self.literal(Shape::Int, result).parts[0];
        }
        if !matches!(op, Binary::Divide | Binary::Remainder) {
            let overflows = self.code.define(Type::Bool, Source::Overflows(op, a, b));
            self.bail_if_used(overflows, is_unused);
        } else if self.body.literals.get(&b).is_none_or(|&divisor| divisor <= 0) {
            let [by_zero, by_minus_one, of_lowest] = [(b, 0), (b, -1), (a, i64::MIN)]
                .map(|(reg, value)| self.code.compare_with(Comparison::Equal, reg, value));
            let overflows = self.code.binary(Binary::And, by_minus_one, of_lowest);
            let fault = self.code.binary(Binary::Or, by_zero, overflows);
            let one = self.code.int(1);
            self.bail_if_used(fault, is_unused);
            b = self.code.select(fault, one, b);
        }
        self.code.binary(op, a, b)
    }

    pub(super) fn operator(&mut self, operator: &str, a: &Value, b: &Value) -> Flow {
        if [a, b].iter().any(|operand| matches!(operand.shape, Shape::Unit | Shape::Optional(_))) {
            return self.optional_operator(operator, a, b);
        }
        let are_numbers = a.shape.is_number() && b.shape.is_number();
        let are_bools = a.shape == Shape::Bool && b.shape == Shape::Bool;
        let op = match operator {
            "+" if matches!([&a.shape, &b.shape], [Shape::Array(..), Shape::Array(..)]) => return self.joined(a, b),
            "+" => Binary::Add,
            "-" => Binary::Subtract,
            "*" => Binary::Multiply,
            "/" => Binary::Divide,
            "%" => Binary::Remainder,
            "&" => Binary::And,
            "|" => Binary::Or,
            "^" => Binary::Xor,
            "<<" => Binary::ShiftLeft,
            ">>" => Binary::ShiftRight,
            "**" if are_numbers => return self.numeric(&[a, b], Self::int_power, |this, x| this.maths_call("pow", x)),
            "==" | "!=" | "<" | "<=" if are_numbers => return self.comparison(operator, a, b),
            ">" | ">=" if are_numbers => return self.comparison(&operator.replace('>', "<"), b, a),
            "<" | "<=" | ">" | ">=" if a.shape == Shape::Char && b.shape == Shape::Char => {
                return self.operator(operator, &Value::int(a.parts[0]), &Value::int(b.parts[0]));
            }
            "==" | "!=" if are_bools || (a.shape.is_text() && b.shape.is_text()) => {
                let op = if operator == "==" { Comparison::Equal } else { Comparison::NotEqual };
                return Ok(Value::boolean(self.code.compare(op, a.parts[0], b.parts[0])));
            }
            "==" | "!=" if matches!([&a.shape, &b.shape], [Shape::Array(..), Shape::Array(..)]) => {
                let are_equal = self.arrays_are_equal(a, b)?;
                return Ok(self.equality(operator, are_equal));
            }
            _ => return unsupported(format!("`{operator}` on {} and {}", a.shape.name(), b.shape.name())),
        };
        match op {
            Binary::And | Binary::Or | Binary::Xor if are_bools => {
                Ok(Value::boolean(self.code.binary(op, a.parts[0], b.parts[0])))
            }
            _ if !are_numbers => unsupported(format!("`{operator}` on {} and {}", a.shape.name(), b.shape.name())),
            Binary::And | Binary::Or | Binary::Xor | Binary::ShiftLeft | Binary::ShiftRight => self.bitwise(op, a, b),
            _ => self.numeric(
                &[a, b],
                |this, x, is_unused| this.int_arithmetic(op, x[0], x[1], is_unused),
                |this, x| {
                    if op == Binary::Remainder { this.maths_call("%", x) } else { this.code.binary(op, x[0], x[1]) }
                },
            ),
        }
    }

    /// Turns the result of an equality test into that of `operator`, which is `==` or `!=`.
    pub(super) fn equality(&mut self, operator: &str, are_equal: Reg) -> Value {
        Value::boolean(if operator == "==" { are_equal } else { self.code.unary(Unary::Not, are_equal) })
    }

    /// Computes the new value for a compound assignment such as `+=`.
    pub(super) fn assigning_operator(&mut self, operator: &str, a: &Value, b: &Value) -> Flow {
        let operator = operator.trim_end_matches('=');
        if operator == "+" && matches!([&a.shape, &b.shape], [Shape::Array(..), Shape::Int]) {
            let last = self.array_of(std::slice::from_ref(b))?;
            return self.joined(a, &last);
        }
        self.operator(operator, a, b)
    }

    pub(super) fn bitwise(&mut self, op: Binary, a: &Value, b: &Value) -> Flow {
        let a = self.as_int(a)?;
        let b = self.as_int(b)?;
        if matches!(op, Binary::ShiftLeft | Binary::ShiftRight | Binary::UnsignedShiftRight) {
            self.code.bail_if_with(Comparison::Outside, b, 64);
        }
        Ok(Value::int(self.code.binary(op, a, b)))
    }

    fn int_power(&mut self, x: &[Reg], is_unused: Option<Reg>) -> Reg {
        if let Some(&exponent @ 1..=4) = self.body.literals.get(&x[1]) {
            return (1..exponent).fold(x[0], |power, _| self.int_arithmetic(Binary::Multiply, power, x[0], is_unused));
        }
        let power = self.code.call(natives::power as *const (), x);
        let fault = self.code.compare_with(Comparison::Equal, power, NO_ANSWER);
        self.bail_if_used(fault, is_unused);
        power
    }

    /// Calls the same function of `maths` as the interpreter does.
    pub(super) fn maths_call(&mut self, name: &str, floats: &[Reg]) -> Reg {
        match (name, maths::address(name, floats.len())) {
            ("sqrt", _) => self.code.unary(Unary::Sqrt, floats[0]),
            ("to_float", _) | (_, None) => floats[0],
            (_, Some(address)) => self.code.define(Type::Float, Source::Native(address, floats.to_vec())),
        }
    }

    fn comparison(&mut self, operator: &str, a: &Value, b: &Value) -> Flow {
        let op = match operator {
            "==" => Comparison::Equal,
            "!=" => Comparison::NotEqual,
            "<" => Comparison::Less,
            _ => Comparison::AtMost,
        };
        self.numeric(
            &[a, b],
            |this, x, _| this.code.compare(op, x[0], x[1]),
            |this, x| this.tolerant_comparison(op, x[0], x[1]),
        )
    }

    /// Rhai compares floats by `(b - a) / scale` against the machine epsilon, where the scale is the
    /// larger size, or 1 if their product is 0. Multiplying by 2^52 decides the same without dividing.
    fn tolerant_comparison(&mut self, op: Comparison, a: Reg, b: Reg) -> Reg {
        let code = &mut self.code;
        let gap = code.binary(Binary::Subtract, b, a);
        let inverse_epsilon = code.float(1.0 / f64::EPSILON);
        // Rhai's formula makes NaN equal to 0 and to nothing else, so NaN is left to the interpreter.
        code.bail_on_nan(a, b);
        let gap = code.binary(Binary::Multiply, gap, inverse_epsilon);
        let gap = match op {
            Comparison::Less => gap,
            Comparison::AtMost => code.unary(Unary::Negate, gap),
            _ => code.unary(Unary::Abs, gap),
        };
        let [size_a, size_b] = [a, b].map(|x| code.unary(Unary::Abs, x));
        let b_is_larger = code.compare(Comparison::Less, size_a, size_b);
        let larger = code.select(b_is_larger, size_b, size_a);
        let one = code.float(1.0);
        let [scaled, unscaled] = [larger, one].map(|scale| match op {
            Comparison::Equal => code.compare(Comparison::AtMost, gap, scale),
            Comparison::AtMost => code.compare(Comparison::Less, gap, scale),
            _ => code.compare(Comparison::Less, scale, gap),
        });
        let product = code.binary(Binary::Multiply, a, b);
        let is_unscaled = code.compare_with(Comparison::Equal, product, 0);
        let tolerant = code.select(is_unscaled, unscaled, scaled);
        // Infinities are compared exactly.
        let infinity = code.float(f64::INFINITY);
        let is_finite = code.compare(Comparison::Less, larger, infinity);
        let exact = code.compare(op, a, b);
        code.select(is_finite, tolerant, exact)
    }
}
