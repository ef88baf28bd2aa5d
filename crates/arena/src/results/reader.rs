//! Reads one or more results folders as a single run. Every report is built from this.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use plotwright_core::text::{counted, grouped};
use plotwright_core::{Contest, Error, Ranking, Registry, Result, limits};
use plotwright_files::is_same_file;
use plotwright_language::{LoadOptions, ModelChoice, ScriptSource};
use plotwright_script::{Strategy, StrategySpec};

use super::manifest::Manifest;
use super::{journal, manifest, revision};
use crate::{Format, GameSet, Ledger, MatchConfig, MatchRunner, Record, Side, Standings, StoredEntrant};

const RANGES_NAMED: usize = 12;

pub struct Results {
    pub folders: Vec<PathBuf>,
    pub manifest: Manifest,
    pub config: MatchConfig,
    /// Caches whether each record that has no checksum replays correctly, by its game number and computed checksum.
    replayed: Mutex<HashMap<(u64, u32), bool>>,
}

/// The game numbers that a pass over the journals found, and its warnings about damaged lines.
#[derive(Default)]
pub struct Scan {
    pub games: GameSet,
    pub notices: Vec<String>,
}

impl Results {
    /// How many games are read at once, by work that goes through them all.
    pub(crate) const GAMES_IN_MEMORY: usize = 20_000;

    pub fn open(folders: &[PathBuf], registry: &Registry) -> Result<Self> {
        let (first, others) = folders.split_first().ok_or_else(|| Error::input("name a results folder"))?;
        let mut manifest = manifest_of(first)?;
        for folder in others {
            let other = manifest_of(folder)?;
            let mut difference = other.difference(&manifest, registry)?;
            if other.schedule.format == Format::Live && !is_same_file(folder, first) {
                difference.get_or_insert_with(|| "its own versions".to_owned());
            }
            if let Some(difference) = difference {
                let refusal = format!("{} cannot be merged with {}", folder.display(), first.display());
                return Err(Error::stored(format!("{refusal}. It has {difference}")));
            }
            if other.revision != manifest.revision {
                let older = if other.revision < manifest.revision { folder } else { first };
                Self::open(std::slice::from_ref(older), registry)?.check_not_outdated()?;
            }
            if other.total_games() > manifest.total_games() {
                manifest.schedule = other.schedule;
            }
        }
        let config = manifest.config(registry)?;
        Ok(Self { folders: folders.to_vec(), config, manifest, replayed: Mutex::default() })
    }

    /// The entrants that may decide differently in this release than in the one that played the stored games.
    pub fn outdated(&self) -> Vec<usize> {
        let Manifest { revision, entrants, .. } = &self.manifest;
        let is_outdated = |&entrant: &usize| {
            if *revision == revision::CURRENT {
                return false;
            }
            let strategy = self.strategy(entrant);
            let is_lost = strategy.is_none() && entrants[entrant].script.is_some();
            is_lost || !revision::decides_as_in(*revision, &self.config.rules, strategy.as_ref())
        };
        (0..entrants.len()).filter(is_outdated).collect()
    }

    /// Fails if the stored games cannot be pooled with games played by this release.
    pub(super) fn check_not_outdated(&self) -> Result<()> {
        let outdated = self.outdated();
        let Some(&first) = outdated.first() else { return Ok(()) };
        let others = match outdated.len() as u64 - 1 {
            0 => String::new(),
            count => format!(" and {}", counted(count, "other")),
        };
        Err(Error::stored(format!(
            "{} holds games from revision {} of play, and `{}`{others} may decide differently in this one, revision {}",
            self.folders[0].display(),
            self.manifest.revision,
            self.manifest.entrants[first].name,
            revision::CURRENT
        )))
    }

    /// Refuses to let an export replace a folder's journal or manifest.
    pub fn protect(&self, export: &Path) -> Result<()> {
        for folder in &self.folders {
            if [journal::FILE, manifest::FILE].iter().any(|name| is_same_file(export, &folder.join(name))) {
                let message = format!("{} is part of the results, and is never overwritten", export.display());
                return Err(Error::input(message));
            }
        }
        Ok(())
    }

    /// Calls `visit` once for each game, even if several of the folders hold it.
    pub fn scan(&self, mut visit: impl FnMut(&Record)) -> Result<Scan> {
        self.try_scan(|record| {
            visit(record);
            Ok(())
        })
    }

    pub fn try_scan(&self, mut visit: impl FnMut(&Record) -> Result<()>) -> Result<Scan> {
        let mut scan = Scan::default();
        for folder in &self.folders {
            let mut damaged = 0;
            let mut first_damaged = None;
            journal::lines(folder, |place, line| {
                match self.parse(line) {
                    Some(record) if scan.games.insert(record.game) => visit(&record)?,
                    // A last line without a newline is not damage: a run was still writing it, or was killed.
                    None if line.ends_with(b"\n") => {
                        damaged += 1;
                        first_damaged.get_or_insert(place.number);
                    }
                    _ => {}
                }
                Ok(())
            })?;
            if let Some(line) = first_damaged {
                let journal = folder.join(journal::FILE);
                let skipped = counted(damaged, "damaged line");
                scan.notices.push(format!("{}:{line}: skipped {skipped}, the first here", journal.display()));
            }
        }
        Ok(scan)
    }

