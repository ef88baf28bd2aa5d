//! Reads a script's constants into `Declarations`. Each error points at the key that caused it.
//!
//! A name with an invalid value is still declared, so that its uses cause no further errors.

use std::collections::BTreeMap;

use plotwright_core::text::grouped;
use plotwright_core::{Error, Result, Rules, limits};
use plotwright_model::Form;
use plotwright_search::SettingValue;
use rhai::{Dynamic, Map};

use super::declarations::{Bounds, Declarations, Plot, SearchKeys, item_name, not_a_number};
use super::diagnostics::Diagnostics;
use super::model;
use super::primitives::PrimitiveSet;
use super::search_setup::{SearchSetup, setting};
use crate::{LoadedScript, describe, number};

/// Reads all the declarations. `is_partial` says that a constant is known to be missing, because of a typo, say.
pub fn read(script: &LoadedScript, rules: &Rules, is_partial: bool, diagnostics: &mut Diagnostics) -> Declarations {
    let declarations = Declarations {
        game: rules.info().clone(),
        primitives: PrimitiveSet::new(rules.info(), |hook| script.syntax.function(hook, 2).is_some()),
        square: rules.properties().square,
        is_partial,
        ..Declarations::default()
    };
    let mut reader = Reader { script, rules, diagnostics, declarations };
    reader.read_own_primitives();
    reader.read_model();
    reader.declarations.values = reader.declarations.primitives.default_weights();
    reader.declarations.search = reader.search(&["SEARCH"], script.constants.get("SEARCH"));
    reader.default_loss_for_tables();
    reader.read_weights();
    reader.read_parameters();
    reader.read_plots();
    reader.read_default_plot();
    reader.read_tuning_bounds();
    reader.declarations
}

/// Reads a constant that holds a name, such as `GAME`. Returns `None` if the script does not define it.
pub fn word(script: &LoadedScript, constant: &str) -> Result<Option<String>> {
    let Some(value) = script.constants.get(constant) else { return Ok(None) };
    // An integer is accepted too, so that `const GAME = 2048;` works.
    if value.is_string() || value.is_int() {
        return Ok(Some(value.to_string()));
    }
    let error = Error::script(format!("`{constant}` must be text in double quotes, not {}", describe(value)));
    Err(script.place_at_key(error, &[constant]))
}

pub(super) struct Reader<'a> {
    pub script: &'a LoadedScript,
    pub rules: &'a Rules,
    pub diagnostics: &'a mut Diagnostics,
    pub declarations: Declarations,
}

