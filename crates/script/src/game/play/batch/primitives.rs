//! Computes the game's primitives, and the standard ones, for the boards of a batch.

use plotwright_core::{Actor, Error, Moment, MoveBatch, Result, ValueType, limits};

use super::Batch;
use crate::game::play::variation::Variation;
use crate::game::program::Standard;

impl Batch {
    /// Who is to move on a board. A view with blanks cannot say, so it is taken to be chance.
    pub(super) fn actor_on(&self, lane: Option<usize>) -> Result<Actor> {
        let Variation { root, moves, .. } = &self.variation;
        let Some(earlier) = (moves.len() + usize::from(lane.is_some())).checked_sub(1) else { return Ok(root.actor) };
        if root.is_blind() {
            return Ok(Actor::Chance);
        }
        let state = &self.board(lane)?.state;
        let actor = root.game.program.turn(state, &mut Vec::new())?;
        let is_repeated =
            root.game.repetition_key(state, actor)?.is_some_and(|key| self.variation.is_repeated(key, earlier));
        Ok(if is_repeated { Actor::Nobody } else { actor })
    }

    /// Computes a primitive for one board. `out` must have a cell for each of the primitive's columns.
    #[inline]
    pub(super) fn measure(&self, primitive: usize, lane: Option<usize>, out: &mut [u64]) -> Result<()> {
        let program = &self.game().program;
        let measured = match program.standard(primitive) {
            Some(standard) => self.measure_standard(standard, lane).map(|cell| out[0] = cell),
            None => program.measure(primitive, self.board(lane)?.seen(), self.seat, out),
        };
        measured.and_then(|()| self.check_type(primitive, out[0])).map_err(|error| self.fail(lane, error))
    }

    fn measure_standard(&self, standard: Standard, lane: Option<usize>) -> Result<u64> {
        let number = match standard {
            Standard::Move => lane.map_or(0, |lane| self.legal[lane]),
            Standard::Seat => self.seat as i64,
            Standard::ToMove => {
                if let Actor::Seat(seat) = self.actor_on(lane)? {
                    seat as i64
                } else {
                    -1
                }
            }
            Standard::IsOver => return Ok(f64::from(self.actor_on(lane)? == Actor::Nobody).to_bits()),
            Standard::Payoff if self.actor_on(lane)? == Actor::Nobody => {
                self.game().program.payoff(&self.board(lane)?.state, self.seat)?
            }
            Standard::Payoff => self.game().payoff_so_far(self.board(lane)?.seen(), self.seat),
        };
        Ok(number.cast_unsigned())
    }

    /// Computes a single-column primitive for one lane.
    #[inline]
    pub(super) fn read(&self, primitive: usize, moment: Moment, lane: usize) -> Result<f64> {
        let mut value = [0];
        self.measure(primitive, self.lane_to(moment, lane), &mut value)?;
        let is_whole = matches!(self.game().info.primitives[primitive].value_type, ValueType::Int | ValueType::List(_));
        Ok(if is_whole { value[0] as i64 as f64 } else { f64::from_bits(value[0]) })
    }

    #[inline]
    fn check_type(&self, primitive: usize, cell: u64) -> Result<()> {
        let declared = &self.game().info.primitives[primitive];
        let value = f64::from_bits(cell);
        if !matches!(declared.value_type, ValueType::Bool) || value == 0.0 || value == 1.0 {
            return Ok(());
        }
        let message = format!("`{}` returned {value}, and elsewhere {}s", declared.name, declared.value_type.name());
        let error = Error::script(message).help("give it one type on every branch");
        Err(self.game().program.blame_primitive(primitive, error))
    }

    #[inline(never)]
    pub(super) fn fill_lanes(&self, primitive: usize, moment: Moment, out: &mut [f64]) -> Result<()> {
        if matches!(self.game().info.primitives[primitive].value_type, ValueType::List(_)) {
            return self.fill_list(primitive, moment, out);
        }
        if self.game().program.standard(primitive) == Some(Standard::Move) && !self.is_board_only {
            out.iter_mut().zip(&self.legal).for_each(|(value, &mv)| *value = mv as f64);
            return Ok(());
        }
        if let (Moment::Before, 1..) = (moment, self.lanes.len()) {
            out[..self.lanes.len()].fill(self.read(primitive, moment, 0)?);
            return Ok(());
        }
        for (lane, value) in out[..self.lanes.len()].iter_mut().enumerate() {
            *value = self.read(primitive, moment, lane)?;
        }
        Ok(())
    }

    #[inline(never)]
    fn fill_list(&self, primitive: usize, moment: Moment, out: &mut [f64]) -> Result<()> {
        let mut items = [0; limits::NETWORK_COLUMNS];
        let items = &mut items[..self.game().info.primitives[primitive].value_type.columns()];
        let stride = self.stride();
        for lane in 0..self.lanes.len() {
            self.measure(primitive, self.lane_to(moment, lane), items)?;
            for (column, &item) in out.chunks_mut(stride).zip(&*items) {
                column[lane] = item as i64 as f64;
            }
        }
        Ok(())
    }
}
