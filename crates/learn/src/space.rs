//! The search space of tuning: which weights may vary, at what scale, and how to write the result as a script.

use std::collections::{BTreeMap, BTreeSet};

use plotwright_core::{Error, Result, limits};
use plotwright_language::{Bounds, is_plain_name};
use plotwright_script::Strategy;

/// The initial standard deviation, as a fraction of a weight's magnitude, or of its range if it has bounds.
const STEP_OF_SIZE: f64 = 0.4;
const STEP_OF_RANGE: f64 = 0.15;

pub struct Space {
    original: Strategy,
    axes: Vec<Axis>,
}

struct Axis {
    /// The weight's name: `WEIGHT`, or `PLOT.WEIGHT` for one plot's value of it.
    key: String,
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
            axes.push(Axis { key, start, scale: 0.0, bounds });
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
        Ok(Self { original: strategy.clone(), axes })
    }

    pub fn keys(&self) -> Vec<String> {
        self.axes.iter().map(|axis| axis.key.clone()).collect()
    }

    /// The strategy for a point in the search space. Weights are rounded to the digits that the script will show.
    pub fn strategy(&self, point: &[f64]) -> Result<Strategy> {
        let mut overrides = self.original.overrides().clone();
        for (axis, &x) in self.axes.iter().zip(point) {
            overrides.weights.insert(axis.key.clone(), axis.value(x));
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
        let plots = plot_entries(tuned, syntax)?;
        let all = [("WEIGHTS", weights), ("PARAMS", parameters), ("PLOTS", plots)];
        Ok(all.map(|(name, entries)| syntax.declaration(name, &entries)).concat())
    }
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
    let mut sizes: Vec<f64> = axes.iter().map(|axis| axis.start.abs()).filter(|&size| size > 0.0).collect();
    sizes.sort_by(f64::total_cmp);
    // A weight of 0 has no magnitude to scale by, so it uses the median magnitude of the others.
    let typical_step = sizes.get(sizes.len().saturating_sub(1) / 2).map_or(1.0, |size| STEP_OF_SIZE * size);
    for axis in axes {
        axis.scale = match axis.bounds {
            Some(Bounds { low, high }) => STEP_OF_RANGE * (high - low),
            None if axis.start == 0.0 => typical_step,
            None => STEP_OF_SIZE * axis.start.abs(),
        };
    }
}

fn plot_entries(tuned: &Strategy, syntax: Syntax) -> Result<String> {
    let changed = &tuned.overrides().weights;
    let mut text = String::new();
    for plot in &tuned.declarations().plots {
        let prefix = format!("{}.", plot.name);
        let mut names: BTreeSet<&str> = changed.keys().filter_map(|key| key.strip_prefix(&prefix)).collect();
        names.extend(plot.weights.keys().filter(|name| changed.contains_key(*name)).map(String::as_str));
        // With plots `a` and `a.b`, stripping `a.` from the key `a.b.x` leaves `b.x`, which is not a weight of `a`.
        names.retain(|name| !name.contains('.'));
        if names.is_empty() {
            continue;
        }
        text += &format!("    {}: {}\n", syntax.key(&plot.name), syntax.open_map());
        for name in names {
            text += &format!("        {}: {:?},\n", syntax.key(name), tuned.weight(&format!("{prefix}{name}"))?);
        }
        text += "    },\n";
    }
    Ok(text)
}

impl Axis {
    /// The weight at coordinate `x`. It is reflected at its bounds, since clamping would create a plateau.
    fn value(&self, x: f64) -> f64 {
        let rounded = |value: f64| format!("{value:.4e}").parse().unwrap_or(value);
        let free = self.start + self.scale * x;
        let Some(Bounds { low, high }) = self.bounds else { return rounded(free) };
        if low == high {
            return low;
        }
        let width = high - low;
        let mirrored = high - ((free - low).rem_euclid(2.0 * width) - width).abs();
        rounded(mirrored).clamp(low, high)
    }
}

/// Formats a string literal for a script. JSON's escapes are valid in Rhai.
pub fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}
