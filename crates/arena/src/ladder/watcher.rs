//! Watches a ladder's scripts and folders, and smoke-tests each saved version before it enters.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Weak;
use std::sync::mpsc::Sender;

use plotwright_core::{Error, Result, cancel, limits};
use plotwright_files::FileWatcher;
use plotwright_language::{ScriptSource, strategies_in};
use plotwright_script::{Reloader, Strategy, StrategySpec};

use super::names::{Applicant, Names};
use crate::entrants::roster::ScriptFolder;
use crate::{MatchConfig, silent, smoke_test};

pub struct Sources {
    pub scripts: Vec<StrategySpec>,
    /// Folders to watch: any script that appears in one of them enters the ladder.
    pub folders: Vec<ScriptFolder>,
    pub names: Names,
}

pub enum WatchEvent {
    Saved(Strategy),
    Broken {
        name: String,
        error: Error,
    },
    /// Every script that existed at the start has been reported.
    InitialScanDone,
}

/// Sends an event for each saved script, until the `Arc` behind `wanted` is dropped.
pub fn run(mut sources: Sources, config: &MatchConfig, events: &Sender<WatchEvent>, wanted: &Weak<()>) {
    let mut files = FileWatcher::new();
    let mut followers: Vec<Reloader> = Vec::new();
    let mut known: HashSet<PathBuf> =
        sources.scripts.iter().filter_map(|spec| spec.source.path()).map(Into::into).collect();
    let mut initial_scan = Some(WatchEvent::InitialScanDone);
    while wanted.strong_count() > 0 {
        for folder in &sources.folders {
            files.watch([folder.path.join("any").as_path()].into_iter());
        }
        sources.find_newcomers(&mut known);
        let mut loads: Vec<Option<Result<Strategy>>> = followers.iter_mut().map(Reloader::check).collect();
        for spec in sources.scripts.drain(..) {
            let mut follower = Reloader::new(spec);
            loads.push(follower.load_when_settled());
            followers.push(follower);
        }
        files.watch(followers.iter().flat_map(Reloader::paths));
        if loads.iter().all(Option::is_none) && initial_scan.is_none() {
            files.wait();
        }
        for (Reloader { spec, .. }, loaded) in followers.iter().zip(loads) {
            let Some(loaded) = loaded else { continue };
            let play_short_games =
                |strategy: &Strategy| smoke_test::play_short_games(&*silent(strategy.clone()), &config.rules, 1);
            let event = match loaded.and_then(|strategy| play_short_games(&strategy).map(|_| strategy)) {
                Ok(strategy) => WatchEvent::Saved(strategy),
                // A helper module is not a strategy, and the script that imports it reports its errors.
                Err(_) if followers.iter().any(|follower| follower.depends_on(&spec.source)) => continue,
                Err(error) => WatchEvent::Broken { name: spec.name.clone(), error },
            };
            if cancel::is_cancelled() || events.send(event).is_err() {
                return;
            }
        }
        if let Some(initial_scan) = initial_scan.take() {
            let _ = events.send(initial_scan);
        }
    }
}

impl Sources {
    fn find_newcomers(&mut self, known: &mut HashSet<PathBuf>) {
        for folder in &self.folders {
            for path in strategies_in(&folder.path).unwrap_or_default() {
                if known.len() >= limits::ENTRANTS || !known.insert(path.clone()) {
                    continue;
                }
                let source = ScriptSource::File(path.clone());
                let applicant = Applicant { name: &source.name(), file: Some(&path), fingerprint: None };
                let name = self.names.assign(&[applicant]).remove(0);
                self.scripts.push(StrategySpec { name, source, ..folder.template.clone() });
            }
        }
    }
}
