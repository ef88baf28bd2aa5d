//! The constants, functions and imports of one file. They are found from tokens alone, so the file need not parse.

use std::ops::Range;

use plotwright_core::text::{Place, Source};

use super::lexemes;
use super::lexemes::{Lexeme, LexemeKind};

/// A file's tokens and top-level items. A *word* is any token but a comment, and methods refer to words by index.
pub struct Outline {
    pub source: Source,
    pub items: Vec<Item>,
    words: Vec<Lexeme>,
    comments: Vec<Range<usize>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ItemKind {
    Constant,
    /// A variable declared with `export let`.
    Variable,
    Function,
    Import,
}

pub struct Item {
    pub kind: ItemKind,
    /// The index of the word that names the item. For an import, this is the alias.
    pub name: usize,
    /// The item's words, from its keyword to its closing `;` or `}`.
    pub words: Range<usize>,
}

/// One entry of a map literal, or one item of an array literal.
pub struct OutlineEntry {
    /// The entry's key, or the array item's index as text.
    pub key: String,
    /// The index of the entry's first word.
    pub start: usize,
    pub value: Range<usize>,
}

impl Outline {
    pub fn new(source: Source) -> Self {
        let (comments, words): (Vec<Lexeme>, Vec<Lexeme>) =
            lexemes::scan(source.text()).into_iter().partition(|lexeme| lexeme.kind == LexemeKind::Comment);
        let comments = comments.into_iter().map(|comment| comment.span).collect();
        let mut outline = Self { source, items: Vec::new(), words, comments };
        let mut index = 0;
        while index < outline.words.len() {
            let item = outline.item_at(index);
            index = item.as_ref().map_or(index + 1, |item| item.words.end);
            outline.items.extend(item);
        }
        outline
    }

    #[allow(clippy::len_without_is_empty, reason = "it only bounds the indexes of words")]
    pub fn len(&self) -> usize {
        self.words.len()
    }

    /// The text of a word, or an empty string if the index is out of range.
    pub fn text(&self, word: usize) -> &str {
        &self.source.text()[self.span(word)]
    }

    /// The text of the word that comes `distance` words before this one.
    pub fn text_before(&self, word: usize, distance: usize) -> &str {
        self.text(word.wrapping_sub(distance))
    }

    /// The text of a word, without its double quotes if it is a string.
    pub fn content(&self, word: usize) -> &str {
        &self.source.text()[self.content_span(word)]
    }

    pub fn content_span(&self, word: usize) -> Range<usize> {
        let span = self.span(word);
        let Some(inside) = self.text(word).strip_prefix('"') else { return span };
        span.start + 1..span.end - usize::from(inside.ends_with('"'))
    }

    pub fn span(&self, word: usize) -> Range<usize> {
        let end = self.source.text().len();
        self.words.get(word).map_or(end..end, |lexeme| lexeme.span.clone())
    }

    pub fn is(&self, word: usize, kind: LexemeKind) -> bool {
        self.words.get(word).is_some_and(|lexeme| lexeme.kind == kind)
    }

    pub fn place(&self, word: usize) -> Place {
        Place { source: self.source.clone(), span: self.span(word) }
    }

    /// The index of the first word that ends after this byte offset.
    pub fn word_from(&self, offset: usize) -> usize {
        self.words.partition_point(|lexeme| lexeme.span.end <= offset)
    }

    pub fn is_in_comment(&self, offset: usize) -> bool {
        let is_inside = |span: &Range<usize>| {
            let is_closed = self.source.text()[span.clone()].ends_with("*/");
            span.start < offset && offset + usize::from(is_closed) <= span.end
        };
        self.comments.iter().any(is_inside)
    }

    /// Finds the last item with this kind and name.
    pub fn item(&self, kind: ItemKind, name: &str) -> Option<&Item> {
        self.items.iter().rfind(|item| item.kind == kind && self.text(item.name) == name)
    }

    /// The words between a constant's `=` and its `;`.
    pub fn value(&self, item: &Item) -> Range<usize> {
        let end = item.words.end - usize::from(self.text_before(item.words.end, 1) == ";");
        (item.name + 2).min(end)..end
    }

    /// The first word of a constant's value, without quotes: `tetris` for `const GAME = "tetris";`.
    pub fn word_of(&self, constant: &str) -> Option<&str> {
        let value = self.value(self.item(ItemKind::Constant, constant)?);
        (!value.is_empty()).then(|| self.content(value.start))
    }

    /// The words that name a function's parameters.
    pub fn parameters(&self, function: &Item) -> Vec<usize> {
        let head = (function.name + 1..function.words.end).take_while(|&word| !matches!(self.text(word), ")" | "{"));
        head.filter(|&word| self.is(word, LexemeKind::Name)).collect()
    }

    pub fn signature(&self, function: &Item) -> String {
        let parameters: Vec<&str> = self.parameters(function).into_iter().map(|word| self.text(word)).collect();
        format!("{}({})", self.text(function.name), parameters.join(", "))
    }

