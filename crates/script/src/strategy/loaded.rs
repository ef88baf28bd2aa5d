//! A strategy: a program with the weights of every plot resolved. It is immutable, and shared between games.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use plotwright_core::text::quoted_for_a_shell;
use plotwright_core::{Error, Result, Rules, limits, mix};
use plotwright_language::python::stand_in::StandIn;
use plotwright_language::{Declarations, PrimitiveSource, SearchKeys, SearchSetup, engine, meter, plain};
use plotwright_model::{Model, ModelSource};
use plotwright_search::{SettingValue, Settings};
use serde::{Deserialize, Serialize};

use super::program::Program;
use super::weights::Weights;
use crate::agent::search_workers::calibrate_win_value;

/// A script that is loaded, checked and compiled, ready to play. Cheap to clone.
#[derive(Clone)]
pub struct Strategy(Arc<ResolvedStrategy>);

#[derive(Clone)]
struct ResolvedStrategy {
    name: String,
    program: Arc<Program>,
    overrides: Overrides,
    /// The base weights, followed by the weights of each plot.
    weights: Vec<Arc<Weights>>,
    pinned: Option<usize>,
}

/// Settings that the user changes from outside the script, such as with `--set`. They win over the script's own.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Overrides {
    /// Keyed by `WEIGHT` for every plot, or by `PLOT.WEIGHT` for one plot.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub weights: BTreeMap<String, f64>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub search: SearchKeys,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub plot: Option<String>,
    /// The share of its moves that the player makes at random. Tuning weakens a rival this way.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub handicap: Option<f64>,
    #[serde(flatten)]
    pub caps: Caps,
}

/// The limits that a tournament's organiser sets on each move. A script cannot raise them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Caps {
    /// The most nodes that one move may search.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub budget: Option<u64>,
    /// The most CPU time per move, on average, in milliseconds.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max_ms: Option<f64>,
}

impl Overrides {
    /// The command-line options that make these changes, each after a space.
    pub fn as_options(&self) -> String {
        let weights = self.weights.iter().map(|(key, value)| ("set", format!("{key}={value}")));
        let search = self.search.iter().map(|(key, value)| ("search", format!("{key}={value}")));
        let plot = self.plot.iter().map(|plot| ("plot", plot.clone()));
        let budget = self.caps.budget.iter().map(|nodes| ("budget", nodes.to_string()));
        let all = weights.chain(search).chain(plot).chain(budget);
        all.map(|(option, value)| format!(" --{option} {}", quoted_for_a_shell(&value))).collect()
    }
}

impl Caps {
    /// Fills in each limit that is unset from `other`.
    pub fn or(self, other: Self) -> Self {
        Self { budget: self.budget.or(other.budget), max_ms: self.max_ms.or(other.max_ms) }
    }
}

/// How one of a script's hooks is run.
pub struct HookStatus {
    pub name: String,
    /// `"compiled"`, `"interpreted"` or `"python"`.
    pub engine: &'static str,
}

impl Strategy {
    /// The name that tables show: the file's stem, unless [`Strategy::named`] gave another.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The same strategy under another name.
    #[must_use]
    pub fn named(&self, name: &str) -> Self {
        Self(Arc::new(ResolvedStrategy { name: name.to_owned(), ..(*self.0).clone() }))
    }

    /// A copy with a weight changed in every plot, or in one if `name` is `PLOT.WEIGHT`. Nothing is
    /// compiled again.
    pub fn with_weight(&self, name: &str, value: f64) -> Result<Self> {
        let mut overrides = self.overrides().clone();
        overrides.weights.insert(name.to_owned(), value);
        self.with_overrides(overrides)
    }

    /// A copy with a key of `SEARCH` changed in every plot.
    pub fn with_search(&self, key: &str, value: f64) -> Result<Self> {
        let mut overrides = self.overrides().clone();
        overrides.search.insert(key.to_owned(), SettingValue::Number(value));
        self.with_overrides(overrides)
    }

    /// A copy that stays in one plot.
    pub fn with_plot(&self, plot: &str) -> Result<Self> {
        self.with_overrides(Overrides { plot: Some(plot.to_owned()), ..self.overrides().clone() })
    }

    /// A copy with its overrides replaced by these.
    pub fn with_overrides(&self, overrides: Overrides) -> Result<Self> {
        engine::isolated(|| Self::resolve(self.0.name.clone(), self.0.program.clone(), overrides))
    }