    /// Parses and validates a journal line. Returns `None` if it is damaged.
    pub(super) fn parse(&self, line: &[u8]) -> Option<Record> {
        let record: Record = serde_json::from_str(std::str::from_utf8(line).ok()?).ok()?;
        (self.is_possible(&record) && self.is_sound(&record)).then_some(record)
    }

    /// Whether the record's game number and entrants are within what the manifest allows.
    fn is_possible(&self, record: &Record) -> bool {
        let sides = &record.sides;
        let is_seated_once = |seat: usize| {
            let entrant = sides[seat].entrant;
            entrant < self.manifest.entrants.len() && sides[..seat].iter().all(|other| other.entrant != entrant)
        };
        (1..=self.manifest.total_games()).contains(&record.game)
            && record.number <= limits::GAMES
            && (2..=self.config.most_sides().unwrap_or(2)).contains(&sides.len())
            && (0..sides.len()).all(is_seated_once)
    }

    fn is_sound(&self, record: &Record) -> bool {
        if let Some(matches) = record.matches_checksum() {
            return matches;
        }
        let mut replayed = self.replayed.lock().unwrap_or_else(PoisonError::into_inner);
        *replayed.entry((record.game, record.checksum())).or_insert_with(|| self.replays_as_stored(record))
    }

    /// Whether replaying each of the record's tapes gives the stored result.
    fn replays_as_stored(&self, record: &Record) -> bool {
        let replays = |stored: &[Side]| {
            let Ok(mut runner) = MatchRunner::replay(&self.config, record.seed, stored) else { return false };
            runner.finish(|_| true).is_ok()
                && runner.sides().iter().zip(stored).all(|(replayed, stored)| has_same_result(replayed, stored))
        };
        if self.config.rules.properties().contest == Contest::Race {
            return record.sides.iter().filter(|side| side.tape_in.is_none()).map(std::slice::from_ref).all(replays);
        }
        replays(&record.sides)
    }

    pub fn standings_by(&self, ranking: Ranking) -> Result<Standings> {
        let mut ledger = Ledger::new(&self.config.rules, ranking, self.manifest.names());
        let format = self.manifest.schedule.format;
        ledger.is_ladder = format == Format::Live;
        let scan = self.scan(|record| ledger.add(record))?;
        let missing = self.missing(&scan.games);
        let mut standings = ledger.standings();
        standings.is_finished = missing.is_none() && format != Format::Live;
        if format == Format::Knockout && standings.is_finished {
            let winners: Vec<usize> = self.rounds()?.iter().flatten().filter_map(|meeting| meeting.winner).collect();
            standings.order_by_rounds_won(&winners);
        }
        standings.notices.extend(self.manifest.admission.notices());
        standings.notices.extend(self.notice_of_fresh_luck());
        standings.notices.extend(scan.notices);
        standings.notices.extend(missing);
        Ok(standings)
    }

    fn notice_of_fresh_luck(&self) -> Option<String> {
        let salted = self.manifest.entrants.iter().filter(|entrant| entrant.salt.is_some()).count() as u64;
        (salted > 0).then(|| {
            format!("{} came in by an update, on luck that no earlier results had shown.", counted(salted, "entrant"))
        })
    }

    /// A sentence that names the scheduled games that no folder has.
    fn missing(&self, present: &GameSet) -> Option<String> {
        let total = self.manifest.total_games();
        let count = total.saturating_sub(present.len());
        if count == 0 || self.manifest.schedule.format == Format::Live {
            return None;
        }
        let mut ranges = Vec::new();
        for gap in present.gaps(1..total + 1) {
            if ranges.len() == RANGES_NAMED {
                ranges.push("...".to_owned());
                break;
            }
            let last = gap.end - 1;
            ranges.push(if last == gap.start { last.to_string() } else { format!("{}-{last}", gap.start) });
        }
        Some(format!("{} of {} missing: {}", grouped(count), counted(total, "game"), ranges.join(", ")))
    }

    /// Reads the `wanted` games that are stored, and fills in the tapes that other records hold for them.
    pub fn games(&self, wanted: &[u64]) -> Result<Vec<Record>> {
        let mut records: Vec<Record> = self.find(&wanted.iter().copied().collect())?.into_values().collect();
        let sides = records.iter().flat_map(|record| &record.sides);
        let holders = self.find(&sides.filter_map(|side| side.tape_in).collect())?;
        for side in records.iter_mut().flat_map(|record| &mut record.sides) {
            let holder = side.tape_in.and_then(|game| holders.get(&game));
            if let Some(own) = holder.and_then(|holder| holder.sides.iter().find(|own| own.entrant == side.entrant)) {
                side.tape = own.tape.clone();
                side.plot_changes = own.plot_changes.clone();
                side.tape_in = None;
            }
        }
        records.retain(|record| record.sides.iter().all(|side| side.tape_in.is_none()));
        Ok(records)
    }

