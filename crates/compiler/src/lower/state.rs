//! The state of the `Lowerer` and the types that it works with. The other files of this module add its methods.

use std::collections::{HashMap, HashSet};

use plotwright_language::{At, Declarations, EntryPoint, Expr, Function, LoadedScript, Slot};

use super::unrolling::MeasuredLoop;
use crate::ir::{Binary, Comparison, Label, Op, Reg, Source, Type, Var};
use crate::layout::CellGrid;
use crate::natives::NO_ANSWER;
use crate::{Fusion, Input, Layout, Length, RuleSignature, Shape, StringTable, ir};

const FREE_CELLS: usize = 160;
const CELLS_PER_OPERATION: usize = 8;

/// The way that a compiled function will be called, which decides its arguments and its result.
#[derive(Clone, Copy)]
pub enum Target<'t> {
    /// A hook or a primitive that scores each lane of a batch.
    Lanes(EntryPoint, ArrayCapacity),
    /// A function that the interpreter calls with arguments of these shapes. It may draw random numbers.
    Call(&'t [Shape], ArrayCapacity),
    /// One of the functions that define a scripted game.
    Rule(RuleSignature<'t>, ArrayCapacity),
}

/// The capacity reserved for arrays that grow. A call that needs more is interpreted.
#[derive(Clone, Copy, PartialEq)]
pub enum ArrayCapacity {
    Usual,
    /// They are kept in the `heap`, for a function that has outgrown the usual capacity. That makes them slower.
    Ample,
}

impl Target<'_> {
    pub fn is_fused(self) -> bool {
        matches!(self, Self::Rule(signature, _) if !matches!(signature.fusion, Fusion::None))
    }

    pub fn room(self) -> ArrayCapacity {
        let (Self::Lanes(_, room) | Self::Call(_, room) | Self::Rule(_, room)) = self;
        room
    }
}

/// A function's IR, and what the runtime must know in order to call it.
#[derive(Default)]
pub struct Lowered {
    pub functions: Vec<ir::Function>,
    /// The columns that must be computed before the function runs.
    pub inputs: Vec<Input>,
    pub grids: Vec<CellGrid>,
    pub weights_read: Vec<Slot>,
    pub reads_plot: bool,
    /// If a hook reads `step.before.state`, the id of the layout that it expects.
    pub state_before: Option<u64>,
    pub words: StringTable,
    /// The shape of the result, for a `Target::Call` or a `Target::Rule`.
    pub result: Shape,
    /// Whether the code refers to boards by handle, and so needs an `Explorer`.
    pub uses_explorer: bool,
    /// Whether an array may outgrow its capacity, so that `ArrayCapacity::Ample` could help after a bail.
    pub grows_arrays: bool,
    pub uses_heap: bool,
    /// The function's constant arrays and maps.
    pub data: Vec<u64>,
    /// The operations charged per call, apart from loops and recursion. It is the number of AST nodes lowered.
    pub cost: i64,
    /// The number of columns that a batch must have, or of cells in a call's arguments.
    pub columns: usize,
    pub weights: usize,
    /// The size of a `Target::Rule`'s result.
    pub result_cells: usize,
    /// The most cells that a fused step writes to its `turn`.
    pub turn_cells: usize,
    /// The size of the array of `RuleSignature::joint_moves`, or 0.
    pub joint_cells: usize,
    /// Whether a fused step starts by copying its state, so that its input and its result may be the same memory.
    pub can_run_in_place: bool,
    /// Whether the code may be charged more fuel than it spends. See `passes::prepayment`.
    pub may_overcharge: bool,
}

/// A script's value, as a shape and the registers that hold its parts.
#[derive(Clone, Debug)]
pub struct Value {
    pub shape: Shape,
    pub parts: Vec<Reg>,
    /// Whether this points into a mutable variable, in which case it must be copied before it is kept.
    pub is_borrowed: bool,
}

