//! Joins a script's files into one text with one namespace, and maps places in it back to the files.
//!
//! Whatever a file keeps to itself gets a suffix: all the names of an imported file, a function that
//! a child replaces, and each definition of a constant. The interpreter, the lints and the compiler
//! then see one flat program, in which `parent::` and `module::` are ordinary calls.

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;

use super::syntax::At;
use super::tokens::Token::{self, Name, Symbol};
use super::tokens::word_at;
use super::units::Unit;
use crate::text::{Source, counted};
use crate::{Error, Result};

/// Followed by a file's index; alone, it marks `global::NAME`.
pub const SUFFIX: &str = "__pw";

pub struct Linked {
    pub text: String,
    pub sources: Vec<Source>,
    /// Where each piece of the text begins, its file, and its offset there.
    pieces: Vec<(At, usize, At)>,
}

impl Linked {
    pub fn new(units: &[Unit]) -> Result<Self> {
        let sources = units.iter().map(|unit| unit.source.clone()).collect();
        let mut linked = Self { text: String::new(), sources, pieces: Vec::new() };
        for (file, unit) in units.iter().enumerate() {
            let mut edits = Renamer { units, file, unit }.edits()?;
            edits.extend(unit.linking_statements.iter().map(|span| (span.clone(), "()".to_owned())));
            edits.sort_by_key(|(span, _)| span.start);
            let (text, mut copied) = (unit.source.text(), 0);
            for (span, replacement) in edits.into_iter().chain([(text.len()..text.len(), "\n;\n".to_owned())]) {
                let Some(unchanged) = text.get(copied..span.start) else { continue };
                linked.pieces.push((linked.text.len(), file, copied));
                linked.text += unchanged;
                linked.pieces.push((linked.text.len(), file, span.start));
                linked.text += &replacement;
                copied = span.end;
            }
        }
        // Rhai lets functions see the constants defined so far only in a script that has a function.
        linked.text += &format!("fn has_functions{SUFFIX}() {{}}");
        Ok(linked)
    }

    /// Places an error at the word that starts at `at`.
    pub fn place(&self, error: Error, at: At) -> Error {
        let (file, offset) = self.locate(at);
        error.at(&self.sources[file], word_at(&self.sources[file], offset))
    }

    /// Names the script, for an error that has no one place in it.
    pub fn attribute(&self, error: Error) -> Error {
        error.note(format!("in {}", self.sources.last().map_or("", Source::name)))
    }

    /// The index of the file that `at` came from, and the offset there.
    pub fn locate(&self, at: At) -> (usize, At) {
        let index = self.pieces.partition_point(|piece| piece.0 <= at).saturating_sub(1);
        let (start, file, offset) = self.pieces[index];
        // Odd pieces are replacements, which stand for the place where they begin.
        (file, offset + if index % 2 == 0 { at - start } else { 0 })
    }
}

pub fn suffixed(name: &str, file: usize) -> String {
    format!("{name}{SUFFIX}{file}")
}

/// Text with its names as the script wrote them.
pub fn plain(text: &str) -> String {
    let mut parts = text.split(SUFFIX);
    let first = parts.next().unwrap_or_default();
    parts.fold(first.to_owned(), |text, part| text + part.trim_start_matches(|c: char| c.is_ascii_digit()))
}

struct Renamer<'a> {
    units: &'a [Unit],
    file: usize,
    unit: &'a Unit,
}

impl<'a> Renamer<'a> {
    fn edits(&self) -> Result<Vec<(Range<At>, String)>> {
        let (mut edits, mut index) = (Vec::new(), 0);
        while let Some((token, at)) = self.unit.tokens.get(index) {
            match token {
                Name(name) if name.contains(SUFFIX) => {
                    return Err(self.error(index, format!("names may not contain `{SUFFIX}`")));
                }
                Name(root) if self.token(index + 1) == &Symbol("::") => {
                    let (last, name) = self.qualified(root, index)?;
                    edits.push((*at..word_at(&self.unit.source, self.unit.tokens[last].1).end, name));
                    index = last;
                }
                Name(name) if self.is_private(name, index) => {
                    edits.push((*at..at + name.len(), suffixed(name, self.file)))
                }
                Token::Text(name) if self.name(index.wrapping_sub(2)) == "Fn" && self.is_own_helper(name) => {
                    edits.push((word_at(&self.unit.source, *at), format!("{:?}", suffixed(name, self.file))));
                }
                _ => {}
            }
            index += 1;
        }
        Ok(edits)
    }

    fn is_private(&self, name: &str, index: usize) -> bool {
        if let Some(signature) = self.unit.typed_methods.get(&index) {
            let is_replaced = self
                .later_links(self.file)
                .any(|later| self.units[later].typed_methods.values().any(|other| other == signature));
            return self.unit.is_module || is_replaced;
        }
        let before = self.token(index.wrapping_sub(1));
        match self.arity(index) {
            Some(arity) if self.unit.is_module => {
                let is_typed = self.unit.typed_methods.values().any(|typed| typed.name == name && typed.arity == arity);
                self.unit.functions.contains_key(&(name.to_owned(), arity)) || (is_typed && *before == Symbol("."))
            }
            Some(arity) => *before == Symbol("fn") && self.function_name(self.file, name, arity) != name,
            None if self.unit.definitions.contains(&index) => true,
            None if matches!(before, Symbol("." | "?.")) || *self.token(index + 1) == Symbol(":") => false,
            None if !self.unit.is_module => false,
            None => {
                let is_exported = self.unit.exports.values().any(|variable| variable == name);
                is_exported || self.unit.constants.contains(name) || self.is_own_helper(name)
            }
        }
    }

