//! The AST that the interpreter runs. It comes from the linked text, with insertions that only the interpreter sees.

use std::ops::Range;

use plotwright_core::{Error, Result};
use rhai::{AST, EvalAltResult};

use super::link::Linked;
use crate::syntax::internals::Parsed;
use crate::syntax::tokens::Offsets;
use crate::{At, engine, faults, internals, plain};

pub struct Runnable {
    pub ast: AST,
    /// Maps the AST's positions to offsets in the linked text, which lacks the insertions.
    pub(super) offsets: Offsets,
}

#[derive(Clone)]
pub struct Insertion {
    pub at: At,
    pub text: String,
}

impl Runnable {
    /// Parses the linked text with the insertions applied. Insertions at the same offset keep their order.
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

    /// The offset in the linked text at which a run-time error occurred, in the innermost call that has a position.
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
