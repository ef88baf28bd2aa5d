//! The mistakes that are caught at load, before any game.

mod functions;
mod names;
mod plots;

use std::collections::HashSet;

use self::functions::{Functions, is_operator};
use super::declarations::{CONSTANTS, Declarations, Reader};
use super::hook::Hook;
use super::link::{Linked, plain};
use super::syntax::{At, CALL_IN_CALLERS_SCOPE, Expr, Kind, Syntax};
use super::{engine, internals};
use crate::game::Shape;
use crate::{Error, Result, Rules};

/// Returns the warnings, or the first error.
pub fn check(
    reader: &Reader<'_>,
    declarations: &Declarations,
    natives: Vec<(String, usize)>,
    mentions: &Mentions,
) -> Result<Vec<Error>> {
    check_hooks(reader, declarations, mentions)?;
    let mut warnings = names::check(reader, declarations, natives, mentions)?;
    plots::check(reader, declarations)?;
    warnings.extend(unread_parameters(reader, declarations, mentions));
    Ok(warnings)
}

/// The top level runs before the other checks can. If its call at `at` names no function, this says so.
pub fn unknown_function_at(at: Option<At>, syntax: &Syntax, linked: &Linked) -> Option<Error> {
    let natives = internals::native_functions(&engine::interpreter(false, |_, _| None));
    let functions = Functions::new(syntax, natives);
    let mut error = None;
    syntax.any(&mut |expr| {
        let (Kind::Call(name, arguments) | Kind::Method(name, arguments)) = &expr.kind else { return false };
        let is_method = matches!(expr.kind, Kind::Method(..));
        let given = arguments.len() - usize::from(is_method);
        let exists = is_operator(name)
            || functions.is_native(name, arguments.len())
            || !syntax.overloads(name, given).is_empty();
        if Some(expr.at) == at && !exists {
            error = Some(linked.place(functions.no_match(name, given, is_method), expr.at));
        }
        error.is_some()
    });
    error
}

/// A warning, if the script has an `attack` hook that these rules never call.
pub fn idle_attack_hook(reader: &Reader<'_>, rules: &Rules) -> Option<Error> {
    let function = reader.syntax.function(Hook::Attack.name(), 2)?;
    if rules.set.asks_for_attacks() || rules.set.info().rival_facts.is_empty() {
        return None;
    }
    let warning = Error::script(format!("`attack` is never called under the rules `{rules}`"))
        .note("only rules that bank their attack, such as `battle`, ask where to send it");
    Some(reader.linked.place(warning, function.at))
}

/// Refuses a constant that nothing reads and that is one slip from one of the contract's.
pub fn check_constant_names(reader: &Reader<'_>, mentions: &Mentions) -> Result<()> {
    for statement in &reader.syntax.top_level {
        let Kind::Let(flat, _) = &statement.kind else { continue };
        let name = plain(flat);
        let is_used = mentions.variables.contains(&name) || (CONSTANTS.contains(&name.as_str()) && name != *flat);
        // `NAME` is one slip from `GAME`, but a script that has both means both.
        let is_missing = |known: &str| known != "GAME" || !reader.constants.contains_key(known);
        let near = CONSTANTS
            .into_iter()
            .find(|known| strsim::osa_distance(known, &name.to_uppercase()) <= 1 && is_missing(known));
        if let Some(known) = near.filter(|_| !is_used) {
            let error = Error::script(format!("nothing reads `{name}`")).help(format!("did you mean `const {known}`?"));
            return Err(reader.linked.place(error, statement.at));
        }
    }
    Ok(())
}

/// Every name that the script uses anywhere, as it wrote it.
#[derive(Default)]
pub struct Mentions {
    pub variables: HashSet<String>,
    calls: HashSet<String>,
    /// Properties and strings.
    pub words: HashSet<String>,
    /// Keys that may hold a closure, which a method call would reach.
    keys: HashSet<String>,
    has_computed_key: bool,
    /// The flat names of the functions called as `f!()`.
    called_in_callers_scope: HashSet<String>,
}

