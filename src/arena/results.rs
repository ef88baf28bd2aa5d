//! Reads one or more results folders as one run. Every report derives from here.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::schedule::Pairer;
use super::{Format, GameSet, Ledger, Manifest, MatchConfig, Record, Standings, journal};
use crate::game::Contest;
use crate::script::{LoadOptions, ScriptSource, Strategy, StrategySpec};
use crate::text::{counted, grouped};
use crate::{Error, Result, limits};

const RANGES_NAMED: usize = 12;

pub struct Results {
    folders: Vec<PathBuf>,
    pub manifest: Manifest,
    pub config: MatchConfig,
    /// For each record without a checksum that has been replayed, whether it was sound.
    replayed: RefCell<HashMap<(u64, u32), bool>>,
}

/// What a pass over the journals found.
#[derive(Default)]
pub struct Scan {
    pub games: GameSet,
    pub notices: Vec<String>,
}

impl Results {
    pub fn open(folders: &[PathBuf]) -> Result<Self> {
        let read = |folder: &Path| {
            Manifest::read(folder)?.ok_or_else(|| {
                Error::input(format!("{} is not a results folder: it has no manifest.json", folder.display()))
            })
        };
        let (first, others) = folders.split_first().ok_or_else(|| Error::input("name a results folder"))?;
        let mut manifest = read(first)?;
        for folder in others {
            let other = read(folder)?;
            let is_another_ladder =
                other.schedule.format == Format::Live && folder.canonicalize().ok() != first.canonicalize().ok();
            if let Some(difference) =
                other.difference(&manifest)?.or(is_another_ladder.then(|| "its own versions".to_owned()))
            {
                return Err(Error::stored(format!(
                    "{} cannot be merged with {}. It has {difference}",
                    folder.display(),
                    first.display()
                )));
            }
            if other.schedule.total_games(other.entrants.len()) > manifest.schedule.total_games(other.entrants.len()) {
                manifest.schedule = other.schedule;
            }
        }
        Ok(Self { folders: folders.to_vec(), config: manifest.config()?, manifest, replayed: RefCell::default() })
    }

    /// Refuses to let an export replace a folder's journal or manifest.
    pub fn protect(&self, export: &Path) -> Result<()> {
        let mut own = self
            .folders
            .iter()
            .flat_map(|folder| [journal::FILE, super::manifest::FILE].map(|name| folder.join(name).canonicalize()));
        match export.canonicalize().is_ok_and(|export| own.any(|own| own.is_ok_and(|own| own == export))) {
            true => Err(Error::input(format!("{} is part of the results, and is never overwritten", export.display()))),
            false => Ok(()),
        }
    }

    /// Shows `visit` each game once, however many of the folders hold it.
    pub fn scan(&self, mut visit: impl FnMut(&Record)) -> Result<Scan> {
        self.try_scan(|record| {
            visit(record);
            Ok(())
        })
    }

    pub fn try_scan(&self, mut visit: impl FnMut(&Record) -> Result<()>) -> Result<Scan> {
        let mut scan = Scan::default();
        for folder in &self.folders {
            let (mut damaged, mut first) = (0, 0);
            journal::lines(folder, |number, line| {
                match self.parse(line) {
                    Some(record) if scan.games.insert(record.game) => visit(&record)?,
                    // A last line with no end is one that a run was writing when it was read or killed.
                    None if line.ends_with(b"\n") => {
                        (damaged, first) = (damaged + 1, if first == 0 { number } else { first })
                    }
                    _ => {}
                }
                Ok(())
            })?;
            let journal = folder.join(journal::FILE);
            scan.notices.extend((damaged > 0).then(|| {
                format!("{}:{first}: skipped {}, the first here", journal.display(), counted(damaged, "damaged line"))
            }));
        }
        Ok(scan)
    }

    fn parse(&self, line: &[u8]) -> Option<Record> {
        let record: Record = serde_json::from_str(std::str::from_utf8(line).ok()?).ok()?;
        let (entrants, sides) = (self.manifest.entrants.len(), &record.sides);
        let seats = if let Contest::Fight { seats } = self.config.rules.set.contest() { seats } else { 2 };
        let is_seated = |seat: usize| {
            sides[seat].entrant < entrants && sides[..seat].iter().all(|other| other.entrant != sides[seat].entrant)
        };
        let is_scheduled =
            (1..=self.manifest.schedule.total_games(entrants)).contains(&record.game) && record.number <= limits::GAMES;
        let is_possible = is_scheduled && (2..=seats).contains(&sides.len()) && (0..sides.len()).all(is_seated);
        (is_possible && self.is_sound(&record)).then_some(record)
    }

    fn is_sound(&self, record: &Record) -> bool {
        record.matches_checksum().unwrap_or_else(|| {
            let mut replayed = self.replayed.borrow_mut();
            *replayed.entry((record.game, record.checksum())).or_insert_with(|| record.replays_as_stored(&self.config))
        })
    }

