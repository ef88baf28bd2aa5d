//! Plays the evaluation games for a network's learning curve, a few moves after each round of training.

use std::sync::Arc;

use plotwright_arena::{Contestant, MatchRunner, silent};
use plotwright_core::{CancelToken, Result};

use super::actor::Actor;
use super::episode::{Episode, FIRST_SEED, Purpose};
use super::snapshot_of;
use crate::training::evaluation::Measure;
use crate::{Plan, Progress};

/// The most steps per training round that an evaluation game without search advances.
const STEPS_IN_A_ROUND: usize = 24;
/// Evaluation with search may use this fraction of the nodes that the actor has evaluated, plus `FIRST_NODES`.
const SHARE_OF_THE_WORK: f64 = 0.25;
const FIRST_NODES: f64 = 100_000.0;
/// Loading the script takes milliseconds, so it is reloaded only when the actor's work has grown by this factor.
const GROWTH_BETWEEN_LOADS: f64 = 1.05;

pub struct Curve<'a> {
    plan: &'a Plan<'a>,
    progress: &'a Progress,
    measure: Measure,
    games: u64,
    /// The current game without search, in which the model looks one move ahead.
    episode: Option<Episode>,
    /// The current game with the script's search, and the side that the model plays in it.
    game: Option<(MatchRunner, usize)>,
    /// The script loaded with a snapshot of the model, and the actor's `boards_evaluated` at that time.
    script: Option<(Arc<dyn Contestant>, u64)>,
    nodes_spent: u64,
}

impl<'a> Curve<'a> {
    pub fn new(plan: &'a Plan<'a>, progress: &'a Progress) -> Self {
        let measure = Measure::of(plan);
        Self { plan, progress, measure, games: 0, episode: None, game: None, script: None, nodes_spent: 0 }
    }

    /// Plays this round's evaluation moves. `games_learning` is the number of training games that just advanced.
    pub fn advance(&mut self, actor: &mut Actor, games_learning: usize, halt: &CancelToken) -> Result<()> {
        if !self.measure.curve_has_search {
            return (0..STEPS_IN_A_ROUND.min(games_learning)).try_for_each(|_| self.step_alone(actor));
        }
        while (self.nodes_spent as f64) < FIRST_NODES + SHARE_OF_THE_WORK * actor.boards_evaluated as f64
            && !self.progress.should_stop(halt)
        {
            self.step_with_search(actor)?;
        }
        Ok(())
    }

    fn step_alone(&mut self, actor: &mut Actor) -> Result<()> {
        let mut episode = match self.episode.take() {
            Some(episode) => episode,
            None => Episode::start(self.plan, Purpose::Evaluation(&self.measure), self.games, &mut actor.rng)?,
        };
        episode.advance(actor)?;
        if episode.is_over() {
            self.progress.note_score(episode.metric(&self.measure));
            self.games += 1;
        } else {
            self.episode = Some(episode);
        }
        Ok(())
    }

    fn step_with_search(&mut self, actor: &mut Actor) -> Result<()> {
        let (mut runner, side) = match self.game.take() {
            Some(game) => game,
            None => self.start_with_search(actor)?,
        };
        let nodes = |runner: &MatchRunner| runner.seats().iter().map(|seat| seat.nodes).sum::<u64>();
        let before = nodes(&runner);
        runner.advance()?;
        runner.check_no_fault()?;
        self.nodes_spent += 1 + nodes(&runner) - before;
        if runner.is_over() {
            self.progress.note_score(self.measure.metric(&runner.sides(), side));
            self.games += 1;
        } else {
            self.game = Some((runner, side));
        }
        Ok(())
    }

    fn start_with_search(&mut self, actor: &mut Actor) -> Result<(MatchRunner, usize)> {
        let is_recent = |&(_, boards): &(_, u64)| actor.boards_evaluated as f64 <= GROWTH_BETWEEN_LOADS * boards as f64;
        let script = match self.script.take().filter(is_recent) {
            Some(script) => script,
            None => (silent(self.plan.strategy_with(snapshot_of(&actor.network)?)?), actor.boards_evaluated),
        };
        let (contestants, side) = self.measure.seated(self.plan, &*script.0, self.games);
        let runner =
            MatchRunner::new(&self.plan.evaluation_config(), FIRST_SEED + actor.rng.below(FIRST_SEED), &contestants)?;
        self.script = Some(script);
        Ok((runner, side))
    }
}
