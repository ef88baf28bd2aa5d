//! A results folder that this process is writing to.

use std::path::{Path, PathBuf};

use plotwright_core::{Error, GAME_ENDING, Registry, Result, module_key};
use plotwright_files::{Lock, stored};

use super::manifest::{Manifest, StoredEntrant};
use super::reader::Results;
use super::replaced::Changes;
use super::{journal, replaced};
use crate::{Contestant, Format, Lineup};

const SCRIPTS: &str = "scripts";
const MODELS: &str = "models";
/// The files and subfolders that are archived with the manifest when an update changes the entrants.
const CONTENTS: [&str; 4] = [journal::FILE, Folder::REPORT, SCRIPTS, MODELS];

pub struct Folder {
    pub path: PathBuf,
    pub manifest: Manifest,
    pub journal: journal::Writer,
    pub lock: Lock,
    /// How the entrants changed, if opening the folder replaced them.
    pub changes: Option<Changes>,
    registry: Registry,
}

/// What to do with a folder that holds the same tournament between other entrants.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OtherEntrants {
    Refuse,
    Replace,
}

impl Folder {
    pub const REPORT: &str = "report.html";

    /// Makes the first of `results/NAME-1`, `results/NAME-2`, ... that does not exist.
    pub fn fresh(name: &str) -> Result<PathBuf> {
        let parent = Path::new("results");
        std::fs::create_dir_all(parent).map_err(Error::io("create", parent))?;
        Self::numbered(&parent.join(name), 1)
    }

    /// Makes the first of `STEM-N`, from this number on, that does not exist.
    pub fn numbered(stem: &Path, mut number: u64) -> Result<PathBuf> {
        loop {
            let mut path = stem.components().collect::<PathBuf>().into_os_string();
            path.push(format!("-{number}"));
            let path = PathBuf::from(path);
            match std::fs::create_dir(&path) {
                Err(cause) if cause.kind() == std::io::ErrorKind::AlreadyExists => number += 1,
                made => return made.map_err(Error::io("create", &path)).map(|()| path.clone()),
            }
        }
    }

    /// Starts a folder, or resumes one that holds the same tournament. `lineup` has the contestants of `wanted`; a live
    /// ladder starts with none.
    pub fn open(path: &Path, mut wanted: Manifest, lineup: &Lineup, others: OtherEntrants) -> Result<Self> {
        let registry = &lineup.config.rules.registry;
        let refusal = |reason: String| {
            Error::stored(format!("{} {reason}", path.display()))
                .help("choose another `--out`; nothing there was changed")
        };
        if Manifest::read(path)?.is_none()
            && let Some(name) = [journal::FILE, Self::REPORT, SCRIPTS].into_iter().find(|name| path.join(name).exists())
        {
            return Err(refusal(format!("has its own `{name}`, but no manifest")));
        }
        let Some(lock) = Lock::take(&path.join(".lock"))? else {
            return Err(refusal("is in use by another process".to_owned()));
        };
        let mut changes = None;
        if let Some(stored) = Manifest::read(path)? {
            let another = |difference: String| refusal(format!("holds another tournament. It has {difference}"));
            if let Some(difference) = stored.difference_in_terms(&wanted, registry)? {
                return Err(another(difference));
            }
            let results = Results::open(&[path.to_owned()], registry)?;
            let mut difference = results.check_not_outdated().err();
            difference = difference.or_else(|| stored.difference_in_entrants(&wanted).map(another));
            if let (Some(difference), OtherEntrants::Refuse) = (&difference, others) {
                let is_live = stored.schedule.format == Format::Live;
                let update = if is_live { "" } else { "add `--update` to play what has changed, or " };
                let help = format!("{update}choose another `--out`; nothing there was changed");
                return Err(difference.clone().help(help));
            }
            wanted.resume_from(&stored);
            if difference.is_some() || replaced::is_half_done(path) {
                replaced::assign_salts(path, &results, &mut wanted);
                changes = Some(replaced::archive(path, &CONTENTS, &results, &wanted)?);
            } else {
                wanted.entrants = stored.entrants;
            }
        }
        // The manifest comes first, so that a run killed at any point leaves a folder that resumes.
        wanted.write(path)?;
        if let Some(game) = &wanted.game {
            stored::replace(&path.join(SCRIPTS).join(format!("{}{GAME_ENDING}", game.name)), game.text.as_bytes())?;
            // A name may come from a folder that someone else made, so it must be shown to stay inside this one.
            for (name, text) in game.modules.iter().filter(|(name, _)| module_key("", name).as_ref() == Some(name)) {
                stored::replace(&path.join(SCRIPTS).join(name), text.as_bytes())?;
            }
        }
        let journal = journal::Writer::open(path)?;
        for (index, (contestant, entrant)) in lineup.contestants.iter().zip(&mut wanted.entrants).enumerate() {
            if entrant.script.is_none() {
                copy_files(path, index, &**contestant, entrant)?;
            }
        }
        wanted.write(path)?;
        Ok(Self { path: path.to_owned(), manifest: wanted, journal, lock, changes, registry: registry.clone() })
    }

    /// Adds a version to a live ladder, and returns its index. `write_manifest` must follow before it plays.
    pub fn enter(&mut self, contestant: &dyn Contestant) -> Result<usize> {
        let index = self.manifest.entrants.len();
        let mut entrant = StoredEntrant::of(contestant);
        copy_files(&self.path, index, contestant, &mut entrant)?;
        self.manifest.entrants.push(entrant);
        Ok(index)
    }

    pub fn write_manifest(&self) -> Result<()> {
        self.manifest.write(&self.path)
    }

    /// The games written so far.
    pub fn results(&mut self) -> Result<Results> {
        self.journal.sync()?;
        Results::open(std::slice::from_ref(&self.path), &self.registry)
    }
}

/// Copies the script and the model of the `index`th entrant into `folder`, and notes their paths in `entrant`.
fn copy_files(folder: &Path, index: usize, contestant: &dyn Contestant, entrant: &mut StoredEntrant) -> Result<()> {
    let Some(strategy) = contestant.strategy() else { return Ok(()) };
    if let Some(model) = strategy.model() {
        // Entrants with the same model share one copy.
        let name = format!("{MODELS}/{}.{}", model.name_by_content(), plotwright_model::EXTENSION);
        if !folder.join(&name).exists() {
            plotwright_model::write_file(model, &folder.join(&name))?;
        }
        entrant.model = Some(name);
    }
    entrant.source = strategy.path().and_then(|file| stored::relative_to(folder, file));
    let scripts = format!("{SCRIPTS}/{}", index + 1);
    entrant.script = Some(format!("{scripts}/{}", strategy.copy_texts(&folder.join(&scripts))?));
    Ok(())
}
