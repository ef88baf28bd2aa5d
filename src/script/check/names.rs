//! Checks every name in every branch, following `board`, `step`, `turn` and `w` through variables
//! and into helpers.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::declarations::Declarations;
use super::diagnostics::Diagnostics;
use super::functions::{Functions, is_operator};
use super::hook::Hook;
use super::host::{STEP_FIELDS, turn_fields, unknown_field, unknown_primitive, unknown_weight};
use super::mentions::Mentions;
use crate::game::{PrimitiveKind, ValueType};
use crate::script::load::script::LoadedScript;
use crate::script::sandbox::engine::{FORBIDDEN_FUNCTIONS, forbidden};
use crate::script::sandbox::random::{RANDOM_FUNCTIONS, not_random_here};
use crate::script::syntax::names::{plain, unresolved};
use crate::script::syntax::tree::{At, Expr, For, Function, Kind, Pattern, Switch};
use crate::{Error, Result};

/// Functions that are part of the language, not of its library.
const KEYWORDS: [&str; 9] =
    ["print", "debug", "type_of", "Fn", "call", "curry", "is_shared", "is_def_var", "is_def_fn"];
/// Past this many ways of calling one helper, the rest are left to be checked in play.
const VISITS_PER_FUNCTION: usize = 16;

/// What is known of a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Role {
    Unknown,
    Board,
    RivalBoard,
    Step,
    Turn,
    Rival,
    Weights,
    PlotName,
    Steps,
    Rivals,
    /// The value of the primitive with this index.
    Reading(usize),
}

/// One way in which a function is called.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Arguments {
    roles: Vec<Role>,
    /// The call comes from a hook that must give the same value every time.
    is_pure: bool,
}

#[derive(Clone, Copy)]
struct Local<'a> {
    name: &'a str,
    role: Role,
}

struct Checker<'a> {
    script: &'a LoadedScript,
    declarations: &'a Declarations,
    mentions: &'a Mentions,
    diagnostics: &'a mut Diagnostics,
    functions: Functions<'a>,
    scope: Vec<Local<'a>>,
    is_pure: bool,
    /// The function is called as `f!()`, so any name may be one of its caller's variables.
    sees_callers_scope: bool,
    pending: Vec<(&'a Function, Arguments)>,
    /// A function is visited several times, and only the first error at a place is told.
    faulted: HashSet<At>,
}

pub fn check(script: &LoadedScript, declarations: &Declarations, mentions: &Mentions, diagnostics: &mut Diagnostics) {
    let mut checker = Checker {
        script,
        declarations,
        mentions,
        diagnostics,
        functions: Functions::new(&script.syntax, &declarations.primitives),
        scope: Vec::new(),
        is_pure: true,
        sees_callers_scope: false,
        pending: Vec::new(),
        faulted: HashSet::new(),
    };
    for statement in &script.syntax.top_level {
        checker.visit(statement);
    }
    checker.schedule_every_function();
    checker.visit_pending();
}

impl<'a> Checker<'a> {
    /// Hooks come off the stack first, since more is known of their arguments.
    fn schedule_every_function(&mut self) {
        let syntax = &self.script.syntax;
        for function in syntax.functions.iter().rev() {
            let roles = vec![Role::Unknown; function.parameters.len()];
            self.pending.push((function, Arguments { roles, is_pure: false }));
        }
        for hook in Hook::all_of(&self.declarations.game).into_iter().rev() {
            let Some(function) = syntax.function(hook.name(), 2) else { continue };
            let subject = match hook {
                Hook::Reward => Role::Step,
                Hook::Evaluate => Role::Board,
                Hook::Lines(_) => Role::Unknown,
                Hook::Plot | Hook::Choose | Hook::Question(_) => Role::Turn,
            };
            // Parameters that are swapped have been reported already.
            let is_swapped = function.parameters[0] == "w";
            let roles = if is_swapped { vec![Role::Weights, subject] } else { vec![subject, Role::Weights] };
            self.pending.push((function, Arguments { roles, is_pure: hook.is_pure() }));
        }
    }

