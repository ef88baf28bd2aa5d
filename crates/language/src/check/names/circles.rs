//! Finds the primitives that need their own value.

use std::collections::VecDeque;

use plotwright_core::{Error, PrimitiveKind};

use super::checker::{Caller, Checker, Need};
use crate::At;

impl Checker<'_> {
    pub(super) fn note_reading(&mut self, read: usize, at: At) {
        if let Caller::Primitive(reader) = self.caller
            && self.declarations.primitives.source(read).is_function()
        {
            self.needs.push(Need { reader, read, at });
        }
    }

    /// Any primitive may be given a weight from outside the script.
    pub(super) fn note_weighted_sum(&mut self, kind: PrimitiveKind, at: At) {
        for index in self.declarations.primitives.functions_of(kind) {
            self.note_reading(index, at);
        }
    }

    pub(super) fn report_circles(&mut self) {
        let needs = std::mem::take(&mut self.needs);
        let primitives = &self.declarations.primitives;
        let mut reported = vec![false; primitives.len()];
        for need in &needs {
            if reported[need.reader] {
                continue;
            }
            let Some(way) = way_between(need.read, need.reader, &needs, primitives.len()) else { continue };
            let name = &primitives[need.reader].name;
            let mut error = Error::script(format!("the primitive `{name}` needs its own value"));
            if way.len() > 1 {
                let names: Vec<&str> = way.iter().map(|&index| &*primitives[index].name).collect();
                error = error.note(format!("each reads the next: {name} -> {}", names.join(" -> ")));
            }
            let help = if self.script.linked.text[need.at..].starts_with("weighted") {
                "`weighted` adds up every primitive, this one too; do that in `evaluate` or `reward`"
            } else if self.declarations.game.primitives.iter().any(|primitive| primitive.name == *name) {
                "it has replaced the built-in one; to build on that, give it another name"
            } else {
                "to repeat on later boards, call a helper that counts the moves left"
            };
            self.complain(error.help(help), need.at);
            for index in way {
                reported[index] = true;
            }
        }
    }
}

/// The shortest, with both ends.
fn way_between(from: usize, to: usize, needs: &[Need], primitives: usize) -> Option<Vec<usize>> {
    let mut is_reached = vec![false; primitives];
    let mut ways = VecDeque::from([vec![from]]);
    while let Some(way) = ways.pop_front() {
        let last = way[way.len() - 1];
        if last == to {
            return Some(way);
        }
        for need in needs.iter().filter(|need| need.reader == last) {
            if !std::mem::replace(&mut is_reached[need.read], true) {
                ways.push_back([&way[..], &[need.read]].concat());
            }
        }
    }
    None
}