impl Reader<'_> {
    /// With n-tuple tables, the search key `loss` defaults to 0. The tables are trained to value a lost position at 0,
    /// and a search that valued it far lower would avoid every risk and score less.
    fn default_loss_for_tables(&mut self) {
        let Declarations { model, search, .. } = &mut self.declarations;
        if model.as_ref().is_some_and(|model| matches!(model.shape.form, Form::Tables(_))) {
            search.entry("loss".to_owned()).or_insert(SettingValue::Number(0.0));
        }
    }

    fn read_weights(&mut self) {
        let entries = self.map(&["WEIGHTS"], self.script.constants.get("WEIGHTS"), limits::WEIGHTS);
        let values: Vec<f64> =
            entries.iter().map(|(name, value)| self.number_at(&["WEIGHTS", name], name, value)).collect();
        for (name, value) in entries.into_keys().map(String::from).zip(values) {
            match self.declarations.primitives.weighable_index(&name) {
                Some(slot) => {
                    self.declarations.values[slot] = value;
                    self.declarations.declared.insert(name, slot);
                }
                None => {
                    self.report_error(&["WEIGHTS", &name], self.not_weighable(&name));
                    self.add_parameter(name, value);
                }
            }
        }
    }

    fn not_weighable(&self, name: &str) -> Error {
        let Declarations { game, primitives, .. } = &self.declarations;
        let error = match primitives.named(name) {
            Some(_) => Error::script(format!("the primitive `{name}` is not a number, so it cannot have a weight")),
            None => Error::script(format!("{} has no primitive `{name}`", game.name)),
        };
        if name == model::LEARNED && self.script.syntax.function(name, 1).is_none() {
            return error.help(model::HOW_TO_GET_LEARNED);
        }
        if self.script.syntax.function(name, 1).is_some() {
            return error
                .help(format!("to weigh the function, add `const PRIMITIVES = #{{ {name}: \"What it is\" }};`"));
        }
        match game.meant_by(name, &primitives.weighable_names()) {
            Some(near) => error.did_you_mean(name, near),
            None => {
                let list = format!("`plotwright primitives {}` lists the primitives", game.name);
                error.help(format!("your own numbers go in `PARAMS`; {list}"))
            }
        }
    }

    fn read_parameters(&mut self) {
        for (name, value) in self.map(&["PARAMS"], self.script.constants.get("PARAMS"), limits::WEIGHTS) {
            let name = name.to_string();
            if ["plot", "search"].contains(&name.as_str()) {
                let error = Error::script(format!("`{name}` is reserved, and cannot name a parameter"));
                self.report_error(&["PARAMS", &name], error);
            } else if let Some(&slot) = self.declarations.declared.get(&name)
                && self.declarations.is_item(slot)
            {
                self.declarations.values[slot] = self.number_at(&["PARAMS", &name], &name, &value);
            } else if self.declarations.declared.contains_key(&name) {
                let error = Error::script(format!("`{name}` is in both `WEIGHTS` and `PARAMS`"))
                    .help("the host sums `WEIGHTS` and never `PARAMS`; keep the name in one of them");
                self.report_error(&["PARAMS", &name], error);
            } else if let Ok(items) = value.as_array_ref() {
                self.add_array(name, &items);
            } else {
                let value = self.number_at(&["PARAMS", &name], &name, &value);
                self.add_parameter(name, value);
            }
        }
    }

    fn add_array(&mut self, name: String, items: &[Dynamic]) {
        let first = self.declarations.values.len();
        if items.is_empty() || first + items.len() > self.declarations.primitives.len() + limits::WEIGHTS {
            let problem = if items.is_empty() {
                "is empty".to_owned()
            } else {
                format!("takes `PARAMS` past the limit of {} numbers", grouped(limits::WEIGHTS))
            };
            self.report_error(&["PARAMS", &name], Error::script(format!("the array `{name}` {problem}")));
            self.declarations.is_partial = true;
            return;
        }
        for (index, item) in items.iter().enumerate() {
            let value = self.number_at(&["PARAMS", &name, &index.to_string()], &item_name(&name, index), item);
            self.add_parameter(item_name(&name, index), value);
        }
        self.declarations.arrays.insert(name, first..first + items.len());
    }

    fn add_parameter(&mut self, name: String, value: f64) {
        self.declarations.declared.insert(name, self.declarations.values.len());
        self.declarations.values.push(value);
    }

    fn read_plots(&mut self) {
        for (name, plot) in self.map(&["PLOTS"], self.script.constants.get("PLOTS"), limits::PLOTS) {
            if name.is_empty() {
                self.report_error(&["PLOTS", ""], Error::script("a plot needs a name"));
                continue;
            }
            let mut entries = self.map(&["PLOTS", &name], Some(&plot), limits::WEIGHTS);
            let search = self.search(&["PLOTS", &name, "search"], entries.remove("search").as_ref());
            let mut weights = BTreeMap::new();
            for (key, value) in entries {
                let assignments = self.resolved(&["PLOTS", &name, &key], self.declarations.assignments(&key, &value));
                for assignment in assignments.unwrap_or_default() {
                    self.declarations.declared.insert(assignment.name.clone(), assignment.slot);
                    weights.insert(assignment.name, assignment.value);
                }
            }
            self.declarations.plots.push(Plot { name: name.into(), weights, search });
        }
    }

    fn read_default_plot(&mut self) {
        let name = self.diagnostics.report(word(self.script, "DEFAULT_PLOT")).flatten();
        if let Some(name) = name.filter(|name| !name.is_empty()) {
            self.declarations.default_plot = self.resolved(&["DEFAULT_PLOT"], self.declarations.plot_index(&name));
        }
    }

    fn read_tuning_bounds(&mut self) {
        let Some(tune) = self.script.constants.get("TUNE") else { return };
        let mut all = BTreeMap::new();
        for (name, range) in self.map(&["TUNE"], Some(tune), limits::WEIGHTS) {
            let path = ["TUNE", &name];
            let Some(bounds) = bounds(&range) else {
                let error = Error::script(format!("the bounds of `{name}` must be two numbers, as `[low, high]`"));
                let help = "the lower comes first. A third number is a step above 0 that fits between them: \
                            `[2, 10, 1]` is 2, 3, ... 10";
                self.report_error(&path, error.help(help));
                continue;
            };
            if let Some(key) = self.declarations.search_key_in(&name, self.rules) {
                match bounds_of_search_key(key, bounds, self.rules) {
                    Ok(bounds) => _ = self.declarations.tuned_search.insert(key.to_owned(), bounds),
                    Err(error) => self.report_error(&path, error),
                }
                continue;
            }
            let keys = self.tuned_keys(&name);
            self.resolved(&path, self.declarations.weight_to_vary(&keys[0], self.rules));
            all.extend(keys.into_iter().map(|key| (key, bounds)));
        }
        self.declarations.tune = Some(all);
    }

    /// Expands a key of `TUNE` that names an array, as `ARRAY` or `PLOT.ARRAY`, into one key for each item.
    fn tuned_keys(&self, key: &str) -> Vec<String> {
        let (plot, name) = key.split_at(key.rfind('.').map_or(0, |dot| dot + 1));
        self.declarations.numbers_in(name).iter().map(|number| format!("{plot}{number}")).collect()
    }

    fn search(&mut self, path: &[&str], value: Option<&Dynamic>) -> SearchKeys {
        let was_partial = self.declarations.is_partial;
        let entries = self.map(path, value, limits::WEIGHTS);
        // Search keys declare no names, so an error here does not make the declarations partial.
        self.declarations.is_partial = was_partial;
        let mut keys = SearchKeys::new();
        for (key, value) in entries {
            let tried = |setting| SearchSetup::usual_for(self.rules).set(&key, &setting, self.rules).map(|()| setting);
            match setting(&key, &value).and_then(tried) {
                Ok(setting) => _ = keys.insert(key.to_string(), setting),
                Err(error) => self.report_error(&[path, &[&key]].concat(), error),
            }
        }
        keys
    }

    /// Reads a number, or reports an error at `path` and returns 0.
    fn number_at(&mut self, path: &[&str], name: &str, value: &Dynamic) -> f64 {
        number(value).unwrap_or_else(|| {
            self.report_error(path, not_a_number(name, value));
            0.0
        })
    }

    fn map(&mut self, path: &[&str], value: Option<&Dynamic>, limit: usize) -> Map {
        let Some(value) = value else { return Map::new() };
        let name = path[path.len() - 1];
        let problem = match value.as_map_ref() {
            Ok(map) if map.len() <= limit => return map.clone(),
            Ok(_) => format!("`{name}` has more than the limit of {limit} entries"),
            Err(_) => format!("`{name}` must be a map, as in `#{{ name: 1 }}`, not {}", describe(value)),
        };
        self.report_error(path, Error::script(problem));
        self.declarations.is_partial = true;
        Map::new()
    }

    /// Unwraps the result of looking up a name. A failure is reported, unless the declarations are partial.
    fn resolved<T>(&mut self, path: &[&str], found: Result<T>) -> Option<T> {
        match found {
            Err(_) if self.declarations.is_partial => None,
            found => found.map_err(|error| self.report_error(path, error)).ok(),
        }
    }

    pub fn report_error(&mut self, path: &[&str], error: Error) {
        if !self.diagnostics.is_full() {
            self.diagnostics.error(self.script.place_at_key(error, path));
        }
    }
}

