//! A program with its weights settled for every plot: immutable, and shared between games.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::files::{Files, ScriptSource, Seen};
use super::hook::Hook;
use super::meter;
use super::program::{LoadOptions, Program};
use super::weights::Weights;
use crate::search::Settings;
use crate::text::Source;
use crate::{Error, Result, Rules, limits, threads};

/// A script that is loaded, checked and compiled, ready to play. Cheap to clone.
///
/// ```
/// use plotwright::{Rules, Strategy};
///
/// let rules = Rules::load("classic")?.with("height", "8")?;
/// let wary = Strategy::load("dellacherie", &rules)?.with_weight("holes", -5.0)?.named("wary");
/// assert_eq!(wary.name(), "wary");
/// # Ok::<(), plotwright::Error>(())
/// ```
#[derive(Clone)]
pub struct Strategy(Arc<Settled>);

#[derive(Clone)]
struct Settled {
    name: String,
    overrides: Overrides,
    /// The plain weights, then each plot's.
    weights: Vec<Arc<Weights>>,
    pinned: Option<usize>,
}

/// What the user changes from outside the script. It holds in every plot.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Overrides {
    /// By `WEIGHT`, or by `PLOT.WEIGHT` for one plot alone.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub weights: BTreeMap<String, f64>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub search: BTreeMap<String, f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub plot: Option<String>,
}

/// All that is needed to load a strategy, and to load it again.
#[derive(Clone, Debug)]
pub struct StrategySpec {
    pub name: String,
    pub origin: ScriptSource,
    pub options: LoadOptions,
    pub overrides: Overrides,
}

impl StrategySpec {
    pub fn new(origin: ScriptSource, options: LoadOptions) -> Self {
        Self { name: origin.name(), origin, options, overrides: Overrides::default() }
    }

    pub fn path(&self) -> Option<&Path> {
        if let ScriptSource::File(path) = &self.origin { Some(path) } else { None }
    }

    pub fn load(&self) -> Result<Strategy> {
        self.load_and_list().0
    }

    pub fn load_and_list(&self) -> (Result<Strategy>, Seen) {
        let mut files = Files::new(&self.origin, self.options.script_root.as_deref());
        let strategy = threads::with_large_stack(|| {
            let program = Arc::new(Program::load(&self.origin, &self.options, &mut files)?);
            Strategy::settle(self.name.clone(), &program, self.overrides.clone())
        });
        (strategy, files.seen)
    }
}

impl Strategy {
    /// Loads a bundled strategy by name, or a `.rhai` file by path, to play under `rules`.
    pub fn load(name_or_path: impl AsRef<Path>, rules: &Rules) -> Result<Self> {
        StrategySpec::new(ScriptSource::find(name_or_path.as_ref(), Path::new(""))?, LoadOptions::under(rules)).load()
    }

    /// Loads a script from its text. It can extend a bundled strategy, but load no file.
    pub fn from_text(name: &str, text: &str, rules: &Rules) -> Result<Self> {
        StrategySpec::new(ScriptSource::Text(Source::new(name, text)), LoadOptions::under(rules)).load()
    }

    /// The name that tables show: the file's stem, unless [`Strategy::named`] gave another.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The same strategy under another name.
    #[must_use]
    pub fn named(&self, name: &str) -> Self {
        Self(Arc::new(Settled { name: name.to_owned(), ..(*self.0).clone() }))
    }

    /// A copy with a weight changed in every plot, or in one if `name` is `PLOT.WEIGHT`. Nothing is
    /// compiled again.
    pub fn with_weight(&self, name: &str, value: f64) -> Result<Self> {
        self.changed(|overrides| _ = overrides.weights.insert(name.to_owned(), value))
    }

    /// A copy with a key of `SEARCH` changed in every plot.
    pub fn with_search(&self, key: &str, value: f64) -> Result<Self> {
        self.changed(|overrides| _ = overrides.search.insert(key.to_owned(), value))
    }

    /// A copy that stays in one plot.
    pub fn with_plot(&self, plot: &str) -> Result<Self> {
        self.changed(|overrides| overrides.plot = Some(plot.to_owned()))
    }

    pub(crate) fn changed(&self, change: impl FnOnce(&mut Overrides)) -> Result<Self> {
        let mut overrides = self.0.overrides.clone();
        change(&mut overrides);
        threads::with_large_stack(|| Self::settle(self.0.name.clone(), self.program(), overrides))
    }

