//! The primitive `learned`: the script's model, run on a batch.

use std::cell::RefCell;
use std::sync::Arc;

use plotwright_core::{Error, LANE_BLOCK, Moment, Onward, Result, Rng, Stream};
use plotwright_language::{Declarations, InputKind, NetworkInput};
use plotwright_model::{Activations, Evaluator, Network, Places};

use super::model_inputs::{Boards, InputReader};
use crate::strategy::program::Program;
use crate::strategy::weights::{Request, Weights};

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
}

impl Program {
    pub(crate) fn fill_learned(&self, request: Request<'_>, weights: &Arc<Weights>) -> Result<()> {
        let Request { batch, moment, out } = request;
        let (Some(model), Some(declaration)) = (self.model(), &self.declarations.model) else {
            out.fill(0.0);
            return NETWORK_MEMORY.with(|memory| memory.try_borrow().map(drop).map_err(|_| reads_itself()));
        };
        match &model.evaluator {
            Evaluator::Tables(lookups) => {
                let numbers: &[f32] = &model.numbers;
                PLACES.with_borrow_mut(|places| {
                    lookups.locate(batch, moment, places);
                    places.add_up(|place| numbers[place], out);
                });
                Ok(())
            }
            Evaluator::Network(network) => NETWORK_MEMORY.with(|memory| {
                let mut memory = memory.try_borrow_mut().map_err(|_| reads_itself())?;
                memory.take_if(|memory| !Arc::ptr_eq(&memory.declarations, &self.declarations));
                let memory = memory.get_or_insert_with(|| NetworkMemory::new(self));
                memory.evaluate(network, &declaration.inputs, Boards { program: self, weights, batch, moment }, out)
            }),
        }
    }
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
        Self { declarations, reader: InputReader::new(program), activations: Activations::default() }
    }

    fn evaluate(
        &mut self,
        network: &Network,
        inputs: &[NetworkInput],
        boards: Boards<'_>,
        out: &mut [f64],
    ) -> Result<()> {
        if boards.moment == Moment::After || inputs.iter().all(|input| input.kind != InputKind::Function) {
            network.evaluate(self.reader.read(inputs, boards)?, &mut self.activations, out);
            return Ok(());
        }
        // Script functions read only boards after a move, so each earlier board is copied into a batch of its own.
        // Sampling does that, and draws no random number, since no chance event is pending on a board that is moved
        // from.
        let mut unused_luck = Rng::new(0, Stream::SCRIPT, 0);
        let mut alone = None;
        for (lane, value) in out[..boards.batch.moves().len()].iter_mut().enumerate() {
            boards.batch.go_on(Moment::Before, lane, Onward::Sample(&mut unused_luck), &mut alone)?;
            let Some(batch) = alone.as_deref() else { continue };
            let mut values = [0.0; LANE_BLOCK];
            self.evaluate(network, inputs, Boards { batch, moment: Moment::After, ..boards }, &mut values)?;
            *value = values[0];
        }
        Ok(())
    }
}
