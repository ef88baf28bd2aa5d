//! Plays by a network's values, one move ahead, and notes what they should have been.

use plotwright_core::{
    Contest, Error, LearningGoal, Moment, Move, MoveBatch, NodeId, Onward, ROOT, Result, Rng, Rules, Secrets, Tree,
    Turn,
};
use plotwright_model::{Activations, Network};
use plotwright_script::ModelFeed;

use super::objective::Objective;
use super::pupil::{Board, Pupil};
use super::teacher::Lesson;
use crate::Plan;

const GUESSES: u32 = 6;

pub struct Student {
    pub network: Network,
    pub objective: Objective,
    pub rng: Rng,
    /// Yet to be taught.
    pub lessons: Vec<Lesson>,
    /// A measure of its work so far.
    pub boards_judged: u64,
    rules: Rules,
    /// That of the decision in hand.
    seat: usize,
    /// A search may end on a board at which the seat is to move, so it must know the worth of those too.
    learns_turns: bool,
    feed: ModelFeed,
    activations: Activations,
    spare_tree: Option<Box<dyn Tree>>,
    rewards: Vec<f64>,
    /// Of each move of the batch in hand: its reward and the value of its board.
    worths: Vec<f64>,
    /// That batch's inputs, and the distance between their columns.
    inputs: Vec<f64>,
    stride: usize,
}

impl Student {
    pub fn new(plan: &Plan<'_>, network: Network, rng: Rng) -> Self {
        let contest = plan.strategy.rules().properties().contest;
        let seats = *plan.strategy.rules().properties().seats.end();
        Self {
            network,
            objective: Objective { goal: plan.goal, contest, counts_score: plan.counts_score() },
            rules: plan.strategy.rules().clone(),
            seat: 0,
            boards_judged: 0,
            learns_turns: contest != Contest::Survival && seats > 1 && plan.goal == LearningGoal::Result,
            rng,
            lessons: Vec::new(),
            feed: ModelFeed::new(plan.strategy),
            activations: Activations::default(),
            spare_tree: None,
            rewards: Vec::new(),
            worths: Vec::new(),
            inputs: Vec::new(),
            stride: 0,
        }
    }

    /// Without a `pupil`, it plays its best and learns nothing.
    pub fn decide(&mut self, turn: Turn<'_>, mut pupil: Option<&mut Pupil>) -> Result<Move> {
        self.seat = turn.seat;
        let mut tree = turn.position.tree(turn.seat, self.spare_tree.take())?;
        if self.learns_turns
            && let Some(pupil) = &mut pupil
        {
            self.best_lane(&*turn.board()?, true)?;
            pupil.wait_with(self.board(0));
        }
        let mv = self.decide_in(&mut *tree, pupil);
        self.spare_tree = Some(tree);
        mv
    }

    /// Of the batch in hand.
    fn board(&self, lane: usize) -> Board {
        Board {
            inputs: self.inputs[lane..].iter().step_by(self.stride).copied().collect(),
            reward: self.rewards.get(lane).copied().unwrap_or(0.0),
            worth: self.worths[lane],
        }
    }

    fn decide_in(&mut self, tree: &mut dyn Tree, pupil: Option<&mut Pupil>) -> Result<Move> {
        let batch = tree.expand(ROOT)?;
        let best =
            self.best_over_guesses(batch, pupil.is_some())?.ok_or_else(|| Error::input("there is no legal move"))?;
        let Some(pupil) = pupil else { return Ok(batch.moves()[best]) };
        let is_random = self.rng.unit() < pupil.randomness;
        if is_random || pupil.has_waited_enough(self.objective.goal) {
            pupil.conclude(Some(self.worths[best]), self.objective, &mut self.lessons);
        }

        let lane = if is_random { self.rng.below(batch.moves().len() as u64) as usize } else { best };
        let mv = batch.moves()[lane];
        let board = self.board(lane);
        let mut replies = Vec::new();
        if self.objective.contest == Contest::Race && !batch.lost().contains(&lane) {
            let after = tree.child(ROOT, mv);
            replies = self.replies_to_each_deal(tree, after?)?;
        }
        if replies.is_empty() {
            pupil.wait_with(board);
        } else {
            pupil.conclude(Some(board.worth), self.objective, &mut self.lessons);
            self.lessons.push(Lesson { inputs: board.inputs, target: self.objective.target(&replies) });
        }
        Ok(mv)
    }

    /// All that may be dealt gives a far steadier target than the one thing that is. Empty if nothing is to be dealt.
    fn replies_to_each_deal(&mut self, tree: &mut dyn Tree, node: NodeId) -> Result<Vec<f64>> {
        let mut replies = Vec::new();
        let Some(loss) = self.objective.loss(self.network.scale()) else { return Ok(replies) };
        let deals = tree.deal(node);
        if deals.start == node {
            return Ok(replies);
        }
        for dealt in deals {
            let best = self.best_lane(tree.expand(dealt)?, false)?;
            replies.push(best.map_or(loss, |lane| self.worths[lane]));
        }
        Ok(replies)
    }

    /// On one guess at what is hidden, it would play the cards as if they were face up. So it takes the mean of
    /// several.
    fn best_over_guesses(&mut self, batch: &dyn MoveBatch, keeps_inputs: bool) -> Result<Option<usize>> {
        if self.rules.properties().secrets != Secrets::Guessed {
            return self.best_lane(batch, keeps_inputs);
        }
        let mut totals = vec![0.0; batch.moves().len()];
        let mut guessed = None;
        for _ in 1..GUESSES {
            batch.go_on(Moment::Before, 0, Onward::MovesAfterSample(&mut self.rng), &mut guessed)?;
            self.best_lane(guessed.as_deref().unwrap_or(batch), false)?;
            for (total, worth) in totals.iter_mut().zip(&self.worths) {
                *total += worth;
            }
        }
        self.best_lane(batch, keeps_inputs)?;
        for (worth, total) in self.worths.iter_mut().zip(totals) {
            *worth = (*worth + total) / f64::from(GUESSES);
        }
        Ok(self.best_of(batch))
    }

    fn best_lane(&mut self, batch: &dyn MoveBatch, keeps_inputs: bool) -> Result<Option<usize>> {
        self.boards_judged += batch.moves().len() as u64;
        let inputs = self.feed.inputs(batch)?;
        self.worths.resize(inputs.stride, 0.0);
        self.network.evaluate(inputs, &mut self.activations, &mut self.worths);
        if keeps_inputs {
            self.stride = inputs.stride;
            self.inputs.clear();
            self.inputs.extend_from_slice(&inputs.values[..self.network.columns() * inputs.stride]);
        }
        if let Some(loss) = self.objective.loss(self.network.scale()) {
            for &lane in batch.lost() {
                self.worths[lane] = loss;
            }
        }
        for lane in 0..batch.moves().len() {
            if let Some(payoffs) = batch.states().map(|boards| boards.ending(lane)).transpose()?.flatten() {
                self.worths[lane] = self.objective.ending(&self.rules.properties().objective, &payoffs, self.seat);
            }
        }
        if self.objective.goal == LearningGoal::Reward {
            self.feed.rewards(batch, &mut self.rewards)?;
            for (worth, reward) in self.worths.iter_mut().zip(&self.rewards) {
                *worth += reward;
            }
        }
        Ok(self.best_of(batch))
    }

    fn best_of(&self, batch: &dyn MoveBatch) -> Option<usize> {
        (0..batch.moves().len()).reduce(|best, lane| if self.worths[lane] > self.worths[best] { lane } else { best })
    }
}
