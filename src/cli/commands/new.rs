use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use clap::Args;
use plotwright_arena::{EntrantSpec, Roster, RosterOptions, ScriptMember};
use plotwright_core::text::{has_extension, printable, quoted_for_a_shell};
use plotwright_core::{Error, GAME_ENDING, Registry, name_of_game};
use plotwright_files::{find_game, folder_of, is_same_file};
use plotwright_language::{ModelChoice, ScriptSource};
use plotwright_learn::quoted;
use plotwright_model::Model;
use plotwright_script::Strategy;

use crate::cli::console;
use crate::workflows::options::Options;

const WATCH_IT: &str = "Watch it, and edit it as it plays:\n  plotwright watch ";

/// Start a strategy, or a game, from a commented copy of another
#[derive(Args)]
#[command(after_help = "Examples:
  plotwright new mine.rhai --from brawler
  plotwright new mine.py --from greedy
  plotwright new slider.rhai --from expectimax
  plotwright new mine.game.rhai --from connect4")]
pub struct New {
    /// The script to create; it is never overwritten
    file: PathBuf,
    /// A bundled name, or a script's path [default: dellacherie; for a NAME.game.rhai, connect4]
    #[arg(long, value_name = "STRATEGY|GAME")]
    from: Option<PathBuf>,
    /// Let the script import and extend files anywhere under this folder
    #[arg(long, value_name = "DIR")]
    script_root: Option<PathBuf>,
}

/// A script's copy gets a model of its own, so that training one leaves the other alone.
struct ModelCopy {
    path: PathBuf,
    /// `None` if the original has not been trained.
    model: Option<Arc<Model>>,
}

impl New {
    pub fn run(self, registry: &Registry) -> Result<()> {
        if let Some(name) = name_of_game(&self.file) {
            return new_game(&name, &self.file, self.from.as_deref(), registry);
        }
        let from = self.from.unwrap_or_else(|| "dellacherie".into());
        if ScriptSource::find(&from, Path::new(""), registry).is_err() && find_game(registry, &from)?.is_some() {
            bail!("{} is a game, so its copy must be called NAME{GAME_ENDING}", from.display());
        }
        let options = Options { registry: Some(registry.clone()), script_root: self.script_root, ..Options::default() };
        let options = RosterOptions { model: ModelChoice::Unread, ..options.loading() };
        let ScriptMember { spec, strategy, .. } = Roster::one(&EntrantSpec::new(&from), &options)?;
        let path = if self.file.extension().is_none() { self.file.with_extension("rhai") } else { self.file };
        if spec.source.is_python() && !has_extension(&path, "py") {
            bail!("{} is Python, so its copy must end in .py", from.display());
        }
        let is_child = has_extension(&path, "py") && !spec.source.is_python();
        let has_game_file = strategy.rules().game_text().is_some_and(|game| game.path.is_some());
        if let Some(original) = strategy.path()
            && (strategy.paths().count() > 1 || has_game_file || is_child)
            && !is_same_file(folder_of(original), folder_of(&path))
        {
            bail!(
                "{} loads other files by their place beside it, so its copy must go in the same folder",
                original.display()
            );
        }
        let shown = printable(&path.to_string_lossy());
        let typed = quoted_for_a_shell(&shown);
        let marker = if has_extension(&path, "py") { "#" } else { "//" };
        let guide = format!(
            "\n{marker} This began as a copy of `{}`. Change a number and save: running games follow at once.\n\
             {marker}   plotwright watch {typed}\n\
             {marker}   plotwright check {typed}\n\
             {marker}   plotwright primitives {}\n",
            printable(strategy.name()),
            strategy.rules().game(),
        );
        let mut text = if is_child { python_child(&strategy) } else { spec.source.read()?.text().to_owned() };
        text += &guide;
        let copy = ModelCopy::plan(&strategy, &path, &mut text)?;
        create(&path, &text)?;
        let Some(copy) = copy else { return console::print(format!("Created {shown}. {WATCH_IT}{typed}\n")) };
        let Some(model) = copy.model else {
            return console::print(format!("Created {shown}. Train its model:\n  plotwright train {typed}\n"));
        };
        plotwright_model::write_file(&model, &copy.path)?;
        let model_shown = printable(&copy.path.to_string_lossy());
        console::print(format!("Created {shown}, and {model_shown} for `train` to go on with. {WATCH_IT}{typed}\n"))
    }
}

