//! Finds the main script in a folder that one entrant has submitted.

use std::path::{Path, PathBuf};

use plotwright_core::text::{grouped, has_extension};
use plotwright_core::{Error, Result, limits};
use plotwright_files::{is_same_file, portable};
use plotwright_language::{LoadOptions, ScriptSource, names_no_game, strategies_in};
use plotwright_script::StrategySpec;

use super::folders::{contents, is_misnamed_script, name_of, subfolders_of};

/// How many folder levels are searched for the script. An unpacked archive adds a level or two.
const DEEPEST: usize = 5;
const FILES_NAMED: usize = 5;

/// Finds the only strategy in the folder that no other script there imports or extends.
pub fn entry_script(folder: &Path, options: &LoadOptions) -> Result<PathBuf> {
    let mut levels = scripts_by_level(folder)?;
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

/// Lists the scripts by depth: first those directly in the folder, then those one level down, and so on.
fn scripts_by_level(folder: &Path) -> Result<Vec<Vec<PathBuf>>> {
    let mut folders = vec![folder.to_owned()];
    let mut levels = Vec::new();
    for _ in 0..DEEPEST {
        let mut scripts = Vec::new();
        for folder in std::mem::take(&mut folders).iter().take(limits::ENTRANTS) {
            scripts.extend(strategies_in(folder)?);
            folders.extend(subfolders_of(folder)?);
        }
        levels.push(scripts);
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
        "{} has no .rhai script or Python agent, only {}",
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
