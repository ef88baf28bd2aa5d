//! Reading `board` and `step`: from the batch's columns for the lane that is being scored, or else by a handle.

use plotwright_core::{INEXACT_FROM, Moment, PrimitiveKind, StateLayout, ValueType};
use plotwright_language::{Expr, NAME, STATE};

use super::state::{Flow, Lowerer, Want, unsupported};
use super::value::Value;
use crate::context::field;
use crate::ir::{Binary, Comparison, Op, Reg, Source, Type, Unary};
use crate::rule_signature::shape_of_state;
use crate::{Handle, Input, Shape, natives};

/// Each column that is read gets code of its own to fetch an integer that its float has rounded. In a longer list that
/// would be too much code, and such an integer is left to the interpreter.
const MOST_COLUMNS_WITH_A_SLOW_PATH: usize = 16;

/// A primitive, and the board or step that it is read of.
pub struct Reading {
    subject: Value,
    index: usize,
    value_type: ValueType,
}

fn kind_of(subject: &Value) -> PrimitiveKind {
    if subject.shape.is_board() { PrimitiveKind::Board } else { PrimitiveKind::Step }
}

/// `None` if it is held by a handle.
fn moment_in_lane(subject: &Value) -> Option<Moment> {
    match subject.shape {
        Shape::Board(moment) => Some(moment),
        Shape::Step => Some(Moment::After),
        _ => None,
    }
}

impl Lowerer<'_, '_> {
    pub(super) fn host_property(&mut self, site: &Expr, subject: &Value, name: &str) -> Flow {
        let declarations = self.declarations;
        if let Some(layout) = &declarations.game.state {
            match name {
                STATE if subject.shape.is_board() => return self.state_of(subject, layout),
                NAME if subject.shape.is_step() => {
                    let arguments = self.whereabouts(subject);
                    return Ok(Value::new(Shape::Word, [self.answer_of(natives::move_name as *const (), &arguments)]));
                }
                _ => {}
            }
        }
        match (&subject.shape, name) {
            (Shape::Step, "board") => Ok(Value::new(Shape::Board(Moment::After), [])),
            (Shape::Step, "before") => Ok(Value::new(Shape::Board(Moment::Before), [])),
            (Shape::Step, "depth") => Ok(Value::int(self.context(field::DEPTH))),
            (Shape::HeldStep, "board") => Ok(Value::new(Shape::HeldBoard, [subject.parts[0]])),
            (Shape::HeldStep, "before") => {
                Ok(Value::new(Shape::HeldBoard, [self.code.plus(subject.parts[0], -Handle::AFTER)]))
            }
            (Shape::HeldStep, "depth") => {
                Ok(Value::int(self.answer_of(natives::held_depth as *const (), &subject.parts)))
            }
            _ => match self.reading(subject, name) {
                Some(reading) if self.declarations.primitives.source(reading.index).is_function() => {
                    self.own_primitive(site, subject, reading.index)
                }
                Some(reading) if reading.value_type.arity().is_none() => self.read(&reading),
                _ => self.bail(),
            },
        }
    }

    pub(super) fn host_method(&mut self, site: &Expr, name: &str, subject: &Value, rest: &[Value]) -> Flow {
        match (name, rest) {
            ("weighted", [Value { shape: Shape::Weights, .. }]) => return self.weighted(site, subject),
            ("moves", [] | [_]) if subject.shape.is_board() => return self.moves(subject, rest.first()),
            ("sample", []) if subject.shape.is_board() => return self.sample(subject),
            _ => {}
        }
        let refusal = || unsupported(format!("`{name}` on {}", subject.shape.name()));
        let Some(reading) = self.reading(subject, name) else { return refusal() };
        match (reading.value_type, rest) {
            (ValueType::Indexed { bound, .. }, [index]) => {
                let index = self.as_int(index)?;
                let is_outside = self.code.compare_with(Comparison::Outside, index, bound as i64);
                self.code.push(Op::BailIf(is_outside));
                Ok(self.int_of(&reading, 0, Some(index)))
            }
            (ValueType::Cell { is_bool, parameters }, _) if parameters.len() == rest.len() => {
                let cell = self.cell(subject, moment_in_lane(subject), reading.index, rest)?;
                if is_bool {
                    return Ok(Value::boolean(self.code.compare_with(Comparison::NotEqual, cell, 0)));
                }
                Ok(Value::int(cell))
            }
            _ => refusal(),
        }
    }

