//! Translates an optimised graph to Cranelift's IR.

use cranelift_codegen::ir as clif;
use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::{AbiParam, Block, BlockArg, InstBuilder, MemFlagsData, Signature, Value, types};
use cranelift_frontend::{FunctionBuilder, Variable};

use crate::context::field;
use crate::graph::{Edge, Exit, Graph};
use crate::ir::{Binary, CELL_BYTES, Comparison, MOST_CELLS_COPIED_INLINE, Op, Reg, Source, Type, Unary};
use crate::passes::bounds::Bounds;
use crate::{boolean_cell, maths_cache, natives, vectors};

fn machine_type(ty: Type) -> clif::Type {
    match ty {
        Type::Bool => types::I8,
        Type::Int => types::I64,
        Type::Float => types::F64,
    }
}

pub fn condition_codes(op: Comparison) -> (FloatCC, IntCC) {
    match op {
        Comparison::Equal => (FloatCC::Equal, IntCC::Equal),
        Comparison::NotEqual => (FloatCC::NotEqual, IntCC::NotEqual),
        Comparison::Less => (FloatCC::LessThan, IntCC::SignedLessThan),
        Comparison::AtMost => (FloatCC::LessThanOrEqual, IntCC::SignedLessThanOrEqual),
        Comparison::Outside => (FloatCC::Unordered, IntCC::UnsignedGreaterThanOrEqual),
    }
}

pub fn bytes(cells: usize) -> i32 {
    cells as i32 * CELL_BYTES as i32
}

pub struct Emitter<'a> {
    builder: FunctionBuilder<'a>,
    graph: &'a Graph,
    callees: Vec<clif::FuncRef>,
    /// The value of each register. One that has not been defined yet has an arbitrary value.
    values: Vec<Value>,
    blocks: Vec<Block>,
    /// Each slot of the frame takes up space only once it is used.
    slots: Vec<Option<clif::StackSlot>>,
    /// The context, the current lane, and either the end of the lanes (in a hook) or a helper's argument block.
    parameters: [Value; 3],
    /// The fuel above the floor, which stays in a register until the code leaves. `None` if it spends none.
    fuel_left: Option<Variable>,
    bail: Block,
    finish: Block,
}

impl<'a> Emitter<'a> {
    /// The code returns the lane at which it bails. If it finishes, it returns the end of the lanes, or a helper -1.
    pub fn run(
        mut builder: FunctionBuilder<'a>,
        graph: &'a Graph,
        callees: Vec<clif::FuncRef>,
        is_entry: bool,
    ) -> FunctionBuilder<'a> {
        let [entry, bail, finish] = [(); 3].map(|()| builder.create_block());
        builder.append_block_params_for_function_params(entry);
        let [context, first, last] = [0, 1, 2].map(|index| builder.block_params(entry)[index]);
        builder.switch_to_block(entry);
        let head = graph.has_lanes.then(|| begin_lanes(&mut builder, graph, [context, first, last]));
        let lane = match head {
            Some(head) => builder.block_params(head)[0],
            None if is_entry => builder.ins().iconst(types::I64, 0),
            None => first,
        };

        let spends_fuel = graph.blocks.iter().flat_map(|block| &block.ops).any(|op| matches!(op, Op::Charge(_)));
        let mut emitter = Self {
            graph,
            callees,
            values: vec![context; graph.regs.len()],
            blocks: graph.blocks.iter().map(|_| builder.create_block()).collect(),
            slots: vec![None; graph.slots.len()],
            parameters: [context, lane, last],
            fuel_left: spends_fuel.then(|| builder.declare_var(types::I64)),
            bail,
            finish,
            builder,
        };
        emitter.body();