impl Value {
    pub fn new(shape: Shape, parts: impl Into<Vec<Reg>>) -> Self {
        Self { shape, parts: parts.into(), is_borrowed: false }
    }

    pub fn unit() -> Self {
        Self::new(Shape::Unit, [])
    }

    pub fn boolean(reg: Reg) -> Self {
        Self::new(Shape::Bool, [reg])
    }

    pub fn int(reg: Reg) -> Self {
        Self::new(Shape::Int, [reg])
    }

    pub fn float(reg: Reg) -> Self {
        Self::new(Shape::Float, [reg])
    }

    /// Marks `part`, an item or field of this value, as borrowed if this value is.
    pub fn borrow_part(&self, part: Self) -> Self {
        Self { is_borrowed: self.is_borrowed, ..part }
    }
}

/// The reason that lowering an expression produced no value.
pub enum Stop {
    /// The expression never completes: it returns, breaks, continues or bails.
    Diverges,
    Unsupported(String, Option<At>),
}

pub type Flow<T = Value> = Result<T, Stop>;

pub fn unsupported<T>(what: impl Into<String>) -> Flow<T> {
    Err(Stop::Unsupported(what.into(), None))
}

/// Whether an expression's value is used. If it is not, its branches may have different types.
#[derive(Clone, Copy, PartialEq)]
pub enum Want {
    Value,
    Effect,
}

pub struct Lowerer<'a, 'p> {
    pub script: &'a LoadedScript,
    pub declarations: &'a Declarations,
    pub target: Target<'p>,
    /// The capacity of an array that `push` or `pad` grows, or `None` to keep it in the heap.
    pub growing_capacity: Option<usize>,
    pub layout: &'p Layout,
    /// The functions that may draw random numbers.
    pub random_functions: &'p HashSet<&'a str>,
    pub unrolled: &'p HashSet<SlotKey>,
    /// The shape inferred for each slot by the passes so far.
    pub shapes: &'p mut HashMap<SlotKey, Shape>,
    pub state: Pass<'a>,
    /// The IR function being written.
    pub code: ir::Function,
    pub body: Body<'a>,
}

#[derive(Default)]
pub struct Pass<'a> {
    pub lowered: Lowered,
    pub has_widened: bool,
    pub has_loops: bool,
    /// The loops that have been lowered without unrolling, each after those inside it.
    pub loops: Vec<MeasuredLoop>,
    /// The base-2 logarithm of a guess at how often the current code runs in one call.
    pub heat: f64,
    /// How many operations that may create a batch have been lowered so far.
    pub batch_sites: usize,
    /// The shape of each constant in the data section, and its first cell.
    pub constants: HashMap<ConstantPath<'a>, (Shape, usize)>,
    /// The recursive helpers. The one at index `i` becomes IR function `i + 1`.
    pub recursive: Vec<&'a Function>,
}

/// A constant's name, and then keys within it.
pub type ConstantPath<'a> = Vec<&'a str>;

#[derive(Default)]
pub struct Body<'a> {
    pub storage: HashMap<SlotKey, Storage>,
    /// The frame's slots that point into the heap, and so must start as zeros.
    pub slots_to_clear: Vec<usize>,
    /// The merge points that some branch has reached with a collection.
    pub merged_addresses: HashMap<SlotKey, MergedAddress>,
    /// The memory for the function's result. The first variable of the same shape lives there, and so needs no copy
    /// out.
    pub spare_result: Option<Pointer>,
    /// The calls being inlined, outermost first.
    pub frames: Vec<Frame<'a>>,
    /// How many built-in functions, such as `map`, enclose the current code. They count towards Rhai's depth limit.
    pub library_calls: usize,
    /// The run-time call depth in a recursive helper, or `None` in the entry function.
    pub depth: Option<Reg>,
    /// The registers whose integer or string ID is known at compile time.
    pub literals: HashMap<Reg, i64>,
    /// The items of array literals such as `[a, b, c]`, by address. They stay valid because only copies are mutated.
    pub array_literals: HashMap<Reg, Vec<Value>>,
    /// Maps an integer register to one that already holds the same value as a float.
    pub floats: HashMap<Reg, Reg>,
    /// The ranges that a game's `moves` may return, if they must become arrays to match its other return values.
    pub ranges_to_list: Vec<&'a Expr>,
    /// The array literals that a game's `key` returns. They are only hashed, so their items may differ in type.
    pub tuples: Vec<&'a Expr>,
    /// While a state is being written, where its next list goes.
    pub next_list: Option<Var>,
}

