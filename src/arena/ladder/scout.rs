//! Watches a ladder's scripts and folders, and tries each save before it may enter.

use std::path::PathBuf;
use std::sync::mpsc::SyncSender;
use std::sync::{Arc, Weak};

use crate::arena::{self, Terms};
use crate::script::{Follower, Hints, Origin, Recipe, Strategy, scripts_in};
use crate::{Error, Result, limits};

#[derive(Default)]
pub struct Sources {
    pub scripts: Vec<Recipe>,
    /// Each script that appears in one of these enters, loaded as the recipe says.
    pub folders: Vec<(PathBuf, Recipe)>,
    /// Those of the other entrants, which a newcomer must not pass for a version of.
    pub names_taken: Vec<String>,
}

pub enum Arrival {
    Saved(Strategy),
    Broken(String, Error),
}

/// Runs for as long as `wanted` lives.
pub fn run(
    Sources { scripts, folders, names_taken }: Sources,
    terms: &Terms,
    arrivals: &SyncSender<Arrival>,
    wanted: &Weak<()>,
) {
    let (mut hints, mut followers, mut newcomers) = (Hints::new(), Vec::<Follower>::new(), scripts);
    while wanted.strong_count() > 0 {
        for (folder, template) in &folders {
            hints.watch([folder.join("any").as_path()].into_iter());
            for origin in scripts_in(folder).unwrap_or_default().into_iter().map(Origin::File) {
                let known = || followers.iter().map(|follower| &follower.recipe).chain(&newcomers);
                if known().all(|recipe| recipe.origin != origin) && known().count() < limits::ENTRANTS {
                    let name = arena::unused_name(&origin.name(), |name| {
                        known().map(|recipe| &recipe.name).chain(&names_taken).any(|known| known == name)
                    });
                    newcomers.push(Recipe { name, origin, ..template.clone() });
                }
            }
        }
        followers.extend(newcomers.drain(..).map(Follower::unread));
        let loads: Vec<(usize, Result<Strategy>)> =
            followers.iter_mut().enumerate().filter_map(|(index, follower)| Some((index, follower.check()?))).collect();
        followers.iter().for_each(|follower| hints.watch(follower.paths()));
        if loads.is_empty() {
            hints.wait();
        }
        for (index, loaded) in loads {
            let recipe = &followers[index].recipe;
            let arrival = match loaded.and_then(|strategy| try_out(strategy, terms)) {
                Ok(strategy) => Arrival::Saved(strategy),
                // A file of helpers is no strategy, and whatever imports it reports its mistakes.
                Err(_) if followers.iter().any(|follower| follower.depends_on(&recipe.origin)) => continue,
                Err(error) => Arrival::Broken(recipe.name.clone(), error),
            };
            if arrivals.send(arrival).is_err() {
                return;
            }
        }
    }
}

fn try_out(strategy: Strategy, terms: &Terms) -> Result<Strategy> {
    arena::trial::rehearse(&*arena::fixed(strategy.clone(), Arc::new(drop)), &terms.rules, 1).map(|_| strategy)
}
