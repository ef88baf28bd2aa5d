//! The values of a move's primitives, for people to read.

use plotwright_core::{PrimitiveValue, Result};
use plotwright_language::{score, without_prints};
use rhai::Dynamic;
use serde_json::Value;

use crate::bindings::subjects::Step;
use crate::strategy::program::Program;

impl Program {
    /// The name and value, after `step`, of a primitive that takes no arguments.
    pub(crate) fn reading(&self, primitive: usize, step: &Step) -> Result<PrimitiveValue> {
        let described = &self.declarations.primitives[primitive];
        Ok(PrimitiveValue {
            name: described.name.to_string(),
            takes_weight: described.value_type.takes_weight(),
            value: json(self.read(primitive, step)?),
        })
    }

    /// The value of a numeric or boolean primitive, as it enters a weighted sum.
    pub(crate) fn number(&self, primitive: usize, step: &Step) -> Result<f64> {
        Ok(score(&self.read(primitive, step)?).unwrap_or(f64::NAN))
    }

    /// Prints are suppressed here, because the search has already made the same call.
    fn read(&self, primitive: usize, step: &Step) -> Result<Dynamic> {
        let Some(routine) = self.own_primitive(primitive) else { return step.board.read(primitive) };
        let subject = step.board.as_subject(self.declarations.primitives[primitive].kind);
        without_prints(|| self.call_for_score(routine, subject, &step.board.shared.weights))
    }
}

fn json(value: Dynamic) -> Value {
    if let Ok(whole) = value.as_int() {
        return whole.into();
    }
    if let Ok(number) = value.as_float() {
        return number.into();
    }
    if let Ok(flag) = value.as_bool() {
        return flag.into();
    }
    match value.try_cast_result::<rhai::Array>() {
        Ok(items) => items.into_iter().map(json).collect(),
        Err(word) => word.to_string().into(),
    }
}
