//! Expands a folder into entrants: one for each script and bot in it or, if it has no scripts, one for each subfolder.
//!
//! The second layout is called a *class*: each subfolder is one student's submission.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use plotwright_core::text::{counted, grouped, has_extension};
use plotwright_core::{Error, Result, limits};
use plotwright_files::folder_of;
use plotwright_language::{LoadOptions, ModelChoice, ScriptSource, python, strategies_in};
use plotwright_script::Overrides;

use super::options::RosterOptions;
use super::program_files::{ProgramFile, RUN_PREFIX, with_needed_files};
use super::roster::BrokenEntry;
use super::spec::EntrantSpec;
use super::submission::{Found, entry_of};

const ARCHIVES: [&str; 5] = ["zip", "7z", "rar", "tar", "gz"];

/// The user's list of entrants, with each folder replaced by the entrants in it.
#[derive(Default)]
pub struct ExpandedEntries {
    pub entries: Vec<EntrantSpec>,
    /// The submission folders whose main script could not be determined.
    pub unusable: Vec<BrokenEntry>,
    /// The programs that may not run.
    pub left_out: Vec<BrokenEntry>,
    pub folders: Vec<PathBuf>,
    /// Whether any entrant is a subfolder.
    pub has_subfolders: bool,
    pub notes: Vec<String>,
}

impl ExpandedEntries {
    pub fn of(entries: &[EntrantSpec], options: &RosterOptions) -> Result<Self> {
        let mut expanded = Self::default();
        let entries: Vec<EntrantSpec> = entries.iter().map(|entry| with_forward_slashes(entry, options)).collect();
        let is_folder = |entry: &&EntrantSpec| {
            entry.ready.is_none() && path_of(entry).is_dir() && options.script_of(entry).is_err()
        };
        // A folder that has its own name or overrides is never treated as a submission of a class.
        let is_plain = |entry: &&EntrantSpec| {
            entry.ready.is_none() && entry.name.is_none() && entry.overrides == Overrides::default()
        };
        let named: Vec<PathBuf> = entries.iter().filter(is_folder).filter(is_plain).map(path_of).collect();
        let class = Class::recognise(&named, options)?;
        let mut unopened = class.as_ref();
        for entry in &entries {
            if is_plain(&entry) && class.as_ref().is_some_and(|class| class.accounts_for(&path_of(entry))) {
                if let Some(class) = unopened.take() {
                    expanded.open_class(class, entry, options)?;
                }
            } else if is_folder(&entry) {
                expanded.open(&path_of(entry), entry, options)?;
            } else {
                expanded.entries.push(entry.clone());
            }
        }
        expanded.check_room_for(0)?;
        Ok(expanded)
    }

    fn open(&mut self, folder: &Path, entry: &EntrantSpec, options: &RosterOptions) -> Result<()> {
        let scripts = strategies_in(folder)?;
        let subfolders = subfolders_of(folder)?;
        if let Some(first) = scripts.first() {
            self.note_ignored_subfolders(first, &subfolders);
        } else if let Some(subfolders) = submission_folders(folder, options)? {
            return self.open_class(
                &Class { folder: folder.to_owned(), subfolders, loose_scripts: scripts },
                entry,
                options,
            );
        }
        let bots = bots_in(folder)?;
        let entered = [&scripts[..], &bots].concat();
        for found in scripts.into_iter().map(Found::Script).chain(bots.into_iter().map(Found::Bot)) {
            self.add_found(&found, EntrantSpec { name: None, ..entry.clone() }, options);
        }
        self.note_folder(folder, &entered)
    }

    /// Adds an entrant that the user did not name, unless it is a program that may not run.
    fn add_found(&mut self, found: &Found, entry: EntrantSpec, options: &RosterOptions) {
        let source = ScriptSource::File(found.path().to_owned());
        let name = entry.name.clone().unwrap_or_else(|| source.name());
        match found {
            Found::Script(script) if options.allow_programs || !source.is_python() => {
                self.entries.push(EntrantSpec { script: script.clone(), folder: PathBuf::new(), ..entry });
            }
            Found::Bot(file) if options.allow_programs => {
                let EntrantSpec { script, folder, .. } = EntrantSpec::of_bot(file);
                self.entries.push(EntrantSpec { script, folder, name: Some(name), ..entry });
            }
            _ => self.left_out.push(BrokenEntry { name, error: python::not_allowed(&source), spec: None }),
        }
    }

    /// Enters each of the class's subfolders as one entrant.
    fn open_class(&mut self, class: &Class, entry: &EntrantSpec, options: &RosterOptions) -> Result<()> {
        let Class { folder, subfolders, .. } = class;
        self.check_room_for(subfolders.len())?;
        for subfolder in subfolders {
            self.has_subfolders = true;
            let (name, home) = (name_of(subfolder), Some(subfolder.clone()));
            match refuse_link_to_classmate(subfolder, subfolders).and_then(|()| entry_in(subfolder, options)) {
                Ok(found) => self.add_found(&found, EntrantSpec { name: Some(name), home, ..entry.clone() }, options),
                Err(error) => self.unusable.push(BrokenEntry { name, error, spec: None }),
            }
        }
        // A folder that is itself the submission holds no other entrant.
        if subfolders.contains(folder) { Ok(()) } else { self.note_folder(folder, &class.loose_scripts) }
    }

