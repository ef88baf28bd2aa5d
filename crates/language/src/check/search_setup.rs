//! The settings in `SEARCH`: how the search finds a move, and game-specific options for how the move is played.

use plotwright_core::{Error, MoveOption, MoveOptions, Result, Rules};
use plotwright_search::{SettingValue, Settings};
use rhai::Dynamic;

use super::declarations::{SearchKeys, not_a_number};
use crate::{describe, number};

#[derive(Clone)]
pub struct SearchSetup {
    pub settings: Settings,
    pub move_options: MoveOptions,
}

/// Converts a script's value for one search key into a `SettingValue`.
pub fn setting(key: &str, value: &Dynamic) -> Result<SettingValue> {
    match number(value) {
        Some(number) => Ok(SettingValue::Number(number)),
        None if !SettingValue::is_word_for(key) => Err(not_a_number(key, value)),
        None if value.is_string() => Ok(SettingValue::Word(value.to_string())),
        None => Ok(SettingValue::Word(describe(value))),
    }
}

/// Converts a map of search settings that a script gives at run time, as in `turn.search(#{ depth: 3 })`.
pub fn search_keys(keys: &Dynamic) -> Result<SearchKeys> {
    let Ok(map) = keys.as_map_ref() else {
        let expected = "a search's settings must be a map, as in `#{ depth: 3 }`";
        return Err(Error::script(format!("{expected}, not {}", describe(keys))));
    };
    map.iter().map(|(key, value)| Ok((key.to_string(), setting(key, value)?))).collect()
}

impl SearchSetup {
    pub fn usual_for(rules: &Rules) -> Self {
        Self { settings: Settings::new(rules.properties()), move_options: MoveOptions::default() }
    }

    pub fn set_all<'a>(
        &mut self,
        keys: impl IntoIterator<Item = (&'a String, &'a SettingValue)>,
        rules: &Rules,
    ) -> Result<()> {
        keys.into_iter().try_for_each(|(key, value)| self.set(key, value, rules))
    }

    pub fn check_key(key: &str, rules: &Rules) -> Result<()> {
        if Settings::KEYS.contains(&key) { Ok(()) } else { option_of_any_game(key, rules).map(drop) }
    }

    pub fn set(&mut self, key: &str, value: &SettingValue, rules: &Rules) -> Result<()> {
        if Settings::KEYS.contains(&key) {
            return self.settings.set(key, value);
        }
        let own = &rules.info().move_options;
        if let Some(index) = own.iter().position(|option| option.name == key) {
            self.move_options.0[index] = value.whole(key, 0, own[index].most.into())? as u32;
            return Ok(());
        }
        // Another game's key is validated and then ignored, so that one `--search` option works for any script.
        value.whole(key, 0, option_of_any_game(key, rules)?.most.into()).map(drop)
    }
}

fn option_of_any_game(key: &str, rules: &Rules) -> Result<MoveOption> {
    let mut options = rules.registry.games().iter().flat_map(|game| &game.info().move_options);
    let known = Settings::KEYS.into_iter().chain(rules.info().move_options.iter().map(|option| option.name));
    let unknown = || Error::input(format!("unknown search key `{key}`")).suggest(key, known);
    options.find(|option| option.name == key).copied().ok_or_else(unknown)
}
