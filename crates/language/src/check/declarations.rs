//! What a script declares through its constants: weights, plots, search and tuning bounds.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use plotwright_core::text::counted;
use plotwright_core::{Error, GameInfo, Result, Rules, Square};
use plotwright_search::SettingValue;
use rhai::Dynamic;

use super::model::ModelDeclaration;
use super::primitives::PrimitiveSet;
use super::search_setup::SearchSetup;
use crate::{describe, number};

pub const CONSTANTS: [&str; 9] =
    ["GAME", "RULES", "EXTENDS", "WEIGHTS", "PARAMS", "PLOTS", "DEFAULT_PLOT", "SEARCH", "TUNE"];

/// An index into `Declarations::values`. The primitives come first, in `PrimitiveSet` order, then the parameters.
pub type Slot = usize;

pub type SearchKeys = BTreeMap<String, SettingValue>;

/// The default value declares nothing, and is used for a game's script.
#[derive(Debug, Default)]
pub struct Declarations {
    pub game: Arc<GameInfo>,
    pub primitives: PrimitiveSet,
    pub square: Option<Square>,
    pub model: Option<ModelDeclaration>,
    /// The slot of each number that hooks can read from `w`. An array's items have names such as `clear[2]`.
    pub declared: BTreeMap<String, Slot>,
    /// The slots of each parameter that is an array.
    pub arrays: BTreeMap<String, Range<Slot>>,
    pub values: Vec<f64>,
    pub search: SearchKeys,
    pub plots: Vec<Plot>,
    pub default_plot: Option<usize>,
    /// The tuning bounds from `TUNE`, keyed by `WEIGHT` or `PLOT.WEIGHT`.
    pub tune: Option<BTreeMap<String, Bounds>>,
    /// The bounds that `TUNE` gives for keys of `SEARCH`.
    pub tuned_search: BTreeMap<String, Bounds>,
    /// Whether an error kept some declarations from being read. If so, unknown weights and plots are not reported.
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
    /// If set, only `low` and the values that lie a whole number of these above it are tried.
    pub step: Option<f64>,
}

/// Identifies a weight: in one plot, or in every plot if `plot` is `None`.
#[derive(Clone, Copy, Debug)]
pub struct WeightKey {
    pub plot: Option<usize>,
    pub slot: Slot,
}

/// One term of a weighted sum: the slot of a primitive or parameter, and its weight.
#[derive(Clone, Copy)]
pub struct Term {
    pub slot: Slot,
    pub weight: f64,
}

/// A value that a plot, or the `plot` hook, assigns to one weight.
pub struct Assignment {
    pub name: String,
    pub slot: Slot,
    pub value: f64,
}

pub fn item_name(array: &str, index: usize) -> String {
    format!("{array}[{index}]")
}

pub fn not_a_number(name: &str, value: &Dynamic) -> Error {
    let error = Error::script(format!("`{name}` must be a number, not {}", describe(value)));
    if value.is_array() && name.ends_with(']') {
        return error.help("write a grid as one long array, and read it at `row * columns + column`");
    }
    error
}

impl Declarations {
    /// The names that a script may write after `w.`, apart from `plot`.
    pub fn names_in_w(&self) -> impl Iterator<Item = &str> {
        let numbers = self.declared.iter().filter(|&(_, &slot)| !self.is_item(slot));
        numbers.map(|(name, _)| name).chain(self.arrays.keys()).map(String::as_str)
    }

    pub fn is_item(&self, slot: Slot) -> bool {
        self.arrays.values().any(|slots| slots.contains(&slot))
    }

    /// Expands an array's name into the names of its items. Any other name is returned alone.
    pub fn numbers_in(&self, name: &str) -> Vec<String> {
        match self.arrays.get(name) {
            Some(slots) => (0..slots.len()).map(|index| item_name(name, index)).collect(),
            None => vec![name.to_owned()],
        }
    }

