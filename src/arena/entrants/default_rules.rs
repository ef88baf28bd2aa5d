//! The rules that entrants play under when none are given.

use std::path::Path;

use super::entry::Entry;
use super::options::{RosterOptions, RuleChange};
use crate::game::{GameText, Rules, game_file_in};
use crate::script::{LoadOptions, ScriptSource, Strategy, StrategySpec};
use crate::{Error, Result};

/// The rules to play under, and the script that was loaded to find them.
pub struct FoundRules {
    pub rules: Rules,
    pub strategy: Option<Strategy>,
}

/// Those of the first script that loads, or of an outside bot's protocol, or those meant for a person alone.
pub fn default_rules(entries: &[Entry], options: &RosterOptions, load_options: &LoadOptions) -> Result<FoundRules> {
    let named = |name: &str| Ok(FoundRules { rules: options.registry.named_rules(name)?, strategy: None });
    let mut first_error = None;
    for entry in entries.iter().filter(|entry| !entry.is_human()) {
        if let Some(outside) = options.outside_command(entry) {
            return named(outside.protocol.usual_rules());
        }
        match options.script_of(entry).and_then(|source| rules_of(source, options, load_options)) {
            Ok(found) => return with_one_game_file(found, entries, options),
            Err(error) => first_error = first_error.or(Some(entry.place(error))),
        }
    }
    if let Some(error) = first_error {
        return Err(error);
    }
    match options.registry.games().iter().find_map(|game| game.rules_for_people) {
        Some(name) if !entries.is_empty() => named(name),
        _ => Err(Error::input("there is no script yet to take the rules from").help("add one, or give `--rules`")),
    }
}

fn rules_of(source: ScriptSource, options: &RosterOptions, load_options: &LoadOptions) -> Result<FoundRules> {
    let mut spec = StrategySpec::new(source, load_options.clone());
    let analysis = spec.analyse()?;
    // A model may fit only the changed rules.
    if let (Err(_), Some(rules)) = (&analysis.checked, analysis.rules)
        && !options.rule_changes.is_empty()
    {
        spec.options.rules = Some(RuleChange::apply_all(&options.rule_changes, rules.clone())?);
        return spec.load().and(Ok(FoundRules { rules, strategy: None }));
    }
    let strategy = spec.build(analysis.checked?)?;
    Ok(FoundRules { rules: strategy.rules().clone(), strategy: Some(strategy) })
}

/// All sides play one file. A user's own wins over a bundled game, and two that differ leave no telling which is meant.
fn with_one_game_file(mut found: FoundRules, entries: &[Entry], options: &RosterOptions) -> Result<FoundRules> {
    let Some(mut game) = found.rules.game_text().cloned() else { return Ok(found) };
    let scripts: Vec<ScriptSource> = entries.iter().filter_map(|entry| options.script_of(entry).ok()).collect();
    let mut folders: Vec<&Path> = scripts.iter().filter_map(|script| script.path()?.parent()).collect();
    folders.dedup();
    for path in
        folders.into_iter().filter_map(|folder| game_file_in(folder, &found.rules.info().name)).collect::<Vec<_>>()
    {
        let other = GameText::read(&path)?;
        match &game.path {
            None => {
                game = other.clone();
                found = FoundRules { rules: options.registry.rules_of_script(other)?, strategy: None };
            }
            Some(first) if other.source.text() != game.source.text() => {
                let message =
                    format!("{} and {} differ, and all sides must play one game", first.display(), path.display());
                return Err(Error::input(message).help("say which, with `--rules FILE`"));
            }
            Some(_) => {}
        }
    }
    Ok(found)
}
