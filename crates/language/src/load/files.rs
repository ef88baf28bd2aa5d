//! Finds and reads the files that a script refers to, and confines it to the folders that it may load from.

use std::path::{Path, PathBuf};

use plotwright_core::text::{Source, has_extension};
use plotwright_core::{Error, GameText, Result, limits};
use plotwright_files::{folder_of, game_file_in, is_same_file, is_text_of, read_game, read_source, unsaved_game};
use plotwright_model::{FileStamp, ModelSource};

use super::options::LoadOptions;
use super::source::{ScriptSource, normalised};
use crate::python;
use crate::python::Imported;

/// A file that was read, or looked for, while a script was loading.
#[derive(Clone, PartialEq)]
pub struct SeenFile {
    pub path: PathBuf,
    pub content: Content,
}

/// A snapshot of a file, for detecting changes. It holds `None` if the file could not be read.
#[derive(Clone, PartialEq)]
pub enum Content {
    Text(Option<Source>),
    /// A model is too large to read at every check for changes, so only its `FileStamp` is kept.
    Model(Option<FileStamp>),
}

impl SeenFile {
    pub fn reread(&self) -> Self {
        let content = match self.content {
            Content::Text(_) => Content::Text(read_source(&self.path).ok()),
            Content::Model(_) => Content::Model(FileStamp::of(&self.path)),
        };
        Self { path: self.path.clone(), content }
    }
}

/// Reads the files of one script, and records each attempt so that a file watcher knows which paths to watch.
pub struct Files {
    pub(super) options: LoadOptions,
    /// The folders that imports and parents must lie under, with symbolic links resolved.
    roots: Vec<PathBuf>,
    /// The texts given to `replace`, which take the place of the sources with the same names.
    replacements: Vec<Source>,
    pub seen: Vec<SeenFile>,
    pub has_python: bool,
}

impl Files {
    pub fn new(script: &ScriptSource, options: &LoadOptions) -> Self {
        let folders = [options.script_root.as_deref(), script.folder()];
        let mut roots: Vec<PathBuf> = folders.into_iter().flatten().filter_map(|path| real(path).ok()).collect();
        if let Some(home) = &options.home {
            // The script's folder may itself be a symbolic link to another entrant's.
            let allowed = [Some(home), options.script_root.as_ref()].map(|path| path?.canonicalize().ok());
            roots.retain(|root| allowed.iter().flatten().any(|allowed| root.starts_with(allowed)));
        }
        let has_python = script.is_python();
        Self { options: options.clone(), roots, replacements: Vec::new(), seen: Vec::new(), has_python }
    }

    /// Makes later reads return this text in place of the source with the same name.
    pub fn replace(&mut self, source: Source) {
        self.replacements.retain(|known| known.name() != source.name());
        self.replacements.push(source);
    }

    pub fn read(&mut self, origin: &ScriptSource) -> Result<Source> {
        let source = origin.path().and_then(|path| self.unsaved_text(path)).map_or_else(|| origin.read(), Ok);
        if let Some(path) = origin.path() {
            self.note(path, Content::Text(source.as_ref().ok().cloned()));
        }
        if let (Some(home), Some(path)) = (&self.options.home, origin.path())
            && path.canonicalize().is_ok_and(|real| !self.may_load(&real, "rhai"))
        {
            let message =
                format!("{} is a link to something other than a script in {}", path.display(), home.display());
            return Err(Error::script(message).help("hand in the file itself"));
        }
        let source = source?;
        Ok(self.replacements.iter().find(|known| known.name() == source.name()).cloned().unwrap_or(source))
    }

    /// Runs a Python file, or takes a class from memory. Every Python file that it reads is watched from then on.
    pub fn import_class(&mut self, origin: &ScriptSource) -> Imported {
        let failure = |error: Error| Imported { files: Vec::new(), class: Err(error) };
        if let Some(path) = origin.path() {
            let own = self.unsaved_text(path).map_or_else(|| read_source(path), Ok);
            self.note(path, Content::Text(own.as_ref().ok().cloned()));
            if let Err(error) = own {
                return failure(error);
            }
        }
        if !self.options.runs_python {
            return failure(python::not_allowed(origin));
        }
        let imported = python::interpreter_for(&origin.as_typed())
            .map_or_else(failure, |interpreter| interpreter.import(origin, &self.options.unsaved));
        for (path, source) in &imported.files {
            path.iter().for_each(|path| self.note(path, Content::Text(Some(source.clone()))));
        }
        imported
    }

    pub fn read_data(&mut self, path: &Path) -> Result<Source> {
        let source = read_source(path);
        self.note(path, Content::Text(source.as_ref().ok().cloned()));
        source
    }

    pub fn too_many() -> Error {
        Error::script(format!("a script may load at most {} files", limits::SCRIPT_FILES))
    }

