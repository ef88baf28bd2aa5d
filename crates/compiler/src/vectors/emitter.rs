//! Emits a hook's vector code. Numbers are vectors of floats, and booleans are masks.

use cranelift_codegen::ir::condcodes::FloatCC;
use cranelift_codegen::ir::{InstBuilder, MemFlagsData, Value, types};
use cranelift_frontend::FunctionBuilder;

use super::plan::{EXACT_BELOW, Held, Plan};
use crate::emitter::{bytes, condition_codes};
use crate::graph::{Block, Edge, Exit, Graph};
use crate::ir::{Binary, Comparison, Op, Reg, Source, Type, Unary};

/// Adding this to a small integer leaves the integer in the float's low bits, in two's complement.
const BITS_EXPOSER: f64 = 3.0 * EXACT_BELOW;

/// The lanes that reach some point of the code. `None` is all of them.
type Mask = Option<Value>;

struct Emitter<'a, 'b> {
    builder: &'a mut FunctionBuilder<'b>,
    graph: &'a Graph,
    plan: &'a Plan,
    /// The context and the first lane.
    parameters: [Value; 2],
    values: Vec<Option<Value>>,
    mask: Mask,
    /// The lanes that the scalar code must score.
    faults: Value,
    /// The address of the scores, and their values.
    scores: Option<[Value; 2]>,
}

/// Scores the lanes from `lane` on. Returns whether any of them needs the scalar code, which will overwrite its score.
pub fn emit(builder: &mut FunctionBuilder<'_>, graph: &Graph, plan: &Plan, context: Value, lane: Value) -> Value {
    let faults = mask_of(builder, false);
    let values = vec![None; graph.regs.len()];
    let mut this =
        Emitter { builder, graph, plan, parameters: [context, lane], values, mask: None, faults, scores: None };
    let mut incoming: Vec<Vec<Mask>> = vec![Vec::new(); graph.blocks.len()];
    // The furthest block that some lane has jumped to. Every lane passes a block that none has jumped beyond.
    let mut furthest = 0;
    for (index, block) in graph.blocks.iter().enumerate() {
        let masks = incoming[index].iter().copied().filter(|_| furthest > index);
        this.mask = masks.reduce(|a, b| Some(this.builder.ins().bor(a?, b?))).flatten();
        if block.exit == Exit::Bail {
            let masks = std::mem::take(&mut incoming[index]);
            masks.into_iter().for_each(|mask| this.fault_in(mask));
            continue;
        }
        block.ops.iter().for_each(|op| this.op(op));
        for (edge, mask) in block.exit.edges().iter().zip(this.masks_of_edges(&block.exit)) {
            this.pass_arguments(edge, mask);
            incoming[edge.to].push(mask);
            if graph.blocks[edge.to].exit != Exit::Bail {
                furthest = furthest.max(edge.to);
            }
        }
        if block.exit == Exit::Finish {
            furthest = usize::MAX;
        }
    }
    if let Some([address, scores]) = this.scores {
        this.builder.ins().store(MemFlagsData::new().with_notrap(), scores, address, 0);
    }
    this.builder.ins().vany_true(this.faults)
}

fn mask_of(builder: &mut FunctionBuilder<'_>, holds: bool) -> Value {
    let bits = builder.ins().iconst(types::I64, -i64::from(holds));
    builder.ins().splat(types::I64X2, bits)
}

impl Emitter<'_, '_> {
    fn splat(&mut self, number: f64) -> Value {
        let number = self.builder.ins().f64const(number);
        self.builder.ins().splat(types::F64X2, number)
    }

    fn vector(&mut self, reg: Reg) -> Value {
        let bits = self.graph.bits_of(reg).unwrap_or_default();
        self.values[reg.0].unwrap_or_else(|| match self.graph.regs[reg.0] {
            Type::Bool => mask_of(self.builder, bits != 0),
            Type::Int => self.splat(bits.cast_signed() as f64),
            Type::Float => self.splat(f64::from_bits(bits)),
        })
    }

    fn scalar(&mut self, reg: Reg) -> Value {
        let constant = self.graph.int_of(reg).unwrap_or_default();
        self.values[reg.0].unwrap_or_else(|| self.builder.ins().iconst(types::I64, constant))
    }

    fn within_mask(&mut self, lanes: Value) -> Value {
        self.mask.map_or(lanes, |mask| self.builder.ins().band(mask, lanes))
    }

    fn fault_in(&mut self, lanes: Mask) {
        let lanes = lanes.unwrap_or_else(|| mask_of(self.builder, true));
        self.faults = self.builder.ins().bor(self.faults, lanes);
    }

