//! Chooses the rules when the user gives no `--rules`.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use plotwright_core::{Error, Result, Rules, StoredGame};
use plotwright_files::{folder_of, game_file_in, read_game};
use plotwright_language::{LoadOptions, ModelChoice, ScriptSource};
use plotwright_script::{Strategy, StrategySpec};

use super::options::{RosterOptions, RuleChange};
use super::spec::{EntrantSpec, Ready};

/// The rules to play under, and the script that was loaded to find them.
pub struct FoundRules {
    pub rules: Rules,
    pub strategy: Option<Strategy>,
}

/// Takes the rules from the first script that loads, or the first bot whose protocol has rules. Class submissions vote
/// instead, and a human who plays alone gets the first game that has rules for humans.
pub fn default_rules(entries: &[EntrantSpec], options: &RosterOptions) -> Result<FoundRules> {
    let named = |name: &str| Ok(FoundRules { rules: options.registry.named_rules(name)?, strategy: None });
    if entries.iter().any(|entry| entry.home.is_some() && options.outside_command(entry).is_none()) {
        return Ok(FoundRules { rules: rules_of_a_class(entries, options)?, strategy: None });
    }
    let mut first_error = None;
    for entry in entries.iter().filter(|entry| !entry.is_human() && !matches!(entry.ready, Some(Ready::Program(_)))) {
        if let Some(Ready::Strategy(strategy)) = &entry.ready {
            return Ok(FoundRules { rules: strategy.rules().clone(), strategy: None });
        }
        if let Some((protocol, _)) = options.outside_command(entry) {
            let Some(usual) = protocol.usual_rules() else { continue };
            return named(usual);
        }
        match options.script_of(entry).and_then(|source| rules_of(source, options)) {
            Ok(found) => return with_one_game_file(found, entries, options),
            Err(error) => first_error = first_error.or(Some(entry.place(error))),
        }
    }
    if let Some(error) = first_error {
        return Err(error);
    }
    let has_bots = entries.iter().any(|entry| options.outside_command(entry).is_some());
    match options.registry.games().iter().find_map(|game| game.rules_for_people) {
        Some(name) if !has_bots && entries.iter().any(EntrantSpec::is_human) => named(name),
        _ if has_bots => Err(Error::input("a bot does not say which game it plays").help("give `--rules`")),
        _ => Err(Error::input("there is no script yet to take the rules from").help("add one, or give `--rules`")),
    }
}

/// Picks the rules that most submissions ask for, so that no single entrant chooses for the whole class.
fn rules_of_a_class(entries: &[EntrantSpec], options: &RosterOptions) -> Result<Rules> {
    let mut votes: Vec<(Rules, usize)> = Vec::new();
    let mut first_error = None;
    for entry in entries.iter().filter(|entry| entry.home.is_some() && options.outside_command(entry).is_none()) {
        let loaded_game = votes.iter().map(|vote| &vote.0).find(|rules| rules.game_text().is_some()).cloned();
        let own = LoadOptions {
            home: entry.home.clone(),
            model: ModelChoice::Unread,
            loaded_game,
            ..options.load_options()?
        };
        let analysis = StrategySpec::new(options.script_of(entry)?, own).analyse()?;
        first_error = first_error.or(analysis.checked.err());
        let Some(rules) = analysis.rules else { continue };
        match votes.iter_mut().find(|vote| vote.0.to_string() == rules.to_string()) {
            Some(vote) => vote.1 += 1,
            None => votes.push((rules, 1)),
        }
    }
    votes.sort_by_key(|vote| Reverse(vote.1));
    match &votes[..] {
        [(first, most), (second, as_many), ..] if most == as_many => {
            let message = format!("as many entrants ask for the rules `{first}` as for `{second}`");
            Err(Error::input(message).help("say which, with `--rules`"))
        }
        [(rules, _), ..] => Ok(rules.clone()),
        [] => Err(first_error.unwrap_or_else(|| Error::input("no entrant names a game").help("give `--rules`"))),
    }
}

/// Warns if a game file in the entrants' folder replaces the bundled game of the same name.
pub fn note_of_own_game(rules: &Rules) -> Option<String> {
    let file = rules.game_text()?.path.as_ref()?.file_name()?.to_string_lossy();
    is_bundled(rules, &rules.info().name)
        .then(|| format!("the game is the file {file}, not the bundled one of that name"))
}

fn is_bundled(rules: &Rules, game: &str) -> bool {
    rules.registry.game_names().any(|name| name.eq_ignore_ascii_case(game))
}

fn rules_of(source: ScriptSource, options: &RosterOptions) -> Result<FoundRules> {
    let mut spec = StrategySpec::new(source, options.load_options()?);
    let analysis = spec.analyse()?;
    // The script's model may only load once the user's rule changes are applied, so try again with them.
    if let (Err(_), Some(rules)) = (&analysis.checked, analysis.rules)
        && !options.rule_changes.is_empty()
    {
        spec.options.rules = Some(RuleChange::apply_all(&options.rule_changes, rules.clone())?);
        return spec.load().and(Ok(FoundRules { rules, strategy: None }));
    }
    let strategy = spec.build(analysis.checked?)?;
    Ok(FoundRules { rules: strategy.rules().clone(), strategy: Some(strategy) })
}

/// Makes all sides play the same game file. A file beside the scripts overrides the bundled game of that name. It is an
/// error if two such files differ, or if a script in another folder expects the bundled game.
fn with_one_game_file(found: FoundRules, entries: &[EntrantSpec], options: &RosterOptions) -> Result<FoundRules> {
    let name = &found.rules.info().name;
    let scripts: Vec<ScriptSource> = entries.iter().filter_map(|entry| options.script_of(entry).ok()).collect();
    let mut folders: Vec<&Path> = scripts.iter().filter_map(ScriptSource::folder).collect();
    folders.dedup();
    let beside: Vec<PathBuf> = folders.iter().filter_map(|folder| game_file_in(folder, name)).collect();
    let inherited = found.rules.game_text().and_then(|game| game.path.as_ref());
    let Some(first) = inherited.or(beside.first()) else { return Ok(found) };
    let game = read_game(first)?;
    let refusal = |message: String| Err(Error::input(message).help("say which, with `--rules FILE` or `--rules NAME`"));
    for path in &beside {
        if (StoredGame { name: game.name.clone(), ..read_game(path)?.stored() }) != game.stored() {
            let [first, path] = [first, path].map(|path| path.display());
            return refusal(format!("{first} and {path} differ, and all sides must play one game"));
        }
    }
    let real = |folder: &Path| folder.join(".").canonicalize().unwrap_or_default();
    let has_the_file =
        |folder: &Path| beside.iter().chain([first]).any(|path| real(folder).starts_with(real(folder_of(path))));
    if let Some(folder) = folders.iter().find(|folder| is_bundled(&found.rules, name) && !has_the_file(folder)) {
        let folder = folder.join(".").components().collect::<PathBuf>();
        let [first, folder] = [first, &folder].map(|path| path.display());
        return refusal(format!("{first} would replace the bundled {name} for the scripts in {folder} too"));
    }
    if inherited.is_some() {
        return Ok(found);
    }
    Ok(FoundRules { rules: options.registry.rules_of_script(game)?, strategy: None })
}