        emitter.builder.set_cold_block(bail);
        emitter.builder.switch_to_block(bail);
        emitter.save_fuel();
        emitter.builder.ins().return_(&[lane]);
        emitter.builder.switch_to_block(finish);
        emitter.save_fuel();
        let mut builder = emitter.builder;
        let step = builder.ins().iconst(types::I64, if is_entry { 1 } else { -1 });
        if let Some(head) = head {
            let next = builder.ins().iadd(lane, step);
            builder.ins().jump(head, &[next.into()]);
        } else {
            builder.ins().return_(&[step]);
        }
        builder.seal_all_blocks();
        builder
    }

    fn body(&mut self) {
        let graph = self.graph;
        for (&(ty, bits), reg) in &graph.constants {
            self.values[reg.0] = self.source(ty, &Source::Constant(bits));
        }
        for (block, &own) in graph.blocks.iter().zip(&self.blocks) {
            for parameter in &block.parameters {
                self.values[parameter.0] = self.builder.append_block_param(own, machine_type(graph.regs[parameter.0]));
            }
        }
        self.load_fuel();
        self.builder.ins().jump(self.blocks[0], &[]);
        for (index, block) in graph.blocks.iter().enumerate() {
            self.builder.switch_to_block(self.blocks[index]);
            for op in &block.ops {
                self.op(op);
            }
            self.exit(&block.exit);
        }
    }

    fn exit(&mut self, exit: &Exit) {
        let arguments =
            |edge: &Edge| Vec::from_iter(edge.arguments.iter().map(|reg| BlockArg::from(self.values[reg.0])));
        match exit {
            Exit::Jump(edge) => self.builder.ins().jump(self.blocks[edge.to], &arguments(edge)),
            Exit::Branch(condition, [yes, no]) => {
                let [on_yes, on_no] = [yes, no].map(|edge| self.blocks[edge.to]);
                self.builder.ins().brif(self.values[condition.0], on_yes, &arguments(yes), on_no, &arguments(no))
            }
            Exit::Bail => self.builder.ins().jump(self.bail, &[]),
            Exit::Finish => self.builder.ins().jump(self.finish, &[]),
        };
    }

    fn op(&mut self, op: &Op) {
        let value = |reg: &Reg| self.values[reg.0];
        match op {
            Op::Let(reg, source) => self.values[reg.0] = self.source(self.graph.regs[reg.0], source),
            Op::Store(address, cell, reg) => {
                let mut stored = value(reg);
                // A boolean fills its cell, so that equal states have equal bytes.
                if self.graph.regs[reg.0] == Type::Bool {
                    let wide = self.builder.ins().uextend(types::I64, stored);
                    let cell_of_true = self.builder.ins().iconst(types::I64, boolean_cell(true).cast_signed());
                    stored = self.builder.ins().imul(wide, cell_of_true);
                }
                self.builder.ins().store(MemFlagsData::trusted(), stored, value(address), bytes(*cell));
            }
            Op::Copy(to, from, count) if let Some(count @ 0..=MOST_CELLS_COPIED_INLINE) = self.graph.int_of(*count) => {
                let flags = MemFlagsData::trusted();
                let offsets = (0..count as usize).map(bytes);
                let load = |offset| (self.builder.ins().load(types::I64, flags, value(from), offset), offset);
                // All are loaded before any is stored, since the two ranges may overlap.
                for (cell, offset) in Vec::from_iter(offsets.map(load)) {
                    self.builder.ins().store(flags, cell, value(to), offset);
                }
            }
            Op::Copy(a, b, c) | Op::Fill(a, b, c) => {
                let function = if matches!(op, Op::Copy(..)) {
                    natives::copy_cells as *const ()
                } else {
                    natives::fill_cells as _
                };
                let arguments = [a, b, c].map(value);
                call_native(&mut self.builder, function.addr(), &arguments, types::I64);
            }
            Op::Charge(cost) => self.charge(*cost),
            Op::Refuel => self.load_fuel(),
            Op::BailIf(condition) => self.bail_if(value(condition)),
            Op::Call(callee, arguments) => {
                let [context, lane, _] = self.parameters;
                let arguments = [context, lane, value(arguments)];
                self.save_fuel();
                let call = self.builder.ins().call(self.callees[*callee], &arguments);
                let result = self.builder.inst_results(call)[0];
                self.load_fuel();
                let bailed = self.builder.ins().icmp(IntCC::Equal, result, lane);
                self.bail_if(bailed);
            }
            // An optimised graph has none of these.
            Op::Set(..) | Op::Label(_) | Op::Jump(_) | Op::Branch(..) | Op::Bail | Op::Finish => {}
        }
    }

    fn field(&mut self, field: usize) -> Value {
        self.builder.ins().load(types::I64, MemFlagsData::trusted(), self.parameters[0], bytes(field))
    }

    fn load_fuel(&mut self) {
        let Some(fuel_left) = self.fuel_left else { return };
        let [fuel, floor] = [field::FUEL, field::FUEL_FLOOR].map(|field| self.field(field));
        let left = self.builder.ins().isub(fuel, floor);
        self.builder.def_var(fuel_left, left);
    }

    fn save_fuel(&mut self) {
        let Some(fuel_left) = self.fuel_left.filter(|_| self.graph.reports_fuel) else { return };
        let left = self.builder.use_var(fuel_left);
        let floor = self.field(field::FUEL_FLOOR);
        let fuel = self.builder.ins().iadd(floor, left);
        self.builder.ins().store(MemFlagsData::trusted(), fuel, self.parameters[0], bytes(field::FUEL));
    }

    fn charge(&mut self, cost: i64) {
        let Some(fuel_left) = self.fuel_left else { return };
        let [cost, zero] = [cost, 0].map(|value| self.builder.ins().iconst(types::I64, value));
        let before = self.builder.use_var(fuel_left);
        let left = self.builder.ins().isub(before, cost);
        self.builder.def_var(fuel_left, left);
        let is_spent = self.builder.ins().icmp(IntCC::SignedLessThan, left, zero);
        self.bail_if(is_spent);
    }

    fn bail_if(&mut self, condition: Value) {
        let rest = self.builder.create_block();
        self.builder.ins().brif(condition, self.bail, &[], rest, &[]);
        self.builder.switch_to_block(rest);
    }

    fn source(&mut self, ty: Type, source: &Source) -> Value {
        let value = |reg: &Reg| self.values[reg.0];
        let is_float = |reg: &Reg| self.graph.regs[reg.0] == Type::Float;
        let builder = &mut self.builder;
        let result = machine_type(ty);
        match source {
            Source::Constant(bits) if ty == Type::Float => builder.ins().f64const(f64::from_bits(*bits)),
            Source::Constant(bits) => builder.ins().iconst(result, *bits as i64),
            // An optimised graph has no variables.
            Source::Get(_) => builder.ins().iconst(result, 0),
            Source::Bounded(a, _) | Source::RoundedUp(a, _) => value(a),
            Source::Context => self.parameters[0],
            Source::Lane => self.parameters[1],
            Source::Arguments => self.parameters[2],
            Source::Frame(index) => {
                let size = bytes(self.graph.slots[*index]) as u32;
                let slot = self.slots[*index].get_or_insert_with(|| {
                    builder.create_sized_stack_slot(clif::StackSlotData::new(
                        clif::StackSlotKind::ExplicitSlot,
                        size,
                        3,
                    ))
                });
                builder.ins().stack_addr(types::I64, *slot, 0)
            }
            Source::Load(address, cell) => {
                builder.ins().load(result, MemFlagsData::trusted(), value(address), bytes(*cell))
            }
            Source::Read(address, cell) => {
                let flags = MemFlagsData::trusted().with_readonly().with_can_move();
                builder.ins().load(result, flags, value(address), bytes(*cell))
            }
            Source::Unary(op, a) => unary(builder, *op, is_float(a), value(a)),
            Source::Binary(op, a, b) => binary(builder, *op, is_float(a), value(a), value(b)),
            // One comparison is quicker than reading the processor's overflow flag.
            Source::Overflows(op, a, b) if let Some(constant) = self.graph.int_of(*b) => {
                is_outside(builder, value(a), Bounds::safe_for(*op, constant))
            }
            Source::Overflows(Binary::Add, a, b) => builder.ins().sadd_overflow(value(a), value(b)).1,
            Source::Overflows(Binary::Subtract, a, b) => builder.ins().ssub_overflow(value(a), value(b)).1,
            Source::Overflows(_, a, b) => builder.ins().smul_overflow(value(a), value(b)).1,
            Source::Compare(op, a, b) => {
                let (for_floats, for_integers) = condition_codes(*op);
                if is_float(a) {
                    builder.ins().fcmp(for_floats, value(a), value(b))
                } else {
                    builder.ins().icmp(for_integers, value(a), value(b))
                }
            }
            Source::Select(condition, yes, no) => builder.ins().select(value(condition), value(yes), value(no)),
            Source::Native(address, arguments) => {
                call_native(builder, *address, &arguments.iter().map(value).collect::<Vec<_>>(), result)
            }
            Source::CachedMaths(address, arguments) => {
                let function = builder.ins().iconst(types::I64, *address as i64);
                let through =
                    if arguments.len() == 1 { maths_cache::unary as *const () } else { maths_cache::binary as _ };
                let arguments: Vec<Value> = [function].into_iter().chain(arguments.iter().map(value)).collect();
                call_native(builder, through.addr(), &arguments, result)
            }
        }
    }
}

