//! Error recovery: blanks out a broken function or constant, so that the rest of its file can still be checked.
//!
//! A file that does not parse has no AST, so items are recognised by their first lines. Blanking keeps every line and
//! column number.

use std::collections::HashSet;
use std::ops::Range;

use plotwright_core::Error;
use plotwright_core::text::Source;
use plotwright_language::faults;

/// An unindented line that starts with one of these begins a top-level item.
const ITEM_STARTS: [&str; 5] = ["fn ", "private ", "const ", "import ", "export "];

#[derive(Default)]
pub struct ErrorRecovery {
    /// Every identifier in the items that have been blanked out.
    words: HashSet<String>,
    /// The identifiers in the blanked-out constants alone, any of which may have declared a weight.
    declared: HashSet<String>,
}

impl ErrorRecovery {
    /// Returns the error's file with the broken item blanked out, or with a missing `;` inserted. Returns `None` if
    /// that would not help.
    pub fn remove_cause_of(&mut self, error: &Error) -> Option<Source> {
        let place = error.place()?;
        let text = place.source.text();
        if faults::is_missing_semicolon(error) {
            let (before, after) = text.split_at(place.span.start);
            return Some(Source::new(place.source.name(), &format!("{before};{after}")));
        }
        let item = item_around(text, place.span.start);
        let words: Vec<String> = words_of(&text[item.clone()]).map(str::to_owned).collect();
        // Never blank out `EXTENDS`: without its parent, most of a script would seem wrong.
        if text[item.clone()].trim().is_empty() || words.iter().any(|word| word == "EXTENDS") {
            return None;
        }
        if words.iter().any(|word| word == "const") {
            self.declared.extend(words.clone());
        }
        self.words.extend(words);
        let blanked: String = text[item.clone()].bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }).collect();
        let rest = [&text[..item.start], &blanked, &text[item.end..]].concat();
        Some(Source::new(place.source.name(), &rest))
    }

    /// Whether recovery itself may have caused this error, because the error is about a name that was blanked out.
    pub fn may_have_caused(&self, error: &Error) -> bool {
        let Some(place) = error.place() else { return !self.words.is_empty() };
        let text = place.source.text();
        let marked = text.get(place.span.clone()).unwrap_or_default();
        let follows_dot = text.get(..place.span.start).is_some_and(|before| before.ends_with('.'));
        let is_called = text.get(place.span.end..).is_some_and(|after| after.starts_with('('));
        let missing = if follows_dot && !is_called { &self.declared } else { &self.words };
        let first_quoted = error.message().split('`').nth(1).unwrap_or_default();
        words_of(marked).chain(words_of(first_quoted)).any(|word| missing.contains(word))
    }
}

fn words_of(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// The byte range of the top-level item around `at`. An error at the very start of an item is assigned to the item
/// before, which must have been left unclosed.
fn item_around(text: &str, at: usize) -> Range<usize> {
    let mut item = 0..text.len();
    let mut line_start = 0;
    for line in text.split_inclusive('\n') {
        if ITEM_STARTS.iter().any(|start| line.starts_with(start)) && line_start > 0 {
            if line_start >= at {
                item.end = line_start;
                break;
            }
            item.start = line_start;
        }
        line_start += line.len();
    }
    item
}
