//! Weights and parameters that are changed with sliders during play. They act as if written in the script's file.

use std::collections::BTreeMap;

use plotwright_core::Result;

use crate::{NumberKey, Strategy};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Adjustments(pub BTreeMap<NumberKey, f64>);

impl Adjustments {
    /// The adjustments that survive a save. If the save changed or removed a number, the file wins.
    pub(super) fn after_save(&self, before: &Strategy, after: &Strategy) -> Self {
        let mut kept = self.0.clone();
        kept.retain(|key, _| after.written_number(key).is_some_and(|now| Some(now) == before.written_number(key)));
        Self(kept)
    }

    pub(super) fn applied_to(&self, saved: &Strategy) -> Result<Strategy> {
        if self.0.is_empty() {
            return Ok(saved.clone());
        }
        let mut overrides = saved.overrides().clone();
        for number in saved.numbers().into_iter().filter(|number| !number.is_overridden) {
            // An override applies to every plot, but a number in the file yields to a plot's own. So pin each plot's
            // own number with an override too.
            let of_every_plot = NumberKey { plot: None, name: number.key.name.clone() };
            if self.0.contains_key(&number.key) || self.0.contains_key(&of_every_plot) {
                let value = self.0.get(&number.key).copied().unwrap_or(number.written);
                overrides.weights.insert(number.key.to_string(), value);
            }
        }
        saved.with_overrides(overrides)
    }
}
