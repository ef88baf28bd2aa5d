//! Lowers a scripted game's functions. A result of the wrong type bails, so that the interpreter reports the error.

use plotwright_core::{StateField, StateLayout, limits};
use plotwright_language::{Expr, Function, Kind};

use super::effects::changed_in;
use super::state::{Flow, Lowerer, Pointer, Target, Value};
use crate::context::field;
use crate::ir::{Binary, CELL_BYTES, Comparison, Op, Reg, Source, Type};
use crate::rule_signature::shape_of_state;
use crate::{Fusion, Returns, RuleSignature, Shape};

impl<'a> Lowerer<'a, '_> {
    pub(super) fn for_one_rule(&mut self, signature: RuleSignature<'_>, function: &'a Function) -> Flow<()> {
        let input = self.context(field::INPUT);
        let state = self.load(input, &shape_of_state(signature.layout))?;
        let mut argument = Value::int(self.context(field::ARGUMENT));
        if let Some(seats) = signature.joint_moves {
            argument.shape = Shape::fixed_array(Shape::optional(Shape::Int), seats);
            self.state.lowered.joint_cells = argument.shape.cells();
        }
        let arguments = vec![state, argument];
        let out = self.context(field::OUT);
        if let Fusion::Sum(terms) = signature.fusion {
            return self.weighted_sum(terms, &arguments, out);
        }
        if signature.returns == Returns::State {
            self.body.spare_result = Some(Pointer { address: out, shape: shape_of_state(signature.layout) });
        }
        let result = self.call_rule(function, signature.returns, arguments)?;
        self.body.spare_result = None;
        self.state.lowered.result = result.shape.clone();
        match signature.returns {
            Returns::State => {
                let next_list = self.code.var(Type::Int);
                let end = self.code.plus(out, signature.layout.cells() as i64 * CELL_BYTES);
                self.code.push(Op::Set(next_list, end));
                self.body.next_list = Some(next_list);
                self.write_part(out, signature.layout, &result)?;
            }
            Returns::Hash => {
                let hash = self.hash_of(&result)?;
                self.code.push(Op::Store(out, 0, hash));
            }
            Returns::Moves => self.write_moves(out, &result)?,
            Returns::Integer | Returns::Measure => self.write_part(out, &StateLayout::Int, &result)?,
            Returns::Number => {
                let number = self.as_score(&result)?;
                self.code.push(Op::Store(out, 0, number));
            }
            Returns::Numbers(count) => self.write_numbers(out, count, &result)?,
            Returns::Word if result.shape.is_text() => self.code.push(Op::Store(out, 0, result.parts[0])),
            Returns::Word => return self.bail(),
        }
        if let Fusion::Step { moves, to_move } = signature.fusion {
            // A parameter that the function changes is copied on the way in.
            let changed = changed_in(&function.body, &self.script.syntax);
            self.state.lowered.can_run_in_place = signature.layout.last_list().is_none()
                && function.parameters.first().is_some_and(|it| changed.contains(&**it));
            return self.write_turn(Value::new(shape_of_state(signature.layout), [out]), moves, to_move);
        }
        self.code.push(Op::Finish);
        Ok(())
    }

    pub(super) fn call_rule(&mut self, function: &'a Function, returns: Returns, arguments: Vec<Value>) -> Flow {
        self.body.ranges_to_list = if returns == Returns::Moves { ranges_beside_arrays(function) } else { Vec::new() };
        if returns == Returns::Hash {
            add_results(&function.body, &mut self.body.tuples);
        }
        let result = self.inline_entry(function, arguments)?;
        self.present(&result)
    }

    pub(super) fn write_part(&mut self, out: Reg, layout: &StateLayout, value: &Value) -> Flow<()> {
        let value = self.present(value)?;
        match (layout, &value.shape) {
            (_, shape) if shape.is_dense() && *shape == shape_of_state(layout) => self.copy(out, shape, &value)?,
            (StateLayout::Int, Shape::Number) => {
                let int = self.as_int(&value)?;
                self.code.push(Op::Store(out, 0, int));
            }
            (StateLayout::Array(item, length), Shape::Array(..)) => {
                let length = self.exact_length(&value, *length);
                self.write_items(out, item, &value, length)?;
            }
            (StateLayout::List(item), Shape::Array(..)) => self.write_list(out, item, &value)?,
            (StateLayout::Map(fields), Shape::Map(own))
                if fields.iter().map(|field| &field.name).eq(own.iter().map(|field| &field.name)) =>
            {
                self.write_fields(out, fields, &value)?;
            }
            _ => return self.bail(),
        }
        Ok(())
    }

    fn write_fields(&mut self, mut out: Reg, fields: &[StateField], map: &Value) -> Flow<()> {
        for field in fields {
            let part = self.field(map, &field.name)?;
            self.write_part(out, &field.layout, &part)?;
            out = self.code.plus(out, field.layout.cells() as i64 * CELL_BYTES);
        }
        Ok(())
    }

    fn write_list(&mut self, out: Reg, item: &StateLayout, list: &Value) -> Flow<()> {
        let (Some(next_list), Target::Rule(signature, _)) = (self.body.next_list, self.target) else {
            return self.bail();
        };
        let start = self.code.get(next_list);
        let length = self.length(list);
        let end = self.item_address(start, &shape_of_state(item), length);
        let whole = self.context(field::OUT);
        let most = self.code.plus(whole, signature.cells_of_result() as i64 * CELL_BYTES);
        self.code.bail_if(Comparison::Less, most, end);
        let distance = self.code.binary(Binary::Subtract, start, out);
        self.code.ops.extend([Op::Store(out, 0, distance), Op::Set(next_list, end)]);
        self.charge_for(list);
        self.write_items(start, item, list, length)
    }

    /// Writes an array's length and items to `out`, which must have space for `length` items.
    fn write_items(&mut self, out: Reg, item: &StateLayout, array: &Value, length: Reg) -> Flow<()> {
        self.code.push(Op::Store(out, 0, length));
        if let Shape::Array(own, ..) = &array.shape
            && own.is_dense()
            && **own == shape_of_state(item)
        {
            let first = self.code.int(0);
            return self.copy_items(array, out, own, first);
        }
        let counter = self.begin_loop(length);
        let to = self.item_address(out, &shape_of_state(item), counter.index);
        // An always-empty array has no item type, so its loop body diverges. That is harmless, as it never runs.
        let written = self.item(array, counter.index).and_then(|value| self.write_part(to, item, &value));
        self.catch(written)?;
        self.end_loop(&counter);
        Ok(())
    }

    pub(super) fn write_moves(&mut self, out: Reg, moves: &Value) -> Flow<()> {
        match &moves.shape {
            Shape::Array(item, ..) if **item == Shape::Int => {
                let length = self.length_within(moves, limits::LEGAL_MOVES);
                let [to, from] = [out, moves.parts[0]].map(|array| self.code.plus(array, CELL_BYTES));
                // A few moves are quicker to copy if their number is fixed, and the spare ones are never read.
                let count = self.code.define(Type::Int, Source::RoundedUp(length, from));
                self.code.ops.extend([Op::Store(out, 0, length), Op::Copy(to, from, count)]);
                Ok(())
            }
            Shape::Array(..) => {
                let length = self.length_within(moves, limits::LEGAL_MOVES);
                self.write_items(out, &StateLayout::Int, moves, length)
            }
            Shape::Range => {
                self.write_range(out, moves, limits::LEGAL_MOVES);
                Ok(())
            }
            _ => self.bail(),
        }
    }

    /// Writes a range's integers as an array. The code bails if there are more than `most`.
    fn write_range(&mut self, out: Reg, range: &Value, most: usize) {
        let length = self.int_arithmetic(Binary::Subtract, range.parts[1], range.parts[0], None);
        let is_unfit = self.code.compare_with(Comparison::Outside, length, most as i64 + 1);
        self.code.ops.extend([Op::BailIf(is_unfit), Op::Store(out, 0, length)]);
        self.fill_items(out, length, |this, index| this.code.binary(Binary::Add, range.parts[0], index));
    }

    pub(super) fn is_range_to_list(&self, expr: &Expr) -> bool {
        self.body.frames.len() == 1 && self.body.ranges_to_list.iter().any(|&range| std::ptr::eq(range, expr))
    }

    pub(super) fn listed(&mut self, range: Value) -> Flow {
        if range.shape != Shape::Range {
            return Ok(range);
        }
        let length = self.length(&range);
        let shape = self.room_for_each(&range, Shape::Int);
        let array = self.new_array(shape, length)?;
        self.fill_items(array.parts[0], length, |this, index| this.code.binary(Binary::Add, range.parts[0], index));
        Ok(array)
    }

    fn write_numbers(&mut self, out: Reg, count: usize, array: &Value) -> Flow<()> {
        if !matches!(&array.shape, Shape::Array(item, ..) if matches!(**item, Shape::Int | Shape::Bool)) {
            return self.bail();
        }
        let length = self.exact_length(array, count);
        let counter = self.begin_loop(length);
        let item = self.item(array, counter.index)?;
        let number = if item.shape == Shape::Bool {
            let [one, zero] = [1, 0].map(|number| self.code.int(number));
            self.code.select(item.parts[0], one, zero)
        } else {
            self.as_int(&item)?
        };
        let to = self.code.offset(out, counter.index, 1);
        self.code.push(Op::Store(to, 0, number));
        self.end_loop(&counter);
        Ok(())
    }

    fn exact_length(&mut self, array: &Value, wanted: usize) -> Reg {
        let length = self.length(array);
        self.code.bail_if_with(Comparison::NotEqual, length, wanted as i64);
        self.code.int(wanted as i64)
    }

    fn length_within(&mut self, array: &Value, most: usize) -> Reg {
        let length = self.length(array);
        self.code.check_capacity(length, most);
        length
    }
}

/// Finds the returned ranges that must become arrays to match other branches, as in `if is_over { [] } else { 1..=3 }`.
fn ranges_beside_arrays(function: &Function) -> Vec<&Expr> {
    let mut results = Vec::new();
    add_results(&function.body, &mut results);
    function.body.walk(&mut |expr| {
        if let Kind::Return(Some(value)) = &expr.kind {
            add_results(value, &mut results);
        }
    });
    let is_range = |expr: &&Expr| matches!(&expr.kind, Kind::Call(name, _) if name == ".." || name == "..=");
    if results.iter().all(is_range) { Vec::new() } else { results.into_iter().filter(is_range).collect() }
}

/// Collects the tail expressions of `expr`: those whose value can become its value.
fn add_results<'a>(expr: &'a Expr, results: &mut Vec<&'a Expr>) {
    match &expr.kind {
        Kind::Block(statements) => statements.last().into_iter().for_each(|last| add_results(last, results)),
        Kind::If(parts) => parts[1..].iter().for_each(|branch| add_results(branch, results)),
        Kind::Switch(switch) => switch.arms.iter().for_each(|[_, body]| add_results(body, results)),
        Kind::Return(_) => {}
        _ => results.push(expr),
    }
}
