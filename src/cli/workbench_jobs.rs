//! The live ladder and training, as the page of `serve` starts them.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use plotwright_arena::{EntrantSpec, Pool, TournamentFile};
use plotwright_core::{Error, Result, Rules};
use plotwright_script::StrategySpec;
use plotwright_ui::web::{BackgroundJobs, JobHandle};
use tempfile::TempDir;

use super::console;
use crate::workflows::options::Options;
use crate::{Tournament, Train};

pub struct WorkbenchJobs {
    /// The ladder, among every entrant but the human player. Training uses its options too.
    tournament: Tournament,
    out: Option<PathBuf>,
    /// The ladder's temporary folder if there is no `--out`, and the rules that its games were played under.
    scratch: Mutex<Option<(TempDir, Rules)>>,
}

impl WorkbenchJobs {
    /// The page shows the jobs' progress, so they print nothing. Their games ignore `--board` and its like.
    pub fn new(entries: &[EntrantSpec], options: &Options, seed: u64, out: Option<PathBuf>) -> Self {
        let entries = entries.iter().filter(|entry| !entry.is_human()).cloned().collect();
        // One core is left for the games on the page.
        let spare_cores = Pool::new(None).threads.saturating_sub(1).max(1);
        let options = Options {
            draws_seed: false,
            default_seed: seed,
            threads: options.threads.or(Some(spare_cores)),
            board: None,
            position: Default::default(),
            on_message: None,
            on_progress: None,
            ..options.clone()
        };
        let terms = TournamentFile { entries, skip_broken: true, ..TournamentFile::default() };
        Self {
            tournament: Tournament { terms, shard: None, variations: Vec::new(), options },
            out,
            scratch: Mutex::new(None),
        }
    }

    pub fn clean_up(&self) {
        self.scratch().take();
    }

    /// The ladder's results folder. A restarted ladder continues in the same one, unless the rules have changed.
    fn ladder_folder(&self, rules: &Rules) -> Result<PathBuf> {
        if let Some(out) = &self.out {
            return Ok(out.clone());
        }
        let mut scratch = self.scratch();
        let (folder, _) = match scratch.take().filter(|(_, played_under)| played_under.difference(rules).is_none()) {
            Some(kept) => scratch.insert(kept),
            None => {
                let made = TempDir::with_prefix("plotwright-ladder-");
                scratch.insert((made.map_err(Error::io("write in", &std::env::temp_dir()))?, rules.clone()))
            }
        };
        Ok(folder.path().to_owned())
    }

    fn scratch(&self) -> MutexGuard<'_, Option<(TempDir, Rules)>> {
        self.scratch.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl BackgroundJobs for WorkbenchJobs {
    fn run_ladder(&self, job: &JobHandle) -> Result<()> {
        let field = self.tournament.field(true, Some(&job.rules))?;
        let path = self.ladder_folder(&job.rules)?;
        self.tournament
            .run_ladder(field, &path, job.log(), |snapshot| job.show_ladder(snapshot), || job.should_continue())
            .map(drop)
    }

    fn train(&self, script: &StrategySpec, minutes: f64, job: &JobHandle) -> Result<()> {
        let own = job.clone();
        let mut train = Train::new(&script.name).minutes(minutes).test_games(0);
        train.options = self.tournament.options.clone();
        train.on_tick = Some(Arc::new(move |progress| {
            own.show_training(progress.share_spent(), &progress.history());
            own.should_continue()
        }));
        let own = job.clone();
        train.on_saved = Some(Arc::new(move |history| own.show_saved(history)));
        let _saving = console::allow_time_to_stop();
        train.train(script.clone()).map(drop)
    }
}
