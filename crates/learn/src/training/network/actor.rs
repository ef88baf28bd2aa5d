//! The actor, which plays ε-greedily by the network's values one move ahead, and collects training samples.

use plotwright_core::{
    Contest, Error, LearningGoal, Moment, Move, MoveBatch, NodeId, ROOT, Result, Rng, Secrets, Successor, Tree, Turn,
};
use plotwright_model::{Activations, Network};
use plotwright_script::ModelFeed;

use super::objective::Objective;
use super::trainer::Sample;
use super::trajectory::{Board, Trajectory};
use crate::Plan;

const DETERMINIZATIONS: u32 = 6;

pub struct Actor {
    pub network: Network,
    pub objective: Objective,
    pub rng: Rng,
    /// The samples that have not been passed to the trainer yet.
    pub samples: Vec<Sample>,
    pub boards_evaluated: u64,
    secrets: Secrets,
    /// The seat that is making the current decision.
    seat: usize,
    /// Whether to train on boards where the seat is to move, as well as afterstates, since a search may end on either.
    learns_turns: bool,
    feed: ModelFeed,
    activations: Activations,
    spare_tree: Option<Box<dyn Tree>>,
    rewards: Vec<f64>,
    /// For each move of the current batch, its reward plus the value of the resulting board.
    action_values: Vec<f64>,
    /// The current batch's network inputs, in columns that are `stride` apart.
    inputs: Vec<f64>,
    stride: usize,
    /// In a batch of several positions, the end of each one's lanes.
    ends: Vec<usize>,
}

impl Actor {
    pub fn new(plan: &Plan<'_>, network: Network, rng: Rng) -> Self {
        let properties = plan.strategy.rules().properties();
        let contest = properties.contest;
        let game = properties.objective.clone();
        Self {
            network,
            objective: Objective { goal: plan.goal, contest, game, counts_score: plan.counts_score() },
            secrets: properties.secrets,
            seat: 0,
            boards_evaluated: 0,
            learns_turns: contest != Contest::Survival
                && *properties.seats.end() > 1
                && plan.goal == LearningGoal::Result,
            rng,
            samples: Vec::new(),
            feed: ModelFeed::new(plan.strategy),
            activations: Activations::default(),
            spare_tree: None,
            rewards: Vec::new(),
            action_values: Vec::new(),
            inputs: Vec::new(),
            stride: 0,
            ends: Vec::new(),
        }
    }

    /// Chooses a move. Without a `trajectory`, it plays greedily and collects no samples.
    pub fn decide(&mut self, turn: Turn<'_>, mut trajectory: Option<&mut Trajectory>) -> Result<Move> {
        self.seat = turn.seat;
        let mut tree = turn.position.tree(turn.seat, self.spare_tree.take())?;
        if self.learns_turns
            && let Some(trajectory) = &mut trajectory
        {
            self.best_lane(&*turn.board()?, true)?;
            trajectory.push(self.board(0));
        }
        let mv = self.decide_in(&mut *tree, trajectory);
        self.spare_tree = Some(tree);
        mv
    }

    /// Copies one lane's inputs, reward and value out of the current batch.
    fn board(&self, lane: usize) -> Board {
        Board {
            inputs: self.inputs[lane..].iter().step_by(self.stride).copied().collect(),
            reward: self.rewards.get(lane).copied().unwrap_or(0.0),
            action_value: self.action_values[lane],
        }
    }

    fn decide_in(&mut self, tree: &mut dyn Tree, trajectory: Option<&mut Trajectory>) -> Result<Move> {
        let batch = tree.expand(ROOT)?;
        let best = self
            .best_over_determinizations(batch, trajectory.is_some())?
            .ok_or_else(|| Error::input("there is no legal move"))?;
        let Some(trajectory) = trajectory else { return Ok(batch.moves()[best]) };
        let is_random = self.rng.unit() < trajectory.epsilon;
        if is_random || trajectory.is_full(self.objective.goal) {
            trajectory.flush(Some(self.action_values[best]), &self.objective, &mut self.samples);
        }

        let lane = if is_random { self.rng.below(batch.moves().len() as u64) as usize } else { best };
        let mv = batch.moves()[lane];
        let board = self.board(lane);
        let mut replies = Vec::new();
        if self.objective.contest == Contest::Race && !batch.lost().contains(&lane) {
            let after = tree.child(ROOT, mv);
            replies = self.values_after_chance(tree, after?)?;
        }
        if replies.is_empty() {
            trajectory.push(board);
        } else {
            trajectory.flush(Some(board.action_value), &self.objective, &mut self.samples);
            self.samples.push(Sample { inputs: board.inputs, target: self.objective.target(&replies) });
        }
        Ok(mv)
    }