    /// The entries of a map or array literal. The result is empty for any other value.
    pub fn entries(&self, value: Range<usize>) -> Vec<OutlineEntry> {
        let is_map = self.text(value.start) == "#{";
        let mut entries = Vec::new();
        if !is_map && self.text(value.start) != "[" {
            return entries;
        }
        let mut start = value.start + 1;
        while start < value.end && nesting_change(self.text(start)) >= 0 {
            let end = self.end_of_part(start..value.end, ",");
            if !is_map {
                entries.push(OutlineEntry { key: entries.len().to_string(), start, value: start..end });
            } else if start + 1 < end && self.text(start + 1) == ":" {
                entries.push(OutlineEntry { key: self.content(start).to_owned(), start, value: start + 2..end });
            }
            start = end + usize::from(self.text(end) == ",");
        }
        entries
    }

    /// The entries of the literal at a path, which is a constant's name followed by keys, as in `["PLOTS", "dig"]`.
    pub fn entries_at(&self, path: &[&str]) -> Vec<OutlineEntry> {
        self.value_at(path).map(|value| self.entries(value)).unwrap_or_default()
    }

    pub fn value_at(&self, path: &[&str]) -> Option<Range<usize>> {
        let mut value = self.value(self.item(ItemKind::Constant, path.first()?)?);
        for key in &path[1..] {
            value = self.entries(value).into_iter().rfind(|entry| entry.key == *key)?.value;
        }
        Some(value)
    }

    /// Finds the first `separator` outside brackets, or the first unmatched closing bracket, or else the end of
    /// `words`.
    pub fn end_of_part(&self, words: Range<usize>, separator: &str) -> usize {
        let mut depth = 0;
        for word in words.clone() {
            if depth == 0 && self.text(word) == separator {
                return word;
            }
            depth += nesting_change(self.text(word));
            if depth < 0 {
                return word;
            }
        }
        words.end
    }

    /// Finds the innermost opening bracket that encloses `word`, looking back no further than `first`.
    pub fn opener_around(&self, word: usize, first: usize) -> Option<usize> {
        let mut depth = 0;
        (first..word).rev().find(|&earlier| {
            depth += nesting_change(self.text(earlier));
            depth > 0
        })
    }

    /// The comment at the end of the word's line, or else the `//` comment on the lines just above it.
    pub fn comment_on(&self, word: usize) -> String {
        let text = self.source.text();
        let at = self.span(word).start;
        let next = self.comments.get(self.comments.partition_point(|comment| comment.start < at));
        if let Some(beside) = next.filter(|comment| !text[at..comment.start].contains('\n')) {
            return without_marks(&text[beside.clone()]).to_owned();
        }
        let above = text[..at].rsplit('\n').skip(1).map(str::trim);
        let mut lines: Vec<&str> =
            above.take_while(|line| line.starts_with("//") && !line.starts_with("//!")).map(without_marks).collect();
        lines.reverse();
        lines.join(" ")
    }

    /// The text of the `//!` comment at the top of the file.
    pub fn summary(&self) -> String {
        let lines = self.source.text().lines().take_while(|line| line.starts_with("//!"));
        lines.map(without_marks).collect::<Vec<&str>>().join(" ")
    }

    fn item_at(&self, start: usize) -> Option<Item> {
        let (kind, name) = match (self.text(start), self.text(start + 1)) {
            ("fn", _) if self.text(start + 2) == "." => (ItemKind::Function, start + 3),
            ("fn", _) => (ItemKind::Function, start + 1),
            ("const", _) => (ItemKind::Constant, start + 1),
            ("export", "let") => (ItemKind::Variable, start + 2),
            ("import", _) if self.text(start + 2) == "as" => (ItemKind::Import, start + 3),
            _ => return None,
        };
        if !self.is(name, LexemeKind::Name) || self.starts_an_item(name) {
            return None;
        }
        let last_word = if kind == ItemKind::Function { "}" } else { ";" };
        let mut depth = 0;
        let mut end = name + 1;
        while end < self.words.len() && !self.starts_an_item(end) {
            depth += nesting_change(self.text(end));
            end += 1;
            if depth <= 0 && self.text(end - 1) == last_word {
                break;
            }
        }
        Some(Item { kind, name, words: start..end })
    }

    /// Whether a new item starts at this word even if brackets are still open, which recovers from unfinished code.
    fn starts_an_item(&self, word: usize) -> bool {
        let is_at_margin = || self.source.text()[..self.span(word).start].ends_with('\n');
        match self.text(word) {
            "fn" => true,
            "const" | "import" | "export" | "private" => is_at_margin(),
            _ => false,
        }
    }
}

fn nesting_change(word: &str) -> i32 {
    match word {
        "(" | "[" | "{" | "#{" => 1,
        ")" | "]" | "}" => -1,
        _ => 0,
    }
}

fn without_marks(comment: &str) -> &str {
    comment.trim_start_matches(['/', '*', '!']).trim_end_matches("*/").trim()
}
