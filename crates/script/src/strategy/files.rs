//! The files that a strategy was loaded from, and copies of them.

use std::path::{Path, PathBuf};

use plotwright_core::Result;
use plotwright_core::text::Source;
use plotwright_files::stored;
use plotwright_language::{ScriptSource, normalised};
use plotwright_model::Model;

use super::loaded::Strategy;

pub struct FileCopy<'a> {
    /// The copy's path, relative to the folder that the copies go in.
    pub name: String,
    pub source: &'a Source,
}

impl Strategy {
    /// Every file that the script loads, with its path if it is on disk. The script's own file is last.
    fn files(&self) -> impl Iterator<Item = (Option<&Path>, &Source)> {
        let script = &self.program().script;
        let data = script.data_files().map(|data| (Some(&*data.path), &data.source));
        let rhai = script.units.iter().filter(|unit| unit.stand_in.is_none());
        let python = self.stand_in().into_iter().flat_map(|stand_in| &stand_in.files);
        data.chain(rhai.map(|unit| (unit.origin.path(), &unit.source)))
            .chain(python.map(|(path, source)| (path.as_deref(), source)))
    }

    /// The path of the script's own file, if it was loaded from disk.
    pub fn path(&self) -> Option<&Path> {
        self.program().script.units.last()?.origin.path()
    }

    /// The paths of the source and data files that the script loads from disk. The script's own is last.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.files().filter_map(|(path, _)| path)
    }

    pub fn was_loaded_from(&self, source: &ScriptSource) -> bool {
        self.program().script.units.last().is_some_and(|unit| unit.origin == *source)
    }

    /// The texts of the files in `paths`, in the same order. Bundled parents are left out.
    pub fn texts_on_disk(&self) -> impl Iterator<Item = &Source> {
        self.files().filter_map(|(path, source)| path.and(Some(source)))
    }

    /// Whether the script loads this file as a parent or an import.
    pub fn builds_on(&self, path: &Path) -> bool {
        self.paths().filter(|&other| Some(other) != self.path()).any(|other| stored::is_same_file(other, path))
    }

    /// The path of the model's file, unless the script that declares the model is bundled.
    pub fn model_path(&self) -> Option<&Path> {
        let program = self.program();
        let declared_in = &program.script.units[program.declarations.model.as_ref()?.unit];
        declared_in.origin.folder().and(self.model_source()?.path())
    }

    /// The name of the parent script that declares the model, or `None` if this script declares it or has none.
    pub fn parent_declaring_model(&self) -> Option<String> {
        let units = &self.program().script.units;
        let owner = self.declarations().model.as_ref()?.unit;
        (owner + 1 < units.len()).then(|| units[owner].origin.name())
    }

    /// Copies every text that the script loads into `folder`, laid out as they were, and returns the
    /// script's own path there.
    pub fn copy_texts(&self, folder: &Path) -> Result<String> {
        let mut copies = self.copies();
        for copy in &copies {
            stored::replace(&folder.join(&copy.name), copy.source.text().as_bytes())?;
        }
        Ok(copies.pop().map(|own| own.name).unwrap_or_default())
    }

    /// Like `copy_texts`, but also copies the model.
    pub fn copy_files(&self, folder: &Path) -> Result<String> {
        if let (Some(model), Some(name)) = (self.model(), self.name_of_copy(self.model_path())) {
            plotwright_model::write_file(model, &folder.join(name))?;
        }
        self.copy_texts(folder)
    }

    /// Whether `copy_files` can run without changing any existing file.
    pub fn can_copy_files(&self, folder: &Path) -> bool {
        if let (Some(model), Some(name)) = (self.model(), self.name_of_copy(self.model_path())) {
            let path = folder.join(name);
            let is_same = |there: Model| there.fingerprint == model.fingerprint;
            if path.exists() && !plotwright_model::read_file(&path, &model.shape).is_ok_and(is_same) {
                return false;
            }
        }
        let is_free = |copy: &FileCopy<'_>| stored::is_free(&folder.join(&copy.name), &[copy.source.text()]);
        !folder.is_file() && self.copies().iter().all(is_free)
    }

    /// Every text that the script loads, with the name for its copy. The script's own is last.
    pub fn copies(&self) -> Vec<FileCopy<'_>> {
        let name = |path, source: &Source| {
            let file = source.file_name();
            self.name_of_copy(path).unwrap_or_else(|| match self.program().script.units.last() {
                Some(own) if matches!(&own.origin, ScriptSource::Cell(cell) if cell == source) => {
                    "cell.rhai".to_owned()
                }
                _ if self.stand_in().is_some() && file.ends_with(".py") => file.to_owned(),
                _ => format!("bundled/{file}"),
            })
        };
        self.files().map(|(path, source)| FileCopy { name: name(path, source), source }).collect()
    }

    /// Makes `path` relative to the deepest folder that holds all of the strategy's files.
    pub fn name_of_copy(&self, path: Option<&Path>) -> Option<String> {
        let path = absolute(path?)?;
        let mut all: Vec<PathBuf> = self.paths().chain(self.model_path()).filter_map(absolute).collect();
        if self.path().is_none() {
            // A script from memory names its files from the working directory, so the copies must be laid out so too.
            all.extend(absolute(Path::new("cell.rhai")));
        }
        let common = path.ancestors().skip(1).find(|folder| all.iter().all(|path| path.starts_with(folder)))?;
        Some(stored::portable(path.strip_prefix(common).ok()?))
    }
}

fn absolute(path: &Path) -> Option<PathBuf> {
    std::path::absolute(path).ok().map(|path| normalised(&path))
}
