//! Finds and reads the file that a script's `MODEL` names.

use std::path::Path;
use std::sync::Arc;

use plotwright_core::text::quoted_for_a_shell;
use plotwright_core::{Error, Result};
use plotwright_language::{Files, LoadedScript, MODEL, ModelChoice, ModelDeclaration};
use plotwright_model::{Model, ModelSource};

pub struct ModelFile {
    pub source: ModelSource,
    /// `None` if the model was not loaded, in which case the primitive `learned` is 0.
    pub model: Option<Arc<Model>>,
}

pub fn open(
    script: &LoadedScript,
    declaration: &ModelDeclaration,
    choice: &ModelChoice,
    files: &mut Files,
) -> Result<ModelFile> {
    let at_file = |error: Error| script.place_at_key(error.in_script(), &[MODEL, "file"]);
    let source = match choice {
        ModelChoice::Instead(path) => ModelSource::File(path.clone()),
        _ => files.find_model(&declaration.file, &script.units[declaration.unit].origin).map_err(at_file)?,
    };
    match choice {
        ModelChoice::Unread => return Ok(ModelFile { source, model: None }),
        ModelChoice::InMemory(model) => return Ok(ModelFile { source, model: Some(model.clone()) }),
        _ => {}
    }
    if let Some(path) = source.path() {
        files.note_model(path);
        if !path.exists() && matches!(choice, ModelChoice::IfTrained) {
            return Ok(ModelFile { source, model: None });
        }
        if !path.exists() {
            return Err(at_file(not_trained(path, script)));
        }
    }
    let model = source.load(&declaration.shape).map_err(at_file)?;
    Ok(ModelFile { source, model: Some(model) })
}

fn not_trained(path: &Path, script: &LoadedScript) -> Error {
    let name = script.units[script.units.len() - 1].origin.as_typed();
    Error::script(format!("there is no model {}", path.display()))
        .help(format!("make it with `plotwright train {}`", quoted_for_a_shell(&name)))
}
