//! Reading `board`, `step`, `ranks` and `w`.

use super::value::{Shape, Value};
use super::{Flow, Lowerer, unsupported};
use crate::game::{self, Kind, Moment};
use crate::script::columns::Input;
use crate::script::compile::ir::{Binary, Comparison, Op, Reg, Source, Type, Unary};
use crate::script::compile::machine::{self, LINE_COLUMNS, NO_ANSWER, field};
use crate::script::hook::Hook;

/// A primitive that is a list of integers, and its length.
pub type List = (Input, usize);

fn owner(shape: &Shape) -> (Kind, Moment) {
    if let Shape::Board(moment) = shape { (Kind::Board, *moment) } else { (Kind::Step, Moment::After) }
}

impl Lowerer<'_, '_> {
    /// A hook's first argument.
    pub(super) fn subject(&mut self, hook: Hook) -> Flow {
        match hook {
            Hook::Reward => Ok(Value::new(Shape::Step, [])),
            Hook::Line => {
                let cells: Vec<Value> = (0..LINE_COLUMNS).map(|column| self.int_column(column, None)).collect();
                let ranks = self.array_of(&cells[1..])?;
                self.code.push(Op::Store(ranks.parts[0], 0, cells[0].parts[0]));
                Ok(ranks)
            }
            _ => Ok(Value::new(Shape::Board(Moment::After), [])),
        }
    }

    pub(super) fn host_property(&mut self, base: &Shape, name: &str) -> Flow {
        match (base, name) {
            (Shape::Step, "board") => Ok(Value::new(Shape::Board(Moment::After), [])),
            (Shape::Step, "before") => Ok(Value::new(Shape::Board(Moment::Before), [])),
            (Shape::Step, "depth") => Ok(Value::new(Shape::Int, [self.context(field::DEPTH)])),
            (Shape::Weights, "plot") => {
                self.state.lowered.reads_plot = true;
                let (plot, declarations) = (self.context(field::PLOT), self.declarations);
                Ok(self
                    .word_among([""].into_iter().chain(declarations.plots.iter().map(|plot| plot.name.as_str())), plot))
            }
            (Shape::Weights, _) => {
                let Some(&slot) = self.declarations.declared.get(name) else { return self.bail() };
                if !self.state.lowered.weights_read.contains(&slot) {
                    self.state.lowered.weights_read.push(slot);
                }
                let weights = self.context(field::WEIGHTS);
                Ok(Value::new(Shape::Float, [self.code.define(Type::Float, Source::Read(weights, slot))]))
            }
            _ => match self.primitive(base, name).filter(|(_, shape)| shape.arity().is_none()) {
                Some((input, shape)) => self.reading(input, shape),
                None => self.bail(),
            },
        }
    }

    pub(super) fn host_method(&mut self, name: &str, arguments: &[Value]) -> Flow {
        let (base, rest) = (&arguments[0].shape, &arguments[1..]);
        match (self.primitive(base, name), rest) {
            (_, [Value { shape: Shape::Weights, .. }]) if name == "weighted" => {
                let (kind, moment) = owner(base);
                self.reading(Input::Weighted(kind, moment), game::Shape::Float)
            }
            (Some((input, game::Shape::Indexed(_, bound))), [index]) => {
                let index = self.as_int(index)?;
                let is_outside = self.code.compare_with(Comparison::Outside, index, bound as i64);
                self.code.push(Op::BailIf(is_outside));
                let first = self.need(input);
                Ok(self.int_column(first, Some(index)))
            }
            (Some((Input::Primitive(primitive, moment), game::Shape::Cell { is_bool, .. })), [a, b]) => {
                let [context, lane] = [Source::Context, Source::Lane].map(|source| self.code.define(Type::Int, source));
                let (primitive, is_after) =
                    (self.code.int(primitive as i64), self.code.int((moment == Moment::After).into()));
                let arguments = vec![context, primitive, is_after, lane, self.as_int(a)?, self.as_int(b)?];
                let cell = self.code.define(Type::Int, Source::Native(machine::cell as *const () as usize, arguments));
                let is_outside = self.code.compare_with(Comparison::Equal, cell, NO_ANSWER);
                self.code.push(Op::BailIf(is_outside));
                Ok(if is_bool {
                    Value::new(Shape::Bool, [self.code.compare_with(Comparison::NotEqual, cell, 0)])
                } else {
                    Value::new(Shape::Int, [cell])
                })
            }
            _ => unsupported(format!("`{name}` on {}", base.name())),
        }
    }