    fn settle(name: String, program: &Arc<Program>, overrides: Overrides) -> Result<Self> {
        let declarations = &program.declarations;
        let in_option = |error: Error| error.note(format!("in the settings given for `{name}`"));
        if let Some((key, _)) = overrides.weights.iter().chain(&overrides.search).find(|(_, value)| !value.is_finite())
        {
            return Err(in_option(Error::input(format!("`{key}` must be a finite number"))));
        }
        let resolved = overrides.weights.iter().map(|(key, &value)| Ok((declarations.plot_and_slot(key)?, value)));
        let mut changes = resolved.collect::<Result<Vec<_>>>().map_err(in_option)?;
        // What is set for one plot wins over what is set for all.
        changes.sort_by_key(|&(target, _)| target);
        meter::start_decision();
        let too_slow = || {
            let seconds = limits::DECISION_SECONDS;
            Error::script(format!("working out `line` for every plot of `{name}` takes more than {seconds} seconds"))
                .help("make it quicker, or let fewer plots change the weights that it reads")
        };
        let weights_in = |plot: Option<usize>| {
            let (mut values, mut search) = (declarations.values.clone(), Settings::default());
            let declared = plot.map(|plot| &declarations.plots[plot]);
            declared
                .iter()
                .flat_map(|plot| &plot.weights)
                .for_each(|(name, &value)| values[declarations.declared[name]] = value);
            changes
                .iter()
                .filter(|((only, _), _)| only.is_none() || *only == plot)
                .for_each(|&((_, slot), value)| values[slot] = value);
            let own = declarations
                .search
                .iter()
                .chain(declared.iter().flat_map(|plot| &plot.search))
                .map(|(key, value)| (key, value));
            own.chain(&overrides.search).try_for_each(|(key, &value)| search.set(key, value)).map_err(in_option)?;
            Weights::new(program, plot, values, search)
                .map_err(|error| if meter::is_out_of_time() { too_slow() } else { error })
        };
        let pinned =
            overrides.plot.as_deref().map(|plot| declarations.plot_index(plot)).transpose().map_err(in_option)?;
        let weights =
            [None].into_iter().chain((0..declarations.plots.len()).map(Some)).map(weights_in).collect::<Result<_>>()?;
        Ok(Self(Arc::new(Settled { name, overrides, weights, pinned })))
    }

    pub(crate) fn program(&self) -> &Arc<Program> {
        &self.0.weights[0].program
    }

    pub(crate) fn rules(&self) -> &Rules {
        &self.program().rules
    }

    pub(crate) fn overrides(&self) -> &Overrides {
        &self.0.overrides
    }

    pub(crate) fn weights(&self, plot: Option<usize>) -> &Arc<Weights> {
        &self.0.weights[plot.map_or(0, |plot| plot + 1)]
    }

    pub(crate) fn pinned_plot(&self) -> Option<usize> {
        self.0.pinned
    }

    pub(crate) fn first_plot(&self) -> Option<usize> {
        self.0.pinned.or(self.program().declarations.default_plot)
    }

    /// Each hook that the script has, and whether it is `"compiled"` or `"interpreted"`.
    pub(crate) fn hooks(&self) -> Vec<(&'static str, &'static str)> {
        let program = self.program();
        let engine = |hook| if program.compiled(hook).is_some() { "compiled" } else { "interpreted" };
        Hook::ALL.into_iter().filter(|&hook| program.has(hook)).map(|hook| (hook.name(), engine(hook))).collect()
    }

    /// What loading found, and what these settings add to it.
    pub(crate) fn warnings(&self) -> Vec<Error> {
        let mut warnings = self.program().warnings.clone();
        let deepest = self.0.weights.iter().filter_map(|weights| weights.search.stated_depth()).max();
        if let (Some(depth), Some(known)) = (deepest, self.rules().set.moves_known())
            && depth > known
        {
            let name = self.name();
            let rules = self.rules();
            let message = format!("`{name}` asks for depth {depth}, but searches only {known} deep under `{rules}`");
            warnings.push(Error::script(message).help("a search stops at the last piece known; `previews` adds more"));
        }
        warnings
    }

    /// Changes when the text of any file that it loads does.
    pub(crate) fn fingerprint(&self) -> String {
        let bytes = self.program().files.iter().flat_map(|(_, source)| source.text().bytes().chain([0xff]));
        format!("{:016x}", bytes.fold(0, |hash, byte| crate::game::mix(hash, byte.into())))
    }
}

impl std::fmt::Debug for Strategy {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Strategy").field(&self.0.name).finish()
    }
}
