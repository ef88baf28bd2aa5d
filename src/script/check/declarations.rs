//! What a script declares through its constants: weights, plots, search and tuning bounds.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::primitives::PrimitiveSet;
use crate::game::GameInfo;
use crate::search::SettingValue;
use crate::{Error, Result};

pub const CONSTANTS: [&str; 9] =
    ["GAME", "RULES", "EXTENDS", "WEIGHTS", "PARAMS", "PLOTS", "DEFAULT_PLOT", "SEARCH", "TUNE"];

/// A weight's place among the values: a primitive's is its index in the `PrimitiveSet`, and the
/// parameters follow.
pub type Slot = usize;

pub type SearchKeys = BTreeMap<String, SettingValue>;

#[derive(Debug)]
pub struct Declarations {
    pub game: Arc<GameInfo>,
    pub primitives: PrimitiveSet,
    /// The names that hooks can read from `w`.
    pub declared: BTreeMap<String, Slot>,
    pub values: Vec<f64>,
    pub search: SearchKeys,
    pub plots: Vec<Plot>,
    pub default_plot: Option<usize>,
    /// By `WEIGHT` or `PLOT.WEIGHT`.
    pub tune: Option<BTreeMap<String, Bounds>>,
    /// A mistake kept some of the above from being read, so a name that is missing here may be declared.
    pub is_partial: bool,
}

#[derive(Debug)]
pub struct Plot {
    pub name: String,
    pub weights: BTreeMap<String, f64>,
    pub search: SearchKeys,
}

#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    pub low: f64,
    pub high: f64,
}

/// A weight in every plot, or in one.
#[derive(Clone, Copy, Debug)]
pub struct WeightKey {
    pub plot: Option<usize>,
    pub slot: Slot,
}

impl Declarations {
    /// A declared name, or a primitive that could be given a weight.
    pub fn slot(&self, name: &str) -> Result<Slot> {
        if let Some(slot) = self.declared.get(name).copied().or_else(|| self.primitives.weighable_index(name)) {
            return Ok(slot);
        }
        let mut known: Vec<&str> = self.declared.keys().map(String::as_str).collect();
        known.extend(self.primitives.weighable_names());
        let meant = self.game.meant_by(name, &known).unwrap_or(name);
        Err(Error::script(format!("unknown weight `{name}`")).help("declare it in `PARAMS`").suggest(meant, &known))
    }

    pub fn plot_index(&self, name: &str) -> Result<usize> {
        self.plots.iter().position(|plot| plot.name == name).ok_or_else(|| {
            Error::script(format!("unknown plot `{name}`"))
                .help("the script has no `PLOTS`")
                .suggest(name, self.plots.iter().map(|plot| &plot.name))
        })
    }

    /// Resolves `WEIGHT` or `PLOT.WEIGHT`.
    pub fn weight_key(&self, key: &str) -> Result<WeightKey> {
        match key.rsplit_once('.') {
            Some((plot, weight)) => Ok(WeightKey { plot: Some(self.plot_index(plot)?), slot: self.slot(weight)? }),
            None => Ok(WeightKey { plot: None, slot: self.slot(key)? }),
        }
    }

    pub fn is_parameter(&self, slot: Slot) -> bool {
        slot >= self.primitives.len()
    }
}
