//! From the entrants that a user names to loaded contestants, and the rules that they play under.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::options::{Loading, Thinking};
use crate::arena::tournament_file::Entry;
use crate::arena::{self, Contestant};
use crate::script::{LiveStrategy, LoadOptions, Log, Overrides, ScriptSource, Strategy, StrategySpec, scripts_in};
use crate::tbp::OutsideBot;
use crate::text::grouped;
use crate::view::watch::Human;
use crate::{Error, Result, Rules, limits};

const DEFAULT_THINK_MS: u64 = 100;

pub struct Roster {
    pub rules: Rules,
    pub members: Vec<Member>,
    /// Entrants that did not load, each with its recipe if it is a script's file.
    pub broken: Vec<(String, Error, Option<StrategySpec>)>,
    /// The folders whose scripts were entered, each with the recipe for one more.
    pub folders: Vec<(PathBuf, StrategySpec)>,
}

pub enum Member {
    Script(Box<StrategySpec>, Strategy),
    Bot(OutsideBot),
    Human,
}

fn command(entry: &Entry) -> Option<&str> {
    entry.script.to_str()?.strip_prefix(OutsideBot::PREFIX)
}

fn is_human(entry: &Entry) -> bool {
    entry.script.as_os_str().eq_ignore_ascii_case(Human::NAME)
}

/// The one script that a command is about.
pub fn one(script: &Path, loading: &Loading) -> Result<(StrategySpec, Strategy)> {
    let entry = Entry::new(script);
    if command(&entry).is_none() && !is_human(&entry) {
        ScriptSource::find(script, Path::new(""))?;
        if let Some(Member::Script(spec, strategy)) =
            Roster::of(&[script.to_owned()], loading, Thinking::default())?.members.pop()
        {
            return Ok((*spec, strategy));
        }
    }
    Err(Error::input(format!("this command needs a script, not `{}`", script.display()))
        .help("`watch` takes `human` and `tbp:` entrants"))
}

impl Roster {
    /// Every entrant must load.
    pub fn of(scripts: &[PathBuf], loading: &Loading, thinking: Thinking) -> Result<Self> {
        let mut roster = Self::gather(
            &scripts.iter().map(|script| Entry::new(script)).collect::<Vec<_>>(),
            None,
            loading,
            thinking,
        )?;
        roster.broken.drain(..).next().map_or(Ok(()), |broken| Err(broken.1))?;
        Ok(roster)
    }

    pub fn gather(entries: &[Entry], own_rules: Option<Rules>, loading: &Loading, thinking: Thinking) -> Result<Self> {
        if let Some(root) = loading.script_root.as_ref().filter(|root| !root.is_dir()) {
            return Err(Error::input(format!("`--script-root` names {}, which is not a folder", root.display())));
        }
        let mut options =
            LoadOptions { rules: None, script_root: loading.script_root.clone(), interpret: loading.interpret };
        let (entries, folders) = with_folders_opened(entries)?;
        let given = loading.rules.as_ref().map(Rules::load).transpose()?.or(own_rules);
        let (rules, first) = given.map_or_else(|| default_rules(&entries, &options), |rules| Ok((rules, None)))?;
        // The script that gave the rules need not be loaded again, unless they are changed.
        let (rules, first) = (loading.changed(rules)?, first.filter(|_| loading.rule.is_empty()));
        options.rules = Some(rules.clone());

        let template = |origin| StrategySpec {
            overrides: Overrides { search: loading.overrides().search, ..Overrides::default() },
            ..StrategySpec::new(origin, options.clone())
        };
        let folders =
            folders.into_iter().map(|folder| (folder.clone(), template(ScriptSource::File(folder)))).collect();
        let mut roster = Self { rules, members: Vec::new(), broken: Vec::new(), folders };
        for entry in &entries {
            roster.add(entry, &options, thinking, first.as_ref());
        }
        roster.leave_out_helpers();
        roster.apply(&loading.overrides())?;
        Ok(roster)
    }

    fn add(&mut self, entry: &Entry, options: &LoadOptions, thinking: Thinking, loaded: Option<&Strategy>) {
        let names = self.members.iter().map(Member::name).chain(self.broken.iter().map(|broken| broken.0.as_str()));
        let taken: HashSet<&str> = names.collect();
        let named =
            |usual: &str| arena::unused_name(entry.name.as_deref().unwrap_or(usual), |name| taken.contains(name));
        let (mut name, mut spec) = (named(&entry.script.to_string_lossy()), None);
        let member = match command(entry) {
            _ if is_human(entry) => Ok(Member::Human),
            Some(command) => {
                OutsideBot::new(command, &entry.folder, thinking.think.unwrap_or(DEFAULT_THINK_MS), &self.rules).map(
                    |mut bot| {
                        bot.name = named(&bot.name);
                        Member::Bot(bot)
                    },
                )
            }
            None => ScriptSource::find(&entry.script, &entry.folder).and_then(|origin| {
                name = named(&origin.name());
                let spec = spec.insert(StrategySpec {
                    name: name.clone(),
                    origin,
                    options: options.clone(),
                    overrides: entry.overrides.clone(),
                });
                let strategy = match loaded
                    .filter(|loaded| loaded.program().files.last().is_some_and(|file| file.0 == spec.origin))
                {
                    Some(loaded) => loaded.named(&name).changed(|overrides| overrides.clone_from(&entry.overrides))?,
                    None => spec.load()?,
                };
                Ok(Member::Script(Box::new(spec.clone()), strategy))
            }),
        };
        match member {
            Ok(member) => self.members.push(member),
            Err(error) => self.broken.push((name, entry.place(error), spec)),
        }
    }

