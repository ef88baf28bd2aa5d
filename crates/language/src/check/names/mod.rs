//! Checks that every name in a script exists, even in branches that rarely run. A simple type inference follows
//! `board`, `step`, `turn` and `w` through variables and into helper functions.

mod checker;
mod cycles;
mod members;
mod type_mistakes;

use std::collections::{BTreeSet, HashMap, HashSet};

use plotwright_core::{Error, PrimitiveKind, Result};

use self::checker::{CallContext, Caller, Checker, Local, Role};
use super::declarations::Declarations;
use super::diagnostics::Diagnostics;
use super::functions::{Functions, is_operator};
use super::hook::Hook;
use super::idioms;
use super::lints::Linter;
use super::mentions::Mentions;
use crate::load::slices::is_slice;
use crate::sandbox::engine::{FORBIDDEN_FUNCTIONS, forbidden};
use crate::sandbox::other_languages;
use crate::sandbox::random::randomness_not_allowed;
use crate::{At, Expr, For, Function, Kind, LoadedScript, Pattern, RANDOM_FUNCTIONS, Switch, plain, unresolved};

const CHANCE_DEALS: &str = "to deal or to throw, let `to_move` give `CHANCE`, and `moves` all that may come of it";
/// Functions that are keywords of Rhai, and so are not listed in its library.
const KEYWORDS: [&str; 9] =
    ["print", "debug", "type_of", "Fn", "call", "curry", "is_shared", "is_def_var", "is_def_fn"];
/// The most call contexts in which one function is checked. Mistakes in further contexts show only at run time.
const VISITS_PER_FUNCTION: usize = 16;

impl Linter<'_> {
    pub(super) fn check_names(&mut self) {
        let mut checker = Checker::after_top_level(self.script, self.declarations, self.mentions, self.diagnostics);
        checker.rules = Some(self.rules);
        checker.schedule_hooks();
        checker.visit_pending();
        checker.report_cycles();
        checker.report_missing_rivals();
    }
}

/// Checks the names in a game's script. The `pure` functions, and all that they call, may not use random numbers.
pub fn check_game(script: &LoadedScript, pure: &[&Function], mentions: &Mentions, diagnostics: &mut Diagnostics) {
    let declarations = Declarations::default();
    let mut checker = Checker::after_top_level(script, &declarations, mentions, diagnostics);
    for &function in pure {
        checker.schedule_unknown(function, Caller::Rule);
    }
    checker.visit_pending();
    idioms::check(script, diagnostics);
}

impl<'a> Checker<'a> {
    /// Makes a checker that has checked the top level, and has queued every function with arguments of unknown role.
    fn after_top_level(
        script: &'a LoadedScript,
        declarations: &'a Declarations,
        mentions: &'a Mentions,
        diagnostics: &'a mut Diagnostics,
    ) -> Self {
        let mut checker = Checker {
            script,
            declarations,
            rules: None,
            mentions,
            diagnostics,
            functions: Functions::new(&script.syntax, &declarations.primitives),
            scope: Vec::new(),
            caller: Caller::Pure,
            sees_callers_scope: false,
            pending: Vec::new(),
            dependencies: Vec::new(),
            error_offsets: HashSet::new(),
            first_rival_index: None,
            counts_rivals: false,
        };
        for statement in &script.syntax.top_level {
            checker.visit(statement);
        }
        for function in script.syntax.functions.iter().rev() {
            checker.schedule_unknown(function, Caller::Any);
        }
        checker
    }

    fn schedule_unknown(&mut self, function: &'a Function, caller: Caller) {
        let roles = vec![Role::Unknown; function.parameters.len()];
        self.pending.push((function, CallContext { roles, caller }));
    }

