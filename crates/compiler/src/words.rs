//! Strings as numbers. Compiled code meets no new ones but those of integers and the names of moves.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::{LazyLock, RwLock};

/// A string of one character is that character's number, so the two compare as they do in a script.
const FIRST_LONGER: i64 = char::MAX as i64 + 1;
/// An integer's string, unless it is known already, is the integer plus this. All of those are negative.
const SPELT_OUT_ZERO: i64 = i64::MIN / 2;

const FIRST_MET: i64 = 1 << 40;
/// Code that meets one more leaves the call to the interpreter.
const MOST_MET: usize = 100_000;

/// The strings that compiled code has met in play. They are few, and kept for good.
static MET: LazyLock<RwLock<Met>> = LazyLock::new(RwLock::default);

#[derive(Default)]
struct Met {
    spellings: Vec<&'static Spelling>,
    numbers: HashMap<&'static str, i64>,
}

/// Equal strings have equal numbers.
pub struct Words {
    first: i64,
    spellings: Vec<Spelling>,
    numbers: HashMap<String, i64>,
}

struct Spelling {
    text: String,
    chars: Vec<char>,
}

/// The strings of a function's code, and those of one call's arguments.
#[derive(Clone, Copy)]
pub struct Vocabulary<'a> {
    pub own: &'a Words,
    pub given: Option<&'a Words>,
}

impl Default for Words {
    fn default() -> Self {
        Self { first: FIRST_LONGER, spellings: Vec::new(), numbers: HashMap::new() }
    }
}

impl Words {
    /// For strings that `self` lacks.
    pub fn sequel(&self) -> Self {
        Self { first: self.first + self.spellings.len() as i64, ..Self::default() }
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
        let number = self.first + self.spellings.len() as i64;
        self.numbers.insert(text.to_owned(), number);
        self.spellings.push(Spelling { text: text.to_owned(), chars: text.chars().collect() });
        number
    }

    #[inline]
    fn spelling(&self, word: i64) -> Option<&Spelling> {
        self.spellings.get(usize::try_from(word - self.first).ok()?)
    }
}

impl<'a> Vocabulary<'a> {
    pub fn text(self, word: i64) -> Cow<'a, str> {
        match self.spelling(word) {
            Some(spelling) => Cow::Borrowed(&spelling.text),
            None if word < 0 => Cow::Owned((word - SPELT_OUT_ZERO).to_string()),
            None => Cow::Owned(char::from_u32(word as u32).unwrap_or_default().into()),
        }
    }

    /// `None` for a huge one.
    pub fn spelling_out(self, int: i64) -> Option<i64> {
        let text = int.to_string();
        let known = self.own.find(&text).or_else(|| self.given?.find(&text));
        known.or_else(|| (int.unsigned_abs() < SPELT_OUT_ZERO.unsigned_abs()).then(|| SPELT_OUT_ZERO + int))
    }

    /// Of any string.
    pub fn number_of(self, text: &str) -> Option<i64> {
        if let Some(known) = self.own.find(text).or_else(|| self.given?.find(text)) {
            return Some(known);
        }
        match text.parse::<i64>() {
            Ok(int) if int.to_string() == text => self.spelling_out(int),
            _ => number_of_met(text),
        }
    }

    /// In characters.
    #[inline]
    pub fn length(self, word: i64) -> i64 {
        if word < 0 {
            return self.text(word).len() as i64;
        }
        self.spelling(word).map_or(1, |spelling| spelling.chars.len() as i64)
    }

    /// A negative index counts from the end.
    #[inline]
    pub fn char_at(self, word: i64, index: i64) -> Option<i64> {
        let index = if index < 0 { index + self.length(word) } else { index };
        let index = usize::try_from(index).ok()?;
        match self.spelling(word) {
            Some(spelling) => spelling.chars.get(index).map(|&found| found as i64),
            None if word < 0 => self.text(word).chars().nth(index).map(|found| found as i64),
            None => (index == 0).then_some(word),
        }
    }

    /// `None` for a string of one character, and for an integer's.
    #[inline]
    fn spelling(self, word: i64) -> Option<&'a Spelling> {
        if word >= FIRST_MET {
            return MET.read().ok()?.spellings.get((word - FIRST_MET) as usize).copied();
        }
        self.own.spelling(word).or_else(|| self.given?.spelling(word))
    }
}

fn number_of_met(text: &str) -> Option<i64> {
    if let Some(&known) = MET.read().ok()?.numbers.get(text) {
        return Some(known);
    }
    let mut met = MET.write().ok()?;
    if !met.numbers.contains_key(text) && met.spellings.len() < MOST_MET {
        let spelling: &Spelling =
            Box::leak(Box::new(Spelling { text: text.to_owned(), chars: text.chars().collect() }));
        let number = FIRST_MET + met.spellings.len() as i64;
        met.spellings.push(spelling);
        met.numbers.insert(&spelling.text, number);
    }
    met.numbers.get(text).copied()
}
