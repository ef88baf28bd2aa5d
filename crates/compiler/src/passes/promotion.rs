//! Keeps cells of the frame in registers, such as the length of an array or the fields of a small map, and removes the
//! writes that nothing reads.
//!
//! An access is *exact* if it is known to reach one cell, and otherwise *blind*. A cell can be a variable if no blind
//! write may reach it.

use std::collections::BTreeMap;
use std::ops::Range;

use super::ranges::{Base, Fact, Facts};
use crate::graph::Graph;
use crate::ir::{CELL_BYTES, Op, Reg, Source, Type, Var};

/// At most this many cells of a slot become variables, since more would only be spilled.
const MOST_VARIABLES_OF_A_SLOT: usize = 24;
const EVERY_CELL: Range<usize> = 0..usize::MAX;

enum Access {
    OutsideTheFrame,
    Exact(usize, usize),
    Blind(usize, Range<usize>),
    /// It may reach any cell of any shared slot.
    Shared,
}

#[derive(Clone, Default)]
struct Usage {
    exact: BTreeMap<usize, Cell>,
    /// The smallest range that holds every blind read, and the same for writes.
    blind_reads: Range<usize>,
    blind_writes: Range<usize>,
}

#[derive(Clone)]
struct Cell {
    /// `None` if it is accessed as several types.
    ty: Option<Type>,
    is_loaded: bool,
    var: Option<Var>,
}

struct Promoter<'a> {
    graph: &'a mut Graph,
    facts: &'a Facts,
    /// One for each slot, and a last one for the accesses to every shared slot.
    usages: Vec<Usage>,
}

fn extend(range: &mut Range<usize>, other: &Range<usize>) {
    if Range::is_empty(range) {
        range.clone_from(other);
    } else if !other.is_empty() {
        *range = range.start.min(other.start)..range.end.max(other.end);
    }
}

/// This adds mutable variables, so `ssa::remove_variables` must run before the other passes.
pub fn keep_cells_in_registers(graph: &mut Graph, facts: &Facts) {
    let mut blocks = std::mem::take(&mut graph.blocks);
    let mut promoter = Promoter { usages: vec![Usage::default(); graph.slots.len() + 1], graph, facts };
    for op in blocks.iter().flat_map(|block| &block.ops) {
        promoter.note(op);
    }
    promoter.choose_variables();
    for block in &mut blocks {
        for op in std::mem::take(&mut block.ops) {
            promoter.rewrite(op, &mut block.ops);
        }
    }
    graph.blocks = blocks;
}

