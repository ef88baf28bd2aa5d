//! The search space of tuning: which weights may vary, at what scale, and how to write the result as a script.

use std::collections::{BTreeMap, BTreeSet};

use plotwright_core::{Error, Result, Rng, limits};
use plotwright_language::{Bounds, SearchKeys, is_plain_name};
use plotwright_script::Strategy;
use plotwright_search::SettingValue;

/// The initial standard deviation, as a fraction of a weight's magnitude, or of its range if it has bounds.
const STEP_OF_SIZE: f64 = 0.4;
const STEP_OF_RANGE: f64 = 0.15;
/// The least initial standard deviation of a value that moves in steps, so that the next step is within reach.
const FEWEST_STEPS: f64 = 0.6;

pub struct Space {
    original: Strategy,
    axes: Vec<Axis>,
}

struct Axis {
    /// The weight's name: `WEIGHT`, or `PLOT.WEIGHT` for one plot's value of it.
    key: String,
    /// True if `key` is a key of `SEARCH`, and no weight.
    is_search: bool,
    start: f64,
    scale: f64,
    bounds: Option<Bounds>,
}

impl Space {
    pub fn new(strategy: &Strategy) -> Result<Self> {
        let mut axes = Vec::new();
        for (key, bounds) in tuned_keys(strategy) {
            let value = strategy.weight(&key)?;
            let start = bounds.map_or(value, |bounds| value.clamp(bounds.low, bounds.high));
            axes.push(Axis { key, is_search: false, start, scale: 0.0, bounds });
        }
        let declarations = strategy.declarations();
        for (key, &bounds @ Bounds { low, high, .. }) in &declarations.tuned_search {
            let start = match strategy.overrides().search.get(key).or(declarations.search.get(key)) {
                Some(SettingValue::Number(value)) => value.clamp(low, high),
                _ => low.midpoint(high),
            };
            axes.push(Axis { key: key.clone(), is_search: true, start, scale: 0.0, bounds: Some(bounds) });
        }
        if axes.is_empty() {
            let message = format!("`{}` has no weights to tune", strategy.name());
            return Err(Error::input(message).help("give it `WEIGHTS` or `PARAMS`"));
        }
        if axes.len() > limits::TUNED_WEIGHTS {
            let message = format!("at most {} weights can be tuned at once, not {}", limits::TUNED_WEIGHTS, axes.len());
            return Err(Error::input(message).help("list some of them in `TUNE`"));
        }
        set_scales(&mut axes);
        axes.iter_mut().filter(|axis| axis.is_search || axis.has_steps()).for_each(Axis::start_inside_bounds);
        Ok(Self { original: strategy.clone(), axes })
    }

    pub fn keys(&self) -> Vec<String> {
        let name = |axis: &Axis| if axis.is_search { format!("search.{}", axis.key) } else { axis.key.clone() };
        self.axes.iter().map(name).collect()
    }

    /// The strategy for a point in the search space. Weights are rounded to the digits that the script will show.
    pub fn strategy(&self, point: &[f64]) -> Result<Strategy> {
        self.strategy_at(point, || 0.5)
    }

    /// Like `strategy`, but a value that lies between two steps goes up or down by lot, more often to the nearer. So a
    /// small move in the search space still changes the candidates, however narrow the search has become.
    pub fn candidate(&self, point: &[f64], rng: &mut Rng) -> Result<Strategy> {
        self.strategy_at(point, || rng.unit())
    }

    fn strategy_at(&self, point: &[f64], mut rounding: impl FnMut() -> f64) -> Result<Strategy> {
        let mut overrides = self.original.overrides().clone();
        for (axis, &x) in self.axes.iter().zip(point) {
            let value = axis.value(x, &mut rounding);
            if axis.is_search {
                overrides.search.insert(axis.key.clone(), SettingValue::Number(value));
            } else {
                overrides.weights.insert(axis.key.clone(), value);
            }
        }
        self.original.with_overrides(overrides)
    }

    /// The declarations that give a child of the original the weights of `tuned`, in the original's language.
    pub fn constants(&self, tuned: &Strategy) -> Result<String> {
        let syntax = if tuned.stand_in().is_some() { Syntax::Python } else { Syntax::Rhai };
        let declarations = tuned.declarations();
        let mut weights = String::new();
        let mut parameters = String::new();
        for name in tuned.overrides().weights.keys() {
            // A key without a slot is `PLOT.WEIGHT`, which `plot_entries` writes.
            let Ok(slot) = declarations.slot(name) else { continue };
            if declarations.is_item(slot) {
                continue;
            }
            let entries = if declarations.is_parameter(slot) { &mut parameters } else { &mut weights };
            *entries += &format!("    {}: {:?},\n", syntax.key(name), tuned.weight(name)?);
        }
        for array in declarations.arrays.keys() {
            let items = declarations.numbers_in(array);
            if items.iter().any(|item| tuned.overrides().weights.contains_key(item)) {
                let values: Vec<f64> = items.iter().map(|item| tuned.weight(item)).collect::<Result<_>>()?;
                parameters += &format!("    {}: {values:?},\n", syntax.key(array));
            }
        }
        let tuned_search = tuned_search(tuned);
        let search = tuned_search.iter().map(|(key, value)| format!("    {}: {value},\n", syntax.key(key))).collect();
        let plots = plot_entries(tuned, &tuned_search, syntax)?;
        let all = [("WEIGHTS", weights), ("PARAMS", parameters), ("SEARCH", search), ("PLOTS", plots)];
        Ok(all.map(|(name, entries)| syntax.declaration(name, &entries)).concat())
    }
}