    fn visit_pending(&mut self) {
        let mut visits: HashMap<*const Function, HashSet<Arguments>> = HashMap::new();
        while let Some((function, arguments)) = self.pending.pop() {
            let earlier = visits.entry(function).or_default();
            if earlier.len() == VISITS_PER_FUNCTION || !earlier.insert(arguments.clone()) {
                continue;
            }
            let parameters = function.parameters.iter().zip(arguments.roles);
            self.scope = parameters.map(|(name, role)| Local { name, role }).collect();
            self.is_pure = arguments.is_pure;
            self.sees_callers_scope = self.mentions.called_in_callers_scope.contains(&function.name);
            self.visit(&function.body);
        }
    }

    /// Nothing is known of a value with a mistake in it, so one mistake gives one error.
    fn visit(&mut self, expr: &'a Expr) -> Role {
        if self.diagnostics.is_full() {
            return Role::Unknown;
        }
        self.role_of(expr).unwrap_or_else(|error| {
            self.complain(error, expr.at);
            Role::Unknown
        })
    }

    fn complain(&mut self, error: Error, at: At) {
        if self.faulted.insert(at) {
            self.diagnostics.error(self.script.linked.place(error, at));
        }
    }

    fn role_of(&mut self, expr: &'a Expr) -> Result<Role> {
        match &expr.kind {
            Kind::Variable(name) => return self.variable(name),
            Kind::Call(name, arguments) => return self.call(name, arguments, false),
            Kind::Method(name, arguments) => return self.call(name, arguments, true),
            Kind::Property(base, name) => {
                let base = self.visit(base);
                return self.property(base, name, expr.at);
            }
            Kind::Index(base, index) => {
                let base = self.visit(base);
                self.visit(index);
                let Kind::Text(name) = &index.kind else { return Ok(item_of(base)) };
                return self.property(base, name, expr.at);
            }
            Kind::Let(name, value) => {
                let role = self.visit(value);
                self.scope.push(Local { name, role });
            }
            Kind::Assign(_, target, value) => self.assign(target, value)?,
            Kind::For(each) => self.for_loop(each),
            Kind::Closure(parameters, body) => self.closure(parameters, body, Role::Unknown),
            Kind::Try(body, name, handler) => {
                self.visit(body);
                self.scoped(name.iter().map(|name| Local { name, role: Role::Unknown }), [&**handler]);
            }
            Kind::Switch(switch) => self.switch(switch),
            _ => self.scoped([], expr.children()),
        }
        Ok(Role::Unknown)
    }

    fn scoped(&mut self, locals: impl IntoIterator<Item = Local<'a>>, parts: impl IntoIterator<Item = &'a Expr>) {
        let outer = self.scope.len();
        self.scope.extend(locals);
        for part in parts {
            self.visit(part);
        }
        self.scope.truncate(outer);
    }

    fn for_loop(&mut self, each: &'a For) {
        let item = Local { name: &each.variable, role: item_of(self.visit(&each.over)) };
        let counter = each.counter.iter().map(|name| Local { name, role: Role::Unknown });
        self.scoped(counter.chain([item]), [&each.body]);
    }

    fn closure(&mut self, parameters: &'a [String], body: &'a Expr, first: Role) {
        let roles = std::iter::once(first).chain(std::iter::repeat(Role::Unknown));
        self.scoped(parameters.iter().zip(roles).map(|(name, role)| Local { name, role }), [body]);
    }

    fn switch(&mut self, switch: &'a Switch) {
        let subject = self.visit(&switch.subject);
        for (pattern, arm) in &switch.cases {
            if let Pattern::Literal(literal) = pattern {
                self.check_word(subject, literal, switch.arms[*arm][1].at);
            }
        }
        self.scoped([], switch.arms.iter().flatten());
    }

    fn variable(&self, name: &str) -> Result<Role> {
        if let Some(local) = self.scope.iter().rfind(|local| local.name == name) {
            return Ok(local.role);
        }
        if name == "this" || self.is_global(name) || self.sees_callers_scope {
            return Ok(Role::Unknown);
        }
        Err(self.unknown_variable(&plain(name)))
    }

