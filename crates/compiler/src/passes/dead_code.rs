//! Removes the operations and parameters whose values are never used.

use crate::graph::{Exit, Graph};
use crate::ir::{Op, Reg};

pub fn remove(graph: &mut Graph) {
    // For each register, the registers that it is computed from.
    let mut inputs: Vec<Vec<Reg>> = vec![Vec::new(); graph.regs.len()];
    let mut needed = Vec::new();
    for block in &mut graph.blocks {
        for op in &mut block.ops {
            let list = match op {
                Op::Let(reg, source) if !source.has_effects() => &mut inputs[reg.0],
                _ => &mut needed,
            };
            op.for_each_operand(|reg| list.push(*reg));
        }
        if let Exit::Branch(condition, _) = block.exit {
            needed.push(condition);
        }
    }
    for edge in graph.blocks.iter().flat_map(|block| block.exit.edges()) {
        for (parameter, &argument) in graph.blocks[edge.to].parameters.iter().zip(&edge.arguments) {
            inputs[parameter.0].push(argument);
        }
    }
    let mut is_live = vec![false; graph.regs.len()];
    while let Some(reg) = needed.pop() {
        is_live[reg.0] = true;
        needed.append(&mut inputs[reg.0]);
    }
    for block in &mut graph.blocks {
        block.ops.retain(|op| !matches!(op, Op::Let(reg, source) if !is_live[reg.0] && !source.has_effects()));
    }
    graph.retain_parameters(|parameter| is_live[parameter.0]);
}
