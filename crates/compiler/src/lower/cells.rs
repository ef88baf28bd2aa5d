//! Reading one cell of a board, as in `board.tile(row, column)`.

use plotwright_core::Moment;

use super::state::{Flow, Lowerer, Value};
use crate::context::field;
use crate::ir::{Binary, Comparison, Reg, Source, Type};
use crate::layout::CellGrid;
use crate::natives;

impl Lowerer<'_, '_> {
    /// Reads one cell of the primitive `index`. `moment` is `None` for a board that is held by a handle.
    pub(super) fn cell(&mut self, subject: &Value, moment: Option<Moment>, index: usize, place: &[Value]) -> Flow<Reg> {
        let Some(in_game) = self.declarations.primitives.source(index).in_game() else {
            return self.bail();
        };
        let primitive = self.code.int(in_game as i64);
        let a = self.as_int(&place[0])?;
        let b = match place.get(1) {
            Some(b) => self.as_int(b)?,
            None => self.code.int(0),
        };
        let Some(moment) = moment else {
            return Ok(self.native_int(natives::held_cell as *const (), &[subject.parts[0], primitive, a, b]));
        };
        if let Some(square) = self.declarations.square {
            let cell = self.cell_of_grid(CellGrid { primitive: in_game, moment, side: square.side }, a, b);
            if in_game != square.byte_primitive {
                return Ok(cell);
            }
            // The mask does not change the value. It tells the interval analysis that sums of cells cannot overflow.
            return Ok(self.code.binary_with(Binary::And, cell, u8::MAX.into()));
        }
        let is_after = self.code.int((moment == Moment::After).into());
        let lane = self.code.define(Type::Int, Source::Lane);
        Ok(self.native_int(natives::cell as *const (), &[primitive, is_after, lane, a, b]))
    }

    /// Loads a cell from a precomputed grid. The grids are concatenated, each with space for `stride` boards.
    fn cell_of_grid(&mut self, grid: CellGrid, row: Reg, column: Reg) -> Reg {
        let grids = &mut self.state.lowered.grids;
        if !grids.contains(&grid) {
            grids.push(grid);
        }
        let number = grids.iter().take_while(|&&other| other != grid).count();
        for index in [row, column] {
            self.code.bail_if_with(Comparison::Outside, index, grid.side as i64);
        }
        let cells = self.context(field::CELLS);
        let stride = self.context(field::STRIDE);
        let lane = self.code.define(Type::Int, Source::Lane);
        let boards = self.code.offset(cells, stride, number * grid.cells());
        let board = self.code.offset(boards, lane, grid.cells());
        let row_start = self.code.binary_with(Binary::Multiply, row, grid.side as i64);
        let cell = self.code.binary(Binary::Add, row_start, column);
        let address = self.code.offset(board, cell, 1);
        self.code.define(Type::Int, Source::Load(address, 0))
    }
}