    /// Works out each plot's weights and search settings. This may run the script, so it needs a large stack.
    pub(crate) fn resolve(name: String, program: Arc<Program>, overrides: Overrides) -> Result<Self> {
        let in_settings = |error: Error| error.note(format!("in the settings given for `{name}`"));
        let declarations = &program.declarations;
        let pinned = overrides.plot.as_deref().map(|plot| declarations.plot_index(plot));
        let plots = std::iter::once(None).chain((0..declarations.plots.len()).map(Some));
        let mut all = Vec::new();
        meter::start_decision();
        for plot in plots {
            let values = values_in(plot, declarations, &overrides).map_err(in_settings)?;
            let search = search_in(plot, &program, &overrides).map_err(in_settings)?;
            let mut weights = Weights::new(program.clone(), plot, values, search);
            weights.row_table =
                program.row_table(&Arc::new(weights.clone())).map_err(|error| unless_too_slow(error, &name))?;
            if weights.search.settings.win().is_none() {
                weights.search.settings.measured_win = Some(calibrate_win_value(&Arc::new(weights.clone())));
            }
            all.push(Arc::new(weights));
        }
        let pinned = pinned.transpose().map_err(in_settings)?;
        Ok(Self(Arc::new(ResolvedStrategy { name, program, overrides, weights: all, pinned })))
    }

    #[inline]
    pub fn program(&self) -> &Program {
        &self.0.program
    }

    #[inline]
    pub fn weights(&self, plot: Option<usize>) -> &Arc<Weights> {
        &self.0.weights[plot.map_or(0, |plot| plot + 1)]
    }

    pub(crate) fn pinned_plot(&self) -> Option<usize> {
        self.0.pinned
    }

    pub fn first_plot(&self) -> Option<usize> {
        self.0.pinned.or(self.declarations().default_plot)
    }

    pub fn declarations(&self) -> &Declarations {
        &self.program().declarations
    }

    pub fn rules(&self) -> &Rules {
        &self.program().rules
    }

    pub fn overrides(&self) -> &Overrides {
        &self.0.overrides
    }

    #[inline]
    pub(crate) fn budget(&self) -> Option<u64> {
        self.0.overrides.caps.budget
    }

    /// The value of `WEIGHT` or `PLOT.WEIGHT`, with overrides applied.
    pub fn weight(&self, key: &str) -> Result<f64> {
        let key = self.declarations().weight_key(key)?;
        Ok(self.weights(key.plot).values[key.slot])
    }

    /// Says whether each hook and script-defined primitive is compiled. A hook that receives `turn` counts as
    /// interpreted until its first call.
    pub fn hooks(&self) -> Vec<HookStatus> {
        let on_demand = self.compiled_on_demand();
        let mut hooks = Vec::new();
        for routine in &self.program().routines {
            let is_on_demand = !routine.entry.is_pure() && on_demand.contains(&routine.name.as_str());
            let in_rhai = if routine.compiled.is_some() || is_on_demand { "compiled" } else { "interpreted" };
            let engine = if routine.is_python { "python" } else { in_rhai };
            hooks.push(HookStatus { name: routine.name.clone(), engine });
        }
        hooks
    }

    /// The helpers that interpreted hooks have called so far, and that were compiled.
    pub fn compiled_helpers(&self) -> BTreeSet<String> {
        let is_helper = |name: &&str| self.program().routines.iter().all(|routine| routine.name != *name);
        self.compiled_on_demand().into_iter().filter(is_helper).map(plain).collect()
    }

    /// A notice for each hook that receives `turn`, or helper of one, that has been interpreted so far, saying why.
    pub fn reasons_to_interpret(&self) -> Vec<&Error> {
        self.program().on_demand.iter().flat_map(|on_demand| on_demand.reasons()).collect()
    }

    fn compiled_on_demand(&self) -> Vec<&str> {
        self.program().on_demand.iter().flat_map(|on_demand| on_demand.compiled_names()).collect()
    }

    /// The primitives without arguments that the strategy weights in any plot, or reads by name.
    pub(crate) fn primitives_read(&self) -> impl Iterator<Item = usize> {
        let primitives = &self.declarations().primitives;
        (0..primitives.len()).filter(move |index| {
            let is_weighed = self.0.weights.iter().any(|weights| weights.values[*index] != 0.0);
            let is_read = is_weighed || self.program().usage.primitives_named.contains(index);
            is_read
                && primitives[*index].value_type.arity().is_none()
                && primitives.source(*index) != PrimitiveSource::Undefined
        })
    }

    pub fn names_of_primitives_read(&self) -> Vec<String> {
        self.primitives_read().map(|index| self.declarations().primitives[index].name.to_string()).collect()
    }

