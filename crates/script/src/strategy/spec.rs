//! All that is needed to load a strategy, and to load it again.

use std::path::Path;
use std::sync::Arc;

use plotwright_core::text::Source;
use plotwright_core::{Result, Rules};
use plotwright_language::{LoadOptions, ScriptSource, engine};

use super::loaded::{Overrides, Strategy};
use super::program::Program;
use crate::analysis::CheckedScript;
use crate::{Analysis, analysis};

#[derive(Clone, Debug)]
pub struct StrategySpec {
    pub name: String,
    pub source: ScriptSource,
    pub options: LoadOptions,
    pub overrides: Overrides,
}

impl StrategySpec {
    pub fn new(source: ScriptSource, options: LoadOptions) -> Self {
        Self { name: source.name(), source, options, overrides: Overrides::default() }
    }

    /// Finds a script by the name of a bundled strategy, or by its path.
    pub fn find(name_or_path: &Path, options: LoadOptions) -> Result<Self> {
        Ok(Self::new(ScriptSource::find(name_or_path, Path::new(""), &options.registry)?, options))
    }

    pub fn load(&self) -> Result<Strategy> {
        self.build(self.analyse()?.checked?)
    }

    /// Fails only if no thread can be started. Errors in the script are reported inside the `Analysis`.
    pub fn analyse(&self) -> Result<Analysis> {
        engine::isolated(|| Ok(analysis::analyse(&self.source, &self.options)))
    }

    pub fn build(&self, checked: CheckedScript) -> Result<Strategy> {
        engine::isolated(|| {
            Strategy::resolve(self.name.clone(), Arc::new(Program::new(checked)), self.overrides.clone())
        })
    }
}

impl Strategy {
    /// Loads a bundled strategy by name, or a `.rhai` file by path, to play under `rules`.
    pub fn load(name_or_path: impl AsRef<Path>, rules: &Rules) -> Result<Self> {
        StrategySpec::find(name_or_path.as_ref(), LoadOptions::under(rules))?.load()
    }

    /// A spec that loads this strategy again, with its current name, rules and overrides.
    pub fn spec(&self) -> StrategySpec {
        let own = self.program().script.units.last().map(|unit| unit.origin.clone());
        let source = own.unwrap_or_else(|| ScriptSource::Text(Source::new(self.name(), "")));
        let options = LoadOptions { runs_python: source.is_python(), ..LoadOptions::under(self.rules()) };
        StrategySpec { name: self.name().to_owned(), source, options, overrides: self.overrides().clone() }
    }

    /// Loads a script from its text. It can extend a bundled strategy, but load no file.
    pub fn from_text(name: &str, text: &str, rules: &Rules) -> Result<Self> {
        StrategySpec::new(ScriptSource::Text(Source::new(name, text)), LoadOptions::under(rules)).load()
    }
}
