//! The entrants in a folder: its scripts, or if it has none, its subfolders.

use std::path::{Path, PathBuf};

use super::entry::Entry;
use super::options::RosterOptions;
use crate::script::{LoadOptions, ModelChoice, ScriptSource, StrategySpec, names_no_game, scripts_in};
use crate::stored::{is_same_file, portable};
use crate::text::{counted, grouped, has_extension};
use crate::{Error, Result, limits};

/// How far into an entrant's folder its script is looked for. An unpacked archive adds a level or two.
const DEEPEST: usize = 5;
const FILES_NAMED: usize = 5;
const ARCHIVES: [&str; 5] = ["zip", "7z", "rar", "tar", "gz"];

/// Entries, with what each folder holds in its place.
#[derive(Default)]
pub struct Opened {
    pub entries: Vec<Entry>,
    pub unusable: Vec<UnusableFolder>,
    pub folders: Vec<PathBuf>,
    /// Whether any entrant is a subfolder.
    pub has_subfolders: bool,
    pub notes: Vec<String>,
}

/// An entrant's folder in which no one script is the entry.
pub struct UnusableFolder {
    pub name: String,
    pub error: Error,
}

impl Opened {
    pub fn of(entries: &[Entry], options: &RosterOptions) -> Result<Self> {
        let mut opened = Self::default();
        for entry in entries {
            let mut entry = entry.clone();
            // A file written on Windows must work elsewhere, and a command keeps its own quoting.
            if entry.place.is_some() && options.outside_command(&entry).is_none() {
                entry.script = entry.script.to_string_lossy().replace('\\', "/").into();
            }
            let path = entry.folder.join(&entry.script);
            if path.is_dir() && options.script_of(&entry).is_err() {
                opened.open(&path, &entry, options)?;
            } else {
                opened.entries.push(entry);
            }
        }
        opened.check_room_for(0)?;
        Ok(opened)
    }

    fn open(&mut self, folder: &Path, entry: &Entry, options: &RosterOptions) -> Result<()> {
        self.folders.push(folder.components().collect());
        let entry_for =
            |script: PathBuf, name: Option<String>| Entry { script, folder: PathBuf::new(), name, ..entry.clone() };
        let scripts = scripts_in(folder)?;
        let subfolders = subfolders_of(folder)?;
        if let Some(first) = scripts.first() {
            self.note_passed_over(first, &subfolders);
            self.entries.extend(scripts.into_iter().map(|script| entry_for(script, None)));
        } else {
            self.check_room_for(subfolders.len())?;
            let load_options = LoadOptions { model: ModelChoice::Unread, interpret: true, ..options.load_options()? };
            for subfolder in subfolders {
                self.has_subfolders = true;
                let name = name_of(&subfolder);
                match entry_script(&subfolder, &load_options) {
                    Ok(script) => self.entries.push(entry_for(script, Some(name))),
                    Err(error) => self.unusable.push(UnusableFolder { name, error }),
                }
            }
        }
        for file in contents(folder)?.iter().filter(|file| file.is_file()).take(limits::ENTRANTS) {
            if is_misnamed_script(file) {
                self.notes.push(format!("{} is no entrant, since its name does not end in .rhai", file.display()));
            } else if ARCHIVES.iter().any(|ending| has_extension(file, ending)) && !file.with_extension("").exists() {
                self.notes.push(format!("{} is no entrant, since it has not been unpacked", file.display()));
            }
        }
        Ok(())
    }

