//! Finds script-defined primitives that depend on their own value, directly or through other primitives.

use std::collections::VecDeque;

use plotwright_core::{Error, PrimitiveKind};

use super::checker::{Caller, Checker, Dependency};
use crate::At;

impl Checker<'_> {
    pub(super) fn note_dependency(&mut self, read: usize, at: At) {
        if let Caller::Primitive(reader) = self.caller
            && self.declarations.primitives.source(read).is_function()
        {
            self.dependencies.push(Dependency { reader, read, at });
        }
    }

    /// Records that `weighted` reads every primitive of this kind, since any may get a weight from outside the script.
    pub(super) fn note_weighted_sum(&mut self, kind: PrimitiveKind, at: At) {
        for index in self.declarations.primitives.functions_of(kind) {
            self.note_dependency(index, at);
        }
    }

    pub(super) fn report_cycles(&mut self) {
        let dependencies = std::mem::take(&mut self.dependencies);
        let primitives = &self.declarations.primitives;
        let mut reported = vec![false; primitives.len()];
        for dependency in &dependencies {
            if reported[dependency.reader] {
                continue;
            }
            let Some(path) = shortest_path(dependency.read, dependency.reader, &dependencies, primitives.len()) else {
                continue;
            };
            let name = &primitives[dependency.reader].name;
            let mut error = Error::script(format!("the primitive `{name}` needs its own value"));
            if path.len() > 1 {
                let names: Vec<&str> = path.iter().map(|&index| &*primitives[index].name).collect();
                error = error.note(format!("each reads the next: {name} -> {}", names.join(" -> ")));
            }
            let help = if self.script.linked.text[dependency.at..].starts_with("weighted") {
                "`weighted` adds up every primitive, this one too; do that in `evaluate` or `reward`"
            } else if self.declarations.game.primitives.iter().any(|primitive| primitive.name == *name) {
                "it has replaced the built-in one; to build on that, give it another name"
            } else {
                "to repeat on later boards, call a helper that counts the moves left"
            };
            self.report_error(error.help(help), dependency.at);
            for index in path {
                reported[index] = true;
            }
        }
    }
}

/// Finds a shortest chain of dependencies by breadth-first search. The path includes both `from` and `to`.
fn shortest_path(from: usize, to: usize, dependencies: &[Dependency], primitives: usize) -> Option<Vec<usize>> {
    let mut is_reached = vec![false; primitives];
    let mut paths = VecDeque::from([vec![from]]);
    while let Some(path) = paths.pop_front() {
        let last = path[path.len() - 1];
        if last == to {
            return Some(path);
        }
        for dependency in dependencies.iter().filter(|dependency| dependency.reader == last) {
            if !std::mem::replace(&mut is_reached[dependency.read], true) {
                paths.push_back([&path[..], &[dependency.read]].concat());
            }
        }
    }
    None
}
