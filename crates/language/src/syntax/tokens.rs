//! A script's tokens, and their byte offsets in its text.

use std::ops::Range;

use plotwright_core::limits;
use plotwright_core::text::Source;
use rhai::Position;

use super::tree::At;

/// A token, with only the distinctions that the linker needs.
#[derive(Clone, Debug, PartialEq)]
pub enum Token {
    Name(String),
    Text(String),
    /// A keyword or punctuation.
    Symbol(&'static str),
    Other,
}

/// The start of a function's definition.
pub struct FunctionHead<'a> {
    pub name: &'a str,
    /// The type in `fn int.name()`, as written. It is empty for an ordinary function.
    pub receiver: &'a str,
    /// The index of the name's token. `at` is that token's byte offset.
    pub index: usize,
    pub at: At,
}

/// Reads the head of a function definition, if the token at `index` is its `fn`.
pub fn function_head(tokens: &[(Token, At)], index: usize) -> Option<FunctionHead<'_>> {
    use Token::{Name, Symbol, Text};
    match &tokens[index..] {
        [(Symbol("fn"), _), (Name(receiver) | Text(receiver), _), (Symbol("."), _), (Name(name), at), ..] => {
            Some(FunctionHead { name, receiver, index: index + 3, at: *at })
        }
        [(Symbol("fn"), _), (Name(name), at), ..] => {
            Some(FunctionHead { name, receiver: "", index: index + 1, at: *at })
        }
        _ => None,
    }
}

/// Turns Rhai's lines and columns into byte offsets.
pub struct Offsets {
    /// The index in `chars` of each line's first character. `chars` holds the byte offset of each character.
    lines: Vec<usize>,
    chars: Vec<u32>,
}

impl Offsets {
    pub fn new(text: &str) -> Self {
        let breaks = text.chars().enumerate().filter(|&(_, c)| c == '\n').map(|(index, _)| index + 1);
        let chars = text.char_indices().map(|(at, _)| at).chain([text.len()]).map(|at| at as u32).collect();
        Self { lines: std::iter::once(0).chain(breaks).collect(), chars }
    }

    /// Adjusts the offsets to point into the text as it was before the `inserted` spans were added.
    pub fn without(mut self, inserted: &[Range<At>]) -> Self {
        let mut inserted = inserted.iter().peekable();
        let mut removed = 0;
        for offset in &mut self.chars {
            let at = *offset as At;
            while let Some(passed) = inserted.next_if(|span| span.end <= at) {
                removed += passed.len();
            }
            let outside = inserted.peek().map_or(at, |next| at.min(next.start));
            *offset = (outside - removed) as u32;
        }
        self
    }

    pub fn of(&self, position: Position) -> Option<At> {
        let index = self.lines.get(position.line()? - 1)? + position.position().unwrap_or(1) - 1;
        Some(self.chars[index.min(self.chars.len() - 1)] as At)
    }
}

/// Limits the tokens in one expression. Rhai recurses along chains such as `a.b.c` with no depth limit of its own.
#[derive(Default)]
pub struct ChainLength {
    tokens: usize,
    /// The value of `tokens` at each bracket that is still open.
    enclosing: Vec<usize>,
    after_block: bool,
    pub has_overrun: bool,
}

impl ChainLength {
    pub fn grows_too_long(&mut self, token: &Token) -> bool {
        let start = self.enclosing.last().copied().unwrap_or(0);
        match token {
            Token::Symbol("(" | "[" | "?[" | "{" | "#{") => self.enclosing.push(self.tokens),
            Token::Symbol(")" | "]" | "}") => self.tokens = self.enclosing.pop().unwrap_or(0),
            Token::Symbol("," | ";" | "=>") => self.tokens = start,
            Token::Symbol("fn" | "if" | "for" | "while" | "loop" | "switch") if self.after_block => self.tokens = start,
            _ => {}
        }
        self.after_block = *token == Token::Symbol("}");
        self.tokens += 1;
        self.has_overrun |= self.tokens > limits::EXPRESSION_TOKENS;
        self.has_overrun
    }
}

/// The span of the name, number, string or single character that starts at `at`.
pub fn word_at(source: &Source, at: At) -> Range<At> {
    let rest = source.text().get(at..).unwrap_or_default();
    let length = match rest.strip_prefix('"') {
        Some(inside) => inside.find(['"', '\n']).map_or(1, |end| end + 2),
        None => rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len()),
    };
    at..at + length.max(rest.chars().next().filter(|&c| c != '\n').map_or(0, char::len_utf8))
}
