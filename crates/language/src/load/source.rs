//! Where a script comes from: a file, a bundled strategy, a string, or a Python class.

use std::path::{Component, Path, PathBuf};

use plotwright_core::text::{Source, has_extension};
use plotwright_core::{Error, NamedText, Registry, Result, name_of_game};
use plotwright_files::read_source;

use crate::python::PythonObject;
use crate::python::files::agent_files_in;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ScriptSource {
    Bundled(NamedText),
    /// A Rhai file, or a Python file with one agent class.
    File(PathBuf),
    /// A script given as a string. It has no folder, so it can extend only bundled strategies.
    Text(Source),
    /// A script from a notebook's cell. It loads files as if it lay in the working directory.
    Cell(Source),
    /// One of the classes in a Python file, which the user names as `mine.py:Class`.
    Class {
        file: PathBuf,
        name: String,
    },
    /// A Python agent in memory.
    Object(PythonObject),
}

impl ScriptSource {
    /// Finds a strategy: first as a file relative to `folder`, with or without `.rhai`, and then as a bundled one.
    pub fn find(name: &Path, folder: &Path, registry: &Registry) -> Result<Self> {
        let word = name.to_string_lossy();
        let path = folder.join(name);
        if let Some((file, class)) = word.rsplit_once(':')
            && has_extension(Path::new(file), "py")
        {
            Self::find(Path::new(file), folder, registry)?;
            return Ok(Self::Class { file: folder.join(file), name: class.to_owned() });
        }
        let mut places = vec![path.clone(), folder.join(format!("{word}.rhai"))];
        if registry.strategy(&word).is_some() {
            // A file with no extension, such as an executable, must not shadow a bundled strategy.
            places.remove(0);
        }
        let file = places.into_iter().find(|path| path.is_file());
        if let Some(file) = file {
            if name_of_game(&file).is_some() {
                return Err(Error::input(format!("{} is a game, not a strategy", file.display()))
                    .help("name strategies that play it; one that lies elsewhere finds it by `--rules FILE`"));
            }
            if let Some(language) = other_language(&file) {
                let message = format!("{} is {language}, and a strategy is a Rhai or Python file", file.display());
                let as_a_bot = format!("if it is a bot that reads lines (docs/bots.md), enter it as `run:{word}`");
                return Err(Error::input(message)
                    .help(format!("`plotwright new mine.rhai` writes one to start from; {as_a_bot}")));
            }
            return Ok(Self::File(file));
        }
        if let Some(bundled) = registry.strategy(&word) {
            return Ok(Self::Bundled(bundled.clone()));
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

    /// The script's short name. For a file, this is its name without the extension.
    pub fn name(&self) -> String {
        match self {
            Self::Bundled(bundled) => bundled.name.to_string(),
            Self::File(path) => path.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
            Self::Text(source) | Self::Cell(source) => source.name().to_owned(),
            Self::Class { name, .. } | Self::Object(PythonObject { name, .. }) => name.clone(),
        }
    }

    /// The argument that would name this script on the command line.
    pub fn as_typed(&self) -> String {
        match self {
            Self::File(path) => path.to_string_lossy().into_owned(),
            Self::Class { file, name } => format!("{}:{name}", file.display()),
            _ => self.name(),
        }
    }

    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::File(path) | Self::Class { file: path, .. } => Some(path),
            _ => None,
        }
    }

    /// The folder that the names of other files are relative to. It is empty for the working directory.
    pub fn folder(&self) -> Option<&Path> {
        match self {
            Self::Cell(_) => Some(Path::new("")),
            Self::Object(agent) => Some(&agent.folder),
            _ => self.path().map(|path| path.parent().unwrap_or(path)),
        }
    }

    pub fn is_python(&self) -> bool {
        matches!(self, Self::Object(_)) || self.path().is_some_and(|path| has_extension(path, "py"))
    }

    pub fn read(&self) -> Result<Source> {
        match self {
            Self::Bundled(bundled) => Ok(Source::new(&format!("<bundled>/{}.rhai", bundled.name), &bundled.text)),
            Self::File(path) | Self::Class { file: path, .. } => read_source(path),
            Self::Text(source) | Self::Cell(source) => Ok(source.clone()),
            Self::Object(object) => Err(Error::input(format!("`{}` is in memory, and has no file", object.name))),
        }
    }
}

/// Lists the Rhai scripts directly inside a folder, sorted by name. Games and hidden files are left out.
pub fn scripts_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = visible_files_in(folder)?;
    paths.retain(|path| has_extension(path, "rhai") && name_of_game(path).is_none());
    Ok(paths)
}

/// Like `scripts_in`, with the Python files that look like agents too.
pub fn strategies_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = [scripts_in(folder)?, agent_files_in(folder)?].concat();
    paths.sort();
    Ok(paths)
}

pub fn visible_files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in folder.read_dir().map_err(Error::io("read", folder))?.flatten() {
        if !entry.file_name().as_encoded_bytes().starts_with(b".") && entry.path().is_file() {
            paths.push(entry.path());
        }
    }
    paths.sort();
    Ok(paths)
}

/// Guesses from the extension which other language a file is in, to tell users that it cannot be a strategy.
fn other_language(path: &Path) -> Option<&'static str> {
    const LANGUAGES: [(&str, &[&str]); 7] = [
        ("a notebook", &["ipynb"]),
        ("JavaScript", &["js", "mjs", "ts"]),
        ("C or C++", &["c", "cc", "cpp"]),
        ("Rust", &["rs"]),
        ("Java", &["java", "jar"]),
        ("Lua", &["lua"]),
        ("a program", &["exe", "sh"]),
    ];
    let is_of = |endings: &[&str]| endings.iter().any(|ending| has_extension(path, ending));
    LANGUAGES.iter().find(|(_, endings)| is_of(endings)).map(|&(language, _)| language)
}

/// Resolves the `..` components of a path lexically, without asking the file system.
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
