//! Which game a script plays, and under which rules.

use super::diagnostics::Diagnostics;
use super::reader::word;
use crate::game::{RegisteredGame, Registry, Rules};
use crate::script::load::options::LoadOptions;
use crate::script::load::script::LoadedScript;
use crate::{Error, Result};

/// `None` if the game is not known, so that nothing more can be checked. Wrong rules give way to the game's usual ones.
pub fn rules_for(script: &LoadedScript, options: &LoadOptions, diagnostics: &mut Diagnostics) -> Option<Rules> {
    let registry = &options.registry;
    let game = diagnostics.report(game_of(script, registry))?;
    let own = diagnostics.report(own_rules(script, game, registry)).flatten();
    let given = options.rules.clone().map(|rules| fitting(rules, game, script, "GAME"));
    let given = given.and_then(|given| diagnostics.report(given));
    given.or(own).or_else(|| diagnostics.report(registry.rules_of(game, &game.rule_sets[0])))
}

fn game_of<'a>(script: &LoadedScript, registry: &'a Registry) -> Result<&'a RegisteredGame> {
    let found = match word(script, "GAME")? {
        Some(name) => registry.game(&name).map_err(Error::in_script),
        None => {
            let line = |game: &RegisteredGame| format!("`const GAME = \"{}\";`", game.info().name);
            let lines: Vec<String> = registry.games().iter().map(line).collect();
            Err(Error::script("the script does not say which game it plays")
                .help(format!("add {}", lines.join(" or "))))
        }
    };
    found.map_err(|error| script.place_at_key(error, &["GAME"]))
}

/// Those that `RULES` names. In a game with one rule set there is nothing to name, and it is not read.
fn own_rules(script: &LoadedScript, game: &RegisteredGame, registry: &Registry) -> Result<Option<Rules>> {
    if game.rule_sets.len() == 1 {
        return Ok(None);
    }
    let Some(name) = word(script, "RULES")? else { return Ok(None) };
    let rules = registry.named_rules(&name).map_err(|error| script.place_at_key(error, &["RULES"]))?;
    fitting(rules, game, script, "RULES").map(Some)
}

/// Refuses rules of another game, at the `constant` that is to blame.
fn fitting(rules: Rules, game: &RegisteredGame, script: &LoadedScript, constant: &str) -> Result<Rules> {
    let name = &game.info().name;
    if rules.info().name.eq_ignore_ascii_case(name) {
        return Ok(rules);
    }
    let sets: Vec<&str> = game.rule_sets.iter().map(|set| &*set.name).collect();
    let message = format!("this strategy plays {name}, but the rules `{rules}` are for {}", rules.info().name);
    let error = Error::script(message).help(format!("the rules of {name} are: {}", sets.join(", ")));
    Err(script.place_at_key(error, &[constant]))
}
