//! Removes branches: those whose outcome is known on the way in, and those that cost more than both their arms.

use super::folding;
use crate::graph::{Block, Edge, Exit, Graph, Origin};
use crate::ir::{Binary, Comparison, Op, Reg, Source, Type, Unary};

/// The most operations in a block that an edge may be led past.
const MOST_OPS_SKIPPED: usize = 3;
/// The most operations in an arm that is run whether or not its branch is taken.
const MOST_OPS_OF_AN_ARM: usize = 4;
const MOST_SELECTS: usize = 3;

/// Jump threading: leads each edge past the blocks that would only pass it on. This turns the booleans of `&&`, `||`
/// and inlined helpers back into jumps.
pub fn thread_jumps(graph: &mut Graph) {
    let can_be_skipped = skippable_blocks(graph);
    for block in (0..graph.blocks.len()).rev() {
        for edge in 0..graph.blocks[block].exit.edges().len() {
            let origin = Origin { block, edge };
            while can_be_skipped[graph.edge(origin).to]
                && let Some(further) = edge_beyond(graph, origin)
            {
                *graph.edge(origin) = further;
            }
        }
    }
}

/// Whether each block is short, does not head a loop, and defines nothing that another block uses.
fn skippable_blocks(graph: &mut Graph) -> Vec<bool> {
    let mut homes = vec![None; graph.regs.len()];
    for (index, block) in graph.blocks.iter().enumerate() {
        let results = block.ops.iter().filter_map(|op| if let Op::Let(reg, _) = op { Some(reg) } else { None });
        for reg in block.parameters.iter().chain(results) {
            homes[reg.0] = Some(index);
        }
    }
    let mut can_be_skipped = Vec::from_iter(graph.blocks.iter().map(|block| block.ops.len() <= MOST_OPS_SKIPPED));
    for (index, block) in graph.blocks.iter_mut().enumerate() {
        block.for_each_operand(|reg| {
            if let Some(home) = homes[reg.0].filter(|&home| home != index) {
                can_be_skipped[home] = false;
            }
        });
        for edge in block.exit.edges().iter().filter(|edge| edge.to <= index) {
            can_be_skipped[edge.to] = false;
        }
    }
    can_be_skipped
}

/// The edge by which the next block is left, if this edge's arguments decide that.
fn edge_beyond(graph: &mut Graph, origin: Origin) -> Option<Edge> {
    let Edge { to, arguments } = graph.edge(origin).clone();
    let Block { parameters, ops, exit } = &graph.blocks[to];
    let mut values = Vec::from_iter(parameters.iter().copied().zip(arguments));
    let substitute = |values: &[(Reg, Reg)], reg: &mut Reg| {
        *reg = values.iter().find(|(name, _)| name == reg).map_or(*reg, |&(_, value)| value);
    };
    let mut exit = exit.clone();
    for mut op in ops.clone() {
        op.for_each_operand(|reg| substitute(&values, reg));
        let Op::Let(reg, source) = op else { return None };
        let bits = folding::fold(graph, &source)?;
        values.push((reg, graph.constant(graph.regs[reg.0], bits)));
    }
    exit.for_each_operand(|reg| substitute(&values, reg));
    match exit {
        Exit::Jump(edge) => Some(edge),
        Exit::Branch(condition, [yes, no]) => Some(if graph.bits_of(condition)? == 0 { no } else { yes }),
        Exit::Bail | Exit::Finish => None,
    }
}

/// Makes one branch of two in a row that compare the same value and lead to the same place, as `cell == EMPTY` and then
/// `cell == own` do. Only one outcome is then left for the processor to guess.
pub fn join_tests(graph: &mut Graph) {
    let origins = graph.predecessors();
    let tested = |block: &Block, condition: Reg| {
        block.ops.iter().find_map(|op| match *op {
            Op::Let(reg, Source::Compare(Comparison::Equal | Comparison::NotEqual, a, _)) if reg == condition => {
                Some(a)
            }
            _ => None,
        })
    };
    for block in 0..graph.blocks.len() {
        let Exit::Branch(first, edges) = graph.blocks[block].exit.clone() else { continue };
        for (onward, edge) in edges.iter().enumerate() {
            let next = &graph.blocks[edge.to];
            let Exit::Branch(second, later) = next.exit.clone() else { continue };
            let Some(shared) = later.iter().position(|other| *other == edges[1 - onward]) else { continue };
            let is_same_value = tested(&graph.blocks[block], first).is_some_and(|a| tested(next, second) == Some(a));
            let has_no_check = next.ops.iter().all(|op| matches!(op, Op::Let(..)));
            if !(origins[edge.to].len() == 1 && is_same_value && has_no_check && are_cheap(&next.ops)) {
                continue;
            }
            let Block { ops, .. } = std::mem::take(&mut graph.blocks[edge.to]);
            graph.blocks[block].ops.extend(ops);
            let [first, second] = [(first, onward == 1), (second, shared == 0)].map(|(condition, leaves)| {
                if leaves { condition } else { define(graph, block, Type::Bool, Source::Unary(Unary::Not, condition)) }
            });
            let either = define(graph, block, Type::Bool, Source::Binary(Binary::Or, first, second));
            graph.blocks[block].exit = Exit::Branch(either, [later[shared].clone(), later[1 - shared].clone()]);
            break;
        }
    }
}

