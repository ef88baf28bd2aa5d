//! From a hook's syntax to the IR, with its helpers inlined.
//!
//! Each variable, and each place where branches meet, is a *slot* with one shape for the whole
//! hook. Storing a wider value, such as a float where there was an integer, widens the slot, and the
//! hook is lowered again until no slot changes.

mod calls;
mod collections;
mod constants;
mod flow;
mod host;
mod library;
mod memory;
mod operators;
mod value;
mod variables;

use std::collections::HashMap;

use self::memory::{Key, Storage};
use self::value::{Shape, Value};
use super::ir::{self, Comparison, Op, Reg, Source, Type, Unary};
use super::machine::{OPERATIONS_BETWEEN_CHECKS, field};
use crate::limits;
use crate::script::columns::{Input, Layout};
use crate::script::declarations::{Declarations, Reader, Slot};
use crate::script::hook::Hook;
use crate::script::syntax::{At, Expr, Function, Kind};

const MAX_PASSES: usize = 16;
/// Syntax nodes and IR operations, helpers counted wherever they are called. This bounds compile time.
const MAX_SIZE: usize = 60_000;
const FREE_CELLS: usize = 160;
const CELLS_PER_OPERATION: usize = 8;

#[derive(Default)]
pub struct Lowered {
    pub functions: Vec<ir::Function>,
    pub inputs: Vec<Input>,
    pub weights_read: Vec<Slot>,
    pub reads_plot: bool,
    pub data: Vec<u64>,
    /// Syntax nodes lowered, which stand in for the interpreter's operations.
    pub cost: i64,
}

/// Why there is no value.
enum Stop {
    /// Control has gone elsewhere.
    Diverges,
    Unsupported(String, Option<At>),
}

type Flow<T = Value> = Result<T, Stop>;

fn unsupported<T>(what: impl Into<String>) -> Flow<T> {
    Err(Stop::Unsupported(what.into(), None))
}

/// Whether anything reads an expression's value. Branches whose values are dropped need not agree.
#[derive(Clone, Copy, PartialEq)]
enum Want {
    Value,
    Effect,
}

/// The error says what cannot be compiled, and where it is.
pub fn lower(
    hook: Hook,
    function: &Function,
    reader: &Reader<'_>,
    declarations: &Declarations,
) -> Result<Lowered, (String, At)> {
    let mut shapes = HashMap::new();
    for _ in 0..MAX_PASSES {
        let mut pass = Lowerer {
            reader,
            declarations,
            layout: Layout::new(&declarations.info),
            shapes: &mut shapes,
            state: Pass::default(),
            code: Default::default(),
            body: Default::default(),
        };
        match pass.hook(hook, function) {
            _ if pass.state.has_widened => {}
            Err(Stop::Unsupported(what, at)) => return Err((what, at.unwrap_or(function.at))),
            _ => return Ok(pass.state.lowered),
        }
    }
    Err(("values whose types keep changing".to_owned(), function.at))
}

struct Lowerer<'a, 'p> {
    reader: &'a Reader<'a>,
    declarations: &'a Declarations,
    layout: Layout,
    /// What the passes so far have learnt of each slot.
    shapes: &'p mut HashMap<Key, Shape>,
    state: Pass<'a>,
    /// The IR function being written, and what goes with it.
    code: ir::Function,
    body: Body<'a>,
}

#[derive(Default)]
struct Pass<'a> {
    lowered: Lowered,
    has_widened: bool,
    has_loops: bool,
    words: HashMap<String, i64>,
    /// Where each constant lies in the data.
    constants: HashMap<&'a str, (Shape, usize)>,
    /// The helpers that have IR functions of their own, from the second on.
    recursive: Vec<&'a Function>,
}

#[derive(Default)]
struct Body<'a> {
    storage: HashMap<Key, Storage>,
    /// The calls being inlined, outermost first.
    frames: Vec<calls::Frame<'a>>,
    /// How many calls enclose this function; `None` in the hook itself.
    depth: Option<Reg>,
    /// Integers and words that are known now.
    literals: HashMap<Reg, i64>,
    /// Integers that are at hand as floats too.
    floats: HashMap<Reg, Reg>,
}

