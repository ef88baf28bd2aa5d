//! How scripts are loaded, whichever they are.

use std::path::PathBuf;

use crate::game::{Registry, Rules};

#[derive(Clone, Debug)]
pub struct LoadOptions {
    /// Where a script's `GAME`, `RULES` and `EXTENDS` are looked up.
    pub registry: Registry,
    /// Without them, a script's own `RULES` apply.
    pub rules: Option<Rules>,
    pub script_root: Option<PathBuf>,
    /// Whether a file may extend a bundled strategy.
    pub allow_bundled: bool,
    pub interpret: bool,
    pub model: ModelChoice,
}

/// Where the numbers of a script's `MODEL` come from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ModelChoice {
    Declared,
    /// From nowhere, as before training.
    Unread,
    Instead(PathBuf),
}

impl LoadOptions {
    pub fn new(registry: &Registry) -> Self {
        Self {
            registry: registry.clone(),
            rules: None,
            script_root: None,
            allow_bundled: true,
            interpret: false,
            model: ModelChoice::Declared,
        }
    }

    pub fn under(rules: &Rules) -> Self {
        Self { rules: Some(rules.clone()), ..Self::new(&rules.registry) }
    }
}
