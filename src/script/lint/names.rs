//! Checks every name in every branch, following `board`, `step`, `turn` and `w` through variables
//! and into helpers.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::Mentions;
use super::functions::{Functions, is_operator};
use crate::game::{Kind as Owner, Primitive, Shape};
use crate::script::bindings::{STEP_FIELDS, TURN_FIELDS, unknown_field, unknown_primitive, unknown_weight};
use crate::script::declarations::{Declarations, Reader};
use crate::script::engine::{FORBIDDEN_FUNCTIONS, RANDOM_FUNCTIONS, forbidden, not_random_here};
use crate::script::hook::Hook;
use crate::script::link::plain;
use crate::script::syntax::{At, Expr, Function, Kind, Pattern};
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

/// Returns the warnings, or the first error.
pub fn check(
    reader: &Reader<'_>,
    declarations: &Declarations,
    natives: Vec<(String, usize)>,
    mentions: &Mentions,
) -> Result<Vec<Error>> {
    let mut checker = Checker {
        reader,
        declarations,
        mentions,
        functions: Functions::new(reader.syntax, natives),
        scope: Vec::new(),
        is_pure: true,
        sees_callers_scope: false,
        pending: Vec::new(),
        warnings: BTreeMap::new(),
    };
    reader.syntax.top_level.iter().try_for_each(|statement| checker.visit(statement).map(drop))?;
    for function in reader.syntax.functions.iter().rev() {
        checker.pending.push((function, vec![Role::Unknown; function.parameters.len()], false));
    }
    for hook in Hook::ALL.into_iter().rev() {
        let subject = match hook {
            Hook::Reward => Role::Step,
            Hook::Evaluate => Role::Board,
            Hook::Line => Role::Unknown,
            _ => Role::Turn,
        };
        checker.pending.extend(
            reader
                .syntax
                .function(hook.name(), 2)
                .map(|function| (function, vec![subject, Role::Weights], hook.is_pure())),
        );
    }
    let mut visits: HashMap<*const Function, HashSet<(Vec<Role>, bool)>> = HashMap::new();
    while let Some((function, roles, is_pure)) = checker.pending.pop() {
        let visits = visits.entry(function).or_default();
        if visits.len() < VISITS_PER_FUNCTION && visits.insert((roles.clone(), is_pure)) {
            checker.scope = function.parameters.iter().map(String::as_str).zip(roles).collect();
            checker.is_pure = is_pure;
            checker.sees_callers_scope = mentions.called_in_callers_scope.contains(&function.name);
            checker.visit(&function.body)?;
        }
    }
    Ok(checker.warnings.into_values().collect())
}