impl<'a> Lowerer<'a, '_> {
    fn hook(&mut self, hook: Hook, function: &'a Function) -> Flow<()> {
        let body = self.code.label();
        let refuel = self.code.label();
        self.code.ops.extend([Op::Jump(refuel), Op::Label(body)]);
        let outcome = self.score_lane(hook, function);
        self.catch(outcome)?;
        // Written last, when it is known whether anything spends fuel.
        self.code.ops.extend([Op::Bail, Op::Label(refuel)]);
        if self.state.has_loops {
            let context = self.code.define(Type::Int, Source::Context);
            let fuel = self.code.define(Type::Int, Source::Load(context, field::FUEL));
            let is_paused = self.code.compare_with(Comparison::Less, fuel, -OPERATIONS_BETWEEN_CHECKS);
            self.code.ops.extend([Op::Store(context, field::IS_PAUSED, is_paused), Op::BailIf(is_paused)]);
            let floor = self.code.plus(fuel, -(limits::CALL_OPERATIONS as i64));
            self.code.push(Op::Store(context, field::FUEL_FLOOR, floor));
        }
        self.code.push(Op::Jump(body));
        self.state.lowered.functions.push(std::mem::take(&mut self.code));
        self.recursive_helpers()
    }

    fn score_lane(&mut self, hook: Hook, function: &'a Function) -> Flow<()> {
        let arguments = vec![self.subject(hook)?, Value::new(Shape::Weights, [])];
        let result = self.inline(function, &function.body, None, arguments, Want::Value)?;
        if !result.shape.is_number() {
            return self.bail();
        }
        let score = self.as_float(&result)?;
        let (size, infinity) = (self.code.unary(Unary::Abs, score), self.code.float(f64::INFINITY));
        let is_finite = self.code.compare(Comparison::Less, size, infinity);
        self.code.bail_unless(is_finite);
        let (out, lane) = (self.context(field::OUT), self.code.define(Type::Int, Source::Lane));
        let address = self.code.offset(out, lane, 1);
        self.code.ops.extend([Op::Store(address, 0, score), Op::Finish]);
        Ok(())
    }

    fn value(&mut self, expr: &'a Expr) -> Flow {
        self.expr(expr, Want::Value)
    }

    fn expr(&mut self, expr: &'a Expr, want: Want) -> Flow {
        self.state.lowered.cost += 1;
        if self.state.lowered.cost as usize + self.code.ops.len() > MAX_SIZE {
            return unsupported("a hook this large");
        }
        self.kind(expr, want).map_err(|stop| match stop {
            Stop::Unsupported(what, None) => Stop::Unsupported(what, Some(expr.at)),
            placed => placed,
        })
    }

    fn kind(&mut self, expr: &'a Expr, want: Want) -> Flow {
        match &expr.kind {
            Kind::Unit => Ok(Value::unit()),
            Kind::Bool(value) => Ok(Value::new(Shape::Bool, [self.code.bool(*value)])),
            Kind::Int(value) => Ok(self.literal(Shape::Int, *value)),
            Kind::Float(value) => Ok(Value::new(Shape::Float, [self.code.float(*value)])),
            Kind::Text(text) => Ok(self.word(text)),
            Kind::Variable(name) => self.variable(name),
            Kind::Let(name, value) => self.declare(expr, name, value),
            Kind::Assign(operator, target, value) => self.assign(*operator, target, value),
            Kind::Array(items) => self.array(items),
            Kind::Map(entries) => self.map(entries),
            Kind::Property(base, name) => self.value(base).and_then(|base| self.property(&base, name)),
            Kind::Index(base, index) => self.index(expr, base, index),
            Kind::Coalesce(parts) => self.coalesce(expr, parts),
            Kind::Call(name, arguments) => self.call(expr, name, arguments, false, want),
            Kind::Method(name, arguments) => self.call(expr, name, arguments, true, want),
            Kind::And(parts) => self.short_circuit(expr, parts, false),
            Kind::Or(parts) => self.short_circuit(expr, parts, true),
            Kind::Block(statements) => self.block(statements, want),
            Kind::If(parts) => self.conditional(expr, parts, want),
            Kind::Switch(switch) => self.switch(expr, switch, want),
            Kind::Loop(repeat) => self.repeat(expr, repeat, want),
            Kind::For(each) => self.for_each(expr, each, want),
            Kind::Break(value) => self.break_loop(value.as_deref()),
            Kind::Continue => self.continue_loop(),
            Kind::Return(value) => self.leave(value.as_deref()),
            Kind::Throw(_) => self.bail(),
            Kind::Closure(..) => unsupported("closures"),
            Kind::Try(..) => unsupported("`try`"),
            Kind::Other(what, _) => unsupported(*what),
        }
    }

    fn bail<T>(&mut self) -> Flow<T> {
        self.code.push(Op::Bail);
        Err(Stop::Diverges)
    }

    /// `None` if control went elsewhere.
    fn catch<T>(&self, outcome: Flow<T>) -> Flow<Option<T>> {
        match outcome {
            Err(Stop::Diverges) => Ok(None),
            other => other.map(Some),
        }
    }

    fn literal(&mut self, shape: Shape, value: i64) -> Value {
        let reg = self.code.int(value);
        self.body.literals.insert(reg, value);
        Value::new(shape, [reg])
    }

    fn context(&mut self, field: usize) -> Reg {
        let context = self.code.define(Type::Int, Source::Context);
        self.code.define(Type::Int, Source::Read(context, field))
    }

    /// Pays for copying or scanning a collection. A small one costs no more than the syntax that asks for it.
    fn charge_for_cells(&mut self, cells: usize) {
        if cells > FREE_CELLS {
            self.charge((cells / CELLS_PER_OPERATION) as i64);
        }
    }

    /// Spends fuel, and bails once this call has had its share.
    fn charge(&mut self, cost: i64) {
        self.state.has_loops = true;
        let context = self.code.define(Type::Int, Source::Context);
        let [fuel, floor] =
            [field::FUEL, field::FUEL_FLOOR].map(|field| self.code.define(Type::Int, Source::Load(context, field)));
        let left = self.code.plus(fuel, -cost.max(1));
        let is_spent = self.code.compare(Comparison::Less, left, floor);
        self.code.ops.extend([Op::Store(context, field::FUEL, left), Op::BailIf(is_spent)]);
    }
}