    /// Reads the map entry `name: value`. A number gives one assignment, and an array gives one for each item.
    pub fn assignments(&self, name: &str, value: &Dynamic) -> Result<Vec<Assignment>> {
        let names = self.numbers_in(name);
        let values = match value.as_array_ref() {
            _ if !self.arrays.contains_key(name) => vec![value.clone()],
            Ok(items) if items.len() == names.len() => items.clone(),
            other => {
                let given = other.map_or_else(|_| describe(value), |items| format!("of {}", items.len()));
                let wanted = counted(names.len() as u64, "number");
                return Err(Error::script(format!("`{name}` must be an array of {wanted}, not {given}"))
                    .help(format!("to change one item, write `\"{name}[0]\": 1`")));
            }
        };
        let assignment = |(name, value): (String, Dynamic)| {
            let value = number(&value).ok_or_else(|| not_a_number(&name, &value))?;
            Ok(Assignment { slot: self.slot(&name)?, name, value })
        };
        names.into_iter().zip(values).map(assignment).collect()
    }

    /// Finds the slot of a declared name, or of a primitive that could be given a weight.
    pub fn slot(&self, name: &str) -> Result<Slot> {
        if let Some(slot) = self.declared.get(name).copied().or_else(|| self.primitives.weighable_index(name)) {
            return Ok(slot);
        }
        self.refuse_array(name)?;
        let is_item = name.contains('[');
        let mut known: Vec<&str> =
            if is_item { self.declared.keys().map(String::as_str).collect() } else { self.names_in_w().collect() };
        known.extend(self.primitives.weighable_names());
        let error = Error::script(format!("unknown weight `{name}`")).help("declare it in `PARAMS`");
        Err(self.game.suggest(error, name, &known))
    }

    /// Fails with a specific message if an unknown weight is a whole array, or a wrong index into one.
    fn refuse_array(&self, name: &str) -> Result<()> {
        let array = name.split(['[', '.']).next().unwrap_or_default();
        let Some(slots) = self.arrays.get(array) else { return Ok(()) };
        let last = item_name(array, slots.len() - 1);
        let problem =
            if name == array { "is a whole array".to_owned() } else { format!("is not an item of `{array}`") };
        Err(Error::script(format!("`{name}` {problem}")).help(format!("its items are `{array}[0]` to `{last}`")))
    }

    pub fn plot_index(&self, name: &str) -> Result<usize> {
        self.plots.iter().position(|plot| plot.name == name).ok_or_else(|| {
            Error::script(format!("unknown plot `{name}`"))
                .help("the script has no `PLOTS`")
                .suggest(name, self.plots.iter().map(|plot| &plot.name))
        })
    }

    /// Resolves a key of the form `WEIGHT` or `PLOT.WEIGHT`.
    pub fn weight_key(&self, key: &str) -> Result<WeightKey> {
        match key.rsplit_once('.') {
            Some((plot, weight)) => {
                let plot = self.plot_index(plot).or_else(|error| self.refuse_array(key).and(Err(error)))?;
                Ok(WeightKey { plot: Some(plot), slot: self.slot(weight)? })
            }
            None => Ok(WeightKey { plot: None, slot: self.slot(key)? }),
        }
    }

    /// The search key that a name in `TUNE` or `--vary` stands for: `search.KEY`, or a bare key that is no weight's
    /// name. Returns `None` if it is to be taken for a weight.
    pub fn search_key_in<'a>(&self, name: &'a str, rules: &Rules) -> Option<&'a str> {
        let key = name.strip_prefix("search.").unwrap_or(name);
        let is_meant = key != name || SearchSetup::check_key(key, rules).is_ok();
        (is_meant && self.weight_key(name).is_err()).then_some(key)
    }

    /// Like `weight_key`, for a name that may instead be a search key that is misspelled.
    pub fn weight_to_vary(&self, name: &str, rules: &Rules) -> Result<WeightKey> {
        self.weight_key(name).map_err(|error| {
            let as_search_key = SearchSetup::check_key(name, rules).err();
            as_search_key.filter(|other| other.quick_fix().is_some() && error.quick_fix().is_none()).unwrap_or(error)
        })
    }

    pub fn is_parameter(&self, slot: Slot) -> bool {
        slot >= self.primitives.len()
    }
}
