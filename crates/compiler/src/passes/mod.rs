//! The optimiser. Cranelift does not fold branches, track ranges or keep memory in registers, so these passes do.
//!
//! No pass changes a result. Only `prepayment` can make code bail that did not.

pub mod bounds;
mod branches;
mod dead_code;
mod dominators;
pub mod folding;
mod loops;
mod prepayment;
mod promotion;
mod ranges;
mod simplify;
mod ssa;
mod tidy;

use self::tidy::tidy;
use crate::Lowered;
use crate::graph::Graph;
use crate::ir::Function;

/// A second round gains from the first: an array's length that has moved to a register has a range, for example.
const ROUNDS: usize = 2;

pub fn optimise(function: Function, lowered: &Lowered) -> Graph {
    let data = &lowered.data;
    let mut graph = Graph::of(function);
    let simplify = |graph: &mut Graph| {
        tidy(graph);
        ssa::remove_variables(graph);
        tidy(graph);
        simplify::simplify(graph, data);
        tidy(graph);
        dead_code::remove(graph);
        branches::thread_jumps(graph);
        tidy(graph);
    };
    for round in 1..=ROUNDS {
        simplify(&mut graph);
        let facts = ranges::narrow(&mut graph, data);
        if round == ROUNDS && lowered.may_overcharge {
            prepayment::prepay(&mut graph, &facts);
        }
        promotion::keep_cells_in_registers(&mut graph, &facts);
    }
    simplify(&mut graph);
    // This comes last, since a branch teaches the range analysis more than a select does.
    branches::turn_into_selects(&mut graph);
    tidy(&mut graph);
    branches::join_tests(&mut graph);
    simplify(&mut graph);
    branches::share_edges(&mut graph);
    tidy(&mut graph);
    loops::keep_together(&mut graph);
    graph
}
