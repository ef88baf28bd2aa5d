//! Lowers the built-in functions, whether they are written as `f(x)` or as `x.f()`.

use plotwright_language::{Expr, maths, plain};

use super::state::{Flow, Lowerer, Value, unsupported};
use crate::ir::{Binary, Comparison, Reg, Unary};
use crate::{Shape, natives};

impl Lowerer<'_, '_> {
    pub(super) fn library(&mut self, site: &Expr, name: &str, arguments: &[Value]) -> Flow {
        match (name, arguments) {
            ("==" | "!=" | "<" | "<=" | ">" | ">=", [a, b]) => return self.operator(name, a, b),
            ("type_of", [value]) => return self.type_of(value),
            ("contains" | "index_of", [array @ Value { shape: Shape::Array(..), .. }, sought]) => {
                return self.search_array(name, array, sought);
            }
            _ => {}
        }
        let arguments: Vec<Value> = arguments.iter().map(|argument| self.present(argument)).collect::<Flow<_>>()?;
        if let Some((first, rest)) = arguments.split_first() {
            if first.shape.is_board() || first.shape.is_step() {
                return self.host_method(site, name, first, rest);
            }
            if first.shape.is_text()
                && let Some(outcome) = self.text_function(name, &arguments)
            {
                return outcome;
            }
        }
        self.plain_function(site, name, &arguments)
    }

    fn plain_function(&mut self, site: &Expr, name: &str, arguments: &[Value]) -> Flow {
        let are_numbers = arguments.iter().all(|argument| argument.shape.is_number());
        let is_list = arguments.first().is_some_and(|first| matches!(first.shape, Shape::Array(..) | Shape::Moves));
        match (name, arguments) {
            ("PI", []) => Ok(Value::float(self.code.float(std::f64::consts::PI))),
            ("E", []) => Ok(Value::float(self.code.float(std::f64::consts::E))),
            ("!", [a]) if a.shape == Shape::Bool => Ok(Value::boolean(self.code.unary(Unary::Not, a.parts[0]))),
            ("+", [a]) if are_numbers => Ok(a.clone()),
            ("-", [a]) => self.negate_or_abs(Unary::Negate, a),
            ("abs", [a]) => self.negate_or_abs(Unary::Abs, a),
            ("sign", [a]) => self.sign(a),
            ("to_int", [a]) if are_numbers => self.numeric(&[a], |_, x, _| x[0], |this, x| this.truncated(x[0])),
            ("to_int", [a]) if a.shape == Shape::Bool => Ok(self.bool_to_int(a)),
            ("wrapping_add", [a, b]) => self.bitwise(Binary::Add, a, b),
            ("wrapping_sub", [a, b]) => self.bitwise(Binary::Subtract, a, b),
            ("wrapping_mul", [a, b]) => self.bitwise(Binary::Multiply, a, b),
            ("unsigned_shift_right", [a, b]) => self.bitwise(Binary::UnsignedShiftRight, a, b),
            ("sum" | "min" | "max", [array]) if is_list => self.fold(site, name, array),
            ("to_array", [range]) if range.shape == Shape::Range => self.listed(range.clone()),
            ("min" | "max", [a, b]) if are_numbers => self.min_or_max(name == "max", a, b),
            ("is_odd" | "is_even", [a]) => {
                let int = self.as_int(a)?;
                let bit = self.code.binary_with(Binary::And, int, 1);
                Ok(Value::boolean(self.code.compare_with(Comparison::Equal, bit, (name == "is_odd").into())))
            }
            (".." | "range" | "..=", [start, end]) => {
                let start = self.as_int(start)?;
                let end = self.as_int(end)?;
                let one = self.literal(Shape::Int, 1).parts[0];
                let end = if name == "..=" { self.int_arithmetic(Binary::Add, end, one, None) } else { end };
                Ok(Value::new(Shape::Range, [start, end]))
            }
            ("len", [array]) if is_list => Ok(Value::int(self.length(array))),
            ("is_empty", [array]) if is_list => {
                let length = self.length(array);
                Ok(Value::boolean(self.code.compare_with(Comparison::Equal, length, 0)))
            }
            ("contains" | "index_of", [array, sought]) if is_list => self.search_array(name, array, sought),
            ("contains", [collection, item]) => self.contains(collection, item).map(Value::boolean),
            ("extract", [array, range]) if is_list && range.shape == Shape::Range => self.extract_range(array, range),
            ("extract", [array, start, count @ ..]) if is_list && count.len() <= 1 => {
                let start = self.as_int(start)?;
                let count = count.first().map(|count| self.as_int(count)).transpose()?;
                self.extract(array, start, count)
            }
            ("to_string", [a]) if matches!(a.shape, Shape::Int | Shape::Number) => {
                let int = self.as_int(a)?;
                Ok(Value::new(Shape::Word, [self.native_int(natives::int_to_string as *const (), &[int])]))
            }
            ("get_bit", [a, bit]) => self.bit(a, bit),
            ("count_ones", [a]) => self.count_bits(Unary::CountOnes, a),
            ("leading_zeros", [a]) => self.count_bits(Unary::LeadingZeros, a),
            ("trailing_zeros", [a]) => self.count_bits(Unary::TrailingZeros, a),
            ("rand_float", []) => self.rand_float(),
            ("rand_int", [low, high]) => {
                let low = self.as_int(low)?;
                let high = self.as_int(high)?;
                self.rand_int(low, high).map(Value::int)
            }
            ("pick", [list]) if is_list => self.pick(list),
            (_, [a, b]) if !name.starts_with(char::is_alphabetic) => self.operator(name, a, b),
            _ if are_numbers && maths::address(name, arguments.len()).is_some() => {
                let floats: Vec<Reg> = arguments.iter().map(|argument| self.as_float(argument)).collect::<Flow<_>>()?;
                Ok(Value::float(self.maths_call(name, &floats)))
            }
            ("print" | "debug", _) | (_, []) => unsupported(format!("`{}`", plain(name))),
            (_, [first, ..]) => unsupported(format!("`{}` on {}", plain(name), first.shape.name())),
        }
    }

