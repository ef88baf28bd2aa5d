//! Decides whether a hook can run across lanes, and how each of its registers is then held.

use crate::context::field;
use crate::graph::{Exit, Graph};
use crate::ir::{Binary, CELL_BYTES, Comparison, Op, Reg, Source, Type, Unary};

/// Integers below this size are exact as floats, with room to spare for the trick that exposes their bits.
pub const EXACT_BELOW: f64 = (1u64 << 51) as f64;
/// The size below which a primitive is expected. A product of two then needs no check.
const USUAL_SIZE: f64 = (1u64 << 24) as f64;
/// Vector code runs every arm of every branch, so it pays only while those add up to a few times the longest path.
const MOST_OPS_FOR_ONE_ON_THE_PATH: usize = 3;
/// A larger hook would take too long to compile twice.
const MOST_OPS: usize = 2_000;

#[derive(Clone, Copy, PartialEq)]
pub enum Held {
    /// A scalar that is part of an address, and that grows by this much from one lane to the next.
    Address(i64),
    /// A vector. If it holds integers, none is larger than this.
    Vector(f64),
}

pub struct Plan {
    pub regs: Vec<Held>,
    /// The integers whose size must be checked at run time, against the one in `regs`.
    pub is_checked: Vec<bool>,
}

impl Plan {
    /// Returns `None` for code with a loop, a call, or memory other than its lane's columns and its weights.
    pub fn of(graph: &Graph) -> Option<Self> {
        let mut plan =
            Self { regs: vec![Held::Vector(0.0); graph.regs.len()], is_checked: vec![false; graph.regs.len()] };
        for &reg in graph.constants.values() {
            plan.regs[reg.0] = Held::Vector(graph.int_of(reg).map_or(0.0, |value| (value as f64).abs()));
        }
        let mut context = None;
        let mut has_score = false;
        let mut longest_paths = vec![0; graph.blocks.len()];
        for (index, block) in graph.blocks.iter().enumerate() {
            for op in &block.ops {
                match *op {
                    Op::Let(reg, Source::Context) => (context, plan.regs[reg.0]) = (Some(reg), Held::Address(0)),
                    Op::Let(reg, Source::Read(base, cell)) if Some(base) == context => plan.read_context(reg, cell)?,
                    Op::Let(reg, ref source) => plan.define(graph, reg, source)?,
                    // After a check that always fails, an address may be out of bounds.
                    Op::BailIf(condition) if graph.bits_of(condition).is_none() => {}
                    Op::Store(address, 0, score) if graph.regs[score.0] == Type::Float => {
                        has_score = (plan.regs[address.0] == Held::Address(CELL_BYTES)).then_some(true)?;
                    }
                    _ => return None,
                }
            }
            longest_paths[index] += block.ops.len();
            for edge in block.exit.edges() {
                (edge.to > index).then_some(())?;
                longest_paths[edge.to] = longest_paths[edge.to].max(longest_paths[index]);
                for (parameter, &argument) in graph.blocks[edge.to].parameters.iter().zip(&edge.arguments) {
                    plan.regs[parameter.0] = Held::Vector(plan.size(*parameter)?.max(plan.size(argument)?));
                }
            }
        }
        let ops: usize = graph.blocks.iter().map(|block| block.ops.len()).sum();
        let finished = graph.blocks.iter().zip(longest_paths).filter(|(block, _)| block.exit == Exit::Finish);
        let longest = finished.map(|(_, length)| length).max()?;
        (has_score && ops <= MOST_OPS.min(MOST_OPS_FOR_ONE_ON_THE_PATH * longest)).then_some(plan)
    }

    fn read_context(&mut self, reg: Reg, cell: usize) -> Option<()> {
        self.regs[reg.0] = match cell {
            field::INPUT | field::STRIDE | field::OUT | field::WEIGHTS => Held::Address(0),
            field::DEPTH | field::PLOT => Held::Vector(u32::MAX.into()),
            _ => return None,
        };
        Some(())
    }

