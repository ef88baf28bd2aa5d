//! The games, rule sets and strategies that go by name.

use std::fmt;
use std::sync::Arc;

use super::info::GameInfo;
use super::rule_set::RuleSet;
use crate::{Error, Result};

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
    /// Those that were bundled after the first release, when a user may have had a file of that name already.
    later_names: Vec<Arc<str>>,
    models: Vec<BuiltInModel>,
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

    pub(crate) fn with_later_strategy(mut self, strategy: &NamedText) -> Self {
        Arc::make_mut(&mut self.0).later_names.push(strategy.name.clone());
        self.with_strategy(&strategy.name, &strategy.text)
    }

    pub(crate) fn with_model(mut self, model: BuiltInModel) -> Self {
        Arc::make_mut(&mut self.0).models.push(model);
        self
    }

    pub(crate) fn model(&self, file: &str) -> Option<BuiltInModel> {
        self.0.models.iter().copied().find(|model| model.file == file)
    }

    /// Whether a user's own file of this name is meant, if there is one.
    pub(crate) fn yields_to_files(&self, strategy: &NamedText) -> bool {
        self.0.later_names.contains(&strategy.name)
    }

    pub(crate) fn empty() -> Self {
        Self(Arc::default())
    }

    pub(crate) fn with_registered(mut self, game: RegisteredGame) -> Self {
        let games = &mut Arc::make_mut(&mut self.0).games;
        games.retain(|known| !known.info().name.eq_ignore_ascii_case(&game.info().name));
        games.push(game);
        self
    }

    pub(crate) fn games(&self) -> &[RegisteredGame] {
        &self.0.games
    }

    pub(crate) fn game(&self, name: &str) -> Result<&RegisteredGame> {
        let found = self.games().iter().find(|game| game.info().name.eq_ignore_ascii_case(name));
        let names = self.games().iter().map(|game| &game.info().name);
        found.ok_or_else(|| Error::input(format!("unknown game `{name}`")).suggest(name, names))
    }

    pub(crate) fn strategies(&self) -> &[NamedText] {
        &self.0.strategies
    }

    pub(crate) fn strategy(&self, name: &str) -> Option<&NamedText> {
        self.strategies().iter().find(|strategy| strategy.is_named(name))
    }

    pub(crate) fn strategy_names(&self) -> impl Iterator<Item = &str> {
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