    fn state_of(&mut self, board: &Value, layout: &StateLayout) -> Flow {
        let [handle, is_held] = self.whereabouts(board);
        let layout_id = self.code.int(layout.id() as i64);
        let address = self.answer_of(natives::state as *const (), &[handle, is_held, layout_id]);
        // A batch that is held may be let go of before the value is.
        let is_borrowed = moment_in_lane(board).is_none();
        self.owned(Value { is_borrowed, ..Value::new(shape_of_state(layout), [address]) })
    }

    /// A handle, and whether its batch is held rather than the one that is being scored.
    fn whereabouts(&mut self, subject: &Value) -> [Reg; 2] {
        let Some(moment) = moment_in_lane(subject) else { return [subject.parts[0], self.code.int(1)] };
        let first = self.code.int(Handle::new(0, 0, moment).0);
        let lane = self.code.define(Type::Int, Source::Lane);
        [self.step_handle(first, lane), self.code.int(0)]
    }

    /// Calls the script's function. What it returns is checked, and is otherwise as it is.
    fn own_primitive(&mut self, site: &Expr, subject: &Value, index: usize) -> Flow {
        let Some(function) = self.declarations.primitives.function_in(index, &self.script.syntax) else {
            return self.bail();
        };
        let mut arguments = vec![subject.clone(), Value::new(Shape::Weights, [])];
        arguments.truncate(function.parameters.len());
        let key = self.key(site, usize::MAX - index);
        let result = self.through_library(|this| this.call_function(function, key, None, arguments, Want::Value))?;
        let result = self.present(&result)?;
        self.as_score(&result)?;
        Ok(result)
    }

    /// The sum of the columns, and then of each function that has a weight.
    fn weighted(&mut self, site: &Expr, subject: &Value) -> Flow {
        let kind = kind_of(subject);
        let of_columns = match moment_in_lane(subject) {
            Some(moment) => {
                let column = self.need(Input::Weighted(kind, moment));
                self.column(column, None)
            }
            None => {
                let is_step = self.code.int((kind == PrimitiveKind::Step).into());
                self.number_of(natives::held_weighted as *const (), &[subject.parts[0], is_step])
            }
        };
        let sum = self.code.var(Type::Float);
        self.code.push(Op::Set(sum, of_columns));
        for index in self.declarations.primitives.functions_of(kind) {
            let next = self.code.label();
            let weight = self.weight_in(index);
            let counts = self.code.compare_with(Comparison::NotEqual, weight, 0);
            self.code.only_if(counts, next);
            let reading = self.own_primitive(site, subject, index).and_then(|value| self.as_score(&value));
            if let Some(reading) = self.catch(reading)? {
                let so_far = self.code.get(sum);
                let product = self.code.binary(Binary::Multiply, weight, reading);
                let total = self.code.binary(Binary::Add, so_far, product);
                self.code.push(Op::Set(sum, total));
            }
            self.code.push(Op::Label(next));
        }
        Ok(Value::float(self.code.get(sum)))
    }

    /// An item of a list such as `board.heights`, read without building it. `None` if it is no such list.
    pub(super) fn list_item(&mut self, subject: &Value, name: &str, index: &Value) -> Option<Flow> {
        let reading = self.reading(subject, name)?;
        let ValueType::List(&[length]) = reading.value_type else { return None };
        let length = self.code.int(length as i64);
        Some(self.checked_index(index, length).map(|index| self.int_of(&reading, 0, Some(index))))
    }

    fn reading(&self, subject: &Value, name: &str) -> Option<Reading> {
        let primitives = &self.declarations.primitives;
        let index = primitives.index_of(kind_of(subject), name)?;
        Some(Reading { subject: subject.clone(), index, value_type: primitives[index].value_type })
    }

    /// Asks for an input to be computed, and returns its first column.
    fn need(&mut self, input: Input) -> usize {
        if !self.state.lowered.inputs.contains(&input) {
            self.state.lowered.inputs.push(input);
        }
        self.layout.first_column(input)
    }

    fn read(&mut self, reading: &Reading) -> Flow {
        if let Some(square) = self.declarations.square
            && self.declarations.primitives.source(reading.index).in_game() == Some(square.side_primitive)
        {
            return Ok(self.literal(Shape::Int, square.side as i64));
        }
        Ok(match reading.value_type {
            ValueType::Int => self.int_of(reading, 0, None),
            ValueType::List(lengths) => self.list(reading, 0, lengths)?,
            ValueType::Word(words) => self.word_of(reading, words, 0, None),
            ValueType::Words { words, most } => self.words_of(reading, words, most)?,
            ValueType::Bool => {
                let number = self.float_of(reading, 0, None);
                Value::boolean(self.code.compare_with(Comparison::NotEqual, number, 0))
            }
            _ => Value::float(self.float_of(reading, 0, None)),
        })
    }