/// Emits the head of the loop over the lanes, and returns it. Its parameter is the lane.
fn begin_lanes(builder: &mut FunctionBuilder<'_>, graph: &Graph, [context, first, last]: [Value; 3]) -> Block {
    let [head, body, done] = [(); 3].map(|()| builder.create_block());
    let lane = builder.append_block_param(head, types::I64);
    builder.ins().jump(head, &[first.into()]);
    builder.switch_to_block(head);
    if let Some(plan) = vectors::Plan::of(graph) {
        let [vector, scored, scalar] = [(); 3].map(|()| builder.create_block());
        let width = builder.ins().iconst(types::I64, vectors::LANES);
        let next = builder.ins().iadd(lane, width);
        let is_full = builder.ins().icmp(IntCC::UnsignedLessThanOrEqual, next, last);
        builder.ins().brif(is_full, vector, &[], scalar, &[]);
        builder.switch_to_block(vector);
        let needs_scalar_code = vectors::emit(builder, graph, &plan, context, lane);
        builder.ins().brif(needs_scalar_code, scalar, &[], scored, &[]);
        builder.switch_to_block(scored);
        builder.ins().jump(head, &[next.into()]);
        builder.switch_to_block(scalar);
    }
    let is_done = builder.ins().icmp(IntCC::UnsignedGreaterThanOrEqual, lane, last);
    builder.ins().brif(is_done, done, &[], body, &[]);
    builder.switch_to_block(done);
    builder.ins().return_(&[lane]);
    builder.switch_to_block(body);
    head
}

