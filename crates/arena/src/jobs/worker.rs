//! The other end of an executor: it keeps the files that it is sent, loads lineups from them, and plays jobs.

use std::collections::{HashMap, VecDeque};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::Instant;

use plotwright_core::{Error, GivenPosition, PackedRules, Position, Registry, Result, Rules, WrittenPosition, threads};
use plotwright_files::stored;
use plotwright_language::python::{self, PythonObject};
use plotwright_language::{LoadOptions, ModelChoice, ScriptSource};
use plotwright_script::{Event, Log, Strategy, StrategySpec};
use tempfile::TempDir;

use super::packed::{Description, Entry, Main, PackedContestant, PackedScript, PackedSource};
use super::{Job, JobResult};
use crate::Site;
use crate::entrants::program::{OutsideBot, protocol_of};
use crate::entrants::scripted::print_capped;
use crate::{Lineup, MatchConfig, Program, Protocol};

/// How many lineups stay loaded. Each run that shares the worker needs one at a time.
const LINEUPS_KEPT: usize = 8;

/// Plays [`Job`]s, on as many threads as call it. Its files are deleted when it is dropped.
pub struct Worker {
    registry: Registry,
    protocols: &'static [&'static dyn Protocol],
    loaded: Mutex<Loaded>,
    folder: TempDir,
}

#[derive(Default)]
struct Loaded {
    /// The lineups by the names of their descriptions, the latest first.
    lineups: VecDeque<(String, Arc<LoadedLineup>)>,
    /// The scripts and bots of those lineups, by their rules and their descriptions.
    sources: HashMap<String, Weak<LoadedSource>>,
}

struct LoadedLineup {
    lineup: Lineup,
    packed_rules: PackedRules,
    /// The prints and warnings that no job has carried back yet.
    events: Arc<Mutex<Vec<(usize, Event)>>>,
    _sources: Vec<Arc<LoadedSource>>,
}

struct LoadedSource {
    player: LoadedPlayer,
    /// Holds the source's files, which a program may read during play.
    _folder: TempDir,
}

enum LoadedPlayer {
    Script(Strategy),
    Bot(Arc<dyn Program>),
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Worker {
    /// A worker that keeps its files in a new folder inside `parent`.
    #[doc(hidden)]
    pub fn new(registry: Registry, protocols: &'static [&'static dyn Protocol], parent: &Path) -> Result<Self> {
        let folder = TempDir::with_prefix_in("plotwright-worker-", parent).map_err(Error::io("write in", parent))?;
        Ok(Self { registry, protocols, loaded: Mutex::default(), folder })
    }

    /// Names the files that must be [stored](Self::store) before this job can be played.
    pub fn missing(&self, job: &Job) -> Vec<String> {
        job.files.iter().filter(|name| !self.path_of(name).is_ok_and(|path| path.is_file())).cloned().collect()
    }

