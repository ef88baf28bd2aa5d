//! The weights that tuning may vary, and the script that records where they ended.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use crate::script::Strategy;
use crate::{Error, Result, limits};

/// The first step, as a share of a weight's size or of its range.
const STEP_OF_SIZE: f64 = 0.4;
const STEP_OF_RANGE: f64 = 0.15;

pub struct Space {
    original: Strategy,
    axes: Vec<Axis>,
}

struct Axis {
    /// `WEIGHT` or `PLOT.WEIGHT`.
    key: String,
    start: f64,
    scale: f64,
    bounds: Option<(f64, f64)>,
}

impl Space {
    pub fn new(strategy: &Strategy) -> Result<Self> {
        let declarations = &strategy.program().declarations;
        let mut bounds: BTreeMap<String, Option<(f64, f64)>> = match &declarations.tune {
            Some(tune) => tune.iter().map(|(key, &range)| (key.clone(), Some(range))).collect(),
            None => declarations.declared.keys().map(|name| (name.clone(), None)).collect(),
        };
        // A plot's own value of a weight is tuned apart, within the same bounds unless it has its own.
        for (plot, name) in declarations.plots.iter().flat_map(|plot| plot.weights.keys().map(move |name| (plot, name)))
        {
            if let Some(&inherited) = bounds.get(name) {
                bounds.entry(format!("{}.{name}", plot.name)).or_insert(inherited);
            }
        }
        let mut axes = Vec::new();
        for (key, bounds) in bounds {
            let (plot, slot) = declarations.plot_and_slot(&key)?;
            let start = strategy.weights(plot).values[slot];
            axes.push(Axis {
                key,
                start: bounds.map_or(start, |(low, high)| start.clamp(low, high)),
                scale: 0.0,
                bounds,
            });
        }
        let mut sizes: Vec<f64> = axes.iter().map(|axis| axis.start.abs()).filter(|&size| size > 0.0).collect();
        sizes.sort_by(f64::total_cmp);
        // A weight of 0 says nothing of its own size, so it borrows that of a typical one.
        let typical_step = sizes.get(sizes.len().saturating_sub(1) / 2).map_or(1.0, |size| STEP_OF_SIZE * size);
        for axis in &mut axes {
            let unbounded = if axis.start == 0.0 { typical_step } else { STEP_OF_SIZE * axis.start.abs() };
            axis.scale = axis.bounds.map_or(unbounded, |(low, high)| STEP_OF_RANGE * (high - low));
        }
        match axes.len() {
            0 => Err(Error::input(format!("`{}` has no weights to tune", strategy.name()))
                .help("give it `WEIGHTS` or `PARAMS`")),
            count if count > limits::TUNED_WEIGHTS => Err(Error::input(format!(
                "at most {} weights can be tuned at once, not {count}",
                limits::TUNED_WEIGHTS
            ))
            .help("list some of them in `TUNE`")),
            _ => Ok(Self { original: strategy.clone(), axes }),
        }
    }

    pub fn keys(&self) -> Vec<String> {
        self.axes.iter().map(|axis| axis.key.clone()).collect()
    }

    /// The strategy at a point of the optimiser's, its weights cut to the digits that a script will show.
    pub fn strategy(&self, point: &[f64]) -> Result<Strategy> {
        self.original.changed(|overrides| {
            overrides.weights.extend(self.axes.iter().zip(point).map(|(axis, &x)| (axis.key.clone(), axis.value(x))))
        })
    }

    /// The constants of a script that extends the original and has the weights of `tuned`.
    pub fn constants(&self, tuned: &Strategy) -> String {
        let (declarations, overrides) = (&tuned.program().declarations, &tuned.overrides().weights);
        let (mut weights, mut parameters, mut plots) = (Vec::new(), Vec::new(), Vec::new());
        for (name, slot) in overrides.keys().filter_map(|key| Some((key, declarations.slot(key).ok()?))) {
            let line = format!("    {}: {:?},\n", key_text(name), tuned.weights(None).values[slot]);
            if declarations.is_parameter(slot) { &mut parameters } else { &mut weights }.push(line);
        }
        for (index, plot) in declarations.plots.iter().enumerate() {
            let own = overrides.keys().filter_map(|key| key.strip_prefix(&plot.name)?.strip_prefix('.'));
            let names: BTreeSet<&str> = plot
                .weights
                .keys()
                .filter(|name| overrides.contains_key(*name))
                .map(String::as_str)
                .chain(own)
                .collect();
            let entry = |name: &&str| {
                Some(format!(
                    "        {}: {:?},\n",
                    key_text(name),
                    tuned.weights(Some(index)).values[declarations.slot(name).ok()?]
                ))
            };
            let entries: String = names.iter().filter_map(entry).collect();
            plots.extend(
                (!entries.is_empty()).then(|| format!("    {}: #{{\n{entries}    }},\n", key_text(&plot.name))),
            );
        }
        let mut text = String::new();
        for (constant, lines) in
            [("WEIGHTS", weights), ("PARAMS", parameters), ("PLOTS", plots)].into_iter().filter(|map| !map.1.is_empty())
        {
            let _ = write!(text, "\nconst {constant} = #{{\n{}}};\n", lines.concat());
        }
        text
    }
}

impl Axis {
    /// Bounds are mirrors, so that the optimiser meets no flat ground beyond them.
    fn value(&self, x: f64) -> f64 {
        let rounded = |value: f64| format!("{value:.4e}").parse().unwrap_or(value);
        match (self.start + self.scale * x, self.bounds) {
            (_, Some((low, high))) if low == high => low,
            (free, Some((low, high))) => {
                rounded(high - ((free - low).rem_euclid(2.0 * (high - low)) - (high - low)).abs()).clamp(low, high)
            }
            (free, None) => rounded(free),
        }
    }
}

/// A map's key as a script writes it.
fn key_text(name: &str) -> String {
    if crate::script::is_plain_name(name) { name.to_owned() } else { quoted(name) }
}

/// A string as a script writes it. Rhai reads JSON's escapes.
pub fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}
