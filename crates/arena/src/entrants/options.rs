//! The user's options for loading entrants.

use std::path::PathBuf;

use plotwright_core::{Error, Registry, Result, Rules};
use plotwright_language::{LoadOptions, ModelChoice, ScriptSource};
use plotwright_script::{Overrides, Strategy};

use super::program::{Protocol, protocol_of};
use super::spec::{EntrantSpec, Ready};

#[derive(Clone)]
pub struct RosterOptions {
    pub registry: Registry,
    pub protocols: &'static [&'static dyn Protocol],
    /// The rules to play under. If `None`, they are taken from the entrants.
    pub rules: Option<Rules>,
    pub rule_changes: Vec<RuleChange>,
    /// A weight or plot override applies to every script that declares that weight or plot.
    pub overrides: Overrides,
    pub allow_bundled: bool,
    /// Whether the Python files and the bots that are found in a folder may run. One that the user names always may.
    pub allow_programs: bool,
    pub interpret: bool,
    pub script_root: Option<PathBuf>,
    pub model: ModelChoice,
    /// An outside program's time limit for each move.
    pub think_ms: Option<u64>,
}

#[derive(Clone, Debug)]
pub struct RuleChange {
    pub field: String,
    /// The new value, in RON syntax.
    pub value: String,
}

impl RuleChange {
    pub fn apply_all(changes: &[Self], rules: Rules) -> Result<Rules> {
        // A scripted game validates its options after each change and may reject a partial set, so apply all at once.
        if rules.set.script().is_some() && !changes.is_empty() {
            let changes: Vec<[&str; 2]> = changes.iter().map(|change| [&*change.field, &*change.value]).collect();
            return rules.with_all(&changes);
        }
        changes.iter().try_fold(rules, |rules, change| rules.with(&change.field, &change.value))
    }
}

impl RosterOptions {
    /// The options for loading a script under the rules that it declares itself.
    pub fn load_options(&self) -> Result<LoadOptions> {
        if let Some(root) = &self.script_root
            && !root.is_dir()
        {
            return Err(Error::input(format!("`--script-root` names {}, which is not a folder", root.display())));
        }
        Ok(LoadOptions {
            script_root: self.script_root.clone(),
            allow_bundled: self.allow_bundled,
            runs_python: true,
            interpret: self.interpret,
            model: self.model.clone(),
            ..LoadOptions::new(&self.registry)
        })
    }

    /// The options for loading a file that was found in a folder.
    pub fn load_options_in_a_folder(&self) -> Result<LoadOptions> {
        Ok(LoadOptions { runs_python: self.allow_programs, ..self.load_options()? })
    }

    /// A copy of these options that uses exactly `rules`, with no further rule changes.
    pub fn under(&self, rules: &Rules) -> Self {
        Self { registry: rules.registry.clone(), rules: Some(rules.clone()), rule_changes: Vec::new(), ..self.clone() }
    }

    /// Applies the user's rule changes to `rules`, and switches them to the interpreter if that was asked for.
    pub fn settle(&self, rules: Rules) -> Result<Rules> {
        let changed = RuleChange::apply_all(&self.rule_changes, rules)?;
        if self.interpret { changed.interpreted() } else { Ok(changed) }
    }

    /// The options for rivals of `strategy`. `--search` and `--budget` apply to them; `--set` and `--plot` do not.
    pub fn for_rivals_of(self, strategy: &Strategy) -> Self {
        Self { overrides: self.overrides_for_all(), ..self.under(strategy.rules()) }
    }

    /// The overrides that are valid for any script: search settings and caps, but not weights or a plot.
    pub(super) fn overrides_for_all(&self) -> Overrides {
        Overrides { search: self.overrides.search.clone(), caps: self.overrides.caps, ..Overrides::default() }
    }

    /// Finds the entry's script. It is an error if the entry is a human or an outside program.
    pub fn script_named(&self, entry: &EntrantSpec) -> Result<ScriptSource> {
        if !entry.is_human() && self.outside_command(entry).is_none() {
            return self.script_of(entry);
        }
        let prefixes: Vec<&str> = self.protocols.iter().map(|protocol| protocol.prefix()).collect();
        Err(Error::input(format!("this command needs a script, not `{}`", entry.script.display()))
            .help(format!("`watch` and `serve` take `human` and `{}` entrants", prefixes.join("` or `"))))
    }

    pub(super) fn script_of(&self, entry: &EntrantSpec) -> Result<ScriptSource> {
        match &entry.ready {
            Some(Ready::Strategy(strategy)) => Ok(strategy.spec().source),
            Some(Ready::Source(source)) => Ok(source.clone()),
            Some(Ready::Program(_)) => Err(Error::input(format!("`{}` is not a script", entry.script.display()))),
            None => ScriptSource::find(&entry.script, &entry.folder, &self.registry),
        }
    }

    /// The protocol and the command, if the entry names an outside program.
    pub fn outside_command<'a>(&self, entry: &'a EntrantSpec) -> Option<(&'static dyn Protocol, &'a str)> {
        let text = entry.script.to_str().filter(|_| entry.ready.is_none())?;
        protocol_of(self.protocols, text)
    }
}
