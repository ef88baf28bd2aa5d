//! Every weight and parameter of a strategy, as its script has it.

use std::fmt;

use plotwright_language::{Bounds, PrimitiveSource, Slot};
use serde::{Deserialize, Serialize};

use super::loaded::Strategy;

/// A number of `WEIGHTS` or `PARAMS`, or one that a plot gives itself.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct NumberKey {
    pub plot: Option<String>,
    /// An array's items are named as in `clear[2]`.
    pub name: String,
}

pub struct Number {
    pub key: NumberKey,
    pub is_parameter: bool,
    /// In the script or a parent.
    pub written: f64,
    pub in_force: f64,
    /// By what was set from outside the script.
    pub is_overridden: bool,
    /// Those of `TUNE`.
    pub bounds: Option<Bounds>,
    /// Its primitive's; empty for a parameter.
    pub help: String,
}

impl Strategy {
    /// The weights, the parameters, and then each plot's own.
    pub fn numbers(&self) -> Vec<Number> {
        let declarations = self.declarations();
        let mut names: Vec<&str> = declarations.declared.keys().map(String::as_str).collect();
        for (index, primitive) in declarations.primitives.iter().enumerate() {
            let source = declarations.primitives.source(index);
            let counts_unnamed = matches!(source, PrimitiveSource::Lines | PrimitiveSource::Learned);
            if counts_unnamed && !declarations.declared.contains_key(&*primitive.name) {
                names.push(&primitive.name);
            }
        }
        names.sort_by_key(|name| declarations.slot(name).ok());

        let mut keys: Vec<NumberKey> = names.iter().map(|&name| NumberKey { plot: None, name: name.into() }).collect();
        for plot in &declarations.plots {
            let own = names.iter().filter(|&&name| plot.weights.contains_key(name));
            keys.extend(own.map(|&name| NumberKey { plot: Some(plot.name.clone()), name: name.into() }));
        }
        keys.into_iter().filter_map(|key| self.number(key)).collect()
    }

    pub fn written_number(&self, key: &NumberKey) -> Option<f64> {
        let declarations = self.declarations();
        match &key.plot {
            Some(plot) => declarations.plots[declarations.plot_index(plot).ok()?].weights.get(&key.name).copied(),
            None => Some(declarations.values[declarations.slot(&key.name).ok()?]),
        }
    }

    fn number(&self, key: NumberKey) -> Option<Number> {
        let declarations = self.declarations();
        let slot: Slot = declarations.slot(&key.name).ok()?;
        let plot = key.plot.as_deref().and_then(|plot| declarations.plot_index(plot).ok());
        let whole_key = key.to_string();
        let overridden = &self.overrides().weights;
        let bounds = declarations.tune.as_ref().and_then(|tune| tune.get(&whole_key).or(tune.get(&key.name)));
        Some(Number {
            is_parameter: declarations.is_parameter(slot),
            written: self.written_number(&key)?,
            in_force: self.weights(plot).values[slot],
            is_overridden: overridden.contains_key(&whole_key) || overridden.contains_key(&key.name),
            bounds: bounds.copied(),
            help: declarations.primitives.get(slot).map(|primitive| primitive.help.to_string()).unwrap_or_default(),
            key,
        })
    }
}

/// As `--set` has it: `WEIGHT`, or `PLOT.WEIGHT`.
impl fmt::Display for NumberKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.plot {
            Some(plot) => write!(f, "{plot}.{}", self.name),
            None => f.write_str(&self.name),
        }
    }
}