    fn is_own_helper(&self, name: &str) -> bool {
        self.unit.is_module
            && self.unit.functions.range((name.to_owned(), 0)..(name.to_owned(), usize::MAX)).next().is_some()
    }

    /// Resolves `root::name`, and returns the index of its last token with the flat name.
    fn qualified(&self, root: &str, first: usize) -> Result<(usize, String)> {
        let (mut last, mut files) = (first + 2, Vec::new());
        match self.unit.imports.get(root) {
            Some(&module) => files.push(module),
            None if root == "parent" && self.unit.parent.is_some() => files.extend(self.ancestors(self.file)),
            None if root == "parent" => {
                return Err(self.error(first, "`parent::` needs an `EXTENDS` in this file".to_owned()));
            }
            None if root == "global" && self.unit.is_module => files.push(self.file),
            None if root == "global" => return Ok((last, format!("{}{SUFFIX}", self.name(last)))),
            None => {
                return Err(self
                    .error(first, format!("nothing is imported as `{root}`"))
                    .suggest(root, self.unit.imports.keys()));
            }
        }
        while self.token(last + 1) == &Symbol("::") {
            let nested = self.units[files[0]].imports.get(self.name(last));
            files = vec![
                *nested
                    .ok_or_else(|| self.error(last, format!("`{root}` imports nothing as `{}`", self.name(last))))?,
            ];
            last += 2;
        }
        let name = self.name(last);
        let Some(arity) = self.arity(last) else {
            let found = files.iter().find_map(|&file| Some(suffixed(self.units[file].exported(name)?, file)));
            let units = files.iter().map(|&file| &self.units[file]);
            let known: BTreeSet<&String> =
                units.flat_map(|unit| unit.constants.iter().chain(unit.exports.keys())).collect();
            let unknown = || self.error(last, format!("`{root}` has no constant `{name}`")).suggest(name, known);
            return Ok((last, found.ok_or_else(unknown)?));
        };
        let Some(file) = self.definer(files.iter().copied(), name, arity) else {
            let known: BTreeSet<&str> =
                files.iter().flat_map(|&file| self.units[file].functions.keys().map(|key| key.0.as_str())).collect();
            let error = self.error(
                last,
                format!("`{root}` has no function `{name}` that takes {}", counted(arity as u64, "argument")),
            );
            return Err(if known.contains(name) { error } else { error.suggest(name, known) });
        };
        let receiver = if root == "parent" && self.uses_this(file, name, arity) { "this." } else { "" };
        Ok((last, format!("{receiver}{}", self.function_name(file, name, arity))))
    }

    /// A function keeps its name unless it is imported, or a later link of the chain replaces it.
    fn function_name(&self, file: usize, name: &str, arity: usize) -> String {
        let is_hidden = self.units[file].is_module || self.definer(self.later_links(file), name, arity).is_some();
        if is_hidden { suffixed(name, file) } else { name.to_owned() }
    }

    /// Whether a function mentions `this`, itself or through its own `parent::` calls.
    fn uses_this(&self, file: usize, name: &'a str, arity: usize) -> bool {
        let (mut pending, mut seen) = (vec![(file, name, arity)], HashSet::new());
        while let Some((file, name, arity)) = pending.pop() {
            let inner = Renamer { file, unit: &self.units[file], ..*self };
            for index in inner.unit.functions[&(name.to_owned(), arity)].clone() {
                match (inner.name(index), inner.token(index + 1)) {
                    ("this", _) => return true,
                    ("parent", Symbol("::")) => {
                        let (name, arity) = (inner.name(index + 2), inner.arity(index + 2).unwrap_or(usize::MAX));
                        let callee = self.definer(self.ancestors(file), name, arity).map(|file| (file, name, arity));
                        pending.extend(callee.filter(|&callee| seen.insert(callee)));
                    }
                    _ => {}
                }
            }
        }
        false
    }

    fn definer(&self, mut files: impl Iterator<Item = usize>, name: &str, arity: usize) -> Option<usize> {
        let key = (name.to_owned(), arity);
        files.find(|&file| self.units[file].functions.contains_key(&key))
    }

    fn later_links(&self, file: usize) -> impl Iterator<Item = usize> {
        (file + 1..self.units.len()).filter(|&later| !self.units[later].is_module)
    }

    /// Nearest first.
    fn ancestors(&self, file: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.units[file].parent, |&file| self.units[file].parent)
    }

    /// How many arguments or parameters follow the name at `index`, if any brackets do.
    fn arity(&self, index: usize) -> Option<usize> {
        matches!(self.token(index + 1), Symbol("(" | "()")).then(|| self.unit.bracketed(index + 1).0)
    }

    fn error(&self, index: usize, message: String) -> Error {
        let at = self.unit.tokens.get(index).map_or(0, |token| token.1);
        Error::script(message).at(&self.unit.source, word_at(&self.unit.source, at))
    }

    fn token(&self, index: usize) -> &'a Token {
        self.unit.tokens.get(index).map_or(&Token::Other, |token| &token.0)
    }

    fn name(&self, index: usize) -> &'a str {
        if let Name(name) = self.token(index) { name } else { "" }
    }
}