    /// Queues the hooks and primitives. They are visited first, because the roles of their arguments are known.
    fn schedule_hooks(&mut self) {
        let syntax = &self.script.syntax;
        let primitives = &self.declarations.primitives;
        for index in primitives.functions() {
            let Some(function) = primitives.function_in(index, syntax) else { continue };
            let subject = if primitives[index].kind == PrimitiveKind::Step { Role::Step } else { Role::Board };
            let caller = Caller::Primitive(index);
            self.pending.push((function, CallContext { roles: vec![subject, Role::Weights], caller }));
        }
        if let Some(function) = self.declarations.situation_in(self.script) {
            self.pending.push((function, CallContext { roles: vec![Role::Board], caller: Caller::Pure }));
        }
        for hook in Hook::all_of(&self.declarations.game).into_iter().rev() {
            let Some(function) = hook.function_in(self.script) else { continue };
            let subject = match hook {
                Hook::Reward | Hook::Steer(_) => Role::Step,
                Hook::Evaluate => Role::Board,
                Hook::Lines(_) => Role::Unknown,
                Hook::Plot | Hook::Choose | Hook::Finish | Hook::Question(_) => Role::Turn,
            };
            // A lint has already reported swapped parameters, so follow their names to avoid more errors.
            let is_swapped = function.parameters[0] == "w";
            let roles = if is_swapped { vec![Role::Weights, subject] } else { vec![subject, Role::Weights] };
            let caller = match hook {
                Hook::Question(_) => Caller::Question,
                _ if hook.is_pure() => Caller::Pure,
                _ => Caller::Any,
            };
            self.pending.push((function, CallContext { roles, caller }));
        }
    }

    fn visit_pending(&mut self) {
        let mut visits: HashMap<*const Function, HashSet<CallContext>> = HashMap::new();
        while let Some((function, arguments)) = self.pending.pop() {
            if self.script.is_method(function) {
                continue;
            }
            let earlier = visits.entry(function).or_default();
            if earlier.len() == VISITS_PER_FUNCTION || !earlier.insert(arguments.clone()) {
                continue;
            }
            let parameters = function.parameters.iter().zip(arguments.roles);
            self.scope = parameters.map(|(name, role)| Local { name, role }).collect();
            self.caller = arguments.caller;
            self.sees_callers_scope = self.mentions.called_in_callers_scope.contains(&function.name);
            self.visit(&function.body);
        }
    }

    /// Checks an expression and returns its role. A faulty one gets `Role::Unknown`, so that errors do not cascade.
    fn visit(&mut self, expr: &'a Expr) -> Role {
        if self.diagnostics.is_full() {
            return Role::Unknown;
        }
        self.role_of(expr).unwrap_or_else(|error| {
            self.report_error(error, expr.at);
            Role::Unknown
        })
    }

    fn role_of(&mut self, expr: &'a Expr) -> Result<Role> {
        match &expr.kind {
            Kind::Variable(name) => return self.variable(name),
            Kind::Call(name, arguments) => return self.call(name, arguments, false, expr.at),
            Kind::Method(name, arguments) => return self.call(name, arguments, true, expr.at),
            Kind::Property(base, name) => {
                let base = self.visit(base);
                return self.property(base, name, expr.at);
            }
            Kind::Index(base, index) => {
                let role = self.visit(base);
                self.visit(index);
                if let Kind::Text(name) = &index.kind {
                    return self.property(role, name, expr.at);
                }
                self.check_index(role, index)?;
                return Ok(if is_slice(index) { role } else { role.item() });
            }
            Kind::Array(items) => {
                self.scoped([], items);
                return Ok(Role::Array);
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
        let item = Local { name: &each.variable, role: self.visit(&each.over).item() };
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
                self.check_string_comparison(subject, literal, switch.arms[*arm][1].at);
            }
        }
        self.scoped([], switch.arms.iter().flatten());
    }

    fn variable(&self, name: &str) -> Result<Role> {
        if let Some(local) = self.scope.iter().rfind(|local| local.name == name) {
            return Ok(local.role);
        }
        if self.script.constants.get(name).is_some_and(|value| value.is_array()) {
            return Ok(Role::Array);
        }
        if name == "this" || self.is_global(name) || self.sees_callers_scope {
            return Ok(Role::Unknown);
        }
        Err(self.unknown_variable(&plain(name)))
    }

    fn is_global(&self, name: &str) -> bool {
        let is_data = || self.script.data_files().any(|data| data.name == name);
        self.script.constants.contains_key(name) || self.functions.is_own(name) || is_data() || name == unresolved()
    }

