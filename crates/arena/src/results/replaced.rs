//! Archives results in `replaced/N` when an update changes the entrants, and reuses the games that are still valid.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use plotwright_core::{Contest, Error, Registry, Result};

use super::manifest::{Manifest, StoredEntrant};
use super::reader::Results;
use super::{journal, manifest};
use crate::matches::seeds::draw_salt;
use crate::{Record, Side};

const FOLDER: &str = "replaced";
/// The subfolder in which an archive is assembled, before it is renamed to its number.
const MOVING: &str = "moving";

/// How the entrants differ from those that a folder held, by name.
#[derive(Default, serde::Serialize)]
pub struct Changes {
    pub added: Vec<String>,
    pub changed: Vec<String>,
    pub removed: Vec<String>,
    /// The folder in which the previous results were archived.
    #[serde(skip)]
    pub kept_in: PathBuf,
}

/// An index of the archived games whose entrants are all unchanged, and which need not be played again.
#[derive(Default)]
pub struct ReplacedGames {
    folders: Vec<PathBuf>,
    places: HashMap<Game, Place>,
    reused: AtomicU64,
    missed: AtomicU64,
}

/// Identifies a match. In a race, that is one entrant's solo run.
#[derive(PartialEq, Eq, Hash)]
struct Game {
    seed: u64,
    /// The entrants in seat order.
    entrants: Box<[usize]>,
}

#[derive(Clone, Copy)]
struct Place {
    folder: usize,
    offset: u64,
    /// The index of the match's first side within the record.
    side: usize,
}

/// Whether a run was killed while it was archiving results.
pub fn is_half_done(folder: &Path) -> bool {
    folder.join(FOLDER).join(MOVING).exists()
}

/// Moves `contents` into a new archive, and writes the `wanted` manifest. It is safe to run again after a crash.
pub fn archive(folder: &Path, contents: &[&str], results: &Results, wanted: &Manifest) -> Result<Changes> {
    let stored = &results.manifest;
    let outdated = results.outdated();
    let moving = folder.join(FOLDER).join(MOVING);
    if !moving.join(manifest::FILE).exists() {
        stored.write(&moving)?;
    }
    for name in contents.iter().filter(|name| folder.join(name).exists()) {
        std::fs::rename(folder.join(name), moving.join(name)).map_err(Error::io("move", &folder.join(name)))?;
    }
    wanted.write(folder)?;
    let number = numbers_in(folder).last().map_or(1, |last| last.saturating_add(1));
    let kept_in = folder.join(FOLDER).join(number.to_string());
    std::fs::rename(&moving, &kept_in).map_err(Error::io("move", &moving))?;
    Ok(Changes { kept_in, ..Changes::between(&stored.entrants, &outdated, &wanted.entrants) })
}

/// Gives each `wanted` entrant the salt that it had before in this folder, or a fresh one if it is new or changed.
pub fn assign_salts(folder: &Path, results: &Results, wanted: &mut Manifest) {
    if !results.manifest.seed_was_drawn || !results.config.has_luck() {
        return;
    }
    let sets = numbers_in(folder).into_iter().map(|number| folder.join(FOLDER).join(number.to_string()));
    let replaced: Vec<Manifest> = sets.filter_map(|set| Manifest::read(&set).ok().flatten()).collect();
    let earlier = || std::iter::once(&results.manifest).chain(&replaced).flat_map(|manifest| &manifest.entrants);
    for entrant in &mut wanted.entrants {
        entrant.salt = earlier().find(|old| old.plays_as(entrant)).map_or_else(|| Some(draw_salt()), |old| old.salt);
    }
}

/// The numbers of the folder's archives, oldest first.
fn numbers_in(folder: &Path) -> Vec<u64> {
    let entries = folder.join(FOLDER).read_dir().into_iter().flatten().flatten();
    let mut numbers: Vec<u64> = entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect();
    numbers.sort_unstable();
    numbers
}

impl Changes {
    /// Compares two lists of entrants. `outdated` holds the indexes in `before` of any that now decide differently.
    fn between(before: &[StoredEntrant], outdated: &[usize], after: &[StoredEntrant]) -> Self {
        let mut changes = Self::default();
        for entrant in after {
            match before.iter().position(|old| old.name == entrant.name) {
                None => changes.added.push(entrant.name.clone()),
                Some(old) if !before[old].plays_as(entrant) || outdated.contains(&old) => {
                    changes.changed.push(entrant.name.clone())
                }
                Some(_) => {}
            }
        }
        let gone = before.iter().filter(|old| after.iter().all(|entrant| entrant.name != old.name));
        changes.removed.extend(gone.map(|old| old.name.clone()));
        changes
    }
}

impl ReplacedGames {
    /// Indexes the archives. One that is unreadable or has other settings is skipped, so its games are played again.
    pub fn of(folder: &Path, manifest: &Manifest, registry: &Registry) -> Result<Self> {
        let mut games = Self::default();
        for number in numbers_in(folder).into_iter().rev() {
            let path = folder.join(FOLDER).join(number.to_string());
            if let Ok(results) = Results::open(std::slice::from_ref(&path), registry)
                && let Ok(None) = results.manifest.difference_in_terms(manifest, registry)
            {
                games.add(path, &results, manifest)?;
            }
        }
        Ok(games)
    }

    fn add(&mut self, path: PathBuf, results: &Results, manifest: &Manifest) -> Result<()> {
        let entered_as = |old: &StoredEntrant| manifest.entrants.iter().position(|entrant| entrant.plays_as(old));
        let mut new_numbers: Vec<Option<usize>> = results.manifest.entrants.iter().map(entered_as).collect();
        for outdated in results.outdated() {
            new_numbers[outdated] = None;
        }
        let is_race = results.config.rules.properties().contest == Contest::Race;
        journal::lines(&path, |line, text| {
            let Some(Record { seed, sides, .. }) = results.parse(text) else { return Ok(()) };
            for (side, game) in sides.chunks(if is_race { 1 } else { sides.len() }).enumerate() {
                if game[0].tape_in.is_none()
                    && let Some(entrants) = game.iter().map(|side| new_numbers[side.entrant]).collect()
                {
                    let place = Place { folder: self.folders.len(), offset: line.offset, side };
                    self.places.entry(Game { seed: game[0].seed.unwrap_or(seed), entrants }).or_insert(place);
                }
            }
            Ok(())
        })?;
        self.folders.push(path);
        Ok(())
    }

    pub fn find(&self, seed: u64, entrants: &[usize]) -> Option<Vec<Side>> {
        let sides = self.places.get(&Game { seed, entrants: entrants.into() }).and_then(|place| {
            let record = journal::record_at(&self.folders[place.folder], place.offset)?;
            Some(record.sides.get(place.side..place.side + entrants.len())?.to_vec())
        });
        let count = if sides.is_some() { &self.reused } else { &self.missed };
        count.fetch_add(1, Relaxed);
        sides
    }

    /// How many games `find` has found.
    pub fn reused(&self) -> u64 {
        self.reused.load(Relaxed)
    }

    /// How many games `find` has failed to find.
    pub fn missed(&self) -> u64 {
        self.missed.load(Relaxed)
    }
}
