//! Finds the script or the bot in a folder that one entrant has submitted.

use std::path::{Path, PathBuf};

use plotwright_core::text::{grouped, has_extension};
use plotwright_core::{Error, Result, limits};
use plotwright_files::{is_same_file, portable};
use plotwright_language::{LoadOptions, ScriptSource, names_no_game, strategies_in};
use plotwright_script::StrategySpec;

use super::folders::{contents, is_misnamed_script, name_of, subfolders_of};
use super::program_files::ProgramFile;

/// How many folder levels are searched for the script. An unpacked archive adds a level or two.
const DEEPEST: usize = 5;
const FILES_NAMED: usize = 5;

/// The main file of an entrant that was found in a folder.
pub enum Found {
    /// A Rhai script or a Python agent.
    Script(PathBuf),
    /// A program that speaks the line protocol.
    Bot(PathBuf),
}

impl Found {
    pub fn path(&self) -> &Path {
        let (Self::Script(path) | Self::Bot(path)) = self;
        path
    }
}

/// Finds the folder's script or, if it has none, its bot.
pub fn entry_of(folder: &Path, options: &LoadOptions) -> Result<Found> {
    let scripts = by_level(folder, strategies_in)?;
    if scripts.iter().any(|level| !level.is_empty()) {
        return entry_script(folder, scripts, options).map(Found::Script);
    }
    match by_level(folder, ProgramFile::all_in)?.into_iter().find(|level| !level.is_empty()) {
        Some(programs) => entry_bot(folder, programs).map(Found::Bot),
        None => Err(no_script(folder)?),
    }
}

/// Picks one of a folder's programs. Each test narrows the choice, unless no program passes it.
fn entry_bot(folder: &Path, mut programs: Vec<ProgramFile>) -> Result<PathBuf> {
    let tests: [fn(&ProgramFile) -> bool; 4] = [
        |file| file.has_stem("run"),
        |file| file.is_source,
        |file| file.names_moves,
        |file| file.has_stem("main") || file.has_stem("bot"),
    ];
    for passes in tests {
        if programs.iter().any(passes) {
            programs.retain(passes);
        }
    }
    let paths: Vec<PathBuf> = programs.into_iter().map(|file| file.path).collect();
    only_one(&paths, folder, "programs").map_err(|error| error.help("keep one, or start it from a file called run.sh"))
}

fn only_one(paths: &[PathBuf], folder: &Path, kind: &str) -> Result<PathBuf> {
    if let [path] = paths {
        return Ok(path.clone());
    }
    let names = listed(paths, folder);
    Err(Error::input(format!("{} has several {kind} that could be the entry: {names}", folder.display())))
}

/// Finds the only strategy in the folder that no other script there imports or extends.
fn entry_script(folder: &Path, mut levels: Vec<Vec<PathBuf>>, options: &LoadOptions) -> Result<PathBuf> {
    let is_rhai = |path: &PathBuf| has_extension(path, "rhai");
    if !options.runs_python {
        if let Some(program) = levels.iter().flatten().next()
            && !levels.iter().flatten().any(is_rhai)
        {
            // Which of several is the entry cannot be told without running them. The caller leaves it out anyway.
            return Ok(program.clone());
        }
        levels.iter_mut().for_each(|level| level.retain(is_rhai));
    }
    let mut scripts = levels.concat();
    if scripts.len() > limits::SCRIPT_FILES {
        let message = format!("{} has more than {} scripts", folder.display(), limits::SCRIPT_FILES);
        return Err(Error::input(message).help("keep only the entry, and the files that it loads"));
    }
    if scripts.len() > 1 {
        scripts = without_helpers(&levels, options)?;
    }
    only_one(&scripts, folder, "scripts")
        .map_err(|error| error.help("keep one, with the files that it imports or extends"))
}

/// Lists what `find` finds, by depth: first directly in the folder, then one level down, and so on.
fn by_level<T>(folder: &Path, find: impl Fn(&Path) -> Result<Vec<T>>) -> Result<Vec<Vec<T>>> {
    let mut folders = vec![folder.to_owned()];
    let mut levels = Vec::new();
    for _ in 0..DEEPEST {
        let mut found = Vec::new();
        for folder in std::mem::take(&mut folders).iter().take(limits::ENTRANTS) {
            found.extend(find(folder)?);
            folders.extend(subfolders_of(folder)?);
        }
        levels.push(found);
    }
    Ok(levels)
}

/// Returns the shallowest scripts that are strategies and that no other script loads. If there are none, it drops the
/// first condition, and then the second.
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
    let error = Error::input(format!(
        "{} has no .rhai script, Python agent or bot, only {}",
        folder.display(),
        listed(&held, folder)
    ));
    Ok(match held.iter().find(|file| is_misnamed_script(file)) {
        Some(file) => error.help(format!("rename {} so that it ends in .rhai or .py", name_of(file))),
        None => error.help("unpack any archive, and put a script whose name ends in .rhai at the top"),
    })
}

fn listed(paths: &[PathBuf], folder: &Path) -> String {
    let name = |path: &PathBuf| portable(path.strip_prefix(folder).unwrap_or(path));
    let mut names: Vec<String> = paths.iter().take(FILES_NAMED).map(name).collect();
    if paths.len() > FILES_NAMED {
        names.push(format!("and {} more", grouped(paths.len() - FILES_NAMED)));
    }
    names.join(", ")
}
