//! Loops. Short ones are unrolled, so that their indexes, and the constants that they read, are known at compile time.

use plotwright_language::{Expr, For, Kind, Loop};

use super::state::{Exits, Flow, Lowerer, SlotKey, Stop, Target, Value, Want, unsupported};
use super::unrolling::{Copies, MeasuredLoop};
use crate::Shape;
use crate::ir::{Binary, Comparison, Label, Op, Reg, Source, Type};

/// A guess at the number of iterations of a loop that does not show it.
const USUAL_ITERATIONS: i64 = 8;
/// The most stack cells that an unrolled body may use, since each copy of the body gets its own.
const MAX_ITERATION_CELLS: usize = 64;
/// A loop that always runs a known number of times, up to this one, pays its fuel once, at its end.
const MOST_ITERATIONS_ON_CREDIT: i64 = 1_024;

/// A loop that counts from 0.
pub struct Counting {
    pub key: SlotKey,
    pub count: Reg,
    /// Whether the body may jump out of the loop.
    pub may_leave: bool,
    /// The running result of a method such as `map` or `reduce`. Boards in it must be kept between iterations.
    pub accumulator: Option<SlotKey>,
}

/// How things stood before a loop was lowered.
#[derive(Clone, Copy)]
struct LoopStart {
    ops: usize,
    frame_cells: usize,
    batch_sites: usize,
    loops: usize,
    heat: f64,
}

