//! Where scripts come from.

use std::path::{Component, Path, PathBuf};

use crate::game::{NamedText, Registry, name_of_game};
use crate::text::{Source, has_extension};
use crate::{Error, Result};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ScriptSource {
    Bundled(NamedText),
    File(PathBuf),
    /// Given as a string; it can extend bundled strategies only.
    Text(Source),
}

impl ScriptSource {
    /// A bare word is a bundled name, unless that yields to a file. Anything else is a path, relative to `folder`.
    pub fn find(name: &Path, folder: &Path, registry: &Registry) -> Result<Self> {
        let word = name.to_string_lossy();
        let path = folder.join(name);
        let file = [path.clone(), folder.join(format!("{word}.rhai"))].into_iter().find(|path| path.is_file());
        if let Some(bundled) = registry.strategy(&word)
            && !(file.is_some() && registry.yields_to_files(bundled))
        {
            return Ok(Self::Bundled(bundled.clone()));
        }
        if let Some(file) = file {
            if name_of_game(&file).is_some() {
                return Err(Error::input(format!("{} is a game, not a strategy", file.display()))
                    .help("name strategies that play it; one that lies elsewhere finds it by `--rules FILE`"));
            }
            return Ok(Self::File(file));
        }
        if path.is_dir() {
            return Err(Error::input(format!("{} is a folder, not a script", path.display())));
        }
        if name.extension().is_some() || name.components().count() > 1 {
            return Err(Error::input(format!("there is no file {}", path.display())));
        }
        let error = Error::input(format!("`{word}` is neither a file nor a bundled strategy"));
        if registry.game_names().any(|game| game.eq_ignore_ascii_case(&word)) {
            return Err(error.help("it is a game; `plotwright list` shows the strategies that play it"));
        }
        Err(error.suggest(&word, registry.strategy_names()))
    }

    /// The bundled name, or the file's stem.
    pub fn name(&self) -> String {
        match self {
            Self::Bundled(bundled) => bundled.name.to_string(),
            Self::File(path) => path.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
            Self::Text(source) => source.name().to_owned(),
        }
    }

    /// As a command line names it.
    pub fn as_typed(&self) -> String {
        self.path().map_or_else(|| self.name(), |path| path.to_string_lossy().into_owned())
    }

    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::File(path) => Some(path),
            _ => None,
        }
    }

    pub fn read(&self) -> Result<Source> {
        match self {
            Self::Bundled(bundled) => Ok(Source::new(&format!("<bundled>/{}.rhai", bundled.name), &bundled.text)),
            Self::File(path) => Source::read(path),
            Self::Text(source) => Ok(source.clone()),
        }
    }
}

/// The scripts directly inside a folder, in order of name. Games, and editors' hidden files, are left out.
pub fn scripts_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in folder.read_dir().map_err(Error::io("read", folder))?.flatten() {
        let path = entry.path();
        let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        if !is_hidden && has_script_extension(&path) && name_of_game(&path).is_none() && path.is_file() {
            paths.push(path);
        }
    }
    paths.sort();
    Ok(paths)
}

pub fn has_script_extension(path: &Path) -> bool {
    has_extension(path, "rhai")
}

/// Without any `..`, and without asking the file system.
pub fn normalised(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for component in path.components() {
        if component == Component::ParentDir {
            plain.pop();
        } else {
            plain.push(component);
        }
    }
    plain
}