    fn unknown_variable(&self, name: &str) -> Error {
        let error = Error::script(format!("unknown variable or constant `{name}`"));
        let defines_it = |statement: &Expr| matches!(&statement.kind, Kind::Let(defined, _) if defined == name);
        if self.script.syntax.top_level.iter().any(defines_it) {
            return error.help("functions see top-level `const`s, but not `let`s");
        }
        if let Some(primitive) = self.declarations.primitives.named(name) {
            return error
                .help(format!("did you mean `{}`?", primitive.usage()))
                .with_quick_fix(name, &format!("{}.{name}", primitive.kind.name()));
        }
        if self.declarations.names_in_w().any(|known| known == name) {
            return error.did_you_mean(name, &format!("w.{name}"));
        }
        if let Some(help) = other_languages::help_for_name(name) {
            return error.help(help);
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
        if let Kind::Variable(name) = &target.kind
            && let Err(error) = self.variable(name)
            && error.quick_fix().is_none()
        {
            self.report_error(error.help(format!("declare it first, as in `let {} = 0;`", plain(name))), target.at);
        }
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

    fn call(&mut self, name: &'a str, arguments: &'a [Expr], is_method: bool, at: At) -> Result<Role> {
        let roles = self.visit_arguments(name, arguments);
        // The receiver already has an error, as in `Math.max(a, b)`, so do not report the call as well.
        if is_method && self.error_offsets.contains(&arguments[0].at) {
            return Ok(Role::Unknown);
        }
        if let ("==" | "!=", [left, right]) = (name, arguments) {
            self.check_string_comparison(roles[0], &right.kind, right.at);
            self.check_string_comparison(roles[1], &left.kind, left.at);
        }
        self.check_operands(name, arguments, &roles, at);
        let given = &roles[usize::from(is_method)..];
        let overloads = self.script.syntax.overloads(name, given.len());
        let candidates: Vec<&Function> =
            overloads.iter().filter(|function| is_method || function.receiver.is_none()).collect();
        if candidates.is_empty() {
            return self.call_built_in(name, &roles, is_method, at);
        }
        for function in candidates {
            self.pending.push((function, CallContext { roles: given.to_vec(), caller: self.caller }));
        }
        Ok(Role::Unknown)
    }

    /// Checks the arguments of a call. In `list.map(|x| ..)` and the like, `x` gets the role of the list's items.
    fn visit_arguments(&mut self, name: &str, arguments: &'a [Expr]) -> Vec<Role> {
        let mut roles: Vec<Role> = Vec::new();
        for argument in arguments {
            match (&argument.kind, roles.first()) {
                (Kind::Closure(parameters, body), Some(&list)) if !name.starts_with("reduce") && name != "for_each" => {
                    self.closure(parameters, body, list.item());
                    roles.push(Role::Unknown);
                }
                _ => roles.push(self.visit(argument)),
            }
        }
        roles
    }

    /// Checks a call of a function that the script does not define. For a method, `roles[0]` is the receiver.
    fn call_built_in(&mut self, name: &str, roles: &[Role], is_method: bool, at: At) -> Result<Role> {
        if is_operator(name) || KEYWORDS.contains(&name) || name == unresolved() {
            return Ok(Role::Unknown);
        }
        if FORBIDDEN_FUNCTIONS.contains(&name) {
            return Err(forbidden(name));
        }
        if RANDOM_FUNCTIONS.contains(&name) && self.caller == Caller::Rule {
            return Err(Error::script(format!("in a game, only `guess` may use `{name}`")).help(CHANCE_DEALS));
        }
        if RANDOM_FUNCTIONS.contains(&name) && !self.caller.may_draw_random_numbers() {
            return Err(randomness_not_allowed(name));
        }
        if let Some(result) = self.host_method(name, roles, at) {
            return result;
        }
        let given = roles.len() - usize::from(is_method);
        let is_native = self.functions.is_native(name, roles.len());
        let is_primitive = self.declarations.primitives.named(name).is_some();
        let means_primitive = is_method && (is_primitive || !self.functions.has_name(name));
        match roles.first() {
            Some(&base @ (Role::Board | Role::RivalBoard | Role::Step)) if means_primitive => {
                self.primitive(base, name, Some(given), at)
            }
            Some(&list) if is_native && name == "filter" => Ok(list),
            Some(&list) if is_native && ["pick", "find"].contains(&name) => Ok(list.item()),
            _ if is_native || (is_method && self.mentions.keys.contains(name)) => Ok(Role::Unknown),
            _ => Err(self.functions.no_match(name, given, is_method)),
        }
    }
}