impl ModelCopy {
    /// Changes `text` to name the copy. `None` unless the script itself names a model.
    fn plan(strategy: &Strategy, script: &Path, text: &mut String) -> Result<Option<Self>> {
        let (Some(declared), Some(source)) = (&strategy.declarations().model, strategy.model_source()) else {
            return Ok(None);
        };
        let old_name = quoted(&declared.file);
        if !text.contains(&old_name) {
            return Ok(None);
        }
        let path = script.with_extension(plotwright_model::EXTENSION);
        if path.exists() {
            bail!("{} exists already, and was left as it is", path.display());
        }
        *text = text.replace(&old_name, &quoted(&path.file_name().unwrap_or_default().to_string_lossy()));
        let is_trained = source.path().is_none_or(Path::exists);
        let model = is_trained.then(|| source.load(&declared.shape)).transpose()?;
        Ok(Some(Self { path, model }))
    }
}

/// A Python class that extends a script. It repeats the script's weights, so that they are there to be changed.
fn python_child(parent: &Strategy) -> String {
    let file = parent.path().and_then(Path::file_name).map(|file| file.to_string_lossy());
    let weights = parent.numbers().into_iter().filter(|number| number.key.plot.is_none() && !number.is_parameter);
    let entries: String =
        weights.map(|weight| format!("        {}: {},\n", quoted(&weight.key.name), weight.written)).collect();
    format!(
        "import plotwright as pw\n\n\nclass Mine(pw.Agent):\n    extends = {}\n    weights = {{\n{entries}    }}\n\n    \
         # To pick moves yourself:\n    # def choose(self, turn):\n    #     return turn.random.choice(turn.moves)\n\n",
        quoted(file.as_deref().unwrap_or(parent.name()))
    )
}

/// Creates a game script called `name` at `path`, as a copy of the game `from`.
fn new_game(name: &str, path: &Path, from: Option<&Path>, registry: &Registry) -> Result<()> {
    let from = from.unwrap_or(Path::new("connect4"));
    let Some(original) = find_game(registry, from)? else {
        let error = Error::input(format!("`{}` is no game that is a script", from.display()));
        return Err(error.suggest(&from.to_string_lossy(), registry.game_scripts().map(|game| &game.name)).into());
    };
    let typed = quoted_for_a_shell(&path.to_string_lossy());
    let guide = format!(
        "\n// This began as a copy of `{}`. A strategy for it lies beside this file, and can be one line:\n\
         //   const GAME = {};\n\
         // After a change:\n\
         //   plotwright check {typed}\n\
         //   plotwright perft --rules {typed} --depth 4\n",
        printable(&original.name),
        quoted(&printable(name)),
    );
    create(path, &(original.source.text().to_owned() + guide.as_str()))?;
    let shown = printable(&path.to_string_lossy());
    let typed = quoted_for_a_shell(&shown);
    console::print(format!("Created {shown}. Change its rules, and try them:\n  plotwright check {typed}\n"))
}

fn create(path: &Path, text: &str) -> Result<()> {
    let file = std::fs::create_dir_all(folder_of(path)).and_then(|()| std::fs::File::create_new(path));
    match file {
        Err(cause) if cause.kind() == std::io::ErrorKind::AlreadyExists => {
            bail!("{} exists already, and was left as it is", path.display())
        }
        file => file
            .and_then(|mut file| file.write_all(text.as_bytes()))
            .with_context(|| format!("cannot write {}", path.display())),
    }
}
