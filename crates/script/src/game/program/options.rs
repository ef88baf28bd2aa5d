//! A game's `OPTIONS`: what `--rule` and rule files may change.

use std::fmt;

use plotwright_core::text::ron::Node;
use plotwright_core::text::{Place, Source};
use plotwright_core::{Error, Result, limits};
use plotwright_language::{Diagnostics, LoadedScript, describe, is_plain_name};
use rhai::Dynamic;

pub const OPTIONS: &str = "OPTIONS";
/// No option can have these names, because every rule file uses them.
const TAKEN: [&str; 2] = ["version", "extends"];

#[derive(Clone, Debug, PartialEq)]
pub struct DeclaredOption {
    pub name: String,
    /// The comment beside the option in the script, or above it.
    pub help: String,
    pub value: OptionValue,
}

/// An option's value. Its `Display` form is valid in both Rhai and RON.
#[derive(Clone, Debug, PartialEq)]
pub enum OptionValue {
    Integer(i64),
    Float(f64),
    Flag(bool),
    Word(String),
    Integers(Vec<i64>),
}

impl DeclaredOption {
    /// Replaces the value with one from a rule file, which must have the same type.
    pub fn change(&mut self, node: Node<'_>) -> Result<()> {
        let name = &self.name;
        self.value = match self.value {
            OptionValue::Integer(_) => OptionValue::Integer(node.integer(name)?),
            OptionValue::Float(_) => OptionValue::Float(node.number(name)?),
            OptionValue::Flag(_) => OptionValue::Flag(node.flag(name)?),
            OptionValue::Word(_) => {
                word(node.word()?).ok_or_else(|| node.error(format!("`{name}` must be one line")))?
            }
            OptionValue::Integers(_) => {
                OptionValue::Integers(node.items()?.into_iter().map(|item| item.integer(name)).collect::<Result<_>>()?)
            }
        };
        Ok(())
    }
}

impl fmt::Display for OptionValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Integer(int) => write!(f, "{int}"),
            Self::Float(float) => write!(f, "{float:?}"),
            Self::Flag(flag) => write!(f, "{flag}"),
            Self::Word(word) => write!(f, "\"{}\"", word.replace('\\', "\\\\").replace('"', "\\\"")),
            Self::Integers(items) => write!(f, "{items:?}"),
        }
    }
}

/// Generates a script that overrides the game's `OPTIONS` with these values.
pub fn as_script(options: &[DeclaredOption], game: &Source) -> Source {
    let entries: Vec<String> = options.iter().map(|option| format!("{}: {}", option.name, option.value)).collect();
    let text = format!("const {OPTIONS} = #{{ {} }};", entries.join(", "));
    Source::new(&format!("{}, with its options changed", game.name()), &text)
}

pub fn read(script: &LoadedScript, diagnostics: &mut Diagnostics) -> Vec<DeclaredOption> {
    let mut options = Vec::new();
    let Some(declared) = script.constants.get(OPTIONS) else { return options };
    let mut report = |path: &[&str], error: Error| diagnostics.error(script.place_at_key(error, path));
    let Some(map) = declared.as_map_ref().ok().filter(|map| map.len() <= limits::GAME_OPTIONS) else {
        let message = format!("`{OPTIONS}` must be a map of at most {}, as in `#{{ size: 8 }}`", limits::GAME_OPTIONS);
        report(&[OPTIONS], Error::script(message));
        return options;
    };
    for (name, given) in map.iter() {
        let path = [OPTIONS, name];
        if !is_plain_name(name) || TAKEN.contains(&name.as_str()) {
            let error = Error::script(format!("`{name}` cannot name an option"));
            report(&path, error.help("use letters, digits and `_`, and neither `version` nor `extends`"));
        } else if let Some(value) = value_of(given) {
            let help = script.find_key(&path).map(|at| comment_on(&script.linked.word_at(at))).unwrap_or_default();
            options.push(DeclaredOption { name: name.to_string(), help, value });
        } else {
            let error = Error::script(format!("the option `{name}` cannot be {}", describe(given)));
            report(&path, error.help("an option is a number, a boolean, a line of text or an array of integers"));
        }
    }
    options
}

fn value_of(value: &Dynamic) -> Option<OptionValue> {
    if let Ok(items) = value.as_array_ref() {
        return items.iter().map(|item| item.as_int().ok()).collect::<Option<_>>().map(OptionValue::Integers);
    }
    if value.is_string() {
        return word(value.to_string());
    }
    let float = value.as_float().ok().filter(|float| float.is_finite()).map(OptionValue::Float);
    float.or(value.as_int().ok().map(OptionValue::Integer)).or(value.as_bool().ok().map(OptionValue::Flag))
}

fn word(text: String) -> Option<OptionValue> {
    (!text.contains(char::is_control)).then_some(OptionValue::Word(text))
}

fn comment_on(key: &Place) -> String {
    let (before, after) = key.source.text().split_at(key.span.start);
    let beside = after.lines().next().and_then(|line| line.split_once("//")).map(|(_, comment)| comment);
    let above = || before.rsplit('\n').nth(1)?.trim().strip_prefix("//").filter(|comment| !comment.starts_with('!'));
    beside.or_else(above).unwrap_or_default().trim_start_matches('/').trim().to_owned()
}