    /// One stray script would otherwise hide a whole class without a word. A single subfolder is likely for helpers.
    fn note_passed_over(&mut self, script: &Path, subfolders: &[PathBuf]) {
        let has_scripts = |subfolder: &&PathBuf| scripts_in(subfolder).is_ok_and(|scripts| !scripts.is_empty());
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

/// The one strategy in the folder that no other there loads.
fn entry_script(folder: &Path, options: &LoadOptions) -> Result<PathBuf> {
    let levels = scripts_by_level(folder)?;
    let mut scripts = levels.concat();
    if scripts.len() > limits::SCRIPT_FILES {
        let message = format!("{} has more than {} scripts", folder.display(), limits::SCRIPT_FILES);
        return Err(Error::input(message).help("keep only the entry, and the files that it loads"));
    }
    if scripts.len() > 1 {
        scripts = without_helpers(&levels, options)?;
    }
    match &scripts[..] {
        [] => Err(no_script(folder)?),
        [script] => Ok(script.clone()),
        several => {
            let names = listed(several, folder);
            Err(Error::input(format!("{} has several scripts that could be the entry: {names}", folder.display()))
                .help("keep one, with the files that it imports or extends"))
        }
    }
}

/// Those directly in the folder, then those a level down, and so on.
fn scripts_by_level(folder: &Path) -> Result<Vec<Vec<PathBuf>>> {
    let mut folders = vec![folder.to_owned()];
    let mut levels = Vec::new();
    for _ in 0..DEEPEST {
        let mut scripts = Vec::new();
        for folder in std::mem::take(&mut folders).iter().take(limits::ENTRANTS) {
            scripts.extend(scripts_in(folder)?);
            folders.extend(subfolders_of(folder)?);
        }
        levels.push(scripts);
    }
    Ok(levels)
}

/// The shallowest strategies that no other script loads. If there is none, each test is dropped in turn.
fn without_helpers(levels: &[Vec<PathBuf>], options: &LoadOptions) -> Result<Vec<PathBuf>> {
    let mut loaded = Vec::new();
    let mut no_strategies = Vec::new();
    for script in levels.iter().flatten() {
        let source = ScriptSource::File(script.clone());
        let is_blank = source.read().is_ok_and(|source| source.text().trim().is_empty());
        let analysis = StrategySpec::new(source, options.clone()).analyse()?;
        loaded.extend(analysis.seen.into_iter().map(|seen| seen.path).filter(|path| !is_same_file(path, script)));
        if is_blank || analysis.checked.as_ref().is_err_and(names_no_game) {
            no_strategies.push(script);
        }
    }
    let shallowest = |passes: &dyn Fn(&PathBuf) -> bool| {
        let passing = |level: &Vec<PathBuf>| level.iter().filter(|script| passes(script)).cloned().collect::<Vec<_>>();
        levels.iter().map(passing).find(|scripts| !scripts.is_empty())
    };
    let is_unloaded = |script: &PathBuf| !loaded.iter().any(|path| is_same_file(path, script));
    let strategies = shallowest(&|script| is_unloaded(script) && !no_strategies.contains(&script));
    Ok(strategies.or_else(|| shallowest(&is_unloaded)).or_else(|| shallowest(&|_| true)).unwrap_or_default())
}

fn no_script(folder: &Path) -> Result<Error> {
    let held = contents(folder)?;
    if held.is_empty() {
        return Ok(Error::input(format!("{} has no script: it is empty", folder.display())));
    }
    let error = Error::input(format!("{} has no .rhai script, only {}", folder.display(), listed(&held, folder)));
    Ok(match held.iter().find(|file| is_misnamed_script(file)) {
        Some(file) => error.help(format!("rename {} so that it ends in .rhai", name_of(file))),
        None => error.help("unpack any archive, and put a script whose name ends in .rhai at the top"),
    })
}

/// As when an editor has added `.txt`. A copy that an editor or `tune` keeps is none.
fn is_misnamed_script(path: &Path) -> bool {
    let name = name_of(path).to_lowercase();
    name.contains(".rhai.") && !path.with_extension("").exists()
}

fn listed(paths: &[PathBuf], folder: &Path) -> String {
    let name = |path: &PathBuf| portable(path.strip_prefix(folder).unwrap_or(path));
    let mut names: Vec<String> = paths.iter().take(FILES_NAMED).map(name).collect();
    if paths.len() > FILES_NAMED {
        names.push(format!("and {} more", grouped(paths.len() - FILES_NAMED)));
    }
    names.join(", ")
}

fn subfolders_of(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = contents(folder)?;
    paths.retain(|path| path.is_dir() && !holds_results(path));
    Ok(paths)
}

/// A tournament that is run inside the folder of entrants leaves its results there.
fn holds_results(folder: &Path) -> bool {
    let is_results = |path: &Path| path.join("manifest.json").is_file() && path.join(".lock").is_file();
    let is_usual_parent = || contents(folder).is_ok_and(|held| held.iter().all(|path| is_results(path)));
    is_results(folder) || (name_of(folder) == "results" && is_usual_parent())
}

/// In order of name, without what systems and editors hide there.
fn contents(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = folder.read_dir().map_err(Error::io("read", folder))?;
    let mut paths: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).collect();
    paths.retain(|path| !name_of(path).starts_with('.') && name_of(path) != "__MACOSX");
    paths.sort();
    Ok(paths)
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
