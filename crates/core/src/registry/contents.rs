//! The games, rule sets and strategies that go by name.

use std::fmt;
use std::sync::Arc;

use super::game_text::GameText;
use crate::{Error, GameInfo, Result, RuleSet};

/// The games, rule sets and strategies that commands, scripts and results folders can name. Cheap to clone.
///
/// Start from [`Registry::bundled`], add your own, and hand it to [`run_command_line`](crate::run_command_line).
/// Of two with the same name, the later one is meant.
#[derive(Clone)]
pub struct Registry(Arc<Contents>);

#[derive(Clone, Default)]
struct Contents {
    games: Vec<RegisteredGame>,
    strategies: Vec<NamedText>,
    models: Vec<BuiltInModel>,
    scripted: Option<ScriptedGames>,
}

/// Games that are scripts are loaded only when they are named.
#[derive(Clone)]
pub struct ScriptedGames {
    /// What they all declare.
    pub common: Arc<GameInfo>,
    pub bundled: Vec<NamedText>,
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
    /// The rules that the named sets fill in.
    pub blank: Arc<dyn RuleSet>,
    /// As RON; the first is the default.
    pub rule_sets: Vec<NamedText>,
    /// The set for a person who names no rules and no rival.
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

    /// Those of the games in Rust, and what the scripts have in common.
    pub fn game_infos(&self) -> impl Iterator<Item = &GameInfo> {
        self.games().iter().map(RegisteredGame::info).chain(self.0.scripted.iter().map(|scripted| &*scripted.common))
    }

    pub fn turn_fields_of_scripts(&self) -> Vec<String> {
        self.0.scripted.iter().flat_map(|scripted| scripted.common.turn_fields.clone()).collect()
    }

    /// One in Rust.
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

    /// The bundled ones, but for any whose name a game in Rust has.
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