    /// The size of a vector's integers, or `None` for an address.
    fn size(&self, reg: Reg) -> Option<f64> {
        if let Held::Vector(size) = self.regs[reg.0] { Some(size) } else { None }
    }

    /// Like `size`, but also `None` for a constant that a float would round.
    fn exact_size(&self, reg: Reg) -> Option<f64> {
        self.size(reg).filter(|&size| size <= EXACT_BELOW)
    }

    fn address_of(&self, graph: &Graph, source: &Source) -> Option<i64> {
        let step = |reg: Reg| match self.regs[reg.0] {
            Held::Address(step) => Some(step),
            Held::Vector(_) => graph.int_of(reg).map(|_| 0),
        };
        match *source {
            Source::Lane => Some(1),
            Source::Binary(Binary::Add, a, b) => step(a)?.checked_add(step(b)?),
            Source::Binary(Binary::Multiply, a, b) => step(a)?.checked_mul(graph.int_of(b)?),
            _ => None,
        }
    }

    fn define(&mut self, graph: &Graph, reg: Reg, source: &Source) -> Option<()> {
        if let Some(step) = self.address_of(graph, source) {
            self.regs[reg.0] = Held::Address(step);
            return Some(());
        }
        let ty = graph.regs[reg.0];
        let size = match *source {
            Source::Load(address, _) | Source::Read(address, _) if ty == Type::Float => {
                matches!(self.regs[address.0], Held::Address(0 | CELL_BYTES)).then_some(0.0)?
            }
            Source::Unary(Unary::ToInt, _) => {
                self.is_checked[reg.0] = true;
                USUAL_SIZE
            }
            Source::Unary(Unary::CountOnes | Unary::LeadingZeros | Unary::TrailingZeros, _) => return None,
            Source::Unary(_, a) | Source::Bounded(a, _) => self.exact_size(a)?,
            Source::Binary(op, a, b) => size_of_result(op, self.exact_size(a)?, self.exact_size(b)?, graph.int_of(b))?,
            // The result cannot overflow unless it fails a check of its size.
            Source::Overflows(op, a, b) => {
                let size = size_of_result(op, self.exact_size(a)?, self.exact_size(b)?, None)?;
                self.is_checked[reg.0] = size > EXACT_BELOW;
                0.0
            }
            Source::Compare(op, a, b) => {
                let is_unsigned = op == Comparison::Outside && graph.regs[a.0] != Type::Float;
                (!is_unsigned || (graph.regs[a.0] == Type::Int && graph.int_of(b)? >= 0)).then_some(())?;
                (self.size(a)?.min(self.size(b)?) <= EXACT_BELOW).then_some(0.0)?
            }
            Source::Select(_, yes, no) => {
                self.regs[reg.0] = Held::Vector(self.size(yes)?.max(self.size(no)?));
                return Some(());
            }
            _ => return None,
        };
        if ty == Type::Int {
            self.is_checked[reg.0] |= size > EXACT_BELOW;
            self.regs[reg.0] = Held::Vector(size.min(EXACT_BELOW));
        }
        Some(())
    }
}

/// A bound on the size of an integer result. `constant` is the second operand, if that is known.
fn size_of_result(op: Binary, a: f64, b: f64, constant: Option<i64>) -> Option<f64> {
    let power_of_two = || constant.filter(|shift| (0..51).contains(shift)).map(|shift| (1u64 << shift) as f64);
    Some(match op {
        Binary::Add | Binary::Subtract => a + b,
        Binary::Multiply => a * b,
        Binary::Divide | Binary::Remainder => a,
        Binary::And | Binary::Or | Binary::Xor => Some(2.0 * a.max(b) + 1.0).filter(|&size| size < EXACT_BELOW)?,
        Binary::ShiftLeft => a * power_of_two()?,
        Binary::ShiftRight => power_of_two().map(|_| a)?,
        Binary::UnsignedShiftRight => return None,
    })
}
