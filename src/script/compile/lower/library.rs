//! The built-in functions that compile, in call and method form alike.

use super::state::{Flow, Lowerer, unsupported};
use super::value::{Shape, Value};
use crate::script::compile::ir::{Binary, Comparison, Op, Reg, Unary};
use crate::script::sandbox::maths;
use crate::script::syntax::names::plain;

impl Lowerer<'_, '_> {
    pub(super) fn library(&mut self, name: &str, arguments: &[Value]) -> Flow {
        let are_numbers = arguments.iter().all(|argument| argument.shape.is_number());
        let boolean = |reg: Reg| Value::new(Shape::Bool, [reg]);
        match (name, arguments) {
            (_, [Value { shape: Shape::Board(_) | Shape::Step, .. }, ..]) => self.host_method(name, arguments),
            ("PI", []) => Ok(Value::new(Shape::Float, [self.code.float(std::f64::consts::PI)])),
            ("E", []) => Ok(Value::new(Shape::Float, [self.code.float(std::f64::consts::E)])),
            ("!", [a]) if a.shape == Shape::Bool => Ok(boolean(self.code.unary(Unary::Not, a.parts[0]))),
            ("+", [a]) if are_numbers => Ok(a.clone()),
            ("-", [a]) => self.flip(Unary::Negate, a),
            ("abs", [a]) => self.flip(Unary::Abs, a),
            ("sign", [a]) => self.sign(a),
            ("to_int", [a]) if are_numbers => self.numeric(&[a], |_, x, _| x[0], |this, x| this.truncated(x[0])),
            ("min" | "max", [a, b]) if are_numbers => self.extreme(name == "max", a, b),
            ("is_odd" | "is_even", [a]) => {
                let int = self.as_int(a)?;
                let one = self.code.int(1);
                let bit = self.code.binary(Binary::And, int, one);
                Ok(boolean(self.code.compare_with(Comparison::Equal, bit, (name == "is_odd").into())))
            }
            (".." | "range" | "..=", [start, end]) => {
                let start = self.as_int(start)?;
                let end = self.as_int(end)?;
                let one = self.code.int(1);
                let end = if name == "..=" { self.int_arithmetic(Binary::Add, end, one, None) } else { end };
                Ok(Value::new(Shape::Range, [start, end]))
            }
            ("len" | "is_empty", [array @ Value { shape: Shape::Array(..), .. }]) => {
                let length = self.length(array);
                Ok(if name == "len" {
                    Value::new(Shape::Int, [length])
                } else {
                    boolean(self.code.compare_with(Comparison::Equal, length, 0))
                })
            }
            ("contains", [collection, item]) => self.contains(collection, item).map(boolean),
            (_, [a, b]) if !name.starts_with(char::is_alphabetic) => self.operator(name, a, b),
            _ if are_numbers && maths::address(name, arguments.len()).is_some() => {
                let floats: Vec<Reg> = arguments.iter().map(|argument| self.as_float(argument)).collect::<Flow<_>>()?;
                Ok(Value::new(Shape::Float, [self.maths_call(name, &floats)]))
            }
            ("print" | "debug", _) | (_, []) => unsupported(format!("`{}`", plain(name))),
            (_, [first, ..]) => unsupported(format!("`{}` on {}", plain(name), first.shape.name())),
        }
    }

    /// Negation and `abs`, neither of which the lowest integer survives.
    fn flip(&mut self, op: Unary, a: &Value) -> Flow {
        let on_ints = |this: &mut Self, x: &[Reg], is_unused: Option<Reg>| {
            let overflows = this.code.compare_with(Comparison::Equal, x[0], i64::MIN);
            this.bail_if_used(overflows, is_unused);
            this.code.unary(op, x[0])
        };
        self.numeric(&[a], on_ints, |this, x| this.code.unary(op, x[0]))
    }

    fn sign(&mut self, a: &Value) -> Flow {
        let float = self.as_float(a)?;
        self.bail_on_nan(float, float);
        let [is_negative, is_zero] =
            [Comparison::Less, Comparison::Equal].map(|op| self.code.compare_with(op, float, 0));
        let [minus_one, zero, one] = [-1, 0, 1].map(|sign| self.code.int(sign));
        let unless_zero = self.code.select(is_negative, minus_one, one);
        Ok(Value::new(Shape::Int, [self.code.select(is_zero, zero, unless_zero)]))
    }

    fn truncated(&mut self, float: Reg) -> Reg {
        let size = self.code.unary(Unary::Abs, float);
        let fits = self.code.compare_with(Comparison::AtMost, size, i64::MAX);
        self.code.bail_unless(fits);
        self.code.unary(Unary::ToInt, float)
    }

    fn extreme(&mut self, is_max: bool, a: &Value, b: &Value) -> Flow {
        // Equals give the first, as in Rhai. Written so, it is one instruction.
        let pick = move |this: &mut Self, x: &[Reg]| {
            let second_wins = if is_max {
                this.code.compare(Comparison::Less, x[0], x[1])
            } else {
                this.code.compare(Comparison::Less, x[1], x[0])
            };
            this.code.select(second_wins, x[1], x[0])
        };
        let on_floats = |this: &mut Self, x: &[Reg]| {
            this.bail_on_nan(x[0], x[1]);
            pick(this, x)
        };
        self.numeric(&[a, b], |this, x, _| pick(this, x), on_floats)
    }

    fn bail_on_nan(&mut self, a: Reg, b: Reg) {
        let is_nan = self.code.compare(Comparison::Outside, a, b);
        self.code.push(Op::BailIf(is_nan));
    }
}
