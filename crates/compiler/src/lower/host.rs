//! Lowers reads of `board` and `step`. The lane being scored is read from columns, and any other through its handle.

use plotwright_core::{INEXACT_FROM, Moment, PrimitiveKind, StateLayout, ValueType};
use plotwright_language::{Expr, NAME, STATE};

use super::calls::Call;
use super::state::{Flow, Lowerer, Value, unsupported};
use crate::context::field;
use crate::ir::{Binary, Comparison, Op, Reg, Source, Type, Unary};
use crate::rule_signature::shape_of_state;
use crate::{Handle, Input, Shape, natives};

/// An integer too large for its `f64` column is fetched again exactly, by a slow path that is emitted per column. For a
/// primitive with more columns than this that would be too much code, so it bails instead.
const MOST_COLUMNS_WITH_A_SLOW_PATH: usize = 16;

/// A primitive, and the board or step to read it from.
pub struct PrimitiveRead {
    subject: Value,
    index: usize,
    value_type: ValueType,
}

fn kind_of(subject: &Value) -> PrimitiveKind {
    if subject.shape.is_board() { PrimitiveKind::Board } else { PrimitiveKind::Step }
}

/// Whether the subject is before or after the move being scored. Returns `None` if it is held by a handle.
pub fn moment_in_lane(subject: &Value) -> Option<Moment> {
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
                    let arguments = self.handle_and_is_held(subject);
                    return Ok(Value::new(Shape::Word, [self.native_int(natives::move_name as *const (), &arguments)]));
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
                Ok(Value::int(self.native_int(natives::held_depth as *const (), &subject.parts)))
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
                self.code.bail_if_with(Comparison::Outside, index, bound as i64);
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
        if self.code.has_lanes && moment_in_lane(board) == Some(Moment::Before) {
            // All the lanes share this state, so it is looked up once for the batch.
            self.state.lowered.state_before = Some(layout.id());
            let address = self.context(field::STATE_BEFORE);
            self.code.bail_if_with(Comparison::Equal, address, natives::NO_ANSWER);
            return Ok(Value::new(shape_of_state(layout), [address]));
        }
        let [handle, is_held] = self.handle_and_is_held(board);
        let layout_id = self.code.int(layout.id() as i64);
        let address = self.native_int(natives::state as *const (), &[handle, is_held, layout_id]);
        // A held batch may be freed while the state is still in use, so its state must be copied.
        let is_borrowed = moment_in_lane(board).is_none();
        self.owned(Value { is_borrowed, ..Value::new(shape_of_state(layout), [address]) })
    }

    /// The subject's handle, and a flag that is 1 if it is held and 0 if it is in the batch being scored.
    fn handle_and_is_held(&mut self, subject: &Value) -> [Reg; 2] {
        let Some(moment) = moment_in_lane(subject) else { return [subject.parts[0], self.code.int(1)] };
        [self.lane_handle(moment), self.code.int(0)]
    }

    /// Calls a primitive that the script defines. The result must be a valid score, but keeps its own type.
    fn own_primitive(&mut self, site: &Expr, subject: &Value, index: usize) -> Flow {
        let Some(function) = self.declarations.primitives.function_in(index, &self.script.syntax) else {
            return self.bail();
        };
        let mut arguments = vec![subject.clone(), Value::new(Shape::Weights, [])];
        arguments.truncate(function.parameters.len());
        let call = Call::plain(self.key(site, usize::MAX - index), arguments);
        let result = self.through_library(|this| this.call_function(function, call))?;
        let result = self.present(&result)?;
        self.as_score(&result)?;
        Ok(result)
    }

    /// Lowers `weighted(w)`: the precomputed weighted sum, plus each script-defined primitive times its weight.
    fn weighted(&mut self, site: &Expr, subject: &Value) -> Flow {
        let kind = kind_of(subject);
        let of_columns = match moment_in_lane(subject) {
            Some(moment) => {
                let column = self.need(Input::Weighted(kind, moment));
                self.column(column, None)
            }
            None => {
                let is_step = self.code.int((kind == PrimitiveKind::Step).into());
                self.native_float(natives::held_weighted as *const (), &[subject.parts[0], is_step])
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

    /// Reads an item of a list like `board.heights` without building the list. Returns `None` for other properties.
    pub(super) fn list_item(&mut self, subject: &Value, name: &str, index: &Value) -> Option<Flow> {
        let reading = self.reading(subject, name)?;
        let ValueType::List(&[length]) = reading.value_type else { return None };
        let length = self.code.int(length as i64);
        Some(self.checked_index(index, length).map(|index| self.int_of(&reading, 0, Some(index))))
    }

    fn reading(&self, subject: &Value, name: &str) -> Option<PrimitiveRead> {
        let primitives = &self.declarations.primitives;
        let index = primitives.index_of(kind_of(subject), name)?;
        Some(PrimitiveRead { subject: subject.clone(), index, value_type: primitives[index].value_type })
    }

    /// Asks for an input to be computed, and returns its first column.
    fn need(&mut self, input: Input) -> usize {
        if !self.state.lowered.inputs.contains(&input) {
            self.state.lowered.inputs.push(input);
        }
        self.layout.first_column(input)
    }

    fn read(&mut self, reading: &PrimitiveRead) -> Flow {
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

    fn list(&mut self, reading: &PrimitiveRead, first: usize, lengths: &[usize]) -> Flow {
        let Some((&length, inner)) = lengths.split_first() else { return Ok(self.int_of(reading, first, None)) };
        let items: Vec<Value> = (0..length)
            .map(|item| self.list(reading, first + item * inner.iter().product::<usize>(), inner))
            .collect::<Flow<_>>()?;
        self.array_of(&items)
    }

    fn words_of(&mut self, reading: &PrimitiveRead, words: &[&str], most: usize) -> Flow {
        let shape = Shape::array(Shape::Word, most);
        let array = self.allocate(&shape)?;
        let length = self.int_of(reading, 0, None).parts[0];
        let is_too_long = self.code.compare_with(Comparison::Outside, length, most as i64 + 1);
        self.code.ops.extend([Op::BailIf(is_too_long), Op::Store(array, 0, length)]);
        self.fill_items(array, length, |this, index| this.word_of(reading, words, 1, Some(index)).parts[0]);
        Ok(Value::new(shape, [array]))
    }

    fn word_of(&mut self, reading: &PrimitiveRead, words: &[&str], column: usize, offset: Option<Reg>) -> Value {
        let index = self.int_of(reading, column, offset);
        self.word_among(words.iter().copied(), index.parts[0])
    }

    fn int_of(&mut self, reading: &PrimitiveRead, column: usize, offset: Option<Reg>) -> Value {
        let number = self.float_of(reading, column, offset);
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
        let [handle, is_held] = self.handle_and_is_held(&reading.subject);
        let arguments = [handle, is_held, self.code.int(in_game as i64), self.column_number(column, offset)];
        let exact = self.native_int(natives::exact as *const (), &arguments);
        self.code.ops.extend([Op::Set(int, exact), Op::Label(done)]);
        let int = self.code.get(int);
        self.body.floats.insert(int, number);
        Value::int(int)
    }

    /// Reads a primitive's column number `column`, plus the run-time `offset` if there is one.
    fn float_of(&mut self, reading: &PrimitiveRead, column: usize, offset: Option<Reg>) -> Reg {
        if let Some(moment) = moment_in_lane(&reading.subject) {
            let first = self.need(Input::Primitive(reading.index, moment));
            return self.column(first + column, offset);
        }
        let handle = reading.subject.parts[0];
        let primitive = self.code.int(reading.index as i64);
        if reading.value_type.columns() == 1
            && let Some(in_game) = self.declarations.primitives.source(reading.index).in_game()
        {
            let in_game = self.code.int(in_game as i64);
            return self.native_float(natives::held_value as *const (), &[handle, primitive, in_game]);
        }
        let column = self.column_number(column, offset);
        self.native_float(natives::held_column as *const (), &[handle, primitive, column])
    }

    /// This lane's value in a column of the layout.
    pub(super) fn column(&mut self, column: usize, offset: Option<Reg>) -> Reg {
        let column = self.column_number(column, offset);
        let columns = self.context(field::INPUT);
        let stride = self.context(field::STRIDE);
        let start = self.code.binary(Binary::Multiply, column, stride);
        let lane = self.code.define(Type::Int, Source::Lane);
        let start = self.code.offset(columns, start, 1);
        let address = self.code.offset(start, lane, 1);
        self.code.define(Type::Float, Source::Load(address, 0))
    }

    fn column_number(&mut self, column: usize, offset: Option<Reg>) -> Reg {
        let column = self.code.int(column as i64);
        offset.map_or(column, |offset| self.code.binary(Binary::Add, column, offset))
    }

    pub(super) fn whole_number(&mut self, float: Reg) -> Value {
        let int = self.code.unary(Unary::ToInt, float);
        self.body.floats.insert(int, float);
        Value::int(int)
    }
}
