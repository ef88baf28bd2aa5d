//! The text that the interpreter runs: the linked one, with a few things put in that nothing else sees.

use std::ops::Range;

use plotwright_core::{Error, Result};
use rhai::{AST, EvalAltResult};

use super::link::Linked;
use crate::syntax::internals::Parsed;
use crate::syntax::tokens::Offsets;
use crate::{At, engine, faults, internals, plain};

pub struct Runnable {
    pub ast: AST,
    /// They point into the linked text.
    offsets: Offsets,
}

#[derive(Clone)]
pub struct Insertion {
    pub at: At,
    pub text: String,
}

impl Runnable {
    pub fn new(ast: AST, offsets: Offsets) -> Self {
        Self { ast, offsets }
    }

    /// Of insertions at one place, the earlier comes first.
    pub fn with_insertions(linked: &Linked, mut insertions: Vec<Insertion>) -> Result<Self> {
        insertions.sort_by_key(|insertion| insertion.at);
        let mut text = String::new();
        let mut inserted: Vec<Range<At>> = Vec::new();
        let mut copied = 0;
        for insertion in insertions {
            let Some(unchanged) = linked.text.get(copied..insertion.at) else { continue };
            text += unchanged;
            inserted.push(text.len()..text.len() + insertion.text.len());
            text += &insertion.text;
            copied = insertion.at;
        }
        text += &linked.text[copied..];
        let offsets = Offsets::new(&text).without(&inserted);
        Ok(Self { ast: parse(&text, &offsets, linked)?.ast, offsets })
    }

    /// The innermost place known for a fault of the interpreter's.
    pub fn locate(&self, fault: &EvalAltResult) -> Option<At> {
        self.offsets.of(faults::position(fault))
    }
}

pub fn parse(text: &str, offsets: &Offsets, linked: &Linked) -> Result<Parsed> {
    internals::parse(engine::parser(), text, offsets).map_err(|error| {
        let message = plain(&error.err_type().to_string());
        linked.place(Error::script(message), offsets.of(error.position()).unwrap_or(0))
    })
}
