//! Replaces mutable variables with block parameters. A parameter is added wherever branches meet on the way back from a
//! read, as in Braun and others (2013), and `tidy` then removes those that prove needless.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use crate::graph::{Aliases, Graph, Origin};
use crate::ir::{Op, Reg, Source};

/// A block's index and a variable's.
type Key = (usize, usize);

struct Builder<'a> {
    graph: &'a mut Graph,
    origins: Vec<Vec<Origin>>,
    at_start: FxHashMap<Key, Reg>,
    last_set: FxHashMap<Key, Reg>,
    /// The parameters that have no arguments yet, oldest first.
    unfilled: VecDeque<Key>,
}

pub fn remove_variables(graph: &mut Graph) {
    if graph.vars.is_empty() {
        return;
    }
    let mut aliases = Aliases::default();
    let mut last_set = FxHashMap::default();
    let mut reads_of_earlier_blocks = Vec::new();
    for (index, block) in graph.blocks.iter_mut().enumerate() {
        block.ops.retain(|op| {
            match *op {
                Op::Set(var, reg) => {
                    last_set.insert((index, var.0), reg);
                }
                Op::Let(reg, Source::Get(var)) => match last_set.get(&(index, var.0)) {
                    Some(&value) => aliases.add(reg, value),
                    None => reads_of_earlier_blocks.push((reg, (index, var.0))),
                },
                _ => return true,
            }
            false
        });
    }
    let origins = graph.predecessors();
    let mut builder = Builder { graph, origins, at_start: FxHashMap::default(), last_set, unfilled: VecDeque::new() };
    for (reg, key) in reads_of_earlier_blocks {
        aliases.add(reg, builder.value_at_start(key));
    }
    builder.fill_in_arguments();
    graph.rename(&aliases);
    graph.vars.clear();
}

impl Builder<'_> {
    fn value_at_start(&mut self, (mut block, var): Key) -> Reg {
        let mut passed = Vec::new();
        let value = loop {
            if let Some(&known) = self.at_start.get(&(block, var)) {
                break known;
            }
            passed.push(block);
            match self.origins[block][..] {
                [] => break self.graph.constant(self.graph.vars[var], 0),
                [only] => block = only.block,
                _ => {
                    let parameter = self.graph.new_reg(self.graph.vars[var]);
                    self.graph.blocks[block].parameters.push(parameter);
                    self.unfilled.push_back((block, var));
                    break parameter;
                }
            }
            if let Some(&set) = self.last_set.get(&(block, var)) {
                break set;
            }
        };
        self.at_start.extend(passed.into_iter().map(|block| ((block, var), value)));
        value
    }

    fn fill_in_arguments(&mut self) {
        while let Some((block, var)) = self.unfilled.pop_front() {
            for origin in self.origins[block].clone() {
                let key = (origin.block, var);
                let value = self.last_set.get(&key).copied().unwrap_or_else(|| self.value_at_start(key));
                self.graph.edge(origin).arguments.push(value);
            }
        }
    }
}
