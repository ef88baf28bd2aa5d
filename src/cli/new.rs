use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use clap::Args;

use super::console;
use super::options::Loading;
use crate::arena::{Roster, ScriptMember};
use crate::game::Registry;
use crate::stored::{folder_of, is_same_file};
use crate::text::printable;

/// Start a script from a commented copy of another
#[derive(Args)]
#[command(after_help = "Examples:
  plotwright new mine.rhai --from brawler
  plotwright new slider.rhai --from expectimax")]
pub struct New {
    /// The script to create; it is never overwritten
    file: PathBuf,
    /// A bundled name, or a script's path
    #[arg(long, value_name = "STRATEGY", default_value = "dellacherie")]
    from: PathBuf,
    /// Let the script import and extend files anywhere under this folder
    #[arg(long, value_name = "DIR")]
    script_root: Option<PathBuf>,
}

impl New {
    pub fn run(self, registry: &Registry) -> Result<()> {
        let mut loading = Loading::default();
        loading.script_root = self.script_root;
        let ScriptMember { spec, strategy } = Roster::one(&self.from, &loading.options(registry)?)?;
        let path = if self.file.extension().is_none() { self.file.with_extension("rhai") } else { self.file };
        if let Some(original) = strategy.path()
            && strategy.paths().count() > 1
            && !is_same_file(folder_of(original), folder_of(&path))
        {
            bail!(
                "{} loads other files by their place beside it, so its copy must go in the same folder",
                original.display()
            );
        }
        let shown = printable(&path.to_string_lossy());
        let typed = shlex::try_quote(&shown).map_or(shown.clone(), Into::into);
        let guide = format!(
            "\n// This began as a copy of `{}`. Change a number and save: running games follow at once.\n\
             //   plotwright watch {typed}\n\
             //   plotwright check {typed}\n\
             //   plotwright primitives {}\n",
            printable(strategy.name()),
            strategy.rules().game(),
        );
        create(&path, &(spec.source.read()?.text().to_owned() + guide.as_str()))?;
        console::print(format!("Created {shown}. Watch it, and edit it as it plays:\n  plotwright watch {typed}\n"))
    }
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
