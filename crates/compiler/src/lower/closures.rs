//! Lowers array methods that take a callback, such as `map`. Each becomes a loop with the callback inlined.

use plotwright_language::{Expr, Function, Kind};

use super::calls::Call;
use super::effects::changed_variable;
use super::loops::Counting;
use super::state::{Flow, Lowerer, Merge, SlotKey, Value, Want, unsupported};
use crate::ir::{Comparison, Label, Op, Reg, Unary};
use crate::{MOST_MOVES, Shape};

/// The slots of one such call: its result, its accumulator, and its callback's result.
const RESULT: usize = 1;
const ACCUMULATOR: usize = 2;
const CALLBACK: usize = 3;

#[derive(Clone, Copy, PartialEq)]
enum Method {
    Map,
    Filter,
    Reduce,
    All,
    Some,
    ForEach,
    Find,
    IndexOf,
}

#[derive(Clone, Copy)]
enum Callback<'a> {
    Closure(&'a [String], &'a Expr),
    Function(&'a Function),
}

/// One call of such a method, while its loop is being lowered.
struct CallbackLoop<'a> {
    site: &'a Expr,
    method: Method,
    receiver: &'a Expr,
    callback: Callback<'a>,
    list: Value,
    /// The merge point to which a method such as `find` jumps when it stops early.
    result: Merge,
    /// The slot of the array that `map` or `filter` builds, or of the running value of `reduce`.
    accumulator: SlotKey,
}

struct Iteration {
    item: Value,
    index: Reg,
    next: Label,
}

impl Method {
    fn named(name: &str, arguments: usize) -> Option<Self> {
        match (name, arguments) {
            ("map", 2) => Some(Self::Map),
            ("filter", 2) => Some(Self::Filter),
            ("reduce", 2 | 3) => Some(Self::Reduce),
            ("all", 2) => Some(Self::All),
            ("some", 2) => Some(Self::Some),
            ("for_each", 2) => Some(Self::ForEach),
            ("find", 2) => Some(Self::Find),
            ("index_of", 2) => Some(Self::IndexOf),
            _ => None,
        }
    }
}