    /// Records a folder that was opened, and warns of its files that look like entrants, but are not among `entered`.
    fn note_folder(&mut self, folder: &Path, entered: &[PathBuf]) -> Result<()> {
        self.folders.push(folder.components().collect());
        let needed =
            with_needed_files(&Vec::from_iter(entered.iter().filter(|it| !has_extension(it, "rhai")).cloned()));
        for ProgramFile { path, is_source, .. } in ProgramFile::all_in(folder)?.into_iter().take(limits::ENTRANTS) {
            if is_source && !needed.contains(&path) {
                let file = path.display();
                self.notes.push(format!("{file} is no entrant; if it is a bot, enter it as `{RUN_PREFIX}{file}`"));
            }
        }
        for file in contents(folder)?.iter().filter(|file| file.is_file()).take(limits::ENTRANTS) {
            if is_misnamed_script(file) {
                self.notes.push(format!("{} is no entrant, since it does not end in .rhai or .py", file.display()));
            } else if ARCHIVES.iter().any(|ending| has_extension(file, ending)) && !file.with_extension("").exists() {
                self.notes.push(format!("{} is no entrant, since it has not been unpacked", file.display()));
            }
        }
        Ok(())
    }

    /// Warns when a stray script causes a class's subfolders to be ignored. A single subfolder with scripts gets no
    /// warning, since it probably holds helper modules.
    fn note_ignored_subfolders(&mut self, script: &Path, subfolders: &[PathBuf]) {
        let has_scripts = |subfolder: &&PathBuf| strategies_in(subfolder).is_ok_and(|scripts| !scripts.is_empty());
        if subfolders.iter().filter(has_scripts).count() > 1 {
            let passed_over = counted(subfolders.len() as u64, "subfolder");
            self.notes
                .push(format!("{} is a script, so the {passed_over} beside it are no entrants", script.display()));
        }
    }

    fn check_room_for(&self, more: usize) -> Result<()> {
        let count = self.entries.len() + self.unusable.len() + more;
        if count > limits::ENTRANTS {
            let limit = grouped(limits::ENTRANTS);
            return Err(Error::input(format!("there are {} entrants, and the limit is {limit}", grouped(count))));
        }
        Ok(())
    }
}

/// A folder of submissions, one in each subfolder.
struct Class {
    folder: PathBuf,
    subfolders: Vec<PathBuf>,
    /// Scripts that are directly in `folder`, beside the subfolders.
    loose_scripts: Vec<PathBuf>,
}

impl Class {
    /// Recognises a class whose subfolders were named one by one, as when a shell expands `class/*`. Returns `None` for
    /// collections of scripts, such as `mine/ theirs/`.
    fn recognise(named: &[PathBuf], options: &RosterOptions) -> Result<Option<Self>> {
        let [first, _, ..] = named else { return Ok(None) };
        let folder = folder_of(first).to_owned();
        if named.len() > limits::ENTRANTS || named.iter().any(|other| folder_of(other) != folder) {
            return Ok(None);
        }
        // Two bare names, as in `tournament mine theirs`, are likelier two collections than a class of two.
        if named.len() == 2 && first.components().count() == 1 {
            return Ok(None);
        }
        let all = subfolders_of(&folder)?;
        let is_named = |subfolder: &&PathBuf| named.iter().any(|path| path.file_name() == subfolder.file_name());
        let subfolders: Vec<PathBuf> = all.iter().filter(is_named).cloned().collect();
        let entries = Vec::from_iter(subfolders.iter().filter_map(|subfolder| entry_in(subfolder, options).ok()));
        let has_a_bot = entries.iter().any(|entry| matches!(entry, Found::Bot(_)));
        let scripts = Vec::from_iter(entries.iter().map(Found::path));
        let has_namesakes = scripts.iter().map(|script| name_of(script)).collect::<HashSet<_>>().len() < scripts.len();
        let collections =
            subfolders.iter().filter(|subfolder| strategies_in(subfolder).is_ok_and(|held| held.len() > 1));
        let collections = collections.filter(|subfolder| scripts.iter().all(|script| !script.starts_with(subfolder)));
        let is_whole = (has_a_bot || subfolders.len() == all.len()) && 2 * collections.count() < subfolders.len();
        let loose_scripts = strategies_in(&folder).unwrap_or_default();
        Ok((has_namesakes || is_whole).then_some(Self { folder, subfolders, loose_scripts }))
    }

