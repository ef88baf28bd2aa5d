//! Links a script's files into one text with one namespace, and maps offsets in that text back to the files.
//!
//! Names that could clash get a suffix: all the names of an imported file, any function that a child overrides, and
//! each definition of a constant. The interpreter, the lints and the compiler then see one flat program, in which
//! `parent::f()` and `module::f()` are ordinary calls.

use std::sync::Arc;

use plotwright_core::text::{Place, Source};
use plotwright_core::{Error, Result};

use super::rename::{Edit, Renamer};
use super::units::Unit;
use crate::python::stand_in::StandIn;
use crate::syntax::tokens::word_at;
use crate::{At, SUFFIX};

pub struct Linked {
    pub text: String,
    sources: Vec<Source>,
    /// The Python class that the last file stands in for, if it does.
    pub stand_in: Option<Arc<StandIn>>,
    pieces: Vec<Piece>,
}

/// One entry of the source map: the part of the linked text that begins at `start` comes from `from`.
struct Piece {
    start: At,
    from: FilePoint,
    /// Whether the linker wrote this text instead of copying it. If so, every offset in it maps to `from`.
    is_replacement: bool,
}

#[derive(Clone, Copy)]
pub struct FilePoint {
    /// The index of the file's `Unit`.
    pub file: usize,
    offset: At,
}

impl Linked {
    /// Links the files. A path such as `a::b` that cannot be resolved is added to `mistakes`, and linking goes on.
    pub fn new(units: &[Unit], mistakes: &mut Vec<Error>) -> Result<Self> {
        let sources = units.iter().map(|unit| unit.source.clone()).collect();
        let stand_in = units.last().and_then(|unit| unit.stand_in.clone());
        let mut linked = Self { text: String::new(), sources, stand_in, pieces: Vec::new() };
        for (file, unit) in units.iter().enumerate() {
            let text = unit.source.text();
            let mut edits = Renamer { units, file, unit }.edits(mistakes)?;
            edits.extend(unit.linking_statements.iter().map(|span| Edit { span: span.clone(), text: "()".to_owned() }));
            edits.extend(unit.data.iter().map(|data| Edit { span: data.call.clone(), text: data.name.clone() }));
            edits.sort_by_key(|edit| edit.span.start);
            edits.push(Edit { span: text.len()..text.len(), text: "\n;\n".to_owned() });
            let mut copied = 0;
            for edit in edits {
                let Some(unchanged) = text.get(copied..edit.span.start) else { continue };
                linked.append(unchanged, FilePoint { file, offset: copied }, false);
                linked.append(&edit.text, FilePoint { file, offset: edit.span.start }, true);
                copied = edit.span.end;
            }
        }
        // Rhai records global constants, which `constant_so_far` reads, only if the script has a function.
        linked.text += &format!("fn {}() {{}}", placeholder_function());
        Ok(linked)
    }

    fn append(&mut self, text: &str, from: FilePoint, is_replacement: bool) {
        self.pieces.push(Piece { start: self.text.len(), from, is_replacement });
        self.text += text;
    }

    /// Attaches to an error the file and span of the token at offset `at` of the linked text.
    pub fn place(&self, error: Error, at: At) -> Error {
        if let Some(stand_in) = self.stand_in_at(at) {
            return stand_in.place(error, self.locate(at).offset);
        }
        let Place { source, span } = self.word_at(at);
        error.at(&source, span)
    }

    /// The stand-in that the offset `at` lies in, if it lies in one.
    pub fn stand_in_at(&self, at: At) -> Option<&StandIn> {
        self.stand_in.as_deref().filter(|_| self.locate(at).file + 1 == self.sources.len())
    }

    /// Adds the script's name to an error that has no position.
    pub fn attribute(&self, error: Error) -> Error {
        if let Some(stand_in) = &self.stand_in {
            return stand_in.at_path(error, &[]);
        }
        error.note(format!("in {}", self.sources.last().map_or("", Source::name)))
    }

    pub fn word_at(&self, at: At) -> Place {
        let FilePoint { file, offset } = self.locate(at);
        let in_class = self.stand_in_at(at).and_then(|stand_in| stand_in.place_at(offset));
        let source = &self.sources[file];
        in_class.unwrap_or_else(|| Place { source: source.clone(), span: word_at(source, offset) })
    }

    pub fn locate(&self, at: At) -> FilePoint {
        let piece = &self.pieces[self.pieces.partition_point(|piece| piece.start <= at).saturating_sub(1)];
        if piece.is_replacement {
            return piece.from;
        }
        FilePoint { offset: piece.from.offset + (at - piece.start), ..piece.from }
    }
}

/// The name of the empty function that ends every linked script.
pub fn placeholder_function() -> String {
    format!("has_functions{SUFFIX}")
}
