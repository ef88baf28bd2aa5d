//! Gathers the primitives that a network reads, as its columns.

use std::sync::Arc;

use plotwright_core::{Moment, MoveBatch, Result};
use plotwright_language::{InputKind, NetworkInput};
use plotwright_model::Inputs;

use super::scorer::Workspace;
use crate::strategy::program::Program;
use crate::strategy::weights::{Request, Weights};

/// Gathers the primitives that a network reads into one buffer of columns, which it reuses.
pub struct InputReader {
    workspace: Workspace,
    values: Vec<f64>,
    cells: Vec<i64>,
}

/// A batch of boards, with the program and weights that compute their primitives.
#[derive(Clone, Copy)]
pub struct Boards<'a> {
    pub program: &'a Program,
    pub weights: &'a Arc<Weights>,
    pub batch: &'a dyn MoveBatch,
    pub moment: Moment,
}

impl InputReader {
    pub fn new(program: &Program) -> Self {
        Self { workspace: Workspace::new(program), values: Vec::new(), cells: Vec::new() }
    }

    /// Inputs that are script functions always read the boards after the moves, whatever `boards.moment` says.
    pub fn read(&mut self, inputs: &[NetworkInput], boards: Boards<'_>) -> Result<Inputs<'_>> {
        let Boards { program, weights, batch, moment } = boards;
        let stride = batch.stride();
        let lanes = batch.moves().len();
        let needed = stride * inputs.iter().map(|input| input.columns).sum::<usize>();
        if self.values.len() < needed {
            self.values.resize(needed, 0.0);
        }
        let has_steps = moment == Moment::After && !batch.is_still();
        let mut scorer = self.workspace.scorer(program, weights);
        let mut start = 0;
        for input in inputs {
            let out = &mut self.values[start..start + input.columns * stride];
            start += out.len();
            match input.kind {
                _ if lanes == 0 || (input.is_step && !has_steps) => out.fill(0.0),
                InputKind::Columns => scorer.measure(input.primitive, Request { batch, moment, out })?,
                InputKind::Function => out[..lanes].copy_from_slice(scorer.own_primitive(input.primitive, batch)?),
                InputKind::Cells(in_game) => {
                    self.cells.resize(lanes * input.columns, 0);
                    if let Some(squares) = batch.squares() {
                        squares.fill_cells(in_game, moment, 0, &mut self.cells);
                    }
                    for (lane, cells) in self.cells.chunks_exact(input.columns).enumerate() {
                        for (column, &cell) in cells.iter().enumerate() {
                            out[column * stride + lane] = cell as f64;
                        }
                    }
                }
            }
        }
        Ok(Inputs { values: &self.values, stride, lanes })
    }
}
