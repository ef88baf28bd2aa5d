//! What a script declares through its constants: weights, plots, search and tuning bounds.

use std::collections::BTreeMap;
use std::sync::Arc;

use rhai::{Dynamic, Map};

use super::constants::Constants;
use super::link::{Linked, plain};
use super::syntax::{At, Expr, Kind, Syntax};
use crate::game::GameInfo;
use crate::search::Settings;
use crate::{Error, Result, limits};

pub const CONSTANTS: [&str; 9] =
    ["GAME", "RULES", "EXTENDS", "WEIGHTS", "PARAMS", "PLOTS", "DEFAULT_PLOT", "SEARCH", "TUNE"];

/// A weight's place among the values: a primitive's is its index in the game's table, and the
/// parameters follow.
pub type Slot = usize;

#[derive(Debug)]
pub struct Declarations {
    pub info: Arc<GameInfo>,
    /// The names that hooks can read from `w`.
    pub declared: BTreeMap<String, Slot>,
    pub values: Vec<f64>,
    pub search: Vec<(String, f64)>,
    pub plots: Vec<Plot>,
    pub default_plot: Option<usize>,
    pub tune: Option<BTreeMap<String, (f64, f64)>>,
}

#[derive(Debug)]
pub struct Plot {
    pub name: String,
    pub weights: BTreeMap<String, f64>,
    pub search: Vec<(String, f64)>,
}

impl Declarations {
    /// A declared name, or a primitive that could be given a weight.
    pub fn slot(&self, name: &str) -> Result<Slot> {
        self.declared.get(name).copied().or_else(|| primitive_slot(&self.info, name)).ok_or_else(|| {
            let known: Vec<&str> = self.declared.keys().map(String::as_str).chain(weighable(&self.info)).collect();
            let meant = self.info.meant_by(name, known.clone()).unwrap_or(name);
            Error::script(format!("unknown weight `{name}`")).help("declare it in `PARAMS`").suggest(meant, known)
        })
    }

    pub fn plot_index(&self, name: &str) -> Result<usize> {
        self.plots.iter().position(|plot| plot.name == name).ok_or_else(|| {
            Error::script(format!("unknown plot `{name}`"))
                .help("the script has no `PLOTS`")
                .suggest(name, self.plots.iter().map(|plot| &plot.name))
        })
    }

    /// Resolves `WEIGHT` or `PLOT.WEIGHT`.
    pub fn plot_and_slot(&self, key: &str) -> Result<(Option<usize>, Slot)> {
        match key.rsplit_once('.') {
            Some((plot, weight)) => Ok((Some(self.plot_index(plot)?), self.slot(weight)?)),
            None => Ok((None, self.slot(key)?)),
        }
    }

    pub fn is_parameter(&self, slot: Slot) -> bool {
        slot >= self.info.primitives.len()
    }
}

fn primitive_slot(info: &GameInfo, name: &str) -> Option<Slot> {
    info.primitives.iter().position(|primitive| primitive.name == name && primitive.shape.takes_weight())
}

fn weighable(info: &GameInfo) -> impl Iterator<Item = &str> {
    info.primitives.iter().filter(|primitive| primitive.shape.takes_weight()).map(|primitive| primitive.name)
}

/// An integer or a finite float.
pub fn number(value: &Dynamic) -> Option<f64> {
    value.as_float().or_else(|_| value.as_int().map(|whole| whole as f64)).ok().filter(|number| number.is_finite())
}

/// For messages: `"abc"`, `NaN`, `nothing`, `an array`.
pub fn describe(value: &Dynamic) -> String {
    match () {
        _ if value.is_unit() => "nothing".to_owned(),
        _ if value.is_array() => "an array".to_owned(),
        _ if value.is_map() => "a map".to_owned(),
        _ if value.is_variant() => format!(
            "a {}",
            value.type_name().rsplit("::").next().unwrap_or_default().trim_end_matches('>').to_lowercase()
        ),
        _ if value.is_fnptr() => "a function".to_owned(),
        _ => format!("{value:?}"),
    }
}

