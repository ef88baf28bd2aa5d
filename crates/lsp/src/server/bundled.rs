//! Gives each source a URI. A bundled script has no file, so the editor gets a temporary, read-only copy of it.

use std::path::Path;

use lsp_types::{Location, Url};
use plotwright_core::Registry;
use plotwright_core::text::{Place, Source};
use plotwright_language::ScriptSource;
use tempfile::TempDir;

use super::positions::LineIndex;

#[derive(Default)]
pub struct BundledCopies {
    folder: Option<TempDir>,
}

impl BundledCopies {
    pub fn location_of(&mut self, place: &Place) -> Option<Location> {
        Some(Location::new(self.uri_of(&place.source)?, LineIndex::of(&place.source).range(&place.span)))
    }

    /// The bundled strategy that the file at `path` is a temporary copy of, if any.
    pub fn original_of(&self, path: &Path, registry: &Registry) -> Option<ScriptSource> {
        if path.parent()? != self.folder.as_ref()?.path() {
            return None;
        }
        registry.strategy(path.file_stem()?.to_str()?).cloned().map(ScriptSource::Bundled)
    }

    fn uri_of(&mut self, source: &Source) -> Option<Url> {
        if !source.name().starts_with("<bundled>") {
            // A document that has never been saved is named by its URI.
            return Url::from_file_path(source.name()).ok().or_else(|| source.name().parse().ok());
        }
        if self.folder.is_none() {
            self.folder = TempDir::with_prefix("plotwright-bundled-").ok();
        }
        let path = self.folder.as_ref()?.path().join(source.file_name());
        if !path.exists() {
            std::fs::write(&path, source.text()).ok()?;
            // The copy is read-only, because editing it would not change the bundled script.
            let mut permissions = path.metadata().ok()?.permissions();
            permissions.set_readonly(true);
            std::fs::set_permissions(&path, permissions).ok()?;
        }
        Url::from_file_path(path).ok()
    }
}
