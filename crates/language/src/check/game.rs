//! Which game a script plays, and under which rules.

use plotwright_core::{Error, GAME_ENDING, GameText, RegisteredGame, Registry, Result, Rules};
use plotwright_files::find_rules;

use super::diagnostics::Diagnostics;
use super::reader::word;
use crate::{Files, LoadOptions, LoadedScript};

const NO_GAME: &str = "the script does not say which game it plays";

/// Whether this is the error for a missing `GAME`, as when a file of helper functions is loaded as a strategy.
pub fn names_no_game(error: &Error) -> bool {
    error.message().ends_with(NO_GAME)
}

/// Finds the rules that a strategy plays under. Invalid rules are reported, and replaced by the game's default ones.
/// Returns `None` if the game itself is unknown, in which case nothing more can be checked.
pub fn rules_for(
    script: &LoadedScript,
    options: &LoadOptions,
    files: &Files,
    diagnostics: &mut Diagnostics,
) -> Option<Rules> {
    let registry = &options.registry;
    let name = diagnostics.report(name_of_game(script, options))?;
    let given = options.rules.as_ref();
    match given.filter(|rules| rules.info().name.eq_ignore_ascii_case(&name)) {
        Some(rules) if rules.set.script().is_some() => return Some(rules.clone()),
        Some(_) => {}
        None => {
            if let Some(text) = diagnostics.report(game_script(script, &name, files, registry))? {
                if let Some(given) = given {
                    diagnostics.error(script.place_at_key(of_another_game(&text.name, given), &["GAME"]));
                }
                return diagnostics.report(scripted_rules(text, options));
            }
        }
    }

    let game = registry.game(&name).map_err(|error| unknown_game(error, &name, script, options));
    let game = diagnostics.report(game)?;
    let own = diagnostics.report(own_rules(script, game, registry)).flatten();
    let given = given.and_then(|rules| diagnostics.report(require_same_game(rules.clone(), game, script, "GAME")));
    given.or(own).or_else(|| diagnostics.report(registry.rules_of(game, &game.rule_sets[0])))
}

/// A Python class need not name a game. It then plays that of its own `rules`, or any game that it is entered for.
fn name_of_game(script: &LoadedScript, LoadOptions { registry, rules, .. }: &LoadOptions) -> Result<String> {
    let mut name = word(script, "GAME")?;
    if name.is_none() && script.linked.stand_in.is_some() {
        let own = word(script, "RULES")?.map(|name| find_rules(registry, name)).transpose();
        let own = own.map_err(|error| script.place_at_key(error, &["RULES"]))?;
        name = own.as_ref().or(rules.as_ref()).map(|rules| rules.game().to_owned());
    }
    name.ok_or_else(|| {
        if script.constants.contains_key("SEATS") {
            let error = Error::script("this looks like a game, and is named as a strategy is");
            return script.place_at_key(error.help(format!("call the file NAME{GAME_ENDING}")), &["SEATS"]);
        }
        let names: Vec<&str> = registry.game_names().collect();
        let error = Error::script(NO_GAME)
            .help(format!("add `const GAME = \"NAME\";`, with one of {}, or a game of your own", names.join(", ")));
        script.place_at_key(error, &["GAME"])
    })
}

/// Finds the script of the named game: a file beside the strategy or one of its parents, or else a bundled game.
fn game_script(script: &LoadedScript, name: &str, files: &Files, registry: &Registry) -> Result<Option<GameText>> {
    for unit in script.units.iter().rev().filter(|unit| !unit.is_module) {
        let found = files.find_game(name, &unit.origin).map_err(|error| script.place_at_key(error, &["GAME"]))?;
        if found.is_some() {
            return Ok(found);
        }
    }
    Ok(registry.game_script(name))
}

fn scripted_rules(text: GameText, options: &LoadOptions) -> Result<Rules> {
    let is_this_text = |rules: &&Rules| rules.game_text().is_some_and(|loaded| loaded.is_same_as(&text));
    if let Some(loaded) = options.loaded_game.as_ref().filter(is_this_text) {
        return Ok(loaded.clone());
    }
    let rules = options.registry.rules_of_script(text);
    if options.interpret { rules.and_then(Rules::interpreted) } else { rules }
}

fn unknown_game(error: Error, name: &str, script: &LoadedScript, options: &LoadOptions) -> Error {
    let error = match &options.rules {
        Some(given) if given.set.script().is_some() => of_another_game(name, given),
        _ if options.home.is_some() => error.in_script().help(format!(
            "an entrant never supplies a cup's game: give `--rules {name}{GAME_ENDING}`, \
             or put that file beside the folders"
        )),
        _ => error.in_script().note(format!("a game of your own is a file {name}{GAME_ENDING} beside the strategy")),
    };
    script.place_at_key(error, &["GAME"])
}

/// The rules that the script's `RULES` constant names. The constant is ignored if the game has only one rule set.
fn own_rules(script: &LoadedScript, game: &RegisteredGame, registry: &Registry) -> Result<Option<Rules>> {
    if game.rule_sets.len() == 1 {
        return Ok(None);
    }
    let Some(name) = word(script, "RULES")? else { return Ok(None) };
    let rules = registry.named_rules(&name).map_err(|error| script.place_at_key(error, &["RULES"]))?;
    require_same_game(rules, game, script, "RULES").map(Some)
}

/// Returns `rules` if they belong to `game`, and otherwise an error that points at `constant`.
fn require_same_game(rules: Rules, game: &RegisteredGame, script: &LoadedScript, constant: &str) -> Result<Rules> {
    let name = &game.info().name;
    if rules.info().name.eq_ignore_ascii_case(name) {
        return Ok(rules);
    }
    let sets: Vec<&str> = game.rule_sets.iter().map(|set| &*set.name).collect();
    let error = of_another_game(name, &rules).help(format!("the rules of {name} are: {}", sets.join(", ")));
    Err(script.place_at_key(error, &[constant]))
}

fn of_another_game(name: &str, rules: &Rules) -> Error {
    let other = &rules.info().name;
    Error::script(format!("this strategy plays {name}, but the rules `{rules}` are for {other}"))
        .help(format!("a script that `EXTENDS` it and says `const GAME = \"{other}\";` would play that"))
}
