//! Interval analysis: tracks the range of each integer, and removes overflow and index checks that cannot fail.

use std::collections::BTreeMap;

use crate::ir::{Binary, Comparison, Function, Label, Op, Reg, Source, Type, Unary};

/// At most this many variables are tracked, because every jump copies their ranges.
const MAX_TRACKED_VARS: usize = 32;

/// An inclusive range. `i128` holds the exact result of any one operation on two `i64`s.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Bounds {
    low: i128,
    high: i128,
}

/// The range of each variable, by its number. A variable that is missing may have any value.
type VarBounds = BTreeMap<usize, Bounds>;

struct IntervalAnalysis<'a> {
    types: &'a [Type],
    regs: Vec<Bounds>,
    /// The variables' ranges at the current operation, or `None` if it is unreachable.
    vars: Option<VarBounds>,
    /// For each label, the union of the variables' ranges over the jumps to it seen so far.
    at_labels: Vec<Option<VarBounds>>,
}

pub fn remove_redundant_checks(function: &mut Function) {
    let at_labels = loop_heads(function);
    let regs = vec![Bounds::ANY; function.regs.len()];
    let mut analysis = IntervalAnalysis { types: &function.regs, regs, vars: Some(VarBounds::new()), at_labels };
    function.ops.retain_mut(|op| analysis.visit(op));
}

/// Returns the initial ranges at each label. At the target of a backward jump, variables may have any value.
fn loop_heads(function: &Function) -> Vec<Option<VarBounds>> {
    let mut is_passed = vec![false; function.labels];
    let mut at_labels = vec![None; function.labels];
    for op in &function.ops {
        let targets = match *op {
            Op::Label(label) => {
                is_passed[label.0] = true;
                continue;
            }
            Op::Jump(label) => [label, label],
            Op::Branch(_, yes, no) => [yes, no],
            _ => continue,
        };
        for label in targets.into_iter().filter(|label| is_passed[label.0]) {
            at_labels[label.0] = Some(VarBounds::new());
        }
    }
    at_labels
}

impl IntervalAnalysis<'_> {
    /// Updates the ranges for one operation. Returns false if the operation is a check that can be removed.
    fn visit(&mut self, op: &mut Op) -> bool {
        match *op {
            Op::Let(reg, ref mut source) => {
                if self.is_never_true(source) {
                    *source = Source::Constant(0);
                }
                if self.types[reg.0] != Type::Float {
                    self.regs[reg.0] = self.of_source(source).filter(|bounds| bounds.fits()).unwrap_or(Bounds::ANY);
                }
            }
            Op::Set(var, reg) => {
                let bounds = self.regs[reg.0];
                if let Some(vars) = &mut self.vars {
                    vars.remove(&var.0);
                    if bounds != Bounds::ANY {
                        vars.insert(var.0, bounds);
                    }
                    if vars.len() > MAX_TRACKED_VARS {
                        // Forget the newest variable, whose block has most likely ended.
                        vars.pop_last();
                    }
                }
            }
            Op::Label(label) => {
                self.jump_to(label);
                self.vars = self.at_labels[label.0].take();
            }
            Op::Jump(label) => {
                self.jump_to(label);
                self.vars = None;
            }
            Op::Branch(_, yes, no) => {
                self.jump_to(yes);
                self.jump_to(no);
                self.vars = None;
            }
            Op::Bail | Op::Finish => self.vars = None,
            Op::BailIf(condition) => return self.regs[condition.0] != Bounds::exactly(0),
            Op::Store(..) | Op::Call(..) => {}
        }
        true
    }

    fn jump_to(&mut self, label: Label) {
        let Some(vars) = &self.vars else { return };
        match &mut self.at_labels[label.0] {
            None => self.at_labels[label.0] = Some(vars.clone()),
            Some(known) => known.retain(|var, bounds| {
                let Some(&other) = vars.get(var) else { return false };
                *bounds = bounds.union(other);
                true
            }),
        }
    }

    fn is_never_true(&self, source: &Source) -> bool {
        match *source {
            Source::Overflows(op, a, b) => self.of_binary(op, a, b).is_some_and(Bounds::fits),
            Source::Compare(op, a, b) if self.types[a.0] == Type::Int => {
                let [a, b] = [self.regs[a.0], self.regs[b.0]];
                match op {
                    Comparison::Equal => a.high < b.low || b.high < a.low,
                    Comparison::Outside => a.low >= 0 && a.high < b.low,
                    _ => false,
                }
            }
            _ => false,
        }
    }

    /// The range of an operation's exact result, which may exceed an `i64`. Returns `None` if it is unknown.
    fn of_source(&self, source: &Source) -> Option<Bounds> {
        match *source {
            Source::Constant(bits) => Some(Bounds::exactly(bits.cast_signed().into())),
            Source::Get(var) => self.vars.as_ref()?.get(&var.0).copied(),
            Source::Binary(op, a, b) => self.of_binary(op, a, b),
            Source::Select(_, yes, no) => Some(self.regs[yes.0].union(self.regs[no.0])),
            Source::Unary(op, a) => {
                let Bounds { low, high } = self.regs[a.0];
                match op {
                    Unary::Negate => Some(Bounds { low: -high, high: -low }),
                    Unary::Abs => Some(Bounds { low: 0, high: high.max(-low) }),
                    Unary::CountOnes | Unary::LeadingZeros | Unary::TrailingZeros => Some(Bounds { low: 0, high: 64 }),
                    _ => None,
                }
            }
            _ => None,
        }
    }

    fn of_binary(&self, op: Binary, a: Reg, b: Reg) -> Option<Bounds> {
        let [a, b] = [self.regs[a.0], self.regs[b.0]];
        match op {
            Binary::Add => Some(Bounds { low: a.low + b.low, high: a.high + b.high }),
            Binary::Subtract => Some(Bounds { low: a.low - b.high, high: a.high - b.low }),
            Binary::Multiply => {
                let corners = [a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high];
                corners.into_iter().map(Bounds::exactly).reduce(Bounds::union)
            }
            Binary::And if b.low >= 0 => Some(Bounds { low: 0, high: b.high }),
            _ => None,
        }
    }
}

impl Bounds {
    const ANY: Self = Self { low: i64::MIN as i128, high: i64::MAX as i128 };

    fn exactly(value: i128) -> Self {
        Self { low: value, high: value }
    }

    fn union(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    fn fits(self) -> bool {
        self.union(Self::ANY) == Self::ANY
    }
}