/// Reads constants, and places each complaint at the key that it concerns.
pub struct Reader<'a> {
    pub constants: &'a Constants,
    pub syntax: &'a Syntax,
    pub linked: &'a Linked,
}

impl Reader<'_> {
    pub fn word(&self, name: &str) -> Result<Option<String>> {
        match self.constants.get(name) {
            // `const GAME = 2048;` can only mean one thing.
            Some(value) if value.is_string() || value.is_int() => Ok(Some(value.to_string())),
            Some(value) => {
                Err(self.error(&[name], format!("`{name}` must be text in double quotes, not {}", describe(value))))
            }
            None => Ok(None),
        }
    }

    pub fn declarations(&self, info: Arc<GameInfo>) -> Result<Declarations> {
        let mut values = vec![0.0; info.primitives.len()];
        if let Some(slot) = primitive_slot(&info, "line_total") {
            values[slot] = 1.0;
        }
        let search = self.search(&["SEARCH"], self.constants.get("SEARCH"))?;
        let mut declarations = Declarations {
            info,
            declared: BTreeMap::new(),
            values,
            search,
            plots: Vec::new(),
            default_plot: None,
            tune: None,
        };
        self.read_weights(&mut declarations)?;
        self.read_plots(&mut declarations)?;
        if let Some(name) = self.word("DEFAULT_PLOT")?.filter(|name| !name.is_empty()) {
            declarations.default_plot =
                Some(declarations.plot_index(&name).map_err(|error| self.place(error, &["DEFAULT_PLOT"]))?);
        }
        declarations.tune = self.constants.get("TUNE").map(|tune| self.bounds(&declarations, tune)).transpose()?;
        Ok(declarations)
    }

    fn read_weights(&self, declarations: &mut Declarations) -> Result<()> {
        let info = declarations.info.clone();
        for (name, value) in self.numbers(&["WEIGHTS"], self.constants.get("WEIGHTS"))? {
            let slot = primitive_slot(&info, &name).ok_or_else(|| {
                let problem = match info.primitives.iter().any(|primitive| primitive.name == name) {
                    true => format!("the primitive `{name}` is not a number, so it cannot have a weight"),
                    false => format!("{} has no primitive `{name}`", info.name),
                };
                let help = format!(
                    "your own numbers go in `PARAMS`; `plotwright primitives {}` lists the primitives",
                    info.name
                );
                let near = info.meant_by(&name, weighable(&info));
                self.error(&["WEIGHTS", &name], problem)
                    .help(near.map_or(help, |near| format!("did you mean `{near}`?")))
            })?;
            declarations.values[slot] = value;
            declarations.declared.insert(name, slot);
        }
        for (name, value) in self.numbers(&["PARAMS"], self.constants.get("PARAMS"))? {
            let path = ["PARAMS", &name];
            if ["plot", "search"].contains(&name.as_str()) {
                return Err(self.error(&path, format!("`{name}` is reserved, and cannot name a parameter")));
            }
            if declarations.declared.insert(name.clone(), declarations.values.len()).is_some() {
                let help = "the host sums `WEIGHTS` and never `PARAMS`; keep the name in one of them";
                return Err(self.error(&path, format!("`{name}` is in both `WEIGHTS` and `PARAMS`")).help(help));
            }
            declarations.values.push(value);
        }
        Ok(())
    }

    fn read_plots(&self, declarations: &mut Declarations) -> Result<()> {
        for (name, plot) in self.map(&["PLOTS"], self.constants.get("PLOTS"), limits::PLOTS)? {
            if name.is_empty() {
                return Err(self.error(&["PLOTS", ""], "a plot needs a name".to_owned()));
            }
            let mut plot = self.map(&["PLOTS", &name], Some(&plot), limits::WEIGHTS)?;
            let search = self.search(&["PLOTS", &name, "search"], plot.remove("search").as_ref())?;
            let weights: BTreeMap<String, f64> =
                self.numbers(&["PLOTS", &name], Some(&plot.into()))?.into_iter().collect();
            for weight in weights.keys() {
                let slot = declarations.slot(weight).map_err(|error| self.place(error, &["PLOTS", &name, weight]))?;
                declarations.declared.insert(weight.clone(), slot);
            }
            declarations.plots.push(Plot { name: name.into(), weights, search });
        }
        Ok(())
    }

    fn search(&self, path: &[&str], value: Option<&Dynamic>) -> Result<Vec<(String, f64)>> {
        let entries = self.numbers(path, value)?;
        for (key, value) in &entries {
            Settings::default().set(key, *value).map_err(|error| self.place(error, &[path, &[key]].concat()))?;
        }
        Ok(entries)
    }

    fn bounds(&self, declarations: &Declarations, tune: &Dynamic) -> Result<BTreeMap<String, (f64, f64)>> {
        let read = |name: &str, range: &Dynamic| {
            declarations.plot_and_slot(name).map_err(|error| self.place(error, &["TUNE", name]))?;
            match range.as_array_ref().map(|ends| ends.iter().map(number).collect::<Vec<_>>()).as_deref() {
                Ok(&[Some(low), Some(high)]) if low <= high => Ok((name.to_owned(), (low, high))),
                _ => Err(self
                    .error(&["TUNE", name], format!("the bounds of `{name}` must be two numbers, as `[low, high]`"))),
            }
        };
        self.map(&["TUNE"], Some(tune), limits::WEIGHTS)?.iter().map(|(name, range)| read(name, range)).collect()
    }

    fn numbers(&self, path: &[&str], value: Option<&Dynamic>) -> Result<Vec<(String, f64)>> {
        let read = |name: &str, value: &Dynamic| {
            let complaint =
                || self.error(&[path, &[name]].concat(), format!("`{name}` must be a number, not {}", describe(value)));
            number(value).map(|number| (name.to_owned(), number)).ok_or_else(complaint)
        };
        self.map(path, value, limits::WEIGHTS)?.iter().map(|(name, value)| read(name, value)).collect()
    }

    fn map(&self, path: &[&str], value: Option<&Dynamic>, limit: usize) -> Result<Map> {
        let (Some(value), Some(name)) = (value, path.last()) else { return Ok(Map::new()) };
        match value.as_map_ref() {
            Ok(map) if map.len() > limit => {
                Err(self.error(path, format!("`{name}` has more than the limit of {limit} entries")))
            }
            Ok(map) => Ok(map.clone()),
            Err(_) => {
                Err(self
                    .error(path, format!("`{name}` must be a map, as in `#{{ name: 1 }}`, not {}", describe(value))))
            }
        }
    }

    pub fn error(&self, path: &[&str], message: String) -> Error {
        self.place(Error::script(message), path)
    }

    pub fn place(&self, error: Error, path: &[&str]) -> Error {
        match self.find(path) {
            Some(at) => self.linked.place(error, at),
            None => self.linked.attribute(error),
        }
    }

    /// The place of a constant, or of a key inside it: the last definition that goes deepest.
    pub fn find(&self, path: &[&str]) -> Option<At> {
        let follow = |statement: &Expr| {
            let Kind::Let(name, value) = &statement.kind else { return None };
            let (mut found, mut value) = ((plain(name) == path[0]).then_some((0, statement.at))?, &**value);
            for key in &path[1..] {
                let Kind::Map(entries) = &value.kind else { break };
                let Some(entry) = entries.iter().find(|entry| entry.key == *key) else { break };
                (found, value) = ((found.0 + 1, entry.at), &entry.value);
            }
            Some(found)
        };
        self.syntax.top_level.iter().filter_map(follow).max().map(|(_, at)| at)
    }
}