struct Checker<'a> {
    reader: &'a Reader<'a>,
    declarations: &'a Declarations,
    mentions: &'a Mentions,
    functions: Functions<'a>,
    scope: Vec<(&'a str, Role)>,
    is_pure: bool,
    /// The function is called as `f!()`, so any name may be one of its caller's variables.
    sees_callers_scope: bool,
    pending: Vec<(&'a Function, Vec<Role>, bool)>,
    warnings: BTreeMap<At, Error>,
}

impl<'a> Checker<'a> {
    fn visit(&mut self, expr: &'a Expr) -> Result<Role> {
        let role = match &expr.kind {
            Kind::Variable(name) => self.variable(name),
            Kind::Property(base, name) => self.visit(base).and_then(|base| self.property(base, name, expr.at)),
            Kind::Index(base, index) => match (self.visit(base)?, self.visit(index).map(|_| &index.kind)?) {
                (base, Kind::Text(name)) => self.property(base, name, expr.at),
                (base, _) => Ok(item_of(base)),
            },
            Kind::Call(name, arguments) => self.call(name, arguments, false),
            Kind::Method(name, arguments) => self.call(name, arguments, true),
            Kind::Let(name, value) => {
                let role = self.visit(value)?;
                self.scope.push((name, role));
                Ok(Role::Unknown)
            }
            Kind::Assign(_, target, value) => self.assign(target, value),
            Kind::For(each) => {
                let item = item_of(self.visit(&each.over)?);
                let counter = each.counter.iter().map(|counter| (counter.as_str(), Role::Unknown));
                self.scoped(counter.chain([(each.variable.as_str(), item)]), [&each.body])
            }
            Kind::Closure(parameters, body) => self.closure(parameters, body, Role::Unknown),
            Kind::Try(body, name, handler) => {
                self.visit(body)?;
                self.scoped(name.iter().map(|name| (name.as_str(), Role::Unknown)), [&**handler])
            }
            Kind::Switch(switch) => {
                let subject = self.visit(&switch.subject)?;
                for (pattern, arm) in &switch.cases {
                    if let Pattern::Literal(literal) = pattern {
                        self.check_word(subject, literal, switch.arms[*arm][1].at)?;
                    }
                }
                self.scoped([], switch.arms.iter().flatten())
            }
            _ => self.scoped([], expr.children()),
        };
        role.map_err(|error| self.reader.linked.place(error, expr.at))
    }

    fn scoped(
        &mut self,
        names: impl IntoIterator<Item = (&'a str, Role)>,
        parts: impl IntoIterator<Item = &'a Expr>,
    ) -> Result<Role> {
        let outer = self.scope.len();
        self.scope.extend(names);
        parts.into_iter().try_for_each(|part| self.visit(part).map(drop))?;
        self.scope.truncate(outer);
        Ok(Role::Unknown)
    }

    fn closure(&mut self, parameters: &'a [String], body: &'a Expr, first: Role) -> Result<Role> {
        let roles = std::iter::once(first).chain(std::iter::repeat(Role::Unknown));
        self.scoped(parameters.iter().map(String::as_str).zip(roles), [body])
    }

    fn variable(&self, name: &str) -> Result<Role> {
        if let Some(&(_, role)) = self.scope.iter().rfind(|(known, _)| *known == name) {
            return Ok(role);
        }
        let is_known = name == "this" || self.reader.constants.contains_key(name) || self.functions.is_own(name);
        if is_known || self.sees_callers_scope {
            return Ok(Role::Unknown);
        }
        let name = plain(name);
        let error = Error::script(format!("unknown variable or constant `{name}`"));
        let is_top_level = |statement: &Expr| matches!(&statement.kind, Kind::Let(defined, _) if *defined == name);
        Err(match self.declarations.info.primitives.iter().find(|primitive| primitive.name == name) {
            _ if self.reader.syntax.top_level.iter().any(is_top_level) => {
                error.help("functions see top-level `const`s, but not `let`s")
            }
            Some(primitive) => error.help(format!("did you mean `{}`?", primitive.usage())),
            None if self.declarations.declared.contains_key(&name) => error.help(format!("did you mean `w.{name}`?")),
            None if ["w", "board", "step", "turn"].contains(&name.as_str()) => {
                error.help("a function sees only its own parameters")
            }
            None => {
                let known =
                    self.scope.iter().map(|known| known.0).chain(self.reader.constants.keys().map(String::as_str));
                error.suggest(&name, known.map(plain).collect::<BTreeSet<_>>())
            }
        })
    }

    fn assign(&mut self, target: &'a Expr, value: &'a Expr) -> Result<Role> {
        let assigned = self.visit(value)?;
        self.visit(target)?;
        let root = target.root_variable().filter(|&root| root != "this");
        match (self.scope.iter_mut().rfind(|known| Some(known.0) == root), root, &target.kind) {
            (Some(local), _, Kind::Variable(_)) if local.1 != assigned => local.1 = Role::Unknown,
            (Some((_, Role::Weights)), _, Kind::Property(..)) => {
                return Err(Error::script("`w` cannot be changed")
                    .help("`plot` can return `#{ set: #{ name: value } }` to set weights for one decision"));
            }
            (None, Some(constant), _) if !self.sees_callers_scope => {
                return Err(Error::script(format!("`{}` is a constant, and cannot be changed", plain(constant))));
            }
            _ => {}
        }
        Ok(Role::Unknown)
    }

    fn property(&mut self, base: Role, name: &str, at: At) -> Result<Role> {
        let info = &self.declarations.info;
        match (base, name) {
            (Role::Step, "board" | "before") => Ok(Role::Board),
            (Role::Step, _) if STEP_FIELDS.contains(&name) => Ok(Role::Unknown),
            (Role::RivalBoard, _) if info.blind_for_rivals.contains(&name) => {
                let warning = Error::script(format!("`{name}` says little of a rival, whose coming pieces are hidden"))
                    .note("it is worked out as if the rival's queue were empty");
                self.warnings.insert(at, self.reader.linked.place(warning, at));
                self.primitive(base, name, None)
            }
            (Role::Board | Role::RivalBoard | Role::Step, _) => self.primitive(base, name, None),
            (Role::Weights, "plot") => Ok(Role::PlotName),
            (Role::Weights, _) if !self.declarations.declared.contains_key(name) => {
                Err(unknown_weight(self.declarations, name))
            }
            (Role::Turn | Role::Rival, _) => {
                let (owner, known) = if base == Role::Turn {
                    ("turn", [&TURN_FIELDS, info.turn_facts].concat())
                } else {
                    ("rival", info.rival_facts.to_vec())
                };
                match name {
                    _ if !known.contains(&name) => Err(unknown_field(info, owner, name, known)),
                    "board" if base == Role::Rival => Ok(Role::RivalBoard),
                    "board" => Ok(Role::Board),
                    "moves" => Ok(Role::Steps),
                    "rivals" => Ok(Role::Rivals),
                    _ => Ok(Role::Unknown),
                }
            }
            _ => Ok(Role::Unknown),
        }
    }

    fn primitive(&self, base: Role, name: &str, arity: Option<usize>) -> Result<Role> {
        let (info, owner) = (&self.declarations.info, if base == Role::Step { Owner::Step } else { Owner::Board });
        match info
            .primitives
            .iter()
            .enumerate()
            .find(|(_, primitive)| primitive.kind == owner && primitive.name == name)
        {
            Some((index, primitive)) if primitive.shape.arity() == arity => Ok(Role::Reading(index)),
            Some((_, primitive)) => {
                Err(Error::script(format!("`{name}` is not read like this"))
                    .help(format!("write `{}`", primitive.usage())))
            }
            None => Err(unknown_primitive(info, owner, name)),
        }
    }

    fn call(&mut self, name: &'a str, arguments: &'a [Expr], is_method: bool) -> Result<Role> {
        let mut roles: Vec<Role> = Vec::new();
        for argument in arguments {
            roles.push(match (&argument.kind, roles.first()) {
                (Kind::Closure(parameters, body), Some(&list)) if !name.starts_with("reduce") => {
                    self.closure(parameters, body, item_of(list))?
                }
                _ => self.visit(argument)?,
            });
        }
        if let ("==" | "!=", [left, right]) = (name, arguments) {
            self.check_word(roles[0], &right.kind, right.at)?;
            self.check_word(roles[1], &left.kind, left.at)?;
        }
        let own_arguments = &roles[usize::from(is_method)..];
        let overloads = self.reader.syntax.overloads(name, own_arguments.len());
        let candidates: Vec<&Function> =
            overloads.iter().filter(|function| is_method || function.receiver.is_none()).collect();
        if !candidates.is_empty() {
            let visits = candidates.into_iter().map(|function| (function, own_arguments.to_vec(), self.is_pure));
            self.pending.extend(visits);
            return Ok(Role::Unknown);
        }
        let is_native = self.functions.is_native(name, roles.len());
        let is_primitive = self.declarations.info.primitives.iter().any(|primitive| primitive.name == name);
        let means_primitive = is_method && (is_primitive || !self.functions.has_name(name));
        match roles.first() {
            _ if is_operator(name) || KEYWORDS.contains(&name) => Ok(Role::Unknown),
            _ if FORBIDDEN_FUNCTIONS.contains(&name) => Err(forbidden(name)),
            _ if RANDOM_FUNCTIONS.contains(&name) && self.is_pure => Err(not_random_here(name)),
            Some(&base @ (Role::Board | Role::RivalBoard | Role::Step)) if means_primitive => {
                self.primitive(base, name, Some(own_arguments.len()))
            }
            Some(&list) if is_native && name == "filter" => Ok(list),
            Some(&list) if is_native && name == "pick" => Ok(item_of(list)),
            _ if is_native || (is_method && self.mentions.keys.contains(name)) => Ok(Role::Unknown),
            _ => Err(self.functions.no_match(name, own_arguments.len(), is_method)),
        }
    }

    /// A comparison with a word that the value can never be is surely a slip.
    fn check_word(&self, role: Role, literal: &Kind, at: At) -> Result<()> {
        let checked = match (role, literal) {
            (Role::PlotName, Kind::Text(name)) if !name.is_empty() => self.declarations.plot_index(name).map(drop),
            (Role::Reading(index), Kind::Text(word)) => match self.declarations.info.primitives[index] {
                primitive @ Primitive { shape: Shape::Word(words), .. } if !words.contains(&word.as_str()) => {
                    Err(Error::script(format!("`{}` is never \"{word}\"", primitive.usage()))
                        .suggest(word, words.iter().filter(|word| !word.is_empty())))
                }
                _ => Ok(()),
            },
            _ => Ok(()),
        };
        checked.map_err(|error| self.reader.linked.place(error, at))
    }
}

fn item_of(list: Role) -> Role {
    match list {
        Role::Steps => Role::Step,
        Role::Rivals => Role::Rival,
        _ => Role::Unknown,
    }
}
