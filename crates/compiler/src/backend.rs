//! From the IR to machine code, through Cranelift.

use std::sync::{Arc, LazyLock, Mutex, PoisonError, Weak};

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::{AbiParam, Block, InstBuilder, MemFlagsData, Signature, Value, types};
use cranelift_codegen::isa::OwnedTargetIsa;
use cranelift_codegen::settings::Configurable;
use cranelift_codegen::{ir as clif, settings};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext, Variable};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{FuncId, Module};

use crate::context::Context;
use crate::ir::{Binary, CELL_BYTES, Comparison, Function, Op, Reg, Source, Type, Unary};
use crate::maths_cache;

type Failure = Box<dyn std::error::Error>;
type NativeFunction = unsafe extern "C" fn(&mut Context<'_>, usize, usize) -> usize;

/// Machine code, which is freed with its last user.
pub struct Code {
    /// Takes the first lane and the end of the lanes. Returns the lane at which it bailed, or the end.
    pub entry: NativeFunction,
    functions: Vec<Function>,
    /// Locked only because a module cannot otherwise be shared between threads.
    module: Mutex<Option<JITModule>>,
}

impl Drop for Code {
    fn drop(&mut self) {
        if let Some(module) = self.module.get_mut().ok().and_then(Option::take) {
            // SAFETY: `entry` is the only pointer into the code, and it is dropped with `self`.
            unsafe { module.free_memory() }
        }
    }
}

static ISA: LazyLock<Result<OwnedTargetIsa, String>> = LazyLock::new(|| isa().map_err(|cause| cause.to_string()));
static IN_USE: Mutex<Vec<Weak<Code>>> = Mutex::new(Vec::new());

/// Generates machine code, or reuses live code with identical IR, so that editing only weights compiles nothing.
pub fn code(functions: Vec<Function>) -> Result<Arc<Code>, Failure> {
    let in_use = || IN_USE.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(same) = in_use().iter().filter_map(Weak::upgrade).find(|code| code.functions == functions) {
        return Ok(same);
    }
    let code = Arc::new(generate(functions)?);
    in_use().retain(|code| code.strong_count() > 0);
    in_use().push(Arc::downgrade(&code));
    Ok(code)
}

fn isa() -> Result<OwnedTargetIsa, Failure> {
    let mut flags = settings::builder();
    flags.set("opt_level", "speed")?;
    flags.set("enable_probestack", "true")?;
    flags.set("probestack_strategy", "inline")?;
    flags.set("enable_verifier", if cfg!(debug_assertions) { "true" } else { "false" })?;
    Ok(cranelift_native::builder()?.finish(settings::Flags::new(flags))?)
}

fn generate(functions: Vec<Function>) -> Result<Code, Failure> {
    let mut module = JITModule::new(JITBuilder::with_isa(ISA.clone()?, cranelift_module::default_libcall_names()));
    let mut signature = module.make_signature();
    signature.params = vec![AbiParam::new(types::I64); 3];
    signature.returns = vec![AbiParam::new(types::I64)];
    let ids: Vec<FuncId> = functions
        .iter()
        .map(|_| module.declare_anonymous_function(&signature).map_err(Failure::from))
        .collect::<Result<_, _>>()?;
    let mut context = module.make_context();
    let mut scratch = FunctionBuilderContext::new();
    for (index, function) in functions.iter().enumerate() {
        context.func.signature = signature.clone();
        let callees: Vec<clif::FuncRef> =
            ids.iter().map(|&id| module.declare_func_in_func(id, &mut context.func)).collect();
        // Each function is mapped separately, perhaps too far from the others for a 32-bit call.
        for &callee in &callees {
            context.func.dfg.ext_funcs[callee].colocated = false;
        }
        let builder = FunctionBuilder::new(&mut context.func, &mut scratch);
        Emitter::run(builder, function, callees, index == 0).finalize(module.target_config());
        module.define_function(ids[index], &mut context)?;
        module.clear_context(&mut context);
    }
    module.finalize_definitions()?;
    // SAFETY: the function was built with this signature, in the platform's C calling convention.
    let entry = unsafe { std::mem::transmute::<*const u8, NativeFunction>(module.get_finalized_function(ids[0])) };
    Ok(Code { entry, functions, module: Mutex::new(Some(module)) })
}

fn machine_type(ty: Type) -> clif::Type {
    match ty {
        Type::Bool => types::I8,
        Type::Int => types::I64,
        Type::Float => types::F64,
    }
}

fn bytes(cells: usize) -> i32 {
    cells as i32 * CELL_BYTES as i32
}

struct Emitter<'a> {
    builder: FunctionBuilder<'a>,
    function: &'a Function,
    callees: Vec<clif::FuncRef>,
    values: Vec<Value>,
    vars: Vec<Variable>,
    blocks: Vec<Block>,
    frame: clif::StackSlot,
    /// The context, the current lane, and either the end of the lanes (in a hook) or a helper's argument block.
    parameters: [Value; 3],
    bail: Block,
    finish: Block,
}

