//! All that `SEARCH` sets: how a move is looked for, and how it is carried out.

use crate::game::{MoveOptions, Rules};
use crate::search::{Method, SettingValue, Settings};
use crate::{Error, Result};

#[derive(Clone)]
pub struct SearchSetup {
    pub settings: Settings,
    pub move_options: MoveOptions,
}

impl SearchSetup {
    /// Unless the script says otherwise: a beam where foresight has an end, and expectimax where it has none.
    pub fn usual_for(rules: &Rules) -> Self {
        let method = if rules.set.foresight().is_some() { Method::Beam } else { Method::Expectimax };
        Self { settings: Settings::new(method), move_options: MoveOptions::default() }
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
        // Another game's key is checked and has no effect, so that one `--search` serves any script.
        let mut others = rules.registry.games().iter().flat_map(|game| &game.info().move_options);
        if let Some(option) = others.find(|option| option.name == key) {
            return value.whole(key, 0, option.most.into()).map(drop);
        }
        let known = Settings::KEYS.into_iter().chain(own.iter().map(|option| option.name));
        Err(Error::input(format!("unknown search key `{key}`")).suggest(key, known))
    }
}
