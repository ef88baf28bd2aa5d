//! Runs a policy network on a game's positions, which it always reads as the seat to move sees them.

use std::sync::Arc;

use plotwright_core::text::grouped;
use plotwright_core::{
    Action, Actor, Error, Line, Moment, MoveBatch, Objective, Result, Rng, SpareBatch, Stream, Successor, TurnBoard,
};
use plotwright_model::{Feature, Pass, PolicyNetwork};
use plotwright_search::Advice;

use super::learned::InputReader;
use crate::strategy::program::Program;
use crate::strategy::weights::{Boards, Weights};

/// Where chance is to act, a board is worth the mean of this many of the positions that may follow.
const SAMPLES_OF_CHANCE: u32 = 64;

pub struct PolicyReader {
    reader: InputReader,
    numbers: Vec<f32>,
    /// The inputs and the legal actions of the position that was last read.
    pub features: Vec<Feature>,
    pub actions: Vec<u32>,
    given_actions: Vec<Action>,
    pass: Pass,
    spare: [SpareBatch; 2],
}

impl PolicyReader {
    pub fn new(program: &Program) -> Self {
        Self {
            reader: InputReader::new(program),
            numbers: Vec::new(),
            features: Vec::new(),
            actions: Vec::new(),
            given_actions: Vec::new(),
            pass: Pass::default(),
            spare: Default::default(),
        }
    }

    /// Reads the line's current position, in which `mover` is to move.
    pub fn read(&mut self, line: &mut dyn Line, mover: usize, weights: &Arc<Weights>) -> Result<()> {
        let count = weights.program.policy_shape().map_or(0, |shape| shape.actions);
        self.given_actions.clear();
        line.actions(&mut self.given_actions);
        if let Some(&action) = self.given_actions.iter().find(|action| action.0 as u64 >= count as u64) {
            return Err(unnumbered(action, count, &weights.program));
        }
        self.actions.clear();
        self.actions.extend(self.given_actions.iter().map(|action| action.0 as u32));
        self.read_features(line.board(mover)?, weights)
    }

    /// Gives the logits of the line's moves, and the network's value for each seat.
    pub fn advise(
        &mut self,
        network: &PolicyNetwork,
        (line, mover): (&mut dyn Line, usize),
        weights: &Arc<Weights>,
        advice: &mut Advice,
    ) -> Result<()> {
        self.read(line, mover, weights)?;
        self.run(network, mover)?;
        std::mem::swap(&mut advice.logits, &mut self.pass.logits);
        let (objective, seats) = (&weights.program.rules.properties().objective, network.shape().seats);
        advice.values.clear();
        advice.values.extend((0..seats).map(|seat| self.value_to(seat, mover, objective)));
        Ok(())
    }

    /// Writes the primitive `learned`: each board's value to the seat that the batch is measured for.
    pub fn fill_values(&mut self, network: &PolicyNetwork, boards: Boards<'_>, out: &mut [f64]) -> Result<()> {
        let Boards { batch, moment, weights } = boards;
        let [mut sampled, mut of_mover] = std::mem::take(&mut self.spare);
        for (lane, value) in out[..batch.moves().len()].iter_mut().enumerate() {
            let untouched = Rng::new(0, Stream::SEARCH, 0);
            let (mut rng, mut sum, mut count) = (untouched.clone(), 0.0, 0);
            // If the first sample draws no random number, there is no other.
            while count == 0 || (count < SAMPLES_OF_CHANCE && rng != untouched) {
                batch.successors(moment, lane, Successor::Sample(&mut rng), &mut sampled)?;
                if let Some(board) = sampled.as_deref().and_then(MoveBatch::turn) {
                    sum += self.value_of(network, board, weights, &mut of_mover)?;
                }
                count += 1;
            }
            *value = sum / f64::from(count);
        }
        self.spare = [sampled, of_mover];
        Ok(())
    }

    fn value_of(
        &mut self,
        network: &PolicyNetwork,
        board: &dyn TurnBoard,
        weights: &Arc<Weights>,
        spare: &mut SpareBatch,
    ) -> Result<f64> {
        let objective = &weights.program.rules.properties().objective;
        let Actor::Seat(mover) = board.actor()? else {
            let payoffs = (0..network.shape().seats).map(|seat| board.payoff(seat)).collect::<Result<Vec<_>>>()?;
            return Ok(objective.worth(&payoffs, board.seat()));
        };
        board.measured_for(mover, spare)?;
        spare.as_deref().map_or(Ok(()), |of_mover| self.read_features(of_mover, weights))?;
        self.actions.clear();
        self.run(network, mover)?;
        Ok(self.value_to(board.seat(), mover, objective))
    }

    fn read_features(&mut self, board: &dyn MoveBatch, weights: &Arc<Weights>) -> Result<()> {
        self.numbers.clear();
        match board.turn().filter(|_| weights.program.policy_shape().is_some_and(|shape| shape.reads_view)) {
            Some(board) => board.observe(&mut self.numbers),
            None => {
                let inputs = self.reader.read(Boards { batch: board, moment: Moment::After, weights })?;
                self.numbers.extend(inputs.values.chunks(inputs.stride).map(|column| column[0] as f32));
            }
        }
        // Whether a number is 0 is hard to predict, so each is written, and then kept or not without a branch.
        self.features.resize(self.numbers.len(), (0, 0.0));
        let mut kept = 0;
        for (column, &number) in (0..).zip(&self.numbers) {
            self.features[kept] = (column, number);
            kept += usize::from(number != 0.0);
        }
        self.features.truncate(kept);
        Ok(())
    }

    fn run(&mut self, network: &PolicyNetwork, mover: usize) -> Result<()> {
        network.evaluate(mover, &self.features, &self.actions, &mut self.pass);
        if self.pass.values.iter().chain(&self.pass.logits).all(|output| output.is_finite()) {
            return Ok(());
        }
        Err(Error::script("the model gives a number that is not finite").help("make its inputs or its weights smaller"))
    }

    fn value_to(&self, seat: usize, mover: usize, objective: &Objective) -> f64 {
        match &self.pass.values[..] {
            [own] => own * objective.stake_in(mover, seat).unwrap_or(1.0),
            values => values[(seat + values.len() - mover) % values.len()],
        }
    }
}

#[cold]
fn unnumbered(Action(action): Action, count: usize, program: &Program) -> Error {
    let help = if program.rules.set.script().is_some() {
        "declare `const ACTIONS` in the game, above all of its moves; and number those from 0"
    } else {
        "list every move in the game's `move_names`"
    };
    let (game, count) = (&program.rules.info().name, grouped(count));
    Error::script(format!(
        "the policy has {count} actions, as many as {game} seemed to have, and now it has the action {action}"
    ))
    .help(help)
}
