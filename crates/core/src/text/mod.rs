//! Text that people wrote: reading it, finding places in it, and showing it safely.

pub mod ron;
mod source;

use std::path::Path;

pub use source::{LineAndColumn, Place, Source};

use crate::limits;

/// Finds the known name that `name` is most likely a misspelling of.
pub fn closest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let name = name.to_lowercase();
    let tolerance = (name.len() / 3).clamp(1, 4);
    known
        .into_iter()
        .filter(|candidate| candidate.len().abs_diff(name.len()) <= tolerance && name.len() < 100)
        .map(|candidate| (strsim::osa_distance(&name, &candidate.to_lowercase()), candidate))
        .filter(|&(distance, _)| distance <= tolerance && distance < name.len())
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, candidate)| candidate)
}

/// Escapes control and bidirectional characters and truncates the text, so that it is safe to print as one line.
pub fn printable(text: &str) -> String {
    let mut line = String::new();
    for (count, c) in text.chars().enumerate() {
        match c {
            _ if count == limits::MESSAGE_CHARS => return line + "…",
            _ if is_unsafe_to_print(c) => line.extend(c.escape_default()),
            _ => line.push(c),
        }
    }
    line
}

/// Like `printable`, but keeps line breaks and tabs, and does not truncate.
pub fn terminal_safe(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        if is_unsafe_to_print(c) && !matches!(c, '\n' | '\t') {
            safe.extend(c.escape_default());
        } else {
            safe.push(c);
        }
    }
    safe
}

fn is_unsafe_to_print(c: char) -> bool {
    c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Formats `1234567` as `1,234,567`.
pub fn grouped(number: impl ToString) -> String {
    let digits = number.to_string();
    let mut text = String::new();
    for (index, digit) in digits.char_indices() {
        let after_digit = text.ends_with(|c: char| c.is_ascii_digit());
        if after_digit && (digits.len() - index).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// Formats a count with its noun, as in `1 game` or `2,000 games`.
pub fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// Quotes text as one shell argument, for a command that the user is told to type.
pub fn quoted_for_a_shell(text: &str) -> String {
    let shown = printable(text);
    shlex::try_quote(&shown).map_or_else(|_| shown.clone(), Into::into)
}

/// Whether the path has this extension, in any letter case.
pub fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn suggests_only_near_names() {
        assert_eq!(closest("holse", ["wells", "holes"]), Some("holes"));
        assert_eq!(closest("HOLES", ["wells", "holes"]), Some("holes"));
        assert_eq!(closest("tower", ["wells", "holes"]), None);
    }

    #[test]
    fn control_characters_become_visible() {
        assert_eq!(printable("a\x1b[2J\né\u{202e}"), "a\\u{1b}[2J\\né\\u{202e}");
    }

    #[test]
    fn groups_digits() {
        assert_eq!([grouped(-123), grouped(-1234), grouped(1234567)], ["-123", "-1,234", "1,234,567"]);
    }
}
