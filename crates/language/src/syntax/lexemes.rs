//! An error-tolerant lexer. Unlike Rhai's own, it accepts any text, and records where each token ends.

use std::ops::Range;

const PAIRS: [&str; 9] = ["#{", "::", "..", "?.", "==", "!=", "=>", "||", "&&"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LexemeKind {
    /// An identifier or a keyword.
    Name,
    Number,
    /// A string or character literal, including its quotes. The closing quote may be missing.
    Text,
    Symbol,
    Comment,
}

#[derive(Clone, Debug)]
pub struct Lexeme {
    pub kind: LexemeKind,
    pub span: Range<usize>,
}

pub fn scan(text: &str) -> Vec<Lexeme> {
    let mut lexemes = Vec::new();
    // The stack of open braces. An entry is true if the brace opens a `${` interpolation in a string.
    let mut braces: Vec<bool> = Vec::new();
    let mut resumes_string = false;
    let mut at = 0;
    loop {
        if !resumes_string {
            at = text.len() - text[at..].trim_start().len();
        }
        let rest = &text[at..];
        if rest.is_empty() {
            return lexemes;
        }
        let (kind, length) =
            if std::mem::take(&mut resumes_string) { (LexemeKind::Text, backticked(rest, 0)) } else { first(rest) };
        match (kind, &rest[..length]) {
            (LexemeKind::Symbol, "{" | "#{") => braces.push(text[..at].ends_with('$')),
            (LexemeKind::Symbol, "}") => resumes_string = braces.pop().unwrap_or(false),
            _ => {}
        }
        lexemes.push(Lexeme { kind, span: at..at + length });
        at += length;
    }
}

/// The kind and the length of the lexeme that `rest` starts with.
fn first(rest: &str) -> (LexemeKind, usize) {
    let start = rest.chars().next().unwrap_or_default();
    if rest.starts_with("//") {
        (LexemeKind::Comment, rest.find('\n').unwrap_or(rest.len()))
    } else if rest.starts_with("/*") {
        (LexemeKind::Comment, block_comment(rest))
    } else if start == '"' || start == '\'' {
        (LexemeKind::Text, quoted(rest, start))
    } else if start == '`' {
        (LexemeKind::Text, backticked(rest, 1))
    } else if start == '#' && rest.trim_start_matches('#').starts_with('"') {
        (LexemeKind::Text, raw_string(rest))
    } else if rest.starts_with("##") {
        (LexemeKind::Symbol, rest.len() - rest.trim_start_matches('#').len() - 1)
    } else if start.is_ascii_digit() {
        (LexemeKind::Number, number(rest))
    } else if is_in_name(start) {
        (LexemeKind::Name, rest.find(|c| !is_in_name(c)).unwrap_or(rest.len()))
    } else if PAIRS.iter().any(|pair| rest.starts_with(pair)) {
        (LexemeKind::Symbol, 2)
    } else {
        (LexemeKind::Symbol, start.len_utf8())
    }
}

fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// The length of the block comment that `rest` starts with. Block comments can nest.
fn block_comment(rest: &str) -> usize {
    let bytes = rest.as_bytes();
    let mut depth = 0;
    let mut at = 0;
    while at + 1 < bytes.len() {
        match &bytes[at..at + 2] {
            b"/*" => depth += 1,
            b"*/" => depth -= 1,
            _ => {
                at += 1;
                continue;
            }
        }
        at += 2;
        if depth == 0 {
            return at;
        }
    }
    rest.len()
}

/// The length of the quoted literal that `rest` starts with. An unclosed one ends at the end of its line.
fn quoted(rest: &str, quote: char) -> usize {
    let mut is_escaped = false;
    for (at, c) in rest.char_indices().skip(1) {
        if c == quote && !is_escaped {
            return at + 1;
        }
        if c == '\n' && !is_escaped {
            return at;
        }
        is_escaped = c == '\\' && !is_escaped;
    }
    rest.len()
}

/// The length of a backtick string, up to and including its closing backtick or the `$` of its next `${`.
fn backticked(rest: &str, start: usize) -> usize {
    let ends_here = |&(at, c): &(usize, char)| c == '`' || rest[at..].starts_with("${");
    rest.char_indices().skip(start).find(ends_here).map_or(rest.len(), |(at, _)| at + 1)
}

fn raw_string(rest: &str) -> usize {
    let hashes = rest.len() - rest.trim_start_matches('#').len();
    let closing = format!("\"{}", &rest[..hashes]);
    rest[hashes + 1..].find(&closing).map_or(rest.len(), |at| hashes + 1 + at + closing.len())
}

fn number(rest: &str) -> usize {
    let is_decimal = !rest.starts_with("0x");
    let mut before = ' ';
    for (at, c) in rest.char_indices() {
        let next = rest[at + c.len_utf8()..].chars().next().unwrap_or(' ');
        let is_point = c == '.' && next != '.' && (next.is_ascii_digit() || !is_in_name(next));
        let is_sign = matches!(c, '+' | '-') && matches!(before, 'e' | 'E') && is_decimal;
        if !is_in_name(c) && !is_point && !is_sign {
            return at;
        }
        before = c;
    }
    rest.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(text: &str) -> Vec<&str> {
        scan(text).into_iter().map(|lexeme| &text[lexeme.span]).collect()
    }

    #[test]
    fn strings_comments_and_numbers_end_where_rhai_ends_them() {
        assert_eq!(words("0..9 1e-3 2.abs() 3."), ["0", "..", "9", "1e-3", "2", ".", "abs", "(", ")", "3."]);
        assert_eq!(words(r##"/* /* é */ */ #"a"b"# "\"" x"##), ["/* /* é */ */", r##"#"a"b"#"##, r#""\"""#, "x"]);
        assert_eq!(words("`a${w.b} c` \"open\nd"), ["`a$", "{", "w", ".", "b", "}", " c`", "\"open", "d"]);
    }

    proptest::proptest! {
        #![proptest_config(plotwright_testing::seeded(500))]

        #[test]
        fn nothing_but_space_is_left_out(text in "[a1é.\"'`${}#/*\\\\ \n]{0,30}") {
            assert_eq!(words(&text).concat().replace([' ', '\n'], ""), text.replace([' ', '\n'], ""));
        }
    }
}
