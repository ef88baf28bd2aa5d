//! Writes the tuned script, without ever overwriting a file that the user wrote or edited.

use std::path::{Path, PathBuf};

use plotwright_core::text::has_extension;
use plotwright_core::{Error, Result};
use plotwright_files::{Lock, folder_of, is_free, read_source, stored};
use plotwright_language::ScriptSource;
use plotwright_learn::Checkpoint;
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
    pub fn claim(script: PathBuf, options: &Options) -> Result<Self> {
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
            path = first_of(&self.script, "", ".rhai", |other| is_free(other, &[text]));
            let edited = self.script.display();
            let other = path.display();
            options.tell(format_args!("note: {edited} changed during the tuning, so the result is in {other}"));
        }
        stored::replace(&path, text.as_bytes())?;
        Ok(path)
    }

    /// The value for the new script's `EXTENDS`. A script cannot load files outside its folder, so an original that
    /// lies elsewhere is copied into it.
    pub fn parent(&self, source: &ScriptSource, strategy: &Strategy, options: &Options) -> Result<String> {
        let ScriptSource::File(original) = source else { return Ok(source.name()) };
        let absolute = |path: &Path| folder_of(path).canonicalize().map_err(Error::io("find", path));
        let folder = absolute(&self.script)?;
        let is_inside = |path: &Path| path.canonicalize().is_ok_and(|path| path.starts_with(&folder));
        let whole_path = absolute(original)?.join(original.file_name().unwrap_or_default());
        if let Ok(inner) = whole_path.strip_prefix(&folder)
            && has_extension(original, "rhai")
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
