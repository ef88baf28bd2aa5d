//! Runs the static checks of a strategy, and lints its constants, hooks and parameters.

use plotwright_core::{Error, Rules};

use super::declarations::{CONSTANTS, Declarations};
use super::diagnostics::Diagnostics;
use super::hook::Hook;
use super::hook::takes_step;
use super::idioms;
use super::mentions::Mentions;
use crate::load::constants::DECLARING_CONSTANTS;
use crate::{Function, Kind, LoadedScript, plain};

const MOST_UNREAD_PARAMETERS: usize = 20;

/// Reports unused constants whose names are one typo away from a name that the host reads, such as `WIEGHTS`. Returns
/// whether any was reported as an error.
pub fn check_constant_names(script: &LoadedScript, mentions: &Mentions, diagnostics: &mut Diagnostics) -> bool {
    let mut has_typo = false;
    for statement in &script.syntax.top_level {
        let Kind::Let(flat, _) = &statement.kind else { continue };
        let name = plain(flat);
        let is_constant = name != *flat;
        let is_known = CONSTANTS.iter().chain(&DECLARING_CONSTANTS).any(|known| *known == name);
        if mentions.variables.contains(&name) || (is_constant && is_known) {
            continue;
        }
        // `NAME` is one typo away from `GAME`, but in a script that defines both it is no mistake.
        let is_missing = |known: &str| known != "GAME" || !script.constants.contains_key(known);
        let is_near = |known: &str| strsim::osa_distance(known, &name.to_uppercase()) <= 1;
        let typo_for = |known: &str| {
            let error = Error::script(format!("nothing reads `{name}`"))
                .help(format!("did you mean `const {known}`?"))
                .with_quick_fix(&name, known);
            script.linked.place(error, statement.at)
        };
        if let Some(known) = CONSTANTS.into_iter().find(|known| is_near(known) && is_missing(known)) {
            diagnostics.error(typo_for(known));
            has_typo = true;
        } else if let Some(known) = DECLARING_CONSTANTS.into_iter().find(|known| is_near(known)) {
            diagnostics.warning(typo_for(known));
        }
    }
    has_typo
}

/// The checks of a strategy whose declarations have been read.
pub struct Linter<'a> {
    pub script: &'a LoadedScript,
    pub rules: &'a Rules,
    pub declarations: &'a Declarations,
    pub mentions: &'a Mentions,
    pub diagnostics: &'a mut Diagnostics,
}

impl Linter<'_> {
    pub fn run(mut self) {
        self.check_hooks();
        self.check_names();
        self.check_plots();
        // Skip this lint after an error: a parameter is often unread only because of a typo where it is used.
        let may_read_any = self.mentions.has_computed_key || self.script.linked.stand_in.is_some();
        if !self.diagnostics.has_errors() && !may_read_any {
            self.check_unread_parameters();
        }
        idioms::check(self.script, self.diagnostics);
        self.check_idle_hooks();
    }

    fn check_hooks(&mut self) {
        let Self { script, rules, declarations, mentions, .. } = *self;
        let own = Hook::all_of(rules.info());
        let mut all = own.clone();
        all.extend(rules.registry.games().iter().flat_map(|game| Hook::all_of(game.info())));
        for function in script.syntax.functions.iter().filter(|function| !script.is_method(function)) {
            let name = function.name.as_str();
            let is_used = mentions.calls.contains(name)
                || mentions.variables.contains(name)
                || declarations.primitives.has_function(name);
            let mistake = match all.iter().find(|hook| hook.name() == name) {
                Some(Hook::Finish) if is_used && function.parameters.len() == 2 && function.parameters[0] != "turn" => {
                    Some(finish_as_a_helper())
                }
                Some(Hook::Steer(_)) if is_used || (function.parameters.len() != 2 && !takes_step(function)) => None,
                Some(hook) if own.contains(hook) => wrong_parameters(function, *hook, is_used),
                _ if is_used => None,
                Some(_) => {
                    let error = Error::script(format!("{} has no `{name}` hook", rules.info().name));
                    Some(error.help("remove it, or call it as a helper"))
                }
                None if mentions.words.contains(name) => None,
                None => misspelt_hook(function, &all),
            };
            if let Some(error) = mistake {
                self.diagnostics.error(script.linked.place(error, function.at));
            }
        }
    }

    /// Warns about game-specific hooks that the script defines but these rules never call.
    fn check_idle_hooks(&mut self) {
        let Self { script, rules, .. } = *self;
        for hook in &rules.info().hooks {
            if let Some(function) = script.syntax.function(hook.name, 2)
                && let Some(reason) = rules.set.variant().why_never_called(hook.name)
            {
                let warning = Error::script(format!("`{}` is never called under the rules `{rules}`", hook.name));
                self.diagnostics.warning(script.linked.place(warning.note(reason), function.at));
            }
        }
    }

    fn check_unread_parameters(&mut self) {
        let Self { script, declarations, mentions, .. } = *self;
        let parameters = script.constants.get("PARAMS").and_then(|value| value.as_map_ref().ok());
        let is_parameter = |name: &str| parameters.as_ref().is_some_and(|map| map.contains_key(name));
        let numbers = declarations.declared.iter().filter(|&(_, &slot)| declarations.is_parameter(slot));
        let names = numbers.map(|(name, _)| name).chain(declarations.arrays.keys());
        let unread = names.filter(|name| is_parameter(name) && !mentions.words.contains(*name));
        let located = unread.filter_map(|name| Some((name, script.find_key(&["PARAMS", name])?)));
        for (name, at) in located.filter(|&(_, at)| script.is_in_own_file(at)).take(MOST_UNREAD_PARAMETERS) {
            let help = match declarations.primitives.named(name) {
                Some(_) => format!("to weigh the primitive `{name}`, move it to `WEIGHTS`"),
                None => format!("a hook reads it as `w.{name}`"),
            };
            let warning = Error::script(format!("nothing reads the parameter `{name}`")).help(help);
            self.diagnostics.warning(script.linked.place(warning, at));
        }
    }
}

fn finish_as_a_helper() -> Error {
    Error::script("`finish` is the hook that the host calls when a game ends, and this script uses it as a helper")
        .help("rename the helper; the hook is `fn finish(turn, w)`")
}

fn wrong_parameters(function: &Function, hook: Hook, is_used: bool) -> Option<Error> {
    let is_wrong = if function.parameters.len() == 2 { hook.has_wrong_first_parameter(function) } else { !is_used };
    let error = Error::script(format!("`{}` has the wrong parameters", hook.name()));
    is_wrong.then(|| error.help(format!("write `fn {}`", hook.signature())))
}

fn misspelt_hook(function: &Function, all: &[Hook]) -> Option<Error> {
    let name = function.name.as_str();
    let mut likely = all.iter().filter(|hook| hook.steering().is_none() || takes_step(function));
    let &hook = likely.find(|hook| strsim::osa_distance(hook.name(), &name.to_lowercase()) <= 1)?;
    let error = Error::script(format!("nothing calls `{name}`, and it is not a hook"));
    Some(error.help(format!("did you mean `{}`?", hook.signature())).with_quick_fix(name, hook.name()))
}
