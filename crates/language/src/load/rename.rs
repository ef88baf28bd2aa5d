//! Rewrites the names in one file to flat names (see `syntax::names`), and resolves `parent::` and `module::` paths.

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;

use plotwright_core::text::counted;
use plotwright_core::{Error, Result};

use super::units::Unit;
use crate::syntax::names::suffixed;
use crate::syntax::tokens::Token::{Name, Symbol};
use crate::syntax::tokens::{Token, word_at};
use crate::{At, SUFFIX, unresolved};

/// A replacement for one span of a file's text.
pub struct Edit {
    pub span: Range<At>,
    pub text: String,
}

pub struct Renamer<'a> {
    pub units: &'a [Unit],
    pub file: usize,
    pub unit: &'a Unit,
}

impl<'a> Renamer<'a> {
    pub fn edits(&self, mistakes: &mut Vec<Error>) -> Result<Vec<Edit>> {
        let mut edits = Vec::new();
        let mut index = 0;
        while let Some((token, at)) = self.unit.tokens.get(index) {
            match token {
                Name(name) if name.contains(SUFFIX) => {
                    return Err(self.error(index, format!("names may not contain `{SUFFIX}`")));
                }
                Name(root) if self.token(index + 1) == &Symbol("::") => {
                    let last = self.end_of_path(index);
                    let name = self.flat_name(root, index, last).unwrap_or_else(|error| {
                        mistakes.push(error);
                        unresolved()
                    });
                    let (_, last_at) = self.unit.tokens[last];
                    let end = word_at(&self.unit.source, last_at).end;
                    edits.push(Edit { span: *at..end, text: name });
                    index = last;
                }
                Name(name) if self.is_private(name, index) => {
                    edits.push(Edit { span: *at..at + name.len(), text: suffixed(name, self.file) });
                }
                Token::Text(name) if self.name(index.wrapping_sub(2)) == "Fn" && self.is_own_helper(name) => {
                    let text = format!("{:?}", suffixed(name, self.file));
                    edits.push(Edit { span: word_at(&self.unit.source, *at), text });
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
                .descendants(self.file)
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

    /// The index of the last token of a path such as `a::b::c` that starts at token `first`.
    fn end_of_path(&self, first: usize) -> usize {
        let mut last = first;
        while self.token(last + 1) == &Symbol("::") {
            last += 2;
        }
        last
    }

    /// Resolves the path from token `first` to token `last` to its name in the linked script.
    fn flat_name(&self, root: &str, first: usize, last: usize) -> Result<String> {
        let is_own_global = root == "global" && !self.unit.is_module && !self.unit.imports.contains_key(root);
        if is_own_global && last == first + 2 {
            return Ok(format!("{}{SUFFIX}", self.name(last)));
        }
        let mut files = self.files_named(root, first)?;
        for index in (first + 2..last).step_by(2) {
            let alias = self.name(index);
            let Some(&nested) = self.units[files[0]].imports.get(alias) else {
                return Err(self.error(index, format!("`{root}` imports nothing as `{alias}`")));
            };
            files = vec![nested];
        }
        match self.arity(last) {
            Some(arity) => self.function_in(&files, root, last, arity),
            None => self.constant_in(&files, root, last),
        }
    }

    /// The files to search for a path that starts with `root::`. For `parent`, the nearest ancestor comes first.
    fn files_named(&self, root: &str, index: usize) -> Result<Vec<usize>> {
        match self.unit.imports.get(root) {
            Some(&module) => Ok(vec![module]),
            None if root == "global" => Ok(vec![self.file]),
            None if root == "parent" && self.unit.parent.is_some() => Ok(self.ancestors(self.file).collect()),
            None if root == "parent" => Err(self.error(index, "`parent::` needs an `EXTENDS` in this file".to_owned())),
            None => {
                let error = self.error(index, format!("nothing is imported as `{root}`"));
                Err(error.suggest(root, self.unit.imports.keys()))
            }
        }
    }

    fn constant_in(&self, files: &[usize], root: &str, index: usize) -> Result<String> {
        let name = self.name(index);
        let mut known: BTreeSet<&String> = BTreeSet::new();
        for &file in files {
            let unit = &self.units[file];
            if let Some(variable) = unit.exported(name) {
                return Ok(suffixed(variable, file));
            }
            known.extend(unit.constants.iter().chain(unit.exports.keys()));
        }
        Err(self.error(index, format!("`{root}` has no constant `{name}`")).suggest(name, known))
    }

    fn function_in(&self, files: &[usize], root: &str, index: usize, arity: usize) -> Result<String> {
        let name = self.name(index);
        let Some(file) = self.definer(files.iter().copied(), name, arity) else {
            let functions = files.iter().flat_map(|&file| self.units[file].functions.keys());
            let known: BTreeSet<&str> = functions.map(|(name, _)| name.as_str()).collect();
            let arguments = counted(arity as u64, "argument");
            let error = self.error(index, format!("`{root}` has no function `{name}` that takes {arguments}"));
            return Err(if known.contains(name) { error } else { error.suggest(name, known) });
        };
        let receiver = if root == "parent" && self.uses_this(file, name, arity) { "this." } else { "" };
        Ok(format!("{receiver}{}", self.function_name(file, name, arity)))
    }

    /// A function's flat name. It gets a suffix only if it is imported, or if a child script overrides it.
    fn function_name(&self, file: usize, name: &str, arity: usize) -> String {
        let is_hidden = self.units[file].is_module || self.definer(self.descendants(file), name, arity).is_some();
        if is_hidden { suffixed(name, file) } else { name.to_owned() }
    }

    /// Whether a function uses `this`, either directly or through its `parent::` calls.
    fn uses_this(&self, file: usize, name: &'a str, arity: usize) -> bool {
        let mut pending = vec![(file, name, arity)];
        let mut seen = HashSet::new();
        while let Some((file, name, arity)) = pending.pop() {
            let inner = Renamer { file, unit: &self.units[file], ..*self };
            for index in inner.unit.functions[&(name.to_owned(), arity)].clone() {
                match (inner.name(index), inner.token(index + 1)) {
                    ("this", _) => return true,
                    ("parent", Symbol("::")) => {
                        let name = inner.name(index + 2);
                        let arity = inner.arity(index + 2).unwrap_or(usize::MAX);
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

    fn descendants(&self, file: usize) -> impl Iterator<Item = usize> {
        (file + 1..self.units.len()).filter(|&later| !self.units[later].is_module)
    }

    /// The files that `file` extends, directly or indirectly, starting with its parent.
    fn ancestors(&self, file: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.units[file].parent, |&file| self.units[file].parent)
    }

    /// The number of arguments or parameters after the name at `index`, or `None` if no parenthesis follows it.
    fn arity(&self, index: usize) -> Option<usize> {
        matches!(self.token(index + 1), Symbol("(" | "()")).then(|| self.unit.bracketed(index + 1).items)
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
