//! How scripts are loaded, whichever they are.

use std::path::PathBuf;
use std::sync::Arc;

use plotwright_core::text::Source;
use plotwright_core::{Registry, Rules};
use plotwright_model::Model;

#[derive(Clone, Debug)]
pub struct LoadOptions {
    /// Where a script's `GAME`, `RULES` and `EXTENDS` are looked up.
    pub registry: Registry,
    /// Without them, a script's own `RULES` apply.
    pub rules: Option<Rules>,
    pub script_root: Option<PathBuf>,
    /// In a class, the folder that this entrant handed in. Its files must lie there, and its game beside that folder.
    pub home: Option<PathBuf>,
    /// Whether a file may extend a bundled strategy.
    pub allow_bundled: bool,
    pub interpret: bool,
    pub model: ModelChoice,
    /// Texts that are read in place of their files, which need not exist.
    pub unsaved: Vec<Source>,
    /// A game that is a script, and need not be loaded again if a script asks for the same text.
    pub loaded_game: Option<Rules>,
}

/// Where the numbers of a script's `MODEL` come from.
#[derive(Clone, Debug)]
pub enum ModelChoice {
    Declared,
    /// The same, or from nowhere while there is no such file.
    IfTrained,
    /// From nowhere, as before training.
    Unread,
    Instead(PathBuf),
    /// One that is being trained.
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