    /// A file in a folder that is no strategy itself, but that another imports, is no entrant.
    fn leave_out_helpers(&mut self) {
        let is_helper = |path: &Path| {
            let is_imported = self.members.iter().filter_map(Member::strategy).any(|strategy| strategy.builds_on(path));
            is_imported && self.folders.iter().any(|(folder, _)| path.parent() == Some(folder))
        };
        self.broken.retain(
            |(.., spec)| !matches!(spec, Some(StrategySpec { origin: ScriptSource::File(path), .. }) if is_helper(path)),
        );
    }

    /// An option holds for every script that has such a weight or plot. One that none has is an error.
    fn apply(&mut self, options: &Overrides) -> Result<()> {
        let has_weight = |strategy: &Strategy, key: &str| strategy.program().declarations.plot_and_slot(key).is_ok();
        let has_plot = |strategy: &Strategy, plot: &str| strategy.program().declarations.plot_index(plot).is_ok();
        let all: Vec<Strategy> = self.members.iter().filter_map(Member::strategy).cloned().collect();
        for member in self.members.iter_mut().filter(|_| *options != Overrides::default()) {
            let Member::Script(spec, strategy) = member else { continue };
            let weights = options
                .weights
                .iter()
                .filter(|(key, _)| has_weight(strategy, key) || !all.iter().any(|other| has_weight(other, key)));
            let plot = options
                .plot
                .as_ref()
                .filter(|plot| has_plot(strategy, plot) || !all.iter().any(|other| has_plot(other, plot)));
            spec.overrides.weights.extend(weights.map(|(key, &value)| (key.clone(), value)));
            spec.overrides.search.extend(options.search.clone());
            spec.overrides.plot = plot.cloned().or(spec.overrides.plot.take());
            *strategy = strategy.changed(|overrides| overrides.clone_from(&spec.overrides))?;
        }
        Ok(())
    }

    /// With `follows`, each script follows edits. Without, each stays as it is, and no person can play.
    pub fn contestants(&self, log: &Log, follows: bool) -> Result<Vec<Arc<dyn Contestant>>> {
        self.members.iter().map(|member| member.contestant(log, follows)).collect()
    }
}

impl Member {
    pub fn name(&self) -> &str {
        match self {
            Self::Script(spec, _) => &spec.name,
            Self::Bot(bot) => &bot.name,
            Self::Human => Human::NAME,
        }
    }

    pub fn strategy(&self) -> Option<&Strategy> {
        if let Self::Script(_, strategy) = self { Some(strategy) } else { None }
    }

    pub fn contestant(&self, log: &Log, follows: bool) -> Result<Arc<dyn Contestant>> {
        self.strategy().iter().for_each(|strategy| strategy.announce(log));
        match self {
            Self::Script(spec, _) if follows => {
                Ok(arena::following(LiveStrategy::from_spec((**spec).clone(), log.clone())?, log.clone()))
            }
            Self::Script(_, strategy) => {
                Ok(arena::fixed(strategy.clone(), arena::with_print_cap(log.clone(), limits::PRINTS_PER_ENTRANT)))
            }
            Self::Bot(bot) => Ok(Arc::new(bot.clone())),
            Self::Human if follows => Ok(Arc::new(Human)),
            Self::Human => Err(Error::input("`human` can play only in `watch`")),
        }
    }
}

fn with_folders_opened(entries: &[Entry]) -> Result<(Vec<Entry>, Vec<PathBuf>)> {
    let (mut opened, mut folders) = (Vec::new(), Vec::new());
    for entry in entries {
        let path = entry.folder.join(&entry.script);
        if !path.is_dir() || ScriptSource::find(&entry.script, &entry.folder).is_ok() {
            opened.push(entry.clone());
            continue;
        }
        for script in scripts_in(&path)? {
            let mut inner = entry.clone();
            (inner.script, inner.folder, inner.name) = (script, PathBuf::new(), None);
            opened.push(inner);
        }
        folders.push(path.components().collect());
    }
    match opened.len() > limits::ENTRANTS {
        true => Err(Error::input(format!(
            "there are {} entrants, and the limit is {}",
            grouped(opened.len()),
            grouped(limits::ENTRANTS)
        ))),
        false => Ok((opened, folders)),
    }
}

/// Those of the first script that loads, with that script. An outside bot means `guideline`, and a person alone `battle`.
fn default_rules(entries: &[Entry], options: &LoadOptions) -> Result<(Rules, Option<Strategy>)> {
    let mut first_error = None;
    for entry in entries.iter().filter(|entry| !is_human(entry)) {
        if command(entry).is_some() {
            return Ok((Rules::load("guideline")?, None));
        }
        match ScriptSource::find(&entry.script, &entry.folder)
            .and_then(|origin| StrategySpec::new(origin, options.clone()).load())
        {
            Ok(strategy) => return Ok((strategy.rules().clone(), Some(strategy))),
            Err(error) => _ = first_error.get_or_insert(entry.place(error)),
        }
    }
    match first_error {
        None if entries.is_empty() => {
            Err(Error::input("there is no script yet to take the rules from").help("add one, or give `--rules`"))
        }
        None => Ok((Rules::load("battle")?, None)),
        Some(error) => Err(error),
    }
}
