//! Watches a ladder's scripts and folders, and tries each save before it may enter.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Weak;
use std::sync::mpsc::Sender;

use plotwright_core::{Error, Result, cancel, limits};
use plotwright_files::FileWatcher;
use plotwright_language::{ScriptSource, scripts_in};
use plotwright_script::{Follower, Strategy, StrategySpec};

use super::names::{Applicant, Names};
use crate::entrants::roster::ScriptFolder;
use crate::{MatchConfig, rehearsal, silent};

pub struct Sources {
    pub scripts: Vec<StrategySpec>,
    /// Each script that appears in one of these enters.
    pub folders: Vec<ScriptFolder>,
    pub names: Names,
}

pub enum Arrival {
    Saved(Strategy),
    Broken {
        name: String,
        error: Error,
    },
    /// Every script that was there at the start has arrived.
    RollCalled,
}

/// Runs for as long as `wanted` lives.
pub fn run(mut sources: Sources, config: &MatchConfig, arrivals: &Sender<Arrival>, wanted: &Weak<()>) {
    let mut files = FileWatcher::new();
    let mut followers: Vec<Follower> = Vec::new();
    let mut known: HashSet<PathBuf> =
        sources.scripts.iter().filter_map(|spec| spec.source.path()).map(Into::into).collect();
    let mut roll_call = Some(Arrival::RollCalled);
    while wanted.strong_count() > 0 {
        for folder in &sources.folders {
            files.watch([folder.path.join("any").as_path()].into_iter());
        }
        sources.find_newcomers(&mut known);
        let mut loads: Vec<Option<Result<Strategy>>> = followers.iter_mut().map(Follower::check).collect();
        for spec in sources.scripts.drain(..) {
            let mut follower = Follower::new(spec);
            loads.push(follower.load_when_settled());
            followers.push(follower);
        }
        files.watch(followers.iter().flat_map(Follower::paths));
        if loads.iter().all(Option::is_none) && roll_call.is_none() {
            files.wait();
        }
        for (Follower { spec, .. }, loaded) in followers.iter().zip(loads) {
            let Some(loaded) = loaded else { continue };
            let arrival = match loaded.and_then(|strategy| try_out(strategy, config)) {
                Ok(strategy) => Arrival::Saved(strategy),
                // A file of helpers is no strategy, and whatever imports it reports its mistakes.
                Err(_) if followers.iter().any(|follower| follower.depends_on(&spec.source)) => continue,
                Err(error) => Arrival::Broken { name: spec.name.clone(), error },
            };
            if cancel::is_cancelled() || arrivals.send(arrival).is_err() {
                return;
            }
        }
        if let Some(roll_call) = roll_call.take() {
            let _ = arrivals.send(roll_call);
        }
    }
}

impl Sources {
    fn find_newcomers(&mut self, known: &mut HashSet<PathBuf>) {
        for folder in &self.folders {
            for path in scripts_in(&folder.path).unwrap_or_default() {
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

fn try_out(strategy: Strategy, config: &MatchConfig) -> Result<Strategy> {
    rehearsal::rehearse(&*silent(strategy.clone()), &config.rules, 1)?;
    Ok(strategy)
}