    /// The best move's value after each chance outcome at `node`, or nothing if no chance event follows. Averaging over
    /// all outcomes gives a target with much lower variance than the single outcome that happens.
    fn values_after_chance(&mut self, tree: &mut dyn Tree, node: NodeId) -> Result<Vec<f64>> {
        let mut replies = Vec::new();
        let Some(loss) = self.objective.lost_value(self.network.scale()) else { return Ok(replies) };
        let deals = tree.deal(node);
        if deals.start == node {
            return Ok(replies);
        }
        if let Some(batch) = tree.expand_each(&Vec::from_iter(deals.clone()), &mut self.ends) {
            if !batch.moves().is_empty() {
                self.best_lane(batch, false)?;
            }
            let starts = [0].into_iter().chain(self.ends.iter().copied());
            let best_of = |(start, &end)| self.action_values[start..end].iter().copied().reduce(f64::max);
            return Ok(starts.zip(&self.ends).map(|lanes| best_of(lanes).unwrap_or(loss)).collect());
        }
        for dealt in deals {
            let best = self.best_lane(tree.expand(dealt)?, false)?;
            replies.push(best.map_or(loss, |lane| self.action_values[lane]));
        }
        Ok(replies)
    }

    /// Finds the best move. With hidden information it averages over several determinizations, because with only one it
    /// would play as if the cards were face up.
    fn best_over_determinizations(&mut self, batch: &dyn MoveBatch, keeps_inputs: bool) -> Result<Option<usize>> {
        if self.secrets != Secrets::Guessed {
            return self.best_lane(batch, keeps_inputs);
        }
        let mut totals = vec![0.0; batch.moves().len()];
        let mut determinized = None;
        for _ in 1..DETERMINIZATIONS {
            batch.successors(Moment::Before, 0, Successor::MovesAfterSample(&mut self.rng), &mut determinized)?;
            self.best_lane(determinized.as_deref().unwrap_or(batch), false)?;
            for (total, action_value) in totals.iter_mut().zip(&self.action_values) {
                *total += action_value;
            }
        }
        self.best_lane(batch, keeps_inputs)?;
        for (action_value, total) in self.action_values.iter_mut().zip(totals) {
            *action_value = (*action_value + total) / f64::from(DETERMINIZATIONS);
        }
        Ok(self.best_of(batch))
    }

    fn best_lane(&mut self, batch: &dyn MoveBatch, keeps_inputs: bool) -> Result<Option<usize>> {
        self.boards_evaluated += batch.moves().len() as u64;
        let inputs = self.feed.inputs(batch)?;
        self.action_values.resize(inputs.stride, 0.0);
        self.network.evaluate(inputs, &mut self.activations, &mut self.action_values);
        if keeps_inputs {
            self.stride = inputs.stride;
            self.inputs.clear();
            self.inputs.extend_from_slice(&inputs.values[..self.network.columns() * inputs.stride]);
        }
        if let Some(loss) = self.objective.lost_value(self.network.scale()) {
            for &lane in batch.lost() {
                self.action_values[lane] = loss;
            }
        }
        for lane in 0..batch.moves().len() {
            if let Some(payoffs) = batch.states().map(|boards| boards.ending(lane)).transpose()?.flatten() {
                self.action_values[lane] = self.objective.terminal_value(&payoffs, self.seat);
            }
        }
        if self.objective.goal == LearningGoal::Reward {
            self.feed.rewards(batch, &mut self.rewards)?;
            for (action_value, reward) in self.action_values.iter_mut().zip(&self.rewards) {
                *action_value += reward;
            }
        }
        Ok(self.best_of(batch))
    }

    fn best_of(&self, batch: &dyn MoveBatch) -> Option<usize> {
        (0..batch.moves().len())
            .reduce(|best, lane| if self.action_values[lane] > self.action_values[best] { lane } else { best })
    }
}
