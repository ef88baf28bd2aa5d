//! Folds constants, applies identities, and computes each value only once (global value numbering).

use plotwright_language::maths;
use rustc_hash::FxHashMap;

use super::dominators::Dominators;
use super::folding;
use crate::context::field;
use crate::graph::{Aliases, Exit, Graph};
use crate::ir::{Binary, CELL_BYTES, Comparison, Op, Reg, Source, Type, Unary};
use crate::is_true;

/// The largest constant that is moved from an address into the offset of a load or a store.
const MOST_BYTES_OF_OFFSET: i64 = 1 << 28;
/// The epoch of whatever does not depend on memory that can change.
const TIMELESS: usize = 0;

/// What an address points into.
#[derive(Clone, Copy, PartialEq)]
enum Memory {
    /// The function's inputs, weights or constants, which do not change during a call.
    Unchanging,
    Changing,
}

struct Simplifier<'a> {
    graph: &'a mut Graph,
    data: &'a [u64],
    dominators: Dominators,
    block: usize,
    /// The new operations of the block.
    ops: Vec<Op>,
    /// The index in `ops` of a charge that later ones can be added to.
    open_charge: Option<usize>,
    sources: FxHashMap<Reg, Source>,
    addresses: FxHashMap<Reg, Memory>,
    /// The register that holds each value, and the block that computes it. A load is known only within its epoch.
    known: FxHashMap<(Type, Source, usize), (Reg, usize)>,
    /// Numbers a stretch of code in which no memory changes.
    epoch: usize,
    epochs: usize,
}

pub fn simplify(graph: &mut Graph, data: &[u64]) {
    let origins = graph.predecessors();
    let mut epoch_at_end = vec![TIMELESS; origins.len()];
    let mut aliases = Aliases::default();
    let mut this = Simplifier {
        graph,
        data,
        dominators: Dominators::of(&origins),
        block: 0,
        ops: Vec::new(),
        open_charge: None,
        sources: FxHashMap::default(),
        addresses: FxHashMap::default(),
        known: FxHashMap::default(),
        epoch: TIMELESS,
        epochs: TIMELESS,
    };
    for block in this.dominators.order.clone() {
        this.block = block;
        this.open_charge = None;
        match origins[block][..] {
            [only] => this.epoch = epoch_at_end[only.block],
            _ => this.begin_epoch(),
        }
        for mut op in std::mem::take(&mut this.graph.blocks[block].ops) {
            op.for_each_operand(|reg| *reg = aliases.of(*reg));
            match op {
                Op::Let(reg, source) => aliases.add(reg, this.value(this.graph.regs[reg.0], source)),
                effect => this.effect(effect),
            }
        }
        epoch_at_end[block] = this.epoch;
        let block = &mut this.graph.blocks[block];
        block.ops = std::mem::take(&mut this.ops);
        block.exit.for_each_operand(|reg| *reg = aliases.of(*reg));
        if let Exit::Branch(condition, edges) = &mut block.exit
            && let Some(&Source::Unary(Unary::Not, opposite)) = this.sources.get(condition)
        {
            *condition = opposite;
            edges.reverse();
        }
    }
}