impl<'a> Lowerer<'a, '_> {
    pub(super) fn repeat(&mut self, syntax: &Expr, repeat: &'a Loop, want: Want) -> Flow {
        let exits = Exits { on_break: self.merge(syntax, want), on_continue: self.code.label() };
        let end = self.code.label();
        let key = self.key(syntax, 0);
        // A copy for the first iteration knows what the variables start as, and many loops get no further.
        if self.unrolled.contains(&key) {
            let cost_before = self.state.lowered.cost;
            let on_continue = self.code.label();
            self.iteration(repeat, Exits { on_continue, ..exits }, end)?;
            self.code.push(Op::Label(on_continue));
            let cost = std::mem::replace(&mut self.state.lowered.cost, cost_before) - cost_before;
            self.charge(cost);
        }
        let start = self.begin_measuring(None);
        let upkeep = self.begin_upkeep();
        let head = self.code.label();
        self.code.push(Op::Label(head));
        self.iteration(repeat, exits, end)?;
        self.end_measuring(start, Some((key, Copies::First)));
        self.end_iteration(exits.on_continue, &upkeep)?;
        self.code.ops.extend([Op::Jump(head), Op::Label(end)]);
        if repeat.after_body.is_none() && matches!(repeat.condition.kind, Kind::Bool(true)) {
            self.code.push(Op::Bail);
        } else {
            self.jump_to_merge(exits.on_break, Ok(Value::unit()))?;
        }
        self.finish_merge(exits.on_break)
    }

    /// Lowers the condition and the body of a `loop`, `while` or `do`. It jumps to `end` if the condition stops the
    /// loop.
    fn iteration(&mut self, repeat: &'a Loop, exits: Exits, end: Label) -> Flow<()> {
        if repeat.after_body.is_none() {
            self.test(&repeat.condition, true, end)?;
        }
        let mut outcome = self.loop_body(exits, &repeat.body).map(drop);
        // `continue` skips the condition of a `do`, as it does in Rhai.
        if let Some(holds) = repeat.after_body {
            outcome = outcome.and_then(|()| self.test(&repeat.condition, holds, end));
        }
        self.catch(outcome).map(drop)
    }

    pub(super) fn for_each(&mut self, syntax: &'a Expr, each: &'a For, want: Want) -> Flow {
        let (over, step) = self.sequence(&each.over)?;
        let on_break = self.merge(syntax, want);
        let count = match (&over.shape, step) {
            (Shape::Array(..) | Shape::Moves, _) => self.length(&over),
            (Shape::Word | Shape::Chars, _) => self.text_length(over.parts[0]),
            (Shape::Range, _) => self.count_of(over.parts[0], over.parts[1], step)?,
            (other, _) => return unsupported(format!("a loop over {}", other.name())),
        };
        let may_leave = each.body.any(&mut |part| matches!(part.kind, Kind::Break(_) | Kind::Return(_)));
        let counting = Counting { key: self.key(syntax, 0), count, may_leave, accumulator: None };
        self.count_up(&counting, |this, index, on_continue| {
            let iteration = |this: &mut Self| {
                let item = this.item_of_sequence(&over, step, index)?;
                if let Some(name) = &each.counter {
                    this.bind(this.key(syntax, 2), name, Value::int(index))?;
                }
                this.bind(this.key(syntax, 0), &each.variable, item)?;
                this.loop_body(Exits { on_break, on_continue }, &each.body)
            };
            this.scoped(iteration).map(drop)
        })?;
        self.jump_to_merge(on_break, Ok(Value::unit()))?;
        self.finish_merge(on_break)
    }

    fn item_of_sequence(&mut self, over: &Value, step: Option<Reg>, index: Reg) -> Flow {
        match over.shape {
            Shape::Range => {
                let distance = step.map_or(index, |step| self.code.binary(Binary::Multiply, index, step));
                Ok(match [over.parts[0], distance].map(|reg| self.body.literals.get(&reg)) {
                    [Some(&start), Some(&distance)] => self.literal(Shape::Int, start + distance),
                    _ => Value::int(self.code.binary(Binary::Add, over.parts[0], distance)),
                })
            }
            Shape::Word | Shape::Chars => Ok(self.char_at(over.parts[0], index)),
            _ => self.item(over, index),
        }
    }

    /// Emits `body` for each index. It is also given the label that goes on to the next.
    pub(super) fn count_up(
        &mut self,
        counting: &Counting,
        mut body: impl FnMut(&mut Self, Reg, Label) -> Flow<()>,
    ) -> Flow<()> {
        let known_count = self.body.literals.get(&counting.count).copied().filter(|&count| count > 0);
        if let Some(count) = known_count
            && self.unrolled.contains(&counting.key)
        {
            return self.unroll(count, counting.may_leave, body);
        }
        let start = self.begin_measuring(known_count);
        let cost_before = self.state.lowered.cost;
        let mut upkeep = self.begin_upkeep();
        upkeep.roots.extend(counting.accumulator);
        let counter = self.begin_loop(counting.count);
        let next = self.code.label();
        let outcome = body(self, counter.index, next);
        self.catch(outcome)?;
        self.end_measuring(start, known_count.map(|count| (counting.key, Copies::Each(count as usize))));
        let pays_at_end = |&count: &i64| {
            count <= MOST_ITERATIONS_ON_CREDIT && !counting.may_leave && self.state.batch_sites == start.batch_sites
        };
        let Some(count) = known_count.filter(pays_at_end) else {
            self.end_iteration(next, &upkeep)?;
            self.end_loop(&counter);
            return Ok(());
        };
        self.code.push(Op::Label(next));
        self.end_loop(&counter);
        self.charge((self.state.lowered.cost - cost_before).max(1) * count);
        Ok(())
    }

    fn begin_measuring(&mut self, count: Option<i64>) -> LoopStart {
        let start = LoopStart {
            ops: self.code.ops.len(),
            frame_cells: self.code.frame_cells(),
            batch_sites: self.state.batch_sites,
            loops: self.state.loops.len(),
            heat: self.state.heat,
        };
        self.state.heat += (count.unwrap_or(USUAL_ITERATIONS) as f64).log2();
        start
    }

    fn end_measuring(&mut self, start: LoopStart, candidate: Option<(SlotKey, Copies)>) {
        let can_be_copied = self.code.frame_cells() - start.frame_cells <= MAX_ITERATION_CELLS
            && self.state.batch_sites == start.batch_sites
            && !matches!(self.target, Target::Call(..));
        self.state.loops.push(MeasuredLoop {
            candidate: candidate.filter(|_| can_be_copied),
            ops: self.code.ops.len() - start.ops,
            heat: std::mem::replace(&mut self.state.heat, start.heat),
            first_inside: start.loops,
        });
    }

    /// Emits one copy of the body for each iteration, and charges the same fuel as the loop would.
    fn unroll(
        &mut self,
        count: i64,
        may_leave: bool,
        mut body: impl FnMut(&mut Self, Reg, Label) -> Flow<()>,
    ) -> Flow<()> {
        let cost_before = self.state.lowered.cost;
        let mut unpaid = 0;
        for index in 0..count {
            self.state.lowered.cost = cost_before;
            let next = self.code.label();
            let literal = self.literal(Shape::Int, index).parts[0];
            let outcome = body(self, literal, next);
            self.catch(outcome)?;
            self.code.push(Op::Label(next));
            unpaid += (self.state.lowered.cost - cost_before).max(1);
            if may_leave || index + 1 == count {
                self.charge(std::mem::take(&mut unpaid));
            }
        }
        Ok(())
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
}
