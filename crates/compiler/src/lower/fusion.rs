//! Lowers several of a game's functions as one. See `Fusion`.

use plotwright_core::{StateLayout, limits};
use plotwright_language::Function;

use super::state::{Flow, Lowerer, Value, unsupported};
use crate::context::field;
use crate::ir::{Binary, CELL_BYTES, Comparison, Op, Reg, Source, Type};
use crate::{Returns, Shape, TURN_HEADER};

impl<'a> Lowerer<'a, '_> {
    /// The rest of a step, once `play` has written `state`.
    pub(super) fn write_turn(&mut self, state: Value, moves: &str, to_move: Option<&str>) -> Flow<()> {
        let turn = self.context(field::TURN);
        let legal = self.call_rule(self.rule_named(moves, 1)?, Returns::Moves, vec![state.clone()])?;
        let most = if let Shape::Array(_, capacity, _) = legal.shape { capacity } else { limits::LEGAL_MOVES };
        self.state.lowered.turn_cells = TURN_HEADER + most.min(limits::LEGAL_MOVES);
        let list = self.code.plus(turn, CELL_BYTES);
        self.write_moves(list, &legal)?;

        let count = self.code.define(Type::Int, Source::Load(list, 0));
        let has_moves = self.code.compare_with(Comparison::NotEqual, count, 0);
        let is_over = self.code.label();
        self.code.only_if(has_moves, is_over);
        let seat = match to_move {
            Some(name) => self.call_rule(self.rule_named(name, 1)?, Returns::Integer, vec![state]),
            None => Ok(self.literal(Shape::Int, 0)),
        };
        let written = seat.and_then(|seat| self.write_part(turn, &StateLayout::Int, &seat));
        self.catch(written)?;
        self.code.ops.extend([Op::Label(is_over), Op::Finish]);
        Ok(())
    }

    /// Adds the terms in order, starting from 0, exactly as a batch's columns are added.
    pub(super) fn weighted_sum(&mut self, terms: &[(&str, Returns)], arguments: &[Value], out: Reg) -> Flow<()> {
        let weights = self.context(field::WEIGHTS);
        let mut sum = self.code.float(0.0);
        for (place, &(name, returns)) in terms.iter().enumerate() {
            let mut value = self.call_rule(self.rule_named(name, 2)?, returns, arguments.to_vec())?;
            if returns == Returns::Measure {
                value = Value::int(self.as_int(&value)?);
            }
            let value = self.as_score(&value)?;
            let weight = self.code.define(Type::Float, Source::Read(weights, place));
            let product = self.code.binary(Binary::Multiply, value, weight);
            sum = self.code.binary(Binary::Add, sum, product);
        }
        let sum = self.as_score(&Value::float(sum))?;
        self.code.ops.extend([Op::Store(out, 0, sum), Op::Finish]);
        Ok(())
    }

    fn rule_named(&self, name: &str, arity: usize) -> Flow<&'a Function> {
        self.script.syntax.function(name, arity).map_or_else(|| unsupported(format!("`{name}`")), Ok)
    }
}
