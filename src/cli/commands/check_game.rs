//! `check`, for a game that is a script.

use std::path::Path;

use plotwright_arena::RosterOptions;
use plotwright_core::text::{counted, printable};
use plotwright_core::{Error, GameScript, GameText, Registry, Result, Rules, limits, name_of_game};
use plotwright_files::{find_game, game_files_in, read_game};
use plotwright_language::{Diagnostic, ScriptSource};
use plotwright_script::{GameAnalysis, Playtest, ScriptedRules};
use plotwright_ui::text::analysis;
use serde_json::{Map, Value, json};

use crate::cli::console;

/// A game that has passed its trial of random play.
struct Tried {
    rules: Rules,
    trial: Playtest,
}

/// The named game, or all games in the named folder. If a strategy has the name too, the strategy is meant.
pub fn games_named(named: &Path, registry: &Registry) -> Result<Vec<GameText>> {
    if name_of_game(named).is_none() && ScriptSource::find(named, Path::new(""), registry).is_ok() {
        return Ok(Vec::new());
    }
    if named.is_dir() {
        return game_files_in(named).iter().map(|path| read_game(path)).collect();
    }
    Ok(find_game(registry, named)?.into_iter().collect())
}

/// Checks a game, prints the verdict, and returns the game's entry in the JSON.
pub fn try_and_tell(text: &GameText, options: &RosterOptions, is_json: bool) -> anyhow::Result<Value> {
    let GameAnalysis { mut diagnostics, symbols, checked } = ScriptedRules::analyse(text, !options.interpret)?;
    let mut prints = Vec::new();
    let tried = checked.and_then(|checked| {
        prints = checked.prints;
        playtest(text, options, &mut diagnostics)
    });
    for printed in prints.into_iter().chain(plotwright_language::take_prints()).take(limits::PRINTS_PER_DECISION) {
        console::notice(format_args!("[{}] {printed}", printable(&text.name)));
    }
    if !diagnostics.is_empty() {
        console::notice(analysis::texts(diagnostics.clone()));
    }

    let name = printable(&text.path.as_ref().map_or(text.name.clone(), |path| path.display().to_string()));
    if !is_json {
        console::print(verdict(&name, &tried))?;
    }
    let report = match &tried {
        Ok(tried) => {
            let hooks: Map<String, Value> =
                engines(tried).map(|[name, engine]| (name.to_owned(), engine.into())).collect();
            let warnings: Vec<String> = diagnostics.iter().map(|warning| warning.error.brief()).collect();
            json!({ "script": name, "ok": true, "hooks": hooks, "compiled_helpers": [], "warnings": warnings })
        }
        Err(error) => json!({ "script": name, "ok": false, "error": error.brief() }),
    };
    Ok(analysis::with_findings(report, diagnostics, &symbols))
}

/// Plays random games under the rules as the options change them. It replaces `diagnostics` with the warnings and
/// errors found under those rules.
fn playtest(text: &GameText, options: &RosterOptions, diagnostics: &mut Vec<Diagnostic>) -> Result<Tried> {
    let mut play = || {
        let rules = options.settle(options.registry.rules_of_script(text.clone())?)?;
        let scripted = ScriptedRules::of(&rules).ok_or_else(|| Error::input("the game is no script"))?;
        *diagnostics = scripted.take_warnings().into_iter().map(Diagnostic::warning).collect();
        let trial = scripted.playtest()?;
        diagnostics.extend(trial.warnings.iter().cloned().map(Diagnostic::warning));
        Ok(Tried { rules, trial })
    };
    play().inspect_err(|error: &Error| diagnostics.push(Diagnostic::error(error.clone())))
}

/// Each function's name, and how it is run.
fn engines(tried: &Tried) -> impl Iterator<Item = [&str; 2]> {
    let all = ScriptedRules::of(&tried.rules).into_iter().flat_map(ScriptedRules::engines);
    all.map(|(name, is_compiled)| [name, if is_compiled { "compiled" } else { "interpreted" }])
}

fn verdict(name: &str, tried: &Result<Tried>) -> String {
    let Ok(tried) = tried else { return format!("{name}: failed\n") };
    let moves = counted(tried.trial.moves, "move");
    let mut text = format!("{name}: ok, {moves} in {}\n", counted(tried.trial.games, "random game"));
    let width = engines(tried).map(|[name, _]| name.chars().count()).max().unwrap_or(0);
    for [name, engine] in engines(tried) {
        text += &format!("  {:width$} {engine}\n", printable(name));
    }
    text
}
