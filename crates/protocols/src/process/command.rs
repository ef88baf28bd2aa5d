//! The command that starts an outside bot.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use plotwright_arena::{Language, Launch, Site, with_needed_files};
use plotwright_core::text::has_extension;
use plotwright_core::{Error, Result};
use plotwright_files::{folder_of, read_source};
use tempfile::TempDir;

/// How many lines of a compiler's output an error shows.
const COMPILER_LINES: usize = 20;

pub struct Command {
    pub program: PathBuf,
    pub arguments: Vec<OsString>,
    pub launch: Launch,
    /// Holds `program`, if it was compiled for this run.
    build: Option<TempDir>,
}

impl Command {
    /// Splits `text` into words as a shell would, without running a shell.
    pub fn parse(prefix: &str, text: &str, Site { folder, home, think_ms }: Site<'_>) -> Result<Self> {
        // On Windows a backslash separates folders, so it must not be read as an escape.
        let line = if cfg!(windows) { text.replace('\\', "/") } else { text.to_owned() };
        // A file's name needs no quotes, even if it has spaces.
        let words = if folder.join(&line).is_file() { Some(vec![line]) } else { shlex::split(&line) };
        let Some(words @ [program, arguments @ ..]) = words.as_deref() else {
            return Err(Error::input(format!("`{prefix}{text}` is not a command"))
                .help(format!("write `{prefix}PROGRAM ARGUMENTS`, and close every quote")));
        };
        let absolute = |path: &Path| std::path::absolute(Path::new(".").join(path)).map_err(Error::io("find", path));
        let home = home.map(absolute).transpose()?;
        let folder = absolute(folder)?;
        let program = if program.contains('/') { folder.join(program) } else { program.into() };
        let files = words.iter().map(PathBuf::from).filter(|word| word.is_relative() && folder.join(word).is_file());
        let launch = Launch { entry: format!("{prefix}{text}"), files: files.collect(), folder, home, think_ms };
        Ok(Self { program, arguments: arguments.iter().map(OsString::from).collect(), launch, build: None })
    }

    /// The files among the command's words that hold code: the program itself, and any source file or script.
    pub fn code_files(&self) -> Vec<PathBuf> {
        let arguments = self.arguments.iter().map(Path::new).filter(|word| is_code(word));
        let words = [&*self.program].into_iter().chain(arguments);
        words.map(|word| self.launch.folder.join(word)).filter(|path| path.is_file()).collect()
    }

    /// If the program is a source file, supplies its interpreter, or compiles it.
    pub fn made_runnable(mut self) -> Result<Self> {
        let file = self.launch.folder.join(&self.program);
        let language = Language::of(&file);
        if language.is_some() && !file.is_file() && self.program.components().count() > 1 {
            return Err(Error::input(format!("there is no file {}", self.shown(&file).display())));
        }
        if !file.is_file() {
            return Ok(self);
        }
        // A relative path keeps this machine's folders out of the reasons for forfeits, which results store.
        let own = Path::new(".").join(self.shown(&file)).into_os_string();
        let (program, first_arguments): (PathBuf, Vec<OsString>) = match language {
            None => (file, Vec::new()),
            Some(Language::Python) => (if cfg!(windows) { "python" } else { "python3" }.into(), vec!["-u".into(), own]),
            Some(Language::JavaScript) => ("node".into(), vec![own]),
            Some(Language::Java) => ("java".into(), vec![own]),
            Some(Language::Shell) => {
                // The shell is given the text, since it would stumble on a file's byte-order mark or CRLF.
                let script = read_source(&file)?;
                let wants_bash = script.text().lines().next().is_some_and(|first| first.contains("bash"));
                (if wants_bash { "bash" } else { "sh" }.into(), vec!["-c".into(), script.text().into(), own])
            }
            Some(Language::C) => (self.compile(&file, "CC", "cc")?, Vec::new()),
            Some(Language::Cpp) => (self.compile(&file, "CXX", "c++")?, Vec::new()),
        };
        self.arguments.splice(..0, first_arguments);
        Ok(Self { program, ..self })
    }

    /// The folder for a new process to run in. A submission is copied, so that its processes cannot disturb each other,
    /// and whatever they write does not change the entry. The copy lasts as long as the `TempDir`.
    pub fn working_folder(&self) -> Result<(PathBuf, Option<TempDir>)> {
        let Launch { folder, home: Some(home), .. } = &self.launch else {
            return Ok((self.launch.folder.clone(), None));
        };
        let copy = new_temporary_folder()?;
        let in_copy = |path: &Path| copy.path().join(path.strip_prefix(home).unwrap_or(Path::new("")));
        for file in self.launch.needed_files()? {
            let to = in_copy(&file);
            let copied = std::fs::create_dir_all(folder_of(&to)).and_then(|()| std::fs::copy(&file, &to));
            copied.map_err(Error::io("copy", &file))?;
        }
        Ok((in_copy(folder).components().collect(), Some(copy)))
    }

    fn shown(&self, file: &Path) -> PathBuf {
        file.strip_prefix(&self.launch.folder).unwrap_or(file).components().collect()
    }

    /// Compiles a C or C++ file, with the sources beside it whose headers it includes. Returns the program's path.
    fn compile(&mut self, main: &Path, variable: &str, usual_compiler: &str) -> Result<PathBuf> {
        let needed = with_needed_files(&[main.to_owned()]);
        let beside = self.launch.needed_files()?;
        let is_part = |source: &&PathBuf| {
            let has_header = ["h", "hpp"].iter().any(|ending| needed.contains(&source.with_extension(ending)));
            // A submission is one program, so its other sources count too, unless they are included or are programs.
            let is_module = || read_source(source).is_ok_and(|it| !Language::C.is_main(it.text()));
            let is_source = ["c", "cc", "cpp"].iter().any(|ending| has_extension(source, ending));
            let is_submitted = self.launch.home.is_some() && !needed.contains(source);
            is_source && source.file_name() != main.file_name() && (has_header || (is_submitted && is_module()))
        };
        let sources = needed[..1].iter().chain(beside.iter().filter(is_part));
        let sources = Vec::from_iter(sources.map(|source| Path::new(".").join(self.shown(source))));
        let build = new_temporary_folder()?;
        let program = self.build.insert(build).path().join("bot").with_extension(std::env::consts::EXE_EXTENSION);
        let compiler = PathBuf::from(std::env::var_os(variable).unwrap_or_else(|| usual_compiler.into()));
        let output = std::process::Command::new(&compiler)
            .args(["-O2", "-o"])
            .arg(&program)
            .args(sources)
            .arg("-lm")
            .current_dir(&self.launch.folder)
            .stdin(Stdio::null())
            .output()
            .map_err(Error::io("start", &compiler))
            .map_err(|error| error.help(format!("install a compiler, or name one in the variable {variable}")))?;
        if output.status.success() {
            return Ok(program);
        }
        let said = String::from_utf8_lossy(&output.stderr);
        let cause = said.lines().find(|line| line.contains("error") || line.contains("undefined")).unwrap_or_default();
        let error = Error::script(format!("{} does not compile: {cause}", self.shown(main).display()));
        Err(error.note(Vec::from_iter(said.lines().take(COMPILER_LINES)).join("\n")))
    }
}

fn new_temporary_folder() -> Result<TempDir> {
    TempDir::with_prefix("plotwright-bot-").map_err(Error::io("write in", &std::env::temp_dir()))
}

/// Whether a file holds code, and not data that a bot might write to.
pub fn is_code(path: &Path) -> bool {
    Language::of(path).is_some() || has_extension(path, "rhai") || has_extension(path, "jar")
}
