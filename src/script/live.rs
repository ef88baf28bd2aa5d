//! Hot reload: a strategy that follows its files, with earlier versions to fall back on.

use std::path::Path;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use super::{Event, FileWatcher, Follower, LoadOptions, Log, ScriptSource, Strategy, StrategySpec};
use crate::{Error, Result, Rules, threads};

/// How many earlier versions are kept.
const FALLBACKS: usize = 4;

/// A strategy that follows edits to its script, its parents and its imports. Cheap to clone; the
/// files are watched until the last clone is dropped.
///
/// A save takes effect at the next decision of every game in progress. A version that fails, at
/// load or in play, is reported, and the last good one plays on.
#[derive(Clone)]
pub struct LiveStrategy(Arc<Shared>);

struct Shared {
    /// The number of the version in force, so that players can check it without a lock.
    current: AtomicU32,
    /// Oldest first; never empty.
    versions: Mutex<Vec<Version>>,
    log: Log,
}

#[derive(Clone)]
pub struct Version {
    pub number: u32,
    pub strategy: Strategy,
    /// Whether it has made a decision. The newest such is never dropped for untried ones.
    is_proven: bool,
}

impl LiveStrategy {
    /// Loads a `.rhai` file and starts to follow it. `log` hears of reloads and failures.
    pub fn follow(path: impl AsRef<Path>, rules: &Rules, log: impl Fn(Event) + Send + Sync + 'static) -> Result<Self> {
        Self::from_spec(
            StrategySpec::new(ScriptSource::find(path.as_ref(), Path::new(""))?, LoadOptions::under(rules)),
            Arc::new(log),
        )
    }

    /// The version in force.
    pub fn current(&self) -> Strategy {
        self.version().strategy
    }

    pub(crate) fn from_spec(mut spec: StrategySpec, log: Log) -> Result<Self> {
        let (strategy, seen) = spec.load_and_list();
        let first = Version { number: 1, strategy: strategy?, is_proven: false };
        // Running games keep their rules, so a change of `GAME` is refused and one of `RULES` ignored.
        spec.options.rules = Some(first.strategy.rules().clone());
        let shared = Arc::new(Shared { current: AtomicU32::new(1), versions: Mutex::new(vec![first]), log });
        if !seen.is_empty() {
            let (follower, shared) = (Follower::new(spec, seen), Arc::downgrade(&shared));
            threads::spawn(move || follow(follower, &shared))?;
        }
        Ok(Self(shared))
    }

    pub(crate) fn log(&self) -> Log {
        self.0.log.clone()
    }

    #[inline]
    pub(crate) fn number(&self) -> u32 {
        self.0.current.load(Ordering::Relaxed)
    }

    pub(crate) fn version(&self) -> Version {
        let versions = self.0.versions();
        versions[versions.len() - 1].clone()
    }

    pub(crate) fn prove(&self, number: u32) {
        self.0
            .versions()
            .iter_mut()
            .filter(|version| version.number == number)
            .for_each(|version| version.is_proven = true);
    }

    /// Every version but this one, newest first.
    pub(crate) fn others(&self, number: u32) -> Vec<Version> {
        self.0.versions().iter().rev().filter(|version| version.number != number).cloned().collect()
    }

    /// Withdraws versions that failed where another did not. The last one left always stays.
    pub(crate) fn withdraw(&self, failures: &[(u32, Error)]) {
        let mut versions = self.0.versions();
        let mut withdrawn = Vec::new();
        for (number, error) in failures {
            if let Some(index) = versions.iter().position(|version| version.number == *number)
                && versions.len() > 1
            {
                withdrawn.push((versions.remove(index).strategy.name().to_owned(), error.clone()));
            }
        }
        let playing = versions[versions.len() - 1].number;
        self.0.current.store(playing, Ordering::Relaxed);
        drop(versions);
        for (name, error) in withdrawn {
            (self.0.log)(Event::Rejected { name, error, playing });
        }
    }
}

impl Shared {
    fn versions(&self) -> MutexGuard<'_, Vec<Version>> {
        self.versions.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn publish(&self, number: u32, strategy: &Strategy) {
        let mut versions = self.versions();
        versions.push(Version { number, strategy: strategy.clone(), is_proven: false });
        if versions.len() > FALLBACKS + 1 {
            let oldest_is_needed = versions.iter().rposition(|version| version.is_proven) == Some(0);
            versions.remove(oldest_is_needed.into());
        }
        self.current.store(number, Ordering::Relaxed);
        drop(versions);
        (self.log)(Event::Reloaded { name: strategy.name().to_owned(), version: number });
        strategy.announce(&self.log);
    }
}

fn follow(mut follower: Follower, shared: &Weak<Shared>) {
    let (mut hints, mut number) = (FileWatcher::new(), 1);
    while shared.strong_count() > 0 {
        hints.watch(follower.paths());
        match follower.check().and_then(|loaded| Some((loaded, shared.upgrade()?))) {
            Some((Ok(strategy), shared)) => {
                number += 1;
                shared.publish(number, &strategy);
            }
            Some((Err(error), shared)) => {
                let (name, playing) = (follower.spec.name.clone(), shared.current.load(Ordering::Relaxed));
                (shared.log)(Event::Rejected { name, error, playing });
            }
            None => hints.wait(),
        }
    }
}
