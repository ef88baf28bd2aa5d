//! Reading `board`, `step`, `ranks` and `w`.

use super::state::{Flow, Lowerer, unsupported};
use super::value::{Shape, Value};
use crate::game::{Moment, PrimitiveKind, ValueType};
use crate::script::check::hook::Hook;
use crate::script::compile::context::{self, LINE_COLUMNS, NO_ANSWER, field};
use crate::script::compile::ir::{Binary, Comparison, Op, Reg, Source, Type, Unary};
use crate::script::compile::layout::Input;

/// A primitive that is a list of integers.
pub struct List {
    input: Input,
    length: usize,
}

/// A primitive as a hook reads it.
struct Reading {
    index: usize,
    moment: Moment,
    value_type: ValueType,
}

impl Reading {
    fn input(&self) -> Input {
        Input::Primitive(self.index, self.moment)
    }
}

fn kind_of(subject: &Shape) -> PrimitiveKind {
    if matches!(subject, Shape::Board(_)) { PrimitiveKind::Board } else { PrimitiveKind::Step }
}

fn moment_of(subject: &Shape) -> Moment {
    if let Shape::Board(moment) = subject { *moment } else { Moment::After }
}

impl Lowerer<'_, '_> {
    /// A hook's first argument.
    pub(super) fn subject(&mut self, hook: Hook) -> Flow {
        match hook {
            Hook::Reward => Ok(Value::new(Shape::Step, [])),
            Hook::Lines(_) => {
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
                let plot = self.context(field::PLOT);
                let names = self.declarations.plots.iter().map(|plot| plot.name.as_str());
                Ok(self.word_among([""].into_iter().chain(names), plot))
            }
            (Shape::Weights, _) => {
                let Some(&slot) = self.declarations.declared.get(name) else { return self.bail() };
                if !self.state.lowered.weights_read.contains(&slot) {
                    self.state.lowered.weights_read.push(slot);
                }
                let weights = self.context(field::WEIGHTS);
                Ok(Value::new(Shape::Float, [self.code.define(Type::Float, Source::Read(weights, slot))]))
            }
            _ => match self.primitive(base, name) {
                Some(found) if found.value_type.arity().is_none() => self.read(found.input(), found.value_type),
                _ => self.bail(),
            },
        }
    }

    pub(super) fn host_method(&mut self, name: &str, arguments: &[Value]) -> Flow {
        let base = &arguments[0].shape;
        let rest = &arguments[1..];
        if name == "weighted" && matches!(rest, [Value { shape: Shape::Weights, .. }]) {
            return self.read(Input::Weighted(kind_of(base), moment_of(base)), ValueType::Float);
        }
        let refusal = || unsupported(format!("`{name}` on {}", base.name()));
        let Some(found) = self.primitive(base, name) else { return refusal() };
        match (found.value_type, rest) {
            (ValueType::Indexed { bound, .. }, [index]) => {
                let index = self.as_int(index)?;
                let is_outside = self.code.compare_with(Comparison::Outside, index, bound as i64);
                self.code.push(Op::BailIf(is_outside));
                let first = self.need(found.input());
                Ok(self.int_column(first, Some(index)))
            }
            (ValueType::Cell { is_bool, .. }, [a, b]) => {
                let cell = self.cell(&found, a, b)?;
                if is_bool {
                    return Ok(Value::new(Shape::Bool, [self.code.compare_with(Comparison::NotEqual, cell, 0)]));
                }
                Ok(Value::new(Shape::Int, [cell]))
            }
            _ => refusal(),
        }
    }

    /// Cells are not kept in columns: the code asks the batch for each.
    fn cell(&mut self, reading: &Reading, a: &Value, b: &Value) -> Flow<Reg> {
        let Some(primitive) = self.declarations.primitives.source(reading.index).in_game() else {
            return self.bail();
        };
        let arguments = vec![
            self.code.define(Type::Int, Source::Context),
            self.code.int(primitive as i64),
            self.code.int((reading.moment == Moment::After).into()),
            self.code.define(Type::Int, Source::Lane),
            self.as_int(a)?,
            self.as_int(b)?,
        ];
        let cell = self.code.define(Type::Int, Source::Native(context::cell as *const () as usize, arguments));
        let is_outside = self.code.compare_with(Comparison::Equal, cell, NO_ANSWER);
        self.code.push(Op::BailIf(is_outside));
        Ok(cell)
    }

    /// A list such as `board.heights`, whose items can be read without building it.
    pub(super) fn flat_list(&self, base: &Shape, name: &str) -> Option<List> {
        if !matches!(base, Shape::Board(_) | Shape::Step) {
            return None;
        }
        let found = self.primitive(base, name)?;
        match found.value_type {
            ValueType::List(&[length]) => Some(List { input: found.input(), length }),
            _ => None,
        }
    }

    pub(super) fn list_item(&mut self, list: List, index: &Value) -> Flow {
        let length = self.code.int(list.length as i64);
        let index = self.checked_index(index, length)?;
        let first = self.need(list.input);
        Ok(self.int_column(first, Some(index)))
    }

    fn primitive(&self, base: &Shape, name: &str) -> Option<Reading> {
        let primitives = &self.declarations.primitives;
        let index = primitives.index_of(kind_of(base), name)?;
        Some(Reading { index, moment: moment_of(base), value_type: primitives[index].value_type })
    }

    /// Asks for an input to be computed, and returns its first column.
    fn need(&mut self, input: Input) -> usize {
        if !self.state.lowered.inputs.contains(&input) {
            self.state.lowered.inputs.push(input);
        }
        self.layout.first_column(input)
    }

    fn read(&mut self, input: Input, value_type: ValueType) -> Flow {
        let column = self.need(input);
        Ok(match value_type {
            ValueType::Int => self.int_column(column, None),
            ValueType::List(lengths) => self.list(column, lengths)?,
            ValueType::Word(words) => {
                let index = self.int_column(column, None);
                self.word_among(words.iter().copied(), index.parts[0])
            }
            ValueType::Bool => {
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
        let columns = self.context(field::COLUMNS);
        let stride = self.context(field::STRIDE);
        let start = self.code.binary(Binary::Multiply, column, stride);
        let lane = self.code.define(Type::Int, Source::Lane);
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
