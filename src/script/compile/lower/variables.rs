//! Variables: declaring them, reading them, and changing them or their parts.

use super::memory::Key;
use super::value::{Shape, Value};
use super::{Flow, Lowerer, unsupported};
use crate::limits;
use crate::script::compile::ir::Reg;
use crate::script::syntax::{Expr, Kind};

/// The library functions that change their first argument, of those that compile.
pub const MUTATORS: [&str; 4] = ["push", "pop", "pad", "sort"];

#[derive(Clone)]
pub enum Binding {
    /// Nothing assigns to it, so it needs no storage.
    Fixed(Value),
    Changing(Key),
}

/// Memory inside a variable.
pub struct Place<'a> {
    pub address: Reg,
    pub shape: Shape,
    variable: Key,
    /// From the variable inwards: a field's name, or `None` for an array's item.
    path: Vec<Option<&'a str>>,
}

/// The variable that this expression itself changes.
pub fn changed_variable(expr: &Expr) -> Option<&str> {
    match &expr.kind {
        Kind::Assign(_, target, _) => target.root_variable(),
        Kind::Call(name, arguments) | Kind::Method(name, arguments) if MUTATORS.contains(&name.as_str()) => {
            arguments.first()?.root_variable()
        }
        _ => None,
    }
}

impl<'a> Lowerer<'a, '_> {
    pub(super) fn binding(&self, name: &str) -> Option<Binding> {
        self.body.frames.last()?.scope.iter().rfind(|known| known.0 == name).map(|known| known.1.clone())
    }

    pub(super) fn variable(&mut self, name: &'a str) -> Flow {
        match self.binding(name) {
            Some(Binding::Fixed(value)) => Ok(value),
            Some(Binding::Changing(key)) => Ok(Value { is_borrowed: true, ..self.get(key)? }),
            None => self.constant(name),
        }
    }

    pub(super) fn declare(&mut self, statement: &'a Expr, name: &'a str, value: &'a Expr) -> Flow {
        let value = self.value(value)?;
        let value = self.owned(value)?;
        self.bind(self.key(statement, 0), name, value)?;
        Ok(Value::unit())
    }

    pub(super) fn bind(&mut self, key: Key, name: &'a str, value: Value) -> Flow<()> {
        // Rhai's limit counts the variables of every call under way.
        if self.frame().scope.len() >= limits::VARIABLES / 2
            || self.body.depth.is_some() && self.frame().scope.len() >= limits::VARIABLES / limits::CALL_DEPTH
        {
            return unsupported("this many variables");
        }
        let binding = match self.frame().changed.contains(name) {
            true => self.set(key, &value).map(|()| Binding::Changing(key))?,
            false => Binding::Fixed(Value { is_borrowed: false, ..value }),
        };
        self.frame().scope.push((name, binding));
        Ok(())
    }

    pub(super) fn assign(&mut self, operator: Option<&str>, target: &'a Expr, value: &'a Expr) -> Flow {
        let value = self.value(value)?;
        let mut value = self.owned(value)?;
        if let Kind::Variable(name) = &target.kind {
            let key = self.changing(name)?;
            if let Some(operator) = operator {
                let old = self.get(key)?;
                value = self.assigning_operator(operator, &old, &value)?;
            }
            self.set(key, &value)?;
        } else {
            let place = self.place(target)?;
            if let Some(operator) = operator {
                let old = self.load(place.address, &place.shape)?;
                value = self.assigning_operator(operator, &old, &value)?;
            }
            if self.fits(&place, &value.shape)? {
                self.store(place.address, &place.shape, &value)?;
            }
        }
        Ok(Value::unit())
    }

    fn changing(&mut self, name: &str) -> Flow<Key> {
        match self.binding(name) {
            Some(Binding::Changing(key))
                if name != "this" && !self.frame().function.constants.iter().any(|known| known == name) =>
            {
                Ok(key)
            }
            _ => unsupported(format!("a change to `{name}`")),
        }
    }

    pub(super) fn place(&mut self, target: &'a Expr) -> Flow<Place<'a>> {
        let (base, name) = match &target.kind {
            Kind::Variable(name) => {
                let variable = self.changing(name)?;
                return match self.get(variable)? {
                    Value { shape, parts, .. } if shape.is_collection() => {
                        Ok(Place { address: parts[0], shape, variable, path: Vec::new() })
                    }
                    other => unsupported(format!("a change to a part of {}", other.shape.name())),
                };
            }
            Kind::Property(base, name) => (base, name),
            Kind::Index(base, index) => match &index.kind {
                Kind::Text(name) => (base, name),
                _ => return self.item_place(base, index),
            },
            _ => return unsupported("a change to this"),
        };
        let mut place = self.place(base)?;
        (place.address, place.shape) = self.field_address(place.address, &place.shape, name)?;
        place.path.push(Some(name));
        Ok(place)
    }

    fn item_place(&mut self, base: &'a Expr, index: &'a Expr) -> Flow<Place<'a>> {
        let mut place = self.place(base)?;
        let index = self.operand(index)?;
        (place.address, place.shape) = self.checked_item(&Value::new(place.shape, [place.address]), &index)?;
        place.path.push(None);
        Ok(place)
    }

    /// Whether `shape` fits the place as it is. If not, its variable is widened for the next pass.
    pub(super) fn fits(&mut self, place: &Place<'_>, shape: &Shape) -> Flow<bool> {
        fn with_part(whole: &Shape, path: &[Option<&str>], part: &Shape) -> Shape {
            match (whole, path) {
                (Shape::Array(item, capacity), [None, rest @ ..]) => {
                    Shape::array(with_part(item, rest, part), *capacity)
                }
                (Shape::Map(fields), [Some(name), rest @ ..]) => {
                    let field = |(key, shape): &(String, Shape)| {
                        (key.clone(), if key == name { with_part(shape, rest, part) } else { shape.clone() })
                    };
                    Shape::Map(fields.iter().map(field).collect())
                }
                _ => part.clone(),
            }
        }
        let before = self.shape_of(place.variable);
        Ok(self.widen(place.variable, &with_part(&before, &place.path, shape))? == before)
    }

    /// Rhai reads a variable that is an operand early or late, depending on its position, so
    /// operands may not change the variables around them.
    pub(super) fn operand(&mut self, expr: &'a Expr) -> Flow {
        if expr.any(&mut |part| changed_variable(part).is_some_and(|name| self.binding(name).is_some())) {
            return unsupported("a change to a variable in the middle of an expression");
        }
        self.value(expr)
    }

    pub(super) fn operands(&mut self, exprs: impl IntoIterator<Item = &'a Expr>) -> Flow<Vec<Value>> {
        exprs.into_iter().map(|expr| self.operand(expr)).collect()
    }
}
