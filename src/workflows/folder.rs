//! Plays a tournament into a results folder, which it resumes, extends or updates if that holds games already.

use std::path::{Path, PathBuf};

use plotwright_arena::{
    Changes, EntryConditions, Folder, Format, Lineup, Manifest, OtherEntrants, ReplacedGames, ScheduleRun, Shard,
    Update, draw_seed,
};
use plotwright_core::text::{counted, grouped, printable};
use plotwright_core::{Contest, Error, Result, Rules};

use super::options::Options;
use super::progress::Stage;
use super::tournament::Field;
use crate::{Results, Tournament};

/// Where a tournament's games go.
#[derive(Clone)]
pub enum Destination {
    Folder(PathBuf),
    /// The first of `results/NAME-1`, `results/NAME-2` and so on that does not exist.
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the command line names no folder"))]
    Fresh(String),
}

impl Destination {
    pub fn path(&self) -> Result<PathBuf> {
        match self {
            Self::Folder(path) => Ok(path.clone()),
            Self::Fresh(name) => Folder::fresh(name),
        }
    }
}

impl Tournament {
    /// Plays every game that the results folder lacks, and then writes its `report.html`. So running it again resumes
    /// it, and more games extend it. If it is cancelled, the finished games are kept, and it gives their results.
    ///
    /// # Errors
    /// As for [`Tournament::run`], and if the folder holds another tournament or cannot be written.
    pub fn run_in(&self, folder: impl Into<PathBuf>) -> Result<Results> {
        let (results, _update) = self.store_in(folder.into())?;
        #[cfg(feature = "pages")]
        results.write_report(results.folder().join(Folder::REPORT))?;
        Ok(results)
    }

    /// Like [`Tournament::run_in`], but writes no report. After an update, it also returns what changed, as JSON.
    #[doc(hidden)]
    pub fn store_in(&self, folder: PathBuf) -> Result<(Results, Option<serde_json::Value>)> {
        self.play_into(&Destination::Folder(folder))
    }

    /// Plays into the folder without writing a report. After `--update`, it also returns what changed, as JSON.
    pub(crate) fn play_into(&self, destination: &Destination) -> Result<(Results, Option<serde_json::Value>)> {
        if self.terms.update && matches!(destination, Destination::Fresh(_)) {
            return Err(Error::usage("`--update` needs the results folder to update, as `--out DIR`"));
        }
        self.merged_options().run(|| {
            let mut field = self.field(false, None)?;
            let lineup = &field.lineup()?;
            let mut folder = self.open(&destination.path()?, &mut field, lineup)?;
            let Field { options, mut schedule, roster, .. } = field;
            if folder.changes.is_some() {
                // An update brings back every game that the folder had, even if this run asks for fewer.
                schedule = folder.manifest.schedule.clone();
            }
            schedule.double_forfeits_draw = folder.manifest.schedule.double_forfeits_draw;
            let replaced = ReplacedGames::of(&folder.path, &folder.manifest, &roster.rules.registry)?;
            let run = ScheduleRun {
                lineup,
                schedule: &schedule,
                shard: self.shard.unwrap_or(Shard::WHOLE),
                pool: &options.pool(),
                played_before: &|seed, entrants| replaced.find(seed, entrants),
                salts: &Vec::from_iter(folder.manifest.entrants.iter().map(|entrant| entrant.salt)),
                on_progress: &|played, total| options.report(Stage::Playing, played, Some(total), String::new()),
            };
            let earlier = folder.results()?;
            let done = earlier.scan(|_| {})?.games;
            if !done.is_empty() {
                options.tell(format_args!("resuming after {}", counted(done.len(), "game")));
            }
            let store = |update| match update {
                Update::Done(record) => folder.journal.append(&record),
                Update::Tick => folder.journal.flush(),
            };
            run.play(&done, |visit| earlier.scan(visit).map(drop), store)?;
            let update = self.terms.update.then(|| tell_of_update(&folder, &replaced, &roster.rules, &options));
            Ok((Results::ranked(folder.results()?, None)?, update))
        })
    }

    /// Opens the folder, and sets the seed of the field's schedule. A folder that is resumed gives its seed and its
    /// ranking, unless others are asked for.
    pub(super) fn open(&self, path: &Path, field: &mut Field, lineup: &Lineup) -> Result<Folder> {
        let Field { roster, options, loading, schedule } = field;
        let title = self.terms.title.clone().filter(|title| !title.trim().is_empty());
        let admission = match schedule.format {
            Format::Live => EntryConditions::open_to_all(title, loading),
            _ => EntryConditions::of(title, loading, roster),
        };
        let stored = Manifest::read(path)?.map(|stored| stored.schedule);
        let mut known_seed = stored.as_ref().map(|stored| stored.seed);
        let is_seed_drawn = options.draws_seed && options.seed.or(known_seed).is_none();
        if is_seed_drawn && admission.is_cup {
            options.tell("the seed is drawn and kept in manifest.json, since whoever knows it knows the luck");
            known_seed = Some(draw_seed());
        }
        schedule.seed = options.seed_or(known_seed);
        if let Some(stored) = stored.filter(|stored| options.rank.is_none() && stored.rank != schedule.rank) {
            let rank = stored.rank.name();
            options.note(format_args!("{} keeps its ranking by {rank}; `--rank` changes that", path.display()));
            schedule.rank = stored.rank;
        }

        let mut manifest = Manifest::new(lineup, schedule.clone(), admission);
        manifest.seed_was_drawn = is_seed_drawn;
        let others = if self.terms.update { OtherEntrants::Replace } else { OtherEntrants::Refuse };
        let folder = Folder::open(path, manifest, lineup, others)?;
        options.tell(format_args!("results go to {}", path.display()));
        folder.lock.warning.iter().for_each(|warning| options.tell(warning));
        if let Some(changes) = &folder.changes {
            tell_of_changes(changes, lineup.config.has_luck() && !folder.manifest.seed_was_drawn, options);
        }
        Ok(folder)
    }
}

/// Tells how many games an update played and how many it reused, and returns the same as JSON.
fn tell_of_update(folder: &Folder, replaced: &ReplacedGames, rules: &Rules, options: &Options) -> serde_json::Value {
    let noun = if rules.properties().contest == Contest::Race { "solo game" } else { "game" };
    let played = counted(replaced.missed(), noun);
    if folder.changes.is_some() {
        options.tell(format_args!("played {played}, and took over {}", grouped(replaced.reused())));
    } else if replaced.missed() + replaced.reused() == 0 {
        options.tell("no entrant has changed, so there was nothing to play");
    }
    let mut update = serde_json::json!(folder.changes.as_ref().unwrap_or(&Changes::default()));
    update["played"] = replaced.missed().into();
    update["reused"] = replaced.reused().into();
    update
}

/// Lists the entrants that an update adds, changes and removes. `is_luck_known` means that new entrants will be dealt
/// the same luck that the earlier results show, and so could have been tuned to it.
fn tell_of_changes(changes: &Changes, is_luck_known: bool, options: &Options) {
    for (kind, names) in [("new", &changes.added), ("changed", &changes.changed), ("removed", &changes.removed)] {
        if !names.is_empty() {
            let names: Vec<String> = names.iter().map(|name| printable(name)).collect();
            options.tell(format_args!("{kind}: {}", names.join(", ")));
        }
    }
    options.tell(format_args!("the results until now are kept in {}", changes.kept_in.display()));
    if is_luck_known && changes.added.len() + changes.changed.len() > 0 {
        options.note(
            "the seed was given, so newcomers meet luck that the earlier results have shown; \
             a cup with no seed deals them afresh",
        );
    }
}
