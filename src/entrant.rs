//! Whoever takes part in a workflow or a match.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use plotwright_arena::{Contestant, EntrantSpec, Printer, Program, Ready, Roster, RosterOptions};
use plotwright_core::{AgentPlayer, Error, Player, Result, Rng, Stream};
use plotwright_language::{ModelChoice, ScriptSource};
use plotwright_script::Overrides;

use crate::workflows::options::Options;
use crate::{Agent, Rules, Strategy};

/// A player of any kind. Make one with `into()` from a [`Strategy`], or from a text or path as the commands take it: a
/// bundled name, a script's file, a folder of scripts, `run:COMMAND` or `tbp:COMMAND`. [`Entrant::agent`] makes one
/// of Rust code.
#[derive(Clone)]
pub struct Entrant(pub(crate) EntrantSpec);

/// A program that makes a fresh agent for each seat of each game.
struct AgentProgram<F> {
    name: String,
    version: String,
    make: Arc<F>,
    rules: plotwright_core::Rules,
}

impl Entrant {
    /// An entrant for which `make` gives a fresh [`Agent`] at each seat that it plays.
    ///
    /// A results folder records the `version`. Change it whenever the agent plays differently, so that its old games
    /// are never pooled with its new ones.
    pub fn agent<A: Agent + 'static>(name: &str, version: &str, make: impl Fn() -> A + Send + Sync + 'static) -> Self {
        let entry = EntrantSpec::new(Path::new(name));
        let (name, version, make) = (name.to_owned(), version.to_owned(), Arc::new(make));
        let for_rules = move |rules: &plotwright_core::Rules| -> Arc<dyn Program> {
            Arc::new(AgentProgram {
                name: name.clone(),
                version: version.clone(),
                make: make.clone(),
                rules: rules.clone(),
            })
        };
        Self(EntrantSpec { ready: Some(Ready::Program(Arc::new(for_rules))), ..entry })
    }

    /// A script or a Python class that is loaded once the rules are known.
    #[doc(hidden)]
    pub fn from_source(source: ScriptSource) -> Self {
        let entry = EntrantSpec::new(Path::new(&source.name()));
        Self(EntrantSpec { ready: Some(Ready::Source(source)), ..entry })
    }

    /// The same script, with these weights, search keys and plot.
    #[doc(hidden)]
    #[must_use]
    pub fn with_overrides(self, overrides: Overrides) -> Self {
        Self(EntrantSpec { overrides, ..self.0 })
    }

    /// Loads the script to find its mistakes, under `rules` or else its own. Its model need not be trained yet.
    #[doc(hidden)]
    pub fn check(&self, rules: Option<&Rules>) -> Result<()> {
        let options = Options { rules: rules.map(|rules| rules.0.clone()), ..Options::default() };
        Roster::one(&self.0, &RosterOptions { model: ModelChoice::Unread, ..options.loading() }).map(drop)
    }

    /// The same entrant, under another name in tables.
    #[must_use]
    pub fn named(self, name: &str) -> Self {
        Self(EntrantSpec { name: Some(name.to_owned()), ..self.0 })
    }

    /// Loads the entrant, which must be one player and not a folder of them.
    pub(crate) fn contestant(&self, options: &Options) -> Result<Arc<dyn Contestant>> {
        match &Roster::of(std::slice::from_ref(&self.0), &options.loading())?.members[..] {
            [member] => member.contestant(&options.log()),
            _ => Err(Error::usage(format!("{} is a folder of entrants, and one is wanted", self.0.script.display()))),
        }
    }
}

impl<A: Agent + 'static, F: Fn() -> A + Send + Sync> Program for AgentProgram<F> {
    fn name(&self) -> &str {
        &self.name
    }

    fn player(&self, seed: u64, seat: usize, _print: &Printer) -> Box<dyn Player> {
        let rng = Rng::new(seed, Stream::SCRIPT, seat);
        Box::new(AgentPlayer { agent: (self.make)(), rules: self.rules.clone(), rng })
    }

    fn fingerprint(&self) -> String {
        format!("agent {}", self.version)
    }
}

impl From<Strategy> for Entrant {
    fn from(Strategy(strategy): Strategy) -> Self {
        let entry =
            EntrantSpec { overrides: strategy.overrides().clone(), ..EntrantSpec::new(Path::new(strategy.name())) };
        Self(EntrantSpec { ready: Some(Ready::Strategy(strategy)), ..entry })
    }
}

impl<P: AsRef<Path>> From<P> for Entrant {
    fn from(name_or_path: P) -> Self {
        Self(EntrantSpec::new(name_or_path.as_ref()))
    }
}

impl fmt::Debug for Entrant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Entrant").field(&self.0.script).finish()
    }
}