    fn is_global(&self, name: &str) -> bool {
        self.script.constants.contains_key(name) || self.functions.is_own(name) || name == unresolved()
    }

    fn unknown_variable(&self, name: &str) -> Error {
        let error = Error::script(format!("unknown variable or constant `{name}`"));
        let defines_it = |statement: &Expr| matches!(&statement.kind, Kind::Let(defined, _) if defined == name);
        if self.script.syntax.top_level.iter().any(defines_it) {
            return error.help("functions see top-level `const`s, but not `let`s");
        }
        if let Some(primitive) = self.declarations.primitives.named(name) {
            return error.help(format!("did you mean `{}`?", primitive.usage()));
        }
        if self.declarations.declared.contains_key(name) {
            return error.help(format!("did you mean `w.{name}`?"));
        }
        if ["w", "board", "step", "turn"].contains(&name) {
            return error.help("a function sees only its own parameters");
        }
        let locals = self.scope.iter().map(|local| local.name);
        let constants = self.script.constants.keys().map(String::as_str);
        error.suggest(name, locals.chain(constants).map(plain).collect::<BTreeSet<String>>())
    }

    fn assign(&mut self, target: &'a Expr, value: &'a Expr) -> Result<()> {
        let assigned = self.visit(value);
        self.visit(target);
        let Some(root) = target.root_variable().filter(|&root| root != "this") else { return Ok(()) };
        let Some(local) = self.scope.iter_mut().rfind(|local| local.name == root) else {
            if self.is_global(root) && !self.sees_callers_scope {
                return Err(Error::script(format!("`{}` is a constant, and cannot be changed", plain(root))));
            }
            return Ok(());
        };
        match target.kind {
            Kind::Variable(_) if local.role != assigned => local.role = Role::Unknown,
            Kind::Property(..) if local.role == Role::Weights => {
                return Err(Error::script("`w` cannot be changed")
                    .help("`plot` can return `#{ set: #{ name: value } }` to set weights for one decision"));
            }
            _ => {}
        }
        Ok(())
    }

    fn property(&mut self, base: Role, name: &str, at: At) -> Result<Role> {
        let is_weight = self.declarations.declared.contains_key(name) || self.declarations.is_partial;
        match (base, name) {
            (Role::Step, "board" | "before") => Ok(Role::Board),
            (Role::Step, _) if STEP_FIELDS.contains(&name) => Ok(Role::Unknown),
            (Role::Board | Role::Step, _) => self.primitive(base, name, None),
            (Role::RivalBoard, _) => {
                self.warn_of_caveat(name, at);
                self.primitive(base, name, None)
            }
            (Role::Weights, "plot") => Ok(Role::PlotName),
            (Role::Weights, _) if !is_weight => Err(unknown_weight(self.declarations, name)),
            (Role::Turn | Role::Rival, _) => self.field(base, name),
            _ => Ok(Role::Unknown),
        }
    }

    fn warn_of_caveat(&mut self, primitive: &str, at: At) {
        if let Some(caveat) = self.declarations.game.rival_caveats.iter().find(|caveat| caveat.primitive == primitive) {
            let warning = Error::script(format!("`{primitive}` says little of a rival, {}", caveat.because));
            self.diagnostics.warning(self.script.linked.place(warning.note(caveat.note), at));
        }
    }

    /// Of `turn`, or of a rival.
    fn field(&self, base: Role, name: &str) -> Result<Role> {
        let game = &self.declarations.game;
        let is_rival = base == Role::Rival;
        let known = if is_rival { game.rival_fields.iter().map(String::as_str).collect() } else { turn_fields(game) };
        if !known.contains(&name) {
            let owner = if is_rival { "rival" } else { "turn" };
            return Err(unknown_field(self.declarations, owner, name, &known));
        }
        Ok(match name {
            "board" if is_rival => Role::RivalBoard,
            "board" => Role::Board,
            "moves" => Role::Steps,
            "rivals" => Role::Rivals,
            _ => Role::Unknown,
        })
    }

