//! Recognises the files of outside bots, without running any of them.

use std::collections::HashSet;
use std::io::Read;
use std::path::{Path, PathBuf};

use plotwright_core::text::{grouped, has_extension};
use plotwright_core::{Error, Result, limits};
use plotwright_files::{folder_of, read_source};

use super::folders::{contents, name_of};

/// The prefix of the protocol that a bot in a folder of entrants speaks.
pub const RUN_PREFIX: &str = "run:";
/// Only this much of a file is read to tell what it is and which other files it needs.
const BYTES_READ: u64 = 16 << 20;
/// How many levels of folders are searched for the files that a bot needs.
const DEEPEST: usize = 4;
/// How a file that can be executed starts: a script, then a binary for Linux, macOS or Windows.
const EXECUTABLE_STARTS: [&[u8]; 4] = [b"#!", b"\x7fELF", b"\xcf\xfa\xed\xfe", b"MZ"];

/// A language whose source files can be entered as they are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Language {
    Python,
    JavaScript,
    Java,
    C,
    Cpp,
    Shell,
}

impl Language {
    pub fn of(path: &Path) -> Option<Self> {
        Some(match &*path.extension()?.to_string_lossy().to_lowercase() {
            "py" => Self::Python,
            "js" | "mjs" | "cjs" => Self::JavaScript,
            "java" => Self::Java,
            "c" | "h" => Self::C,
            "cc" | "cpp" | "hpp" => Self::Cpp,
            "sh" => Self::Shell,
            _ => return None,
        })
    }

    /// Whether a file with this text is a bot's main file, and not a module.
    pub fn is_main(self, text: &str) -> bool {
        let signs: &[&str] = match self {
            Self::Python => &["stdin", "input(", "open(0"],
            Self::JavaScript => &["stdin", "readFileSync(0", "readSync(0"],
            Self::Java => &["System.in"],
            Self::C | Self::Cpp => &["int main", "void main", "\nmain("],
            Self::Shell => return true,
        };
        signs.iter().any(|sign| text.contains(sign))
    }
}

/// A file that can be run, and so may be a bot.
pub struct ProgramFile {
    pub path: PathBuf,
    /// False for a shell script or an executable, which may be only a wrapper or the result of a build.
    pub is_source: bool,
    /// Whether it has the word `moves`, as a bot does that reads its legal moves.
    pub names_moves: bool,
}

impl ProgramFile {
    /// Lists the programs directly in a folder. An executable is left out if its source is there too.
    pub fn all_in(folder: &Path) -> Result<Vec<Self>> {
        let mut found: Vec<Self> = contents(folder)?.into_iter().filter_map(Self::of).collect();
        let sources: HashSet<PathBuf> =
            found.iter().filter(|file| file.is_source).map(|file| file.path.with_extension("")).collect();
        found.retain(|file| file.is_source || !sources.contains(&file.path.with_extension("")));
        Ok(found)
    }

    fn of(path: PathBuf) -> Option<Self> {
        let language = Language::of(&path);
        let may_be_executable =
            path.extension().is_none() || has_extension(&path, "exe") || has_extension(&path, "out");
        let is_this_program = path.file_stem().is_some_and(|stem| stem == "plotwright");
        if !path.is_file() || is_this_program || (language.is_none() && !may_be_executable) {
            return None;
        }
        let bytes = start_of(&path);
        let text = String::from_utf8_lossy(&bytes);
        let is_program = match language {
            Some(language) => language.is_main(&text) || read_source(&path).is_ok_and(|it| language.is_main(it.text())),
            None => EXECUTABLE_STARTS.iter().any(|start| bytes.starts_with(start)),
        };
        let is_source = language.is_some_and(|language| language != Language::Shell);
        is_program.then(|| Self { path, is_source, names_moves: text.contains("moves") })
    }

    pub fn has_stem(&self, stem: &str) -> bool {
        self.path.file_stem().is_some_and(|own| own.eq_ignore_ascii_case(stem))
    }
}

/// A file that cannot be read counts as empty. Whatever needs its contents reports that later.
fn start_of(path: &Path) -> Vec<u8> {
    let mut bytes = Vec::new();
    let _ = std::fs::File::open(path).and_then(|file| file.take(BYTES_READ).read_to_end(&mut bytes));
    bytes
}

/// Lists every file in a submitted folder and in those below it, apart from hidden ones.
pub fn files_of_submission(home: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    let mut bytes = 0;
    let mut unopened = vec![home.to_owned()];
    while let Some(folder) = unopened.pop() {
        for path in contents(&folder)? {
            if path.is_file() {
                bytes += path.metadata().map_err(Error::io("read", &path))?.len();
                files.push(path);
            } else if path.is_dir() && !path.is_symlink() {
                unopened.push(path);
            }
        }
        if bytes > limits::SUBMISSION_BYTES || files.len() > limits::SUBMISSION_FILES {
            let limit =
                format!("{} GiB or {} files", limits::SUBMISSION_BYTES >> 30, grouped(limits::SUBMISSION_FILES));
            return Err(Error::input(format!("{} holds more than the limit of {limit}", name_of(home))));
        }
    }
    Ok(files)
}

/// Adds the files that these programs need: those beside them whose names they mention, such as a module, a header or
/// an opening book, and so on for each source file that is added.
pub fn with_needed_files(programs: &[PathBuf]) -> Vec<PathBuf> {
    let mut files = programs.to_vec();
    let mut next = 0;
    while let Some(file) = files.get(next).cloned() {
        let language = Language::of(&file);
        if next < programs.len() || language.is_some() {
            let text = String::from_utf8_lossy(&start_of(&file)).into_owned();
            let words = words_of(&text).collect();
            Mentions { text: &text, words, language }.add_from(folder_of(&file), DEEPEST, &mut files);
        }
        next += 1;
    }
    files
}

fn words_of(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// What one file's text names.
struct Mentions<'a> {
    text: &'a str,
    words: HashSet<&'a str>,
    language: Option<Language>,
}

impl Mentions<'_> {
    fn add_from(&self, folder: &Path, levels: usize, files: &mut Vec<PathBuf>) {
        for path in contents(folder).unwrap_or_default() {
            if path.is_dir() && levels > 0 && self.words.contains(&*name_of(&path)) {
                self.add_from(&path, levels - 1, files);
            } else if path.is_file() && self.names(&path) && !files.contains(&path) {
                files.push(path);
            }
        }
    }

    fn names(&self, path: &Path) -> bool {
        let name = name_of(path);
        let is_part_of_a_name = |c: char| c.is_alphanumeric() || "_-".contains(c);
        let stands_alone = |(at, _): (usize, &str)| {
            !self.text[..at].ends_with(is_part_of_a_name)
                && !self.text[at + name.len()..].starts_with(is_part_of_a_name)
        };
        // The text may be a large executable, among thousands of files, so it is searched only for likely names.
        let is_likely = words_of(&name).all(|word| self.words.contains(word));
        (is_likely && self.text.match_indices(&name).any(stands_alone)) || self.imports(path)
    }

    /// Whether the file is a module in the same language, which is named without its extension.
    fn imports(&self, path: &Path) -> bool {
        let is_c = |language| matches!(language, Language::C | Language::Cpp);
        let Some((own, other)) = self.language.zip(Language::of(path)) else { return false };
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        (own == other || (is_c(own) && is_c(other)))
            && (self.words.contains(&*stem) || stem == "__init__")
            && !(is_c(other) && other.is_main(&String::from_utf8_lossy(&start_of(path))))
    }
}
