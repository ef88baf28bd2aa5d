//! Calls to the script's own functions. They are inlined, unless they are recursive.

use std::collections::HashSet;

use super::state::{Body, Flow, Frame, Lowerer, Merge, Pointer, SlotKey, Stop, Want, unsupported};
use super::value::Value;
use super::variables::{MUTATORS, changed_variable};
use crate::game::mix;
use crate::limits;
use crate::script::compile::ir::{CELL_BYTES, Comparison, Op, Reg, Source, Type};
use crate::script::syntax::tree::{At, Expr, Function, Kind};

const MAX_INLINE_DEPTH: usize = 24;
/// With the calls that are inlined below it, this stays within the interpreter's limit.
const MAX_RECURSION: usize = limits::CALL_DEPTH - MAX_INLINE_DEPTH - 2;

/// A recursive helper's slots: its result, then its parameters.
fn signature_key(function: &Function, index: usize) -> SlotKey {
    SlotKey { chain: u64::MAX, syntax: std::ptr::from_ref(function).addr(), which: index }
}

/// Rhai works out the indexes and arguments of `a[i].f(x)[j]` in an order of its own, before `a`. That
/// shows only when one of them leaves early.
fn exit_inside_chain(body: &Expr) -> Option<At> {
    let is_exit = |expr: &Expr| matches!(expr.kind, Kind::Return(_) | Kind::Break(_) | Kind::Continue);
    let mut found = None;
    body.any(&mut |expr| {
        let parts = expr.children();
        let is_link = matches!(expr.kind, Kind::Index(..) | Kind::Method(..)) && parts.len() > 1;
        if is_link && !matches!(parts[0].kind, Kind::Variable(_)) && expr.any(&mut { is_exit }) {
            found = Some(expr.at);
        }
        found.is_some()
    });
    found
}

impl<'a> Lowerer<'a, '_> {
    pub(super) fn frame(&mut self) -> &mut Frame<'a> {
        let innermost = self.body.frames.len() - 1;
        &mut self.body.frames[innermost]
    }

    pub(super) fn call(
        &mut self,
        site: &'a Expr,
        name: &str,
        arguments: &'a [Expr],
        is_method: bool,
        want: Want,
    ) -> Flow {
        let arity = arguments.len() - usize::from(is_method);
        let overloads = self.script.syntax.overloads(name, arity);
        let is_typed = is_method && overloads.iter().any(|function| function.receiver.is_some());
        let mut own = self.script.syntax.function(name, arity);
        if own.is_none() && MUTATORS.contains(&name) && !arguments.is_empty() {
            if is_typed {
                return unsupported(format!("a typed method called `{name}`"));
            }
            return self.mutate(name, arguments, is_method);
        }
        let mut values = self.operands(arguments)?;
        if is_typed {
            let Some(type_name) = values[0].shape.type_name() else {
                return unsupported(format!("a typed method on {}", values[0].shape.name()));
            };
            own = overloads.iter().find(|function| function.receiver.as_deref() == Some(type_name)).or(own);
        }
        let Some(function) = own else { return self.library(name, &values) };
        let this = is_method.then(|| values.remove(0));
        let is_under_way = self.body.frames.iter().any(|frame| std::ptr::eq(frame.function, function));
        match this {
            None if is_under_way => self.recurse(function, &values),
            _ if is_under_way => unsupported("a recursive method"),
            this => self.inline(function, site, this, values, want),
        }
    }

    pub(super) fn inline(
        &mut self,
        function: &'a Function,
        site: &Expr,
        this: Option<Value>,
        arguments: Vec<Value>,
        want: Want,
    ) -> Flow {
        if self.body.frames.len() == MAX_INLINE_DEPTH {
            return unsupported("helpers nested this deeply");
        }
        if let Some(at) = exit_inside_chain(&function.body) {
            let what = "`return`, `break` or `continue` in the middle of a chain of indexes and methods";
            return Err(Stop::Unsupported(what.to_owned(), Some(at)));
        }
        let on_return = Merge { key: self.key(site, 3), label: self.code.label(), want };
        let mut changed = HashSet::new();
        function.body.any(&mut |expr| {
            changed.extend(changed_variable(expr).map(str::to_owned));
            false
        });
        let chain = mix(on_return.key.chain, on_return.key.syntax as u64);
        self.body.frames.push(Frame { function, chain, scope: Vec::new(), changed, exits: None, on_return });
        let parameters =
            function.parameters.iter().map(String::as_str).zip(arguments).chain(this.map(|this| ("this", this)));
        let bound = parameters
            .enumerate()
            .try_for_each(|(index, (name, value))| self.bind(self.key(function, index), name, value));
        let outcome = bound.and_then(|()| self.expr(&function.body, want));
        self.body.frames.pop();
        self.arrive(on_return, outcome)?;
        self.merged(on_return)
    }

    /// The caller's frame holds the depth, the result and the arguments, in that order.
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
        let mut cells = self.shape_of(signature_key(function, 0)).cells().saturating_add(1);
        for (index, argument) in arguments.iter().enumerate() {
            cells = cells.saturating_add(self.widen(signature_key(function, index + 1), &argument.shape)?.cells());
        }
        let block = self.allocate(cells)?;
        let slots = self.signature(function, block);
        for (slot, argument) in slots[1..].iter().zip(arguments) {
            self.store(slot.address, &slot.shape, argument)?;
        }
        let enclosing = self.body.depth.unwrap_or_else(|| self.code.int(0));
        let depth = self.code.plus(enclosing, self.body.frames.len() as i64);
        let is_too_deep = self.code.compare_with(Comparison::Outside, depth, MAX_RECURSION as i64);
        let known = self.state.recursive.iter().position(|&known| std::ptr::eq(known, function));
        let index = known.unwrap_or_else(|| {
            self.state.recursive.push(function);
            self.state.recursive.len() - 1
        });
        self.state.has_loops = true;
        self.code.ops.extend([Op::BailIf(is_too_deep), Op::Store(block, 0, depth), Op::Call(index + 1, block)]);
        self.load(slots[0].address, &slots[0].shape)
    }

    pub(super) fn recursive_helpers(&mut self) -> Flow<()> {
        while let Some(&function) = self.state.recursive.get(self.state.lowered.functions.len() - 1) {
            self.body = Body::default();
            let outcome = self.recursive_helper(function);
            self.catch(outcome)?;
            self.state.lowered.functions.push(std::mem::take(&mut self.code));
        }
        Ok(())
    }

    fn recursive_helper(&mut self, function: &'a Function) -> Flow<()> {
        let block = self.code.define(Type::Int, Source::Arguments);
        let cost_before = self.state.lowered.cost;
        self.body.depth = Some(self.code.define(Type::Int, Source::Load(block, 0)));
        let slots = self.signature(function, block);
        let arguments = slots[1..].iter().map(|slot| self.load(slot.address, &slot.shape)).collect::<Flow<_>>()?;
        let result = self.inline(function, &function.body, None, arguments, Want::Value)?;
        self.charge(self.state.lowered.cost - cost_before);
        if self.widen(signature_key(function, 0), &result.shape)? == slots[0].shape {
            self.store(slots[0].address, &slots[0].shape, &result)?;
        }
        self.code.push(Op::Finish);
        Ok(())
    }
}