/// Leads edges that are alike through one new block. The moves that pass their arguments are then written once, and
/// each branch is a single jump.
pub fn share_edges(graph: &mut Graph) {
    for mut origins in graph.predecessors() {
        while let Some(first) = origins.pop() {
            let edge = graph.edge(first).clone();
            let alike = Vec::from_iter(origins.extract_if(.., |origin| *graph.edge(*origin) == edge));
            if alike.is_empty() || edge.arguments.is_empty() {
                continue;
            }
            for origin in alike.into_iter().chain([first]) {
                *graph.edge(origin) = Edge { to: graph.blocks.len(), arguments: Vec::new() };
            }
            graph.blocks.push(Block { exit: Exit::Jump(edge), ..Block::default() });
        }
    }
}

/// If-conversion: runs both arms of a short branch, and selects the result. What a game's code branches on, such as
/// the owner of a cell, is seldom predictable, and one misprediction costs as much as dozens of operations.
pub fn turn_into_selects(graph: &mut Graph) {
    let origins = graph.predecessors();
    // Going backwards, an inner branch is removed before the one around it is looked at.
    for block in (0..graph.blocks.len()).rev() {
        let Exit::Branch(condition, edges) = graph.blocks[block].exit.clone() else { continue };
        let [(yes_ops, yes), (no_ops, no)] = edges.map(|edge| match &graph.blocks[edge.to] {
            Block { ops, exit: Exit::Jump(onward), .. } if origins[edge.to].len() == 1 && are_cheap(ops) => {
                (ops.clone(), onward.clone())
            }
            _ => (Vec::new(), edge),
        });
        let pairs = || yes.arguments.iter().copied().zip(no.arguments.iter().copied());
        let differing = Vec::from_iter(pairs().filter(|(a, b)| a != b).map(|(a, _)| graph.regs[a.0]));
        // Cranelift selects between floats with a branch.
        if yes.to != no.to || differing.len() > MOST_SELECTS || differing.contains(&Type::Float) {
            continue;
        }
        let opposite = define(graph, block, Type::Bool, Source::Unary(Unary::Not, condition));
        for (ops, is_taken) in [(yes_ops, condition), (no_ops, opposite)] {
            for mut op in ops {
                if let Op::BailIf(fault) = &mut op {
                    *fault = define(graph, block, Type::Bool, Source::Binary(Binary::And, *fault, is_taken));
                }
                graph.blocks[block].ops.push(op);
            }
        }
        let select = |(a, b): (Reg, Reg)| {
            if a == b { a } else { define(graph, block, graph.regs[a.0], Source::Select(condition, a, b)) }
        };
        let arguments = pairs().map(select).collect();
        graph.blocks[block].exit = Exit::Jump(Edge { to: yes.to, arguments });
    }
}

fn define(graph: &mut Graph, block: usize, ty: Type, source: Source) -> Reg {
    let reg = graph.new_reg(ty);
    graph.blocks[block].ops.push(Op::Let(reg, source));
    reg
}

/// Whether the operations are few, and harmless to run when their results are not wanted.
fn are_cheap(ops: &[Op]) -> bool {
    let is_harmless = |op: &Op| match op {
        Op::Let(_, Source::Binary(Binary::Divide | Binary::Remainder, ..) | Source::Unary(Unary::Sqrt, _)) => false,
        Op::Let(_, source) => matches!(
            source,
            Source::Unary(..) | Source::Binary(..) | Source::Overflows(..) | Source::Compare(..) | Source::Select(..)
        ),
        op => matches!(op, Op::BailIf(_)),
    };
    ops.len() <= MOST_OPS_OF_AN_ARM && ops.iter().all(is_harmless)
}