    fn fault_if(&mut self, condition: Value) {
        let lanes = self.within_mask(condition);
        self.fault_in(Some(lanes));
    }

    fn select(&mut self, mask: Value, yes: Value, no: Value) -> Value {
        let ty = self.builder.func.dfg.value_type(yes);
        let mask = self.builder.ins().bitcast(ty, MemFlagsData::new(), mask);
        self.builder.ins().bitselect(mask, yes, no)
    }

    /// `new` in the lanes of the mask, and `earlier` in the others.
    fn merged(&mut self, mask: Mask, new: Value, earlier: Option<Value>) -> Value {
        mask.zip(earlier).map_or(new, |(mask, earlier)| self.select(mask, new, earlier))
    }

    fn masks_of_edges(&mut self, exit: &Exit) -> [Mask; 2] {
        let Exit::Branch(condition, _) = *exit else { return [self.mask; 2] };
        let holds = self.vector(condition);
        let fails = self.builder.ins().bnot(holds);
        [holds, fails].map(|lanes| Some(self.within_mask(lanes)))
    }

    fn pass_arguments(&mut self, edge: &Edge, mask: Mask) {
        let Block { parameters, .. } = &self.graph.blocks[edge.to];
        for (parameter, &argument) in parameters.iter().zip(&edge.arguments) {
            let argument = self.vector(argument);
            self.values[parameter.0] = Some(self.merged(mask, argument, self.values[parameter.0]));
        }
    }

    fn op(&mut self, op: &Op) {
        match *op {
            Op::Let(reg, ref source) => {
                let value = match self.plan.regs[reg.0] {
                    Held::Address(_) => self.address(source),
                    Held::Vector(size) => {
                        let value = self.source(reg, source);
                        if self.plan.is_checked[reg.0] && self.graph.regs[reg.0] == Type::Int {
                            self.check_size(value, size);
                        }
                        value
                    }
                };
                self.values[reg.0] = Some(value);
            }
            Op::BailIf(condition) => {
                let condition = self.vector(condition);
                self.fault_if(condition);
            }
            Op::Store(address, _, score) => {
                let score = self.vector(score);
                let score = self.merged(self.mask, score, self.scores.map(|[_, earlier]| earlier));
                self.scores = Some([self.scalar(address), score]);
            }
            // The plan admits nothing else.
            _ => self.fault_in(None),
        }
    }

    fn check_size(&mut self, integers: Value, limit: f64) {
        let [size, limit] = [self.builder.ins().fabs(integers), self.splat(limit)];
        let is_too_large = self.builder.ins().fcmp(FloatCC::UnorderedOrGreaterThanOrEqual, size, limit);
        self.fault_if(is_too_large);
    }

    fn address(&mut self, source: &Source) -> Value {
        match *source {
            Source::Context => self.parameters[0],
            Source::Read(base, cell) => self.read(types::I64, base, cell),
            Source::Binary(op, a, b) => {
                let [a, b] = [a, b].map(|reg| self.scalar(reg));
                if op == Binary::Add { self.builder.ins().iadd(a, b) } else { self.builder.ins().imul(a, b) }
            }
            _ => self.parameters[1],
        }
    }

    /// Loads a value that is the same in every lane, and so can be moved out of the loop.
    fn read(&mut self, ty: types::Type, base: Reg, cell: usize) -> Value {
        let base = self.scalar(base);
        self.builder.ins().load(ty, MemFlagsData::trusted().with_readonly().with_can_move(), base, bytes(cell))
    }

    fn source(&mut self, reg: Reg, source: &Source) -> Value {
        let ty = self.graph.regs[reg.0];
        match *source {
            Source::Load(address, cell) | Source::Read(address, cell) => self.load(ty, address, cell),
            Source::Unary(op, a) => {
                let a = self.vector(a);
                self.unary(op, a)
            }
            Source::Binary(op, a, b) => self.binary(op, a, b),
            Source::Overflows(op, a, b) => {
                if self.plan.is_checked[reg.0] {
                    let result = self.binary(op, a, b);
                    self.check_size(result, EXACT_BELOW);
                }
                mask_of(self.builder, false)
            }
            Source::Compare(op, a, b) => self.compare(op, a, b),
            Source::Select(condition, yes, no) => {
                let [condition, yes, no] = [condition, yes, no].map(|reg| self.vector(reg));
                self.select(condition, yes, no)
            }
            Source::Bounded(a, _) => self.vector(a),
            // The plan admits nothing else.
            _ => self.vector(reg),
        }
    }

