//! Runs a policy network on a game's positions, which it always reads as the seat to move sees them.

use std::sync::Arc;

use plotwright_core::text::grouped;
use plotwright_core::{
    Action, Actor, Error, Line, Moment, MoveBatch, Objective, Properties, Result, Rng, Secrets, SpareBatch, Stream,
    Successor, TurnBoard,
};
use plotwright_model::{Feature, Pass, PolicyNetwork};
use plotwright_search::Advice;

use super::learned::InputReader;
use crate::strategy::program::Program;
use crate::strategy::weights::{Boards, Weights};

/// Where chance is to act, or something is hidden, a board is worth the mean of this many samples.
const SAMPLES: u32 = 64;
const MOST_MOVES_OF_RIVALS: u32 = 200;

pub struct PolicyReader {
    reader: InputReader,
    numbers: Vec<f32>,
    /// The inputs and the legal actions of the position that was last read.
    pub features: Vec<Feature>,
    pub actions: Vec<u32>,
    given_actions: Vec<Action>,
    pass: Pass,
    spare: [SpareBatch; 3],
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
        self.read_actions(|out| line.actions(out), &weights.program)?;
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
        let mut spare = std::mem::take(&mut self.spare);
        for (lane, value) in out[..batch.moves().len()].iter_mut().enumerate() {
            let untouched = Rng::new(0, Stream::SEARCH, 0);
            let (mut rng, mut sum, mut count) = (untouched.clone(), 0.0, 0);
            // If the first sample draws no random number, there is no other.
            while count == 0 || (count < SAMPLES && rng != untouched) {
                batch.successors(moment, lane, Successor::Sample(&mut rng), &mut spare[0])?;
                sum += self.value_of(network, &mut spare, weights, &mut rng)?;
                count += 1;
            }
            *value = sum / f64::from(count);
        }
        self.spare = spare;
        Ok(())
    }

    /// The value of the board in the first of `batches`, on which chance has acted. A rival's view says nothing of the
    /// seat's own secrets, so in such a game the rivals first move by the policy, until it is the seat's turn.
    fn value_of(
        &mut self,
        network: &PolicyNetwork,
        batches: &mut [SpareBatch; 3],
        weights: &Arc<Weights>,
        rng: &mut Rng,
    ) -> Result<f64> {
        let Properties { objective, secrets, .. } = weights.program.rules.properties();
        let [current, of_mover, moves] = batches;
        let Some(seat) = turn_of(current).map(TurnBoard::seat) else { return Ok(0.0) };
        let mut moves_left = if *secrets == Secrets::None { 0 } else { MOST_MOVES_OF_RIVALS };
        while let Some(board) = turn_of(current) {
            let Actor::Seat(mover) = board.actor()? else {
                let payoffs = (0..network.shape().seats).map(|seat| board.payoff(seat)).collect::<Result<Vec<_>>>()?;
                return Ok(objective.worth(&payoffs, seat));
            };
            board.measured_for(mover, of_mover)?;
            let Some(of_mover) = of_mover.as_deref() else { break };
            self.read_features(of_mover, weights)?;
            if mover == seat || moves_left == 0 {
                self.actions.clear();
                self.run(network, mover)?;
                return Ok(self.value_to(seat, mover, objective));
            }
            moves_left -= 1;
            of_mover.successors(Moment::After, 0, Successor::Moves, moves)?;
            let Some((moves, turn)) = moves.as_deref().zip(turn_of(moves)) else { break };
            self.read_actions(|out| turn.actions(out), &weights.program)?;
            self.run(network, mover)?;
            let highest = self.pass.logits.iter().copied().fold(f64::NEG_INFINITY, f64::max);
            let lane = rng.weighted(self.pass.logits.iter().map(|logit| libm::exp(logit - highest)));
            moves.successors(Moment::After, lane, Successor::Sample(rng), current)?;
        }
        Ok(0.0)
    }

    fn read_actions(&mut self, list: impl FnOnce(&mut Vec<Action>), program: &Program) -> Result<()> {
        let count = program.policy_shape().map_or(0, |shape| shape.actions);
        self.given_actions.clear();
        list(&mut self.given_actions);
        if let Some(&action) = self.given_actions.iter().find(|action| action.0 as u64 >= count as u64) {
            return Err(unnumbered(action, count, program));
        }
        self.actions.clear();
        self.actions.extend(self.given_actions.iter().map(|action| action.0 as u32));
        Ok(())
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

fn turn_of(batch: &SpareBatch) -> Option<&dyn TurnBoard> {
    batch.as_deref()?.turn()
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
