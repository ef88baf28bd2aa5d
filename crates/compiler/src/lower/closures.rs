//! Lowers array methods that take a callback, such as `map`. Each becomes a loop with the callback inlined.

use plotwright_language::{Expr, Function, Kind};

use super::calls::{Call, Returned};
use super::effects::changed_variable;
use super::loops::Counting;
use super::state::{Flow, Lowerer, Merge, SlotKey, Value, Want, unsupported};
use crate::Shape;
use crate::ir::{Label, Op, Reg, Unary};

/// The slots of one such call: its result, its accumulator, and its callback's result.
const RESULT: usize = 1;
const ACCUMULATOR: usize = 2;
pub const CALLBACK: usize = 3;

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
    Zip,
}

#[derive(Clone, Copy)]
pub enum Callback<'a> {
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
    /// The second array of `zip`.
    other: Option<Value>,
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

impl Callback<'_> {
    pub fn parameters(self) -> usize {
        match self {
            Self::Closure(parameters, _) => parameters.len(),
            Self::Function(function) => function.parameters.len(),
        }
    }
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
            ("zip", 3) => Some(Self::Zip),
            _ => None,
        }
    }
}

impl<'a> Lowerer<'a, '_> {
    /// Lowers an array method with a callback. Returns `None` if this call is not one.
    pub(super) fn with_callback(&mut self, site: &'a Expr, name: &str, arguments: &'a [Expr]) -> Option<Flow> {
        let method = Method::named(name, arguments.len())?;
        let callback = self.callback(&arguments[if method == Method::Zip { 2 } else { 1 }])?;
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

    pub(super) fn callback(&self, expr: &'a Expr) -> Option<Callback<'a>> {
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
        let (receiver, closure) = (&arguments[0], &arguments[if method == Method::Zip { 2 } else { 1 }]);
        if let Some(root) = receiver.root_variable() {
            let changes_items = changed_variable(site, &self.script.syntax).is_some();
            let reads_root = |part: &Expr| matches!(&part.kind, Kind::Variable(name) if name == root);
            if closure.any(&mut |part| {
                changed_variable(part, &self.script.syntax) == Some(root) || (changes_items && reads_root(part))
            }) {
                return unsupported("a closure that uses an array while that array is being changed");
            }
        }
        let list = self.operand(receiver)?;
        let mut list = self.present(&list)?;
        // A list that a helper returned may share memory with a variable that the closure changes, so it is copied.
        let changes_a_variable = closure.any(&mut |part| changed_variable(part, &self.script.syntax).is_some());
        if changes_a_variable && !matches!(receiver.kind, Kind::Variable(_)) {
            list = self.owned(list)?;
        }
        let is_range = list.shape == Shape::Range && !matches!(method, Method::ForEach | Method::IndexOf | Method::Zip);
        if !(is_range || matches!(list.shape, Shape::Array(..) | Shape::Moves)) {
            return unsupported(format!("a closure given to a method of {}", list.shape.name()));
        }
        let result = Merge { key: self.key(site, RESULT), label: self.code.label(), want: Want::Value };
        let mut count = self.length(&list);
        let mut other = None;
        if method == Method::Zip {
            let second = self.operand(&arguments[1])?;
            let second = self.present(&second)?;
            if !matches!(second.shape, Shape::Array(..) | Shape::Moves) {
                return unsupported(format!("`zip` with {}", second.shape.name()));
            }
            let length = self.length(&second);
            count = self.between_zero_and(count, length);
            other = Some(if changes_a_variable { self.owned(second)? } else { second });
        }
        let call = CallbackLoop {
            site,
            method,
            receiver,
            callback,
            list,
            other,
            result,
            accumulator: self.key(site, ACCUMULATOR),
        };
        self.init_accumulator(&call, arguments.get(2))?;

        let counting = Counting {
            key: self.key(site, 0),
            count,
            may_leave: matches!(method, Method::All | Method::Some | Method::Find | Method::IndexOf),
            accumulator: Some(call.accumulator),
        };
        self.count_up(&counting, |this, index, next| {
            let item = this.item(&call.list, index)?;
            this.visit(&call, Iteration { item, index, next })
        })?;

        let at_the_end = match method {
            Method::Map | Method::Zip | Method::Filter | Method::Reduce => return self.get(call.accumulator),
            Method::All | Method::Some => Value::boolean(self.code.bool(method == Method::All)),
            Method::IndexOf => Value::int(self.code.int(-1)),
            Method::ForEach | Method::Find => Value::unit(),
        };
        self.jump_to_merge(result, Ok(at_the_end))?;
        self.finish_merge(result)
    }

    fn init_accumulator(&mut self, call: &CallbackLoop<'a>, initial: Option<&'a Expr>) -> Flow<()> {
        let start = match (call.method, initial) {
            (Method::Map | Method::Zip | Method::Filter, _) => self.array_of(&[])?,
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
            Method::Map | Method::Zip => return self.push_result(call, &answer),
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

    /// The shape of an array with room for an `item` for each of the list's.
    pub(super) fn room_for_each(&mut self, list: &Value, item: Shape) -> Shape {
        if !matches!(list.shape, Shape::Range | Shape::Moves) {
            return list.shape.with_items(item);
        }
        let length = self.length(list);
        match self.body.literals.get(&length) {
            Some(&known) => Shape::array(item, known as usize),
            None => self.growing(item, 0),
        }
    }

    fn push_result(&mut self, call: &CallbackLoop<'a>, item: &Value) -> Flow<()> {
        let wanted = self.room_for_each(&call.list, item.shape.clone());
        let shape = self.widen(call.accumulator, &wanted)?;
        let Shape::Array(item_shape, ..) = &shape else { return self.bail() };
        let array = self.get(call.accumulator)?;
        let length = self.length(&array);
        let longer = self.code.plus(length, 1);
        let owner = self.address_of(call.accumulator)?;
        let array = self.with_room(owner, &shape, longer);
        let address = self.item_address(array, item_shape, length);
        self.store(address, item_shape, item)?;
        self.code.push(Op::Store(array, 0, longer));
        Ok(())
    }

    /// As in Rhai, the number of parameters says whether the item is one of them or is `this`, and whether the index
    /// follows. `for_each` never makes the item a parameter.
    fn call_back(&mut self, call: &CallbackLoop<'a>, iteration: &Iteration, so_far: Option<Value>) -> Flow {
        let parameters = call.callback.parameters();
        let mut arguments: Vec<Value> = so_far.into_iter().collect();
        let mut this = Some(iteration.item.clone());
        if arguments.len() < parameters && call.method != Method::ForEach {
            arguments.extend(this.take());
        }
        if let Some(other) = &call.other {
            arguments.push(self.item(other, iteration.index)?);
        }
        if arguments.len() < parameters {
            arguments.push(Value::int(iteration.index));
        }
        if arguments.len() != parameters || (call.method == Method::Zip && this.is_some()) {
            return unsupported("a closure with this many parameters here");
        }
        let key = self.key(call.site, CALLBACK);
        let want = if call.method == Method::ForEach { Want::Effect } else { Want::Value };
        let may_change_this = call.method == Method::ForEach
            && matches!(call.callback, Callback::Closure(..))
            && changed_variable(call.site, &self.script.syntax).is_some();
        let returned = self.run_callback(call.callback, Call { key, arguments, this, may_change_this, want })?;
        if let Some(changed) = returned.changed_this {
            self.change_item(call.receiver, iteration.index, &changed)?;
        }
        Ok(returned.value)
    }

    pub(super) fn run_callback(&mut self, callback: Callback<'a>, call: Call) -> Flow<Returned> {
        self.through_library(|lowerer| match callback {
            Callback::Function(function) => {
                lowerer.call_function(function, call).map(|value| Returned { value, changed_this: None })
            }
            Callback::Closure(parameters, body) => lowerer.inline_closure(parameters, body, call),
        })
    }
}