    /// Calls `visit` for each game in the order of their numbers, with its tapes filled in.
    pub fn for_each_whole_game(&self, mut visit: impl FnMut(Record) -> Result<()>) -> Result<()> {
        let mut numbers = Vec::new();
        self.scan(|record| numbers.push(record.game))?;
        numbers.sort_unstable();
        // Each batch reads the journal again, so large batches save time and small ones memory.
        numbers
            .chunks(Self::GAMES_IN_MEMORY)
            .try_for_each(|batch| self.games(batch)?.into_iter().try_for_each(&mut visit))
    }

    pub fn game(&self, game: u64) -> Result<Record> {
        if let Some(record) = self.games(&[game])?.pop() {
            return Ok(record);
        }
        let folder = self.folders[0].display();
        Err(match self.scan(|_| {})?.notices.first() {
            Some(damage) => Error::stored(format!("{folder} does not hold game {game}, or its record is damaged"))
                .note(damage)
                .help("run the tournament again with the same `--out`, and it plays the damaged games again"),
            None => Error::input(format!("{folder} does not hold game {game}"))
                .help("games count from 1; `report --csv FILE` lists them"),
        })
    }

    fn find(&self, wanted: &HashSet<u64>) -> Result<BTreeMap<u64, Record>> {
        let mut found = BTreeMap::new();
        if wanted.is_empty() {
            return Ok(found);
        }
        for folder in &self.folders {
            journal::lines(folder, |_, line| {
                // Skip most lines by the game number at their start, without parsing the JSON.
                if game_at_start(line).is_none_or(|game| wanted.contains(&game))
                    && let Some(record) = self.parse(line)
                    && wanted.contains(&record.game)
                {
                    found.entry(record.game).or_insert(record);
                }
                Ok(())
            })?;
        }
        Ok(found)
    }

    /// An entrant's script, loaded from the folder's copy.
    pub fn strategy(&self, entrant: usize) -> Option<Strategy> {
        let entrant = &self.manifest.entrants[entrant];
        let folder = &self.folders[0];
        let model =
            entrant.model.as_ref().map_or(ModelChoice::Declared, |copy| ModelChoice::Instead(folder.join(copy)));
        let options =
            LoadOptions { script_root: Some(folder.clone()), model, ..LoadOptions::under(&self.config.rules) };
        let source = ScriptSource::File(folder.join(entrant.script.as_ref()?));
        let spec = StrategySpec { name: entrant.name.clone(), source, options, overrides: entrant.overrides.clone() };
        spec.load().ok().filter(|strategy| strategy.fingerprint() == entrant.fingerprint)
    }

    /// The entrant that played a side of a game.
    pub fn entrant_at(&self, record: &Record, side: usize) -> &StoredEntrant {
        &self.manifest.entrants[record.sides[side].entrant]
    }

    /// Like `strategy`, or else `given` if that is the same script. A folder's copy of a Python file is never run, but
    /// the user may have named the file itself.
    pub fn strategy_or(&self, entrant: usize, given: Option<&Strategy>) -> Option<Strategy> {
        let stored = &self.manifest.entrants[entrant];
        let same = given.filter(|given| given.fingerprint() == stored.fingerprint);
        same.and_then(|same| same.with_overrides(stored.overrides.clone()).ok()).or_else(|| self.strategy(entrant))
    }

    /// What a user would type to name an entrant's script today: its own file if that is still there, or its bundled
    /// name. The folder's copy is not meant, since an edit to that would damage the results.
    pub fn original_of(&self, entrant: usize) -> Option<PathBuf> {
        let stored = &self.manifest.entrants[entrant];
        let copy = Path::new(stored.script.as_ref()?);
        let Some(source) = &stored.source else {
            // Folders from earlier releases do not say where the file was, so only its name is known.
            let is_bundled = stored.is_bundled();
            let name = Path::new(if is_bundled { copy.file_stem()? } else { copy.file_name()? });
            return (is_bundled || name.is_file()).then(|| name.to_owned());
        };
        let file = self.folders[0].join(source).canonicalize().ok()?;
        let here = Path::new(".").canonicalize().unwrap_or_default();
        Some(file.strip_prefix(here).unwrap_or(&file).to_owned())
    }
}

fn manifest_of(folder: &Path) -> Result<Manifest> {
    let refusal = |reason: &str| Error::input(format!("{} is not a results folder: {reason}", folder.display()));
    if !folder.is_dir() {
        return Err(refusal(if folder.exists() { "it is a file" } else { "it does not exist" }));
    }
    Manifest::read(folder)?.ok_or_else(|| refusal("it has no manifest.json"))
}

/// Compares a replay with a stored result. Only the stored details are compared, since older journals have fewer.
fn has_same_result(replayed: &Side, stored: &Side) -> bool {
    let has_same_details = stored.details.iter().all(|(name, value)| replayed.details.get(name) == Some(value));
    replayed.moves == stored.moves && replayed.score == stored.score && replayed.end == stored.end && has_same_details
}

fn game_at_start(line: &[u8]) -> Option<u64> {
    let digits = line.strip_prefix(b"{\"game\":")?.split(|&byte| byte == b',').next()?;
    std::str::from_utf8(digits).ok()?.parse().ok()
}