impl Promoter<'_> {
    /// `count` is the number of cells of a copy or a fill, and `None` for a load or a store.
    fn access(&self, address: Reg, cell: usize, count: Option<Reg>) -> Access {
        let Fact { base, bounds } = self.facts.of(self.graph, address);
        let cell_at = |bytes: i128| (bytes / i128::from(CELL_BYTES) + cell as i128).clamp(0, u32::MAX.into()) as usize;
        let most = count.map_or(1, |count| self.facts.of(self.graph, count).bounds.high.clamp(0, u32::MAX.into()));
        match base {
            Base::None | Base::Data => Access::OutsideTheFrame,
            Base::Several => Access::Shared,
            Base::Slot(slot) if count.is_none() && bounds.low == bounds.high => {
                Access::Exact(slot, cell_at(bounds.low))
            }
            Base::Slot(slot) => Access::Blind(slot, cell_at(bounds.low)..cell_at(bounds.high) + most as usize),
        }
    }

    fn note(&mut self, op: &Op) {
        match *op {
            Op::Let(reg, Source::Load(address, cell)) => self.note_access(self.access(address, cell, None), reg, false),
            Op::Store(address, cell, value) => self.note_access(self.access(address, cell, None), value, true),
            Op::Fill(to, value, count) => self.note_access(self.access(to, 0, Some(count)), value, true),
            Op::Copy(to, from, count) => {
                self.note_access(self.access(to, 0, Some(count)), count, true);
                self.note_access(self.access(from, 0, Some(count)), count, false);
            }
            Op::Call(_, address) => self.note_escape(address),
            Op::Let(_, Source::Native(_, ref arguments)) => arguments.iter().for_each(|&it| self.note_escape(it)),
            _ => {}
        }
    }

    /// Notes that other code is given this register, and so may read or write any slot that it points into.
    fn note_escape(&mut self, address: Reg) {
        for is_write in [false, true] {
            let access = match self.access(address, 0, None) {
                Access::Exact(slot, _) | Access::Blind(slot, _) => Access::Blind(slot, EVERY_CELL),
                other => other,
            };
            self.note_access(access, address, is_write);
        }
    }

    fn note_access(&mut self, access: Access, value: Reg, is_write: bool) {
        let (slot, cells) = match access {
            Access::OutsideTheFrame => return,
            Access::Exact(slot, cell) => {
                let ty = Some(self.graph.regs[value.0]);
                let cell = self.usages[slot].exact.entry(cell).or_insert(Cell { ty, is_loaded: false, var: None });
                cell.is_loaded |= !is_write;
                cell.ty = if cell.ty == ty { ty } else { None };
                return;
            }
            Access::Blind(slot, cells) => (slot, cells),
            Access::Shared => (self.usages.len() - 1, EVERY_CELL),
        };
        let usage = &mut self.usages[slot];
        extend(if is_write { &mut usage.blind_writes } else { &mut usage.blind_reads }, &cells);
    }

    fn choose_variables(&mut self) {
        let shared = self.usages.pop().unwrap_or_default();
        for (usage, &is_shared) in self.usages.iter_mut().zip(&self.facts.is_shared) {
            if is_shared {
                extend(&mut usage.blind_reads, &shared.blind_reads);
                extend(&mut usage.blind_writes, &shared.blind_writes);
            }
            let Usage { exact, blind_writes, .. } = usage;
            let candidates = exact.iter_mut().filter(|(index, cell)| cell.is_loaded && !blind_writes.contains(index));
            for (_, cell) in candidates.take(MOST_VARIABLES_OF_A_SLOT) {
                if let Some(ty) = cell.ty {
                    cell.var = Some(Var(self.graph.vars.len()));
                    self.graph.vars.push(ty);
                }
            }
        }
    }

    fn variable_at(&self, address: Reg, cell: usize) -> Option<Var> {
        let Access::Exact(slot, cell) = self.access(address, cell, None) else { return None };
        self.usages[slot].exact.get(&cell)?.var
    }

    /// Whether anything still reads from memory what this access writes.
    fn is_read(&self, write: Access) -> bool {
        let (slot, cells) = match write {
            Access::OutsideTheFrame | Access::Shared => return true,
            Access::Exact(slot, cell) => (slot, cell..cell + 1),
            Access::Blind(slot, cells) => (slot, cells),
        };
        let Usage { exact, blind_reads, .. } = &self.usages[slot];
        (blind_reads.start < cells.end && cells.start < blind_reads.end)
            || exact.range(cells).any(|(_, cell)| cell.is_loaded && cell.var.is_none())
    }

    fn rewrite(&self, mut op: Op, ops: &mut Vec<Op>) {
        let is_needed = match op {
            Op::Let(reg, Source::Load(address, cell)) => {
                if let Some(var) = self.variable_at(address, cell) {
                    op = Op::Let(reg, Source::Get(var));
                }
                true
            }
            Op::Store(address, cell, value) => {
                ops.extend(self.variable_at(address, cell).map(|var| Op::Set(var, value)));
                self.is_read(self.access(address, cell, None))
            }
            Op::Copy(to, _, count) | Op::Fill(to, _, count) => self.is_read(self.access(to, 0, Some(count))),
            _ => true,
        };
        if is_needed {
            ops.push(op);
        }
    }
}