    /// Keeps what [`PackedLineup::file`](crate::PackedLineup::file) gave for `name`.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn store(&self, name: &str, contents: &[u8]) -> Result<()> {
        let path = self.path_of(name)?;
        if path.is_file() { Ok(()) } else { stored::replace(&path, contents) }
    }

    /// Plays a job on this thread. A player that fails forfeits its game, which is part of the result.
    ///
    /// # Errors
    /// If another version of Plotwright made the job, a file is missing, an entrant does not load here, or the game's
    /// own rules fail.
    pub fn run(&self, job: &Job) -> Result<JobResult> {
        if job.version != super::version() {
            let message = format!("it has Plotwright {}, and the job is from {}", super::version(), job.version);
            return Err(Error::input(message).help("install the same version on every machine"));
        }
        threads::with_large_stack(|| {
            let loaded = self.lineup(job.files.first().map_or("", String::as_str))?;
            let started = Instant::now();
            let games = loaded.lineup.play_all(&job.games)?;
            let training_games = job.self_play.as_ref().map_or(Ok(Vec::new()), |order| order.play(&loaded.lineup))?;
            let events = std::mem::take(&mut *locked(&loaded.events));
            Ok(JobResult { games, training_games, seconds: started.elapsed().as_secs_f64(), events })
        })
    }

    /// Ends the processes of outside bots that are waiting for their next game. Call it when there is no more work.
    pub fn stop_idle_processes(&self) {
        locked(&self.loaded).lineups.iter().for_each(|(_, loaded)| loaded.lineup.stop_idle_processes());
    }

    fn path_of(&self, name: &str) -> Result<PathBuf> {
        inside(self.folder.path(), name)
    }

    fn read(&self, name: &str) -> Result<Vec<u8>> {
        let path = self.path_of(name)?;
        std::fs::read(&path).map_err(Error::io("read", &path))
    }

    fn lineup(&self, name: &str) -> Result<Arc<LoadedLineup>> {
        let mut loaded = locked(&self.loaded);
        let known = loaded.lineups.iter().position(|(known, _)| known == name);
        let lineup = match known.and_then(|index| loaded.lineups.remove(index)) {
            Some((_, lineup)) => lineup,
            None => {
                let description = serde_json::from_slice(&self.read(name)?);
                let description = description.map_err(|cause| Error::input(format!("a lineup is damaged: {cause}")))?;
                Arc::new(self.load_lineup(description, &mut loaded)?)
            }
        };
        loaded.lineups.push_front((name.to_owned(), lineup.clone()));
        loaded.lineups.truncate(LINEUPS_KEPT);
        Ok(lineup)
    }

    fn load_lineup(&self, description: Description, loaded: &mut Loaded) -> Result<LoadedLineup> {
        let Description { rules: packed_rules, max_moves, opening, record, .. } = description;
        let with_same_rules = loaded.lineups.iter().find(|(_, other)| other.packed_rules == packed_rules);
        let known_rules = with_same_rules.map(|(_, other)| Ok(other.lineup.config.rules.clone()));
        let rules = known_rules.unwrap_or_else(|| packed_rules.unpack(&self.registry))?;

        loaded.sources.retain(|_, source| source.strong_count() > 0);
        let mut sources = Vec::new();
        for packed in &description.sources {
            let key = serde_json::json!([packed_rules, packed]).to_string();
            let source = match loaded.sources.get(&key).and_then(Weak::upgrade) {
                Some(source) => source,
                None => Arc::new(self.load_source(packed, &rules)?),
            };
            loaded.sources.insert(key, Arc::downgrade(&source));
            sources.push(source);
        }

        let events = Arc::new(Mutex::new(Vec::new()));
        let mut contestants = Vec::new();
        for (index, PackedContestant { name, source, overrides }) in description.contestants.into_iter().enumerate() {
            let events = events.clone();
            let log: Log = Arc::new(move |event| locked(&events).push((index, event)));
            contestants.push(match &sources.get(source).ok_or_else(|| Error::input("a lineup is damaged"))?.player {
                LoadedPlayer::Script(script) => print_capped(script.named(&name).with_overrides(overrides)?, &log),
                LoadedPlayer::Bot(program) => OutsideBot { name, program: program.clone() }.contestant(&log),
            });
        }
        let start = description.start.map(|start| set_up(start, &rules)).transpose()?.map(Arc::from);
        let config = MatchConfig {
            opening,
            openings: description.openings,
            record,
            start,
            ..MatchConfig::new(rules, max_moves)
        };
        Ok(LoadedLineup { lineup: Lineup { config, contestants }, packed_rules, events, _sources: sources })
    }

    /// Scripts and programs find their other files by path, so all are laid out in a folder as they were.
    fn load_source(&self, packed: &PackedSource, rules: &Rules) -> Result<LoadedSource> {
        let folder = TempDir::new_in(&self.folder).map_err(Error::io("write in", self.folder.path()))?;
        let mut last_text = PathBuf::new();
        for (name, text) in &packed.texts {
            last_text = inside(folder.path(), name)?;
            stored::replace(&last_text, text.as_bytes())?;
        }
        for (name, file) in &packed.files {
            let path = inside(folder.path(), name)?;
            stored::replace(&path, &self.read(file)?)?;
            #[cfg(unix)]
            std::fs::set_permissions(&path, std::os::unix::fs::PermissionsExt::from_mode(0o700))
                .map_err(Error::io("write", &path))?;
        }
        let player = match &packed.entry {
            Entry::Script(script) => LoadedPlayer::Script(self.load_script(script, last_text, folder.path(), rules)?),
            Entry::Bot { text, folder: own, home, think_ms } => {
                let unknown = || Error::input(format!("`{text}` is not a command"));
                let (protocol, command) = protocol_of(self.protocols, text).ok_or_else(unknown)?;
                let own = inside(folder.path(), own)?;
                std::fs::create_dir_all(&own).map_err(Error::io("write", &own))?;
                let home = home.as_ref().map(|home| inside(folder.path(), home)).transpose()?;
                let site = Site { folder: &own, home: home.as_deref(), think_ms: *think_ms };
                LoadedPlayer::Bot(protocol.program(command, site, rules)?)
            }
        };
        Ok(LoadedSource { player, _folder: folder })
    }

    fn load_script(&self, script: &PackedScript, file: PathBuf, root: &Path, rules: &Rules) -> Result<Strategy> {
        let source = match &script.main {
            Main::File { class: None } => ScriptSource::File(file),
            Main::File { class: Some(name) } => ScriptSource::Class { file, name: name.clone() },
            Main::Pickle { name, file, folder } => {
                let object = python::interpreter_for(name)?.unpickle(&self.read(file)?)?;
                let folder = inside(root, folder)?;
                std::fs::create_dir_all(&folder).map_err(Error::io("write", &folder))?;
                ScriptSource::Object(PythonObject { name: name.clone(), object, folder })
            }
        };
        let own_rules = script.rules.as_ref().map(|own| own.unpack(&self.registry)).transpose()?;
        let model = script.model.as_ref().map(|name| self.path_of(name)).transpose()?;
        let options = LoadOptions {
            script_root: Some(root.to_owned()),
            model: model.map_or(ModelChoice::Declared, ModelChoice::Instead),
            interpret: script.interpret,
            runs_python: true,
            ..LoadOptions::under(own_rules.as_ref().unwrap_or(rules))
        };
        let strategy = StrategySpec::new(source, options).load()?;
        if script.fingerprint.as_ref().is_some_and(|wanted| *wanted != strategy.fingerprint()) {
            let message = format!("it has another version of a bundled strategy that `{}` extends", strategy.name());
            return Err(Error::input(message).help("install the same version on every machine"));
        }
        Ok(strategy)
    }
}

fn set_up(written: WrittenPosition, rules: &Rules) -> Result<Box<dyn Position>> {
    rules.set_up(GivenPosition { starts_games: true, ..written.into() })
}

/// Joins `name` to `folder`, and rejects a name that would escape from the folder.
fn inside(folder: &Path, name: &str) -> Result<PathBuf> {
    let is_inside = Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
    is_inside.then(|| folder.join(name)).ok_or_else(|| Error::input(format!("the lineup has a file named `{name}`")))
}