fn is_outside(builder: &mut FunctionBuilder<'_>, a: Value, Bounds { low, high }: Bounds) -> Value {
    let (test, a, limit) = if low == Bounds::ANY.low {
        (IntCC::SignedGreaterThan, a, high)
    } else if high == Bounds::ANY.high {
        (IntCC::SignedLessThan, a, low)
    } else {
        let lowest = builder.ins().iconst(types::I64, low as i64);
        (IntCC::UnsignedGreaterThan, builder.ins().isub(a, lowest), high - low)
    };
    let limit = builder.ins().iconst(types::I64, limit as i64);
    builder.ins().icmp(test, a, limit)
}

fn call_native(builder: &mut FunctionBuilder<'_>, address: usize, arguments: &[Value], result: clif::Type) -> Value {
    let mut signature = Signature::new(builder.func.signature.call_conv);
    signature.params = arguments.iter().map(|&value| AbiParam::new(builder.func.dfg.value_type(value))).collect();
    signature.returns = vec![AbiParam::new(result)];
    let signature = builder.import_signature(signature);
    let address = builder.ins().iconst(types::I64, address as i64);
    let call = builder.ins().call_indirect(signature, address, arguments);
    builder.inst_results(call)[0]
}

fn unary(builder: &mut FunctionBuilder<'_>, op: Unary, is_float: bool, a: Value) -> Value {
    match op {
        Unary::Not => {
            let zero = builder.ins().iconst(types::I8, 0);
            builder.ins().icmp(IntCC::Equal, a, zero)
        }
        Unary::Negate if is_float => builder.ins().fneg(a),
        Unary::Negate => builder.ins().ineg(a),
        Unary::Abs if is_float => builder.ins().fabs(a),
        Unary::Abs => builder.ins().iabs(a),
        Unary::Sqrt => builder.ins().sqrt(a),
        Unary::CountOnes => builder.ins().popcnt(a),
        Unary::LeadingZeros => builder.ins().clz(a),
        Unary::TrailingZeros => builder.ins().ctz(a),
        Unary::ToFloat => builder.ins().fcvt_from_sint(types::F64, a),
        Unary::ToInt => builder.ins().fcvt_to_sint_sat(types::I64, a),
    }
}

fn binary(builder: &mut FunctionBuilder<'_>, op: Binary, is_float: bool, a: Value, b: Value) -> Value {
    let ins = builder.ins();
    match op {
        Binary::Add if is_float => ins.fadd(a, b),
        Binary::Subtract if is_float => ins.fsub(a, b),
        Binary::Multiply if is_float => ins.fmul(a, b),
        Binary::Divide if is_float => ins.fdiv(a, b),
        Binary::Add => ins.iadd(a, b),
        Binary::Subtract => ins.isub(a, b),
        Binary::Multiply => ins.imul(a, b),
        Binary::Divide => ins.sdiv(a, b),
        Binary::Remainder => ins.srem(a, b),
        Binary::And => ins.band(a, b),
        Binary::Or => ins.bor(a, b),
        Binary::Xor => ins.bxor(a, b),
        Binary::ShiftLeft => ins.ishl(a, b),
        Binary::ShiftRight => ins.sshr(a, b),
        Binary::UnsignedShiftRight => ins.ushr(a, b),
    }
}