impl<'a> Emitter<'a> {
    /// A hook loops over its lanes. A helper returns -1 when it finishes. Both return the lane if they bail.
    fn run(
        mut builder: FunctionBuilder<'a>,
        function: &'a Function,
        callees: Vec<clif::FuncRef>,
        is_hook: bool,
    ) -> FunctionBuilder<'a> {
        let [entry, head, body, bail, finish] = [(); 5].map(|()| builder.create_block());
        builder.append_block_params_for_function_params(entry);
        let [context, first, last] = [0, 1, 2].map(|index| builder.block_params(entry)[index]);
        let lane = builder.append_block_param(head, types::I64);
        builder.switch_to_block(entry);
        builder.ins().jump(head, &[first.into()]);
        builder.switch_to_block(head);
        let should_continue = if is_hook {
            builder.ins().icmp(IntCC::UnsignedLessThan, lane, last)
        } else {
            builder.ins().iconst(types::I8, 1)
        };
        builder.ins().brif(should_continue, body, &[], bail, &[]);
        builder.switch_to_block(body);

        let frame = clif::StackSlotData::new(clif::StackSlotKind::ExplicitSlot, bytes(function.frame_cells) as u32, 3);
        let frame = builder.create_sized_stack_slot(frame);
        let vars = function.vars.iter().map(|&ty| builder.declare_var(machine_type(ty))).collect();
        let blocks = (0..function.labels).map(|_| builder.create_block()).collect();
        let parameters = [context, lane, last];
        let mut emitter =
            Self { builder, function, callees, values: Vec::new(), vars, blocks, frame, parameters, bail, finish };
        emitter.body();

