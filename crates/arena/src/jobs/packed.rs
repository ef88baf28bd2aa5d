//! Serialises a lineup with the contents of its files, for a process that shares no file system with this one.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use plotwright_core::text::Source;
use plotwright_core::{Error, Registry, Result, StoredGame};
use plotwright_files::stored;
use plotwright_language::{LoadOptions, ModelChoice, ScriptSource};
use plotwright_script::{Overrides, StrategySpec};
use serde::{Deserialize, Serialize};

use crate::{Lineup, MatchConfig, silent};

/// A [`Lineup`] as plain data: its rules, scripts and models. Only the same version of Plotwright can unpack it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PackedLineup {
    version: String,
    /// The rules, as the text of a rule file.
    rules: String,
    game: Option<StoredGame>,
    max_moves: Option<u64>,
    opening: u32,
    record: bool,
    scripts: Vec<PackedScript>,
    /// Each model's file, keyed by a hash of its content, so that a model that scripts share is sent once.
    models: BTreeMap<String, Vec<u8>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct PackedScript {
    name: String,
    /// The relative path and the text of each file that the script loads. The main script comes last.
    files: Vec<(String, String)>,
    model: Option<String>,
    overrides: Overrides,
}

const VERSION: &str = env!("CARGO_PKG_VERSION");

impl Lineup {
    /// Packs everything that another process needs to play this lineup's jobs.
    ///
    /// # Errors
    /// If a contestant is not a Rhai script.
    pub fn pack(&self) -> Result<PackedLineup> {
        let MatchConfig { ref rules, max_moves, opening, record, .. } = self.config;
        let mut models = BTreeMap::new();
        let mut scripts = Vec::new();
        for contestant in &self.contestants {
            let name = contestant.name().to_owned();
            let refusal =
                || Error::input(format!("`{name}` is not a Rhai script, so it cannot be sent to another process"));
            let strategy = contestant.strategy().filter(|it| it.stand_in().is_none()).ok_or_else(refusal)?;
            if let Some(model) = strategy.model().filter(|model| !models.contains_key(&model.name_by_content())) {
                models.insert(model.name_by_content(), plotwright_model::file_bytes(model)?);
            }
            let files = strategy.copies().into_iter().map(|copy| (copy.name, copy.source.text().to_owned())).collect();
            let model = strategy.model().map(|model| model.name_by_content());
            scripts.push(PackedScript { name, files, model, overrides: strategy.overrides().clone() });
        }
        let (version, game) = (VERSION.to_owned(), rules.stored_game());
        Ok(PackedLineup { version, rules: rules.to_ron(), game, max_moves, opening, record, scripts, models })
    }
}

impl PackedLineup {
    /// Rebuilds the lineup. Scripts find their imports by path, so the files are written to a temporary folder first.
    #[doc(hidden)]
    pub fn unpack(&self, registry: &Registry) -> Result<Lineup> {
        if self.version != VERSION {
            let message = format!("the lineup was packed by Plotwright {}, and this is {VERSION}", self.version);
            return Err(Error::input(message));
        }
        let rules = registry.rules_from_stored(&Source::new("the lineup's rules", &self.rules), self.game.as_ref())?;
        let temporary = tempfile::tempdir().map_err(Error::io("write in", &std::env::temp_dir()))?;
        let models = temporary.path().join("models");
        for (name, bytes) in &self.models {
            stored::replace(&inside(&models, name)?, bytes)?;
        }
        let mut contestants = Vec::new();
        for (index, script) in self.scripts.iter().enumerate() {
            let folder = temporary.path().join(index.to_string());
            let mut own_path = folder.clone();
            for (name, text) in &script.files {
                own_path = inside(&folder, name)?;
                stored::replace(&own_path, text.as_bytes())?;
            }
            let model = script.model.as_ref().map(|name| inside(&models, name)).transpose()?;
            let model = model.map_or(ModelChoice::Declared, ModelChoice::Instead);
            let options = LoadOptions { script_root: Some(folder), model, ..LoadOptions::under(&rules) };
            let PackedScript { name, overrides, .. } = script.clone();
            contestants
                .push(silent(StrategySpec { name, source: ScriptSource::File(own_path), options, overrides }.load()?));
        }
        let config =
            MatchConfig { opening: self.opening, record: self.record, ..MatchConfig::new(rules, self.max_moves) };
        Ok(Lineup { config, contestants })
    }
}

/// Joins `name` to `folder`, and rejects a name that would escape from the folder.
fn inside(folder: &Path, name: &str) -> Result<PathBuf> {
    let is_inside = Path::new(name).components().all(|part| matches!(part, std::path::Component::Normal(_)));
    is_inside.then(|| folder.join(name)).ok_or_else(|| Error::input(format!("the lineup has a file named `{name}`")))
}
