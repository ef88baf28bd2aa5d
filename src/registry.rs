//! The games, rule sets and strategies that go by name.

use std::path::Path;

use plotwright_files::find_rules;

use crate::{Result, Rules, TurnGame, bundled};

/// The games, rule sets and strategies that commands, scripts and results folders can name. Cheap to clone.
///
/// Start from [`Registry::bundled`] and add your own. Of two with the same name, the later one is meant.
#[derive(Clone, Debug)]
pub struct Registry(pub(crate) plotwright_core::Registry);

impl Registry {
    /// Tetris, 2048, Connect Four and hold'em, with their rule sets and strategies.
    pub fn bundled() -> Self {
        Self(bundled::registry())
    }

    /// Adds a game of your own. Its one rule set has the game's name, and its fields as they are in `game`.
    ///
    /// Whenever its rules are made, a few random games test that it keeps to what [`TurnGame`] asks.
    #[must_use]
    pub fn with_game(self, game: impl TurnGame) -> Self {
        Self(self.0.with_game(game))
    }

    /// Adds a script that commands and `EXTENDS` can name as they do a bundled one.
    #[must_use]
    pub fn with_strategy(self, name: &str, script: &str) -> Self {
        Self(self.0.with_strategy(name, script))
    }

    /// A rule set by name, or a RON file or a `.game.rhai` file by path. A game that you added, and one that is a
    /// script, has one rule set, with the game's name.
    ///
    /// # Errors
    /// If there are no such rules, or their file or their game has a mistake.
    pub fn rules(&self, name_or_path: impl AsRef<Path>) -> Result<Rules> {
        find_rules(&self.0, name_or_path).map(Rules)
    }
}