/// Identifies a slot (a variable or a merge point) in a way that is stable across passes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct SlotKey {
    /// A hash of the chain of inlined calls that leads to the slot.
    pub chain: u64,
    /// The address of the slot's AST node.
    pub syntax: usize,
    /// Tells apart the slots of one AST node.
    pub which: usize,
}

#[derive(Clone)]
pub enum Storage {
    Vars(Vec<Var>),
    Frame(usize),
    /// At this address, which is defined at the start of the function.
    At(Reg),
}

/// Branches that meet with a collection hand over its address, and not a copy.
#[derive(Clone, Copy)]
pub struct MergedAddress {
    pub var: Var,
    pub is_borrowed: bool,
}

/// An address, and the shape of the value stored there.
#[derive(Clone)]
pub struct Pointer {
    pub address: Reg,
    pub shape: Shape,
}

/// One call that is being inlined.
pub struct Frame<'a> {
    pub function: &'a Function,
    /// A hash of the chain of inlined calls that leads here.
    pub chain: u64,
    pub scope: Vec<Variable<'a>>,
    /// The names that the function assigns to anywhere.
    pub changed: HashSet<&'a str>,
    /// True only in a method that is called on a variable, and in a closure that `for_each` calls.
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
    /// A variable that is never assigned to, and so needs no storage.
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

    /// Turns `Stop::Diverges` into `Ok(None)`, so that lowering can continue with the next branch.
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

    /// Calls a native that returns an integer, and bails if that is `NO_ANSWER`.
    pub(super) fn native_int(&mut self, function: *const (), arguments: &[Reg]) -> Reg {
        let answer = self.native(Type::Int, function, arguments);
        self.code.bail_if_with(Comparison::Equal, answer, NO_ANSWER);
        answer
    }

    /// Calls a native that returns a float, and bails if that is NaN.
    pub(super) fn native_float(&mut self, function: *const (), arguments: &[Reg]) -> Reg {
        let number = self.native(Type::Float, function, arguments);
        self.code.bail_on_nan(number, number);
        number
    }

    /// Charges fuel for copying or scanning a collection. Small ones are covered by the cost of their AST nodes.
    pub(super) fn charge_for_cells(&mut self, cells: usize) {
        if cells > FREE_CELLS {
            self.charge((cells / CELLS_PER_OPERATION) as i64);
        }
    }

    /// Like `charge_for_cells`, for a value whose size may be known only at run time.
    pub(super) fn charge_for(&mut self, value: &Value) {
        let Shape::Array(item, _, Length::Grows | Length::Packed) = &value.shape else {
            return self.charge_for_cells(value.shape.cells());
        };
        let length = self.length(value);
        self.charge_for_items(length, item.cells());
    }

    pub(super) fn charge_for_items(&mut self, count: Reg, item_cells: usize) {
        let lots = self.code.binary_with(Binary::Divide, count, FREE_CELLS as i64);
        let counter = self.begin_loop(lots);
        self.charge((FREE_CELLS * item_cells / CELLS_PER_OPERATION) as i64);
        self.end_loop(&counter);
    }

    /// Emits code that spends fuel, and bails if the call has run out.
    pub(super) fn charge(&mut self, cost: i64) {
        self.state.has_loops = true;
        self.code.push(Op::Charge(cost.max(1)));
    }
}