    /// Whether opening the class already covers this path. A loose script is not covered: it is a separate entrant.
    fn accounts_for(&self, path: &Path) -> bool {
        let is_script = self.loose_scripts.iter().any(|script| script.file_name() == path.file_name());
        folder_of(path) == self.folder && path.exists() && !is_script
    }
}

/// Converts backslashes, so that a tournament file written on Windows works elsewhere. Bot commands are left alone.
fn with_forward_slashes(entry: &EntrantSpec, options: &RosterOptions) -> EntrantSpec {
    let mut entry = entry.clone();
    if entry.place.is_some() && options.outside_command(&entry).is_none() {
        entry.script = entry.script.to_string_lossy().replace('\\', "/").into();
    }
    entry
}

/// Lists the bots that lie in a folder beside its scripts. Such a folder may hold other programs too, such as a
/// teacher's own, and those must not be run. So a bot must have the word `moves`.
pub fn bots_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let scripts = strategies_in(folder)?;
    let programs = ProgramFile::all_in(folder)?.into_iter().filter(|file| file.names_moves).map(|file| file.path);
    Ok(programs.filter(|path| !scripts.contains(path)).collect())
}

/// The submissions in a folder that holds no script: its subfolders, or the folder itself if it is one bot's. Returns
/// `None` if it is a collection of bots, or is empty.
fn submission_folders(folder: &Path, options: &RosterOptions) -> Result<Option<Vec<PathBuf>>> {
    let subfolders = subfolders_of(folder)?;
    let has_programs = !ProgramFile::all_in(folder)?.is_empty();
    if !has_programs || subfolders.iter().any(|subfolder| entry_in(subfolder, options).is_ok()) {
        return Ok((!subfolders.is_empty()).then_some(subfolders));
    }
    let is_one_bot = match entry_in(folder, options) {
        Ok(entry) if entry.path().file_stem().is_some_and(|stem| stem == "run") => true,
        entry => entry.is_ok() && bots_in(folder)?.len() < 2,
    };
    Ok(is_one_bot.then(|| vec![folder.to_owned()]))
}

/// For a folder that holds no script, each submission that a tournament would find there, with its entry.
pub fn submissions_in(folder: &Path, options: &RosterOptions) -> Result<Vec<(PathBuf, Result<Found>)>> {
    let folders = if strategies_in(folder)?.is_empty() { submission_folders(folder, options)? } else { None };
    let with_entry = |home: PathBuf| (home.clone(), entry_in(&home, options));
    Ok(folders.into_iter().flatten().take(limits::ENTRANTS).map(with_entry).collect())
}

fn path_of(entry: &EntrantSpec) -> PathBuf {
    entry.folder.join(&entry.script)
}

fn entry_in(subfolder: &Path, options: &RosterOptions) -> Result<Found> {
    let home = Some(subfolder.to_owned());
    let usual = options.load_options_in_a_folder()?;
    let options = LoadOptions { home, model: ModelChoice::Unread, interpret: true, ..usual };
    entry_of(subfolder, &options)
}

fn refuse_link_to_classmate(subfolder: &Path, all: &[PathBuf]) -> Result<()> {
    if !subfolder.is_symlink() {
        return Ok(());
    }
    let real = subfolder.canonicalize().map_err(Error::io("read", subfolder))?;
    let overlaps = |other: &PathBuf| real.starts_with(other) || other.starts_with(&real);
    let others = all.iter().filter(|other| *other != subfolder && !other.is_symlink());
    if others.filter_map(|other| other.canonicalize().ok()).any(|other| overlaps(&other)) {
        let message = format!("{} is a link to another entrant's work", subfolder.display());
        return Err(Error::input(message).help("hand in the folder itself"));
    }
    Ok(())
}

/// Whether a file is named like `bot.rhai.txt`. A backup that lies beside the real `bot.rhai` does not count.
pub fn is_misnamed_script(path: &Path) -> bool {
    let name = name_of(path).to_lowercase();
    (name.contains(".rhai.") || name.contains(".py.")) && !path.with_extension("").exists()
}

pub fn subfolders_of(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = contents(folder)?;
    paths.retain(|path| path.is_dir() && !holds_results(path));
    Ok(paths)
}

/// Whether a folder holds results, which a tournament that is run inside the entrants' folder leaves there.
fn holds_results(folder: &Path) -> bool {
    let is_results = |path: &Path| path.join("manifest.json").is_file() && path.join(".lock").is_file();
    let is_usual_parent = || contents(folder).is_ok_and(|held| held.iter().all(|path| is_results(path)));
    is_results(folder) || (name_of(folder) == "results" && is_usual_parent())
}

/// Lists a folder in order of name, without dotfiles and the folders that macOS and Python leave behind.
pub fn contents(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = folder.read_dir().map_err(Error::io("read", folder))?;
    let mut paths: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).collect();
    paths.retain(|path| !name_of(path).starts_with('.') && !["__MACOSX", "__pycache__"].contains(&&*name_of(path)));
    paths.sort();
    Ok(paths)
}

pub fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
