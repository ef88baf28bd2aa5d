//! Where a script comes from: a file, a bundled strategy or a string.

use std::path::{Component, Path, PathBuf};

use plotwright_core::text::{Source, has_extension};
use plotwright_core::{Error, NamedText, Registry, Result, name_of_game};
use plotwright_files::read_source;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ScriptSource {
    Bundled(NamedText),
    File(PathBuf),
    /// A script given as a string. It has no folder, so it can extend only bundled strategies.
    Text(Source),
}

impl ScriptSource {
    /// Finds a strategy: first as a file relative to `folder`, with or without `.rhai`, and then as a bundled one.
    pub fn find(name: &Path, folder: &Path, registry: &Registry) -> Result<Self> {
        let word = name.to_string_lossy();
        let path = folder.join(name);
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
                return Err(Error::input(format!("{} is {language}, and a strategy is a Rhai script", file.display()))
                    .help("`plotwright new mine.rhai` writes one to start from; docs/scripts.md shows the language"));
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
            Self::Text(source) => source.name().to_owned(),
        }
    }

    /// The argument that would name this script on the command line.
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
            Self::File(path) => read_source(path),
            Self::Text(source) => Ok(source.clone()),
        }
    }
}

/// Lists the scripts directly inside a folder, sorted by name. Games and hidden files are left out.
pub fn scripts_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in folder.read_dir().map_err(Error::io("read", folder))?.flatten() {
        let path = entry.path();
        let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        if !is_hidden && has_extension(&path, "rhai") && name_of_game(&path).is_none() && path.is_file() {
            paths.push(path);
        }
    }
    paths.sort();
    Ok(paths)
}

/// Guesses from the extension which other language a file is in, to tell users that strategies must be in Rhai.
fn other_language(path: &Path) -> Option<&'static str> {
    const LANGUAGES: [(&str, &[&str]); 7] = [
        ("Python", &["py", "ipynb"]),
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
