//! The games behind a network's learning curve. They go on a little after each round of learning.

use std::sync::Arc;

use plotwright_arena::{Contestant, MatchRunner};
use plotwright_core::Result;
use plotwright_language::ModelChoice;
use plotwright_model::{Model, Precision};

use super::episode::{Episode, FIRST_SEED, Purpose};
use super::student::Student;
use crate::training::exam::{Measure, Seated};
use crate::{Plan, Progress};

/// For each round, a game of the model alone goes on by so many steps.
const STEPS_IN_A_ROUND: usize = 24;
/// Games with search may look at this share of the boards that learning has, and at first so many more.
const SHARE_OF_THE_WORK: f64 = 0.25;
const FIRST_NODES: f64 = 100_000.0;
/// Loading the script takes some milliseconds, so that waits until the model has learned this much more.
const GROWTH_BETWEEN_LOADS: f64 = 1.05;

pub struct Curve<'a> {
    plan: &'a Plan<'a>,
    measure: Measure,
    games: u64,
    /// Of the model alone, one move ahead.
    episode: Option<Episode>,
    /// Of the whole script, with the model's side.
    game: Option<(MatchRunner, usize)>,
    /// The script with the model as it was, and the boards that this thread had judged by then.
    script: Option<(Arc<dyn Contestant>, u64)>,
    nodes_spent: u64,
}

impl<'a> Curve<'a> {
    pub fn new(plan: &'a Plan<'a>) -> Self {
        Self { plan, measure: Measure::of(plan), games: 0, episode: None, game: None, script: None, nodes_spent: 0 }
    }

    /// `games_learning` are those that have each just made a step. `goes_on` may stop it early.
    pub fn advance(
        &mut self,
        student: &mut Student,
        games_learning: usize,
        progress: &Progress,
        goes_on: impl Fn() -> bool,
    ) -> Result<()> {
        if !self.measure.curve_has_search {
            return (0..STEPS_IN_A_ROUND.min(games_learning)).try_for_each(|_| self.step_alone(student, progress));
        }
        while (self.nodes_spent as f64) < FIRST_NODES + SHARE_OF_THE_WORK * student.boards_judged as f64 && goes_on() {
            self.step_with_search(student, progress)?;
        }
        Ok(())
    }

    fn step_alone(&mut self, student: &mut Student, progress: &Progress) -> Result<()> {
        let episode = match &mut self.episode {
            Some(episode) => episode,
            none => none.insert(Episode::start(
                self.plan,
                Purpose::Exam,
                &self.measure.rivals,
                self.games,
                &mut student.rng,
            )?),
        };
        episode.advance(student)?;
        if episode.is_over() {
            progress.note_score(episode.figure(&self.measure));
            self.games += 1;
            self.episode = None;
        }
        Ok(())
    }

    fn step_with_search(&mut self, student: &mut Student, progress: &Progress) -> Result<()> {
        let (mut runner, side) = match self.game.take() {
            Some(game) => game,
            None => self.start_with_search(student)?,
        };
        let nodes = |runner: &MatchRunner| runner.seats().iter().map(|seat| seat.nodes).sum::<u64>();
        let before = nodes(&runner);
        runner.advance()?;
        runner.check_no_fault()?;
        self.nodes_spent += 1 + nodes(&runner) - before;
        if runner.is_over() {
            progress.note_score(self.measure.figure(&runner.sides(), side));
            self.games += 1;
        } else {
            self.game = Some((runner, side));
        }
        Ok(())
    }

    fn start_with_search(&mut self, student: &mut Student) -> Result<(MatchRunner, usize)> {
        let is_recent = |&(_, boards): &(_, u64)| student.boards_judged as f64 <= GROWTH_BETWEEN_LOADS * boards as f64;
        let script = match self.script.take().filter(is_recent) {
            Some(script) => script,
            None => (self.script_with_model_of(student)?, student.boards_judged),
        };
        let Seated { contestants, side, .. } = self.measure.seated(self.plan, &*script.0, self.games);
        let runner =
            MatchRunner::new(&self.plan.exam_config(), FIRST_SEED + student.rng.below(FIRST_SEED), &contestants)?;
        self.script = Some(script);
        Ok((runner, side))
    }

    fn script_with_model_of(&self, student: &Student) -> Result<Arc<dyn Contestant>> {
        let mut spec = self.plan.spec.clone();
        if let Some(declared) = &self.plan.strategy.declarations().model {
            let model = Model::new(declared.shape.clone(), student.network.exported()?, Precision::Floats, None)?;
            spec.options.model = ModelChoice::InMemory(Arc::new(model));
        }
        // The script may have been edited since training began.
        spec.options.unsaved = self.plan.strategy.texts_on_disk().cloned().collect();
        Ok(plotwright_arena::silent(spec.load()?))
    }
}