    fn load(&mut self, ty: Type, address: Reg, cell: usize) -> Value {
        if self.plan.regs[address.0] != Held::Address(0) {
            let address = self.scalar(address);
            return self.builder.ins().load(types::F64X2, MemFlagsData::new().with_notrap(), address, bytes(cell));
        }
        let mut number = self.read(if ty == Type::Float { types::F64 } else { types::I64 }, address, cell);
        if ty != Type::Float {
            number = self.builder.ins().fcvt_from_sint(types::F64, number);
        }
        self.builder.ins().splat(types::F64X2, number)
    }

    fn unary(&mut self, op: Unary, a: Value) -> Value {
        let zero = self.splat(0.0);
        let ins = self.builder.ins();
        match op {
            Unary::Not => ins.bnot(a),
            Unary::Negate => ins.fneg(a),
            Unary::Abs => ins.fabs(a),
            Unary::Sqrt => ins.sqrt(a),
            Unary::ToInt => ins.trunc(a),
            // The integer 0 may be held as -0.0, and adding 0.0 makes that 0.0.
            _ => ins.fadd(a, zero),
        }
    }

    fn binary(&mut self, op: Binary, first: Reg, second: Reg) -> Value {
        let ty = self.graph.regs[first.0];
        let [a, b] = [first, second].map(|reg| self.vector(reg));
        match op {
            Binary::Add => self.builder.ins().fadd(a, b),
            Binary::Subtract => self.builder.ins().fsub(a, b),
            Binary::Multiply => self.builder.ins().fmul(a, b),
            Binary::Divide if ty == Type::Float => self.builder.ins().fdiv(a, b),
            Binary::Divide | Binary::Remainder => {
                // Of integers this small, a quotient is never rounded as far as the next whole number.
                let quotient = self.builder.ins().fdiv(a, b);
                let quotient = self.builder.ins().trunc(quotient);
                let multiple = self.builder.ins().fmul(quotient, b);
                if op == Binary::Divide { quotient } else { self.builder.ins().fsub(a, multiple) }
            }
            Binary::ShiftLeft | Binary::ShiftRight => {
                let factor = (1u64 << self.graph.int_of(second).unwrap_or_default()) as f64;
                let factor = self.splat(if op == Binary::ShiftLeft { factor } else { 1.0 / factor });
                let scaled = self.builder.ins().fmul(a, factor);
                self.builder.ins().floor(scaled)
            }
            _ if ty == Type::Bool => self.bitwise(op, a, b),
            _ => self.bitwise_on_integers(op, a, b),
        }
    }

    fn bitwise(&mut self, op: Binary, a: Value, b: Value) -> Value {
        match op {
            Binary::And => self.builder.ins().band(a, b),
            Binary::Or => self.builder.ins().bor(a, b),
            _ => self.builder.ins().bxor(a, b),
        }
    }

    fn bitwise_on_integers(&mut self, op: Binary, a: Value, b: Value) -> Value {
        let exposer = self.splat(BITS_EXPOSER);
        let its_bits = self.builder.ins().bitcast(types::I64X2, MemFlagsData::new(), exposer);
        let [a, b] = [a, b].map(|integers| {
            let sum = self.builder.ins().fadd(integers, exposer);
            let bits = self.builder.ins().bitcast(types::I64X2, MemFlagsData::new(), sum);
            self.builder.ins().isub(bits, its_bits)
        });
        let result = self.bitwise(op, a, b);
        let bits = self.builder.ins().iadd(result, its_bits);
        let sum = self.builder.ins().bitcast(types::F64X2, MemFlagsData::new(), bits);
        self.builder.ins().fsub(sum, exposer)
    }

    fn compare(&mut self, op: Comparison, first: Reg, second: Reg) -> Value {
        let [a, b] = [first, second].map(|reg| self.vector(reg));
        let (for_floats, for_integers) = condition_codes(op);
        match self.graph.regs[first.0] {
            // A true mask is -1, so the order of two booleans is the reverse of their masks' order.
            Type::Bool => self.builder.ins().icmp(for_integers, b, a),
            Type::Int if op == Comparison::Outside => {
                let zero = self.splat(0.0);
                let is_below = self.builder.ins().fcmp(FloatCC::LessThan, a, zero);
                let is_beyond = self.builder.ins().fcmp(FloatCC::LessThanOrEqual, b, a);
                self.builder.ins().bor(is_below, is_beyond)
            }
            _ => self.builder.ins().fcmp(for_floats, a, b),
        }
    }
}