    /// All warnings so far: from loading, about the search settings and the model, and about slow code found in play.
    pub fn warnings(&self) -> Vec<Error> {
        let in_play = self.program().on_demand.iter().flat_map(|on_demand| on_demand.notices());
        let of_search = self.search_warnings().chain(self.stale_model_warning());
        self.program().warnings.iter().cloned().chain(of_search).chain(in_play).collect()
    }

    /// Whether any plot starts with a time limit (`milliseconds`). A running script may also set one later.
    pub(crate) fn has_time_limit(&self) -> bool {
        self.searches().any(|settings| settings.time.is_some())
    }

    pub(crate) fn searches(&self) -> impl Iterator<Item = &Settings> {
        self.0.weights.iter().map(|weights| &weights.search.settings)
    }

    /// Whether one is a clone of the other.
    pub fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    pub fn model(&self) -> Option<&Arc<Model>> {
        self.program().model()
    }

    pub fn model_source(&self) -> Option<&ModelSource> {
        Some(&self.program().model_file.as_ref()?.source)
    }

    /// A hash of the model and of the text of every file that the script loads.
    pub fn fingerprint(&self) -> String {
        let of_model = self.model().into_iter().flat_map(|model| model.fingerprint.bytes());
        let bytes = self.texts().flat_map(|text| text.bytes().chain([0xff])).chain(of_model);
        format!("{:016x}", bytes.fold(0, |hash, byte| mix(hash, byte.into())))
    }

    pub fn differs_only_in_model_from(&self, other: &Self) -> bool {
        self.model().is_some() && self.texts().eq(other.texts())
    }

    /// The texts of the scripts and their data. A Python class has the text of its stand-in.
    pub fn rhai_texts(&self) -> impl Iterator<Item = &str> {
        let script = &self.program().script;
        let sources = script.units.iter().map(|unit| &unit.source).chain(script.data_files().map(|data| &data.source));
        sources.map(|source| source.text())
    }

    fn texts(&self) -> impl Iterator<Item = &str> {
        let of_class = self.stand_in().into_iter().flat_map(|stand_in| {
            let files = stand_in.files.iter().filter(|(path, _)| path.is_some());
            files.map(|(_, source)| source.text()).chain([stand_in.class.outline().digest.as_str()])
        });
        self.rhai_texts().chain(of_class)
    }

    /// Set if the strategy is a Python class.
    #[inline]
    pub fn stand_in(&self) -> Option<&StandIn> {
        self.program().script.linked.stand_in.as_deref()
    }
}

/// Works out a plot's weights. Each of these overrides those before it: the script's weights, the plot's, the user's
/// overrides for all plots, and the user's overrides for this plot.
fn values_in(plot: Option<usize>, declarations: &Declarations, overrides: &Overrides) -> Result<Vec<f64>> {
    let mut values = declarations.values.clone();
    if let Some(plot) = plot {
        for (name, &value) in &declarations.plots[plot].weights {
            values[declarations.declared[name]] = value;
        }
    }
    let mut for_this_plot = Vec::new();
    for (name, &value) in &overrides.weights {
        if !value.is_finite() {
            return Err(Error::input(format!("`{name}` must be a finite number")));
        }
        let key = declarations.weight_key(name)?;
        if key.plot.is_none() {
            values[key.slot] = value;
        } else if key.plot == plot {
            for_this_plot.push((key.slot, value));
        }
    }
    for (slot, value) in for_this_plot {
        values[slot] = value;
    }
    Ok(values)
}

fn search_in(plot: Option<usize>, program: &Program, overrides: &Overrides) -> Result<SearchSetup> {
    let declarations = &program.declarations;
    let of_plot = plot.into_iter().flat_map(|plot| &declarations.plots[plot].search);
    let mut search = SearchSetup::usual_for(&program.rules);
    search.settings.has_policy = program.policy_shape().is_some();
    search.settings.ignores_clock = overrides.caps.budget.is_some();
    // Under caps a search uses one thread, because only that thread's CPU time is measured.
    search.settings.ignores_threads = overrides.caps != Caps::default();
    search.set_all(declarations.search.iter().chain(of_plot).chain(&overrides.search), &program.rules)?;
    Ok(search)
}

fn unless_too_slow(error: Error, name: &str) -> Error {
    if !meter::is_out_of_time() {
        return error;
    }
    let seconds = limits::DECISION_SECONDS;
    Error::script(format!("working out `line` for every plot of `{name}` takes more than {seconds} seconds"))
        .help("make it quicker, or let fewer plots change the weights that it reads")
}

impl std::fmt::Debug for Strategy {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Strategy").field(&self.0.name).finish()
    }
}
