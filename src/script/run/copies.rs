//! The files that a strategy was loaded from, and copies of them.

use std::path::{Path, PathBuf};

use super::strategy::Strategy;
use crate::script::load::source::{ScriptSource, normalised};
use crate::text::Source;
use crate::{Result, stored};

struct Copy<'a> {
    /// Relative to the folder of copies.
    name: String,
    source: &'a Source,
}

struct LoadedFile<'a> {
    /// `None` unless it is on disk.
    path: Option<&'a Path>,
    source: &'a Source,
}

impl Strategy {
    /// Its own is last.
    fn files(&self) -> impl Iterator<Item = LoadedFile<'_>> {
        let script = &self.program().script;
        let data = script.data_files().map(|data| LoadedFile { path: Some(&data.path), source: &data.source });
        data.chain(script.units.iter().map(|unit| LoadedFile { path: unit.origin.path(), source: &unit.source }))
    }

    /// The script's own file, if it is one.
    pub(crate) fn path(&self) -> Option<&Path> {
        self.program().script.units.last()?.origin.path()
    }

    /// Every file on disk that it loads; its own is last.
    pub(crate) fn paths(&self) -> impl Iterator<Item = &Path> {
        self.files().filter_map(|file| file.path)
    }

    pub(crate) fn was_loaded_from(&self, source: &ScriptSource) -> bool {
        self.program().script.units.last().is_some_and(|unit| unit.origin == *source)
    }

    /// Whether the script loads this file as a parent or an import.
    pub(crate) fn builds_on(&self, path: &Path) -> bool {
        self.paths().filter(|&other| Some(other) != self.path()).any(|other| stored::is_same_file(other, path))
    }

    /// Copies every file that the script loads into `folder`, laid out as they were, and returns the
    /// script's own path there.
    pub(crate) fn copy_files(&self, folder: &Path) -> Result<String> {
        let mut copies = self.copies();
        for copy in &copies {
            stored::replace(&folder.join(&copy.name), copy.source.text().as_bytes())?;
        }
        Ok(copies.pop().map(|own| own.name).unwrap_or_default())
    }

    /// Whether `copy_files` would change no file that is there already.
    pub(crate) fn can_copy_files(&self, folder: &Path) -> bool {
        let is_free = |copy: &Copy<'_>| stored::is_free(&folder.join(&copy.name), &[copy.source.text()]);
        !folder.is_file() && self.copies().iter().all(is_free)
    }

    fn copies(&self) -> Vec<Copy<'_>> {
        let paths: Vec<PathBuf> = self.paths().filter_map(absolute).collect();
        let holds_all = |folder: &&Path| paths.iter().all(|path| path.starts_with(folder));
        let common = paths.first().and_then(|first| first.ancestors().skip(1).find(holds_all));
        let mut copies = Vec::new();
        for file in self.files() {
            let name = match (file.path.and_then(absolute), common) {
                (Some(path), Some(common)) => stored::portable(path.strip_prefix(common).unwrap_or(&path)),
                _ => format!("bundled/{}", file.source.file_name()),
            };
            copies.push(Copy { name, source: file.source });
        }
        copies
    }
}

fn absolute(path: &Path) -> Option<PathBuf> {
    std::path::absolute(path).ok().map(|path| normalised(&path))
}
