//! Hot reload: a strategy that follows its files and its sliders, with earlier versions to fall back on.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex, Weak};

use plotwright_core::threads::lock;
use plotwright_core::{Error, Result, Rules, threads};
use plotwright_files::FileWatcher;
use plotwright_language::LoadOptions;

use super::event::{Event, Log};
use super::follow::Reloader;
use crate::{NumberKey, Strategy, StrategySpec};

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
    /// A counter that goes up whenever the current strategy changes, so that players can poll it without a lock.
    revision: AtomicU32,
    /// The current version and its fallbacks, oldest first. The list is never empty.
    versions: Mutex<Vec<Version>>,
    /// To avoid deadlock, always lock this before `versions`.
    adjustments: Mutex<Adjustments>,
    /// The error that the adjustments caused in play. It is cleared when they or the script change.
    adjustment_error: Mutex<Option<Error>>,
    spec: StrategySpec,
    log: Log,
}

#[derive(Clone)]
pub struct Version {
    pub number: u32,
    /// The strategy that plays, with the adjustments applied.
    pub strategy: Strategy,
    /// The strategy as it is in the file, without adjustments.
    pub saved: Strategy,
    /// Whether this version has made a decision. The newest proven version is never evicted by untried ones.
    is_proven: bool,
}

impl LiveStrategy {
    /// Loads a `.rhai` file and starts to watch it. Reloads and failures are reported to `log`.
    pub fn follow(path: impl AsRef<Path>, rules: &Rules, log: impl Fn(Event) + Send + Sync + 'static) -> Result<Self> {
        Self::from_spec(StrategySpec::find(path.as_ref(), LoadOptions::under(rules))?, Arc::new(log))
    }

    /// The version in force.
    pub fn current(&self) -> Strategy {
        self.version().strategy
    }

    pub fn from_spec(spec: StrategySpec, log: Log) -> Result<Self> {
        let mut follower = Reloader::new(spec);
        let first = follower.load()?;
        // Running games keep their rules, so a change of `GAME` is refused and one of `RULES` ignored.
        follower.spec.options.rules = Some(first.rules().clone());
        let shared = Arc::new(Shared {
            revision: AtomicU32::new(0),
            versions: Mutex::new(vec![Version { number: 1, strategy: first.clone(), saved: first, is_proven: false }]),
            adjustments: Mutex::default(),
            adjustment_error: Mutex::default(),
            spec: follower.spec.clone(),
            log,
        });
        if follower.paths().next().is_some() {
            let shared = Arc::downgrade(&shared);
            threads::spawn(move || follow(follower, &shared))?;
        }
        Ok(Self(shared))
    }

    pub fn log(&self) -> Log {
        self.0.log.clone()
    }

    pub fn spec(&self) -> &StrategySpec {
        &self.0.spec
    }

    pub fn adjustments(&self) -> Adjustments {
        lock(&self.0.adjustments).clone()
    }

    /// Lets `change` edit the adjustments, given the strategy as saved. The result applies from the next decision.
    pub fn adjust(&self, change: impl FnOnce(&mut Adjustments, &Strategy)) -> Result<()> {
        let mut in_force = lock(&self.0.adjustments);
        let Version { number, saved, .. } = self.version();
        let mut changed = in_force.clone();
        change(&mut changed, &saved);
        let adjusted = changed.applied_to(&saved)?;
        *in_force = changed;
        if let Some(version) = lock(&self.0.versions).iter_mut().find(|version| version.number == number) {
            version.strategy = adjusted;
        }
        self.revise();
        Ok(())
    }

    #[inline]
    pub fn revision(&self) -> u32 {
        self.0.revision.load(Ordering::Relaxed)
    }

    pub fn version(&self) -> Version {
        let versions = lock(&self.0.versions);
        versions[versions.len() - 1].clone()
    }

    pub(super) fn prove(&self, number: u32) {
        if let Some(version) = lock(&self.0.versions).iter_mut().find(|version| version.number == number) {
            version.is_proven = true;
        }
    }

    /// Returns version `number` as it was saved, or `None` if it has no adjustments to remove.
    pub(super) fn without_adjustments(&self, number: u32) -> Option<Version> {
        let version = lock(&self.0.versions).iter().find(|version| version.number == number)?.clone();
        (!version.strategy.is(&version.saved)).then(|| Version { strategy: version.saved.clone(), ..version })
    }

    pub(super) fn blame_adjustments(&self, error: Error) {
        let name = &self.0.spec.name;
        let warning = error.note(format!("the sliders make {name} fail, so it plays with the numbers of its file"));
        *lock(&self.0.adjustment_error) = Some(warning.clone());
        (self.0.log)(Event::Warning { warning });
    }

