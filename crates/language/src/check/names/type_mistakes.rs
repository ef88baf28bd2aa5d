//! Finds type mistakes in comparisons, indexes and properties. Rhai accepts most of them, and gives `false` or `()`.

use plotwright_core::{Error, PrimitiveKind, Result, ValueType};

use super::checker::{Caller, Checker, Role};
use crate::check::idioms::{COMPARISONS, is_boolean};
use crate::{At, Expr, Kind};

/// A value's type, where it is known statically. In Rhai, values of different types are unequal and unordered.
#[derive(Clone, Copy, PartialEq)]
enum StaticType {
    Number,
    Text,
    Bool,
    Array,
    Step,
    Board,
}

impl StaticType {
    fn name(self) -> &'static str {
        match self {
            Self::Number => "a number",
            Self::Text => "text",
            Self::Bool => "`true` or `false`",
            Self::Array => "an array",
            Self::Step => "a step",
            Self::Board => "a board",
        }
    }
}

impl Checker<'_> {
    fn type_of_role(&self, role: Role) -> Option<StaticType> {
        Some(match role {
            Role::Board | Role::RivalBoard => StaticType::Board,
            Role::Step => StaticType::Step,
            Role::PlotName => StaticType::Text,
            Role::Steps | Role::Rivals | Role::Array => StaticType::Array,
            // Only the game's primitives have a known type: a script-defined one may return anything.
            Role::Primitive(index) if index < self.declarations.game.primitives.len() => {
                match self.declarations.primitives[index].value_type {
                    ValueType::Bool | ValueType::Cell { is_bool: true, .. } => StaticType::Bool,
                    ValueType::Word(_) => StaticType::Text,
                    ValueType::List(_) | ValueType::Words { .. } => StaticType::Array,
                    _ => StaticType::Number,
                }
            }
            _ => return None,
        })
    }

    fn type_of(&self, expr: &Expr, role: Role) -> Option<StaticType> {
        match &expr.kind {
            Kind::Int(_) | Kind::Float(_) => Some(StaticType::Number),
            Kind::Text(_) | Kind::Char(_) => Some(StaticType::Text),
            Kind::Call(operator, _) if ["-", "*", "/", "%", "**"].contains(&operator.as_str()) => {
                Some(StaticType::Number)
            }
            Kind::Variable(name) if role == Role::Unknown && self.scope.iter().all(|local| local.name != name) => {
                let value = self.script.constants.get(name)?;
                (value.is_int() || value.is_float())
                    .then_some(StaticType::Number)
                    .or(value.is_string().then_some(StaticType::Text))
            }
            _ if is_boolean(expr) => Some(StaticType::Bool),
            _ => self.type_of_role(role),
        }
    }

    /// Warns about a comparison, `contains` or `index_of` between different types. `roles` has one role per operand.
    pub(super) fn check_operands(&mut self, name: &str, operands: &[Expr], roles: &[Role], at: At) {
        if let [role] = *roles {
            self.counts_rivals |= role == Role::Rivals;
        }
        let [left, right] = operands else { return };
        let looks_for_item = ["contains", "index_of"].contains(&name);
        let first = if looks_for_item { self.type_of_role(roles[0].item()) } else { self.type_of(left, roles[0]) };
        let second = self.type_of(right, roles[1]);
        let is_order = COMPARISONS[2..].contains(&name);
        let types = [first, second];
        let orders_an_array = is_order && types.contains(&Some(StaticType::Array));
        let differ = first.zip(second).is_some_and(|(first, second)| first != second);
        if !(orders_an_array || (differ && (looks_for_item || COMPARISONS.contains(&name)))) {
            return;
        }
        let [one, other] = types.map(|known| known.map_or("a value", StaticType::name));
        let answer = if name == "!=" { "always differ" } else { "never match" };
        let warning = Error::script(format!("this compares {one} with {other}, and they {answer}"));
        let help = match types {
            _ if types.contains(&Some(StaticType::Step)) => {
                let test = self.test_of_step(if first == Some(StaticType::Step) { right } else { left });
                if looks_for_item { format!("write `.some(|step| {test})`") } else { format!("write `{test}`") }
            }
            _ if types.contains(&Some(StaticType::Array)) => {
                "test its items, as in `.some(|x| x > 10)` or `.all(..)`; or one of them, `[0]`; or its `.len()`"
                    .to_owned()
            }
            _ if is_order && is_boolean(left) => "a chain is written `a < b && b < c`".to_owned(),
            _ if types.contains(&Some(StaticType::Bool)) => "test it by itself, as in `if x` or `if !x`".to_owned(),
            _ => "compare it with a value of its own type".to_owned(),
        };
        self.warn(warning.help(help), at);
    }

    /// Suggests the code that tests whether a step is the move that `literal` names.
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

    /// Checks `base[index]`, where the index is not a string literal.
    pub(super) fn check_index(&mut self, base: Role, index: &Expr) -> Result<()> {
        if self.type_of_role(base) == Some(StaticType::Board) {
            return Err(Error::script("a board cannot be indexed").help(self.how_to_read_a_cell()));
        }
        if base == Role::Rivals && self.caller != Caller::Question {
            self.first_rival_index.get_or_insert(index.at);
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

    /// Reports `.length` or `.size` where the script probably means `.len()`.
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
        let is_array = self.type_of_role(base) == Some(StaticType::Array);
        if is_array || !may_be_a_key {
            let quick_fix = Error::script(format!("an array or a text has no `{name}`")).did_you_mean(name, "len()");
            if is_array { self.report_error(quick_fix, at) } else { self.warn(quick_fix, at) }
        }
    }

    /// Warns about reading a value that is always 0 or empty under these rules. Only the user's own file is checked,
    /// because a parent or a bundled strategy may be written for other rules too.
    pub(super) fn check_use_under_rules(&mut self, name: &str, at: At) {
        if let Some(rules) = self.rules
            && let Some(reason) = rules.set.variant().why_always_empty(name)
            && self.script.is_in_users_file(at)
        {
            let value = if name == "rivals" { "empty" } else { "0" };
            self.warn(Error::script(format!("`{name}` is always {value} under the rules `{rules}`")).help(reason), at);
        }
    }

    pub(super) fn report_missing_rivals(&mut self) {
        if let Some(at) = self.first_rival_index.filter(|&at| !self.counts_rivals && self.script.is_in_users_file(at)) {
            let warning = Error::script("this fails in a game played alone, where there are no rivals");
            self.warn(warning.help("test `turn.rivals.is_empty()` first, or write `for rival in turn.rivals`"), at);
        }
    }
}
