//! Loads the entrants that a user names, and determines the rules that they play under.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use plotwright_core::{Error, GameInfo, Result, Rules, cancel};
use plotwright_language::{LoadOptions, ScriptSource};
use plotwright_script::{LiveStrategy, Log, Overrides, Strategy, StrategySpec};

use super::contestant::{Contestant, Human, unused_name};
use super::default_rules::{FoundRules, default_rules, note_of_own_game};
use super::folders::ExpandedEntries;
use super::options::RosterOptions;
use super::program::{OutsideBot, Site};
use super::scripted::{following, print_capped};
use super::spec::{EntrantSpec, Ready};
use super::variations::{Variant, Variation, variants};

pub struct Roster {
    pub rules: Rules,
    pub members: Vec<Member>,
    pub broken: Vec<BrokenEntry>,
    /// The programs that were found in folders, and that may not run.
    pub left_out: Vec<BrokenEntry>,
    pub folders: Vec<ScriptFolder>,
    /// Warnings about input that the user may not have intended, such as files that were ignored.
    pub notes: Vec<String>,
}

pub enum Member {
    Script(Box<ScriptMember>),
    Bot(OutsideBot),
    Human,
}

pub struct ScriptMember {
    pub spec: StrategySpec,
    pub strategy: Strategy,
    follows_file: bool,
}

/// An entrant that did not load.
pub struct BrokenEntry {
    pub name: String,
    pub error: Error,
    /// How to load the script, or `None` if no script was found.
    pub spec: Option<StrategySpec>,
}

/// A folder whose scripts were entered.
pub struct ScriptFolder {
    pub path: PathBuf,
    /// The spec to copy for a script that is added to the folder later.
    pub template: StrategySpec,
}

/// The context for loading each entry. `loaded` is the script that was already loaded to find the rules.
struct Loader<'a> {
    options: &'a RosterOptions,
    load_options: LoadOptions,
    loaded: Option<Strategy>,
}

impl Roster {
    /// Loads the single script that a command works on.
    pub fn one(script: &EntrantSpec, options: &RosterOptions) -> Result<ScriptMember> {
        options.script_named(script)?;
        match Self::of(std::slice::from_ref(script), options)?.members.pop() {
            Some(Member::Script(member)) => Ok(*member),
            _ => Err(Error::input(format!("`{}` is not a script", script.script.display()))),
        }
    }

    /// Loads all the entrants, and fails if any of them does not load.
    pub fn of(entries: &[EntrantSpec], options: &RosterOptions) -> Result<Self> {
        let roster = Self::gather(entries, options)?;
        roster.broken.first().map(|broken| broken.error.clone()).map_or(Ok(roster), Err)
    }

    /// Loads all the entrants. Any that fail to load are listed in `broken`.
    pub fn gather(entries: &[EntrantSpec], options: &RosterOptions) -> Result<Self> {
        let mut load_options = options.load_options()?;
        let ExpandedEntries { entries, unusable, left_out, folders, has_subfolders, mut notes } =
            ExpandedEntries::of(entries, options)?;
        if let Some(first) = left_out.first().filter(|_| entries.is_empty()) {
            return Err(first.error.clone());
        }
        let found = match &options.rules {
            Some(rules) => FoundRules { rules: rules.clone(), strategy: None },
            None => default_rules(&entries, options)?,
        };
        let rules = options.settle(found.rules)?;
        if has_subfolders && options.rules.is_none() {
            notes.push(format!("the rules, `{rules}`, are those that most entrants ask for; `--rules` settles them"));
        }
        if options.rules.is_none() && !folders.is_empty() {
            notes.extend(note_of_own_game(&rules));
        }
        load_options.rules = Some(rules.clone());
        // The script that gave the rules need not be loaded again, unless they are changed.
        let loaded = if options.rule_changes.is_empty() { found.strategy } else { None };

        let mut roster = Self { rules, members: Vec::new(), broken: Vec::new(), left_out, folders: Vec::new(), notes };
        for path in folders {
            let mut template = StrategySpec::new(ScriptSource::File(path.clone()), load_options.clone());
            template.options.runs_python = options.allow_programs;
            template.overrides = options.overrides_for_all();
            roster.folders.push(ScriptFolder { path, template });
        }
        let loader = Loader { options, load_options, loaded };
        let mut varied = Vec::new();
        for entry in &entries {
            let index = roster.members.len();
            if let Err(error) = roster.add(entry, &loader) {
                let name = roster.name_for(entry, &entry.script.to_string_lossy());
                roster.broken.push(BrokenEntry { name, error: entry.place(error), spec: None });
            }
            if !entry.variations.is_empty() && index < roster.members.len() {
                varied.push((index, entry));
            }
        }
        // An entrant whose loading was cancelled is not broken.
        cancel::check()?;
        for broken in unusable {
            let name = roster.name_for(&EntrantSpec::default(), &broken.name);
            roster.broken.push(BrokenEntry { name, ..broken });
        }
        roster.leave_out_helpers();
        roster.apply(&options.overrides)?;
        for (index, entry) in varied.into_iter().rev() {
            roster.vary(index, &entry.variations).map_err(|error| entry.place(error))?;
        }
        Ok(roster)
    }

