//! Finds the sweeps in a tournament: entrants that are one script with different values of one weight or search key.

use std::collections::BTreeMap;

use plotwright_search::SettingValue;

use super::manifest::{Manifest, StoredEntrant};
use crate::Format;

pub struct Sweep {
    /// The name that the entrants' names share.
    pub script: String,
    pub key: String,
    /// The other values that set this series apart, where several keys are varied.
    pub fixed: Vec<(String, SettingValue)>,
    /// Each value, in rising order if they are numbers, with the index of its entrant.
    pub points: Vec<(SettingValue, usize)>,
}

/// An entrant's weights and search keys. A key is paired with whether it is a search key.
type Settings = BTreeMap<(String, bool), SettingValue>;

impl Manifest {
    pub fn sweeps(&self) -> Vec<Sweep> {
        let mut by_script: BTreeMap<_, Vec<(usize, Settings)>> = BTreeMap::new();
        for (index, entrant) in self.entrants.iter().enumerate() {
            if entrant.script.is_some() && self.schedule.format != Format::Live {
                let script = (&entrant.fingerprint, &entrant.overrides.plot);
                by_script.entry(script).or_default().push((index, settings_of(entrant)));
            }
        }
        let mut scripts = Vec::from_iter(by_script.into_values());
        scripts.sort_by_key(|entrants| entrants[0].0);
        scripts.iter().flat_map(|entrants| self.sweeps_among(entrants)).collect()
    }

    fn sweeps_among(&self, entrants: &[(usize, Settings)]) -> Vec<Sweep> {
        let mut values: BTreeMap<&(String, bool), Vec<&SettingValue>> = BTreeMap::new();
        for (key, value) in entrants.iter().flat_map(|(_, settings)| settings) {
            values.entry(key).or_default().push(value);
        }
        values.retain(|_, values| values.iter().any(|value| *value != values[0]));

        let mut sweeps = Vec::new();
        for &key in values.keys() {
            let mut series: Vec<(Settings, Sweep)> = Vec::new();
            for (entrant, settings) in entrants {
                let mut others = settings.clone();
                let Some(value) = others.remove(key) else { continue };
                if let Some((_, sweep)) = series.iter_mut().find(|(known, _)| *known == others) {
                    sweep.points.push((value, *entrant));
                    continue;
                }
                let varied = others.iter().filter(|(other, _)| values.contains_key(other));
                let fixed = varied.map(|((name, _), value)| (name.clone(), value.clone())).collect();
                let name = &self.entrants[*entrant].name;
                let script = name.split_once('@').map_or(name.as_str(), |(script, _)| script).to_owned();
                series.push((others, Sweep { script, key: key.0.clone(), fixed, points: vec![(value, *entrant)] }));
            }
            sweeps.extend(series.into_iter().map(|(_, sweep)| sweep).filter(|sweep| sweep.points.len() > 1));
        }
        let number = |value: &SettingValue| if let SettingValue::Number(number) = value { *number } else { 0.0 };
        for sweep in &mut sweeps {
            sweep.points.sort_by(|(a, _), (b, _)| number(a).total_cmp(&number(b)));
        }
        sweeps
    }
}

fn settings_of(entrant: &StoredEntrant) -> Settings {
    let overrides = &entrant.overrides;
    let weights = overrides.weights.iter().map(|(key, &value)| ((key.clone(), false), SettingValue::Number(value)));
    weights.chain(overrides.search.iter().map(|(key, value)| ((key.clone(), true), value.clone()))).collect()
}
