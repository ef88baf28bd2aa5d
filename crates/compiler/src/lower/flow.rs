//! Blocks and branches, and the places where branches meet.

use plotwright_language::{Expr, Kind, Pattern, Switch};

use super::state::{Flow, Lowerer, Merge, MergedAddress, Stop, Value, Want, unsupported};
use crate::Shape;
use crate::ir::{Binary, Comparison, Label, Op, Reg, Type, Unary};

impl<'a> Lowerer<'a, '_> {
    pub(super) fn merge(&mut self, syntax: &Expr, want: Want) -> Merge {
        Merge { key: self.key(syntax, 1), label: self.code.label(), want }
    }

    /// Ends a branch by storing its value and jumping to the merge point, unless the branch diverged.
    pub(super) fn jump_to_merge(&mut self, merge: Merge, outcome: Flow) -> Flow<()> {
        let Some(value) = self.catch(outcome)? else { return Ok(()) };
        let value = if merge.want == Want::Value { value } else { Value::unit() };
        let shape = self.widen(merge.key, &value.shape)?;
        if shape.is_collection() {
            self.hand_over_address(merge, &shape, value)?;
        } else {
            self.set(merge.key, &value)?;
        }
        self.code.push(Op::Jump(merge.label));
        Ok(())
    }

    /// The collection is copied only if it must change its layout to match the other branches.
    fn hand_over_address(&mut self, merge: Merge, shape: &Shape, mut value: Value) -> Flow<()> {
        if !value.shape.is_laid_out_as(shape) {
            self.set(merge.key, &value)?;
            value = self.get(merge.key)?;
        }
        let first = || MergedAddress { var: self.code.var(Type::Int), is_borrowed: false };
        let merged = self.body.merged_addresses.entry(merge.key).or_insert_with(first);
        merged.is_borrowed |= value.is_borrowed;
        self.code.push(Op::Set(merged.var, value.parts[0]));
        Ok(())
    }

    pub(super) fn finish_merge(&mut self, merge: Merge) -> Flow {
        self.code.push(Op::Label(merge.label));
        let shape = self.shape_of(merge.key);
        match self.body.merged_addresses.remove(&merge.key) {
            Some(MergedAddress { var, is_borrowed }) => {
                Ok(Value { is_borrowed, shape, parts: vec![self.code.get(var)] })
            }
            None if shape.is_collection() => self.bail(),
            None => self.get(merge.key),
        }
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
    pub(super) fn test(&mut self, condition: &'a Expr, holds: bool, otherwise: Label) -> Flow<()> {
        let value = self.condition(condition)?;
        let passes = if holds { value } else { self.code.unary(Unary::Not, value) };
        self.code.only_if(passes, otherwise);
        Ok(())
    }

    pub(super) fn condition(&mut self, condition: &'a Expr) -> Flow<Reg> {
        let value = self.value(condition)?;
        match self.present(&value)? {
            Value { shape: Shape::Bool, parts, .. } => Ok(parts[0]),
            other => Err(Stop::Unsupported(format!("{} as a condition", other.shape.name()), Some(condition.at))),
        }
    }

    /// `&&` stops at the first false, and `||` at the first true.
    pub(super) fn short_circuit(&mut self, syntax: &Expr, parts: &'a [Expr], stops_at: bool) -> Flow {
        let merge = self.merge(syntax, Want::Value);
        let stopped = self.code.label();
        let heat = self.state.heat;
        let tested = parts.iter().try_for_each(|part| {
            self.test(part, !stops_at, stopped)?;
            self.state.heat -= 1.0;
            Ok(())
        });
        self.state.heat = heat;
        let outcome = tested.map(|()| Value::boolean(self.code.bool(!stops_at)));
        self.jump_to_merge(merge, outcome)?;
        self.code.push(Op::Label(stopped));
        let outcome = Value::boolean(self.code.bool(stops_at));
        self.jump_to_merge(merge, Ok(outcome))?;
        self.finish_merge(merge)
    }

    pub(super) fn conditional(&mut self, syntax: &Expr, parts: &'a [Expr; 3], want: Want) -> Flow {
        if let Some(outcome) = self.conditional_push(parts) {
            return outcome;
        }
        let [condition, yes, no] = parts;
        let merge = self.merge(syntax, want);
        let otherwise = self.code.label();
        self.test(condition, true, otherwise)?;
        self.state.heat -= 1.0;
        let outcome = self.expr(yes, want);
        self.jump_to_merge(merge, outcome)?;
        self.code.push(Op::Label(otherwise));
        let outcome = self.expr(no, want);
        self.state.heat += 1.0;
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

    pub(super) fn leave(&mut self, value: Option<&'a Expr>) -> Flow {
        let merge = self.frame().on_return;
        self.jump_out(merge, value)
    }

    pub(super) fn jump_out(&mut self, merge: Merge, value: Option<&'a Expr>) -> Flow {
        let outcome = value.map_or(Ok(Value::unit()), |value| self.expr(value, merge.want));
        self.jump_to_merge(merge, outcome)?;
        Err(Stop::Diverges)
    }
}
