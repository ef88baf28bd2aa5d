//! Enters a script once for each value of a weight or a search key.

use plotwright_core::text::grouped;
use plotwright_core::{Error, Result, limits};
use plotwright_script::{Overrides, Strategy};
use plotwright_search::SettingValue;

/// The values to try for one weight or search key.
#[derive(Clone, Debug)]
pub struct Variation {
    pub key: String,
    pub values: Vec<SettingValue>,
}

/// One combination of values.
pub struct Variant {
    /// As in `mine@width=4`, or `mine@width=4,depth=2`.
    pub name: String,
    pub overrides: Overrides,
}

/// Every combination of the values, in the order given.
pub fn variants(strategy: &Strategy, variations: &[Variation]) -> Result<Vec<Variant>> {
    let count = variations.iter().fold(1, |count: usize, variation| count.saturating_mul(variation.values.len()));
    if count > limits::ENTRANTS {
        let [count, most] = [count, limits::ENTRANTS].map(grouped);
        return Err(Error::input(format!("these values make {count} entrants, and the limit is {most}")));
    }
    let mut variants = vec![Variant { name: strategy.name().to_owned(), overrides: strategy.overrides().clone() }];
    for (index, variation) in variations.iter().enumerate() {
        let Variation { key, values } = variation;
        if variations[..index].iter().any(|earlier| earlier.key == *key) {
            return Err(Error::input(format!("`{key}` is varied twice")).help("list all its values at once"));
        }
        let search_key = variation.checked_for(strategy)?;
        let mut combined = Vec::new();
        for (variant, value) in variants.iter().flat_map(|variant| values.iter().map(move |value| (variant, value))) {
            let mut overrides = variant.overrides.clone();
            match (search_key, value) {
                (Some(search_key), _) => _ = overrides.search.insert(search_key.to_owned(), value.clone()),
                (None, SettingValue::Number(number)) => _ = overrides.weights.insert(key.clone(), *number),
                (None, SettingValue::Word(word)) => {
                    return Err(Error::input(format!("the weight `{key}` takes numbers, and not `{word}`")));
                }
            }
            let name = format!("{}{}{key}={value}", variant.name, if index == 0 { '@' } else { ',' });
            combined.push(Variant { name, overrides });
        }
        variants = combined;
    }
    Ok(variants)
}

impl Variation {
    /// Returns the search key that is meant, or `None` if a weight is.
    fn checked_for(&self, strategy: &Strategy) -> Result<Option<&str>> {
        let Self { key, values } = self;
        if values.len() < 2 {
            return Err(Error::input(format!("`{key}` needs at least two values to vary between")));
        }
        if let Some(index) = (0..values.len()).find(|&index| values[..index].contains(&values[index])) {
            return Err(Error::input(format!("`{key}` has the value {} twice", values[index])));
        }
        let declarations = strategy.declarations();
        if let Some(search_key) = declarations.search_key_in(key, strategy.rules()) {
            return Ok(Some(search_key));
        }
        let varied = format!("the entrant that is varied is `{}`", strategy.name());
        declarations.weight_to_vary(key, strategy.rules()).map(|_| None).map_err(|error| error.note(varied))
    }
}
