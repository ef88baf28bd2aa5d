//! Calls to the script's own functions. They are inlined, unless they are recursive.

use plotwright_core::{limits, mix};
use plotwright_language::{Expr, Function, Kind};

use super::effects::{MUTATORS, changed_in, changing_method, check_evaluation_order};
use super::state::{Binding, Body, Flow, Frame, Lowerer, Merge, Pointer, SlotKey, Value, Variable, Want, unsupported};
use crate::context::field;
use crate::ir::{CELL_BYTES, Comparison, Op, Reg, Source, Type};
use crate::{Field, Shape};

const MAX_INLINE_DEPTH: usize = 24;
/// The deepest that compiled code may recurse. Adding the inlined calls still stays within Rhai's depth limit.
pub const MAX_RECURSION: usize = limits::CALL_DEPTH - MAX_INLINE_DEPTH - 2;

/// The slot of a recursive helper's result (index 0) or of one of its parameters (from index 1).
fn signature_key(function: &Function, index: usize) -> SlotKey {
    SlotKey { chain: u64::MAX, syntax: std::ptr::from_ref(function).addr(), which: index }
}

fn refuse_closures(function: &str, arguments: &[Expr]) -> Flow<()> {
    if arguments.iter().any(|argument| matches!(argument.kind, Kind::Closure(..))) {
        return unsupported(format!("a closure that is given to `{function}`"));
    }
    Ok(())
}

/// One call of a script's function or of a closure.
pub struct Call {
    /// The slot for the result.
    pub key: SlotKey,
    pub arguments: Vec<Value>,
    pub this: Option<Value>,
    pub may_change_this: bool,
    pub want: Want,
}

impl Call {
    /// A call that has no `this`, and whose value is used.
    pub fn plain(key: SlotKey, arguments: Vec<Value>) -> Self {
        Self { key, arguments, this: None, may_change_this: false, want: Want::Value }
    }
}

pub struct Returned {
    pub value: Value,
    /// The final value of `this`, if the callee may have mutated it.
    pub changed_this: Option<Value>,
}

