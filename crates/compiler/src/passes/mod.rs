//! The optimiser. Cranelift does not fold branches, track ranges or keep memory in registers, so these passes do.
//!
//! No pass changes a result. None makes code bail that did not, though each may remove a check that cannot fail.

mod bounds;
mod branches;
mod dead_code;
mod dominators;
pub mod folding;
mod promotion;
mod ranges;
mod simplify;
mod ssa;
mod tidy;

use self::tidy::tidy;
use crate::graph::Graph;
use crate::ir::Function;

/// A second round gains from the first: an array's length that has moved to a register has a range, for example.
const ROUNDS: usize = 2;

/// `data` holds the function's constant arrays and maps.
pub fn optimise(function: Function, data: &[u64]) -> Graph {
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
    for _ in 0..ROUNDS {
        simplify(&mut graph);
        let facts = ranges::narrow(&mut graph, data);
        promotion::keep_cells_in_registers(&mut graph, &facts);
    }
    simplify(&mut graph);
    // This comes last, since a branch teaches the range analysis more than a select does.
    branches::turn_into_selects(&mut graph);
    simplify(&mut graph);
    graph
}
