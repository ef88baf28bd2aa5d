//! Lowers the declaration of variables, reads of them, and assignments to them or to their fields and items.

use plotwright_core::limits;
use plotwright_language::{Expr, Kind, plain};

use super::effects::{changed_variable, is_lone_pop};
use super::state::{Binding, Flow, Lowerer, Pointer, SlotKey, Value, Variable, unsupported};
use crate::ir::{CELL_BYTES, Reg};
use crate::{Field, Shape};

/// An assignable location: a variable, or a field or item within one.
pub struct Place<'a> {
    pub address: Reg,
    pub shape: Shape,
    variable: SlotKey,
    /// The path from the variable to this place. Each step is a field's name, or `None` for an array's item.
    path: Vec<Option<&'a str>>,
}

impl<'a> Place<'a> {
    fn part(mut self, part: Pointer, field: Option<&'a str>) -> Self {
        self.path.push(field);
        Self { address: part.address, shape: part.shape, ..self }
    }
}

/// Returns `whole` with the shape at the end of `path` replaced by `part`.
fn with_part(whole: &Shape, path: &[Option<&str>], part: &Shape) -> Shape {
    match (whole, path) {
        (Shape::Optional(inner), _) if !path.is_empty() => Shape::optional(with_part(inner, path, part)),
        (Shape::Array(item, capacity, length), [None, rest @ ..]) => {
            Shape::Array(with_part(item, rest, part).into(), *capacity, *length)
        }
        (Shape::Map(fields), [Some(name), rest @ ..]) => {
            let mut fields: Vec<Field> = fields.to_vec();
            if let Some(field) = fields.iter_mut().find(|field| field.name == *name) {
                field.shape = with_part(&field.shape, rest, part);
            }
            Shape::Map(fields.into())
        }
        _ => part.clone(),
    }
}

