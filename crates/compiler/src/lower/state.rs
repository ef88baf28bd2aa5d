//! What the compiler keeps while it lowers a function. The other files add its methods.

use std::collections::{HashMap, HashSet};

use plotwright_language::{At, Declarations, EntryPoint, Expr, Function, LoadedScript, Slot};

use super::value::Value;
use crate::context::field;
use crate::ir::{Comparison, Label, Op, Reg, Source, Type, Var};
use crate::layout::CellGrid;
use crate::natives::NO_ANSWER;
use crate::{Input, Layout, RuleSignature, Shape, Words, ir};

const FREE_CELLS: usize = 160;
const CELLS_PER_OPERATION: usize = 8;

/// What a function is compiled for.
#[derive(Clone, Copy)]
pub enum Target<'t> {
    /// To score each lane of a batch.
    Lanes(EntryPoint),
    /// To be called from the interpreter, where random numbers may be drawn, with arguments of these shapes.
    Call(&'t [Shape], Room),
    /// To be one of a game's own functions.
    Rule(RuleSignature<'t>, Room),
}

/// How far arrays may grow. A call that needs more is interpreted.
#[derive(Clone, Copy, PartialEq)]
pub enum Room {
    Usual,
    /// For a function that has needed more. It makes each call, and each copy, dearer.
    Ample,
}

impl Target<'_> {
    pub fn room(self) -> Room {
        if let Self::Call(_, room) | Self::Rule(_, room) = self { room } else { Room::Usual }
    }
}

impl Room {
    /// The second is for where the first does not fit, as with arrays that grow within one that grows.
    pub fn capacities(self) -> [usize; 2] {
        match self {
            Self::Usual => [256, 128],
            Self::Ample => [16_384, 1024],
        }
    }
}

#[derive(Default)]
pub struct Lowered {
    pub functions: Vec<ir::Function>,
    pub inputs: Vec<Input>,
    pub grids: Vec<CellGrid>,
    pub weights_read: Vec<Slot>,
    pub reads_plot: bool,
    pub words: Words,
    pub result: Shape,
    pub explores: bool,
    pub grows_arrays: bool,
    pub data: Vec<u64>,
    /// Syntax nodes lowered, which stand in for the interpreter's operations.
    pub cost: i64,
    /// How many columns a batch must have for it, or cells a call's arguments; and how many weights.
    pub columns: usize,
    pub weights: usize,
    /// Of a `Target::Rule`.
    pub result_cells: usize,
}

/// Why there is no value.
pub enum Stop {
    /// Control has gone elsewhere.
    Diverges,
    Unsupported(String, Option<At>),
}

pub type Flow<T = Value> = Result<T, Stop>;

pub fn unsupported<T>(what: impl Into<String>) -> Flow<T> {
    Err(Stop::Unsupported(what.into(), None))
}

/// Whether anything reads an expression's value. Branches whose values are dropped need not agree.
#[derive(Clone, Copy, PartialEq)]
pub enum Want {
    Value,
    Effect,
}

pub struct Lowerer<'a, 'p> {
    pub script: &'a LoadedScript,
    pub declarations: &'a Declarations,
    pub target: Target<'p>,
    /// Of an array that `push` or `pad` grows.
    pub growing_capacity: usize,
    pub layout: &'p Layout,
    /// The functions that may draw random numbers.
    pub drawing: &'p HashSet<&'a str>,
    /// The loops to write out.
    pub unrolled: &'p HashSet<SlotKey>,
    /// What the passes so far have learnt of each slot.
    pub shapes: &'p mut HashMap<SlotKey, Shape>,
    pub state: Pass<'a>,
    /// The IR function being written, and what goes with it.
    pub code: ir::Function,
    pub body: Body<'a>,
}

#[derive(Default)]
pub struct Pass<'a> {
    pub lowered: Lowered,
    pub has_widened: bool,
    pub has_loops: bool,
    pub worth_unrolling: HashSet<SlotKey>,
    pub added_by_unrolling: usize,
    /// The places so far whose code may make a batch.
    pub batch_makers: usize,
    pub constants: HashMap<ConstantPath<'a>, StoredConstant>,
    /// The helpers that have IR functions of their own, from the second on.
    pub recursive: Vec<&'a Function>,
}

/// A constant's name, and then keys within it.
pub type ConstantPath<'a> = Vec<&'a str>;

#[derive(Clone)]
pub struct StoredConstant {
    pub shape: Shape,
    /// Where it lies in the data.
    pub first_cell: usize,
}

#[derive(Default)]
pub struct Body<'a> {
    pub storage: HashMap<SlotKey, Storage>,
    /// The calls being inlined, outermost first.
    pub frames: Vec<Frame<'a>>,
    /// The calls of Rhai's library among them, which count towards its limit too.
    pub library_calls: usize,
    /// How many calls enclose this function; `None` in the first one.
    pub depth: Option<Reg>,
    /// Integers and words that are known now.
    pub literals: HashMap<Reg, i64>,
    /// The items of arrays such as `[a, b, c]`, by their addresses. Only a variable's own copy is ever changed.
    pub written_arrays: HashMap<Reg, Vec<Value>>,
    /// Integers that are at hand as floats too.
    pub floats: HashMap<Reg, Reg>,
    /// The ranges that a game's `moves` ends in, if it may also end in an array.
    pub ranges_to_list: Vec<&'a Expr>,
}