impl<'a> Lowerer<'a, '_> {
    pub(super) fn frame(&mut self) -> &mut Frame<'a> {
        let innermost = self.body.frames.len() - 1;
        &mut self.body.frames[innermost]
    }

    pub(super) fn call(&mut self, site: &'a Expr, name: &str, arguments: &'a [Expr], want: Want) -> Flow {
        let is_method = matches!(site.kind, Kind::Method(..));
        let script = self.script;
        if let Some(call) = changing_method(site, &script.syntax) {
            return self.call_to_change(site, call, arguments, want);
        }
        let arity = arguments.len() - usize::from(is_method);
        let overloads = self.script.syntax.overloads(name, arity);
        let is_typed = is_method && overloads.iter().any(|function| function.receiver.is_some());
        let mut own = self.script.syntax.function(name, arity);
        if own.is_none() && MUTATORS.contains(&name) && !arguments.is_empty() {
            if is_typed {
                return unsupported(format!("a typed method called `{name}`"));
            }
            if name == "retain" && is_method && want == Want::Effect {
                return self.retain(site, arguments);
            }
            if let Some(outcome) = self.sort_with_callback(site, name, arguments) {
                return outcome;
            }
            refuse_closures(name, arguments)?;
            return self.mutate(name, arguments, is_method);
        }
        if own.is_none() && !is_typed {
            if let Some(outcome) = self.with_callback(site, name, arguments) {
                return outcome;
            }
            if let Some(outcome) = self.moves_after_sample(name, arguments) {
                return outcome;
            }
            refuse_closures(name, arguments)?;
        }
        let mut values = self.operands(arguments)?;
        if is_typed {
            values[0] = self.present(&values[0])?;
            let Some(type_name) = values[0].shape.type_name() else {
                return unsupported(format!("a typed method on {}", values[0].shape.name()));
            };
            own = overloads.iter().find(|function| function.receiver.as_deref() == Some(type_name)).or(own);
        }
        let Some(function) = own else { return self.library(site, name, &values) };
        let this = is_method.then(|| values.remove(0));
        self.call_function(function, Call { this, want, ..Call::plain(self.key(site, 3), values) })
    }

    /// Inlines a method that mutates `this`, which becomes another name for the caller's variable.
    fn call_to_change(&mut self, site: &Expr, call: (&str, &'a Function), arguments: &'a [Expr], want: Want) -> Flow {
        let (name, function) = call;
        if self.is_being_inlined(function) {
            return unsupported("a recursive method");
        }
        let variable = self.changing(name)?;
        // An argument may be a part of that variable, and must keep the value that it has now.
        let values = self.operands(&arguments[1..])?;
        let arguments = values.into_iter().map(|value| self.owned(value)).collect::<Flow<_>>()?;
        let call = Call { may_change_this: true, want, ..Call::plain(self.key(site, 3), arguments) };
        check_evaluation_order(&function.body, self.random_functions)?;
        let mut frame = self.new_frame(function, &function.body, &call)?;
        frame.scope.push(Variable { name: "this", binding: Binding::Changing(variable) });
        Ok(self.run_frame(frame, &function.parameters, &function.body, call)?.value)
    }

    fn is_being_inlined(&self, function: &Function) -> bool {
        self.body.frames.iter().any(|frame| std::ptr::eq(frame.function, function))
    }

    /// Inlines a call, or emits a real one if it is recursive.
    pub(super) fn call_function(&mut self, function: &'a Function, call: Call) -> Flow {
        if !self.is_being_inlined(function) {
            return Ok(self.inline(function, call)?.value);
        }
        if call.this.is_some() { unsupported("a recursive method") } else { self.recurse(function, &call.arguments) }
    }

    /// Lowers a call that Rhai would make from inside a built-in function, which adds one level of call depth.
    pub(super) fn through_library<T>(&mut self, call: impl FnOnce(&mut Self) -> T) -> T {
        self.body.library_calls += 1;
        let outcome = call(self);
        self.body.library_calls -= 1;
        outcome
    }

    /// Inlines the function that is being compiled. It ignores any arguments for which it has no parameter.
    pub(super) fn inline_entry(&mut self, function: &'a Function, arguments: Vec<Value>) -> Flow {
        Ok(self.inline(function, Call::plain(self.key(function, usize::MAX), arguments))?.value)
    }

    fn inline(&mut self, function: &'a Function, call: Call) -> Flow<Returned> {
        check_evaluation_order(&function.body, self.random_functions)?;
        let frame = self.new_frame(function, &function.body, &call)?;
        self.run_frame(frame, &function.parameters, &function.body, call)
    }

    /// Inlines a closure, which can read and mutate the variables of the enclosing scope.
    pub(super) fn inline_closure(&mut self, parameters: &'a [String], body: &'a Expr, call: Call) -> Flow<Returned> {
        let enclosing = self.frame().function;
        let mut frame = self.new_frame(enclosing, body, &call)?;
        frame.scope = self.frame().scope.iter().filter(|variable| variable.name != "this").cloned().collect();
        self.run_frame(frame, parameters, body, call)
    }

    fn new_frame(&mut self, function: &'a Function, body: &'a Expr, call: &Call) -> Flow<Frame<'a>> {
        let Call { key, may_change_this, want, .. } = *call;
        if self.call_levels() >= MAX_INLINE_DEPTH {
            return unsupported("helpers nested this deeply");
        }
        Ok(Frame {
            function,
            chain: mix(mix(key.chain, key.syntax as u64), key.which as u64),
            scope: Vec::new(),
            changed: changed_in(body, &self.script.syntax),
            may_change_this,
            exits: None,
            on_return: Merge { key, label: self.code.label(), want },
        })
    }

    fn run_frame(&mut self, frame: Frame<'a>, parameters: &'a [String], body: &'a Expr, call: Call) -> Flow<Returned> {
        let Call { arguments, this, may_change_this, .. } = call;
        let on_return = frame.on_return;
        let is_lent_something =
            arguments.iter().chain(&this).any(|value| value.is_borrowed && value.shape.is_collection());
        let sees_outer_variables = !frame.scope.is_empty();
        let has_own_this = this.is_some();
        self.body.frames.push(frame);
        let this_key = self.key(body, usize::MAX);
        let bind = |(parameter, value): (&'a String, Value)| self.bind(self.key(parameter, 0), parameter, value);
        let mut bound = parameters.iter().zip(arguments).try_for_each(bind);
        if let Some(this) = this {
            bound = bound.and_then(|()| self.bind(this_key, "this", this));
        }
        let outcome = bound.and_then(|()| self.expr(body, on_return.want));
        self.body.frames.pop();
        self.jump_to_merge(on_return, outcome)?;
        let mut value = self.finish_merge(on_return)?;
        // The callee's own variables change no more, so a result that lies in one of them needs no copy.
        value.is_borrowed = is_lent_something || (value.is_borrowed && sees_outer_variables);
        let changed_this = if may_change_this && has_own_this { Some(self.get(this_key)?) } else { None };
        Ok(Returned { value, changed_this })
    }

    fn call_levels(&self) -> usize {
        self.body.frames.len() + self.body.library_calls
    }

    /// Pointers to a recursive call's result and arguments. They follow the call depth, which is `block`'s first cell.
    fn signature(&mut self, function: &Function, block: Reg) -> Vec<Pointer> {
        let mut cell = 1;
        let mut slot = |index: usize| {
            let shape = self.shape_of(signature_key(function, index));
            let address = self.code.plus(block, cell * CELL_BYTES);
            cell += shape.cells() as i64;
            Pointer { address, shape }
        };
        (0..=function.parameters.len()).map(&mut slot).collect()
    }

    fn recurse(&mut self, function: &'a Function, arguments: &[Value]) -> Flow {
        let mut shapes = vec![Shape::Int, self.shape_of(signature_key(function, 0))];
        for (index, argument) in arguments.iter().enumerate() {
            shapes.push(self.widen(signature_key(function, index + 1), &argument.shape)?);
        }
        let unnamed = |shape| Field { name: String::new(), shape };
        let block = self.allocate(&Shape::Map(shapes.into_iter().map(unnamed).collect()))?;
        let slots = self.signature(function, block);
        for (slot, argument) in slots[1..].iter().zip(arguments) {
            self.store(slot.address, &slot.shape, argument)?;
        }
        let enclosing = self.body.depth.unwrap_or_else(|| self.context(field::CALL_LEVEL));
        let depth = self.code.plus(enclosing, self.call_levels() as i64);
        let is_too_deep = self.code.compare_with(Comparison::Outside, depth, MAX_RECURSION as i64);
        let known = self.state.recursive.iter().position(|&known| std::ptr::eq(known, function));
        let index = known.unwrap_or_else(|| {
            self.state.recursive.push(function);
            self.state.recursive.len() - 1
        });
        self.note_new_batch();
        self.code.ops.extend([Op::BailIf(is_too_deep), Op::Store(block, 0, depth), Op::Call(index + 1, block)]);
        self.load(slots[0].address, &slots[0].shape)
    }

    pub(super) fn recursive_helpers(&mut self) -> Flow<()> {
        while let Some(&function) = self.state.recursive.get(self.state.lowered.functions.len() - 1) {
            self.body = Body::default();
            let outcome = self.recursive_helper(function);
            self.catch(outcome)?;
            // A result in the heap must outlive the call.
            self.finish_function(!self.shape_of(signature_key(function, 0)).has_part_in_heap());
        }
        Ok(())
    }

    fn recursive_helper(&mut self, function: &'a Function) -> Flow<()> {
        let block = self.code.define(Type::Int, Source::Arguments);
        let cost_before = self.state.lowered.cost;
        self.body.depth = Some(self.code.define(Type::Int, Source::Load(block, 0)));
        let slots = self.signature(function, block);
        let arguments = slots[1..].iter().map(|slot| self.load(slot.address, &slot.shape)).collect::<Flow<_>>()?;
        let result = self.inline(function, Call::plain(self.key(function, usize::MAX - 1), arguments))?.value;
        self.charge(self.state.lowered.cost - cost_before);
        if self.widen(signature_key(function, 0), &result.shape)? == slots[0].shape {
            self.store(slots[0].address, &slots[0].shape, &result)?;
        }
        self.code.push(Op::Finish);
        Ok(())
    }
}