        let mut builder = emitter.builder;
        builder.switch_to_block(finish);
        let step = builder.ins().iconst(types::I64, if is_hook { 1 } else { -1 });
        if is_hook {
            let next = builder.ins().iadd(lane, step);
            builder.ins().jump(head, &[next.into()]);
        } else {
            builder.ins().return_(&[step]);
        }
        builder.set_cold_block(bail);
        builder.switch_to_block(bail);
        builder.ins().return_(&[lane]);
        builder.seal_all_blocks();
        builder
    }

    fn body(&mut self) {
        let mut is_open = true;
        let mut is_placed = vec![false; self.blocks.len()];
        for op in &self.function.ops {
            if let Op::Label(label) = op {
                if is_open {
                    self.builder.ins().jump(self.blocks[label.0], &[]);
                }
                self.builder.switch_to_block(self.blocks[label.0]);
                is_placed[label.0] = true;
            } else if !is_open {
                let unreachable = self.builder.create_block();
                self.builder.switch_to_block(unreachable);
            }
            self.op(op);
            is_open = !matches!(op, Op::Jump(_) | Op::Branch(..) | Op::Bail | Op::Finish);
        }
        if is_open {
            self.op(&Op::Bail);
        }
        // Lowering abandons a construct once the rest is unreachable, so some labels may never have been placed.
        for index in (0..is_placed.len()).filter(|&index| !is_placed[index]) {
            self.builder.switch_to_block(self.blocks[index]);
            self.op(&Op::Bail);
        }
    }

    fn op(&mut self, op: &Op) {
        let value = |reg: &Reg| self.values[reg.0];
        match op {
            Op::Let(reg, source) => {
                let defined = self.source(self.function.regs[reg.0], source);
                self.values.push(defined);
            }
            Op::Set(var, reg) => self.builder.def_var(self.vars[var.0], value(reg)),
            Op::Store(address, cell, reg) => {
                self.builder.ins().store(MemFlagsData::trusted(), value(reg), value(address), bytes(*cell));
            }
            Op::Label(_) => {}
            Op::Jump(label) => {
                self.builder.ins().jump(self.blocks[label.0], &[]);
            }
            Op::Branch(condition, yes, no) => {
                self.builder.ins().brif(value(condition), self.blocks[yes.0], &[], self.blocks[no.0], &[]);
            }
            Op::Bail => {
                self.builder.ins().jump(self.bail, &[]);
            }
            Op::Finish => {
                self.builder.ins().jump(self.finish, &[]);
            }
            Op::BailIf(condition) => self.bail_if(value(condition)),
            Op::Call(callee, arguments) => {
                let [context, lane, _] = self.parameters;
                let call = self.builder.ins().call(self.callees[*callee], &[context, lane, value(arguments)]);
                let result = self.builder.inst_results(call)[0];
                let bailed = self.builder.ins().icmp(IntCC::Equal, result, lane);
                self.bail_if(bailed);
            }
        }
    }

    fn bail_if(&mut self, condition: Value) {
        let rest = self.builder.create_block();
        self.builder.ins().brif(condition, self.bail, &[], rest, &[]);
        self.builder.switch_to_block(rest);
    }

    fn source(&mut self, ty: Type, source: &Source) -> Value {
        let value = |reg: &Reg| self.values[reg.0];
        let is_float = |reg: &Reg| self.function.regs[reg.0] == Type::Float;
        let builder = &mut self.builder;
        let result = machine_type(ty);
        match source {
            Source::Constant(bits) if ty == Type::Float => builder.ins().f64const(f64::from_bits(*bits)),
            Source::Constant(bits) => builder.ins().iconst(result, *bits as i64),
            Source::Get(var) => builder.use_var(self.vars[var.0]),
            Source::Context => self.parameters[0],
            Source::Lane => self.parameters[1],
            Source::Arguments => self.parameters[2],
            Source::Frame(cell) => builder.ins().stack_addr(types::I64, self.frame, bytes(*cell)),
            Source::Load(address, cell) => {
                builder.ins().load(result, MemFlagsData::trusted(), value(address), bytes(*cell))
            }
            Source::Read(address, cell) => {
                let flags = MemFlagsData::trusted().with_readonly().with_can_move();
                builder.ins().load(result, flags, value(address), bytes(*cell))
            }
            Source::Unary(op, a) => unary(builder, *op, is_float(a), value(a)),
            Source::Binary(op, a, b) => binary(builder, *op, is_float(a), value(a), value(b)),
            Source::Overflows(Binary::Add, a, b) => builder.ins().sadd_overflow(value(a), value(b)).1,
            Source::Overflows(Binary::Subtract, a, b) => builder.ins().ssub_overflow(value(a), value(b)).1,
            Source::Overflows(_, a, b) => builder.ins().smul_overflow(value(a), value(b)).1,
            Source::Compare(op, a, b) => {
                let (for_floats, for_integers) = match op {
                    Comparison::Equal => (FloatCC::Equal, IntCC::Equal),
                    Comparison::NotEqual => (FloatCC::NotEqual, IntCC::NotEqual),
                    Comparison::Less => (FloatCC::LessThan, IntCC::SignedLessThan),
                    Comparison::AtMost => (FloatCC::LessThanOrEqual, IntCC::SignedLessThanOrEqual),
                    Comparison::Outside => (FloatCC::Unordered, IntCC::UnsignedGreaterThanOrEqual),
                };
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
    }
}
