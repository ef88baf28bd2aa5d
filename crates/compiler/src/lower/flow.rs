//! Blocks, branches and loops.

use plotwright_language::{Expr, For, Kind, Loop, Pattern, Switch};

use super::state::{Exits, Flow, Lowerer, Merge, Stop, Value, Want, unsupported};
use crate::Shape;
use crate::ir::{Binary, Comparison, Label, Op, Reg, Source, Type, Unary};

impl<'a> Lowerer<'a, '_> {
    pub(super) fn merge(&mut self, syntax: &Expr, want: Want) -> Merge {
        Merge { key: self.key(syntax, 1), label: self.code.label(), want }
    }

    /// Ends a branch by storing its value and jumping to the merge point, unless the branch diverged.
    pub(super) fn jump_to_merge(&mut self, merge: Merge, outcome: Flow) -> Flow<()> {
        let Some(value) = self.catch(outcome)? else { return Ok(()) };
        let value = if merge.want == Want::Value { value } else { Value::unit() };
        self.set(merge.key, &value)?;
        self.code.push(Op::Jump(merge.label));
        Ok(())
    }

    pub(super) fn finish_merge(&mut self, merge: Merge) -> Flow {
        self.code.push(Op::Label(merge.label));
        self.get(merge.key)
    }

    pub(super) fn block(&mut self, statements: &'a [Expr], want: Want) -> Flow {
        let Some((last, earlier)) = statements.split_last() else { return Ok(Value::unit()) };
        self.scoped(|this| {
            earlier.iter().try_for_each(|statement| this.expr(statement, Want::Effect).map(drop))?;
            this.expr(last, want)
        })
    }

    pub(super) fn scoped(&mut self, lower: impl FnOnce(&mut Self) -> Flow) -> Flow {
        let outer = self.frame().scope.len();
        let outcome = lower(self);
        self.frame().scope.truncate(outer);
        outcome
    }

    /// Falls through if the condition equals `holds`, and jumps to `otherwise` if it does not.
    fn test(&mut self, condition: &'a Expr, holds: bool, otherwise: Label) -> Flow<()> {
        let value = self.value(condition)?;
        match self.present(&value)? {
            Value { shape: Shape::Bool, parts, .. } => {
                let passes = if holds { parts[0] } else { self.code.unary(Unary::Not, parts[0]) };
                self.code.only_if(passes, otherwise);
                Ok(())
            }
            other => Err(Stop::Unsupported(format!("{} as a condition", other.shape.name()), Some(condition.at))),
        }
    }

    /// `&&` stops at the first false, and `||` at the first true.
    pub(super) fn short_circuit(&mut self, syntax: &Expr, parts: &'a [Expr], stops_at: bool) -> Flow {
        let merge = self.merge(syntax, Want::Value);
        let stopped = self.code.label();
        let tested = parts.iter().try_for_each(|part| self.test(part, !stops_at, stopped));
        let outcome = tested.map(|()| Value::boolean(self.code.bool(!stops_at)));
        self.jump_to_merge(merge, outcome)?;
        self.code.push(Op::Label(stopped));
        let outcome = Value::boolean(self.code.bool(stops_at));
        self.jump_to_merge(merge, Ok(outcome))?;
        self.finish_merge(merge)
    }

    pub(super) fn conditional(&mut self, syntax: &Expr, [condition, yes, no]: &'a [Expr; 3], want: Want) -> Flow {
        let merge = self.merge(syntax, want);
        let otherwise = self.code.label();
        self.test(condition, true, otherwise)?;
        let outcome = self.expr(yes, want);
        self.jump_to_merge(merge, outcome)?;
        self.code.push(Op::Label(otherwise));
        let outcome = self.expr(no, want);
        self.jump_to_merge(merge, outcome)?;
        self.finish_merge(merge)
    }

    pub(super) fn switch(&mut self, syntax: &Expr, switch: &'a Switch, want: Want) -> Flow {
        let subject = self.value(&switch.subject)?;
        let subject = self.present(&subject)?;
        let merge = self.merge(syntax, want);
        if !subject.shape.is_number() && !matches!(subject.shape, Shape::Bool | Shape::Char | Shape::Word) {
            return unsupported(format!("a `switch` on {}", subject.shape.name()));
        }
        let mut arms: Vec<Option<Label>> = vec![None; switch.arms.len()];
        for (pattern, arm) in &switch.cases {
            let Some(matches) = self.matches(&subject, pattern)? else { continue };
            let next = self.code.label();
            self.code.only_if(matches, next);
            let guarded = self.test(&switch.arms[*arm][0], true, next);
            if self.catch(guarded)?.is_some() {
                let body = *arms[*arm].get_or_insert_with(|| self.code.label());
                self.code.push(Op::Jump(body));
            }
            self.code.push(Op::Label(next));
        }
        // A `_` case always matches, since Rhai allows no `if` guard on it.
        if switch.cases.iter().any(|(pattern, _)| matches!(pattern, Pattern::Anything)) {
            self.code.push(Op::Bail);
        } else {
            self.jump_to_merge(merge, Ok(Value::unit()))?;
        }
        for (label, [_, body]) in arms.into_iter().zip(&switch.arms) {
            let Some(label) = label else { continue };
            self.code.push(Op::Label(label));
            let outcome = self.expr(body, want);
            self.jump_to_merge(merge, outcome)?;
        }
        self.finish_merge(merge)
    }

    /// Tests a pattern, or returns `None` if it can never match. Literals match only their own type; ranges, any
    /// number.
    fn matches(&mut self, subject: &Value, pattern: &Pattern) -> Flow<Option<Reg>> {
        let parts = &subject.parts;
        Ok(match (pattern, &subject.shape) {
            (Pattern::Anything, _) => Some(self.code.bool(true)),
            (Pattern::Literal(Kind::Other(what, _)), _) => return unsupported(*what),
            (Pattern::Literal(Kind::Int(value)), Shape::Int) => {
                Some(self.code.compare_with(Comparison::Equal, parts[0], *value))
            }
            (Pattern::Literal(Kind::Int(value)), Shape::Number) => {
                let is_equal = self.code.compare_with(Comparison::Equal, parts[1], *value);
                let is_int = self.code.unary(Unary::Not, parts[0]);
                Some(self.code.binary(Binary::And, is_equal, is_int))
            }
            (Pattern::Literal(Kind::Bool(value)), Shape::Bool) => {
                Some(if *value { parts[0] } else { self.code.unary(Unary::Not, parts[0]) })
            }
            (Pattern::Literal(Kind::Char(value)), Shape::Char) => {
                Some(self.code.compare_with(Comparison::Equal, parts[0], *value as i64))
            }
            (Pattern::Literal(Kind::Text(text)), Shape::Word) => {
                let word = self.word(text);
                Some(self.code.compare(Comparison::Equal, parts[0], word.parts[0]))
            }
            (&Pattern::Range { start, end, inclusive }, shape) if shape.is_number() => {
                let mut within = |part: Reg| {
                    let upper = if inclusive { Comparison::AtMost } else { Comparison::Less };
                    let below = self.code.compare_with(upper, part, end);
                    let before = self.code.compare_with(Comparison::Less, part, start);
                    let after_start = self.code.unary(Unary::Not, before);
                    self.code.binary(Binary::And, below, after_start)
                };
                Some(match parts[..] {
                    [is_float, int, float] => {
                        let as_int = within(int);
                        let as_float = within(float);
                        self.code.select(is_float, as_float, as_int)
                    }
                    _ => within(parts[0]),
                })
            }
            _ => None,
        })
    }

    pub(super) fn repeat(&mut self, syntax: &Expr, repeat: &'a Loop, want: Want) -> Flow {
        let exits = self.exits(syntax, want);
        let upkeep = self.begin_upkeep();
        let head = self.code.label();
        let end = self.code.label();
        self.code.push(Op::Label(head));
        if repeat.after_body.is_none() {
            self.test(&repeat.condition, true, end)?;
        }
        let mut outcome = self.loop_body(exits, &repeat.body).map(drop);
        // `continue` skips the condition of a `do`, as it does in Rhai.
        if let Some(holds) = repeat.after_body {
            outcome = outcome.and_then(|()| self.test(&repeat.condition, holds, end));
        }
        self.catch(outcome)?;
        self.end_iteration(exits.on_continue, &upkeep)?;
        self.code.ops.extend([Op::Jump(head), Op::Label(end)]);
        if repeat.after_body.is_none() && matches!(repeat.condition.kind, Kind::Bool(true)) {
            self.code.push(Op::Bail);
        } else {
            self.jump_to_merge(exits.on_break, Ok(Value::unit()))?;
        }
        self.finish_merge(exits.on_break)
    }

    pub(super) fn for_each(&mut self, syntax: &'a Expr, each: &'a For, want: Want) -> Flow {
        let (over, step) = self.sequence(&each.over)?;
        let known_range = if step.is_none() { self.known_range(&over) } else { None };
        if let Some(range) = &known_range
            && self.unrolled.contains(&self.key(syntax, 0))
        {
            return self.unroll(syntax, each, &over, range.clone());
        }
        let size_before = self.code_size();
        let exits = self.exits(syntax, want);
        let count = match (&over.shape, step) {
            (Shape::Array(..) | Shape::Moves, _) => self.length(&over),
            (Shape::Word | Shape::Chars, _) => self.text_length(over.parts[0]),
            (Shape::Range, _) => self.count_of(over.parts[0], over.parts[1], step)?,
            (other, _) => return unsupported(format!("a loop over {}", other.name())),
        };
        let upkeep = self.begin_upkeep();
        let counter = self.begin_loop(count);
        let outcome = self.scoped(|this| {
            let item = match over.shape {
                Shape::Range => {
                    let distance =
                        step.map_or(counter.index, |step| this.code.binary(Binary::Multiply, counter.index, step));
                    Value::int(this.code.binary(Binary::Add, over.parts[0], distance))
                }
                Shape::Word | Shape::Chars => this.char_at(over.parts[0], counter.index),
                _ => this.item(&over, counter.index)?,
            };
            this.iteration(syntax, each, exits, Value::int(counter.index), item)
        });
        self.catch(outcome)?;
        if let Some(range) = known_range {
            self.consider_unrolling(syntax, each, range, size_before);
        }
        self.end_iteration(exits.on_continue, &upkeep)?;
        self.end_loop(&counter);
        self.jump_to_merge(exits.on_break, Ok(Value::unit()))?;
        self.finish_merge(exits.on_break)
    }

    pub(super) fn iteration(&mut self, syntax: &Expr, each: &'a For, exits: Exits, index: Value, item: Value) -> Flow {
        if let Some(name) = &each.counter {
            self.bind(self.key(syntax, 2), name, index)?;
        }
        self.bind(self.key(syntax, 0), &each.variable, item)?;
        self.loop_body(exits, &each.body)
    }

    /// Lowers what a `for` iterates over. The register is the step, if that is a `range(from, to, step)`.
    fn sequence(&mut self, over: &'a Expr) -> Flow<(Value, Option<Reg>)> {
        match &over.kind {
            Kind::Call(name, arguments)
                if name == "range" && arguments.len() == 3 && self.script.syntax.function(name, 3).is_none() =>
            {
                let ints: Vec<Reg> =
                    self.operands(arguments)?.iter().map(|value| self.as_int(value)).collect::<Flow<_>>()?;
                Ok((Value::new(Shape::Range, &ints[..2]), Some(ints[2])))
            }
            _ => {
                let over = self.value(over)?;
                let over = self.present(&over)?;
                Ok((self.owned(over)?, None))
            }
        }
    }

    /// The number of iterations over a range, which is zero or negative if the range is empty.
    fn count_of(&mut self, start: Reg, end: Reg, step: Option<Reg>) -> Flow<Reg> {
        let span = self.int_arithmetic(Binary::Subtract, end, start, None);
        let Some(step) = step else { return Ok(span) };
        // Rhai stops early where a step would overflow.
        for from in [start, end] {
            let overflows = self.code.define(Type::Bool, Source::Overflows(Binary::Add, from, step));
            self.code.push(Op::BailIf(overflows));
        }
        let whole = self.int_arithmetic(Binary::Divide, span, step, None);
        let rest = self.code.binary(Binary::Remainder, span, step);
        let signs = self.code.binary(Binary::Xor, span, step);
        let is_exact = self.code.compare_with(Comparison::Equal, rest, 0);
        let is_backwards = self.code.compare_with(Comparison::Less, signs, 0);
        let has_no_extra = self.code.binary(Binary::Or, is_exact, is_backwards);
        let rounded_up = self.code.plus(whole, 1);
        Ok(self.code.select(has_no_extra, whole, rounded_up))
    }

    pub(super) fn exits(&mut self, syntax: &Expr, want: Want) -> Exits {
        Exits { on_break: self.merge(syntax, want), on_continue: self.code.label() }
    }

    fn loop_body(&mut self, exits: Exits, body: &'a Expr) -> Flow {
        let outer = self.frame().exits.replace(exits);
        let outcome = self.expr(body, Want::Effect);
        self.frame().exits = outer;
        outcome
    }

    pub(super) fn break_loop(&mut self, value: Option<&'a Expr>) -> Flow {
        let Some(exits) = self.frame().exits else { return unsupported("`break` here") };
        self.jump_out(exits.on_break, value)
    }

    pub(super) fn continue_loop(&mut self) -> Flow {
        let Some(exits) = self.frame().exits else { return unsupported("`continue` here") };
        self.code.push(Op::Jump(exits.on_continue));
        Err(Stop::Diverges)
    }

    pub(super) fn leave(&mut self, value: Option<&'a Expr>) -> Flow {
        let merge = self.frame().on_return;
        self.jump_out(merge, value)
    }

    fn jump_out(&mut self, merge: Merge, value: Option<&'a Expr>) -> Flow {
        let outcome = value.map_or(Ok(Value::unit()), |value| self.expr(value, merge.want));
        self.jump_to_merge(merge, outcome)?;
        Err(Stop::Diverges)
    }
}
