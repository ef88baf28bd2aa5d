//! The primitive `learned`: gathers the inputs of a script's model for a batch, and runs the model on them.

use std::cell::RefCell;
use std::sync::Arc;

use plotwright_core::{Error, LANE_BLOCK, Moment, Result, Rng, Stream, Successor};
use plotwright_language::{Declarations, InputKind, NetworkInput};
use plotwright_model::{Activations, Evaluator, Inputs, LargeTiles, Network, Places};

use super::policy::PolicyReader;
use super::scorer::Workspace;
use crate::strategy::program::Program;
use crate::strategy::weights::Boards;

// The scratch memory is thread-local because `learned` is read by searches, compiled code and the interpreter alike.
thread_local! {
    static PLACES: RefCell<Places> = RefCell::default();
    static NETWORK_MEMORY: RefCell<Option<NetworkMemory>> = const { RefCell::new(None) };
}

struct NetworkMemory {
    /// Identifies the program that `reader` was made for.
    declarations: Arc<Declarations>,
    reader: InputReader,
    activations: Activations,
    policy: Option<PolicyReader>,
}

impl<'a> Boards<'a> {
    /// The inputs of the script's network. There are none if it has no network.
    fn network_inputs(self) -> &'a [NetworkInput] {
        self.weights.declarations.model.as_ref().map_or(&[], |model| &model.inputs)
    }

    pub(crate) fn fill_learned(self, out: &mut [f64]) -> Result<()> {
        let program = &*self.weights.program;
        let Some(model) = program.model() else {
            out.fill(0.0);
            return NETWORK_MEMORY.with(|memory| memory.try_borrow().map(drop).map_err(|_| reads_itself()));
        };
        match &model.evaluator {
            Evaluator::Tables(lookups) => {
                let numbers: &[f32] = &model.numbers;
                let large = LargeTiles { downgrade: program.downgrade(), last_stage: usize::MAX };
                PLACES.with_borrow_mut(|places| {
                    lookups.locate(self.batch, self.moment, large, places);
                    places.add_up(|place| numbers[place], out);
                });
                Ok(())
            }
            Evaluator::Network(network) => with_memory(program, |memory| memory.evaluate(network, self, out)),
            Evaluator::Policy(network) => with_policy_reader(program, |reader| reader.fill_values(network, self, out)),
            // A script with an equilibrium has no `learned`.
            Evaluator::Equilibrium => Ok(()),
        }
    }
}

fn with_memory(program: &Program, work: impl FnOnce(&mut NetworkMemory) -> Result<()>) -> Result<()> {
    NETWORK_MEMORY.with(|memory| {
        let mut memory = memory.try_borrow_mut().map_err(|_| reads_itself())?;
        memory.take_if(|memory| !Arc::ptr_eq(&memory.declarations, &program.declarations));
        work(memory.get_or_insert_with(|| NetworkMemory::new(program)))
    })
}

pub(crate) fn with_policy_reader(program: &Program, work: impl FnOnce(&mut PolicyReader) -> Result<()>) -> Result<()> {
    with_memory(program, |memory| work(memory.policy.get_or_insert_with(|| PolicyReader::new(program))))
}

/// Runs `read`, which gathers a network's inputs for training. Reading `learned` meanwhile is an error, as in play.
pub(crate) fn while_reading_inputs<T>(read: impl FnOnce() -> T) -> T {
    NETWORK_MEMORY.with_borrow_mut(|_| read())
}

fn reads_itself() -> Error {
    Error::script("an input of `MODEL` reads `learned`, which needs that input")
        .help("an input may use neither `board.learned` nor `board.weighted(w)`")
}

impl NetworkMemory {
    fn new(program: &Program) -> Self {
        let declarations = program.declarations.clone();
        Self { declarations, reader: InputReader::new(program), activations: Activations::default(), policy: None }
    }

    fn evaluate(&mut self, network: &Network, boards: Boards<'_>, out: &mut [f64]) -> Result<()> {
        if boards.moment == Moment::After
            || boards.network_inputs().iter().all(|input| input.kind != InputKind::Function)
        {
            network.evaluate(self.reader.read(boards)?, &mut self.activations, out);
            return Ok(());
        }
        // Script functions read only boards after a move, so each earlier board is copied into a batch of its own.
        // Sampling does that, and draws no random number, since no chance event is pending on a board that is moved
        // from.
        let mut unused_luck = Rng::new(0, Stream::SCRIPT, 0);
        let mut alone = None;
        for (lane, value) in out[..boards.batch.moves().len()].iter_mut().enumerate() {
            boards.batch.successors(Moment::Before, lane, Successor::Sample(&mut unused_luck), &mut alone)?;
            let Some(batch) = alone.as_deref() else { continue };
            let mut values = [0.0; LANE_BLOCK];
            self.evaluate(network, Boards { batch, moment: Moment::After, ..boards }, &mut values)?;
            *value = values[0];
        }
        Ok(())
    }
}

/// Gathers the primitives that a network reads into one buffer of columns, which it reuses.
pub struct InputReader {
    workspace: Workspace,
    values: Vec<f64>,
    cells: Vec<i64>,
}

impl InputReader {
    pub fn new(program: &Program) -> Self {
        Self { workspace: Workspace::new(program), values: Vec::new(), cells: Vec::new() }
    }

    /// Inputs that are script functions always read the boards after the moves, whatever `boards.moment` says.
    pub fn read(&mut self, boards: Boards<'_>) -> Result<Inputs<'_>> {
        let Boards { batch, moment, weights } = boards;
        let inputs = boards.network_inputs();
        let stride = batch.stride();
        let lanes = batch.moves().len();
        let needed = stride * inputs.iter().map(|input| input.columns).sum::<usize>();
        if self.values.len() < needed {
            self.values.resize(needed, 0.0);
        }
        let has_steps = moment == Moment::After && !batch.is_board_only();
        let mut scorer = self.workspace.scorer(weights);
        let mut start = 0;
        for input in inputs {
            let out = &mut self.values[start..start + input.columns * stride];
            start += out.len();
            match input.kind {
                _ if lanes == 0 || (input.is_step && !has_steps) => out.fill(0.0),
                InputKind::Columns => scorer.measure(input.primitive, boards, out)?,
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