    /// Makes contestants that ignore later edits to their scripts. A human entrant is an error.
    pub fn contestants(&self, log: &Log) -> Result<Vec<Arc<dyn Contestant>>> {
        self.members.iter().map(|member| member.contestant(log)).collect()
    }

    /// Makes contestants whose scripts hot-reload. Humans are allowed.
    pub fn live_contestants(&self, log: &Log) -> Result<Vec<Arc<dyn Contestant>>> {
        let contestant = |member: &Member| match member {
            Member::Script(script) if script.follows_file => script.following(log),
            Member::Script(_) | Member::Bot(_) => member.contestant(log),
            Member::Human => Ok(Arc::new(Human) as Arc<dyn Contestant>),
        };
        self.members.iter().map(contestant).collect()
    }

    /// Adds one entrant. Fails if its script is not found or its bot does not start.
    fn add(&mut self, entry: &EntrantSpec, loader: &Loader<'_>) -> Result<()> {
        if entry.is_human() {
            self.members.push(Member::Human);
            return Ok(());
        }
        let program = match (&entry.ready, loader.options.outside_command(entry)) {
            (Some(Ready::Strategy(strategy)), _) => return self.add_loaded(entry, strategy, loader),
            (Some(Ready::Program(make)), _) => make(&self.rules),
            (None, Some((protocol, command))) => {
                let site =
                    Site { folder: &entry.folder, home: entry.home.as_deref(), think_ms: loader.options.think_ms };
                protocol.program(command, site, &self.rules)?
            }
            (Some(Ready::Source(_)), _) | (None, None) => return self.add_script(entry, loader),
        };
        self.members.push(Member::Bot(OutsideBot { name: self.name_for(entry, program.name()), program }));
        Ok(())
    }

    fn add_script(&mut self, entry: &EntrantSpec, loader: &Loader<'_>) -> Result<()> {
        let source = loader.options.script_of(entry)?;
        let name = self.name_for(entry, &source.name());
        let options = LoadOptions { home: entry.home.clone(), ..loader.load_options.clone() };
        let spec = StrategySpec { name: name.clone(), source, options, overrides: entry.overrides.clone() };
        let loaded = loader.loaded.as_ref().filter(|loaded| loaded.was_loaded_from(&spec.source));
        match loaded.map_or_else(|| spec.load(), |loaded| loaded.named(&name).with_overrides(spec.overrides.clone())) {
            Ok(strategy) => {
                self.members.push(Member::Script(Box::new(ScriptMember { spec, strategy, follows_file: true })));
            }
            Err(error) => self.broken.push(BrokenEntry { name, error: entry.place(error), spec: Some(spec) }),
        }
        Ok(())
    }

    /// Adds a strategy that is already loaded. It may have been loaded for other rules that have the same primitives.
    fn add_loaded(&mut self, entry: &EntrantSpec, strategy: &Strategy, loader: &Loader<'_>) -> Result<()> {
        let [own, wanted] = [strategy.rules(), &self.rules].map(|rules| {
            let GameInfo { name, primitives, state, .. } = &**rules.info();
            (name, primitives, state, rules.properties().square)
        });
        if own != wanted {
            let message = format!("`{}` was loaded for other rules than `{}`", strategy.name(), self.rules);
            return Err(Error::input(message));
        }
        let strategy = strategy.named(&self.name_for(entry, strategy.name()));
        let spec = StrategySpec { options: loader.load_options.clone(), ..strategy.spec() };
        let follows_file = !entry.is_frozen;
        self.members.push(Member::Script(Box::new(ScriptMember { spec, strategy, follows_file })));
        Ok(())
    }

