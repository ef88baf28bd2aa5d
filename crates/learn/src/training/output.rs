//! The model file that training writes. It never overwrites a file that something else wrote or changed.

use std::path::{Path, PathBuf};

use plotwright_core::text::quoted_for_a_shell;
use plotwright_core::{Error, Result};
use plotwright_files::{Lock, stored};
use plotwright_model::{FileStamp, Floats, Form, History, Model, ModelSource, Precision, Shape};
use plotwright_script::Strategy;

pub struct ModelOutput {
    pub path: PathBuf,
    pub shape: Shape,
    is_rounded: bool,
    /// The model saved by an earlier run. Training takes it as its starting point.
    pub(super) earlier: Option<Model>,
    /// The file's stamp when this run last read or wrote it, used to detect changes by other programs.
    stamp: Option<FileStamp>,
    pub lock: Lock,
}

impl ModelOutput {
    pub fn claim(strategy: &Strategy) -> Result<Self> {
        let (Some(declared), Some(source)) = (&strategy.declarations().model, strategy.model_source()) else {
            return Err(Error::input(format!("`{}` has no `MODEL` to train", strategy.name()))
                .help("docs/learning.md shows how to declare one; `plotwright tune` finds better weights"));
        };
        if let Some(owner) = strategy.parent_declaring_model() {
            return Err(shared_model_error(strategy, &owner));
        }
        let path = match source {
            ModelSource::File(path) => path.clone(),
            ModelSource::BuiltIn(built_in) => return Err(built_in_model_error(built_in.file)),
        };
        let Some(lock) = Lock::take_for_file(&path)? else {
            let message = format!("{} is in use by another run of `train`", path.display());
            return Err(Error::stored(message).help("wait for it, or give `file` another name"));
        };
        stored::remove_leftovers(&path);
        let stamp = FileStamp::of(&path);
        let earlier = stamp.map(|_| plotwright_model::read_file(&path, &declared.shape)).transpose()?;
        if earlier.as_ref().is_some_and(|earlier| earlier.history.is_none()) {
            return Err(foreign_file_error(&path, "was not written by `train`"));
        }
        Ok(Self { path, shape: declared.shape.clone(), is_rounded: declared.is_rounded, earlier, stamp, lock })
    }

    pub fn earlier_history(&self) -> Option<&History> {
        self.earlier.as_ref()?.history.as_ref()
    }

    pub(super) fn save(&mut self, (form, mut numbers): (Form, Floats), history: History) -> Result<()> {
        let precision = if self.is_rounded { Precision::quantize(&mut numbers) } else { Precision::Floats };
        let shape = Shape { game: self.shape.game.clone(), form };
        let model = Model::new(shape, numbers, precision, Some(history)).map_err(|error| {
            Error::input(format!("training has run away, and was not saved: {}", error.message()))
                .help("make the script's rewards and inputs smaller")
        })?;
        let now = FileStamp::of(&self.path);
        if now.is_some() && now != self.stamp {
            return Err(foreign_file_error(&self.path, "was changed by something else during the training"));
        }
        plotwright_model::write_file(&model, &self.path)?;
        self.stamp = FileStamp::of(&self.path);
        Ok(())
    }
}

fn shared_model_error(strategy: &Strategy, owner: &str) -> Error {
    let name = strategy.name();
    let own_file = format!("const MODEL = #{{ file: \"{name}.safetensors\" }};");
    Error::input(format!("`{name}` shares the model of `{owner}`, and training it would change that too"))
        .help(format!("give it a file of its own, with `{own_file}`; or train `{owner}`"))
}

fn built_in_model_error(file: &str) -> Error {
    let strategy = Path::new(file).file_stem().unwrap_or_default().to_string_lossy();
    Error::input(format!("the model of `{strategy}` is built in, and is never changed"))
        .help(format!("train a copy: `plotwright new mine.rhai --from {}`", quoted_for_a_shell(&strategy)))
}

fn foreign_file_error(path: &Path, what: &str) -> Error {
    Error::stored(format!("{} {what}, so it is left as it is", path.display()))
        .help("move it away, or give `file` another name")
}
