//! String interning. Compiled code represents each string by an integer ID, called a *word*. The only strings that it
//! can create at run time are those of integers and the names of moves.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::{LazyLock, RwLock};

/// The first ID for longer strings. A one-character string's ID is its code point, so it equals that character.
const FIRST_LONGER: i64 = char::MAX as i64 + 1;
/// The ID of an integer's decimal string is the integer plus this, which is negative, unless it is interned already.
const INT_STRING_BASE: i64 = i64::MIN / 2;

const FIRST_RUNTIME_ID: i64 = 1 << 40;
/// The most strings that can be interned at run time. A call that needs another bails to the interpreter.
const MAX_RUNTIME_STRINGS: usize = 100_000;

/// The strings interned at run time, such as move names. There are few, so they are never freed.
static RUNTIME_STRINGS: LazyLock<RwLock<RuntimeStrings>> = LazyLock::new(RwLock::default);

#[derive(Default)]
struct RuntimeStrings {
    strings: Vec<&'static Interned>,
    numbers: HashMap<&'static str, i64>,
}

/// A table of interned strings, in which equal strings have equal IDs.
pub struct StringTable {
    first: i64,
    strings: Vec<Interned>,
    numbers: HashMap<String, i64>,
}

struct Interned {
    text: String,
    chars: Vec<char>,
}

/// The string tables in use during a call: the function's `own` constants, and those `given` in its arguments.
#[derive(Clone, Copy)]
pub struct StringTables<'a> {
    pub own: &'a StringTable,
    pub given: Option<&'a StringTable>,
}

impl Default for StringTable {
    fn default() -> Self {
        Self { first: FIRST_LONGER, strings: Vec::new(), numbers: HashMap::new() }
    }
}

impl StringTable {
    /// An empty table whose IDs continue after this one's, for strings that this one lacks.
    pub fn extension(&self) -> Self {
        Self { first: self.first + self.strings.len() as i64, ..Self::default() }
    }

    pub fn find(&self, text: &str) -> Option<i64> {
        let mut chars = text.chars();
        match (chars.next(), chars.next()) {
            (Some(only), None) => Some(only as i64),
            _ => self.numbers.get(text).copied(),
        }
    }

    pub fn number(&mut self, text: &str) -> i64 {
        if let Some(known) = self.find(text) {
            return known;
        }
        let number = self.first + self.strings.len() as i64;
        self.numbers.insert(text.to_owned(), number);
        self.strings.push(Interned { text: text.to_owned(), chars: text.chars().collect() });
        number
    }

    #[inline]
    fn interned(&self, word: i64) -> Option<&Interned> {
        self.strings.get(usize::try_from(word - self.first).ok()?)
    }
}

impl<'a> StringTables<'a> {
    pub fn text(self, word: i64) -> Cow<'a, str> {
        match self.interned(word) {
            Some(interned) => Cow::Borrowed(&interned.text),
            None if word < 0 => Cow::Owned((word - INT_STRING_BASE).to_string()),
            None => Cow::Owned(char::from_u32(word as u32).unwrap_or_default().into()),
        }
    }

    /// The ID of an integer's decimal string. Returns `None` if the integer's magnitude is 2^62 or more.
    pub fn id_of_int(self, int: i64) -> Option<i64> {
        let text = int.to_string();
        let known = self.own.find(&text).or_else(|| self.given?.find(&text));
        known.or_else(|| (int.unsigned_abs() < INT_STRING_BASE.unsigned_abs()).then(|| INT_STRING_BASE + int))
    }

    /// The ID of any string, which is interned if it is new. Returns `None` if no ID is available.
    pub fn number_of(self, text: &str) -> Option<i64> {
        if let Some(known) = self.own.find(text).or_else(|| self.given?.find(text)) {
            return Some(known);
        }
        match text.parse::<i64>() {
            Ok(int) if int.to_string() == text => self.id_of_int(int),
            _ => intern_at_runtime(text),
        }
    }

    /// The string's length in characters.
    #[inline]
    pub fn length(self, word: i64) -> i64 {
        if word < 0 {
            return self.text(word).len() as i64;
        }
        self.interned(word).map_or(1, |interned| interned.chars.len() as i64)
    }

    /// The code point of a string's character at `index`. A negative index counts from the end.
    #[inline]
    pub fn char_at(self, word: i64, index: i64) -> Option<i64> {
        let index = if index < 0 { index + self.length(word) } else { index };
        let index = usize::try_from(index).ok()?;
        match self.interned(word) {
            Some(interned) => interned.chars.get(index).map(|&found| found as i64),
            None if word < 0 => self.text(word).chars().nth(index).map(|found| found as i64),
            None => (index == 0).then_some(word),
        }
    }

    /// Looks up an interned string. Returns `None` for IDs that encode a single character or an integer.
    #[inline]
    fn interned(self, word: i64) -> Option<&'a Interned> {
        if word >= FIRST_RUNTIME_ID {
            return RUNTIME_STRINGS.read().ok()?.strings.get((word - FIRST_RUNTIME_ID) as usize).copied();
        }
        self.own.interned(word).or_else(|| self.given?.interned(word))
    }
}

fn intern_at_runtime(text: &str) -> Option<i64> {
    if let Some(&known) = RUNTIME_STRINGS.read().ok()?.numbers.get(text) {
        return Some(known);
    }
    let mut table = RUNTIME_STRINGS.write().ok()?;
    if !table.numbers.contains_key(text) && table.strings.len() < MAX_RUNTIME_STRINGS {
        let interned: &Interned =
            Box::leak(Box::new(Interned { text: text.to_owned(), chars: text.chars().collect() }));
        let number = FIRST_RUNTIME_ID + table.strings.len() as i64;
        table.strings.push(interned);
        table.numbers.insert(&interned.text, number);
    }
    table.numbers.get(text).copied()
}
