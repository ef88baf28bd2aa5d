//! The names that a script defines, and where.

use plotwright_core::text::Place;
use plotwright_core::{GameInfo, Registry};
use plotwright_language::{At, Hook, Kind, LoadedScript, placeholder_function, plain};
use serde::Serialize;

#[derive(Clone, Debug)]
pub struct Symbol {
    pub name: String,
    pub kind: SymbolKind,
    /// Where the name is written, in the script or in a file that it loads.
    pub place: Place,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum SymbolKind {
    Constant,
    Weight,
    Parameter,
    Primitive,
    Plot,
    Hook,
    Function,
}

/// Lists a strategy's symbols in source order, starting with those of its parents and imports.
pub fn of(script: &LoadedScript, registry: &Registry) -> Vec<Symbol> {
    let game = script.constants.get("GAME").and_then(|name| registry.game(&name.to_string()).ok());
    let hooks = Hook::all_of(game.map_or(&GameInfo::default(), |game| game.info()));
    list(script, |name, arity| arity == 2 && hooks.iter().any(|hook| hook.name() == name))
}

/// Lists symbols in source order. `is_hook` receives a function's name and its number of parameters.
pub(crate) fn list(script: &LoadedScript, is_hook: impl Fn(&str, usize) -> bool) -> Vec<Symbol> {
    let mut found: Vec<(At, Symbol)> = Vec::new();
    let mut add = |name: &str, kind: SymbolKind, at: At| {
        found.push((at, Symbol { name: plain(name), kind, place: script.linked.word_at(at) }));
    };
    for statement in &script.syntax.top_level {
        let Kind::Let(name, value) = &statement.kind else { continue };
        add(name, SymbolKind::Constant, statement.at);
        if let Some(kind) = kind_of_keys(&plain(name))
            && let Kind::Map(entries) = &value.kind
        {
            for entry in entries {
                add(&entry.key, kind, entry.at);
            }
        }
    }
    for function in script.syntax.functions.iter().filter(|function| function.name != placeholder_function()) {
        let is_hook = is_hook(&plain(&function.name), function.parameters.len());
        add(&function.name, if is_hook { SymbolKind::Hook } else { SymbolKind::Function }, function.at);
    }
    found.sort_by_key(|&(at, _)| at);
    found.into_iter().map(|(_, symbol)| symbol).collect()
}

fn kind_of_keys(constant: &str) -> Option<SymbolKind> {
    match constant {
        "WEIGHTS" => Some(SymbolKind::Weight),
        "PARAMS" => Some(SymbolKind::Parameter),
        "PRIMITIVES" | "PATTERNS" => Some(SymbolKind::Primitive),
        "PLOTS" => Some(SymbolKind::Plot),
        _ => None,
    }
}