/// The values that tuning has found for keys of `SEARCH`.
pub fn tuned_search(tuned: &Strategy) -> SearchKeys {
    let mut search = tuned.overrides().search.clone();
    search.retain(|key, _| tuned.declarations().tuned_search.contains_key(key));
    search
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Syntax {
    Rhai,
    Python,
}

impl Syntax {
    fn open_map(self) -> &'static str {
        if self == Self::Rhai { "#{" } else { "{" }
    }

    fn key(self, name: &str) -> String {
        if self == Self::Rhai && is_plain_name(name) { name.to_owned() } else { quoted(name) }
    }

    fn declaration(self, name: &str, entries: &str) -> String {
        match self {
            _ if entries.is_empty() => String::new(),
            Self::Rhai => format!("\nconst {name} = #{{\n{entries}}};\n"),
            Self::Python => {
                let indented: String = entries.lines().map(|line| format!("    {line}\n")).collect();
                format!("    {} = {{\n{indented}    }}\n", name.to_lowercase())
            }
        }
    }
}

fn tuned_keys(strategy: &Strategy) -> BTreeMap<String, Option<Bounds>> {
    let declarations = strategy.declarations();
    let mut keys: BTreeMap<String, Option<Bounds>> = match &declarations.tune {
        Some(tune) => tune.iter().map(|(key, &bounds)| (key.clone(), Some(bounds))).collect(),
        None => declarations.declared.keys().map(|name| (name.clone(), None)).collect(),
    };
    // A plot's override of a weight is tuned separately. It inherits the weight's bounds unless it has its own.
    for plot in &declarations.plots {
        for name in plot.weights.keys() {
            if let Some(&inherited) = keys.get(name) {
                keys.entry(format!("{}.{name}", plot.name)).or_insert(inherited);
            }
        }
    }
    keys
}

fn set_scales(axes: &mut [Axis]) {
    let weights = axes.iter().filter(|axis| !axis.is_search);
    let mut sizes: Vec<f64> = weights.map(|axis| axis.start.abs()).filter(|&size| size > 0.0).collect();
    sizes.sort_by(f64::total_cmp);
    // A weight of 0 has no magnitude to scale by, so it uses the median magnitude of the others.
    let typical_step = sizes.get(sizes.len().saturating_sub(1) / 2).map_or(1.0, |size| STEP_OF_SIZE * size);
    for axis in axes {
        axis.scale = match axis.bounds {
            Some(Bounds { low, high, step }) => (STEP_OF_RANGE * (high - low)).max(FEWEST_STEPS * step.unwrap_or(0.0)),
            None if axis.start == 0.0 => typical_step,
            None => STEP_OF_SIZE * axis.start.abs(),
        };
    }
}

fn plot_entries(tuned: &Strategy, search: &SearchKeys, syntax: Syntax) -> Result<String> {
    let changed = &tuned.overrides().weights;
    let mut text = String::new();
    for plot in &tuned.declarations().plots {
        let prefix = format!("{}.", plot.name);
        let mut names: BTreeSet<&str> = changed.keys().filter_map(|key| key.strip_prefix(&prefix)).collect();
        names.extend(plot.weights.keys().filter(|name| changed.contains_key(*name)).map(String::as_str));
        // With plots `a` and `a.b`, stripping `a.` from the key `a.b.x` leaves `b.x`, which is not a weight of `a`.
        names.retain(|name| !name.contains('.'));
        // A search key is tuned for all plots, so a plot's own value of it must give way.
        let own_search = search.iter().filter(|(key, _)| plot.search.contains_key(*key));
        let own_search = Vec::from_iter(own_search.map(|(key, value)| format!("{}: {value}", syntax.key(key))));
        if names.is_empty() && own_search.is_empty() {
            continue;
        }
        text += &format!("    {}: {}\n", syntax.key(&plot.name), syntax.open_map());
        for name in names {
            text += &format!("        {}: {:?},\n", syntax.key(name), tuned.weight(&format!("{prefix}{name}"))?);
        }
        if !own_search.is_empty() {
            text += &format!("        {}: {} {} }},\n", syntax.key("search"), syntax.open_map(), own_search.join(", "));
        }
        text += "    },\n";
    }
    Ok(text)
}

impl Axis {
    fn has_steps(&self) -> bool {
        self.bounds.is_some_and(|bounds| bounds.step.is_some())
    }

    /// Moves the start away from the bounds. A count such as `depth` often starts at one, and values beyond a bound are
    /// reflected back. Good candidates would then lie on both sides of it, and their mean would never leave it.
    fn start_inside_bounds(&mut self) {
        if let Some(Bounds { low, high, .. }) = self.bounds {
            let margin = self.scale.min((high - low) / 2.0);
            self.start = self.start.max(low + margin).min(high - margin);
        }
    }

    /// The weight at coordinate `x`. It is reflected at its bounds, since clamping would create a plateau.
    /// `rounding` gives a number from 0 to 1, which is added before the value is rounded down to a step.
    fn value(&self, x: f64, rounding: impl FnOnce() -> f64) -> f64 {
        let rounded = |value: f64| format!("{value:.4e}").parse().unwrap_or(value);
        let free = self.start + self.scale * x;
        let Some(Bounds { low, high, step }) = self.bounds else { return rounded(free) };
        if low == high {
            return low;
        }
        let width = high - low;
        let mirrored = high - ((free - low).rem_euclid(2.0 * width) - width).abs();
        let Some(step) = step else { return rounded(mirrored).clamp(low, high) };
        // The slack lets a bound count as a step when decimal fractions put it a hair short of one.
        let steps = ((mirrored - low) / step + rounding()).min(width / step + 1e-9).floor().max(0.0);
        let value = low + steps * step;
        format!("{value:.12e}").parse().unwrap_or(value)
    }
}

/// Formats a string literal for a script. JSON's escapes are valid in Rhai.
pub fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}