fn bounds(range: &Dynamic) -> Option<Bounds> {
    let numbers: Vec<f64> = range.as_array_ref().ok()?.iter().map(number).collect::<Option<_>>()?;
    match numbers[..] {
        [low, high] if low <= high => Some(Bounds { low, high, step: None }),
        [low, high, step] if step > 0.0 && (low == high || step <= high - low + 1e-9) => {
            Some(Bounds { low, high, step: Some(step) })
        }
        _ => None,
    }
}

/// Checks that the search takes every value within the bounds. A key that takes only whole numbers gets a step of 1.
fn bounds_of_search_key(key: &str, bounds: Bounds, rules: &Rules) -> Result<Bounds> {
    if SettingValue::is_word_for(key) {
        return Err(Error::script(format!("`{key}` takes a word, so it cannot be tuned"))
            .help(format!("compare its values with `tournament --vary {key}=A,B`")));
    }
    let check = |value: f64| SearchSetup::usual_for(rules).set(key, &SettingValue::Number(value), rules);
    let Bounds { low, high, step } = bounds;
    let second = step.map(|step| low + step).filter(|&second| second <= high);
    [low, high].into_iter().chain(second).try_for_each(check)?;
    let takes_fractions = high - low < 1.0 || check(low + 0.5).is_ok();
    Ok(Bounds { step: step.or((!takes_fractions).then_some(1.0)), ..bounds })
}
