//! Where an editor finds a text. A bundled one has no file, so it gets a copy that lasts as long as the server.

use std::path::Path;

use lsp_types::{Location, Url};
use plotwright_core::Registry;
use plotwright_core::text::{Place, Source};
use plotwright_language::ScriptSource;
use tempfile::TempDir;

use super::positions::Lines;

#[derive(Default)]
pub struct BundledCopies {
    folder: Option<TempDir>,
}

impl BundledCopies {
    pub fn location_of(&mut self, place: &Place) -> Option<Location> {
        Some(Location::new(self.address_of(&place.source)?, Lines::of(&place.source).range(&place.span)))
    }

    /// The bundled strategy that this file is the copy of.
    pub fn original_of(&self, path: &Path, registry: &Registry) -> Option<ScriptSource> {
        if path.parent()? != self.folder.as_ref()?.path() {
            return None;
        }
        registry.strategy(path.file_stem()?.to_str()?).cloned().map(ScriptSource::Bundled)
    }

    fn address_of(&mut self, source: &Source) -> Option<Url> {
        if !source.name().starts_with("<bundled>") {
            // A text that is no file yet goes by its address.
            return Url::from_file_path(source.name()).ok().or_else(|| source.name().parse().ok());
        }
        if self.folder.is_none() {
            self.folder = TempDir::with_prefix("plotwright-bundled-").ok();
        }
        let path = self.folder.as_ref()?.path().join(source.file_name());
        if !path.exists() {
            std::fs::write(&path, source.text()).ok()?;
            // An edit there would change nothing.
            let mut permissions = path.metadata().ok()?.permissions();
            permissions.set_readonly(true);
            std::fs::set_permissions(&path, permissions).ok()?;
        }
        Url::from_file_path(path).ok()
    }
}
