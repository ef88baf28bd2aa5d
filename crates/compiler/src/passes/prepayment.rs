//! Takes the counting of fuel out of short loops, by charging beforehand for the most that they could spend.
//!
//! This charges too much, so it is only for code whose caller has an exact version to fall back on.

use plotwright_core::limits;

use super::loops::Loops;
use super::ranges::Facts;
use crate::graph::Graph;
use crate::ir::Op;

/// A loop is prepaid if it could spend at most this each time that it runs.
const MOST_PREPAID: i64 = 1 << 14;
/// It is also prepaid if it could spend at most this, however often the loops around it make it run.
const MOST_PREPAID_IN_A_CALL: i64 = limits::CALL_OPERATIONS as i64 / 32;

pub fn prepay(graph: &mut Graph, facts: &Facts) {
    graph.reports_fuel = false;
    let loops = Loops::of(graph);
    // What one iteration of each loop owes. No edge leads to the first block, so that stands for the whole function.
    let mut owed = vec![0_i64; graph.blocks.len()];
    for (block, around) in graph.blocks.iter_mut().zip(&loops.around_block) {
        let owed = &mut owed[around.unwrap_or(0)];
        for charge in block.ops.extract_if(.., |op| matches!(op, Op::Charge(_))) {
            if let Op::Charge(cost) = charge {
                *owed = owed.saturating_add(cost);
            }
        }
    }
    let mut still_counts = false;
    for head in (1..owed.len()).rev() {
        let times = |cost: i64, head: usize| Some(cost.saturating_mul(*facts.most_iterations.get(&head)?));
        let in_whole_call = loops.enclosing(head).try_fold(owed[head], times);
        let is_affordable = in_whole_call.is_some_and(|cost| cost <= MOST_PREPAID_IN_A_CALL);
        if let Some(most) = times(owed[head], head).filter(|&most| most <= MOST_PREPAID || is_affordable) {
            let outer = &mut owed[loops.around_loop[head].unwrap_or(0)];
            *outer = outer.saturating_add(most);
        } else if owed[head] > 0 {
            graph.blocks[head].ops.insert(0, Op::Charge(owed[head]));
            still_counts = true;
        }
    }
    if still_counts || owed[0] > limits::CALL_OPERATIONS as i64 {
        graph.blocks[0].ops.insert(0, Op::Charge(owed[0]));
    }
}
