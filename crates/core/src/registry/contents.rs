//! The registry of games, rule sets and strategies that can be referred to by name.

use std::fmt;
use std::sync::Arc;

use super::game_text::GameText;
use crate::{Error, GameInfo, Result, RuleSet, StoredGame};

/// The games, rule sets and strategies that commands, scripts and results folders can name. Cheap to clone.
///
/// Users of the library reach this through `plotwright::Registry`. If two entries have the same name, the one that was
/// added later wins.
#[derive(Clone)]
pub struct Registry(Arc<Contents>);

#[derive(Clone, Default)]
struct Contents {
    games: Vec<RegisteredGame>,
    strategies: Vec<NamedText>,
    models: Vec<BuiltInModel>,
    scripted: Option<ScriptedGames>,
}

/// The bundled scripted games, each of which is loaded only when it is asked for.
#[derive(Clone)]
pub struct ScriptedGames {
    /// The declarations that all scripted games share.
    pub common: Arc<GameInfo>,
    pub bundled: Vec<NamedText>,
    /// The `StoredGame::digest` of each released text of a bundled game that today's plays exactly like.
    pub earlier_texts: &'static [u64],
    pub load: fn(GameText) -> Result<Arc<dyn RuleSet>>,
}

/// The file of a bundled strategy's `MODEL`, kept inside the program.
#[derive(Clone, Copy)]
pub struct BuiltInModel {
    pub file: &'static str,
    pub bytes: &'static [u8],
}

#[derive(Clone)]
pub struct RegisteredGame {
    /// The base rules. Each named rule set is a list of changes to these.
    pub blank: Arc<dyn RuleSet>,
    /// The named rule sets, as RON text. The first is the default.
    pub rule_sets: Vec<NamedText>,
    /// The rule set to use when a person plays without naming rules or a rival.
    pub rules_for_people: Option<&'static str>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NamedText {
    pub name: Arc<str>,
    pub text: Arc<str>,
}

impl NamedText {
    pub fn new(name: &str, text: &str) -> Self {
        Self { name: name.into(), text: text.into() }
    }

    pub fn is_named(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }
}

impl RegisteredGame {
    pub fn info(&self) -> &GameInfo {
        self.blank.info()
    }
}

impl Registry {
    /// Adds a script that commands and `EXTENDS` can name as they do a bundled one.
    #[must_use]
    pub fn with_strategy(mut self, name: &str, script: &str) -> Self {
        let strategies = &mut Arc::make_mut(&mut self.0).strategies;
        strategies.retain(|known| !known.is_named(name));
        strategies.push(NamedText::new(name, script));
        self
    }

    pub fn with_model(mut self, model: BuiltInModel) -> Self {
        Arc::make_mut(&mut self.0).models.push(model);
        self
    }

    pub fn model(&self, file: &str) -> Option<BuiltInModel> {
        self.0.models.iter().copied().find(|model| model.file == file)
    }

    pub fn empty() -> Self {
        Self(Arc::default())
    }

    pub fn with_registered(mut self, game: RegisteredGame) -> Self {
        let games = &mut Arc::make_mut(&mut self.0).games;
        games.retain(|known| !known.info().name.eq_ignore_ascii_case(&game.info().name));
        games.push(game);
        self
    }

    pub fn games(&self) -> &[RegisteredGame] {
        &self.0.games
    }

    /// The `GameInfo` of each game written in Rust, followed by the one that all scripted games share.
    pub fn game_infos(&self) -> impl Iterator<Item = &GameInfo> {
        self.games().iter().map(RegisteredGame::info).chain(self.0.scripted.iter().map(|scripted| &*scripted.common))
    }

    pub fn turn_fields_of_scripts(&self) -> Vec<String> {
        self.0.scripted.iter().flat_map(|scripted| scripted.common.turn_fields.clone()).collect()
    }

    /// Finds a game that is written in Rust.
    pub fn game(&self, name: &str) -> Result<&RegisteredGame> {
        let found = self.games().iter().find(|game| game.info().name.eq_ignore_ascii_case(name));
        found.ok_or_else(|| Error::input(format!("unknown game `{name}`")).suggest(name, self.game_names()))
    }

    pub fn game_names(&self) -> impl Iterator<Item = &str> {
        let in_rust = self.games().iter().map(|game| game.info().name.as_str());
        in_rust.chain(self.game_scripts().map(|game| &*game.name))
    }

    pub fn with_scripted_games(mut self, games: ScriptedGames) -> Self {
        Arc::make_mut(&mut self.0).scripted = Some(games);
        self
    }

    /// The script to play a stored game by. An earlier text of a bundled game gives way to today's, so that the games
    /// and checkpoints made with it can be continued.
    pub(super) fn text_of_stored(&self, game: &StoredGame) -> GameText {
        let is_earlier = self.0.scripted.as_ref().is_some_and(|games| games.earlier_texts.contains(&game.digest()));
        let current = self.game_script(&game.name).filter(|_| is_earlier).map(|text| text.stored());
        GameText::of_stored(current.as_ref().unwrap_or(game))
    }

    /// The bundled scripted games, except any that a Rust game of the same name overrides.
    pub fn game_scripts(&self) -> impl Iterator<Item = &NamedText> {
        let is_taken = |script: &NamedText| self.games().iter().any(|game| script.is_named(&game.info().name));
        self.0.scripted.iter().flat_map(|scripted| &scripted.bundled).filter(move |script| !is_taken(script))
    }

    pub fn game_script(&self, name: &str) -> Option<GameText> {
        let bundled = self.game_scripts().find(|game| game.is_named(name))?;
        Some(GameText::without_file("bundled", &bundled.name, &bundled.text))
    }

    pub(crate) fn load_game(&self, text: GameText) -> Result<Arc<dyn RuleSet>> {
        let scripted = self.0.scripted.as_ref().ok_or_else(|| Error::input("this program plays no scripted games"))?;
        (scripted.load)(text)
    }

    pub fn strategies(&self) -> &[NamedText] {
        &self.0.strategies
    }

    pub fn strategy(&self, name: &str) -> Option<&NamedText> {
        self.strategies().iter().find(|strategy| strategy.is_named(name))
    }

    pub fn strategy_names(&self) -> impl Iterator<Item = &str> {
        self.strategies().iter().map(|strategy| &*strategy.name)
    }
}

impl fmt::Debug for Registry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.games().iter().map(|game| &game.info().name)).finish()
    }
}

impl fmt::Debug for BuiltInModel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.file)
    }
}