    /// Lowers `contains` or `index_of` on an array.
    fn search_array(&mut self, name: &str, array: &Value, sought: &Value) -> Flow {
        if name == "index_of"
            && let Some(Value { shape: Shape::Word, parts, .. }) = self.maybe(sought).inner
        {
            self.bail_if_function_name(parts[0]);
        }
        let index = self.index_of(array, sought)?;
        if name == "index_of" {
            return Ok(Value::int(index));
        }
        Ok(Value::boolean(self.code.compare_with(Comparison::NotEqual, index, -1)))
    }

    fn contains(&mut self, collection: &Value, sought: &Value) -> Flow<Reg> {
        match (&collection.shape, &sought.shape) {
            (Shape::Range, _) => {
                let int = self.as_int(sought)?;
                let after_start = self.code.compare(Comparison::AtMost, collection.parts[0], int);
                let before_end = self.code.compare(Comparison::Less, int, collection.parts[1]);
                Ok(self.code.binary(Binary::And, after_start, before_end))
            }
            (Shape::Map(_), Shape::Word) if !collection.shape.is_record() => Ok(self.has_key(collection, sought)),
            (other, _) => unsupported(format!("looking for {} in {}", sought.shape.name(), other.name())),
        }
    }

    pub(super) fn bool_to_int(&mut self, flag: &Value) -> Value {
        let [one, zero] = [1, 0].map(|number| self.code.int(number));
        Value::int(self.code.select(flag.parts[0], one, zero))
    }

    fn count_bits(&mut self, op: Unary, a: &Value) -> Flow {
        let int = self.as_int(a)?;
        Ok(Value::int(self.code.unary(op, int)))
    }

    /// Tests one bit of an integer. A negative index, which Rhai counts from the top bit, bails.
    pub(super) fn bit(&mut self, int: &Value, bit: &Value) -> Flow {
        let shifted = self.bitwise(Binary::ShiftRight, int, bit)?;
        let lowest = self.code.binary_with(Binary::And, shifted.parts[0], 1);
        Ok(Value::boolean(self.code.compare_with(Comparison::Equal, lowest, 1)))
    }

    /// Lowers negation or `abs`. Both overflow on `i64::MIN`, which bails.
    fn negate_or_abs(&mut self, op: Unary, a: &Value) -> Flow {
        let on_ints = |this: &mut Self, x: &[Reg], is_unused: Option<Reg>| {
            let overflows = this.code.compare_with(Comparison::Equal, x[0], i64::MIN);
            this.bail_if_used(overflows, is_unused);
            this.code.unary(op, x[0])
        };
        self.numeric(&[a], on_ints, |this, x| this.code.unary(op, x[0]))
    }

    fn sign(&mut self, a: &Value) -> Flow {
        let number = if a.shape == Shape::Int { a.parts[0] } else { self.as_float(a)? };
        if a.shape != Shape::Int {
            self.code.bail_on_nan(number, number);
        }
        let [is_negative, is_zero] =
            [Comparison::Less, Comparison::Equal].map(|op| self.code.compare_with(op, number, 0));
        let [minus_one, zero, one] = [-1, 0, 1].map(|sign| self.code.int(sign));
        let unless_zero = self.code.select(is_negative, minus_one, one);
        Ok(Value::int(self.code.select(is_zero, zero, unless_zero)))
    }

    fn truncated(&mut self, float: Reg) -> Reg {
        let size = self.code.unary(Unary::Abs, float);
        let fits = self.code.compare_with(Comparison::AtMost, size, i64::MAX);
        self.code.bail_unless(fits);
        self.code.unary(Unary::ToInt, float)
    }

    pub(super) fn min_or_max(&mut self, is_max: bool, a: &Value, b: &Value) -> Flow {
        // On a tie the first operand wins, as in Rhai. This form compiles to a single min or max instruction.
        let pick = move |this: &mut Self, x: &[Reg]| {
            let [less, more] = if is_max { [x[0], x[1]] } else { [x[1], x[0]] };
            let second_wins = this.code.compare(Comparison::Less, less, more);
            this.code.select(second_wins, x[1], x[0])
        };
        let on_floats = |this: &mut Self, x: &[Reg]| {
            this.code.bail_on_nan(x[0], x[1]);
            pick(this, x)
        };
        self.numeric(&[a, b], |this, x, _| pick(this, x), on_floats)
    }
}
