//! Readings and comparisons that cannot mean what they seem to. Rhai lets most of them pass, and answers `false` or
//! `()`.

use plotwright_core::{Error, PrimitiveKind, Result, ValueType};

use super::checker::{Caller, Checker, Role};
use crate::check::idioms::{COMPARISONS, is_a_test};
use crate::{At, Expr, Kind};

/// A value's type, as far as it is plain to see. Values of two sorts are never equal, and neither is the greater.
#[derive(Clone, Copy, PartialEq)]
enum Sort {
    Number,
    Text,
    Truth,
    Array,
    Step,
    Board,
}

impl Sort {
    fn name(self) -> &'static str {
        match self {
            Self::Number => "a number",
            Self::Text => "text",
            Self::Truth => "`true` or `false`",
            Self::Array => "an array",
            Self::Step => "a step",
            Self::Board => "a board",
        }
    }
}

impl Checker<'_> {
    fn sort_of_role(&self, role: Role) -> Option<Sort> {
        Some(match role {
            Role::Board | Role::RivalBoard => Sort::Board,
            Role::Step => Sort::Step,
            Role::PlotName => Sort::Text,
            Role::Steps | Role::Rivals | Role::Array => Sort::Array,
            // A script's own primitive may be of any type.
            Role::Reading(index) if index < self.declarations.game.primitives.len() => {
                match self.declarations.primitives[index].value_type {
                    ValueType::Bool | ValueType::Cell { is_bool: true, .. } => Sort::Truth,
                    ValueType::Word(_) => Sort::Text,
                    ValueType::List(_) | ValueType::Words { .. } => Sort::Array,
                    _ => Sort::Number,
                }
            }
            _ => return None,
        })
    }

    fn sort_of(&self, expr: &Expr, role: Role) -> Option<Sort> {
        match &expr.kind {
            Kind::Int(_) | Kind::Float(_) => Some(Sort::Number),
            Kind::Text(_) | Kind::Char(_) => Some(Sort::Text),
            Kind::Call(operator, _) if ["-", "*", "/", "%", "**"].contains(&operator.as_str()) => Some(Sort::Number),
            Kind::Variable(name) if role == Role::Unknown && self.scope.iter().all(|local| local.name != name) => {
                let value = self.script.constants.get(name)?;
                (value.is_int() || value.is_float()).then_some(Sort::Number).or(value.is_string().then_some(Sort::Text))
            }
            _ if is_a_test(expr) => Some(Sort::Truth),
            _ => self.sort_of_role(role),
        }
    }

    /// `roles` are those of the `operands`.
    pub(super) fn check_operands(&mut self, name: &str, operands: &[Expr], roles: &[Role], at: At) {
        if let [role] = *roles {
            self.counts_rivals |= role == Role::Rivals;
        }
        let [left, right] = operands else { return };
        let looks_for_item = ["contains", "index_of"].contains(&name);
        let first = if looks_for_item { self.sort_of_role(roles[0].item()) } else { self.sort_of(left, roles[0]) };
        let second = self.sort_of(right, roles[1]);
        let is_order = COMPARISONS[2..].contains(&name);
        let sorts = [first, second];
        let orders_an_array = is_order && sorts.contains(&Some(Sort::Array));
        let differ = first.zip(second).is_some_and(|(first, second)| first != second);
        if !(orders_an_array || (differ && (looks_for_item || COMPARISONS.contains(&name)))) {
            return;
        }
        let [one, other] = sorts.map(|sort| sort.map_or("a value", Sort::name));
        let answer = if name == "!=" { "always differ" } else { "never match" };
        let warning = Error::script(format!("this compares {one} with {other}, and they {answer}"));
        let help = match sorts {
            _ if sorts.contains(&Some(Sort::Step)) => {
                let test = self.test_of_step(if first == Some(Sort::Step) { right } else { left });
                if looks_for_item { format!("write `.some(|step| {test})`") } else { format!("write `{test}`") }
            }
            _ if sorts.contains(&Some(Sort::Array)) => {
                "test its items, as in `.some(|x| x > 10)` or `.all(..)`; or one of them, `[0]`; or its `.len()`"
                    .to_owned()
            }
            _ if is_order && is_a_test(left) => "a chain is written `a < b && b < c`".to_owned(),
            _ if sorts.contains(&Some(Sort::Truth)) => "test it by itself, as in `if x` or `if !x`".to_owned(),
            _ => "compare it with a value of its own type".to_owned(),
        };
        self.warn(warning.help(help), at);
    }

    /// How to ask whether a step is the move that `literal` names.
    fn test_of_step(&self, literal: &Expr) -> String {
        let is_named = |word: &str| {
            let mut primitives = self.declarations.primitives.iter().filter(|known| known.kind == PrimitiveKind::Step);
            primitives.find(|known| matches!(known.value_type, ValueType::Word(words) if words.contains(&word)))
        };
        let is_scripted = self.declarations.game.state.is_some();
        match &literal.kind {
            Kind::Text(word) if is_scripted => format!("step.name == {word:?}"),
            Kind::Text(word) => format!("step.{} == {word:?}", is_named(word).map_or("PRIMITIVE", |known| &known.name)),
            Kind::Int(number) if is_scripted => format!("step.move == {number}"),
            _ => "step.PRIMITIVE == VALUE".to_owned(),
        }
    }

    /// Of an index that is not text.
    pub(super) fn check_index(&mut self, base: Role, index: &Expr) -> Result<()> {
        let is_range = matches!(&index.kind, Kind::Call(operator, _) if operator.starts_with(".."));
        match self.sort_of_role(base) {
            Some(Sort::Array) if is_range => {
                return Err(
                    Error::script("a range cannot index an array").help("a part of one is `array.extract(2..5)`")
                );
            }
            Some(Sort::Board) => return Err(Error::script("a board cannot be indexed").help(self.how_to_read_a_cell())),
            _ => {}
        }
        if base == Role::Rivals && self.caller != Caller::Question {
            self.picks_a_rival.get_or_insert(index.at);
        }
        Ok(())
    }

    fn how_to_read_a_cell(&self) -> String {
        let game = &self.declarations.game;
        let shows_cells = |value_type| matches!(value_type, ValueType::Cell { .. } | ValueType::List([_, _]));
        match (game.primitives.iter().find(|primitive| shows_cells(primitive.value_type)), &game.state) {
            (_, Some(state)) => format!("its cells are in `board.state`, which has {}", state.keys().join(", ")),
            (Some(primitive), None) => format!("a cell is `{}`", primitive.usage()),
            (None, None) => format!("`plotwright primitives {}` lists what can be read of it", game.name),
        }
    }

    /// Of a property that the host does not supply.
    pub(super) fn check_size(&mut self, base: Role, name: &str, at: At) {
        self.counts_rivals |= base == Role::Rivals;
        if !["length", "size"].contains(&name) {
            return;
        }
        let has_the_key = &mut |expr: &Expr| match &expr.kind {
            Kind::Map(entries) => entries.iter().any(|entry| entry.key == name),
            _ => false,
        };
        let may_be_a_key = name == "size"
            || self.mentions.keys.contains(name)
            || self.declarations.primitives.named(name).is_some()
            || self.script.data_files().next().is_some()
            || self.script.syntax.any(has_the_key);
        let is_array = self.sort_of_role(base) == Some(Sort::Array);
        if is_array || !may_be_a_key {
            let slip = Error::script(format!("an array or a text has no `{name}`")).did_you_mean(name, "len()");
            if is_array { self.complain(slip, at) } else { self.warn(slip, at) }
        }
    }

    /// A parent or a bundled strategy may well be meant for other rules too, so only the user's own file is told.
    pub(super) fn check_use_under_rules(&mut self, name: &str, at: At) {
        if let Some(rules) = self.rules
            && let Some(reason) = rules.set.variant().why_always_empty(name)
            && self.script.is_users_own(at)
        {
            let value = if name == "rivals" { "empty" } else { "0" };
            self.warn(Error::script(format!("`{name}` is always {value} under the rules `{rules}`")).help(reason), at);
        }
    }

    pub(super) fn report_missing_rivals(&mut self) {
        if let Some(at) = self.picks_a_rival.filter(|&at| !self.counts_rivals && self.script.is_users_own(at)) {
            let warning = Error::script("this fails in a game played alone, where there are no rivals");
            self.warn(warning.help("test `turn.rivals.is_empty()` first, or write `for rival in turn.rivals`"), at);
        }
    }
}
