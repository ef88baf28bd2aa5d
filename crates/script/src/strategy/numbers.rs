//! Lists a strategy's weights and parameters, for tuning them by hand.

use std::fmt;

use plotwright_language::{Bounds, PrimitiveSource, Slot};
use serde::{Deserialize, Serialize};

use super::loaded::Strategy;

/// Names an entry of `WEIGHTS` or `PARAMS`, or one plot's own value for it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct NumberKey {
    pub plot: Option<String>,
    /// An array's items are named as in `clear[2]`.
    pub name: String,
}

pub struct Number {
    pub key: NumberKey,
    pub is_parameter: bool,
    /// The value written in the script or in a parent.
    pub written: f64,
    pub in_force: f64,
    /// Whether the user has set the value from outside the script.
    pub is_overridden: bool,
    /// The range that `TUNE` gives for it, if any.
    pub bounds: Option<Bounds>,
    /// The description of the weight's primitive. It is empty for a parameter.
    pub help: String,
}

impl Strategy {
    /// Lists the weights, then the parameters, and then the values that each plot sets for itself.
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

/// Formats the key as `--set` takes it: `WEIGHT` or `PLOT.WEIGHT`.
impl fmt::Display for NumberKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.plot {
            Some(plot) => write!(f, "{plot}.{}", self.name),
            None => f.write_str(&self.name),
        }
    }
}