    fn primitive(&self, base: Role, name: &str, arity: Option<usize>) -> Result<Role> {
        let owner = if base == Role::Step { PrimitiveKind::Step } else { PrimitiveKind::Board };
        let primitives = &self.declarations.primitives;
        let index =
            primitives.index_of(owner, name).ok_or_else(|| unknown_primitive(self.declarations, owner, name))?;
        if primitives[index].value_type.arity() != arity {
            let usage = primitives[index].usage();
            return Err(Error::script(format!("`{name}` is not read like this")).help(format!("write `{usage}`")));
        }
        Ok(Role::Reading(index))
    }

    fn call(&mut self, name: &'a str, arguments: &'a [Expr], is_method: bool) -> Result<Role> {
        let roles = self.visit_arguments(name, arguments);
        if let ("==" | "!=", [left, right]) = (name, arguments) {
            self.check_word(roles[0], &right.kind, right.at);
            self.check_word(roles[1], &left.kind, left.at);
        }
        let given = &roles[usize::from(is_method)..];
        let overloads = self.script.syntax.overloads(name, given.len());
        let candidates: Vec<&Function> =
            overloads.iter().filter(|function| is_method || function.receiver.is_none()).collect();
        if candidates.is_empty() {
            return self.call_built_in(name, &roles, is_method);
        }
        for function in candidates {
            self.pending.push((function, Arguments { roles: given.to_vec(), is_pure: self.is_pure }));
        }
        Ok(Role::Unknown)
    }

    /// A closure that is given with a list is called with its items.
    fn visit_arguments(&mut self, name: &str, arguments: &'a [Expr]) -> Vec<Role> {
        let mut roles: Vec<Role> = Vec::new();
        for argument in arguments {
            match (&argument.kind, roles.first()) {
                (Kind::Closure(parameters, body), Some(&list)) if !name.starts_with("reduce") => {
                    self.closure(parameters, body, item_of(list));
                    roles.push(Role::Unknown);
                }
                _ => roles.push(self.visit(argument)),
            }
        }
        roles
    }

    /// `roles` include a method's receiver.
    fn call_built_in(&self, name: &str, roles: &[Role], is_method: bool) -> Result<Role> {
        if is_operator(name) || KEYWORDS.contains(&name) || name == unresolved() {
            return Ok(Role::Unknown);
        }
        if FORBIDDEN_FUNCTIONS.contains(&name) {
            return Err(forbidden(name));
        }
        if RANDOM_FUNCTIONS.contains(&name) && self.is_pure {
            return Err(not_random_here(name));
        }
        let given = roles.len() - usize::from(is_method);
        let is_native = self.functions.is_native(name, roles.len());
        let is_primitive = self.declarations.primitives.named(name).is_some();
        let means_primitive = is_method && (is_primitive || !self.functions.has_name(name));
        match roles.first() {
            Some(&base @ (Role::Board | Role::RivalBoard | Role::Step)) if means_primitive => {
                self.primitive(base, name, Some(given))
            }
            Some(&list) if is_native && name == "filter" => Ok(list),
            Some(&list) if is_native && name == "pick" => Ok(item_of(list)),
            _ if is_native || (is_method && self.mentions.keys.contains(name)) => Ok(Role::Unknown),
            _ => Err(self.functions.no_match(name, given, is_method)),
        }
    }

    /// A comparison with a word that the value can never be is surely a slip.
    fn check_word(&mut self, role: Role, literal: &Kind, at: At) {
        let Kind::Text(word) = literal else { return };
        match role {
            Role::PlotName if !word.is_empty() && !self.declarations.is_partial => {
                if let Err(error) = self.declarations.plot_index(word) {
                    self.complain(error, at);
                }
            }
            Role::Reading(index) => {
                let primitive = &self.declarations.primitives[index];
                if let ValueType::Word(words) = primitive.value_type
                    && !words.contains(&word.as_str())
                {
                    let error = Error::script(format!("`{}` is never \"{word}\"", primitive.usage()));
                    self.complain(error.suggest(word, words.iter().filter(|word| !word.is_empty())), at);
                }
            }
            _ => {}
        }
    }
}

fn item_of(list: Role) -> Role {
    match list {
        Role::Steps => Role::Step,
        Role::Rivals => Role::Rival,
        _ => Role::Unknown,
    }
}
