//! Alpha-beta on several threads.
//!
//! All of them search the same tree. They try a node's first move together, since it often settles the node, and then
//! each takes its own share of the other moves. Each sends the values that it finds to the others' tables, so a thread
//! passes at once over the moves that another has done.

use plotwright_core::Actor;

use super::descent::{Descent, PathState};
use super::table::TableEntry;
use super::value::{Value, Window};
use crate::budget::Stop;

/// A smaller subtree is searched before any other thread could hear of it.
const LEAST_DEPTH_SHARED: u32 = 2;

/// A node whose search has begun.
#[derive(Clone, Copy)]
pub struct OpenNode {
    pub key: u64,
    pub path: PathState,
    pub window: Window,
}

pub struct Finding<V> {
    entry: TableEntry<V>,
    depth_left: u8,
}

impl<V: Value> Descent<'_, '_, V> {
    #[inline]
    pub fn is_shared(&self, path: PathState) -> bool {
        self.exchange.threads > 1 && self.depth_left(path) >= LEAST_DEPTH_SHARED
    }

    /// Whether this thread takes a node's moves in an order of its own. Where a cutoff is expected, all keep the best.
    #[inline]
    pub fn is_split(&self, path: PathState, is_ally: bool) -> bool {
        self.exchange.threads > 1 && self.depth_left(path) > LEAST_DEPTH_SHARED && path.scout != Some(!is_ally)
    }

    #[inline(never)]
    pub fn search_with_others(&mut self, actor: Actor, node: OpenNode, earlier_best: Option<usize>) -> Result<V, Stop> {
        let (numbers, height) = (self.memory.numbers.len(), self.memory.ordering.height());
        self.open.push(node);
        let outcome = self.search_and_store(actor, &node, earlier_best);
        self.open.pop();
        match outcome {
            Ok(entry) => {
                self.exchange.findings.push(Finding { entry, depth_left: self.depth_left(node.path) as u8 });
                Ok(entry.value)
            }
            Err(Stop::Overtaken) if !self.is_overtaken() => {
                self.memory.numbers.truncate(numbers);
                self.memory.ordering.truncate(height);
                Ok(self.reuse(&self.answer_to(&node).ok_or(Stop::Overtaken)?))
            }
            Err(stop) => Err(stop),
        }
    }

    #[cold]
    pub fn trade(&mut self) -> Result<(), Stop> {
        let table = &mut self.memory.table;
        if !self.exchange.trade(&mut self.walker.nodes, |finding| table.put(finding.entry, finding.depth_left)) {
            return Err(Stop::OutOfBudget);
        }
        if self.is_overtaken() { Err(Stop::Overtaken) } else { Ok(()) }
    }

    fn is_overtaken(&self) -> bool {
        self.open.iter().any(|node| self.answer_to(node).is_some())
    }

    fn answer_to(&self, node: &OpenNode) -> Option<TableEntry<V>> {
        self.memory.table.get(node.key).filter(|entry| self.can_reuse(entry, node))
    }
}
