//! Writes the tuned script, without ever overwriting a file that the user wrote or edited.

use std::path::{Path, PathBuf};

use plotwright_core::text::{has_extension, printable};
use plotwright_core::{Error, Result};
use plotwright_files::{Lock, folder_of, is_free, read_source, stored};
use plotwright_language::ScriptSource;
use plotwright_learn::{Checkpoint, quoted};
use plotwright_script::Strategy;

use super::options::Options;

pub struct Output {
    pub script: PathBuf,
    pub checkpoint: PathBuf,
    /// The checkpoint that an earlier run left.
    pub earlier: Option<Checkpoint>,
    _lock: Lock,
}

impl Output {
    /// Locks the file that `out` names, or else `NAME_tuned` beside the original.
    pub fn claim(out: Option<PathBuf>, original: &Strategy, options: &Options) -> Result<Self> {
        let is_python = original.stand_in().is_some();
        let extension = if is_python { "py" } else { "rhai" };
        let folder = original.path().and_then(Path::parent).unwrap_or(Path::new(""));
        let script = out.unwrap_or_else(|| folder.join(format!("{}_tuned.{extension}", original.name())));
        if has_extension(&script, "py") != is_python {
            let message =
                format!("the tuned strategy is in the original's language, so `--out` must end in .{extension}");
            return Err(Error::usage(message));
        }
        let checkpoint = script.with_extension("checkpoint.json");
        let Some(lock) = Lock::take_for_file(&script)? else {
            let message = format!("{} is in use by another run of `tune`", script.display());
            return Err(Error::stored(message).help("wait for it, or choose another `--out`"));
        };
        if let Some(warning) = &lock.warning {
            options.tell(warning);
        }
        let earlier = Checkpoint::read(&checkpoint)?;
        if !is_free(&script, earlier.as_ref().map_or(&[][..], |earlier| &earlier.written)) {
            let message = format!("{} exists, and is not as this tuning left it", script.display());
            return Err(Error::stored(message).help("choose another `--out`, or delete it"));
        }
        Ok(Self { script, checkpoint, earlier, _lock: lock })
    }

    /// Writes the script and returns its path. If the user has edited the output file, a new file is used instead.
    pub fn write(&self, text: &str, state: &mut Checkpoint, options: &Options) -> Result<PathBuf> {
        let old = read_source(&self.script).ok().map(|old| old.text().to_owned());
        // Record both the old and the new text first, so that the file is recognised even if the run is killed here.
        state.written.retain(|written| Some(written) == old.as_ref());
        state.written.push(text.to_owned());
        state.write(&self.checkpoint)?;
        let mut path = self.script.clone();
        if !is_free(&path, &state.written) {
            let ending = if has_extension(&path, "py") { ".py" } else { ".rhai" };
            path = first_of(&self.script, "", ending, |other| is_free(other, &[text]));
            let edited = self.script.display();
            let other = path.display();
            options.tell(format_args!("note: {edited} changed during the tuning, so the result is in {other}"));
        }
        stored::replace(&path, text.as_bytes())?;
        Ok(path)
    }

    /// The new script up to its weights: the comments, and what makes it a child of the original.
    pub fn heading(
        &self,
        comments: impl Iterator<Item = String>,
        source: &ScriptSource,
        strategy: &Strategy,
        options: &Options,
    ) -> Result<String> {
        let marker = if strategy.stand_in().is_some() { "#" } else { "//!" };
        let comments: String = comments.map(|line| format!("{marker} {}\n", printable(&line))).collect();
        let Some(class) = strategy.stand_in().map(|stand_in| &stand_in.class.outline().name) else {
            return Ok(format!("{comments}const EXTENDS = {};\n", quoted(&self.parent(source, strategy, options)?)));
        };
        if source.path().is_none() {
            return Ok(format!("{comments}# Run this where `{class}` is defined.\nclass {class}Tuned({class}):\n"));
        }
        let file = quoted(&self.parent(source, strategy, options)?);
        let original = format!("pw.Agent.from_file(Path(__file__).parent / {file}, {})", quoted(class));
        Ok(format!(
            "{comments}from pathlib import Path\n\nimport plotwright as pw\n\n{class} = {original}\n\n\n\
             class {class}Tuned({class}):\n"
        ))
    }

    /// The path by which the new script names the original. A script cannot load files outside its folder, so an
    /// original that lies elsewhere is copied into it.
    fn parent(&self, source: &ScriptSource, strategy: &Strategy, options: &Options) -> Result<String> {
        if let ScriptSource::Bundled(_) = source {
            return Ok(source.name());
        }
        let absolute = |path: &Path| folder_of(path).canonicalize().map_err(Error::io("find", path));
        let folder = absolute(&self.script)?;
        let is_inside = |path: &Path| path.canonicalize().is_ok_and(|path| path.starts_with(&folder));
        if let Some(original) = source.path()
            && let Ok(inner) = absolute(original)?.join(original.file_name().unwrap_or_default()).strip_prefix(&folder)
            && (has_extension(original, "rhai") || source.is_python())
            && inner.to_str().is_some()
            && strategy.paths().chain(strategy.model_path()).all(is_inside)
        {
            return Ok(stored::portable(inner));
        }
        let copies = first_of(&self.script, "_original", "", |copies| strategy.can_copy_files(copies));
        options.tell(format_args!(
            "the original lies outside the new script's folder, so it extends a copy in {}",
            copies.display()
        ));
        let name = copies.file_name().unwrap_or_default().to_string_lossy();
        let own = strategy.copy_files(&copies)?;
        if let Some(game) = strategy.rules().game_text().filter(|game| game.path.is_some()) {
            let beside_it = copies.join(&own).with_file_name(game.file_name());
            if !beside_it.exists() {
                for (key, module) in &game.modules {
                    let copy = beside_it.with_file_name(key);
                    let folder = plotwright_files::folder_of(&copy);
                    std::fs::create_dir_all(folder).map_err(plotwright_core::Error::io("create", folder))?;
                    stored::replace(&copy, module.text().as_bytes())?;
                }
                stored::replace(&beside_it, game.source.text().as_bytes())?;
            }
        }
        Ok(format!("{name}/{own}"))
    }
}

/// The first usable path of `STEM{label}{ending}`, `STEM{label}_2{ending}`, and so on, beside `script`.
fn first_of(script: &Path, label: &str, ending: &str, is_usable: impl Fn(&Path) -> bool) -> PathBuf {
    let stem = script.file_stem().unwrap_or_default().to_string_lossy();
    let numbers = std::iter::once(String::new()).chain((2..).map(|number: u64| format!("_{number}")));
    let mut paths = numbers.map(|number| script.with_file_name(format!("{stem}{label}{number}{ending}")));
    paths.find(|path| is_usable(path)).unwrap_or_default()
}