impl Simplifier<'_> {
    fn begin_epoch(&mut self) {
        self.epochs += 1;
        self.epoch = self.epochs;
    }

    fn effect(&mut self, op: Op) {
        match op {
            Op::Store(address, cell, value) => return self.store(address, cell, value),
            Op::Copy(to, from, _) if to == from => return,
            Op::Charge(cost) => {
                if let Some(Op::Charge(earlier)) = self.open_charge.map(|index| &mut self.ops[index]) {
                    *earlier = earlier.saturating_add(cost);
                    return;
                }
                self.open_charge = Some(self.ops.len());
            }
            Op::BailIf(_) => {}
            Op::Copy(..) | Op::Fill(..) => self.begin_epoch(),
            _ => {
                self.begin_epoch();
                self.open_charge = None;
            }
        }
        self.ops.push(op);
    }

    fn store(&mut self, address: Reg, cell: usize, value: Reg) {
        let (address, cell) = self.with_offset(address, cell);
        let ty = self.graph.regs[value.0];
        if self.find(&(ty, Source::Load(address, cell), self.epoch)) == Some(value) {
            return;
        }
        self.begin_epoch();
        self.known.insert((ty, Source::Load(address, cell), self.epoch), (value, self.block));
        self.ops.push(Op::Store(address, cell, value));
    }

    fn find(&self, key: &(Type, Source, usize)) -> Option<Reg> {
        self.known.get(key).filter(|&&(_, block)| self.dominators.dominates(block, self.block)).map(|&(reg, _)| reg)
    }

    /// Returns a register with this value, and emits an operation only if it must.
    fn value(&mut self, ty: Type, mut source: Source) -> Reg {
        if let Some(bits) = folding::fold(self.graph, &source) {
            return self.graph.constant(ty, bits);
        }
        self.normalise(&mut source);
        if let Some(simpler) = self.simpler(ty, &source) {
            return simpler;
        }
        if source.has_effects() {
            self.begin_epoch();
            return self.emit(ty, source);
        }
        let may_change =
            matches!(source, Source::Load(address, _) if self.addresses.get(&address) != Some(&Memory::Unchanging));
        let key = (ty, source, if may_change { self.epoch } else { TIMELESS });
        self.find(&key).unwrap_or_else(|| {
            let reg = self.emit(ty, key.1.clone());
            self.known.insert(key, (reg, self.block));
            reg
        })
    }

    fn emit(&mut self, ty: Type, source: Source) -> Reg {
        let reg = self.graph.new_reg(ty);
        let memory = match source {
            Source::Frame(_) | Source::Arguments => Some(Memory::Changing),
            Source::Read(base, cell) if self.sources.get(&base) == Some(&Source::Context) => match cell {
                field::INPUT | field::DATA | field::WEIGHTS | field::CELLS => Some(Memory::Unchanging),
                field::OUT | field::TURN => Some(Memory::Changing),
                _ => None,
            },
            Source::Binary(Binary::Add, base, _) => self.addresses.get(&base).copied(),
            _ => None,
        };
        self.addresses.extend(memory.map(|memory| (reg, memory)));
        self.sources.insert(reg, source.clone());
        self.ops.push(Op::Let(reg, source));
        reg
    }

    /// Gives each operation one spelling, so that equal values are seen to be equal.
    fn normalise(&self, source: &mut Source) {
        match source {
            Source::Binary(Binary::Add | Binary::Multiply | Binary::And | Binary::Or | Binary::Xor, a, b)
            | Source::Overflows(Binary::Add | Binary::Multiply, a, b)
            | Source::Compare(Comparison::Equal | Comparison::NotEqual, a, b)
                if self.graph.int_of(*a).is_some() =>
            {
                std::mem::swap(a, b);
            }
            Source::Load(address, cell) => (*address, *cell) = self.with_offset(*address, *cell),
            // A float that was converted from an integer probably takes few values, so a call on it is worth caching.
            Source::Native(address, arguments)
                if maths::is_function_address(*address)
                    && arguments
                        .iter()
                        .any(|it| matches!(self.sources.get(it), Some(Source::Unary(Unary::ToFloat, _)))) =>
            {
                *source = Source::CachedMaths(*address, std::mem::take(arguments));
            }
            _ => {}
        }
    }

    /// If the register is another plus a constant, returns both.
    fn as_sum(&self, reg: Reg) -> Option<(Reg, i64)> {
        let &Source::Binary(Binary::Add, base, amount) = self.sources.get(&reg)? else { return None };
        Some((base, self.graph.int_of(amount)?))
    }

    /// Moves the constant part of an address into the offset of its load or store.
    fn with_offset(&self, address: Reg, cell: usize) -> (Reg, usize) {
        match self.as_sum(address) {
            Some((base, bytes @ 0..MOST_BYTES_OF_OFFSET)) if bytes % CELL_BYTES == 0 => {
                self.with_offset(base, cell + (bytes / CELL_BYTES) as usize)
            }
            _ => (address, cell),
        }
    }

    fn simpler(&mut self, ty: Type, source: &Source) -> Option<Reg> {
        match *source {
            Source::Binary(op, a, b) if ty != Type::Float => self.simpler_binary(ty, op, a, b),
            Source::Select(condition, yes, no) => self.simpler_select(ty, condition, yes, no),
            Source::Unary(Unary::Not, a) => match self.sources.get(&a) {
                Some(&Source::Unary(Unary::Not, original)) => Some(original),
                _ => None,
            },
            Source::Load(address, cell) => {
                let &Source::Read(context, field::DATA) = self.sources.get(&address)? else { return None };
                let &bits = self.data.get(cell).filter(|_| self.sources.get(&context) == Some(&Source::Context))?;
                Some(self.graph.constant(ty, if ty == Type::Bool { is_true(bits).into() } else { bits }))
            }
            _ => None,
        }
    }

    fn simpler_binary(&mut self, ty: Type, op: Binary, a: Reg, b: Reg) -> Option<Reg> {
        use Binary::{Add, And, Divide, Multiply, Or, ShiftLeft, ShiftRight, Subtract, Xor};
        let all_ones = if ty == Type::Bool { 1 } else { -1 };
        match (op, self.graph.int_of(b)) {
            (Add | Subtract | Or | Xor | ShiftLeft | ShiftRight, Some(0)) | (Multiply | Divide, Some(1)) => Some(a),
            (Multiply | And, Some(0)) => Some(b),
            (And, Some(mask)) if mask == all_ones => Some(a),
            (Or, Some(mask)) if mask == all_ones => Some(b),
            // The constant parts of an address are gathered at the end, where they can become an offset.
            (Add, amount) if self.addresses.contains_key(&a) => {
                let (mut base, bytes) = self.as_sum(a)?;
                if amount.is_none() {
                    base = self.value(ty, Source::Binary(Add, base, b));
                }
                let total = self.graph.int(bytes.wrapping_add(amount.unwrap_or(0)));
                Some(self.value(ty, Source::Binary(Add, base, total)))
            }
            _ => None,
        }
    }

    fn simpler_select(&mut self, ty: Type, condition: Reg, yes: Reg, no: Reg) -> Option<Reg> {
        match self.graph.bits_of(condition) {
            Some(0) => return Some(no),
            Some(_) => return Some(yes),
            None if yes == no => return Some(yes),
            None => {}
        }
        let source = match (ty, self.graph.int_of(yes), self.graph.int_of(no)) {
            (Type::Bool, Some(0), Some(1)) => Source::Unary(Unary::Not, condition),
            (Type::Bool, Some(1), _) => Source::Binary(Binary::Or, condition, no),
            (Type::Bool, _, Some(0)) => Source::Binary(Binary::And, condition, yes),
            _ => match self.sources.get(&condition) {
                Some(&Source::Unary(Unary::Not, opposite)) => Source::Select(opposite, no, yes),
                _ => return None,
            },
        };
        Some(self.value(ty, source))
    }
}