impl<'a> Lowerer<'a, '_> {
    pub(super) fn binding(&self, name: &str) -> Option<Binding> {
        self.body.frames.last()?.scope.iter().rfind(|known| known.name == name).map(|known| known.binding.clone())
    }

    pub(super) fn variable(&mut self, name: &'a str) -> Flow {
        match self.binding(name) {
            Some(Binding::Fixed(value)) => Ok(value),
            Some(Binding::Changing(key)) => Ok(Value { is_borrowed: true, ..self.get(key)? }),
            None => unsupported(format!("`{}`", plain(name))),
        }
    }

    pub(super) fn declare(&mut self, statement: &'a Expr, name: &'a str, value: &'a Expr) -> Flow {
        let value = self.value(value)?;
        let value = self.owned(value)?;
        self.bind(self.key(statement, 0), name, value)?;
        Ok(Value::unit())
    }

    pub(super) fn bind(&mut self, key: SlotKey, name: &'a str, value: Value) -> Flow<()> {
        // Rhai's limit on variables covers the whole call stack, so one frame may use only a part of it.
        if self.frame().scope.len() >= limits::VARIABLES / 2
            || self.body.depth.is_some() && self.frame().scope.len() >= limits::VARIABLES / limits::CALL_DEPTH
        {
            return unsupported("this many variables");
        }
        let binding = if self.frame().changed.contains(name) {
            self.set(key, &value)?;
            Binding::Changing(key)
        } else {
            Binding::Fixed(Value { is_borrowed: false, ..value })
        };
        self.frame().scope.push(Variable { name, binding });
        Ok(())
    }

    pub(super) fn assign(&mut self, operator: Option<&str>, target: &'a Expr, value: &'a Expr) -> Flow {
        let value = self.value(value)?;
        // Copying from where the value lies is safe only if it cannot overlap the target, except by being it.
        let needs_no_copy = |shape: &Shape| operator.is_none() && value.shape.is_laid_out_as(shape);
        if let Kind::Variable(name) = &target.kind {
            let key = self.changing(name)?;
            let shape = self.shape_of(key);
            let mut value = if needs_no_copy(&shape) { value } else { self.owned(value)? };
            if operator == Some("+=") && matches!([&shape, &value.shape], [Shape::Array(..), Shape::Array(..)]) {
                let place = self.place(target)?;
                return self.append(&place, &value).map(|()| Value::unit());
            }
            if let Some(operator) = operator {
                let old = self.get(key)?;
                value = self.assigning_operator(operator, &old, &value)?;
            }
            self.set(key, &value)?;
        } else {
            let place = self.place(target)?;
            let mut value = if needs_no_copy(&place.shape) { value } else { self.owned(value)? };
            if let Some(operator) = operator {
                let old = self.load(place.address, &place.shape)?;
                value = self.assigning_operator(operator, &old, &value)?;
            }
            self.store_in(&place, &value)?;
        }
        Ok(Value::unit())
    }

    pub(super) fn changing(&mut self, name: &str) -> Flow<SlotKey> {
        let frame = self.frame();
        let is_constant = frame.function.constants.iter().any(|known| known == name);
        let is_fixed = is_constant || (name == "this" && !frame.may_change_this);
        match self.binding(name) {
            Some(Binding::Changing(key)) if !is_fixed => Ok(key),
            _ => unsupported(format!("a change to `{name}`")),
        }
    }

    fn place(&mut self, target: &'a Expr) -> Flow<Place<'a>> {
        match &target.kind {
            Kind::Variable(name) => self.variable_place(name),
            Kind::Property(base, name) => self.field_place(base, name),
            Kind::Index(base, index) => match &index.kind {
                Kind::Text(name) => self.field_place(base, name),
                _ => self.item_place(base, index),
            },
            _ => unsupported("a change to this"),
        }
    }

    /// Resolves `target` to a place that holds an array or a map. The code bails if it holds `()`.
    pub(super) fn collection_place(&mut self, target: &'a Expr) -> Flow<Place<'a>> {
        let place = self.place(target)?;
        if matches!(&place.shape, Shape::Moves) || place.shape == Shape::optional(Shape::Moves) {
            self.fits(&place, &Shape::moves_as_array())?;
            return self.bail();
        }
        if place.shape == Shape::Unit {
            return self.bail();
        }
        if !place.shape.is_collection() || place.shape.is_record() {
            return unsupported(format!("a change to a part of {}", place.shape.name()));
        }
        let Shape::Optional(inner) = &place.shape else { return Ok(place) };
        let contents = self.contents(&place)?;
        self.present(&contents)?;
        Ok(Place { address: self.code.plus(place.address, CELL_BYTES), shape: (**inner).clone(), ..place })
    }

    pub(super) fn contents(&mut self, place: &Place<'_>) -> Flow {
        self.load(place.address, &place.shape)
    }

    /// The place of a whole variable. Its address is meaningful only if the variable holds a collection.
    fn variable_place(&mut self, name: &str) -> Flow<Place<'a>> {
        let variable = self.changing(name)?;
        let shape = self.get(variable)?.shape;
        Ok(Place { address: self.address_of(variable)?, shape, variable, path: Vec::new() })
    }

    fn field_place(&mut self, base: &'a Expr, name: &'a str) -> Flow<Place<'a>> {
        let map = self.collection_place(base)?;
        let field = self.field_pointer(map.address, &map.shape, name)?;
        Ok(map.part(field, Some(name)))
    }

    fn item_place(&mut self, base: &'a Expr, index: &'a Expr) -> Flow<Place<'a>> {
        let array = self.collection_place(base)?;
        let index = self.operand(index)?;
        let items = self.contents(&array)?;
        let item = self.checked_item(&items, &index)?;
        Ok(array.part(item, None))
    }

    /// Lowers `array[index] = value`.
    pub(super) fn change_item(&mut self, array: &'a Expr, index: Reg, value: &Value) -> Flow<()> {
        if !matches!(array.kind, Kind::Variable(_)) {
            return unsupported("a change to `this` here");
        }
        let array = self.collection_place(array)?;
        let items = self.contents(&array)?;
        let item = self.checked_item(&items, &Value::int(index))?;
        self.store_in(&array.part(item, None), value)
    }

    /// Stores a value in a place. If the variable must widen first, the store is left to the next pass.
    pub(super) fn store_in(&mut self, place: &Place<'_>, value: &Value) -> Flow<()> {
        if self.fits(place, &value.shape)? { self.store(place.address, &place.shape, value) } else { Ok(()) }
    }

    /// Whether `shape` fits the place as it is. If not, its variable is widened for the next pass.
    pub(super) fn fits(&mut self, place: &Place<'_>, shape: &Shape) -> Flow<bool> {
        let before = self.shape_of(place.variable);
        Ok(self.widen(place.variable, &with_part(&before, &place.path, shape))? == before)
    }

    /// Lowers an operand, and refuses one that assigns to an outer variable: Rhai reads a variable operand early or
    /// late depending on its position, so the assignment would expose the order of evaluation.
    pub(super) fn operand(&mut self, expr: &'a Expr) -> Flow {
        let body = &self.frame().function.body;
        if expr.any(&mut |part| {
            let changed = changed_variable(part, &self.script.syntax).filter(|name| self.binding(name).is_some());
            changed.is_some_and(|name| !is_lone_pop(part, name, body))
        }) {
            return unsupported("a change to a variable in the middle of an expression");
        }
        self.value(expr)
    }

    pub(super) fn operands(&mut self, exprs: impl IntoIterator<Item = &'a Expr>) -> Flow<Vec<Value>> {
        exprs.into_iter().map(|expr| self.operand(expr)).collect()
    }
}
