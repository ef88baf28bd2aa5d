//! Infers from tokens alone whether an expression is a board, a step, `turn` and so on, to complete its members.

use plotwright_language::{Hook, Item, ItemKind, LexemeKind, Outline, SITUATION, STATE};
use plotwright_script::Rule;

use super::project::Project;

/// The most member accesses and variables that inference follows for one expression.
const MAX_INFERENCE_STEPS: u32 = 64;

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Board,
    Step,
    Turn,
    Rival,
    Weights,
    State,
    Notes,
    /// One item of the result of `turn.search()`: a move with its value.
    Ranked,
    ArrayOf(Box<Value>),
    /// A constant or a value inside one, given as the constant's name followed by keys.
    Constant(Vec<String>),
    Unknown,
}

/// A parameter or a variable.
pub struct Local {
    pub name: usize,
    /// The last word of the expression that initialises it, and whether it is an item of that value, as in a `for`.
    source: Option<(usize, bool)>,
}

pub struct Inference<'a> {
    pub project: &'a Project,
    pub function: Option<&'a Item>,
}

impl Inference<'_> {
    /// Infers the value of the expression whose last word is `last`.
    pub fn of(&self, last: usize) -> Value {
        self.follow(last, MAX_INFERENCE_STEPS)
    }

    /// The function's variables that are declared up to `word`, latest first, followed by its parameters.
    pub fn locals(&self, word: usize) -> Vec<Local> {
        let outline = self.project.own();
        let Some(function) = self.function else { return Vec::new() };
        let declared = (function.name..=word).rev().filter_map(|name| declared_at(outline, name, function));
        declared.chain(outline.parameters(function).into_iter().map(|name| Local { name, source: None })).collect()
    }

    fn follow(&self, last: usize, links: u32) -> Value {
        let outline = self.project.own();
        let Some(links) = links.checked_sub(1) else { return Value::Unknown };
        let is_member = |name: usize| matches!(outline.text_before(name, 1), "." | "?.");
        let opener = || outline.opener_around(last, 0).unwrap_or(0);
        match outline.text(last) {
            "]" => self.follow(opener().wrapping_sub(1), links).item(),
            ")" => {
                let callee = opener().wrapping_sub(1);
                match outline.text(callee) {
                    method if is_member(callee) => self.follow(callee.wrapping_sub(2), links).after_call(method),
                    "pick" => self.follow(last - 1, links).item(),
                    _ => Value::Unknown,
                }
            }
            _ if !outline.is(last, LexemeKind::Name) => Value::Unknown,
            name if is_member(last) => self.follow(last.wrapping_sub(2), links).member(name),
            name => self.variable(name, last, links),
        }
    }

    fn variable(&self, name: &str, word: usize, links: u32) -> Value {
        let outline = self.project.own();
        let is_settled = |local: &Local| local.source.is_none_or(|(last, _)| last < word);
        let local = self.locals(word).into_iter().find(|local| outline.text(local.name) == name && is_settled(local));
        let value = match local {
            Some(Local { source: Some((last, true)), .. }) => self.follow(last, links).item(),
            Some(Local { source: Some((last, false)), .. }) => self.follow(last, links),
            Some(Local { name, .. }) => self.by_name(self.usual_name(name)),
            None if self.project.chain.iter().any(|file| file.item(ItemKind::Constant, name).is_some()) => {
                Value::Constant(vec![name.to_owned()])
            }
            None => Value::Unknown,
        };
        if value == Value::Unknown { self.by_name(name) } else { value }
    }

    /// The conventional name of a parameter of a hook, rule or primitive, such as `board`. It is empty for others.
    fn usual_name(&self, parameter: usize) -> &str {
        let outline = self.project.own();
        let Some(function) = self.function else { return "" };
        let Some(place) = outline.parameters(function).iter().position(|&word| word == parameter) else { return "" };
        let name = outline.text(function.name);
        if self.project.is_game {
            let rule = Rule::ALL.into_iter().find(|rule| rule.name() == name);
            return rule.and_then(|rule| rule.parameters().get(place).copied()).unwrap_or_default();
        }
        let is_primitive = self.project.chain.iter().any(|file| file.value_at(&["PRIMITIVES", name]).is_some());
        match (Hook::all_of(&self.project.game).into_iter().find(|hook| hook.name() == name), place) {
            (Some(hook), 0) => hook.subject(),
            (Some(_), 1) => "w",
            (None, 0) if is_primitive && outline.text(parameter) == "step" => "step",
            (None, 0) if is_primitive || (name == SITUATION && self.project.is_solved()) => "board",
            _ => "",
        }
    }

    fn by_name(&self, name: &str) -> Value {
        match (name, self.project.is_game) {
            ("state" | "view" | "this", true) | ("state", false) => Value::State,
            (_, true) => Value::Unknown,
            ("board", _) => Value::Board,
            ("step", _) => Value::Step,
            ("turn", _) => Value::Turn,
            ("rival", _) => Value::Rival,
            ("w", _) => Value::Weights,
            ("this", _) => Value::Notes,
            _ => Value::Unknown,
        }
    }
}

impl Value {
    fn member(self, name: &str) -> Self {
        match (self, name) {
            (Self::Step, "before") | (Self::Step | Self::Turn | Self::Rival, "board") => Self::Board,
            (Self::Turn, "moves") => Self::ArrayOf(Self::Step.into()),
            (Self::Turn, "rivals") => Self::ArrayOf(Self::Rival.into()),
            (Self::Board, STATE) => Self::State,
            (Self::Ranked, "step") => Self::Step,
            (Self::Constant(path), key) => Self::Constant([path, vec![key.to_owned()]].concat()),
            _ => Self::Unknown,
        }
    }

    fn after_call(self, method: &str) -> Self {
        match (self, method) {
            (Self::Board, "moves") => Self::ArrayOf(Self::Step.into()),
            (Self::Board, "sample") => Self::Board,
            (Self::Turn, "search") => Self::ArrayOf(Self::Ranked.into()),
            (array @ Self::ArrayOf(_), "filter" | "extract") => array,
            (array, "find" | "pop" | "shift" | "remove") => array.item(),
            _ => Self::Unknown,
        }
    }

    fn item(self) -> Self {
        if let Self::ArrayOf(item) = self { *item } else { Self::Unknown }
    }
}

/// The variable that this word declares, by `let`, `const`, `for` or a closure.
fn declared_at(outline: &Outline, name: usize, function: &Item) -> Option<Local> {
    if !outline.is(name, LexemeKind::Name) {
        return None;
    }
    let last_before = |end: &str, start: usize| outline.end_of_part(start..function.words.end, end) - 1;
    let source = match [2, 1].map(|distance| outline.text_before(name, distance)) {
        [_, "let" | "const"] => Some((last_before(";", name), false)),
        [_, "for"] => Some((last_before("{", name), true)),
        ["for", "("] => Some((last_before("{", name - 1), true)),
        ["(", "|"] => Some((name.wrapping_sub(5), true)),
        [_, "|"] if matches!(outline.text(name + 1), "|" | ",") => None,
        [_, ","] if outline.text(name + 1) == "|" || outline.text_before(name, 4) == "for" => None,
        _ => return None,
    };
    Some(Local { name, source })
}
