//! The IR as a control-flow graph, which is the form that the passes and the backend work on.
//!
//! Where branches meet, a block takes *parameters*, and each edge into it gives the arguments. They do the job of the
//! phi nodes of SSA form.

use std::collections::BTreeMap;

use crate::ir::{Function, Op, Reg, Type};

#[derive(Debug, PartialEq, Eq)]
pub struct Graph {
    /// After `passes::tidy` these are in reverse postorder, so only an edge that closes a loop goes backwards. No edge
    /// leads to the first.
    pub blocks: Vec<Block>,
    pub regs: Vec<Type>,
    pub vars: Vec<Type>,
    /// The size of each slot of the frame, in cells.
    pub slots: Vec<usize>,
    pub has_lanes: bool,
    /// Whether the caller reads how much fuel was spent.
    pub reports_fuel: bool,
    /// Constants belong to no block, and may be used in any.
    pub constants: BTreeMap<(Type, u64), Reg>,
    /// The value of each register that is a constant.
    bits: Vec<Option<u64>>,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Block {
    pub parameters: Vec<Reg>,
    /// These never include a label or a jump.
    pub ops: Vec<Op>,
    pub exit: Exit,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Exit {
    Jump(Edge),
    /// Takes the first edge if the condition holds, and otherwise the second.
    Branch(Reg, [Edge; 2]),
    #[default]
    Bail,
    Finish,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edge {
    pub to: usize,
    pub arguments: Vec<Reg>,
}

/// Where an edge starts: its block, and its place among that block's edges.
#[derive(Clone, Copy)]
pub struct Origin {
    pub block: usize,
    pub edge: usize,
}

/// Registers that are to be replaced by others.
#[derive(Default)]
pub struct Aliases(Vec<Option<Reg>>);

impl Exit {
    pub fn edges(&self) -> &[Edge] {
        match self {
            Self::Jump(edge) => std::slice::from_ref(edge),
            Self::Branch(_, edges) => edges,
            Self::Bail | Self::Finish => &[],
        }
    }

    pub fn edges_mut(&mut self) -> &mut [Edge] {
        match self {
            Self::Jump(edge) => std::slice::from_mut(edge),
            Self::Branch(_, edges) => edges,
            Self::Bail | Self::Finish => &mut [],
        }
    }

    pub fn for_each_operand(&mut self, mut visit: impl FnMut(&mut Reg)) {
        if let Self::Branch(condition, _) = self {
            visit(condition);
        }
        self.edges_mut().iter_mut().flat_map(|edge| &mut edge.arguments).for_each(visit);
    }
}

impl Block {
    pub fn for_each_operand(&mut self, mut visit: impl FnMut(&mut Reg)) {
        for op in &mut self.ops {
            op.for_each_operand(&mut visit);
        }
        self.exit.for_each_operand(visit);
    }
}

impl Graph {
    /// Code that runs off the end bails. So does a label that was never placed, which lowering leaves behind when it
    /// finds that the rest of a construct is unreachable.
    pub fn of(function: Function) -> Self {
        let Function { ops, regs, vars, labels, slots, has_lanes } = function;
        // Label `n` starts block `n + 1`.
        let mut blocks = Vec::from_iter((0..=labels).map(|_| Block::default()));
        let edge = |label: crate::ir::Label| Edge { to: label.0 + 1, arguments: Vec::new() };
        let mut open = Some(0);
        for op in ops {
            let next = if let Op::Label(label) = op { Some(label.0 + 1) } else { None };
            let Some(block) = open else {
                open = next;
                continue;
            };
            blocks[block].exit = match op {
                Op::Label(label) | Op::Jump(label) => Exit::Jump(edge(label)),
                Op::Branch(condition, yes, no) => Exit::Branch(condition, [edge(yes), edge(no)]),
                Op::Bail => Exit::Bail,
                Op::Finish => Exit::Finish,
                op => {
                    blocks[block].ops.push(op);
                    continue;
                }
            };
            open = next;
        }
        Self {
            blocks,
            bits: vec![None; regs.len()],
            regs,
            vars,
            slots,
            has_lanes,
            reports_fuel: true,
            constants: BTreeMap::new(),
        }
    }

    pub fn new_reg(&mut self, ty: Type) -> Reg {
        self.regs.push(ty);
        self.bits.push(None);
        Reg(self.regs.len() - 1)
    }

    pub fn constant(&mut self, ty: Type, bits: u64) -> Reg {
        if let Some(&known) = self.constants.get(&(ty, bits)) {
            return known;
        }
        let reg = self.new_reg(ty);
        self.bits[reg.0] = Some(bits);
        self.constants.insert((ty, bits), reg);
        reg
    }

    pub fn int(&mut self, value: i64) -> Reg {
        self.constant(Type::Int, value.cast_unsigned())
    }

    /// The bit pattern of a register that is a constant.
    pub fn bits_of(&self, reg: Reg) -> Option<u64> {
        self.bits[reg.0]
    }

    /// The value of a constant integer or boolean.
    pub fn int_of(&self, reg: Reg) -> Option<i64> {
        if self.regs[reg.0] == Type::Float { None } else { self.bits_of(reg).map(u64::cast_signed) }
    }

    /// The edges that lead to each block.
    pub fn predecessors(&self) -> Vec<Vec<Origin>> {
        let mut origins = vec![Vec::new(); self.blocks.len()];
        for (block, Block { exit, .. }) in self.blocks.iter().enumerate() {
            for (edge, Edge { to, .. }) in exit.edges().iter().enumerate() {
                origins[*to].push(Origin { block, edge });
            }
        }
        origins
    }

    pub fn edge(&mut self, origin: Origin) -> &mut Edge {
        &mut self.blocks[origin.block].exit.edges_mut()[origin.edge]
    }

    pub fn rename(&mut self, aliases: &Aliases) {
        if aliases.0.is_empty() {
            return;
        }
        for block in &mut self.blocks {
            block.for_each_operand(|reg| *reg = aliases.of(*reg));
        }
    }

    /// Removes the parameters that fail the test, and their arguments.
    pub fn retain_parameters(&mut self, keeps: impl Fn(Reg) -> bool) {
        let flags = |block: &Block| Vec::from_iter(block.parameters.iter().map(|&parameter| keeps(parameter)));
        let kept = Vec::from_iter(self.blocks.iter().map(flags));
        for block in &mut self.blocks {
            block.parameters.retain(|&parameter| keeps(parameter));
            for Edge { to, arguments } in block.exit.edges_mut() {
                let mut flags = kept[*to].iter();
                arguments.retain(|_| flags.next() == Some(&true));
            }
        }
    }
}

impl Aliases {
    pub fn add(&mut self, reg: Reg, replacement: Reg) {
        if self.0.len() <= reg.0 {
            self.0.resize(reg.0 + 1, None);
        }
        self.0[reg.0] = Some(self.of(replacement));
    }

    pub fn of(&self, mut reg: Reg) -> Reg {
        while let Some(&Some(replacement)) = self.0.get(reg.0) {
            reg = replacement;
        }
        reg
    }
}