impl<'a> Lowerer<'a, '_> {
    /// Lowers an array method with a callback. Returns `None` if this call is not one.
    pub(super) fn with_callback(&mut self, site: &'a Expr, name: &str, arguments: &'a [Expr]) -> Option<Flow> {
        let method = Method::named(name, arguments.len())?;
        let callback = self.callback(&arguments[1])?;
        Some(self.callback_loop(site, method, arguments, callback))
    }

    /// Lowers `retain` as a `filter` in place. This is valid only if its result, the removed items, is unused.
    pub(super) fn retain(&mut self, site: &'a Expr, arguments: &'a [Expr]) -> Flow {
        let Some(callback) = arguments.get(1).and_then(|callback| self.callback(callback)) else {
            return unsupported("this use of `retain`");
        };
        let kept = self.callback_loop(site, Method::Filter, arguments, callback)?;
        let place = self.collection_place(&arguments[0])?;
        self.store_in(&place, &kept)?;
        Ok(Value::unit())
    }

    fn callback(&self, expr: &'a Expr) -> Option<Callback<'a>> {
        match &expr.kind {
            Kind::Closure(parameters, body) => Some(Callback::Closure(parameters, body)),
            Kind::Variable(name) if self.binding(name).is_none() && !self.script.constants.contains_key(name) => {
                let mut named = self.script.syntax.functions.iter().filter(|function| function.name == *name);
                let function = named.next().filter(|function| function.receiver.is_none())?;
                named.next().is_none().then_some(Callback::Function(function))
            }
            _ => None,
        }
    }

    fn callback_loop(&mut self, site: &'a Expr, method: Method, arguments: &'a [Expr], callback: Callback<'a>) -> Flow {
        let receiver = &arguments[0];
        if let Some(root) = receiver.root_variable() {
            let changes_items = changed_variable(site, &self.script.syntax).is_some();
            let reads_root = |part: &Expr| matches!(&part.kind, Kind::Variable(name) if name == root);
            if arguments[1].any(&mut |part| {
                changed_variable(part, &self.script.syntax) == Some(root) || (changes_items && reads_root(part))
            }) {
                return unsupported("a closure that uses an array while that array is being changed");
            }
        }
        let list = self.operand(receiver)?;
        let mut list = self.present(&list)?;
        // A list that a helper returned may share memory with a variable that the closure changes, so it is copied.
        let changes_a_variable = arguments[1].any(&mut |part| changed_variable(part, &self.script.syntax).is_some());
        if changes_a_variable && !matches!(receiver.kind, Kind::Variable(_)) {
            list = self.owned(list)?;
        }
        if !matches!(list.shape, Shape::Array(..) | Shape::Moves) {
            return unsupported(format!("a closure given to a method of {}", list.shape.name()));
        }
        let result = Merge { key: self.key(site, RESULT), label: self.code.label(), want: Want::Value };
        let call =
            CallbackLoop { site, method, receiver, callback, list, result, accumulator: self.key(site, ACCUMULATOR) };
        self.init_accumulator(&call, arguments.get(2))?;

        let counting = Counting {
            key: self.key(site, 0),
            count: self.length(&call.list),
            may_leave: matches!(method, Method::All | Method::Some | Method::Find | Method::IndexOf),
            accumulator: Some(call.accumulator),
        };
        self.count_up(&counting, |this, index, next| {
            let item = this.item(&call.list, index)?;
            this.visit(&call, Iteration { item, index, next })
        })?;

        let at_the_end = match method {
            Method::Map | Method::Filter | Method::Reduce => return self.get(call.accumulator),
            Method::All | Method::Some => Value::boolean(self.code.bool(method == Method::All)),
            Method::IndexOf => Value::int(self.code.int(-1)),
            Method::ForEach | Method::Find => Value::unit(),
        };
        self.jump_to_merge(result, Ok(at_the_end))?;
        self.finish_merge(result)
    }

    fn init_accumulator(&mut self, call: &CallbackLoop<'a>, initial: Option<&'a Expr>) -> Flow<()> {
        let start = match (call.method, initial) {
            (Method::Map | Method::Filter, _) => self.array_of(&[])?,
            (Method::Reduce, Some(initial)) => self.operand(initial)?,
            _ => Value::unit(),
        };
        self.set(call.accumulator, &start)
    }

    fn visit(&mut self, call: &CallbackLoop<'a>, iteration: Iteration) -> Flow<()> {
        let so_far = match call.method {
            Method::Reduce => Some(self.get(call.accumulator)?),
            _ => None,
        };
        let answer = self.call_back(call, &iteration, so_far)?;
        match call.method {
            Method::ForEach => return Ok(()),
            Method::Map => return self.push_result(call, &answer),
            Method::Reduce => return self.set(call.accumulator, &answer),
            _ => {}
        }
        let passes = self.is_true(&answer);
        let stops = match call.method {
            Method::All => self.code.unary(Unary::Not, passes),
            _ => passes,
        };
        self.code.only_if(stops, iteration.next);
        let found = match call.method {
            Method::Filter => return self.push_result(call, &iteration.item),
            Method::Find => iteration.item,
            Method::IndexOf => Value::int(iteration.index),
            _ => Value::boolean(passes),
        };
        self.jump_to_merge(call.result, Ok(found))
    }

    /// Tests a predicate's result. As in Rhai, any value other than `true` counts as false.
    fn is_true(&mut self, answer: &Value) -> Reg {
        match self.maybe(answer).inner {
            Some(Value { shape: Shape::Bool, parts, .. }) => parts[0],
            _ => self.code.bool(false),
        }
    }

    fn push_result(&mut self, call: &CallbackLoop<'a>, item: &Value) -> Flow<()> {
        let capacity = match call.list.shape {
            Shape::Array(_, capacity, _) => capacity,
            _ => MOST_MOVES,
        };
        let shape = self.widen(call.accumulator, &Shape::array(item.shape.clone(), capacity))?;
        let Shape::Array(item_shape, capacity, _) = &shape else { return self.bail() };
        let array = self.get(call.accumulator)?;
        let length = self.length(&array);
        let has_room = self.code.compare_with(Comparison::Less, length, *capacity as i64);
        self.code.bail_unless(has_room);
        let address = self.item_address(array.parts[0], item_shape, length);
        self.store(address, item_shape, item)?;
        let longer = self.code.plus(length, 1);
        self.code.push(Op::Store(array.parts[0], 0, longer));
        Ok(())
    }

    /// As in Rhai, the number of parameters says whether the item is one of them or is `this`, and whether the index
    /// follows. `for_each` never makes the item a parameter.
    fn call_back(&mut self, call: &CallbackLoop<'a>, iteration: &Iteration, so_far: Option<Value>) -> Flow {
        let parameters = match call.callback {
            Callback::Closure(parameters, _) => parameters.len(),
            Callback::Function(function) => function.parameters.len(),
        };
        let mut arguments: Vec<Value> = so_far.into_iter().collect();
        let mut this = Some(iteration.item.clone());
        if arguments.len() < parameters && call.method != Method::ForEach {
            arguments.extend(this.take());
        }
        if arguments.len() < parameters {
            arguments.push(Value::int(iteration.index));
        }
        if arguments.len() != parameters {
            return unsupported("a closure with this many parameters here");
        }
        let key = self.key(call.site, CALLBACK);
        let want = if call.method == Method::ForEach { Want::Effect } else { Want::Value };
        let mut inner = Call { key, arguments, this, may_change_this: false, want };
        match call.callback {
            Callback::Function(function) => self.through_library(|lowerer| lowerer.call_function(function, inner)),
            Callback::Closure(parameters, body) => {
                inner.may_change_this =
                    call.method == Method::ForEach && changed_variable(call.site, &self.script.syntax).is_some();
                let returned = self.through_library(|lowerer| lowerer.inline_closure(parameters, body, inner))?;
                if let Some(changed) = returned.changed_this {
                    self.change_item(call.receiver, iteration.index, &changed)?;
                }
                Ok(returned.value)
            }
        }
    }
}