    fn name_for(&self, entry: &EntrantSpec, usual: &str) -> String {
        let mut taken: HashSet<&str> = self.members.iter().map(Member::name).collect();
        taken.extend(self.broken.iter().map(|broken| broken.name.as_str()));
        unused_name(entry.name.as_deref().unwrap_or(usual), |name| taken.contains(name))
    }

    /// Removes helper modules from `broken`: files in an entered folder that another script or the game imports.
    fn leave_out_helpers(&mut self) {
        let is_helper = |path: &Path| {
            let mut modules = self.rules.game_text().into_iter().flat_map(|game| game.modules.values());
            let is_imported = self.members.iter().filter_map(Member::strategy).any(|strategy| strategy.builds_on(path))
                || modules.any(|module| plotwright_files::is_text_of(module, path));
            is_imported && self.folders.iter().any(|folder| path.parent() == Some(&folder.path))
        };
        self.broken.retain(|broken| !broken.spec.as_ref().and_then(|spec| spec.source.path()).is_some_and(is_helper));
    }

    /// Replaces a member with one for each combination of the values.
    fn vary(&mut self, index: usize, variations: &[Variation]) -> Result<()> {
        let Member::Script(original) = &self.members[index] else {
            return Err(Error::input(format!(
                "`{}` is no script, so it has nothing to vary",
                self.members[index].name()
            )));
        };
        let mut members = Vec::new();
        for Variant { name, overrides } in variants(&original.strategy, variations)? {
            let name = self.name_for(&EntrantSpec::default(), &name);
            let strategy = original.strategy.named(&name).with_overrides(overrides.clone())?;
            let spec = StrategySpec { name, overrides, ..original.spec.clone() };
            members.push(Member::Script(Box::new(ScriptMember { spec, strategy, ..**original })));
        }
        self.members.splice(index..=index, members);
        Ok(())
    }

    /// Applies each weight or plot override to the scripts that declare it. If no script does, that is an error.
    fn apply(&mut self, given: &Overrides) -> Result<()> {
        if *given == Overrides::default() {
            return Ok(());
        }
        let all: Vec<Strategy> = self.members.iter().filter_map(Member::strategy).cloned().collect();
        for member in &mut self.members {
            let Member::Script(member) = member else { continue };
            let ScriptMember { spec, strategy, .. } = &mut **member;
            let is_meant = |has_it: &dyn Fn(&Strategy) -> bool| has_it(strategy) || !all.iter().any(has_it);
            for (key, &value) in &given.weights {
                if is_meant(&|script| script.declarations().weight_key(key).is_ok()) {
                    spec.overrides.weights.insert(key.clone(), value);
                }
            }
            if let Some(plot) = &given.plot
                && is_meant(&|script| script.declarations().plot_index(plot).is_ok())
            {
                spec.overrides.plot = Some(plot.clone());
            }
            spec.overrides.search.extend(given.search.clone());
            spec.overrides.caps = given.caps;
            *strategy = strategy.with_overrides(spec.overrides.clone())?;
        }
        // Broken scripts get the overrides too, since a ladder enters them once they are fixed.
        for spec in self.broken.iter_mut().filter_map(|broken| broken.spec.as_mut()) {
            spec.overrides.search.extend(given.search.clone());
            spec.overrides.caps = given.caps;
        }
        Ok(())
    }
}

impl Member {
    pub fn name(&self) -> &str {
        match self {
            Self::Script(member) => &member.spec.name,
            Self::Bot(bot) => &bot.name,
            Self::Human => Human::NAME,
        }
    }

    pub fn rename(&mut self, name: String) {
        match self {
            Self::Script(member) => {
                member.strategy = member.strategy.named(&name);
                member.spec.name = name;
            }
            Self::Bot(bot) => bot.name = name,
            Self::Human => {}
        }
    }

    pub fn strategy(&self) -> Option<&Strategy> {
        if let Self::Script(member) = self { Some(&member.strategy) } else { None }
    }

    pub fn contestant(&self, log: &Log) -> Result<Arc<dyn Contestant>> {
        match self {
            Self::Script(member) => {
                member.strategy.announce(log);
                Ok(print_capped(member.strategy.clone(), log))
            }
            Self::Bot(bot) => Ok(bot.contestant(log)),
            Self::Human => Err(Error::input("`human` can play only in `watch` and `serve`")),
        }
    }
}

impl ScriptMember {
    /// Makes a contestant that hot-reloads this script.
    pub fn following(&self, log: &Log) -> Result<Arc<dyn Contestant>> {
        self.strategy.announce(log);
        Ok(following(LiveStrategy::from_spec(self.spec.clone(), log.clone())?))
    }
}
