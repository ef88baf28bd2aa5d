//! The live ladder and training, as the page of `serve` starts them.

use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use plotwright_arena::ladder::Ladder;
use plotwright_arena::{
    Admission, Entry, Folder, Format, Manifest, OtherEntrants, Pool, Roster, RosterOptions, Schedule,
};
use plotwright_core::{Error, Result, Rules};
use plotwright_language::ModelChoice;
use plotwright_learn::{Budget, ModelOutput, Plan, TrainingNews};
use plotwright_script::StrategySpec;
use plotwright_ui::web::{Chores, Job};
use tempfile::TempDir;

use super::casting::Casting;
use super::options::Dealing;
use super::{console, live_ladder};

pub struct ServeChores {
    /// Without the person.
    entries: Vec<Entry>,
    options: RosterOptions,
    dealing: Dealing,
    seed: u64,
    out: Option<PathBuf>,
    /// Holds the ladder if there is no `out`, with the rules of its games.
    scratch: Mutex<Option<(TempDir, Rules)>>,
}

impl ServeChores {
    pub fn new(casting: &Casting, dealing: &Dealing, seed: u64, out: Option<PathBuf>) -> Self {
        let entries = casting.entrants.iter().map(|path| Entry::new(path)).filter(|entry| !entry.is_human()).collect();
        let options = RosterOptions { model: ModelChoice::Declared, ..casting.options.clone() };
        Self { entries, options, dealing: dealing.clone(), seed, out, scratch: Mutex::new(None) }
    }

    pub fn clean_up(&self) {
        self.scratch().take();
    }

    /// A ladder that is started again goes on, unless the rules have changed.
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

    /// One core is left for the games on the page.
    fn pool(&self) -> Pool {
        let spare_cores = || Pool::new(None).threads.saturating_sub(1).max(1);
        Pool::new(Some(self.dealing.threads().unwrap_or_else(spare_cores)))
    }
}

impl Chores for ServeChores {
    fn run_ladder(&self, job: &Job) -> Result<()> {
        let options = self.options.under(&job.rules);
        let roster = Roster::gather(&self.entries, &options)?;
        let config = &self.dealing.varied_config(job.rules.clone())?.recorded();
        let path = self.ladder_folder(&job.rules)?;
        let stored_seed = Manifest::read(&path)?.map(|stored| stored.schedule.seed);
        let seed = self.dealing.seed.or(stored_seed).unwrap_or(self.seed);
        let games = live_ladder::USUAL_GAMES;
        let schedule = Schedule { seed, ..Schedule::new(Format::Live, games, &config.rules) };
        let manifest = Manifest::new(config, schedule, Admission::open_to_all(None, &options), Vec::new());
        let folder = &mut Folder::open(&path, manifest, &[], OtherEntrants::Refuse, &options.registry)?;

        let log = job.log();
        let (sources, fixed) = live_ladder::entrants(roster, folder, &log)?;
        let ladder = Ladder { config, folder, fixed, games, log };
        ladder.run(sources, &self.pool(), |snapshot| job.show_ladder(snapshot), || job.goes_on())
    }

    fn train(&self, script: &StrategySpec, minutes: f64, job: &Job) -> Result<()> {
        let mut spec = script.clone();
        spec.options.model = ModelChoice::Unread;
        let strategy = &spec.load()?;
        let goal = plotwright_learn::goal_of(strategy)?;
        let mut output = ModelOutput::claim(strategy)?;
        let seed = output.earlier_history().map_or(self.seed, |earlier| earlier.seed);
        let ranking = plotwright_learn::ranking_of(strategy, None, &output);
        let opening = self.dealing.varied_config(job.rules.clone())?.opening;
        let plan = Plan {
            strategy,
            spec: &spec,
            goal,
            ranking,
            rivals: &[],
            seed,
            max_moves: self.dealing.max_moves,
            opening,
        };

        let _saving = console::allow_time_to_stop();
        let budget = Budget::Time(Duration::from_secs_f64(60.0 * minutes));
        let tell = |news: TrainingNews<'_>| {
            if let TrainingNews::Tick(progress) = news {
                job.show_training(progress.share_spent(), &progress.history());
            }
            job.goes_on()
        };
        plotwright_learn::train(&plan, budget, &self.pool(), &mut output, tell).map(drop)
    }
}
