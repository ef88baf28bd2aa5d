//! Turns a lineup into files for a worker: one that describes it, and one for each model and each file of a program.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use plotwright_core::{Error, PackedRules, Result, WrittenPosition};
use plotwright_files::portable;
use plotwright_language::{ScriptSource, normalised, python};
use plotwright_model::Model;
use plotwright_script::{Overrides, Strategy};
use serde::{Deserialize, Serialize};
use twox_hash::XxHash3_64;

use super::Job;
use crate::matches::seeds::draw_salt;
use crate::{Launch, Lineup, MatchConfig, SeatedGame, with_needed_files};

/// The files that the jobs of a [`JobQueue`](crate::JobQueue) need: rules, scripts, models and bots. Cheap to clone.
#[derive(Clone)]
pub struct PackedLineup {
    /// The name of the file that holds the `Description`.
    description: String,
    files: Arc<BTreeMap<String, Content>>,
}

/// A model may be large, so it is turned into bytes only if a worker lacks it.
enum Content {
    Bytes(Vec<u8>),
    Model(Arc<Model>),
}

#[derive(Serialize, Deserialize)]
pub(super) struct Description {
    /// A random number, so that a worker never takes one run for another, whose prints and warnings it has used up.
    pub run: u64,
    pub rules: PackedRules,
    pub max_moves: Option<u64>,
    pub opening: u32,
    pub openings: crate::Openings,
    pub record: bool,
    pub start: Option<WrittenPosition>,
    /// What must be loaded. Contestants that differ only in their overrides, as in tuning, share one of these.
    pub sources: Vec<PackedSource>,
    pub contestants: Vec<PackedContestant>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct PackedContestant {
    pub name: String,
    /// An index into `sources`.
    pub source: usize,
    pub overrides: Overrides,
}

#[derive(Serialize, Deserialize)]
pub(super) struct PackedSource {
    /// The relative path and the text of each file that a script loads.
    pub texts: Vec<(String, String)>,
    /// The relative path of each other file, and the name under which it is packed.
    pub files: Vec<(String, String)>,
    pub entry: Entry,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Entry {
    Script(Box<PackedScript>),
    /// `folder` is the relative path of the bot's working directory.
    Bot {
        text: String,
        folder: String,
        home: Option<String>,
        think_ms: Option<u64>,
    },
}

#[derive(Serialize, Deserialize)]
pub(super) struct PackedScript {
    pub main: Main,
    /// The rules that the script was loaded for, if they are not the lineup's.
    pub rules: Option<PackedRules>,
    pub model: Option<String>,
    pub interpret: bool,
    /// `None` for a Python class, whose fingerprint depends on the version of Python.
    pub fingerprint: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Main {
    /// The last of the texts, or the class of this name in it.
    File { class: Option<String> },
    /// A Python agent that has no file. `folder` is the relative path that it loads Rhai files from.
    Pickle { name: String, file: String, folder: String },
}

impl PackedLineup {
    /// The contents of a file that [`Worker::missing`](crate::Worker::missing) has named.
    ///
    /// # Errors
    /// If the file is not one of this lineup's.
    pub fn file(&self, name: &str) -> Result<Vec<u8>> {
        match self.files.get(name) {
            Some(Content::Bytes(bytes)) => Ok(bytes.clone()),
            Some(Content::Model(model)) => plotwright_model::file_bytes(model),
            None => Err(Error::input(format!("the lineup has no file `{name}`"))),
        }
    }

