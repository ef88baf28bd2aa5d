//! The values of a move's primitives, for people to read.

use plotwright_core::{PrimitiveValue, Result};
use plotwright_language::{score, without_prints};
use rhai::Dynamic;
use serde_json::Value;

use crate::bindings::subjects::Step;
use crate::strategy::program::Program;

impl Program {
    /// Of a primitive that needs no arguments.
    pub(crate) fn reading(&self, primitive: usize, step: &Step) -> Result<PrimitiveValue> {
        let described = &self.declarations.primitives[primitive];
        Ok(PrimitiveValue {
            name: described.name.to_string(),
            takes_weight: described.value_type.takes_weight(),
            value: json(self.read(primitive, step)?),
        })
    }

    /// Of one that can have a weight.
    pub(crate) fn number(&self, primitive: usize, step: &Step) -> Result<f64> {
        Ok(score(&self.read(primitive, step)?).unwrap_or(f64::NAN))
    }

    /// What a function prints here was printed in the search already.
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
