//! Finds the loops of a graph, and which of them each block is in. A loop is named by its head block.

use crate::graph::{Exit, Graph};
use crate::ir::{Op, Source, Type, Unary};

pub struct Loops {
    /// The innermost loop of each block. A head counts as inside its own loop.
    pub around_block: Vec<Option<usize>>,
    /// For each head, the loop around its loop.
    pub around_loop: Vec<Option<usize>>,
}

impl Loops {
    /// The graph must be tidy.
    pub fn of(graph: &Graph) -> Self {
        let origins = graph.predecessors();
        let mut loops = Self { around_block: vec![None; origins.len()], around_loop: vec![None; origins.len()] };
        // An inner loop's head comes after the outer one's, so inner loops are found first.
        for head in (0..origins.len()).rev() {
            let mut members = Vec::from_iter(origins[head].iter().map(|it| it.block).filter(|&from| from >= head));
            if !members.is_empty() {
                loops.around_block[head] = Some(head);
            }
            while let Some(mut block) = members.pop() {
                match loops.enclosing(block).last() {
                    None => loops.around_block[block] = Some(head),
                    Some(outermost) if outermost == head => continue,
                    Some(inner) => {
                        loops.around_loop[inner] = Some(head);
                        block = inner;
                    }
                }
                members.extend(origins[block].iter().map(|origin| origin.block));
            }
        }
        loops
    }

    /// The loops that a block is in, innermost first.
    pub fn enclosing(&self, block: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.around_block[block], |&head| self.around_loop[head])
    }
}

/// Cranelift lays a branch's second edge out straight after it. This makes that the edge that stays in the loop, so
/// that a loop's code is in one piece and takes one jump for each iteration.
pub fn keep_together(graph: &mut Graph) {
    let loops = Loops::of(graph);
    for block in 0..graph.blocks.len() {
        let (Some(head), Exit::Branch(condition, [yes, no])) =
            (loops.around_block[block], graph.blocks[block].exit.clone())
        else {
            continue;
        };
        let stays = |to: usize| loops.enclosing(to).any(|other| other == head);
        if stays(yes.to) && !stays(no.to) {
            let opposite = graph.new_reg(Type::Bool);
            graph.blocks[block].ops.push(Op::Let(opposite, Source::Unary(Unary::Not, condition)));
            graph.blocks[block].exit = Exit::Branch(opposite, [no, yes]);
        }
    }
}