    /// Resolves the `EXTENDS` of the script `from`. A file other than `from` wins over a bundled strategy.
    pub fn find_parent(&mut self, name: &str, from: &ScriptSource) -> Result<ScriptSource> {
        let registry = self.options.registry.clone();
        let Some(bundled) = registry.strategy(name) else {
            let could_be_bundled = !name.contains(['.', '/']);
            let names: Vec<&str> = if could_be_bundled { registry.strategy_names().collect() } else { Vec::new() };
            return self.find_file(name, "rhai", from, &names).map(ScriptSource::File);
        };
        if !matches!(from, ScriptSource::Bundled(_))
            && let Ok(path) = self.find_file(name, "rhai", from, &[])
            && !from.path().is_some_and(|own| is_same_file(own, &path))
        {
            return Ok(ScriptSource::File(path));
        }
        if !self.options.allow_bundled && !matches!(from, ScriptSource::Bundled(_)) {
            let message = format!("`{name}` is a bundled strategy, and this tournament lets no entrant build on one");
            return Err(Error::script(message).help("write its weights and hooks yourself"));
        }
        Ok(ScriptSource::Bundled(bundled.clone()))
    }

    /// Resolves the name in an `import` of the script `from`.
    pub fn find_import(&mut self, name: &str, from: &ScriptSource) -> Result<ScriptSource> {
        self.find_file(name, "rhai", from, &[]).map(ScriptSource::File)
    }

    /// Resolves the name in a `load` call of the script `from`.
    pub fn find_data(&mut self, name: &str, from: &ScriptSource) -> Result<PathBuf> {
        let path = Path::new(name);
        if path.extension().is_some() && !has_extension(path, "json") {
            return Err(Error::script(format!("`load` reads only .json files, and `{name}` is not one")));
        }
        self.find_file(name, "json", from, &[])
    }

    /// Resolves the `file` of a `MODEL` in the script `from`. The file need not exist yet.
    pub fn find_model(&self, name: &str, from: &ScriptSource) -> Result<ModelSource> {
        if !matches!(from, ScriptSource::Bundled(_)) {
            return self.allowed_path(name, plotwright_model::EXTENSION, from, &[]).map(ModelSource::File);
        }
        Ok(self.options.registry.model(name).map_or_else(|| ModelSource::File(name.into()), ModelSource::BuiltIn))
    }

    /// Reads the named game's file if it lies beside `from`, or, for an entrant with a `home`, beside that folder.
    pub fn find_game(&self, name: &str, from: &ScriptSource) -> Result<Option<GameText>> {
        if let Some(home) = &self.options.home {
            return game_file_in(folder_of(home), name).map(|path| read_game(&path)).transpose();
        }
        let Some(folder) = from.folder() else { return Ok(None) };
        let Some(path) = game_file_in(folder, name) else { return Ok(None) };
        let file = path.file_name().unwrap_or_default().to_string_lossy();
        let game = read_game(&self.allowed_path(&file, "rhai", from, &[])?)?;
        let path = game.path.as_deref().unwrap_or(&path);
        self.unsaved_text(path).map_or(Ok(game.clone()), |text| unsaved_game(path, &text)).map(Some)
    }

    pub fn note_model(&mut self, path: &Path) {
        self.note(path, Content::Model(FileStamp::of(path)));
    }

    fn unsaved_text(&self, path: &Path) -> Option<Source> {
        self.options.unsaved.iter().find(|text| is_text_of(text, path)).cloned()
    }

    fn find_file(&mut self, name: &str, extension: &str, from: &ScriptSource, suggestions: &[&str]) -> Result<PathBuf> {
        let path = self.allowed_path(name, extension, from, suggestions)?;
        if !path.is_file() {
            self.note(&path, Content::Text(None));
            return Err(Error::script(format!("there is no file {}", path.display())).suggest(name, suggestions));
        }
        Ok(path)
    }

    /// Returns the path that `name` refers to, which need not exist. Fails if the script may not load from there.
    fn allowed_path(&self, name: &str, extension: &str, from: &ScriptSource, suggestions: &[&str]) -> Result<PathBuf> {
        let Some(folder) = from.folder() else {
            let error = Error::script(format!("cannot load `{name}` from a script that is not a file"));
            return Err(error.suggest(name, suggestions));
        };
        let mut file = name.to_owned();
        let ending = format!(".{extension}");
        if !name.to_lowercase().ends_with(&ending) {
            file += &ending;
        }
        // A backslash separates folders, as on Windows, unless a file really has one in its name.
        if !folder.join(&file).is_file() {
            file = file.replace('\\', "/");
        }
        let path = folder.join(&file);
        // A forbidden path gets the same error whether or not it exists, so that scripts cannot probe for files.
        let as_if_there = |_| real(folder).map(|folder| normalised(&folder.join(&file)));
        if !path.canonicalize().or_else(as_if_there).is_ok_and(|real| self.may_load(&real, extension)) {
            return Err(Error::script(format!("`{name}` is not a {ending} file under the script's folder"))
                .help("move it there, or allow a wider folder with `--script-root DIR`"));
        }
        Ok(path)
    }

    fn may_load(&self, real: &Path, extension: &str) -> bool {
        has_extension(real, extension) && self.roots.iter().any(|root| real.starts_with(root))
    }

    fn note(&mut self, path: &Path, content: Content) {
        if self.seen.iter().all(|seen| seen.path != path) {
            self.seen.push(SeenFile { path: path.to_owned(), content });
        }
    }
}

/// A folder's path with symbolic links resolved. An empty path is the working directory.
fn real(folder: &Path) -> std::io::Result<PathBuf> {
    folder.join(".").canonicalize()
}