/// Names a slot, the same in every pass.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct SlotKey {
    /// Stands for the calls that lead to it.
    pub chain: u64,
    /// The address of its syntax.
    pub syntax: usize,
    /// Which of that syntax's slots it is.
    pub which: usize,
}

#[derive(Clone)]
pub enum Storage {
    Vars(Vec<Var>),
    Frame(usize),
}

/// Memory that holds a value of a shape.
#[derive(Clone)]
pub struct Pointer {
    pub address: Reg,
    pub shape: Shape,
}

/// One call that is being inlined.
pub struct Frame<'a> {
    pub function: &'a Function,
    /// Stands for the calls that lead here.
    pub chain: u64,
    pub scope: Vec<Variable<'a>>,
    /// The names that the function assigns to anywhere.
    pub changed: HashSet<&'a str>,
    /// Only a method that is called on a variable may, and a closure that `for_each` calls.
    pub may_change_this: bool,
    pub exits: Option<Exits>,
    pub on_return: Merge,
}

#[derive(Clone)]
pub struct Variable<'a> {
    pub name: &'a str,
    pub binding: Binding,
}

#[derive(Clone)]
pub enum Binding {
    /// Nothing assigns to it, so it needs no storage.
    Fixed(Value),
    Changing(SlotKey),
}

/// A place where branches meet, each with a value.
#[derive(Clone, Copy)]
pub struct Merge {
    pub key: SlotKey,
    pub label: Label,
    pub want: Want,
}

#[derive(Clone, Copy)]
pub struct Exits {
    pub on_break: Merge,
    pub on_continue: Label,
}

impl Lowerer<'_, '_> {
    pub(super) fn bail<T>(&mut self) -> Flow<T> {
        self.code.push(Op::Bail);
        Err(Stop::Diverges)
    }

    /// `None` if control went elsewhere.
    pub(super) fn catch<T>(&self, outcome: Flow<T>) -> Flow<Option<T>> {
        match outcome {
            Err(Stop::Diverges) => Ok(None),
            other => other.map(Some),
        }
    }

    pub(super) fn literal(&mut self, shape: Shape, value: i64) -> Value {
        let reg = self.code.int(value);
        self.body.literals.insert(reg, value);
        Value::new(shape, [reg])
    }

    pub(super) fn context(&mut self, field: usize) -> Reg {
        let context = self.code.define(Type::Int, Source::Context);
        self.code.define(Type::Int, Source::Read(context, field))
    }

    /// Calls one of the `natives` that take the context first.
    pub(super) fn native(&mut self, result: Type, function: *const (), arguments: &[Reg]) -> Reg {
        let context = self.code.define(Type::Int, Source::Context);
        self.code.define(result, Source::Native(function.addr(), [&[context], arguments].concat()))
    }

    /// The same, for one that gives an integer or no answer.
    pub(super) fn answer_of(&mut self, function: *const (), arguments: &[Reg]) -> Reg {
        let answer = self.native(Type::Int, function, arguments);
        let has_failed = self.code.compare_with(Comparison::Equal, answer, NO_ANSWER);
        self.code.push(Op::BailIf(has_failed));
        answer
    }

    /// The same, for a float.
    pub(super) fn number_of(&mut self, function: *const (), arguments: &[Reg]) -> Reg {
        let number = self.native(Type::Float, function, arguments);
        self.bail_on_nan(number, number);
        number
    }

    pub(super) fn bail_on_nan(&mut self, a: Reg, b: Reg) {
        let is_nan = self.code.compare(Comparison::Outside, a, b);
        self.code.push(Op::BailIf(is_nan));
    }

    /// Pays for copying or scanning a collection. A small one costs no more than the syntax that asks for it.
    pub(super) fn charge_for_cells(&mut self, cells: usize) {
        if cells > FREE_CELLS {
            self.charge((cells / CELLS_PER_OPERATION) as i64);
        }
    }

    /// Spends fuel, and bails once this call has had its share.
    pub(super) fn charge(&mut self, cost: i64) {
        self.state.has_loops = true;
        let context = self.code.define(Type::Int, Source::Context);
        let [fuel, floor] =
            [field::FUEL, field::FUEL_FLOOR].map(|field| self.code.define(Type::Int, Source::Load(context, field)));
        let left = self.code.plus(fuel, -cost.max(1));
        let is_spent = self.code.compare(Comparison::Less, left, floor);
        self.code.ops.extend([Op::Store(context, field::FUEL, left), Op::BailIf(is_spent)]);
    }
}
