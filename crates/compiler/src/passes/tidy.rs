//! Puts a graph in the form that every pass expects: in order, with no needless branch, block or parameter.

use crate::graph::{Aliases, Block, Exit, Graph};
use crate::ir::{Op, Reg};

pub fn tidy(graph: &mut Graph) {
    fold_branches(graph);
    sort_blocks(graph);
    while remove_trivial_parameters(graph) {}
    merge_blocks(graph);
    sort_blocks(graph);
}

fn fold_branches(graph: &mut Graph) {
    for index in 0..graph.blocks.len() {
        let mut block = std::mem::take(&mut graph.blocks[index]);
        let is = |condition: Reg, value: u64| graph.bits_of(condition) == Some(value);
        block.ops.retain(|op| !matches!(*op, Op::BailIf(condition) if is(condition, 0)));
        if let Some(end) = block.ops.iter().position(|op| matches!(*op, Op::BailIf(condition) if is(condition, 1))) {
            block.ops.truncate(end);
            block.exit = Exit::Bail;
        }
        if let Exit::Branch(condition, [yes, no]) = &block.exit {
            if is(*condition, 0) {
                block.exit = Exit::Jump(no.clone());
            } else if is(*condition, 1) || yes == no {
                block.exit = Exit::Jump(yes.clone());
            }
        }
        graph.blocks[index] = block;
    }
}

/// Puts the blocks in reverse postorder, and drops those that cannot be reached.
fn sort_blocks(graph: &mut Graph) {
    let mut is_seen = vec![false; graph.blocks.len()];
    let mut order = Vec::new();
    let mut path = vec![(0, graph.blocks[0].exit.edges())];
    while let Some((block, edges)) = path.pop() {
        let Some((edge, others)) = edges.split_last() else {
            order.push(block);
            continue;
        };
        path.push((block, others));
        if !std::mem::replace(&mut is_seen[edge.to], true) {
            path.push((edge.to, graph.blocks[edge.to].exit.edges()));
        }
    }
    order.reverse();
    let mut new_index = vec![0; graph.blocks.len()];
    for (new, &old) in order.iter().enumerate() {
        new_index[old] = new;
    }
    graph.blocks = order.into_iter().map(|old| std::mem::take(&mut graph.blocks[old])).collect();
    for edge in graph.blocks.iter_mut().flat_map(|block| block.exit.edges_mut()) {
        edge.to = new_index[edge.to];
    }
}

/// Replaces each parameter that is only ever given one value, apart from itself. Returns whether it found any.
fn remove_trivial_parameters(graph: &mut Graph) -> bool {
    let mut aliases = Aliases::default();
    let mut has_found = false;
    for (block, origins) in graph.blocks.iter().zip(graph.predecessors()) {
        for (place, &parameter) in block.parameters.iter().enumerate() {
            let edges = origins.iter().map(|origin| &graph.blocks[origin.block].exit.edges()[origin.edge]);
            let mut values = edges.map(|edge| aliases.of(edge.arguments[place])).filter(|&value| value != parameter);
            if let Some(only) = values.next()
                && values.all(|value| value == only)
            {
                aliases.add(parameter, only);
                has_found = true;
            }
        }
    }
    if has_found {
        graph.retain_parameters(|parameter| aliases.of(parameter) == parameter);
        graph.rename(&aliases);
    }
    has_found
}

/// Appends each block to the one before it, if that jumps to it and nothing else does.
fn merge_blocks(graph: &mut Graph) {
    let origins = graph.predecessors();
    for index in 0..graph.blocks.len() {
        while let Exit::Jump(edge) = &graph.blocks[index].exit
            && origins[edge.to].len() == 1
        {
            let next = edge.to;
            let Block { ops, exit, .. } = std::mem::take(&mut graph.blocks[next]);
            graph.blocks[index].ops.extend(ops);
            graph.blocks[index].exit = exit;
        }
    }
}