    pub(super) fn job(&self, games: Vec<SeatedGame>) -> Job {
        let others = self.files.keys().filter(|&name| *name != self.description);
        Job {
            version: super::version(),
            files: [&self.description].into_iter().chain(others).cloned().collect(),
            games,
            self_play: None,
        }
    }
}

impl Lineup {
    /// Fails if a contestant is an agent written in Rust, or one of its files cannot be read.
    pub(super) fn pack(&self) -> Result<PackedLineup> {
        let MatchConfig { ref rules, max_moves, opening, record, ref written_start, .. } = self.config;
        let mut packer = Packer { rules: rules.pack(), files: BTreeMap::new() };
        let mut sources = Vec::new();
        let mut contestants = Vec::new();
        let mut scripts: Vec<(Strategy, usize)> = Vec::new();
        for contestant in &self.contestants {
            let name = contestant.name().to_owned();
            let strategy = contestant.strategy();
            let overrides = strategy.as_ref().map(|strategy| strategy.overrides().clone()).unwrap_or_default();
            let mut source = sources.len();
            if let Some(strategy) = strategy {
                match scripts.iter().find(|(known, _)| std::ptr::eq(known.program(), strategy.program())) {
                    Some(&(_, known)) => source = known,
                    None => {
                        sources.push(packer.script(&strategy)?);
                        scripts.push((strategy, source));
                    }
                }
            } else if let Some(launch) = contestant.program().and_then(|program| program.launch()) {
                sources.push(packer.bot(launch)?);
            } else {
                return Err(Error::input(format!("`{name}` is written in Rust, so it cannot be sent to a worker")));
            }
            contestants.push(PackedContestant { name, source, overrides });
        }
        let (run, rules, start) = (draw_salt(), packer.rules.clone(), written_start.clone());
        let openings = self.config.openings.clone();
        let description = Description { run, rules, max_moves, opening, openings, record, start, sources, contestants };
        let description = packer.add(serde_json::json!(description).to_string().into_bytes());
        Ok(PackedLineup { description, files: Arc::new(packer.files) })
    }
}

struct Packer {
    rules: PackedRules,
    files: BTreeMap<String, Content>,
}

impl Packer {
    /// Adds a file, and returns its name.
    fn add(&mut self, bytes: Vec<u8>) -> String {
        let name = format!("{:016x}", XxHash3_64::oneshot(&bytes));
        self.files.insert(name.clone(), Content::Bytes(bytes));
        name
    }

    fn add_from_disk(&mut self, path: &Path) -> Result<String> {
        Ok(self.add(std::fs::read(path).map_err(Error::io("read", path))?))
    }

    fn script(&mut self, strategy: &Strategy) -> Result<PackedSource> {
        let texts =
            Vec::from_iter(strategy.copies().into_iter().map(|copy| (copy.name, copy.source.text().to_owned())));
        let model = strategy.model().map(|model| {
            self.files.insert(model.name_by_content(), Content::Model(model.clone()));
            model.name_by_content()
        });
        // A Python agent may read files that the loader knows nothing of.
        let mut files = Vec::new();
        let modules = strategy.stand_in().into_iter().flat_map(|stand_in| &stand_in.files);
        for path in with_needed_files(&Vec::from_iter(modules.filter_map(|(path, _)| path.clone()))) {
            let is_packed = |name: &String| texts.iter().any(|(known, _)| known == name);
            if let Some(name) = strategy.name_of_copy(Some(&path)).filter(|name| !is_packed(name))
                && strategy.model_path() != Some(&path)
            {
                files.push((name, self.add_from_disk(&path)?));
            }
        }
        let script = PackedScript {
            main: self.main_of(strategy)?,
            rules: Some(strategy.rules().pack()).filter(|own| *own != self.rules),
            model,
            interpret: !strategy.program().compiles,
            fingerprint: strategy.stand_in().is_none().then(|| strategy.fingerprint()),
        };
        Ok(PackedSource { texts, files, entry: Entry::Script(Box::new(script)) })
    }

    fn main_of(&mut self, strategy: &Strategy) -> Result<Main> {
        Ok(match strategy.spec().source {
            ScriptSource::Object(agent) => {
                let file = self.add(python::interpreter_for(&agent.name)?.pickle(&agent)?);
                let beside = strategy.name_of_copy(Some(&agent.folder.join("any"))).unwrap_or_default();
                let folder = beside.rsplit_once('/').map_or("", |(folder, _)| folder).to_owned();
                Main::Pickle { name: agent.name, file, folder }
            }
            ScriptSource::Class { name, .. } => Main::File { class: Some(name) },
            _ => Main::File { class: None },
        })
    }

    /// A bot's files keep their whole paths, under the worker's folder, so that a `..` in its command still works.
    fn bot(&mut self, launch: &Launch) -> Result<PackedSource> {
        let Launch { entry, folder, home, think_ms, .. } = launch;
        let relative = |path: &Path| {
            let whole = normalised(path);
            portable(&PathBuf::from_iter(whole.components().filter(|part| matches!(part, Component::Normal(_)))))
        };
        let mut files = Vec::new();
        for path in launch.needed_files()? {
            files.push((relative(&path), self.add_from_disk(&path)?));
        }
        let home = home.as_deref().map(relative);
        let entry = Entry::Bot { text: entry.clone(), folder: relative(folder), home, think_ms: *think_ms };
        Ok(PackedSource { texts: Vec::new(), files, entry })
    }
}
