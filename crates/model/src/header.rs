//! Plotwright's description of a model, which is stored as one JSON object in the safetensors metadata.

use std::collections::HashMap;

use plotwright_core::{Error, ErrorKind, Result};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::{History, Model, Precision, Shape};

const KEY: &str = "plotwright";
const VERSION: u64 = 2;

#[derive(Serialize, Deserialize)]
pub struct Header {
    version: u64,
    game: String,
    model: Map<String, Value>,
    /// The quantization scale: each stored integer is multiplied by this.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unit: Option<f32>,
    #[serde(default)]
    pub fingerprint: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub training: Option<History>,
}

pub fn damaged(name: &str, cause: impl std::fmt::Display) -> Error {
    Error::stored(format!("the model {name} is damaged: {cause}"))
        .help("put back a good copy; or give `file` a new name, and run `plotwright train`")
}

pub fn made_for_another(name: &str, difference: &str) -> Error {
    Error::stored(format!("the model {name} was made for {difference}")).help(
        "use the script and the rules that it was made with; or give `file` a new name, and run `plotwright train`",
    )
}

impl Header {
    pub fn metadata_of(model: &Model) -> serde_json::Result<HashMap<String, String>> {
        let header = Self {
            version: VERSION,
            game: model.shape.game.clone(),
            model: model.shape.keys(),
            unit: if let Precision::Quantized(unit) = model.precision { Some(unit) } else { None },
            fingerprint: Some(model.fingerprint.clone()),
            training: model.history.clone(),
        };
        Ok(HashMap::from([(KEY.to_owned(), serde_json::to_string(&header)?)]))
    }

    /// Parses the header, and fails unless the model was made for this shape. Also returns the model's own shape.
    pub fn read(metadata: Option<&HashMap<String, String>>, shape: &Shape, name: &str) -> Result<(Self, Shape)> {
        let Some(text) = metadata.and_then(|metadata| metadata.get(KEY)) else {
            return Err(Error::stored(format!("{name} is not a Plotwright model: its metadata has no `{KEY}`"))
                .help("give `file` another name; or write that metadata, as docs/learning.md shows"));
        };
        let in_metadata = |cause: serde_json::Error| damaged(name, format_args!("in its metadata, {cause}"));
        let fields: Value = serde_json::from_str(text).map_err(in_metadata)?;
        if let Some(version) = fields["version"].as_u64()
            && version > VERSION
        {
            return Err(Error::too_new(ErrorKind::Stored, name, version, VERSION));
        }
        let header: Self = serde_json::from_value(fields).map_err(in_metadata)?;
        let own =
            shape.as_stored(&header.model).map_err(|cause| damaged(name, format_args!("in its metadata, {cause}")))?;
        match header.difference(&own) {
            Some(difference) => Err(made_for_another(name, &difference)),
            None => Ok((header, own)),
        }
    }

    /// If the header does not match `shape`, says how, to complete the sentence "the model was made for ...".
    fn difference(&self, shape: &Shape) -> Option<String> {
        if !self.game.eq_ignore_ascii_case(&shape.game) {
            return Some(format!("{}, not {}", self.game, shape.game));
        }
        let keys = shape.keys();
        let is_unwanted = |key: &&str| !keys.contains_key(*key);
        for key in Shape::OPTIONAL_KEYS.into_iter().filter(is_unwanted) {
            if let Some(own) = self.model.get(key).filter(|&own| Some(own) != shape.usual_value(key).as_ref()) {
                return Some(format!("a `MODEL` with `{key}: {own}`"));
            }
        }
        for (key, wanted) in keys {
            let Some(own) = self.model.get(&key).cloned().or_else(|| shape.usual_value(&key)) else {
                return Some(format!("a `MODEL` without `{key}`"));
            };
            if own != wanted && key == "side" {
                return Some(format!("a board of size {own}, not {wanted}"));
            }
            if own != wanted && key == "situation" {
                return Some(format!("a script {} `situation`", if wanted == true { "with no" } else { "with a" }));
            }
            if own != wanted {
                return Some(format!("a `MODEL` with `{key}: {own}`"));
            }
        }
        None
    }
}
