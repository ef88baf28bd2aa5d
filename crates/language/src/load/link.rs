//! Joins a script's files into one text with one namespace, and maps places in it back to the files.
//!
//! Whatever a file keeps to itself gets a suffix: all the names of an imported file, a function that
//! a child replaces, and each definition of a constant. The interpreter, the lints and the compiler
//! then see one flat program, in which `parent::` and `module::` are ordinary calls.

use plotwright_core::text::{Place, Source};
use plotwright_core::{Error, Result};

use super::rename;
use super::rename::Edit;
use super::units::Unit;
use crate::syntax::tokens::word_at;
use crate::{At, SUFFIX};

pub struct Linked {
    pub text: String,
    sources: Vec<Source>,
    pieces: Vec<Piece>,
}

/// A stretch of the linked text.
struct Piece {
    start: At,
    from: FilePoint,
    /// It was not copied, and all of it stands for the place where it begins.
    is_replacement: bool,
}

#[derive(Clone, Copy)]
pub struct FilePoint {
    /// An index among the units.
    pub file: usize,
    offset: At,
}

impl Linked {
    /// A path that leads nowhere goes into `mistakes`, and linking goes on.
    pub fn new(units: &[Unit], mistakes: &mut Vec<Error>) -> Result<Self> {
        let sources = units.iter().map(|unit| unit.source.clone()).collect();
        let mut linked = Self { text: String::new(), sources, pieces: Vec::new() };
        for (file, unit) in units.iter().enumerate() {
            let text = unit.source.text();
            let mut edits = rename::edits(units, file, mistakes)?;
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
        // Rhai lets functions see the constants defined so far only in a script that has a function.
        linked.text += &format!("fn {}() {{}}", placeholder_function());
        Ok(linked)
    }

    fn append(&mut self, text: &str, from: FilePoint, is_replacement: bool) {
        self.pieces.push(Piece { start: self.text.len(), from, is_replacement });
        self.text += text;
    }

    /// Places an error at the word that starts at `at`.
    pub fn place(&self, error: Error, at: At) -> Error {
        let Place { source, span } = self.word_at(at);
        error.at(&source, span)
    }

    /// Names the script, for an error that has no one place in it.
    pub fn attribute(&self, error: Error) -> Error {
        error.note(format!("in {}", self.sources.last().map_or("", Source::name)))
    }

    pub fn word_at(&self, at: At) -> Place {
        let FilePoint { file, offset } = self.locate(at);
        Place { source: self.sources[file].clone(), span: word_at(&self.sources[file], offset) }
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
