//! Where scripts come from, and which other files a script may load.

use std::path::{Component, Path, PathBuf};

use super::Strategy;
use crate::stored::{self, folder_of};
use crate::text::Source;
use crate::{Error, Result, registry};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ScriptSource {
    Bundled(&'static str),
    File(PathBuf),
    /// Given as a string; it can extend bundled strategies only.
    Text(Source),
}

/// The files that a load read or looked for, and what they held.
pub type Seen = Vec<(PathBuf, Option<Source>)>;

impl ScriptSource {
    /// A bare word is a bundled name if there is one; anything else is a path, relative to `folder`.
    pub fn find(name: &Path, folder: &Path) -> Result<Self> {
        let word = name.to_string_lossy();
        if let Some(bundled) = bundled(&word) {
            return Ok(bundled);
        }
        let path = folder.join(name);
        match [path.clone(), folder.join(format!("{word}.rhai"))].into_iter().find(|path| path.is_file()) {
            Some(path) => Ok(Self::File(path)),
            None if path.is_dir() => Err(Error::input(format!("{} is a folder, not a script", path.display()))),
            None if name.extension().is_some() || name.components().count() > 1 => {
                Err(Error::input(format!("there is no file {}", path.display())))
            }
            None => Err(Error::input(format!("`{word}` is neither a file nor a bundled strategy"))
                .suggest(&word, registry::strategies().map(|(name, _)| name))),
        }
    }

    /// The bundled name, or the file's stem.
    pub fn name(&self) -> String {
        match self {
            Self::Bundled(name) => (*name).to_owned(),
            Self::File(path) => path.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
            Self::Text(source) => source.name().to_owned(),
        }
    }

    pub fn read(&self) -> Result<Source> {
        match self {
            Self::Bundled(name) => {
                let text = registry::strategies().find(|known| known.0 == *name).map_or("", |known| known.1);
                Ok(Source::new(&format!("<bundled>/{name}.rhai"), text))
            }
            Self::File(path) => Source::read(path),
            Self::Text(source) => Ok(source.clone()),
        }
    }
}

fn bundled(name: &str) -> Option<ScriptSource> {
    registry::strategies().find(|known| known.0.eq_ignore_ascii_case(name)).map(|known| ScriptSource::Bundled(known.0))
}

/// Reads the files of one script, and remembers each attempt so that a watcher can follow them.
pub struct Files {
    /// The folders that imports and parents must lie under, with links resolved.
    roots: Vec<PathBuf>,
    pub seen: Seen,
}

impl Files {
    pub fn new(script: &ScriptSource, root: Option<&Path>) -> Self {
        let mut roots: Vec<PathBuf> = root.iter().filter_map(|root| root.canonicalize().ok()).collect();
        if let ScriptSource::File(path) = script {
            roots.extend(folder_of(path).canonicalize());
        }
        Self { roots, seen: Vec::new() }
    }

    pub fn read(&mut self, origin: &ScriptSource) -> Result<Source> {
        let source = origin.read();
        if let ScriptSource::File(path) = origin {
            self.seen.push((path.clone(), source.as_ref().ok().cloned()));
        }
        source
    }

    /// What `from` means by `name` in an `import`, or in `EXTENDS`, where bundled names come first.
    pub fn resolve(&mut self, name: &str, from: &ScriptSource, is_parent: bool) -> Result<ScriptSource> {
        if let Some(bundled) = bundled(name).filter(|_| is_parent) {
            return Ok(bundled);
        }
        let names = || registry::strategies().map(|known| known.0).filter(|_| is_parent && !name.contains(['.', '/']));
        let ScriptSource::File(from) = from else {
            return Err(
                Error::script(format!("cannot load `{name}` from a script that is not a file")).suggest(name, names())
            );
        };
        let mut file = name.to_owned() + if name.to_lowercase().ends_with(".rhai") { "" } else { ".rhai" };
        let folder = from.parent().unwrap_or(from);
        // A backslash separates folders, as on Windows, unless a file really has one in its name.
        if !folder.join(&file).is_file() {
            file = file.replace('\\', "/");
        }
        let path = folder.join(&file);
        let is_inside = |path: &Path| self.roots.iter().any(|root| path.starts_with(root));
        // A missing file outside gets the same answer as one that exists, so that scripts cannot probe.
        let real = path
            .canonicalize()
            .or_else(|_| folder_of(from).canonicalize().map(|folder| normalised(&folder.join(&file))));
        if !real
            .is_ok_and(|real| is_inside(&real) && real.extension().is_some_and(|ext| ext.eq_ignore_ascii_case("rhai")))
        {
            return Err(Error::script(format!("`{name}` is not a .rhai file under the script's folder"))
                .help("move it there, or allow a wider folder with `--script-root DIR`"));
        }
        if !path.is_file() {
            self.seen.push((path.clone(), None));
            return Err(Error::script(format!("there is no file {}", path.display())).suggest(name, names()));
        }
        Ok(ScriptSource::File(path))
    }
}

impl Strategy {
    /// Copies every file that the script loads into `folder`, laid out as they were, and returns the
    /// script's own path there.
    pub(crate) fn copy_files(&self, folder: &Path) -> Result<String> {
        let mut copies = self.copies();
        for (name, source) in &copies {
            stored::replace(&folder.join(name), source.text().as_bytes())?;
        }
        Ok(copies.pop().map(|(name, _)| name).unwrap_or_default())
    }

    /// Whether `copy_files` would change no file that is there already.
    pub(crate) fn can_copy_files(&self, folder: &Path) -> bool {
        let is_free = |(name, source): &(String, &Source)| stored::is_free(&folder.join(name), &[source.text()]);
        !folder.is_file() && self.copies().iter().all(is_free)
    }

    /// Each file with the relative path of its copy.
    fn copies(&self) -> Vec<(String, &Source)> {
        let absolute = |origin: &ScriptSource| {
            if let ScriptSource::File(path) = origin {
                std::path::absolute(path).ok().map(|path| normalised(&path))
            } else {
                None
            }
        };
        let files = &self.program().files;
        let paths: Vec<PathBuf> = files.iter().filter_map(|file| absolute(&file.0)).collect();
        let common = paths.first().and_then(|first| {
            first.ancestors().skip(1).find(|common| paths.iter().all(|path| path.starts_with(common)))
        });
        let mut copies = Vec::new();
        for (origin, source) in files {
            let name = match (absolute(origin), common) {
                (Some(path), Some(common)) => stored::portable(path.strip_prefix(common).unwrap_or(&path)),
                _ => format!("bundled/{}", source.file_name()),
            };
            copies.push((name, source));
        }
        copies
    }

    /// The script's own file, if it is one.
    pub(crate) fn path(&self) -> Option<&Path> {
        match self.program().files.last() {
            Some((ScriptSource::File(path), _)) => Some(path),
            _ => None,
        }
    }

    /// Whether the script loads this file as a parent or an import.
    pub(crate) fn builds_on(&self, path: &Path) -> bool {
        let is_it = |origin: &ScriptSource| matches!(origin, ScriptSource::File(own) if own.canonicalize().ok() == path.canonicalize().ok());
        self.program().files.iter().rev().skip(1).any(|file| is_it(&file.0))
    }
}

/// The scripts directly inside a folder, in order of name. Editors' hidden files are left out.
pub fn scripts_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let is_script = |path: &PathBuf| {
        let is_hidden = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        !is_hidden && path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("rhai")) && path.is_file()
    };
    let mut paths: Vec<PathBuf> = folder
        .read_dir()
        .map_err(Error::io("read", folder))?
        .flatten()
        .map(|entry| entry.path())
        .filter(is_script)
        .collect();
    paths.sort();
    Ok(paths)
}

fn normalised(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for component in path.components() {
        match component {
            Component::ParentDir => _ = plain.pop(),
            other => plain.push(other),
        }
    }
    plain
}