    pub fn adjustment_error(&self) -> Option<Error> {
        lock(&self.0.adjustment_error).clone()
    }

    /// Every version but this one, newest first.
    pub(super) fn others(&self, number: u32) -> Vec<Version> {
        lock(&self.0.versions).iter().rev().filter(|version| version.number != number).cloned().collect()
    }

    /// Withdraws script versions that failed in a position where another version succeeded. It never removes the only
    /// version left.
    pub(super) fn withdraw(&self, failures: Vec<(u32, Error)>) {
        let mut versions = lock(&self.0.versions);
        let mut withdrawn = Vec::new();
        for (number, error) in failures {
            if let Some(index) = versions.iter().position(|version| version.number == number)
                && versions.len() > 1
            {
                withdrawn.push((versions.remove(index).strategy.name().to_owned(), error));
            }
        }
        let playing = versions[versions.len() - 1].number;
        drop(versions);
        // If the adjustments cannot be applied to the remaining version, it keeps those that it last played with.
        if self.adjust(|_, _| {}).is_err() {
            self.revise();
        }
        for (name, error) in withdrawn {
            (self.0.log)(Event::Rejected { name, error, playing });
        }
    }

    fn revise(&self) {
        lock(&self.0.adjustment_error).take();
        self.0.revision.fetch_add(1, Ordering::Relaxed);
    }

    fn publish(&self, number: u32, saved: Strategy) -> Result<()> {
        let mut adjustments = lock(&self.0.adjustments);
        let kept = adjustments.after_save(&self.version().saved, &saved);
        let strategy = &kept.applied_to(&saved)?;
        *adjustments = kept;
        let mut versions = lock(&self.0.versions);
        // Drop versions that differ only in their model: training saves often, and each model may be large.
        versions.retain(|version| !version.strategy.differs_only_in_model_from(strategy));
        versions.push(Version { number, strategy: strategy.clone(), saved, is_proven: false });
        if versions.len() > FALLBACKS + 1 {
            let oldest_is_needed = versions.iter().rposition(|version| version.is_proven) == Some(0);
            versions.remove(oldest_is_needed.into());
        }
        self.revise();
        drop(versions);
        drop(adjustments);
        (self.0.log)(Event::Reloaded { name: strategy.name().to_owned(), version: number });
        strategy.announce(&self.0.log);
        Ok(())
    }
}

/// Weights and parameters that are changed with sliders during play. They act as if written in the script's file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Adjustments(pub BTreeMap<NumberKey, f64>);

impl Adjustments {
    /// The adjustments that survive a save. If the save changed or removed a number, the file wins.
    fn after_save(&self, before: &Strategy, after: &Strategy) -> Self {
        let mut kept = self.0.clone();
        kept.retain(|key, _| after.written_number(key).is_some_and(|now| Some(now) == before.written_number(key)));
        Self(kept)
    }

    fn applied_to(&self, saved: &Strategy) -> Result<Strategy> {
        if self.0.is_empty() {
            return Ok(saved.clone());
        }
        let mut overrides = saved.overrides().clone();
        for number in saved.numbers().into_iter().filter(|number| !number.is_overridden) {
            // An override applies to every plot, but a number in the file yields to a plot's own. So pin each plot's
            // own number with an override too.
            let of_every_plot = NumberKey { plot: None, name: number.key.name.clone() };
            if self.0.contains_key(&number.key) || self.0.contains_key(&of_every_plot) {
                let value = self.0.get(&number.key).copied().unwrap_or(number.written);
                overrides.weights.insert(number.key.to_string(), value);
            }
        }
        saved.with_overrides(overrides)
    }
}

/// The body of the watcher thread, which reloads the script until its `LiveStrategy` is dropped.
fn follow(mut follower: Reloader, shared: &Weak<Shared>) {
    let mut watcher = FileWatcher::new();
    let mut number = 1;
    while shared.strong_count() > 0 {
        watcher.watch(follower.paths());
        let Some(loaded) = follower.check() else {
            watcher.wait();
            continue;
        };
        let Some(live) = shared.upgrade().map(LiveStrategy) else { return };
        match loaded.and_then(|strategy| live.publish(number + 1, strategy)) {
            Ok(()) => number += 1,
            Err(error) => {
                let playing = live.version().number;
                (live.0.log)(Event::Rejected { name: follower.spec.name.clone(), error, playing });
            }
        }
    }
}
