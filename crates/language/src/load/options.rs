//! The options that control how a script is loaded.

use std::path::PathBuf;
use std::sync::Arc;

use plotwright_core::text::Source;
use plotwright_core::{Registry, Rules};
use plotwright_model::Model;

#[derive(Clone, Debug)]
pub struct LoadOptions {
    /// The games, rule sets and bundled strategies that a script's `GAME`, `RULES` and `EXTENDS` can name.
    pub registry: Registry,
    /// The rules to play under. If this is `None`, the script's own `RULES` apply.
    pub rules: Option<Rules>,
    pub script_root: Option<PathBuf>,
    /// In a class tournament, the entrant's folder. The script's files must lie inside it, and its game beside it.
    pub home: Option<PathBuf>,
    /// Whether a file may extend a bundled strategy.
    pub allow_bundled: bool,
    /// Whether a Python file may be run. It is off unless the user named the file, or gave `--allow-programs`.
    pub runs_python: bool,
    pub interpret: bool,
    pub model: ModelChoice,
    /// Texts to use in place of the files on disk, such as an editor's buffers. The files need not exist.
    pub unsaved: Vec<Source>,
    /// A scripted game that is already loaded. It is reused if the script's game has the same text.
    pub loaded_game: Option<Rules>,
}

/// Says where the learned weights of a script's `MODEL` come from.
#[derive(Clone, Debug)]
pub enum ModelChoice {
    /// Read the file that `MODEL` names.
    Declared,
    /// Read the file that `MODEL` names if it exists, and otherwise leave the model untrained.
    IfTrained,
    /// Read no file, and leave the model untrained.
    Unread,
    Instead(PathBuf),
    /// Use a model that is in memory because it is being trained.
    InMemory(Arc<Model>),
}

impl LoadOptions {
    pub fn new(registry: &Registry) -> Self {
        Self {
            registry: registry.clone(),
            rules: None,
            script_root: None,
            home: None,
            allow_bundled: true,
            runs_python: false,
            interpret: false,
            model: ModelChoice::Declared,
            unsaved: Vec::new(),
            loaded_game: None,
        }
    }

    pub fn under(rules: &Rules) -> Self {
        Self { rules: Some(rules.clone()), ..Self::new(&rules.registry) }
    }
}