    pub fn standings(&self) -> Result<Standings> {
        let (Manifest { schedule, entrants, .. }, mut finals) = (&self.manifest, Vec::new());
        let mut ledger = Ledger::new(&self.config.rules, entrants.iter().map(|entrant| entrant.name.clone()));
        let scan = self.scan(|record| ledger.add(record))?;
        let missing = self.missing(&scan.games);
        if schedule.format == Format::Knockout && missing.is_none() {
            finals = self.rounds_survived()?;
        }
        let mut standings = ledger.standings();
        if let Some(&rounds) = finals.iter().max() {
            standings.rows.sort_by_key(|row| rounds - finals[row.entrant]);
            standings.champion = standings.rows.first().map(|row| row.name.clone());
        }
        standings.notices.extend(scan.notices.into_iter().chain(missing));
        Ok(standings)
    }

    fn rounds_survived(&self) -> Result<Vec<u64>> {
        let (schedule, entrants) = (&self.manifest.schedule, self.manifest.entrants.len());
        let (mut pairer, mut survived) = (Pairer::new(schedule, entrants), vec![0; entrants]);
        loop {
            let round = pairer.next_round();
            pairer.survivors().for_each(|entrant| survived[entrant] += 1);
            let Some(round) = round else { return Ok(survived) };
            let games = round.game(0, 0)..round.game(0, schedule.games);
            self.scan(|record| {
                if games.contains(&record.game) {
                    pairer.count(record);
                }
            })?;
        }
    }

    /// A sentence that names the scheduled games that no folder has.
    fn missing(&self, present: &GameSet) -> Option<String> {
        let total = self.manifest.schedule.total_games(self.manifest.entrants.len());
        let count = total
            .checked_sub(present.len())
            .filter(|&count| count > 0 && self.manifest.schedule.format != Format::Live)?;
        let mut ranges = Vec::new();
        for gap in present.gaps(1..total + 1).take(RANGES_NAMED + 1) {
            ranges.push(match gap.end - 1 {
                _ if ranges.len() == RANGES_NAMED => "...".to_owned(),
                last if last == gap.start => last.to_string(),
                last => format!("{}-{last}", gap.start),
            });
        }
        Some(format!("{} of {} missing: {}", grouped(count), counted(total, "game"), ranges.join(", ")))
    }

    /// Those of these games that are stored, each with every tape in place.
    pub fn games(&self, wanted: &[u64]) -> Result<Vec<Record>> {
        let mut records = self.find(wanted)?;
        let holders = self.find(
            &records.iter().flat_map(|record| &record.sides).filter_map(|side| side.tape_in).collect::<Vec<_>>(),
        )?;
        for side in records.iter_mut().flat_map(|record| &mut record.sides) {
            let holder = holders.iter().find(|holder| Some(holder.game) == side.tape_in);
            if let Some(own) = holder.and_then(|holder| holder.sides.iter().find(|own| own.entrant == side.entrant)) {
                (side.tape, side.tape_in) = (own.tape.clone(), None);
            }
        }
        records.retain(|record| record.sides.iter().all(|side| side.tape_in.is_none()));
        Ok(records)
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

    fn find(&self, wanted: &[u64]) -> Result<Vec<Record>> {
        let mut found: Vec<Record> = Vec::new();
        for folder in self.folders.iter().filter(|_| !wanted.is_empty()) {
            journal::lines(folder, |_, line| {
                // Most lines can be passed over by their start alone.
                let number = line
                    .strip_prefix(b"{\"game\":")
                    .and_then(|rest| std::str::from_utf8(rest.split(|&byte| byte == b',').next()?).ok()?.parse().ok());
                if number.is_none_or(|number| wanted.contains(&number)) {
                    let is_new = |record: &Record| {
                        wanted.contains(&record.game) && found.iter().all(|known| known.game != record.game)
                    };
                    let record = self.parse(line).filter(is_new);
                    found.extend(record);
                }
                Ok(())
            })?;
        }
        found.sort_by_key(|record| record.game);
        Ok(found)
    }

    /// An entrant's script, loaded from the folder's copy.
    pub fn strategy(&self, entrant: usize) -> Option<Strategy> {
        let (entrant, folder) = (&self.manifest.entrants[entrant], &self.folders[0]);
        let options = LoadOptions { script_root: Some(folder.clone()), ..LoadOptions::under(&self.config.rules) };
        let origin = ScriptSource::File(folder.join(entrant.script.as_ref()?));
        let strategy =
            StrategySpec { name: entrant.name.clone(), origin, options, overrides: entrant.overrides.clone() }
                .load()
                .ok()?;
        (strategy.fingerprint() == entrant.fingerprint).then_some(strategy)
    }
}