    fn list(&mut self, reading: &Reading, first: usize, lengths: &[usize]) -> Flow {
        let Some((&length, inner)) = lengths.split_first() else { return Ok(self.int_of(reading, first, None)) };
        let items: Vec<Value> = (0..length)
            .map(|item| self.list(reading, first + item * inner.iter().product::<usize>(), inner))
            .collect::<Flow<_>>()?;
        self.array_of(&items)
    }

    fn words_of(&mut self, reading: &Reading, words: &[&str], most: usize) -> Flow {
        let shape = Shape::array(Shape::Word, most);
        let array = self.allocate(shape.cells())?;
        let length = self.int_of(reading, 0, None).parts[0];
        let is_too_long = self.code.compare_with(Comparison::Outside, length, most as i64 + 1);
        self.code.ops.extend([Op::BailIf(is_too_long), Op::Store(array, 0, length)]);
        let counter = self.count_to(length);
        let word = self.word_of(reading, words, 1, Some(counter.index));
        let address = self.item_address(array, &Shape::Word, counter.index);
        self.code.push(Op::Store(address, 0, word.parts[0]));
        self.next_count(&counter);
        Ok(Value::new(shape, [array]))
    }

    fn word_of(&mut self, reading: &Reading, words: &[&str], column: usize, further: Option<Reg>) -> Value {
        let index = self.int_of(reading, column, further);
        self.word_among(words.iter().copied(), index.parts[0])
    }

    fn int_of(&mut self, reading: &Reading, column: usize, further: Option<Reg>) -> Value {
        let number = self.float_of(reading, column, further);
        let in_game = self.declarations.primitives.source(reading.index).in_game();
        let (Some(in_game), true) = (in_game, self.declarations.game.has_wide_integers) else {
            return self.whole_number(number);
        };
        let size = self.code.unary(Unary::Abs, number);
        let limit = self.code.float(INEXACT_FROM);
        let is_rounded = self.code.compare(Comparison::AtMost, limit, size);
        if reading.value_type.columns() > MOST_COLUMNS_WITH_A_SLOW_PATH {
            self.code.push(Op::BailIf(is_rounded));
            return self.whole_number(number);
        }
        let int = self.code.var(Type::Int);
        let converted = self.code.unary(Unary::ToInt, number);
        self.code.push(Op::Set(int, converted));
        let done = self.code.label();
        self.code.only_if(is_rounded, done);
        let [handle, is_held] = self.whereabouts(&reading.subject);
        let arguments = [handle, is_held, self.code.int(in_game as i64), self.column_number(column, further)];
        let exact = self.answer_of(natives::exact as *const (), &arguments);
        self.code.ops.extend([Op::Set(int, exact), Op::Label(done)]);
        let int = self.code.get(int);
        self.body.floats.insert(int, number);
        Value::int(int)
    }

    /// The value in one of a primitive's columns, or in one `further` along.
    fn float_of(&mut self, reading: &Reading, column: usize, further: Option<Reg>) -> Reg {
        if let Some(moment) = moment_in_lane(&reading.subject) {
            let first = self.need(Input::Primitive(reading.index, moment));
            return self.column(first + column, further);
        }
        let primitive = self.code.int(reading.index as i64);
        if reading.value_type.columns() == 1
            && let Some(in_game) = self.declarations.primitives.source(reading.index).in_game()
        {
            let in_game = self.code.int(in_game as i64);
            return self.number_of(natives::held_value as *const (), &[reading.subject.parts[0], primitive, in_game]);
        }
        let column = self.column_number(column, further);
        self.number_of(natives::held_column as *const (), &[reading.subject.parts[0], primitive, column])
    }

    /// This lane's value in a column of the layout.
    pub(super) fn column(&mut self, column: usize, further: Option<Reg>) -> Reg {
        let column = self.column_number(column, further);
        let columns = self.context(field::INPUT);
        let stride = self.context(field::STRIDE);
        let start = self.code.binary(Binary::Multiply, column, stride);
        let lane = self.code.define(Type::Int, Source::Lane);
        let start = self.code.offset(columns, start, 1);
        let address = self.code.offset(start, lane, 1);
        self.code.define(Type::Float, Source::Load(address, 0))
    }

    fn column_number(&mut self, column: usize, further: Option<Reg>) -> Reg {
        let column = self.code.int(column as i64);
        further.map_or(column, |further| self.code.binary(Binary::Add, column, further))
    }

    pub(super) fn whole_number(&mut self, float: Reg) -> Value {
        let int = self.code.unary(Unary::ToInt, float);
        self.body.floats.insert(int, float);
        Value::int(int)
    }
}