    /// A list such as `board.heights`, whose items can be read without building it.
    pub(super) fn flat_list(&self, base: &Shape, name: &str) -> Option<List> {
        match self.primitive(base, name).filter(|_| matches!(base, Shape::Board(_) | Shape::Step))? {
            (input, game::Shape::List(&[length])) => Some((input, length)),
            _ => None,
        }
    }

    pub(super) fn list_item(&mut self, (input, length): List, index: &Value) -> Flow {
        let length = self.code.int(length as i64);
        let (index, first) = (self.checked_index(index, length)?, self.need(input));
        Ok(self.int_column(first, Some(index)))
    }

    fn primitive(&self, base: &Shape, name: &str) -> Option<(Input, game::Shape)> {
        let (kind, moment) = owner(base);
        let primitives = &self.declarations.info.primitives;
        let index = primitives.iter().position(|primitive| primitive.kind == kind && primitive.name == name)?;
        Some((Input::Primitive(index, moment), primitives[index].shape))
    }

    /// Asks for an input to be computed, and returns its first column.
    fn need(&mut self, input: Input) -> usize {
        if !self.state.lowered.inputs.contains(&input) {
            self.state.lowered.inputs.push(input);
        }
        self.layout.first_column(input)
    }

    fn reading(&mut self, input: Input, shape: game::Shape) -> Flow {
        let column = self.need(input);
        Ok(match shape {
            game::Shape::Int => self.int_column(column, None),
            game::Shape::List(lengths) => self.list(column, lengths)?,
            game::Shape::Word(words) => {
                let index = self.int_column(column, None);
                self.word_among(words.iter().copied(), index.parts[0])
            }
            game::Shape::Bool => {
                let number = self.column(column, None);
                Value::new(Shape::Bool, [self.code.compare_with(Comparison::NotEqual, number, 0)])
            }
            _ => Value::new(Shape::Float, [self.column(column, None)]),
        })
    }

    fn list(&mut self, first: usize, lengths: &[usize]) -> Flow {
        let Some((&length, inner)) = lengths.split_first() else { return Ok(self.int_column(first, None)) };
        let items: Vec<Value> = (0..length)
            .map(|item| self.list(first + item * inner.iter().product::<usize>(), inner))
            .collect::<Flow<_>>()?;
        self.array_of(&items)
    }

    /// This lane's value in a column, or in one `further` along.
    fn column(&mut self, column: usize, further: Option<Reg>) -> Reg {
        let column = self.code.int(column as i64);
        let column = further.map_or(column, |further| self.code.binary(Binary::Add, column, further));
        let (columns, stride) = (self.context(field::COLUMNS), self.context(field::STRIDE));
        let (start, lane) =
            (self.code.binary(Binary::Multiply, column, stride), self.code.define(Type::Int, Source::Lane));
        let start = self.code.offset(columns, start, 1);
        let address = self.code.offset(start, lane, 1);
        self.code.define(Type::Float, Source::Load(address, 0))
    }

    fn int_column(&mut self, column: usize, further: Option<Reg>) -> Value {
        let float = self.column(column, further);
        let int = self.code.unary(Unary::ToInt, float);
        self.body.floats.insert(int, float);
        Value::new(Shape::Int, [int])
    }
}