impl Mentions {
    pub fn of(reader: &Reader<'_>) -> Self {
        let mut mentions = Self::default();
        reader.syntax.any(&mut |expr: &Expr| {
            match &expr.kind {
                Kind::Variable(name) => _ = mentions.variables.insert(plain(name)),
                Kind::Call(name, _) | Kind::Method(name, _) => _ = mentions.calls.insert(plain(name)),
                Kind::Property(_, word) | Kind::Text(word) => _ = mentions.words.insert(plain(word)),
                Kind::Other(CALL_IN_CALLERS_SCOPE, call) => {
                    if let Kind::Call(name, _) = &call[0].kind {
                        mentions.called_in_callers_scope.insert(name.clone());
                    }
                }
                Kind::Map(entries) => {
                    let callable =
                        entries.iter().filter(|entry| !matches!(entry.value.kind, Kind::Int(_) | Kind::Float(_)));
                    mentions.keys.extend(callable.map(|entry| entry.key.clone()));
                }
                Kind::Assign(_, target, _) => {
                    if let Kind::Property(_, key) = &target.kind {
                        mentions.keys.insert(key.clone());
                    }
                }
                Kind::Index(base, key) => {
                    mentions.has_computed_key |=
                        matches!(&base.kind, Kind::Variable(name) if name == "w") && !matches!(key.kind, Kind::Text(_));
                }
                _ => {}
            }
            false
        });
        mentions
    }
}

fn check_hooks(reader: &Reader<'_>, declarations: &Declarations, mentions: &Mentions) -> Result<()> {
    let has_lines = declarations.info.primitives.iter().any(|primitive| primitive.shape == Shape::LineTotal);
    let has_rivals = !declarations.info.rival_facts.is_empty();
    for function in &reader.syntax.functions {
        let name = function.name.as_str();
        let is_used = mentions.calls.contains(name) || mentions.variables.contains(name);
        let problem = match Hook::ALL.into_iter().find(|hook| hook.name() == name) {
            Some(hook) if (hook == Hook::Line && !has_lines) || (hook == Hook::Attack && !has_rivals) => (!is_used)
                .then(|| {
                    (
                        format!("{} has no `{name}` hook", declarations.info.name),
                        "remove it, or call it as a helper".to_owned(),
                    )
                }),
            Some(hook) => {
                let is_wrong = match &function.parameters[..] {
                    [first, _] => {
                        first != hook.subject()
                            && (first == "w" || Hook::ALL.iter().any(|other| other.subject() == first))
                    }
                    _ => !is_used,
                };
                is_wrong
                    .then(|| (format!("`{name}` has the wrong parameters"), format!("write `fn {}`", hook.signature())))
            }
            None => {
                let is_near = |hook: &Hook| strsim::osa_distance(hook.name(), &name.to_lowercase()) <= 1;
                let near = Hook::ALL.into_iter().find(is_near).filter(|_| !is_used && !mentions.words.contains(name));
                near.map(|hook| {
                    (
                        format!("nothing calls `{name}`, and it is not a hook"),
                        format!("did you mean `{}`?", hook.signature()),
                    )
                })
            }
        };
        if let Some((message, help)) = problem {
            return Err(reader.linked.place(Error::script(message).help(help), function.at));
        }
    }
    Ok(())
}

fn unread_parameters(reader: &Reader<'_>, declarations: &Declarations, mentions: &Mentions) -> Vec<Error> {
    let is_unread = |name: &String| !mentions.has_computed_key && !mentions.words.contains(name);
    let unread =
        declarations.declared.iter().filter(|&(name, &slot)| declarations.is_parameter(slot) && is_unread(name));
    let warning = |(name, _): (&String, _)| {
        let at = reader
            .find(&["PARAMS", name])
            .filter(|&at| reader.linked.locate(at).0 + 1 == reader.linked.sources.len())?;
        let help = match declarations.info.primitives.iter().any(|primitive| primitive.name == name) {
            true => format!("to weigh the primitive `{name}`, move it to `WEIGHTS`"),
            false => format!("a hook reads it as `w.{name}`"),
        };
        Some(reader.linked.place(Error::script(format!("nothing reads the parameter `{name}`")).help(help), at))
    };
    unread.filter_map(warning).take(20).collect()
}
